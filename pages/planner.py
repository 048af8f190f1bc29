"""How many items must be double-labelled or audited?"""

import streamlit as st

from agreement.project.view import Selection
from agreement.ui import planning
from agreement.ui.guard import loaded_view
from agreement.ui.session import session

st.title("Planner")
view, batch = loaded_view(), session().batch
with st.container():
    if view and batch and view.study.n_ratings < batch.study(view.study.name).n_ratings:
        st.caption(":material/filter_alt_off: Plans start from the whole batch, whatever the filters say.")
        view = batch.view(Selection(view.study.name, interval=view.options))
overlap, audit, skew = st.tabs(["Items to double-label", "Items to audit", "Why skew lowers kappa"])
with overlap:
    planning.double_labelling(view)
with audit:
    planning.audit(view)
with skew:
    planning.prevalence()
