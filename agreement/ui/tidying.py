"""Controls for renaming, merging and dropping labels and annotators."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import streamlit as st

from agreement.core.phrases import quote
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.labels import natural_order
from agreement.project.batch import Batch
from agreement.ui.controls import bound, choice
from agreement.ui.session import session
from agreement.ui.text import plain

_REPEATS = {"latest": "Their latest answer", "first": "Their first answer"}
_SWITCHES = {
    "merge_spellings": "Merge labels and names that differ only in case, spaces or Unicode form",
    "na_is_missing": "Read NA, None and the like as no answer",
    "keep_control_tasks": "Count control tasks as ordinary items",
    "pool_grids": "Read each row of a rating grid as an item, not as a question",
}
_FOR_TABLES = ("merge_spellings", "na_is_missing")


def panel(batch: Batch, question: str) -> None:
    def names() -> tuple[Iterable[str], Iterable[str]]:
        labels = {one for label in batch.labels(question, edited=False) for one in label.split(SET_SEPARATOR)}
        return labels, batch.reading.counted(question).answers["annotator"].unique()

    controls(batch.options.for_question(question), question, names)


def controls(options: ReadOptions, question: str, names: Callable[[], tuple[Iterable[str], Iterable[str]]]) -> None:
    """`names` gives the labels and the annotators, once the panel is open."""
    state = session()
    expander = st.expander("Rename, merge or drop; repeats and NA", key="tidying", on_change="rerun")
    if not expander.open:
        return
    with expander:
        labels, annotators = names()
        _edits(
            "label",
            natural_order(list(labels)),
            options.rename_labels or {},
            options.drop_labels or (),
            lambda renames, drops: state.amend_labels(question, rename_labels=renames, drop_labels=drops),
        )
        _edits(
            "annotator",
            natural_order(list(annotators)),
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
            if state.on_data_page or name in _FOR_TABLES:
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
