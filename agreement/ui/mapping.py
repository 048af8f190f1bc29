"""Controls that show how a file was read, and correct it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from agreement.errors import InputError
from agreement.readers.labels import are_numbers, natural_order
from agreement.readers.options import ROW_NUMBER, ReadOptions
from agreement.ui.batch import Batch
from agreement.ui.session import session

_LAYOUTS = {"long": "A row per rating", "wide": "A column per annotator", "table": "A table of counts"}
_SCALES = {
    "nominal": "Unordered classes",
    "ordinal": "Ordered (ordinal)",
    "interval": "Scores (interval)",
    "ratio": "Amounts from zero (ratio)",
}
_SAMPLINGS = {
    "unknown": "Not recorded",
    "all": "All the items",
    "random": "A random sample",
    "enriched": "Enriched for hard cases",
}
_MOST_LABELS_TO_ORDER = 120


def _bound(name: str, value: object, apply: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that always shows `value`, the setting in force, and reports a change."""
    key = f"mapping {name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: apply(st.session_state[key])}


def columns(batch: Batch) -> None:
    shown = batch.options if batch.problem else batch.ratings.mapping
    names = batch.document.columns

    def assign(role: str, chosen: Any) -> None:
        """The guesses on show are kept, except where the column has just been given another role."""
        taken = [] if role == "text" else chosen if role == "raters" else [chosen]
        freed: dict[str, Any] = {
            other: None for other in ("item", "annotator", "label") if getattr(shown, other) in taken
        }
        freed["raters"] = [name for name in shown.raters or () if name not in taken] or None
        kept = {name: getattr(shown, name) for name in ("item", "annotator", "label", "text")}
        changes: dict[str, Any] = kept | freed | {role: chosen or None}
        session().amend(options=replace(batch.options, layout=layout if names else None, question=None, **changes))

    def pick(role: str, title: str, choices: list[str], placeholder: str = "Choose a column") -> None:
        value = getattr(shown, role)
        arguments = _bound(role, value if value in choices else None, lambda chosen: assign(role, chosen))
        st.selectbox(title, choices, index=None, placeholder=placeholder, **arguments)

    def change_layout(chosen: Any) -> None:
        fresh: dict[str, Any] = dict.fromkeys(("item", "annotator", "label", "raters", "question"))
        session().amend(options=replace(batch.options, layout=chosen, **fresh))

    layout = shown.layout or ("wide" if shown.raters else "long")
    with st.container(horizontal=True):
        if len(batch.document.sheets) > 1:
            st.selectbox(
                "Sheet",
                batch.document.sheets,
                **_bound("sheet", batch.document.sheet, lambda sheet: _open_sheet(batch, sheet)),
            )
        if batch.document.cells is None:
            pick("text", "Item content", [] if batch.problem else list(batch.ratings.item_data.columns))
            return
        st.selectbox(
            "Layout", list(_LAYOUTS), format_func=_LAYOUTS.__getitem__, **_bound("layout", layout, change_layout)
        )
        if layout == "table":
            return
        pick("item", "Item", names if layout == "long" else [*names, ROW_NUMBER])
        if layout == "long":
            pick("annotator", "Annotator", names)
            pick("label", "Label", names, "Choose a column" if batch.problem else "Several questions")
        pick("text", "Item content", names, "None")
    if layout == "wide":
        raters = [name for name in shown.raters or () if name in names]
        st.multiselect(
            "Annotators' columns", names, **_bound("raters", raters, lambda chosen: assign("raters", chosen))
        )


def _open_sheet(batch: Batch, sheet: str) -> None:
    session().load(batch.source, ReadOptions(sheet=sheet, sampling=batch.options.sampling))


def scale_and_sampling(batch: Batch, question: str) -> None:
    options = batch.options_for(question)
    scale = options.scale or ("ordinal" if options.order else "nominal")

    def rescale(**changes: Any) -> None:
        chosen = {"scale": scale, "order": options.order} | changes
        session().amend(scales={**batch.scales, question: chosen})

    with st.container(horizontal=True):
        st.selectbox(
            "Scale",
            list(_SCALES),
            format_func=_SCALES.__getitem__,
            help="On an ordered scale a near miss earns partial credit.",
            **_bound("scale", scale, lambda new: rescale(scale=new, order=None if new == "nominal" else options.order)),
        )
        st.selectbox(
            "How were the items chosen?",
            list(_SAMPLINGS),
            format_func=_SAMPLINGS.__getitem__,
            help="This goes into every report. Kappa on an enriched sample describes only that sample.",
            **_bound(
                "sampling", options.sampling, lambda new: session().amend(options=replace(batch.options, sampling=new))
            ),
        )
    if scale != "nominal":
        _label_order(batch, question, lambda order: rescale(order=order or None))


def _label_order(batch: Batch, question: str, apply: Callable[[list[str]], None]) -> None:
    order = list(map(str, batch.options_for(question).order or ()))
    labels: list[str] = []
    with suppress(InputError):
        labels = list(batch.labels(question))
    if not labels or len(labels) > _MOST_LABELS_TO_ORDER:
        return
    numeric = are_numbers(labels)
    st.multiselect(
        "The whole scale, from low to high",
        list(dict.fromkeys([*order, *labels])),
        accept_new_options=True,
        select_all=False,
        placeholder="Pick the lowest label first",
        help="Type in any point that was on offer and that nobody used: weights span the whole scale.",
        **_bound(
            "order",
            order or (labels if numeric or batch.ratings.labels else []),
            lambda chosen: apply(natural_order(chosen) if numeric else chosen),
        ),
    )
