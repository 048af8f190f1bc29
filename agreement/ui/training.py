"""The final labels for whoever trains on them: the files, a reference score, and the error rate."""

from functools import partial

import pandas as pd
import streamlit as st

from agreement.acceptance import label_errors
from agreement.core.errors import InputError
from agreement.core.study import Study
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.deciding import DecisionQueue
from agreement.report.as_xlsx import xlsx_bytes
from agreement.report.training_files import NO_ERROR_RATE, TRAINING_WRITERS, reference_score
from agreement.review.consensus import Consensus
from agreement.review.training import held_out_accuracy, why_no_shares, with_shares
from agreement.ui import attachments, display
from agreement.ui.controls import saving
from agreement.ui.session import session
from agreement.ui.text import plain

_FORMATS = {"parquet": "Parquet", "jsonl": "JSON Lines", "csv": "CSV"}


def draw(study: Study, consensus: Consensus, queue: DecisionQueue, labels: pd.DataFrame) -> None:
    if label_errors.why_no_check(study):
        return
    if not study.kind.is_picked_from_a_list:
        _error_rate(study, queue, labels)
        return
    files, errors = st.columns(2, gap="large")
    with files:
        _files(study, consensus, queue)
    with errors:
        _error_rate(study, queue, labels)


def _files(study: Study, consensus: Consensus, queue: DecisionQueue) -> None:
    def content(ending: str) -> bytes:
        return TRAINING_WRITERS[ending](with_shares(consensus.table(queue.decisions_now()), study))

    st.header("For training")
    if obstacle := why_no_shares(study):
        st.info(obstacle)
    else:
        st.markdown("Each item with its content, its final label and each label's share of the votes.")
        with st.container(horizontal=True):
            for ending, title in _FORMATS.items():
                display.file_button(title, f"soft-labels.{ending}", partial(content, ending))
        st.caption("In the CSV, a text that a spreadsheet would run as a formula has an apostrophe before it.")
    st.markdown(reference_score(held_out_accuracy(study)))


def _error_rate(study: Study, queue: DecisionQueue, labels: pd.DataFrame) -> None:
    saved = session().store.label_audit(queue.batch, study.name)

    def audited(sheet: Source) -> label_errors.LabelErrors:
        return label_errors.errors_in_audit(labels, study, Files.of_uploads([sheet]))

    def receive(sheet: Source | None) -> None:
        if sheet:
            audited(sheet)
        with saving():
            saved.keep(sheet)

    st.header("How many are wrong?")
    found = [label_errors.errors_on_gold(labels, study)]
    if sheet := saved.sheet():
        try:
            found.insert(0, audited(sheet))
        except InputError as error:
            st.warning(plain(f"The audit does not fit the items in view. {error}"))
    for errors in filter(None, found):
        st.markdown(f"**{errors}** {plain(' '.join(errors.cautions))}")
    if not any(found):
        st.markdown(NO_ERROR_RATE)
    if sheet:
        attachments.in_use(sheet.name, lambda: receive(None), "audit")
        return
    drawing = st.expander("Draw a random audit", key="label audit", on_change="rerun")
    if not drawing.open:
        return
    with drawing:
        usual = min(label_errors.USUAL_AUDIT_SIZE, study.n_items)
        size = st.number_input("Items to check", 1, study.n_items, usual, 50, key=f"audit size {usual}")
        choices = label_errors.choices_for(study)
        display.file_button(
            "Download the blind sheet" if study.kind.answers_recur else "Download the sheet",
            "label-audit.xlsx",
            lambda: xlsx_bytes({"audit": label_errors.audit_sheet_for(labels, study, size)}, labels=choices),
        )
        st.caption("Finish deciding first. Then have someone who has not seen the votes fill in the column label.")
        attachments.uploader("The filled sheet", receive)
