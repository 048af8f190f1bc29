"""Does this delivery meet its terms?"""

import streamlit as st

from agreement.core.errors import InputError
from agreement.project.cases import DeliveryCase
from agreement.ui import attachments, auditing, deliveries, navigation, terms_form, verdict
from agreement.ui.guard import NEEDS_FILES, needs
from agreement.ui.session import session
from agreement.ui.terms_owner import owner_for
from agreement.ui.text import plain

st.title("Acceptance")
if session().table:
    needs(NEEDS_FILES)
case, evidence = deliveries.chosen_case(), None
if case and auditing.draw(case):
    st.stop()
owner = owner_for(case)

# One container for any outcome keeps the form below in place between runs.
with st.container():
    if isinstance(case, DeliveryCase):
        deliveries.picker(case)
    if case is None:
        st.info("A verdict needs the vendor's delivery, and none is ready. The terms can be written first.")
        navigation.link("data", "Upload the delivery")
    elif case.contract.terms_file is None:
        st.info("Set the terms that this delivery must meet, and the verdict appears here.")
    else:
        try:
            evidence = case.evidence()
        except InputError as error:
            st.error(plain(str(error)))
            if case.contract.sheet:
                verdict.discard(case)
        else:
            verdict.decision(evidence.verdict)
        deliveries.terms_in_force(case)

is_editing = terms_form.draw(owner)
if not is_editing:
    terms_form.download(owner)
if case is None or evidence is None:
    st.stop()
verdict.clauses(evidence.verdict)
if case.contract.terms.gold and (batch := session().batch):
    attachments.companion(batch, "gold")
verdict.rework_list(evidence.verdict)
verdict.audit(case, evidence.verdict)
verdict.to_rerun(case, evidence)
verdict.exports(evidence)
