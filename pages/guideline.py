"""What do we tell the team, and did they learn it?"""

import streamlit as st

from agreement.ui import calibration, display, rules
from agreement.ui.guard import current_view
from agreement.ui.session import session

RULES, CALIBRATION = "Rules", "Calibration"

st.title("Guideline")
view = current_view(needs_overlap=False)
queue = session().decision_queue(view.study.name)

if display.open_tab([RULES, CALIBRATION], "guideline tab") == RULES:
    rules.draw(view, queue)
else:
    calibration.draw(view, session().calibration(queue))
