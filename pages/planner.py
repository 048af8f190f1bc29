"""Who labels what next, and how many items must be double-labelled or audited?"""

import streamlit as st

from agreement.project.view import Selection
from agreement.ui import next_work, planning
from agreement.ui.guard import loaded_view
from agreement.ui.session import session

st.title("Planner")
view, batch = loaded_view(), session().batch
with st.container():
    if view and batch and view.study.n_ratings < batch.study(view.study.name).n_ratings:
        st.caption(":material/filter_alt_off: Plans start from the whole batch, whatever the filters say.")
        view = batch.view(Selection(view.study.name, interval=view.options))
work, votes, overlap, audit, skew = st.tabs(
    ["Deal new work", "Extra votes", "Items to double-label", "Items to audit", "Why skew lowers kappa"]
)
with work:
    next_work.deal(view)
with votes:
    next_work.ask_for_votes(view)
with overlap:
    planning.double_labelling(view)
with audit:
    planning.audit(view)
with skew:
    planning.prevalence()
