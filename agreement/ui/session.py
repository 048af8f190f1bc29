"""One session for each browser tab."""

import streamlit as st

from agreement.project.project_actions import ProjectActions
from agreement.project.session import Session, new_session
from agreement.ui import address


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = new_session(address.wanted_data())
    current: Session = st.session_state["session"]
    return current


def projects() -> ProjectActions:
    return ProjectActions(session())
