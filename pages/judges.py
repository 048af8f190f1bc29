"""Can a model stand in for the annotators?"""

import pandas as pd
import streamlit as st

from agreement.core.phrases import quote
from agreement.ingest.clean.checks import named_like_models
from agreement.measures.alt_test import FEWEST_ITEMS
from agreement.report import figures, judgements
from agreement.report.colours import BLUE, GREY
from agreement.review.judges import EPSILONS
from agreement.ui import display, judging, labelling, positions
from agreement.ui.guard import current_view, needs
from agreement.ui.text import plain

HUMANS = {"experts": "Experts", "skilled": "Skilled annotators", "crowd": "A crowd"}

st.title("Judges")
view = current_view(needs_overlap=False, needs_names=True, of_a_table="sample")
answer = st.container()
with st.container(horizontal=True):
    labelling.models(view.study)
    team = st.selectbox(
        "The humans are",
        list(HUMANS),
        1,
        lambda kind: f"{HUMANS[kind]} (epsilon {EPSILONS[kind]})",
        help="Epsilon is the allowance that a model gets for being cheaper. The dearer the humans, the larger it is.",
        key="humans",
        persist_state="session",
        width=300,
    )
with st.container():
    labelling.humans(view.study)
if not view.study.models:
    needs("This page needs a model's answers. Mark the annotators that are models, or load an export with predictions.")

judged = view.judged(EPSILONS[team])
best = next((one for one in judged if one.verdict == "pass"), judged[0])
suspects = named_like_models(view.study)
box = {"pass": answer.info if suspects else answer.success, "fail": answer.warning, "inconclusive": answer.info}[
    best.verdict
]
box(plain(("No model passes. " if len(judged) > 1 and best.verdict != "pass" else "") + judgements.verdict_on(best)))

rows = {f"{rank}. {one.model}": one.agreement for rank, one in enumerate(judged, 1)}
colours = [BLUE] * len(rows)
if not view.headline.undefined:
    rows["The humans alone"], colours = view.headline, [*colours, GREY]
display.chart(figures.interval_plot(rows, colours), "Each model's agreement with the humans, beside their own")
st.caption(plain(f"{best.agreement.title}, for each model. {judgements.among_humans(view.headline)}"))
columns = {
    "winning_rate": display.share(
        "Winning rate", "The share of humans that it is shown to do as well as. It takes half."
    ),
    "advantage": display.decimals(
        "Advantage", "How often it matches the other humans at least as well as a human does."
    ),
    "baseline_advantage": display.decimals(
        "Baseline", f"The advantage of always answering {plain(quote(best.baseline_label))}."
    ),
}
display.table(
    judgements.ranking_table(judged), "judges", display.interval_columns("Agreement", are_plotted=True) | columns
)

positions.draw(view)
judging.side_by_side(view, judged)
judging.departures(view, judged)

st.header("Recall of the humans' labels")
recalls = pd.DataFrame({f"{rank}. {one.model}": one.per_class["recall"] for rank, one in enumerate(judged, 1)})
display.table(recalls.reset_index(), "recall", {name: display.share(name) for name in recalls.columns})

with st.expander("The test, human by human"):
    st.markdown(
        "This is the alternative-annotator test (Calderon, Reichart and Dror, 2025). Each human is left out in turn, "
        f"and they and the model are scored against the rest. It takes {FEWEST_ITEMS} shared items a human. On skewed "
        "data a constant answer passes too, so a model must also beat that."
    )
    by_model = {one.model: one for one in judged}
    chosen = by_model[st.selectbox("Model", list(by_model))]
    st.markdown(plain(judgements.verdict_on(chosen)))
    display.table(chosen.per_human.reset_index(), "per-human", {"p_value": display.decimals("P-value")})
