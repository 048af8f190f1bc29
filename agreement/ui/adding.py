"""Adding an export to a project: the drop, what it would do, and the click."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.clean.joining import BY_ID, NOT_JOINED
from agreement.ingest.options import ReadOptions
from agreement.project import export_dates
from agreement.project.arrival import Arrival
from agreement.project.batch import Batch
from agreement.project.previews import Preview
from agreement.project.projects import Project
from agreement.project.refusals import OtherItemsError, UntidyLabelsError
from agreement.project.saved_projects import saved_projects
from agreement.ui import navigation
from agreement.ui.controls import bound, key_of
from agreement.ui.session import projects, session
from agreement.ui.text import plain
from agreement.ui.uploads import taken

_VENDOR = "export vendor"


def drop_zone(project: Project) -> None:
    state = session()
    key = f"export for {project.id} {state.uploads}"

    def receive() -> None:
        if sources := taken(key):
            projects().drop_on(project, sources)

    label = plain(f"Add the next export to {quote(project.name)}")
    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=receive)


def waiting(arrival: Arrival) -> None:
    state, outcome = session(), arrival.outcome
    with st.container(border=True):
        if isinstance(outcome, InputError):
            st.error(plain(f"{_in_words(str(outcome))} The project is as it was."))
        else:
            _preview(arrival, outcome)
        with st.container(horizontal=True):
            if isinstance(outcome, InputError):
                _remedies(outcome)
            elif outcome.new:
                action = "Add it to" if arrival.project.saved else "Start the project"
                st.button(
                    plain(f"{action} {quote(arrival.project.name)}"), on_click=_add, args=(arrival,), type="primary"
                )
                if renames := outcome.addition.likely_renames:
                    st.button("They are the same people", on_click=_rename, args=(renames,))
            elif arrival.origin:
                st.button("Bring its decisions and settings along", on_click=projects().add_arrival, type="primary")
            if arrival.origin is None and st.button("Open it on its own", help="It is then measured alone."):
                projects().open_alone(arrival)
                navigation.go_to("data")
            st.button("Cancel", on_click=state.dismiss, type="tertiary")


def _preview(arrival: Arrival, preview: Preview) -> None:
    st.markdown(f"**{plain(str(preview.addition))}**")
    if notices := preview.addition.notices:
        st.warning("\n".join(f"- {plain(_in_words(notice))}" for notice in notices), icon=":material/help:")
    if preview.new is None:
        return
    vendors = sorted({one.vendor for one in arrival.project.exports} - {""}, key=str.casefold)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.date_input(
            "Date of the export",
            min_value=export_dates.EARLIEST,
            max_value=export_dates.LATEST,
            format="YYYY-MM-DD",
            help="It dates the new ratings that have no time of their own. Of two exports, the later one counts.",
            width=200,
            **bound("export date", preview.addition.date, lambda day: _amend(day=day)),
        )
        st.text_input(
            "Vendor",
            placeholder="None: our own team",
            help="A vendor's delivery is judged under that vendor's terms.",
            width=280,
            **bound(_VENDOR, arrival.vendor, lambda name: _amend(vendor=name)),
        )
        for name in vendors:
            if name != arrival.vendor:
                st.button(plain(f"From {name}"), on_click=_amend, kwargs={"vendor": name}, type="tertiary")


def _in_words(message: str) -> str:
    """Messages name options as the library spells them."""
    for name in vars(ReadOptions()):
        message = message.replace(f"`{name}`", quote(name.replace("_", " ")))
    return message


def _add(arrival: Arrival) -> None:
    """A name that was just typed can arrive together with the click."""
    typed = st.session_state[key_of(_VENDOR)]
    if session().arrival is arrival and typed != arrival.vendor:
        _amend(vendor=typed)
    projects().add_arrival()


def _remedies(error: InputError) -> None:
    if isinstance(error, UntidyLabelsError):
        st.button("Go on, and rename the labels afterwards", on_click=_amend, kwargs={"needs_tidy_labels": False})
    elif isinstance(error, OtherItemsError):
        st.button("Its items are all new", on_click=_join_by, args=(NOT_JOINED,))
        if error.may_be_the_same:
            st.button("The same items were rated again", on_click=_join_by, args=(BY_ID,))


def _join_by(key: str) -> None:
    if arrival := session().arrival:
        _amend(given=arrival.given | {"join": [key]})


def _rename(renames: Mapping[str, str]) -> None:
    if arrival := session().arrival:
        earlier = arrival.given.get("rename_annotators") or {}
        _amend(given=arrival.given | {"rename_annotators": {**earlier, **renames}})


def _amend(**changes: Any) -> None:
    if arrival := session().arrival:
        session().arrival = replace(arrival, **changes)


def keep_in_a_project(batch: Batch) -> None:
    state = session()
    names, key = [one.name for one in saved_projects(state.store.database)], f"project name {batch.upload_id}"

    def start(name: str | None) -> None:
        if name:
            projects().keep_in(name)

    # A new key closes it once it has been used.
    with st.popover("Keep in a project", icon=":material/create_new_folder:", key=f"keeping {state.uploads}"):
        st.caption("A project keeps the mapping, gold, decisions and terms for next week's export.")
        st.text_input("A new project", PurePosixPath(batch.name).stem[:60], key=key)
        st.button("Continue", on_click=lambda: start(st.session_state[key]), type="primary")
        if names:
            st.markdown("Or one that you have")
            with st.container(horizontal=True):
                for name in names:
                    st.button(plain(name), key=f"keep in {name}", on_click=start, args=(name,))
