"""The parts of the Judges page that go down to single items, and that set two models side by side."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from agreement.core.phrases import count, percent
from agreement.project.view import View
from agreement.report import judgements
from agreement.review.disagreements import Disagreements
from agreement.review.judges import Judgement
from agreement.review.model_differences import FIRM_SHARE
from agreement.ui import display
from agreement.ui.items import item_list
from agreement.ui.text import plain


def side_by_side(view: View, judged: Sequence[Judgement]) -> None:
    if len(judged) < 2:
        return
    st.header("Two models side by side")
    models = [one.model for one in judged]
    first, second = models[:2]
    if models[2:]:
        with st.container(horizontal=True):
            first = st.selectbox("First", models, width=300)
            second = st.selectbox("Second", [name for name in models if name != first], width=300)
    st.markdown(plain(str(view.compared(first, second))))
    picked = " The best of many is flattered by having been picked, so confirm it on new items." if models[2:] else ""
    st.caption(f"The interval is paired, and so narrower than those above.{picked}")


def departures(view: View, judged: Sequence[Judgement]) -> None:
    everyone = view.study.with_models
    if everyone is None or not everyone.kind.is_picked_from_a_list:
        return
    st.header("Where a model differs from a firm majority")
    by_model = {one.model: one for one in judged}
    answer, controls = st.container(), st.container(horizontal=True)
    chosen = by_model[controls.selectbox("Whose differences", list(by_model), width=300)] if judged[1:] else judged[0]
    answer.markdown(plain(judgements.departures(chosen)))
    answer.caption(f"A majority is firm with two votes or more, and at least {percent(FIRM_SHARE)} of the item's.")
    display.download(lambda: judgements.differences_table(judged), "differences", "Every model's differences")
    if (found := chosen.differences).empty:
        return
    numbers = found["humans"].value_counts()
    label = controls.selectbox(
        "Where the humans gave",
        list(numbers.index),
        format_func=lambda one: f"{one} ({count(numbers[one], 'item')})",
        width=300,
    )
    shown = everyone.select(annotators=[*view.study.annotators, chosen.model])
    items = shown.items.get_indexer(pd.Index(found.loc[found["humans"] == label, "item"]))
    item_list(view, items, f"departures {chosen.model} {label}", 5, Disagreements(shown))
