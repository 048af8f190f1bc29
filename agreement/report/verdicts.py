"""The evidence for a verdict as text, JSON or HTML. The same files always give the same bytes."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Literal

from agreement.acceptance.audit import Audit
from agreement.acceptance.evidence import Evidence
from agreement.acceptance.shells import SHELL_TITLES
from agreement.acceptance.terms import Terms, terms_table, terms_text
from agreement.acceptance.verdict import VerdictName
from agreement.core.phrases import count, figure, level, percent, shorten, span
from agreement.report import plans, sentences, tables
from agreement.report.as_html import rendered
from agreement.report.as_json import class_keys, estimate_keys, strict_json, study_keys
from agreement.report.plain_text import columns, laid_out, printable, section
from agreement.review.advice import SAMPLING_STATEMENTS
from agreement.review.analysis import Analysis
from agreement.version import __version__

VerdictFormat = Literal["text", "json", "html"]
HEADINGS: dict[VerdictName, str] = {"accept": "Accept", "reject": "Reject", "inconclusive": "Inconclusive"}
_MOST_DEFECTS_IN_TEXT = 50


def rule_of(terms: Terms) -> str:
    confidence = level(terms.confidence)
    floors = (
        f"A figure passes its floor if its lower bound clears it, and fails if its upper bound is under it. "
        f"Each bound is one-sided at {confidence}."
        if terms.judge_by == "bound"
        else f"A figure is held to its floor as it stands. Its one-sided {confidence} bounds are for information."
    )
    audit = f"The audit is decided by its count of defects, and its error rate has an exact {confidence} interval."
    rules = (floors if terms.agreement or terms.classes or terms.gold else "", audit if terms.audit else "")
    return " ".join(filter(None, [*rules, "Any failure rejects, and missing evidence never passes."]))


def _agreement(analysis: Analysis) -> str:
    headline, raw = analysis.headline, analysis.raw_agreement
    exact = "" if raw.undefined else f" Raw agreement is {percent(raw.value)}."
    if headline.undefined:
        return str(headline)
    bounds = f"bounds {span(headline.low, headline.high)}, {count(headline.items, 'item')}"
    return f"{headline.title} is {figure(headline.value)} ({bounds}).{exact}"


def _text(evidence: Evidence) -> str:
    verdict, study = evidence.verdict, evidence.verdict.study
    rows = [(one.outcome, one.title, one.requirement, one.figure, one.bounds) for one in verdict.clauses]
    clauses = columns(("outcome", "clause", "required", "found", "bounds"), rows)
    defects = verdict.audit.defects.iloc[:_MOST_DEFECTS_IN_TEXT, :4].to_numpy().tolist() if verdict.audit else []
    listed = [[shorten(str(cell), 40) for cell in defect] for defect in defects]
    cut = verdict.audit and len(verdict.audit.defects) > len(listed)
    read = [sentences.size_of(study), SAMPLING_STATEMENTS[study.sampling], sentences.left_out(study), *study.notes]
    body = laid_out(
        [
            str(verdict),
            *section("Before you rely on it", verdict.cautions),
            *section("Clauses", (clauses, rule_of(verdict.terms)) if rows else ()),
            *section("Why", [f"{one.title}: {one.reason}" for one in verdict.clauses if one.outcome != "pass"]),
            *section(
                f"The first {len(listed)} defects; HTML and JSON list all" if cut else "Defects",
                [columns(("row", "item", "delivered", "auditor"), listed)] if listed else [],
            ),
            *section("Data", read),
        ]
    )
    # These lines are for copying, so they are not wrapped.
    lines = [*command_lines(evidence), *(f"{digest.sha256}  {digest.name}" for _, digest in evidence.files)]
    heading = f"To reproduce it with Agreement {__version__}, seed {verdict.seed}, and the files' SHA-256"
    return body + printable("\n  ".join([f"\n{heading}", *lines])) + "\n"


def command_lines(evidence: Evidence) -> list[str]:
    headed = ((f"{shells}:" if shells else "", line) for shells, line in evidence.commands("text").items())
    return [text for pair in headed for text in pair if text]


def _json(evidence: Evidence) -> str:
    verdict, analysis = evidence.verdict, evidence.analysis
    confusion, labels = analysis.shown_confusion, verdict.study.ratings.in_classes.labels
    cells = tables.cell_table(confusion.counts, labels, labels, ("row", "column", "count"))
    return strict_json(
        {
            "verdict": verdict.verdict,
            "reason": verdict.reason,
            "cautions": verdict.cautions,
            "clauses": [asdict(clause) for clause in verdict.clauses],
            "audit": verdict.audit and _audit(verdict.audit),
            "question": study_keys(verdict.study),
            "label_distribution": verdict.label_distribution.to_dict("index"),
            "headline": analysis.headline.name,
            "coefficients": {analysis.headline.name: estimate_keys(analysis.headline)},
            "raw_agreement": analysis.raw_agreement.value,
            "per_class": {one.label: estimate_keys(one.estimate) | class_keys(one) for one in analysis.classes},
            "confusion": {"rows": confusion.first, "columns": confusion.second, "cells": cells.to_dict("records")},
            "interval": asdict(analysis.options),
            "terms": terms_table(verdict.terms),
            "settings": evidence.settings,
            "files": [{"role": role, **asdict(digest)} for role, digest in evidence.files],
            "seed": verdict.seed,
            "version": __version__,
            "command": evidence.command("json"),
            "commands": {shell: evidence.command("json", shell) for shell in SHELL_TITLES},
        }
    )


def _audit(audit: Audit) -> dict[str, object]:
    counts = {name: getattr(audit, name) for name in ("stamp", "checked", "blank", "ties", "relabelled", "stops_early")}
    found = {"ties": None, "defects": None} if audit.is_under_way else {"defects": audit.defects.to_dict("records")}
    return {**asdict(audit.plan), **counts, **found}


def _html(evidence: Evidence) -> str:
    verdict = evidence.verdict
    plan = verdict.audit and verdict.audit.plan
    return rendered(
        "verdict",
        evidence=evidence,
        analysis=evidence.analysis,
        heading=HEADINGS[verdict.verdict],
        rule=rule_of(verdict.terms),
        agreement=_agreement(evidence.analysis),
        sampling=SAMPLING_STATEMENTS[verdict.study.sampling],
        terms=terms_text(verdict.terms),
        audit_rule=plan and plans.audit_rule(plan),
        audit_risks=plan and plans.audit_risks(plan),
        curve=plan and plans.acceptance_curve(plan).to_numpy().tolist(),
    )


VERDICT_WRITERS: dict[VerdictFormat, Callable[[Evidence], str]] = {"text": _text, "json": _json, "html": _html}
