"""A visitor's access to a server: their token, and the progress and faults of what is done with it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import so_far
from agreement.ingest.sources import tokens
from agreement.ingest.sources.live import Progress, TokenError
from agreement.ingest.sources.live_tools import Tool
from agreement.ui import hosting
from agreement.ui.controls import saving
from agreement.ui.session import session
from agreement.ui.text import plain

_REFUSED = "refused tokens"


def is_allowed() -> bool:
    """If connections are off, it says so."""
    if not hosting.may_connect():
        st.info(f"Connections are off on this dashboard. Whoever runs it can set `{hosting.SWITCH}=on`.")
    return hosting.may_connect()


def known_token(tool: Tool, address: str) -> str | None:
    """The keyring and the environment are the operator's, so a hosted dashboard's visitors get neither."""
    typed = session().tokens.get(address)
    if typed or not hosting.is_own():
        return typed
    return tokens.in_keyring(tool, address) or tokens.in_environment(tool, address)


def token_fields(tool: Tool, key: str) -> tuple[str, bool]:
    """The token, and whether to remember it."""
    typed = st.text_input(
        "Token", type="password", key=f"token {key}", help=tool.where_the_token_is, autocomplete="off"
    )
    remembers = hosting.is_own() and st.checkbox("Remember it in this machine's keyring", key=f"remember {key}")
    return typed, remembers


def keep(tool: Tool, address: str, token: str, *, remembers: bool) -> None:
    """For a token that the server has accepted."""
    session().tokens[address] = token
    st.session_state.get(_REFUSED, set()).discard(address)
    if remembers:
        with saving():
            tokens.remember(tool, address, token)


def ask_for_token(tool: Tool, address: str, key: str) -> str | None:
    """The known one. If there is none, or it was refused, this draws a form for another."""
    token = None if address in st.session_state.get(_REFUSED, ()) else known_token(tool, address)
    if token:
        return token
    with st.form(f"token form {key}", border=False, clear_on_submit=True, width=520):
        st.markdown(plain(f"To go on, give your token for {address}."))
        typed, remembers = token_fields(tool, key)
        is_given = st.form_submit_button("Use this token")
    if is_given:
        with talking_to(address), closing(tool.connect(address, typed)) as server:
            server.projects()
            keep(tool, address, typed, remembers=remembers)
            st.rerun()
    return None


def offer_to_forget(tool: Tool, address: str) -> None:
    def forget() -> None:
        session().tokens.pop(address, None)
        if hosting.is_own():
            with saving():
                tokens.forget(tool, address)

    if address in session().tokens or (hosting.is_own() and tokens.in_keyring(tool, address)):
        st.button("Forget the token", on_click=forget, type="tertiary")


@contextmanager
def talking_to(address: str) -> Iterator[Progress]:
    """It shows the progress of what is done inside, and then any fault."""
    place, refused = st.empty(), st.session_state.setdefault(_REFUSED, set())

    def progress(doing: str, done: int, total: int) -> None:
        place.progress(done / total if total else 1.0, so_far(doing, done, total))

    place.progress(0.0, "Connecting")
    try:
        yield progress
    except InputError as error:
        place.error(plain(str(error)))
        # The page is drawn again, so that it asks for another token.
        if isinstance(error, TokenError) and address not in refused:
            refused.add(address)
            session().notices.append(str(error))
            st.rerun()
    else:
        place.empty()
