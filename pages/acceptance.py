"""Does this delivery meet its terms?"""

from dataclasses import replace

import streamlit as st

from agreement.core.errors import InputError
from agreement.ui import attachments, navigation, terms_form, verdict
from agreement.ui.guard import loaded_view
from agreement.ui.session import session
from agreement.ui.text import plain

st.title("Acceptance")
state, view = session(), loaded_view()
batch, contract = state.batch, state.contract


def drop_the_sheet() -> None:
    state.contract = replace(contract, sheet=None)


evidence = None
# One container for any outcome keeps the form below in place between runs.
with st.container():
    if batch is None or view is None:
        st.info("A verdict needs the vendor's delivery, and none is ready. The terms can be written first.")
        navigation.link("data", "Upload the delivery")
    elif contract.terms_file is None:
        st.info("Set the terms that this delivery must meet, and the verdict appears here.")
        terms_form.offer_earlier()
    else:
        try:
            evidence = batch.evidence(view.study.name, contract)
        except InputError as error:
            st.error(plain(str(error)))
            if contract.sheet:
                attachments.in_use(contract.sheet.name, drop_the_sheet, "sheet")
        else:
            verdict.decision(evidence.verdict)
            if view.study.n_ratings < evidence.verdict.study.n_ratings:
                st.caption(":material/filter_alt_off: The verdict covers the whole delivery, whatever the filters say.")

is_editing = terms_form.draw(view.study.ratings.in_classes.labels if view else ())
if batch is None or evidence is None:
    if not is_editing:
        terms_form.download()
    st.stop()
verdict.clauses(evidence.verdict)
verdict.downloads(batch, evidence, with_terms=not is_editing)
if contract.terms.gold:
    attachments.companion(batch, "gold")
verdict.audit(batch, evidence.verdict)
