"""Keeps the sidebar's filters in the page's address, so that they outlast a reload.

An address ends up in the browser's history, so it holds digests and never a name or a value.
"""

import hashlib

import streamlit as st

from agreement.core.study import Study
from agreement.project.view import Selection

_PARAMETER = "filters"
_ANNOTATOR = ""


def keep(selection: Selection | None, batch_id: str) -> None:
    chosen = [(_ANNOTATOR, selection.annotators), *selection.metadata] if selection else []
    tokens = "-".join(_token(batch_id, column, value) for column, values in chosen for value in values)
    if not tokens:
        st.query_params.pop(_PARAMETER, None)
    elif st.query_params.get(_PARAMETER) != tokens:
        st.query_params[_PARAMETER] = tokens


def has_filters() -> bool:
    return _PARAMETER in st.query_params


def recalled(study: Study, batch_id: str) -> Selection | None:
    """The filters in the address, or None if any of them is not one of this study's."""
    tokens = set(st.query_params[_PARAMETER].split("-"))
    offered = {_ANNOTATOR: list(study.annotators), **study.item_details.metadata_values}
    chosen = {
        column: tuple(value for value in values if _token(batch_id, column, value) in tokens)
        for column, values in offered.items()
    }
    if sum(map(len, chosen.values())) != len(tokens):
        return None
    annotators = chosen.pop(_ANNOTATOR)
    return Selection(study.name, annotators, tuple((column, values) for column, values in chosen.items() if values))


def _token(batch_id: str, column: str, value: str) -> str:
    return hashlib.sha256(repr((batch_id, column, value)).encode()).hexdigest()[:12]
