"""Splitting the queue among reviewers, and taking their workbooks back."""

import pandas as pd
import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, listing
from agreement.project.deciding import DecisionQueue
from agreement.report.reviewer_workbooks import workbooks_zip
from agreement.review.assignments import Assignment, deal, reviewers_in
from agreement.review.opinions import conflict_table
from agreement.ui import attachments, display, item_filters
from agreement.ui.text import plain

_TITLES = {"item": "Item", "reviewer": "Who", "label": "Label", "reason": "Reason", "stands": "Stands for now"}


def draw(queue: DecisionQueue, items: "pd.Index[str]") -> None:
    with st.container():
        if queue.conflicts:
            _conflicts(queue)
    out, back = st.columns(2, gap="large")
    with out:
        _hand_out(queue, items[~items.isin([*queue.decisions, *queue.conflicts])].tolist())
    with back:
        _take_back(queue)


def _conflicts(queue: DecisionQueue) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(f"Different labels were given to {count(len(queue.conflicts), 'item')}.")
        st.button(
            "Settle them", on_click=item_filters.start_afresh, args=(queue, item_filters.UNSETTLED), type="primary"
        )
    with st.expander("Who gave which"):
        display.table(conflict_table(queue.conflicts, queue.decisions), "conflicts", _TITLES)


def _hand_out(queue: DecisionQueue, items: list[str]) -> None:
    st.header("Hand out")
    if not items:
        st.info("No item in the queue is undecided, so there is nothing to hand out.")
        return
    st.markdown(f"Split the queue's {count(len(items), 'undecided item')} into workbooks, which show no votes.")
    typed = st.text_input("Reviewers", placeholder="Names, with commas between", key="names", persist_state="session")
    overlap = st.slider(
        "Overlap",
        0,
        100,
        0,
        5,
        "%d%%",
        key="overlap",
        persist_state="session",
        help="This share of the items goes to two reviewers, who are not told which.",
    )
    if not typed.strip():
        return
    try:
        piles = deal(items, reviewers_in(typed), overlap / 100)
    except InputError as error:
        st.error(plain(str(error)))
        return
    loads = listing((f"{name} gets {len(pile):,}" for name, pile in piles.items()), 12)
    shared = sum(map(len, piles.values())) - len(items)
    st.markdown(plain(f"{loads}." + (f" The overlap is {count(shared, 'item')}." if shared else "")))
    reading, question, batch_id = queue.batch.reading, queue.whole.name, queue.batch.id
    display.file_button(
        "Download the workbooks",
        "workbooks.zip",
        lambda: workbooks_zip(Assignment(reading, question, batch_id), piles),
        "primary",
    )


def _take_back(queue: DecisionQueue) -> None:
    st.header("Take back")
    st.markdown("An item is decided if its reviewers agree. Otherwise it is a conflict, for you to settle.")
    attachments.several("Filled workbooks, as xlsx or CSV", queue.take_workbooks)
    if queue.place.uploaded:
        st.button("Undo the upload", on_click=queue.undo_upload, icon=":material/undo:")
