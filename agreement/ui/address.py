"""Keeps what is open, the period and the filters in the page's address, so that a reload or a link shows the same.

An address ends up in the browser's history, so it holds digests and never a name or a value.
"""

import hashlib
from contextlib import suppress

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.period import Period
from agreement.core.study import Study
from agreement.project.batch import Batch
from agreement.project.view import Selection

_DATA, _QUESTION, _FROM, _TO, _FILTERS = "data", "question", "from", "to", "filters"
_ID_LETTERS = 20
_ANNOTATOR = ""


def keep(selection: Selection | None, batch: Batch | None) -> None:
    wanted: dict[str, object] = dict.fromkeys((_DATA, _QUESTION, _FROM, _TO, _FILTERS))
    if batch:
        wanted[_DATA] = batch.id[:_ID_LETTERS]
    if batch and selection:
        chosen = [(_ANNOTATOR, selection.annotators), *selection.metadata]
        wanted[_FILTERS] = "-".join(_token(batch.id, column, value) for column, values in chosen for value in values)
        wanted[_FROM], wanted[_TO] = selection.period.start, selection.period.end
        if batch.questions[1:]:
            wanted[_QUESTION] = _token(batch.id, _QUESTION, selection.question)
    for name, value in wanted.items():
        if not value:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != str(value):
            st.query_params[name] = str(value)


def wanted_data() -> str | None:
    """The start of a project's or a batch's id."""
    return st.query_params.get(_DATA)


def recalled_question(batch: Batch) -> str | None:
    token = st.query_params.get(_QUESTION)
    return next((name for name in batch.questions if _token(batch.id, _QUESTION, name) == token), None)


def recalled_period(batch: Batch) -> Period:
    """One that was chosen for other data, or that is mistyped, is none."""
    with suppress(InputError):
        if batch.id.startswith(wanted_data() or ""):
            return Period.of(st.query_params.get(_FROM), st.query_params.get(_TO))
    return Period()


def has_filters() -> bool:
    return _FILTERS in st.query_params


def recalled(study: Study, batch_id: str) -> Selection | None:
    """The filters in the address, or None if any of them is not one of this study's."""
    tokens = set(st.query_params[_FILTERS].split("-"))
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
