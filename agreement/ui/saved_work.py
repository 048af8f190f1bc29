"""Saving around each run of a page, and the list of saved batches."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote, shorten
from agreement.project.database import StorageError
from agreement.project.saved_batches import DeletedError, SavedBatch
from agreement.ui.session import session
from agreement.ui.text import plain

_PER_PAGE = 8


@contextmanager
def kept() -> Iterator[None]:
    """Widgets change the session before the page runs, and forms while it does."""
    state = session()
    state.keep_in_step()
    # One container, with or without notices, keeps the page below in place between runs.
    with st.container():
        if state.unsaved:
            st.error(plain(f"Nothing is being saved. {state.unsaved} Download your decisions before you leave."))
        for notice in state.notices:
            st.info(plain(notice))
    state.notices.clear()
    try:
        yield
    except (StorageError, DeletedError) as error:
        st.error(plain(str(error)))
    except InputError as error:
        if not state.table:
            raise
        # Any part of a page may ask the database, and find it gone.
        st.error(plain(str(error)))
    finally:
        state.keep_in_step()


def title_of(saved: SavedBatch) -> str:
    return f"{shorten(saved.name, 60)}, added {datetime.fromisoformat(saved.added).astimezone():%Y-%m-%d %H:%M}"


def batch_list(batches: list[SavedBatch]) -> None:
    state = session()
    pages = -(-len(batches) // _PER_PAGE)
    page = st.pagination(pages, key=f"saved {pages}") if pages > 1 else 1
    for saved in batches[(page - 1) * _PER_PAGE : page * _PER_PAGE]:
        is_open = state.batch is not None and state.batch.id == saved.id
        with st.container(horizontal=True, vertical_alignment="center"):
            decisions = count(saved.decisions, "decision")
            st.markdown(plain(title_of(saved)) + (f" · {decisions}" if saved.decisions else ""), width="stretch")
            st.button(
                "Loaded" if is_open else "Open",
                key=f"open {saved.id}",
                on_click=state.open,
                args=(saved,),
                disabled=is_open,
            )
            with st.popover("Delete", key=f"deleting {saved.id}"):
                st.markdown(plain(f"Delete {quote(saved.name)}, its settings and its {decisions}? There is no undo."))
                st.button(
                    "Delete for good", key=f"delete {saved.id}", on_click=state.delete, args=(saved,), type="primary"
                )
    st.caption(whereabouts())


def whereabouts() -> str:
    if path := session().store.path:
        return plain(f"Projects, batches and decisions are saved as you go, in {path}.")
    return (
        "Nothing is stored, so a reload loses this visit's projects, batches and decisions. Export them to keep them."
    )
