"""How many items must be double-labelled or audited?"""

import streamlit as st

from agreement.ui import planning
from agreement.ui.guard import loaded_view

st.title("Planner")
view = loaded_view()
overlap, audit, skew = st.tabs(["Items to double-label", "Items to audit", "Why skew lowers kappa"])
with overlap:
    planning.double_labelling(view)
with audit:
    planning.audit(view)
with skew:
    planning.prevalence()
