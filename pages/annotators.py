"""Who differs from the rest by more than chance, and how?"""

import streamlit as st

from agreement.report import sentences
from agreement.review.findings import flags_of
from agreement.ui import display, team
from agreement.ui.guard import current_view, sample_of
from agreement.ui.session import session
from agreement.ui.text import plain

EVERYONE, ONE, PAIRS = "Everyone", "One annotator", "Pairs"

st.title("Annotators")
view, state = current_view(needs_names=True, of_a_table="every row"), session()
st.markdown(plain(sentences.who_stands_out(view.study, flags_of(view.findings))))
if note := view.sample.study.provenance.sampled:
    st.caption(f"{note} The figures under {EVERYONE} use every row.")

if state.wanted_annotator:
    st.session_state.update({"annotators tab": ONE, team.chosen_key(view): state.wanted_annotator})
    state.wanted_annotator = None
tab = display.open_tab([EVERYONE, ONE, PAIRS], "annotators tab")
{EVERYONE: team.everyone, ONE: team.one_annotator, PAIRS: team.pairs}[tab](view if tab == EVERYONE else sample_of(view))
