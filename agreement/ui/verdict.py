"""The parts of the Acceptance page: the decision, the audit and the evidence."""

from dataclasses import replace
from html import escape

import streamlit as st

from agreement.acceptance.clause import Clause
from agreement.acceptance.evidence import Evidence
from agreement.acceptance.plans import AuditPlan
from agreement.acceptance.sample import audit_sheet, labels_on_offer
from agreement.acceptance.verdict import Verdict
from agreement.core.phrases import count
from agreement.ingest.sources.source import Source
from agreement.project.batch import Batch
from agreement.report import figures, plans, tables
from agreement.report.as_csv import csv_bytes
from agreement.report.as_xlsx import xlsx_bytes
from agreement.report.verdicts import HEADINGS, VERDICT_WRITERS, rule_of
from agreement.ui import attachments, display, terms_form
from agreement.ui.session import session
from agreement.ui.text import plain

_MOST_CLAUSES_SHOWN = 40
_STYLE = """<style>
.clauses {border-collapse: collapse; width: 100%; overflow-wrap: break-word}
.clauses th, .clauses td {text-align: left; vertical-align: top; padding: .4rem .6rem; border-bottom: 1px solid #8884}
.clauses th, .clauses .why {font-size: .85rem; font-weight: 400; opacity: .75}
.clauses .whole {white-space: nowrap}
.clauses span {padding: .1rem .5rem; border-radius: .3rem; font-weight: 600}
.clauses .pass {background: #009e7333}
.clauses .fail {background: #d55e0044} .clauses .inconclusive {background: #e6b80044}
</style>"""


def decision(verdict: Verdict) -> None:
    box = {"accept": st.success, "reject": st.error, "inconclusive": st.warning}[verdict.verdict]
    box(f"**{HEADINGS[verdict.verdict]}.** {plain(verdict.reason)}")
    if verdict.cautions:
        st.info("  \n".join(map(plain, verdict.cautions)))


def clauses(verdict: Verdict) -> None:
    ranked = sorted(verdict.clauses, key=lambda clause: ("fail", "inconclusive", "pass").index(clause.outcome))
    if len(ranked) > _MOST_CLAUSES_SHOWN:
        st.caption(f"The {_MOST_CLAUSES_SHOWN} most pressing of {len(ranked):,} clauses. The report has all.")
    header = "".join(f"<th>{title}</th>" for title in ("Outcome", "Clause", "Required", "Found", "Why"))
    rows = "".join(map(_row, ranked[:_MOST_CLAUSES_SHOWN]))
    st.html(f'{_STYLE}<table class="clauses"><tr>{header}</tr>{rows}</table>')
    st.caption(rule_of(verdict.terms))


def _row(clause: Clause) -> str:
    basis = f"{clause.bounds}, {count(clause.items, 'item')}" if clause.bounds else ""
    return (
        f'<tr><td><span class="{clause.outcome}">{clause.outcome.capitalize()}</span></td>'
        f"<td><b>{escape(clause.title)}</b></td><td>{escape(clause.requirement)}</td>"
        f'<td class="whole">{escape(clause.figure)}<div class="why">{basis}</div></td>'
        f'<td class="why">{escape(clause.reason)}</td></tr>'
    )


def audit_plan(plan: AuditPlan) -> None:
    st.markdown(f"**{plans.audit_rule(plan)}** {plans.audit_risks(plan)}")
    display.chart(figures.audit_curve(plan), "The chance of acceptance against the true error rate")
    display.download(lambda: plans.acceptance_curve(plan), "acceptance-curve")


def audit(batch: Batch, verdict: Verdict) -> None:
    if verdict.audit is None:
        return
    st.header("Audit")
    st.markdown(f"**{plans.audit_rule(verdict.audit.plan)}** {plans.audit_risks(verdict.audit.plan)}")
    steps, curve = st.columns(2, gap="large")
    with steps:
        _sample(batch, verdict)
        _filled_sheet(batch, verdict.study.name)
    with curve:
        display.chart(figures.audit_curve(verdict.audit.plan), "The chance of acceptance against the true error rate")
    if len(defects := verdict.audit.defects):
        st.subheader(f"{count(len(defects), 'defect')} in {count(verdict.audit.checked, 'item')}")
        display.table(
            defects, "defects", {"audited": "auditor"} | ({} if defects["content"].any() else {"content": None})
        )


def _sample(batch: Batch, verdict: Verdict) -> None:
    study, terms, state = verdict.study, verdict.terms, session()
    st.markdown("**1\\. Download the sample** and label it. It does not show the vendor's labels.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels = labels_on_offer(study, terms)
        display.file_button(
            "Sample as xlsx",
            "audit-sheet.xlsx",
            lambda: xlsx_bytes({"audit": audit_sheet(study, terms, seed=verdict.seed)}, labels=labels),
        )
        display.file_button(
            "Sample as CSV", "audit-sheet.csv", lambda: csv_bytes(audit_sheet(study, terms, seed=verdict.seed))
        )
        with st.popover("Seed", type="tertiary"):
            seed = st.number_input(
                "Another seed draws another sample. Choose it after the delivery arrives.", 0, 10**9, verdict.seed
            )
    if seed != verdict.seed:
        state.contract = replace(state.contract, seed=seed)
        st.rerun()
    if study.content is None:
        with st.expander("The sheet would show only ids. Add the items' texts"):
            attachments.companion(batch, "text")
    elif "text" in batch.reading.companions:
        attachments.companion(batch, "text")


def _filled_sheet(batch: Batch, question: str) -> None:
    state = session()

    def use(sheet: Source | None) -> None:
        contract = replace(state.contract, sheet=sheet)
        batch.evidence(question, contract)
        state.contract = contract

    attachments.uploader("**2\\. Upload the filled sheet**", use)
    if sheet := state.contract.sheet:
        attachments.in_use(sheet.name, lambda: use(None), "sheet")


def downloads(batch: Batch, evidence: Evidence, *, with_terms: bool) -> None:
    contract = session().contract
    with st.container(horizontal=True):
        display.file_button(
            "Download the report", "acceptance-report.html", lambda: VERDICT_WRITERS["html"](evidence), "primary"
        )
        display.file_button("As JSON", "acceptance-report.json", lambda: VERDICT_WRITERS["json"](evidence))
        display.file_button(
            "For the vendor to rerun",
            "acceptance-evidence.zip",
            lambda: contract.bundle(batch.reading, _reports(evidence)),
        )
        if with_terms:
            terms_form.download()
        display.download(lambda: tables.clause_table(evidence.verdict.clauses), "clauses", "Clauses as CSV")


def _reports(evidence: Evidence) -> dict[str, str]:
    return {ending: write(evidence) for ending, write in VERDICT_WRITERS.items() if ending != "text"}
