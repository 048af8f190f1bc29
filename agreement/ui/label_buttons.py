"""The ways to give an item its label. Until the votes are asked for, they are the same whoever voted how."""

from collections.abc import Callable, Sequence

import streamlit as st

from agreement.core.kind import NOTHING, Kind
from agreement.core.phrases import shortened
from agreement.ingest.values.answers import label_set
from agreement.ingest.values.labels import is_number
from agreement.ui.text import plain

# Without K, S, U and V, which the page uses, and C and R, which are Streamlit's.
_DIGITS, _LETTERS = "1234567890", "QWETYIOPADFGHJLZXBNM"
_LONGEST_CAPTION = 72

Decide = Callable[[str], None]


def for_marks(keys: dict[str, str], key: str, decide: Decide) -> None:
    """`keys` gives each drawn answer's number."""
    for (answer, number), shortcut in zip(keys.items(), _DIGITS + _LETTERS, strict=False):
        st.button(f"Answer {number}", key=f"label {key} {shortcut}", on_click=decide, args=(answer,), shortcut=shortcut)


def for_labels(kind: Kind, voted: Sequence[str], key: str, decide: Decide) -> None:
    """Where the labels are too many for buttons, only those in `voted` get one."""
    if kind.has_parts:
        _set(kind.class_labels, key, decide)
    elif len(kind.answers) <= len(_LETTERS):
        _buttons(kind.answers, key, decide)
    else:
        _typed(kind, f"another {key}", decide)
        _buttons(voted, key, decide)


def _buttons(labels: Sequence[str], key: str, click: Decide, ticked: Sequence[str] = ()) -> None:
    offered = _keys_for(labels)
    for caption, (label, shortcut) in zip(shortened(list(offered), _LONGEST_CAPTION), offered.items(), strict=True):
        st.button(
            plain(caption),
            key=f"label {key} {shortcut}",
            on_click=click,
            args=(label,),
            shortcut=shortcut,
            type="primary" if label in ticked else "secondary",
            icon=":material/check:" if label in ticked else None,
        )


def _keys_for(labels: Sequence[str]) -> dict[str, str]:
    """A digit must never give a label that is another number."""
    if set(labels) <= set(_DIGITS):
        return {label: label for label in labels}
    has_numbers = any(label[:1].isdigit() or is_number(label) for label in labels)
    return dict(zip(labels, _LETTERS if has_numbers else _DIGITS + _LETTERS, strict=False))


def _set(classes: Sequence[str], key: str, decide: Decide) -> None:
    labels, own = [label for label in classes if label != NOTHING], f"ticked {key}"

    def toggle(label: str) -> None:
        st.session_state[own] = sorted(set(st.session_state.get(own, [])) ^ {label})

    def take() -> None:
        ticked, st.session_state[own] = st.session_state.get(own, []), []
        decide(label_set(ticked) or NOTHING)

    if len(labels) <= len(_LETTERS):
        _buttons(labels, key, toggle, st.session_state.get(own, []))
    else:
        st.multiselect(
            "Labels", labels, placeholder="Labels", key=own, label_visibility="collapsed", select_all=False, width=420
        )
    caption = "Take these" if st.session_state.get(own) else "No label applies"
    st.button(caption, key=f"take {key}", on_click=take, shortcut="Shift+Enter")


def _typed(kind: Kind, key: str, decide: Decide) -> None:
    def chosen() -> None:
        if (value := st.session_state[key]) is not None:
            decide(value if isinstance(value, str) else f"{value:.12g}")

    if kind.has_classes:
        st.selectbox(
            "Label",
            kind.answers,
            None,
            placeholder="Choose or type the label",
            key=key,
            on_change=chosen,
            label_visibility="collapsed",
            width=320,
        )
    else:
        st.number_input(
            "Score",
            value=None,
            placeholder="Type the score, then Enter",
            format="%g",
            key=key,
            on_change=chosen,
            label_visibility="collapsed",
            width=280,
        )
