"""Controls for a question's scale, and for tidying its labels and annotators."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from agreement.phrases import quote
from agreement.readers.answers import PATH_SEPARATOR, SET_SEPARATOR
from agreement.readers.labels import are_numbers, natural_order
from agreement.readers.scales import usual_order
from agreement.study import Study
from agreement.ui import attachments, pictures
from agreement.ui.batch import Batch
from agreement.ui.controls import bound, choice
from agreement.ui.session import session
from agreement.ui.text import plain

_SCALES = {
    "nominal": "Unordered classes",
    "ordinal": "Ordered (ordinal)",
    "interval": "Scores (interval)",
    "ratio": "Amounts from zero (ratio)",
    "multilabel": "Sets of labels (a|b)",
}
_SAMPLINGS = {
    "unknown": "Not recorded",
    "all": "All the items",
    "random": "A random sample",
    "enriched": "Enriched for hard cases",
}
_REPEATS = {"latest": "Their latest answer", "first": "Their first answer"}
_SWITCHES = {
    "merge_spellings": "Merge labels and names that differ only in case, spaces or Unicode form",
    "na_is_missing": "Read NA, None and the like as no answer",
    "keep_control_tasks": "Count control tasks as ordinary items",
    "pool_grids": "Read each row of a rating grid as an item, not as a question",
}
_MOST_LABELS_TO_ORDER = 120


def scale_and_sampling(batch: Batch, question: str) -> None:
    options = batch.options.for_question(question)
    scale = options.scale or (
        "ordinal" if options.order else batch.study(question).scale if batch.can_read(question) else "nominal"
    )

    marks = batch.reading.ratings.export.kinds.get(question)
    scale = scale if scale in _SCALES else "nominal"
    deepest = max((label.count(PATH_SEPARATOR) + 1 for label in batch.labels(question, edited=False)), default=1)

    def rescale(new: str) -> None:
        order = (
            ()
            if new in ("nominal", "multilabel")
            else options.order or usual_order(list(batch.labels(question, edited=True)))
        )
        session().amend_labels(question, scale=new, order=order)

    with st.container(horizontal=True):
        if marks == "boxes":
            explanation = "Two boxes match when they share this much of the area that they cover."
            st.number_input("IoU threshold", 0.01, 1.0, step=0.05, help=explanation, **bound("iou", options.iou))
        elif marks != "spans":
            choice(
                "Scale",
                _SCALES,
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
    if marks == "spans" and (batch.reading.ratings.texts.columns.empty or "text" in batch.reading.companions):
        attachments.companion(batch, "text")
    elif marks == "boxes":
        pictures.uploader()
    elif marks != "spans" and scale not in ("nominal", "multilabel"):
        _label_order(batch, question, scale)


def models(study: Study) -> None:
    state = session()
    if not (batch := state.batch):
        return
    marked = list(batch.options.models or ())

    def mark(names: list[str]) -> None:
        state.dismiss()
        state.amend(models=names or None)
        if state.batch and not state.batch.can_read(study.name):
            state.batch = batch
            state.notices.append("At least one annotator must be a human.")

    names = list(dict.fromkeys([*marked, *batch.study(study.name).annotators]))
    explanation = "They stay out of the figures on every other page: agreement with a model evaluates the model."
    st.multiselect(
        "Annotators that are models",
        names,
        placeholder="None",
        select_all=False,
        help=explanation,
        **bound("models", marked, mark),
    )


def _label_order(batch: Batch, question: str, scale: str) -> None:
    order = list(map(str, batch.options.for_question(question).order or ()))
    labels = list(batch.labels(question, edited=True))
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
        **bound("order", order or (labels if numeric or batch.reading.ratings.export.labels else []), reorder),
    )


def tidying(batch: Batch, question: str) -> None:
    options, state = batch.options.for_question(question), session()
    panel = st.expander("Rename, merge or drop; repeats and NA", key="tidying", on_change="rerun")
    if not panel.open:
        return
    with panel:
        members = {one for label in batch.labels(question, edited=False) for one in label.split(SET_SEPARATOR)}
        _edits(
            "label",
            natural_order(list(members)),
            options.rename_labels or {},
            options.drop_labels or (),
            lambda renames, drops: state.amend_labels(question, rename_labels=renames, drop_labels=drops),
        )
        _edits(
            "annotator",
            natural_order(list(batch.reading.sifted(question).answers["annotator"].unique())),
            options.rename_annotators or {},
            options.drop_annotators or (),
            lambda renames, drops: state.amend(rename_annotators=renames or None, drop_annotators=drops or None),
        )
        choice(
            "If someone rated an item twice, count",
            _REPEATS,
            bound("repeats", options.repeats),
            "Answers changed after discussion overstate agreement.",
        )
        blank = bound(
            "blank_label", options.blank_label or "", lambda new: state.amend(blank_label=new.strip() or None)
        )
        st.text_input("A blank means", placeholder="No answer", help="On a sheet of ticks, type no.", **blank)
        for name, title in _SWITCHES.items():
            st.toggle(title, **bound(name, getattr(options, name)))


def _edits(
    kind: str,
    names: list[str],
    renames: Mapping[str, str],
    drops: Sequence[str],
    apply: Callable[[dict[str, str], list[str]], None],
) -> None:
    def rename() -> None:
        old, new = (st.session_state[f"{kind} {side}"] for side in ("old", "new"))
        if old and new and new.strip():
            apply({**renames, old: new.strip()}, list(drops))
            st.session_state.update({f"{kind} old": None, f"{kind} new": None})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(f"Rename the {kind}", names, index=None, placeholder="Choose", key=f"{kind} old")
        targets = list(dict.fromkeys([*names, *renames.values()]))
        st.selectbox(
            f"New {kind}",
            targets,
            index=None,
            accept_new_options=True,
            placeholder="Choose to merge, or type",
            key=f"{kind} new",
        )
        st.button("Rename", key=f"{kind} rename", on_click=rename)
        arguments = bound(f"drop {kind}", list(drops), lambda chosen: apply(dict(renames), chosen))
        st.multiselect(
            f"Drop {kind}s", list(dict.fromkeys([*names, *drops])), placeholder="None", select_all=False, **arguments
        )
    with st.container(horizontal=True):
        for old, new in renames.items():
            rest = {other: name for other, name in renames.items() if other != old}
            label = plain(f"Undo {quote(old)} to {quote(new)}")
            st.button(label, key=f"undo {kind} {old}", on_click=apply, args=(rest, list(drops)), icon=":material/undo:")
