"""Widgets that always show the setting in force, and report a change."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st

from agreement.core.errors import InputError
from agreement.ui.session import session


def bound(name: str, value: object, apply: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """A widget's arguments. Without `apply`, a change sets the reading option called `name`."""
    key = key_of(name)
    st.session_state[key] = value
    report = apply or (lambda chosen: session().amend(**{name: chosen}))
    return {"key": key, "on_change": lambda: report(st.session_state[key])}


def key_of(name: str) -> str:
    return f"mapping {name}"


def choice(title: str, captions: Mapping[Any, str], arguments: dict[str, Any], explanation: str | None = None) -> None:
    index = None if st.session_state[arguments["key"]] is None else 0
    st.selectbox(
        title, list(captions), index, captions.__getitem__, help=explanation, placeholder="Guessed", **arguments
    )


@contextmanager
def saving() -> Iterator[None]:
    """If what is done inside cannot be saved, the reason is shown at the top of the page."""
    try:
        yield
    except InputError as error:
        session().notices.append(str(error))
