"""Keeps the item on the Decide page in the address, so that a reload or a copied link opens it again."""

from urllib.parse import urlsplit

import streamlit as st

from agreement.project.deciding import DecisionQueue
from agreement.project.item_links import ItemLink
from agreement.ui import item_filters
from agreement.ui.session import session

_PARAMETER = "item"
# The links that this tab has written or followed. A late click sends an old one again, which must not be followed.
_SEEN = "item links"


def link_to(queue: DecisionQueue, item: str) -> str:
    return str(ItemLink.to(queue.batch.id, queue.whole.name, item))


def keep(queue: DecisionQueue, item: str | None) -> None:
    if item is None:
        st.query_params.pop(_PARAMETER, None)
        return
    link = link_to(queue, item)
    st.session_state.setdefault(_SEEN, set()).add(link)
    if st.query_params.get(_PARAMETER) != link:
        st.query_params[_PARAMETER] = link


def offer(queue: DecisionQueue, item: str) -> None:
    address = urlsplit(st.context.url or "")._replace(query=f"{_PARAMETER}={link_to(queue, item)}")
    with st.popover("Link", icon=":material/link:", type="tertiary"):
        st.code(address.geturl(), language=None, wrap_lines=True)
        st.caption("It opens this item wherever this batch or project is saved, and shows nothing of the data.")


def follow() -> None:
    """Before the sidebar is drawn, since the item may be in another batch or question."""
    text, seen = st.query_params.get(_PARAMETER), st.session_state.setdefault(_SEEN, set())
    if not text or text in seen:
        return
    seen.add(text)
    state, link = session(), ItemLink.parse(text)
    if link and not (state.batch and link.is_into(state.batch.id)):
        saved = next((one for one in state.store.batches.listed() if link.is_into(one.id)), None)
        if saved:
            state.open(saved)
    if not (link and state.batch and (found := link.found_in(state.batch))):
        state.notices.append("The item in this page's address is in no batch or project here, so it is not shown.")
        return
    question, item = found
    st.session_state[f"question {state.batch.upload_id}"] = question
    item_filters.open_item(state.decision_queue(question), item)
