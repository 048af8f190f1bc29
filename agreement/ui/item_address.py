"""Keeps the item on the Decide page in the address, as a digest, so that a reload or a copied link opens it again."""

import re
from urllib.parse import urlencode, urlsplit

import streamlit as st

from agreement.project.deciding import DecisionQueue
from agreement.review.item_codes import item_codes, items_coded
from agreement.ui import item_filters

_PARAMETER = "item"
# The codes that this tab has written or followed. A late click sends an old one again, which must not be followed.
_SEEN = "item codes"


def code_of(queue: DecisionQueue, item: str) -> str:
    return item_codes([item], _scope(queue))[0]


def follow(queue: DecisionQueue) -> None:
    code, seen = st.query_params.get(_PARAMETER), st.session_state.setdefault(_SEEN, set())
    if not code or code in seen:
        return
    seen.add(code)
    found = items_coded([code], queue.whole.items, _scope(queue)) if re.fullmatch("[0-9a-f]{16}", code) else {}
    if found:
        item_filters.open_item(queue, found[code])
    else:
        st.warning("The item in this page's address is not in this data, so the queue starts at its top.")


def keep(queue: DecisionQueue, item: str | None) -> None:
    if item is None:
        st.query_params.pop(_PARAMETER, None)
        return
    code = code_of(queue, item)
    st.session_state.setdefault(_SEEN, set()).add(code)
    if st.query_params.get(_PARAMETER) != code:
        st.query_params[_PARAMETER] = code


def offer() -> None:
    address = urlsplit(st.context.url or "")._replace(query=urlencode(st.query_params.to_dict()))
    with st.popover("Link", icon=":material/link:", type="tertiary"):
        st.code(address.geturl(), language=None, wrap_lines=True)
        st.caption("It opens this item wherever this batch or project is saved. It holds no id, name or text.")


def _scope(queue: DecisionQueue) -> str:
    return queue.batch.id + queue.whole.name
