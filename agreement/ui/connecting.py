"""Connecting to a live tool, and bringing a pulled project up to date."""

from contextlib import closing
from dataclasses import dataclass

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote, shorten
from agreement.ingest.sources.addresses import cautions_on, server_address
from agreement.ingest.sources.live import RemoteProject, TokenError
from agreement.ingest.sources.live_tools import Tool
from agreement.project import pulling
from agreement.project.connections import Connection, Remote
from agreement.project.projects import Project, all_projects
from agreement.ui import access, hosting
from agreement.ui.session import session
from agreement.ui.text import plain

_LISTING = "listed server"


@dataclass(frozen=True)
class _Listing:
    address: str
    projects: list[RemoteProject]


def connect(tool: Tool) -> None:
    if not access.is_allowed():
        return
    if listing := st.session_state.get(_LISTING):
        _choose(tool, listing)
        return
    with st.form("connect", border=False, width=520):
        typed_address = st.text_input("Address", placeholder="http://localhost:8080", key="server address")
        typed_token, remembers = access.token_fields(tool, "new")
        is_given = st.form_submit_button("Connect", type="primary")
    spared = f" Leave it empty to use the keyring's, or the one in `{tool.token_variable}`." if hosting.is_own() else ""
    st.caption(f"Connecting and pulling change nothing on the server. The token goes only to this address.{spared}")
    if not is_given:
        return
    try:
        address = server_address(typed_address)
        if not (token := typed_token.strip() or access.known_token(tool, address)):
            raise TokenError(f"Give a token too. {tool.where_the_token_is}")
        with st.spinner("Connecting"), closing(tool.connect(address, token)) as server:
            st.session_state[_LISTING] = _Listing(address, server.projects())
    except InputError as error:
        st.error(plain(str(error)))
        return
    access.keep(tool, address, token, remembers=remembers)
    st.rerun()


def _choose(tool: Tool, listing: _Listing) -> None:
    state, address = session(), listing.address
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(f"Connected to {address}, which has {count(len(listing.projects), 'project')}."))
        st.button("Use another address or token", on_click=st.session_state.pop, args=(_LISTING,), type="tertiary")
    for caution in cautions_on(address):
        st.warning(plain(caution))
    if not listing.projects:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            f"Project in {tool.title}",
            listing.projects,
            format_func=lambda one: f"{shorten(one.title, 60)} (number {one.id}, {count(one.tasks, 'task')})",
            width=420,
        )
        remote = Remote(tool, address, chosen.id)
        known = [
            one for one in all_projects(state.store.database) if one.connection and one.connection.remote == remote
        ]
        usual = known[0].name if known else chosen.title[:60]
        name = st.text_input("Its name here", usual, key=f"name of {remote}", width=280)
        is_wanted = st.button("Pull", type="primary", icon=":material/download:")
    token = access.ask_for_token(tool, address, "listed")
    if token and is_wanted:
        _pull(name, remote, token)


def status(project: Project, connection: Connection, *, in_full: bool) -> None:
    """Where it is pulled from and when, with the button that pulls it again."""
    remote = connection.remote
    when = f"{connection.pulled.astimezone():%Y-%m-%d %H:%M}"
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(plain(f"Pulled from {remote}, last on {when}."))
    if not access.is_allowed():
        return
    if not connection.is_named:
        st.warning(plain(f"This project was imported. Refresh it only if you trust {remote.address} with your token."))
    if (token := access.ask_for_token(remote.tool, remote.address, project.id)) is None:
        return
    label = "Refresh" if connection.is_named else plain(f"Send my token to {remote.address}, and refresh")
    with row:
        is_wanted = st.button(label, key=f"refresh {project.id}", icon=":material/refresh:")
        explanation = "For after a change in bulk that Label Studio does not date, such as a field added to all tasks."
        everything = (
            in_full and connection.is_named and st.button("Fetch everything again", type="tertiary", help=explanation)
        )
        if in_full:
            access.offer_to_forget(remote.tool, remote.address)
    if is_wanted or everything:
        _pull(project.name, remote, token, everything=everything)


def _pull(name: str, remote: Remote, token: str, *, everything: bool = False) -> None:
    state = session()
    with access.talking_to(remote.address) as progress:
        project = Project(state.store.database, name)
        is_open = state.project is not None and state.project.id == project.id
        done = pulling.pull(project, remote, token, progress, everything=everything)
        if done.after or not is_open:
            state.open_project(project, done.after)
        if not state.store.path:
            state.notices.append(f"Nothing is stored, so {quote(project.name)} lasts until you reload.")
        state.notices.append(" ".join([str(done), *done.notices]))
        st.session_state.pop(_LISTING, None)
        # The Data page returns to its first tab.
        state.uploads += 1
        st.rerun()
