"""A project on the Data page: its exports, its name and its target."""

from collections.abc import Callable

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote, shorten
from agreement.project import export_dates
from agreement.project.archive import ENDING, archive_of
from agreement.project.exports import SavedExport
from agreement.project.projects import Project
from agreement.ui import display
from agreement.ui.controls import bound
from agreement.ui.session import projects, session
from agreement.ui.text import plain

_PER_PAGE = 8


def exports(project: Project) -> None:
    latest_first = project.exports[::-1]
    pages = -(-len(latest_first) // _PER_PAGE)
    page = st.pagination(pages, key=f"exports {pages}") if pages > 1 else 1
    for one in latest_first[(page - 1) * _PER_PAGE : page * _PER_PAGE]:
        with st.container(horizontal=True, vertical_alignment="center"):
            about = [shorten(one.name, 70), count(one.facts.ratings, "rating"), one.vendor and f"from {one.vendor}"]
            st.markdown(f"**{one.date}** · " + plain(" · ".join(filter(None, about))), width="stretch")
            _editing(one)
            _removing(one)


def _editing(export: SavedExport) -> None:
    day_key, vendor_key = f"date of {export.id}", f"vendor of {export.id}"

    def save() -> None:
        projects().edit_export(export.id, st.session_state[day_key], st.session_state[vendor_key])

    # A new key closes it once it has been used.
    popover = st.popover("Edit", key=f"editing {export.id} {export.date} {export.vendor}", type="tertiary")
    with popover, st.form(f"edits of {export.id}", border=False):
        st.date_input("Date", export.date, export_dates.EARLIEST, export_dates.LATEST, day_key, format="YYYY-MM-DD")
        st.text_input("Delivered by", export.vendor, key=vendor_key, placeholder="Our own team")
        st.form_submit_button("Save", on_click=save, type="primary")


def _removing(export: SavedExport) -> None:
    also = ", and so are its audit and verdicts" if export.vendor else ""
    with st.popover("Remove", key=f"removing {export.id}", type="tertiary"):
        st.markdown(plain(f"Remove {quote(export.name)}? What no other export holds is erased{also}. Decisions stay."))
        st.button(
            "Remove this export",
            key=f"remove {export.id}",
            on_click=projects().remove_export,
            args=(export.id,),
            type="primary",
        )


def settings(project: Project) -> None:
    state = session()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name", width=360, **bound("project name", project.name, _saying_why_not(project.rename)))
        st.number_input(
            "Target",
            0.01,
            1.0,
            None,
            0.05,
            "%.2f",
            placeholder="None",
            help="The figure that the team is to reach. Pages and reports then judge by it, not by conventional bands.",
            width=180,
            **bound("project target", project.target, _saying_why_not(project.set_target)),
        )
        with st.popover("Delete the project"):
            st.markdown(plain(f"Delete {quote(project.name)} with its exports, decisions and terms? There is no undo."))
            st.button("Delete for good", on_click=state.delete, args=(project.saved,), type="primary", key="delete it")


def archive(project: Project) -> None:
    name = display.file_name(project.name) + ENDING
    display.export("The whole project, as one file", name, lambda: archive_of(project))


def _saying_why_not(change: Callable[..., None]) -> Callable[[object], None]:
    def apply(value: object) -> None:
        try:
            change(value)
        except InputError as error:
            session().notices.append(str(error))

    return apply
