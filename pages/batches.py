"""Is it getting better, since when, and where is agreement lowest?"""

import streamlit as st

from agreement.ingest.values.times import OPEN_DATES
from agreement.ui import display, trends, trends_slices
from agreement.ui.guard import current_view, sample_of
from agreement.ui.session import session

st.title("Trends")
view = current_view(of_a_table="every row")
is_a_project = bool(session().project)
is_in_time = is_a_project or trends.spans_days(view)
tabs = {"Over time": trends.over_time} if is_in_time else {}
if view.sample.slices:
    tabs |= {"Slices": trends_slices.slices, "Lowest slices": trends_slices.lowest}
if not session().table and (not is_a_project or session().store.batches.listed()):
    tabs["Against another batch"] = trends_slices.against_saved

if OPEN_DATES in view.study.notes:
    st.caption(OPEN_DATES)
elif not is_in_time:
    st.caption("A line over time needs ratings from more than one day, or a project with an export for each week.")
key = f"batches tab {'in time ' if is_in_time else ''}{bool(view.sample.slices)}"
if tabs:
    tab = tabs[display.open_tab(list(tabs), key)]
    tab(view if tab is trends.over_time else sample_of(view))
