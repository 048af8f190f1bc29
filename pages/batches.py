"""Is it getting better, and where is agreement lowest?"""

import streamlit as st

from agreement.ingest.values.times import OPEN_DATES
from agreement.ui import display, trends
from agreement.ui.guard import current_view

SLICES, LOWEST, SAVED = "Slices of this batch", "Lowest slices", "Against another batch"

st.title("Batches")
view = current_view()
tab = display.open_tab([SLICES, LOWEST, SAVED] if view.slices else [SAVED], f"batches tab {bool(view.slices)}")
{SLICES: trends.slices, LOWEST: trends.lowest, SAVED: trends.against_saved}[tab](view)
if OPEN_DATES in view.study.notes:
    st.caption(OPEN_DATES)
elif not view.slices:
    st.caption("With dates, several files or a column such as source, this page also slices the batch itself.")
