"""The report as the tables of a workbook."""

from collections.abc import Callable, Sequence

import pandas as pd

from agreement.ingest.clean.unmeasured import Unmeasured
from agreement.measures.classes import class_table
from agreement.report import sentences, tables
from agreement.report.causes import cause_table, remarks_on
from agreement.review.advice import SAMPLING_STATEMENTS
from agreement.review.summary import Summary

_MOST_DISAGREEMENTS, _MOST_LABELS_IN_A_MATRIX = 1000, 200


def report_sheets(summaries: Sequence[Summary], unmeasured: Sequence[Unmeasured]) -> dict[str, pd.DataFrame]:
    """Questions share each sheet, except that each has its own matrix."""
    sheets = {}
    for title, table_of in _SHEETS.items():
        parts = {one.study.name: table for one in summaries if (table := table_of(one)) is not None and len(table)}
        if parts:
            sheets[title] = pd.concat(parts, names=["question"]).reset_index(level=0)
    for number, summary in enumerate(summaries, 1):
        if summary.study.n_shared_items:
            sheets["Confusion" + (f" {number}" if len(summaries) > 1 else "")] = _matrix(summary)
    if unmeasured:
        sheets["Not measured"] = pd.DataFrame({"question": list(map(str, unmeasured))})
    return sheets


def _summary(summary: Summary) -> pd.DataFrame:
    study = summary.study
    rows = [
        ("result", str(summary.headline)),
        ("advice", str(summary.advice)),
        *(("filter", sentence) for sentence in study.filters),
        *(("check", warning) for warning in study.warnings),
        ("for a data card or paper", sentences.data_card(summary)),
        *([("gold", sentences.against_gold(summary.analysis.graded))] if summary.analysis.graded else []),
        ("why this coefficient", summary.headline_reason),
        ("data", f"{sentences.size_of(study)} {SAMPLING_STATEMENTS[study.sampling]} {sentences.left_out(study)}"),
        *(("note", note) for note in study.notes),
        *(("causes", remark) for remark in remarks_on(summary.analysis.causes)),
        ("method", f"{sentences.method_of(summary.interval)} {sentences.convention(summary.study, summary.bands)}"),
        ("disagreements", f"Up to {_MOST_DISAGREEMENTS:,} items are listed, the most split first."),
    ]
    return pd.DataFrame(rows, columns=["about", "text"])


def _findings(summary: Summary) -> pd.DataFrame:
    return pd.DataFrame(
        {"finding": one.title, "evidence": one.evidence, "action": one.action} for one in summary.findings
    )


def _disagreements(summary: Summary) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "item": one.item,
            "split": one.split,
            "content": one.content,
            "votes": sentences.votes_on(one),
            "gold": "" if one.marks else one.gold,
            **({"link": one.link} if one.link else {}),
        }
        for one in summary.analysis.disagreements.most_split(_MOST_DISAGREEMENTS)
    )


def _matrix(summary: Summary) -> pd.DataFrame:
    confusion = summary.analysis.shown_confusion
    labels = confusion.most_confused_labels(_MOST_LABELS_IN_A_MATRIX)
    sides = f"{confusion.first} ↓ {confusion.second} →" if confusion.first else "pairs of ratings"
    cut = f", the {len(labels)} most confused labels" if len(labels) < len(confusion.ratings.labels) else ""
    matrix = confusion.to_frame(labels).astype(int).rename_axis(f"{summary.study.name}: {sides}{cut}")
    return matrix.reset_index(allow_duplicates=True)


_SHEETS: dict[str, Callable[[Summary], pd.DataFrame | None]] = {
    "Summary": _summary,
    "Findings": _findings,
    "Causes": lambda one: cause_table(one.causes),
    "Classes": lambda one: class_table(one.classes).reset_index() if one.classes else None,
    "Annotators": lambda one: one.per_annotator.reset_index(),
    "Gold by annotator": lambda one: tables.gold_by_annotator(one.analysis.graded) if one.analysis.graded else None,
    "Gold by class": lambda one: one.analysis.graded.per_class.reset_index() if one.analysis.graded else None,
    "Agreed and wrong": lambda one: (
        one.analysis.graded.shared_mistakes.head(_MOST_DISAGREEMENTS) if one.analysis.graded else None
    ),
    "Disagreements": _disagreements,
    "Coefficients": lambda one: tables.coefficient_table(one.study, one.coefficients.values(), one.bands),
}
