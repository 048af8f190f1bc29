"""Controls for a question's scale, and for which annotators are models."""

from functools import partial

import streamlit as st

from agreement.core.phrases import quoted
from agreement.core.study import Study
from agreement.ingest.clean.checks import named_like_models
from agreement.ingest.clean.scales import edited_order, usual_order
from agreement.ingest.layouts.stretches import has_stretches
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.answers import PATH_SEPARATOR
from agreement.ingest.values.labels import are_numbers, natural_order
from agreement.kinds.marked import MARKS
from agreement.kinds.overlapping import Overlapping
from agreement.project.batch import Batch
from agreement.ui import attachments, pictures, views
from agreement.ui.controls import bound, choice
from agreement.ui.session import session
from agreement.ui.text import plain

SCALES = {
    "nominal": "Unordered classes",
    "ordinal": "Ordered (ordinal)",
    "interval": "Scores (interval)",
    "ratio": "Amounts from zero (ratio)",
    "multilabel": "Sets of labels (a|b)",
}
_STRETCHES = {"spans": "Spans of text", "segments": "Segments of time"}
_RANKINGS = {"rankings": "Rankings (a > b > c)"}
_UNORDERED = ("nominal", "multilabel", *_STRETCHES, *_RANKINGS)
_SAMPLINGS = {
    "unknown": "Not recorded",
    "all": "All the items",
    "random": "A random sample",
    "enriched": "Enriched for hard cases",
}
_MOST_LABELS_TO_ORDER = 120


def scale_and_sampling(batch: Batch, question: str) -> None:
    options = batch.options.for_question(question)
    scale = options.scale or (
        "ordinal" if options.order else batch.study(question).scale if batch.can_read(question) else "nominal"
    )

    read_as = batch.reading.merged.export.kinds.get(question)
    marks = read_as if read_as in MARKS else None
    # A table's start and end may be marks that people chose, or clips that they were given.
    is_open = any(has_stretches(table.table.columns) for table in batch.tables)
    scales = SCALES | (_STRETCHES if is_open else {})
    scales |= _RANKINGS if scale == "rankings" or batch.tables else {}
    scale = scale if scale in scales else "nominal"
    deepest = max((label.count(PATH_SEPARATOR) + 1 for label in batch.labels(question, edited=False)), default=1)

    def rescale(new: str) -> None:
        order = () if new in _UNORDERED else options.order or usual_order(list(batch.labels(question, edited=True)))
        session().amend_labels(question, scale=new, order=order)

    with st.container(horizontal=True):
        if marks and issubclass(MARKS[marks], Overlapping):
            explanation = "Two marks match when they share this much of all that they cover."
            st.number_input("IoU threshold", 0.01, 1.0, step=0.05, help=explanation, **bound("iou", options.iou))
        if not marks or is_open:
            choice(
                "Scale",
                scales,
                bound("scale", scale, rescale),
                "On an ordered scale a near miss earns partial credit.",
            )
        if deepest > 1:
            depths = {0: "The whole path"} | {
                depth: f"Level {depth}" for depth in range(1, max(deepest, (options.depth or 0) + 1))
            }
            choice(
                "Taxonomy", depths, bound("depth", options.depth or 0, lambda new: session().amend(depth=new or None))
            )
        choice(
            "How were the items chosen?",
            _SAMPLINGS,
            bound("sampling", options.sampling),
            "This goes into every report. Kappa on an enriched sample describes only that sample.",
        )
    if marks == "spans" and (batch.reading.merged.texts.columns.empty or "text" in batch.reading.companions):
        attachments.companion(batch, "text")
    elif marks and views.DRAWINGS[MARKS[marks].scale].is_on_an_image:
        pictures.uploader()
    elif not marks and scale not in _UNORDERED:
        label_order(
            options,
            list(batch.labels(question, edited=True)),
            question,
            scale,
            is_listed=bool(batch.reading.merged.export.labels),
        )


def models(study: Study) -> None:
    if not (batch := session().batch):
        return
    marked = list(batch.options.models or ())

    names = list(dict.fromkeys([*marked, *batch.study(study.name).annotators]))
    explanation = "They stay out of the figures on every other page: agreement with a model evaluates the model."
    st.multiselect(
        "Annotators that are models",
        names,
        placeholder="None",
        select_all=False,
        help=explanation,
        **bound("models", marked, partial(_mark_models, study.name)),
    )


def humans(study: Study) -> None:
    """Says who the models are held to, and offers to mark those who look like models themselves."""
    if not (batch := session().batch):
        return
    suspects = named_like_models(study)
    if 0 < len(suspects) < len(study.annotators):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(plain(f"Counted as humans, but named like models: {quoted(suspects, 12)}."))
            marked = [*(batch.options.models or ()), *suspects]
            st.button("Mark them as models", on_click=_mark_models, args=(study.name, marked), type="primary")
    st.caption(plain(f"Counted as humans: {quoted(study.annotators, 20)}."))


def _mark_models(question: str, names: list[str]) -> None:
    state = session()
    before = state.batch
    state.dismiss()
    state.amend(models=names or None)
    if state.batch and not state.batch.can_read(question):
        state.batch = before
        state.notices.append("At least one annotator must be a human.")


def label_order(options: ReadOptions, labels: list[str], question: str, scale: str, *, is_listed: bool = False) -> None:
    """`is_listed` says that the file has its labels in order already."""
    order = edited_order(options)
    if not labels or len(labels) > _MOST_LABELS_TO_ORDER:
        return
    numeric = are_numbers(labels)

    def reorder(chosen: list[str]) -> None:
        session().amend_labels(question, scale=scale, order=natural_order(chosen) if numeric else chosen)

    st.multiselect(
        "The whole scale, from low to high",
        list(dict.fromkeys([*order, *labels])),
        accept_new_options=True,
        select_all=False,
        placeholder="Pick the lowest label first",
        help="Type in any point that was on offer and that nobody used: weights span the whole scale.",
        **bound("order", order or (labels if numeric or is_listed else []), reorder),
    )
