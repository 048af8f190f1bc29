"""A page's early exit: it gets the filtered study, or says what it needs and stops."""

from contextlib import suppress
from typing import Literal, NoReturn

import streamlit as st

from agreement.core.errors import InputError
from agreement.project.view import View
from agreement.ui import examples, navigation, reports
from agreement.ui.session import session
from agreement.ui.text import plain

OfATable = Literal["every row", "sample"] | None
NEEDS_FILES = (
    "This page works on every single rating, and these stay in the database. Export a batch of them as a file."
)


def current_view(*, needs_overlap: bool = True, needs_names: bool = False, of_a_table: OfATable = None) -> View:
    """`of_a_table` is what the page can work on where the ratings stay in a database."""
    state = session()
    loaded = state.loaded
    if state.table and not of_a_table:
        needs(NEEDS_FILES)
    if loaded is None and state.draft:
        _unreadable(state.draft.problem or "The upload has no labels that can be measured yet.")
    if loaded is None:
        st.info("Nothing is loaded yet. This page needs an annotation export, or one of the examples.")
        navigation.link("data", "Upload an export")
        examples.offer()
        st.stop()
    if state.selection is None:
        _unreadable(loaded.problem or str(state.batch and state.batch.reading.nothing_to_measure()))
    try:
        view = loaded.view(state.selection)
    except InputError as error:
        _unreadable(str(error))
    if not view.study.n_ratings:
        needs("No rating matches the period and the filters in the sidebar. Clear one of them.")
    reports.offer(view)
    view = view.sample if of_a_table == "sample" else view
    for sentence in view.study.filters:
        st.caption(f":material/filter_alt: {plain(sentence)}")
    if needs_names and view.study.ratings.is_anonymous:
        needs("This page is about people, and these files give each item's labels but not who gave them.")
    if needs_overlap and not view.study.n_shared_items:
        remedy = (
            "Widen the filters in the sidebar." if view.study.filters else "The Overview says what to double-label."
        )
        needs(f"This page needs items labelled by two or more people, and there are none. {remedy}")
    return view


def sample_of(view: View) -> View:
    """For a part of a page that needs single ratings. It says so if they are a sample."""
    if note := view.sample.study.provenance.sampled:
        st.caption(f":material/filter_alt: {note}")
        if not view.sample.study.n_shared_items:
            needs("None of those items has two ratings.")
    return view.sample


def loaded_view() -> View | None:
    """For the pages that also work without one."""
    state = session()
    with suppress(InputError):
        return state.batch.view(state.selection) if state.batch and state.selection else None
    return None


def needs(message: str) -> NoReturn:
    st.info(message)
    st.stop()


def _unreadable(problem: str) -> NoReturn:
    st.error(plain(problem))
    navigation.link("data", "Put it right on the Data page")
    st.stop()
