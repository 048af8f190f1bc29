"""A project's dated markers on the Trends page: adding one, and what changed around each."""

from collections.abc import Sequence
from datetime import date

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.markers import Marker
from agreement.core.period import days_of
from agreement.core.phrases import count
from agreement.project.projects import Project
from agreement.project.view import View
from agreement.review.trends.around_markers import AroundMarker, around
from agreement.ui.text import plain

_EARLIEST, _LATEST = date(1970, 1, 1), date(2286, 1, 1)


def section(view: View, project: Project | None, markers: Sequence[Marker]) -> None:
    st.header("Markers")
    if project is None:
        st.caption("In a project you can mark a date, such as a new guideline, and compare before and after it.")
        return
    if not markers:
        st.markdown("Mark the day of a change, such as a new guideline, to compare agreement before and after it.")
    for marker in markers:
        _card(around(view, marker, markers), marker, project)
    _form(view, project)


def _card(change: AroundMarker, marker: Marker, project: Project) -> None:
    with st.container(border=True):
        row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
        row.markdown(f"**{plain(marker.name)}**, {marker.date}  \n{plain(str(change))}", width="stretch")
        if row.button("Remove", key=f"remove {marker}", icon=":material/delete:", type="tertiary"):
            try:
                project.remove_marker(marker)
            except InputError as error:
                st.error(plain(str(error)))
            else:
                st.rerun()
        comparison = change.comparison
        if comparison is None or comparison.difference.undefined:
            return
        if comparison.warning:
            st.warning(plain(comparison.warning))
        sides = {"Before": (comparison.first, change.before), "After": (comparison.second, change.after)}
        st.caption(
            "  \n".join(
                f"{title}: {estimate.with_interval} on {count(estimate.items, 'shared item')} {days}."
                for title, (estimate, days) in sides.items()
            )
        )


def _form(view: View, project: Project) -> None:
    with st.form("marker", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("What changed", placeholder="guideline v3", width=320)
            day = st.date_input(
                "First day", days_of(view.study).end, _EARLIEST, _LATEST, format="YYYY-MM-DD", width=160
            )
            is_sent = st.form_submit_button("Add marker", icon=":material/flag:")
        if not is_sent:
            return
        if not day or not name.strip():
            st.error("A marker needs a name and a day.")
            return
        try:
            project.add_marker(day, name)
        except InputError as error:
            st.error(plain(str(error)))
        else:
            st.rerun()
