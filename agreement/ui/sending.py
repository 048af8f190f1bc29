"""Sending work back to the live project: what would change, and the click that sends it."""

import streamlit as st

from agreement.core.phrases import count, quote
from agreement.ingest.sources.live import Change
from agreement.project.calibration import Calibration
from agreement.project.connections import Connection
from agreement.project.projects import Project
from agreement.project.pushing import Push, Wanted, quiz_answers
from agreement.review.calibration import EVERYONE
from agreement.ui import access, item_filters, navigation
from agreement.ui.session import session
from agreement.ui.text import plain

TAB = "Send back"
_PLAN, _QUIZ = "planned push", "send the quiz"
_MOST_LINES = 500


def connection() -> Connection | None:
    project = session().project
    return project.connection if project else None


def go_there(*, with_the_quiz: bool = False) -> None:
    st.session_state[item_filters.TAB_KEY], st.session_state[_QUIZ] = TAB, with_the_quiz
    navigation.go_to("decide")


def draw(project: Project, connected: Connection, calibration: Calibration) -> None:
    remote, queue = connected.remote, calibration.queue
    st.markdown(
        f"The disputed tasks that are not yet decided become a tab in {remote.tool.title}, as a review queue. "
        "It covers the whole project, whatever the filters. No annotator's work is changed, and you are asked first."
    )
    if not access.is_allowed():
        return
    if not connected.is_named:
        navigation.link("data", "This project was imported. Refresh it on the Data page first.")
        return
    if (token := access.ask_for_token(remote.tool, remote.address, "sending")) is None:
        return
    question = queue.whole.name
    is_narrowed = queue.batch.questions[1:] and st.checkbox(plain(f"Only the disputes on {quote(question)}"))
    has_a_quiz = any(EVERYONE in quiz.piles for quiz in calibration.quizzes)
    wanted = Wanted(
        question=question if is_narrowed else None,
        ground_truth=st.checkbox("Also write the decisions as ground-truth annotations"),
        quiz=has_a_quiz and st.checkbox("Also make a calibration project of the latest quiz", key=_QUIZ),
    )
    push, basis = Push(project, token, wanted), (queue.batch.upload_id, wanted, queue.decisions)
    planned_on, plan = st.session_state.get(_PLAN, (None, []))
    if st.button("Show what would change", type="secondary" if planned_on == basis else "primary"):
        st.session_state.pop(_PLAN, None)
        with access.talking_to(remote.address) as progress:
            st.session_state[_PLAN] = basis, push.plan(progress)
            st.rerun()
    elif planned_on == basis:
        _confirm(push, plan, connected)


def _confirm(push: Push, plan: list[Change], connected: Connection) -> None:
    with st.container(border=True):
        for change in plan:
            st.markdown(plain(change.summary))
            if lines := change.details:
                more = f"\nand {len(lines) - _MOST_LINES:,} more" if lines[_MOST_LINES:] else ""
                with st.expander(f"Task by task ({count(len(lines), 'line')})"):
                    st.text("\n".join(lines[:_MOST_LINES]) + more)
        if not any(change.send for change in plan):
            st.success("There is nothing to send.")
            return
        action = st.empty()
        if action.button(f"Send to {connected.tool.title}", type="primary", icon=":material/send:"):
            del st.session_state[_PLAN]
            action.empty()
            with access.talking_to(connected.remote.address) as progress:
                addresses = push.send(plan, progress)
                st.success("Sent.")
                for address in addresses:
                    st.link_button(plain(f"Open {address}"), address, icon=":material/open_in_new:")


def fetch_answers(calibration: Calibration) -> None:
    """For the latest quiz that was made for the tool."""
    project, connected = session().project, connection()
    quiz = next((one for one in calibration.quizzes if EVERYONE in one.piles), None)
    if not (project and connected and connected.is_named and quiz and access.is_allowed()):
        return
    remote = connected.remote
    token = access.ask_for_token(remote.tool, remote.address, "answers")
    if token and st.button(f"Fetch the answers from {remote.tool.title}", icon=":material/refresh:"):
        with access.talking_to(remote.address) as progress:
            session().notices.append(" ".join(calibration.take_answers(quiz_answers(project, token, quiz, progress))))
            st.rerun()
