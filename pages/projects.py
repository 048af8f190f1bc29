"""Which of my projects needs me today?"""

import streamlit as st

from agreement.core.phrases import count, quoted
from agreement.ui import examples, intake, navigation, project_cards, saved_work
from agreement.ui.session import projects, session
from agreement.ui.text import plain

st.title("Projects")
state = session()
standing = projects().standing()
in_need = [project.name for project, status in standing if status.matters]

with st.container():
    if state.refusal:
        st.error(plain(state.refusal))
    if not standing:
        st.markdown(
            "There is no project yet. A project follows a team or a vendor from one export to the next. "
            "To start one, open an export and choose **Keep in a project**."
        )
    elif not in_need:
        st.markdown("No project needs you today.")
    elif len(standing) == 1:
        st.markdown(plain(f"{quoted(in_need)} has {count(len(standing[0][1].matters), 'thing')} to look at."))
    else:
        st.markdown(plain(f"Of {count(len(standing), 'project')}, look at {quoted(in_need, 6)}."))

with st.container():
    for project, status in standing:
        project_cards.card(project, status)

st.header("Open a file on its own")
if intake.single_file():
    navigation.go_to("data")
st.header("Or try an example")
examples.offer()
st.caption(saved_work.whereabouts())
