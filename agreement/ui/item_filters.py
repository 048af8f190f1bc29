"""The filters on items that Disagreements and Decide share, and the ways to lead a visitor into the queue."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from agreement.project.deciding import DecisionQueue
from agreement.project.view import View
from agreement.review.disagreements import ItemQuery, ItemSet
from agreement.ui.text import plain

# The Decide page's tabs, and the parts of the queue that it can be kept to.
TAB_KEY, PART_KEY = "decide tab", "decide part"
QUEUE, REVIEWERS, FINAL = "Queue", "Reviewers", "Final labels"
EVERYTHING, TIES, UNSETTLED = "All disputed items", "Only ties", "Only conflicts, and decisions for another look"
_KEYS = {name: f"items {name}" for name in vars(ItemQuery())}


def draw(view: View, *, in_a_row: bool) -> ItemQuery:
    study, faults = view.study, list(view.study.kind.faults)
    places = 4 if faults else 3
    by_label, by_annotator, by_text, *by_fault = st.columns(places) if in_a_row else [st.container()] * places
    return ItemQuery(
        among=_chosen_set(),
        labels=_classes(view, by_label, "Class, or pair of classes", "labels"),
        # Only a finding about two pairs sets it.
        or_labels=(
            _classes(view, by_label, "Or this pair", "or_labels") if st.session_state.get(_KEYS["or_labels"]) else ()
        ),
        annotator=by_annotator.selectbox(
            "Annotator who differs",
            study.annotators,
            index=None,
            disabled=study.ratings.is_anonymous,
            placeholder="Anyone",
            help="Items where this person was outvoted, or in a tie.",
            key=_KEYS["annotator"],
            persist_state="session",
        ),
        search=by_text.text_input("Search", placeholder="Content or id", key=_KEYS["search"], persist_state="session"),
        fault=by_fault[0].selectbox(
            "Difference", faults, None, placeholder="Any", key=_KEYS["fault"], persist_state="session"
        )
        if faults
        else None,
        include_agreed=st.checkbox(
            "Include items that nobody disputes", key=_KEYS["include_agreed"], persist_state="session"
        ),
    )


def number_set() -> int:
    """Known before the filters are drawn."""
    is_part = st.session_state.get(PART_KEY, EVERYTHING) != EVERYTHING
    return int(is_part) + sum(bool(st.session_state.get(key)) for key in _KEYS.values())


def preset(query: ItemQuery, part: str = EVERYTHING) -> None:
    """Sets the filters, before they are drawn."""
    wanted = vars(query) | {"labels": list(query.labels), "or_labels": list(query.or_labels)}
    st.session_state.update({_KEYS[name]: value for name, value in wanted.items()} | {PART_KEY: part})


def start_afresh(queue: DecisionQueue, part: str) -> None:
    """On this part of the queue, with no other filter."""
    preset(ItemQuery(), part)
    queue.place.skipped.clear()
    open_item(queue, None)


def open_item(queue: DecisionQueue, item: str | None) -> None:
    """With None, the first in the queue."""
    queue.place.show(item)
    st.session_state[TAB_KEY] = QUEUE


def _classes(view: View, place: DeltaGenerator, title: str, field: str) -> tuple[str, ...]:
    offered = view.study.ratings.class_labels
    return tuple(
        place.multiselect(
            title, offered, max_selections=2, placeholder="Any", key=_KEYS[field], persist_state="session"
        )
    )


def _chosen_set() -> ItemSet | None:
    """Only a link from another page sets it."""
    chosen: ItemSet | None = st.session_state.get(_KEYS["among"])
    if chosen:
        st.button(
            plain(chosen.title),
            on_click=st.session_state.pop,
            args=(_KEYS["among"],),
            icon=":material/close:",
            help="Click to drop this filter.",
            key="drop the set",
        )
    return chosen
