"""Why do people differ?"""

import streamlit as st

from agreement.report.causes import cause_table
from agreement.ui import causes, display
from agreement.ui.guard import current_view

st.title("Causes")
view = current_view(of_a_table="sample")

causes.answer(view)
causes.searches(view)
display.download(lambda: cause_table(view.causes.found), "causes")

if view.causes.sampling and not view.study.provenance.sampled:
    st.caption(view.causes.sampling)
with st.expander("How the searches work"):
    st.markdown(
        "Each search tries many candidates, and allows for that: it reports something in at most 5% of batches that "
        "hold nothing. A small cause, or one in a small batch, can go unseen. A word or a slice marks the disputed "
        "items, and need not be the reason for the dispute, so read the items before you act."
    )
