"""Downloading the report on the question in view."""

from functools import partial

import streamlit as st

from agreement.project.view import View
from agreement.report.reviews import REPORT_WRITERS, Origin, ReportFormat, key_table, report_on
from agreement.ui import display
from agreement.ui.session import session

_OTHER_FORMATS: dict[ReportFormat, tuple[str, str]] = {
    "xlsx": ("a workbook", "xlsx"),
    "text": ("text", "txt"),
    "json": ("JSON", "json"),
}


def buttons(view: View) -> None:
    batch, bands = session().batch, session().bands
    if batch is None:
        return

    def written(kind: ReportFormat) -> bytes:
        return REPORT_WRITERS[kind](report_on(Origin.of(batch.reading.files), [view], bands, pseudonymise=hidden))

    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        hidden = st.toggle(
            "Pseudonymise",
            key="pseudonymise",
            bind="query-params",
            persist_state="session",
            help="Numbers the annotators, and leaves out file names and metadata. Items keep their ids and content.",
        )
        name = "agreement-report" + ("-pseudonymised" if hidden else "")
        display.file_button("Download the report", f"{name}.html", partial(written, "html"))
        with st.popover("More"):
            for kind, (title, ending) in _OTHER_FORMATS.items():
                display.file_button(
                    f"Download as {title}",
                    f"{name}.{ending}",
                    partial(written, kind),
                    "tertiary",
                )
            if hidden:
                display.download(lambda: key_table([view.study]), "who-is-who", "Download who is who")
