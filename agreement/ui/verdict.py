"""The parts of the Acceptance page: the decision, the audit and the evidence."""

from dataclasses import replace
from html import escape

import pandas as pd
import streamlit as st

from agreement.acceptance.clause import Clause
from agreement.acceptance.evidence import Evidence
from agreement.acceptance.inspection import is_inspected
from agreement.acceptance.plans import AuditPlan
from agreement.acceptance.rework import rework_for
from agreement.acceptance.sample import audit_sheet, labels_on_offer
from agreement.acceptance.verdict import Verdict
from agreement.core.phrases import count
from agreement.ingest.sources.source import Source
from agreement.project.cases import Case
from agreement.report import figures, plans, tables
from agreement.report.as_csv import csv_bytes
from agreement.report.as_xlsx import xlsx_bytes
from agreement.report.handover import gold_revealed
from agreement.report.verdicts import HEADINGS, VERDICT_WRITERS, rule_of
from agreement.ui import attachments, auditing, display
from agreement.ui.controls import bound
from agreement.ui.session import session
from agreement.ui.text import plain

_MOST_CLAUSES_SHOWN, _LARGEST_SEED = 40, 10**9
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
    if (selection := session().selection) and (selection.annotators or selection.metadata or selection.period):
        st.caption(":material/filter_alt_off: The verdict covers the whole delivery, whatever the filters say.")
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


def audit(case: Case, verdict: Verdict) -> None:
    if (audit := verdict.audit) is None:
        return
    st.header("Audit")
    st.markdown(f"**{plans.audit_rule(audit.plan)}** {plans.audit_risks(audit.plan)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if not audit.is_finished:
            caption = "Go on with the audit" if audit.checked else "Start the audit"
            st.button(caption, on_click=auditing.start, args=(case,), type="primary", icon=":material/fact_check:")
            task = "You label the sampled items one at a time, without seeing the vendor's labels."
            if is_inspected(case.batch.study(case.question)):
                task = "You see the vendor's answer to each sampled item, and say whether it is right."
            st.caption(task, width="stretch")
        if case.contract.sheet:
            discard(case)
    _texts(verdict)
    if len(defects := audit.defects):
        st.subheader(f"{count(len(defects), 'defect')} in {count(audit.checked, 'item')}")
        display.table(defects, "defects", _item_columns(defects) | {"row": display.whole("Row")})
    with st.expander("Audit in a spreadsheet", icon=":material/table_view:"):
        _spreadsheet(case, verdict)
    with st.expander("The chance of acceptance, by the true error rate", icon=":material/show_chart:"):
        display.chart(figures.audit_curve(audit.plan), "The chance of acceptance against the true error rate")
    if sheet := case.contract.sheet:
        display.export("The filled audit sheet", sheet.name, lambda: sheet.data, "filled")


def _item_columns(table: pd.DataFrame) -> dict[str, object]:
    titles = {"item": "Item", "delivered": "Vendor's label", "audited": "Auditor's label", "content": "Content"}
    return {name: title if table[name].ne("").any() else None for name, title in titles.items()}


def discard(case: Case) -> None:
    with st.popover("Discard the audit", type="tertiary"):
        st.markdown(
            "Discard its answers? There is no undo. The next audit has the same sample unless you "
            "change the seed, so whoever has seen the defects should not fill it in."
        )
        st.button("Discard for good", on_click=case.use_sheet, args=(None,))


def _texts(verdict: Verdict) -> None:
    if (batch := session().batch) is None:
        return
    if verdict.study.content is None:
        with st.expander("The auditor would see only ids. Add the items' texts"):
            attachments.companion(batch, "text")
    elif "text" in batch.reading.companions:
        attachments.companion(batch, "text")


def _spreadsheet(case: Case, verdict: Verdict) -> None:
    study, terms = verdict.study, verdict.terms
    how = "and label every row. It does not show the vendor's labels."
    how = "and say in every row whether what was delivered is right or wrong." if is_inspected(study) else how
    st.markdown(f"**1\\. Download the sample** {how}")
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
            st.number_input(
                "Another seed draws another sample. Choose it after the delivery arrives.",
                0,
                max(_LARGEST_SEED, verdict.seed),
                **bound("seed", verdict.seed, case.use_seed),
            )

    def use(sheet: Source) -> None:
        case.batch.evidence(case.question, replace(case.contract, sheet=sheet))
        case.use_sheet(sheet)

    replaces = ", in place of the answers so far" if case.contract.sheet else ""
    attachments.uploader(f"**2\\. Upload the filled sheet**{replaces}", use)


def to_rerun(case: Case, evidence: Evidence) -> None:
    """There is nothing to send while the verdict only waits for the audit."""
    verdict, handover = evidence.verdict, case.for_the_vendor()
    if verdict.verdict == "inconclusive" and verdict.audit and not verdict.audit.is_finished:
        return
    st.header("Evidence for the vendor")
    held = "the report, the terms and the audit sheet" if case.contract.sheet else "the report and the terms"
    st.markdown(f"The zip has {held}. {_needs(case)}")
    if revealed := gold_revealed(verdict, handover.batch.reading):
        st.warning(plain(" ".join(revealed)), icon=":material/visibility:")
    else:
        st.caption("It holds no gold labels.")
    writers = {"html": VERDICT_WRITERS["html"], "json": VERDICT_WRITERS["json"]}
    display.file_button("For the vendor to rerun", "acceptance-evidence.zip", lambda: handover.bundle(writers))
    with st.expander("The command that gives this verdict again", icon=":material/terminal:"):
        for shells, line in evidence.commands("text").items():
            if shells:
                st.caption(shells)
            st.code(line, language=None, wrap_lines=True)


def _needs(case: Case) -> str:
    if case.needs_the_project:
        return "To rerun it, the vendor also needs the exported project, which holds all of its data and gold."
    return "With the delivered files beside it, the command in the report gives the same verdict."


def rework_list(verdict: Verdict) -> None:
    """It has the vendor's labels, so it waits for the end of an audit that is under way."""
    if verdict.verdict != "reject":
        return
    st.header("Rework list")
    if verdict.audit and verdict.audit.is_under_way:
        st.markdown("It shows the vendor's labels, so finish or discard the audit first.")
        return
    rework = rework_for(verdict)
    st.markdown(plain(rework.advice))
    if len(rework.items):
        reasons = rework.items.groupby("reason", sort=False).size().rename("items").reset_index()
        display.grid(reasons, {"reason": "Why an item is listed", "items": display.whole("Items")})
        with st.container(horizontal=True, vertical_alignment="center"):
            display.file_button("Download the rework list", "rework.csv", lambda: csv_bytes(rework.items), "primary")
            st.caption("It is the same whichever items are gold, so it gives none away.", width="stretch")


def exports(evidence: Evidence) -> None:
    display.export("Acceptance report (HTML)", "acceptance-report.html", lambda: VERDICT_WRITERS["html"](evidence))
    display.export("Acceptance report (JSON)", "acceptance-report.json", lambda: VERDICT_WRITERS["json"](evidence))
    display.download(lambda: tables.clause_table(evidence.verdict.clauses), "clauses", "Clauses")
