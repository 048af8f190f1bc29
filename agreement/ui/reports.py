"""The report on the question in view, in the Export menu."""

from functools import partial

import streamlit as st

from agreement.project.progress import progress_of
from agreement.project.view import View
from agreement.report.as_csv import csv_bytes
from agreement.report.one_page import one_page
from agreement.report.reviews import REPORT_WRITERS, Origin, Report, ReportFormat, key_table, report_on
from agreement.ui import display, export_menu
from agreement.ui.session import session

_FORMATS: dict[ReportFormat, tuple[str, str]] = {
    "html": ("Full report (HTML)", "html"),
    "xlsx": ("Workbook", "xlsx"),
    "text": ("Text", "txt"),
    "json": ("JSON", "json"),
}


def offer(view: View) -> None:
    state = session()
    batch, bands, store = state.batch, state.bands, state.store
    origin = Origin(state.table.name, frozenset()) if state.table else batch and Origin.of(batch.reading.files)
    if not origin:
        return

    def report() -> Report:
        return report_on(origin, [view], bands, pseudonymise=hidden)

    def written(kind: ReportFormat) -> bytes:
        return REPORT_WRITERS[kind](report())

    def summary() -> str:
        assert batch
        return one_page(report(), progress_of(store, batch, view))

    with export_menu.section(export_menu.REPORT):
        entries = st.container(gap="xxsmall")
        hidden = view.sample is view and st.toggle(
            "Pseudonymise the report",
            key="pseudonymise",
            bind="query-params",
            persist_state="session",
            help="Numbers the annotators, and leaves out file names and metadata. Items keep their ids and content.",
        )
    ending = "-pseudonymised" if hidden else ""
    with entries:
        if batch:
            display.file_button(
                "One-page summary (prints on A4)", f"agreement-summary{ending}.html", summary, "tertiary"
            )
        for kind, (title, suffix) in _FORMATS.items():
            display.file_button(title, f"agreement-report{ending}.{suffix}", partial(written, kind), "tertiary")
        if hidden:
            display.file_button("Who is who", "who-is-who.csv", lambda: csv_bytes(key_table([view.study])), "tertiary")
