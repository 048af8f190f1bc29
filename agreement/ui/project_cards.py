"""One project on the Projects page."""

import streamlit as st

from agreement.core.phrases import count, figure, quote, shorten, span
from agreement.project.projects import Project
from agreement.project.status import Status, Topic
from agreement.report import figures
from agreement.ui import adding, connecting, display, navigation
from agreement.ui.session import projects, session
from agreement.ui.text import plain

_PAGES: dict[Topic, str] = {
    "reading": "data",
    "target": "batches",
    "trend": "batches",
    "findings": "overview",
    "decisions": "decide",
    "deliveries": "scorecard",
}


def card(project: Project, status: Status) -> None:
    state, saved, exports = session(), project.saved, project.exports
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            badge = " :orange-badge[synthetic]" if saved and saved.synthetic else ""
            st.header(plain(shorten(project.name, 60)) + badge, anchor=False, width="content")
            latest = f", the latest of {exports[-1].date}" if exports else ""
            about = f" Figures are for the question {quote(status.question)}." if status.question else ""
            held = "" if project.connection else f"{count(len(exports), 'export')}{latest}."
            st.caption(plain(held + about), width="stretch")
            if st.button("Open", key=f"open {project.id}", type="primary"):
                _open(project, "overview")
        number, line, matters = st.columns([2, 4, 4], gap="medium")
        if len(status.weeks):
            with number:
                _latest(project, status)
            with line:
                chart = figures.team_line(status.weeks, target=project.target, height=190, most_ticks=3)
                display.chart(chart, "Agreement in each week, with its interval", key=f"weeks {project.id}")
        with matters:
            _matters(project, status)
        if state.arrival and state.arrival.project.id == project.id:
            adding.waiting(state.arrival)
        elif connection := project.connection:
            connecting.status(project, connection, in_full=False)
        else:
            adding.drop_zone(project)


def _latest(project: Project, status: Status) -> None:
    last = status.weeks.iloc[-1]
    st.metric(f"Week of {last['start']}", figure(last["value"]), help=status.coefficient)
    target = f"  \nThe target is {figure(project.target)}." if project.target else ""
    st.caption(f"{span(last['low'], last['high'])}, on {count(last['items'], 'shared item')}.{target}")


def _matters(project: Project, status: Status) -> None:
    if not status.matters:
        st.markdown(":material/check_circle: Nothing needs attention.")
    with st.container(gap="xsmall"):
        for place, matter in enumerate(status.matters):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f":orange[:material/flag:] {plain(shorten(matter.words, 200))}", width="stretch")
                if st.button("See", key=f"see {project.id} {place}"):
                    _open(project, _PAGES[matter.topic])


def _open(project: Project, page: str) -> None:
    projects().show(project)
    navigation.go_to(page)
