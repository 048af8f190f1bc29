"""Prodigy's JSON Lines: choice, binary, span and box tasks, and the output of a review."""

import re
from collections.abc import Sequence

from agreement.phrases import quoted
from agreement.readers.answers import Answer, Record, Regions, as_text, box, label_set, shape, span
from agreement.readers.document import Document
from agreement.readers.export import Export

TITLE = "a Prodigy export"
_BINARY_SPAN_VIEWS = ("ner", "spans", "pos", "image")
_START_UP_TIME = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d$")


def recognises(document: Document) -> bool:
    return document.records is not None and document.has("_input_hash", "answer")


def read(documents: Sequence[Document], export: Export) -> None:
    names = set()
    for line in export.walk(documents):
        item = line["_input_hash"]
        shown = {
            key: line[key]
            for key in ("text", "image", "audio", "html")
            if not as_text(line.get(key, "data:")).startswith("data:")
        }
        export.describe(item, shown | (line.get("meta") or {}))
        if "versions" not in line:
            names.add(name := as_text(line.get("_annotator_id") or line.get("_session_id")))
            _add(line, item, name, export)
            continue
        verdict, _ = _answers(line)
        export.add(item, "reviewer", verdict, left_out="review_verdict")
        # Identical answers are merged into one version, which counts once for each of its sessions.
        for version in line["versions"]:
            for name in version.get("sessions") or [version.get("_annotator_id") or version.get("_session_id")]:
                _add(version, item, name, export)
    if unnamed := sorted(filter(_START_UP_TIME.search, names)):
        export.remarks.warnings.append(
            f"{quoted(unnamed)} are times when Prodigy was started, not names. If two are one person, rename them."
        )


def _add(line: Record, item: object, annotator: object, export: Export) -> None:
    answers, binary = _answers(line)
    reasons = {"ignore": "skipped", "reject": "" if binary else "rejected"}
    left_out = reasons.get(line.get("answer", ""), "")
    export.add(item, annotator, answers, left_out=left_out, time=line.get("_timestamp"), partial=binary)


def _answers(line: Record) -> tuple[dict[str | tuple[str, str], Answer], bool]:
    """The answers, and whether accept or reject is itself the rating."""
    marks = line.get("spans")
    view = as_text(line.get("view_id") or line.get("_view_id"))
    answers: dict[str | tuple[str, str], Answer] = {}
    if "options" in line or "accept" in line:
        answers["accept"] = label_set(line.get("accept") or ())
    elif marks and view in _BINARY_SPAN_VIEWS:
        place = label_set(f"{mark.get('start')}-{mark.get('end')} {mark.get('label')}" for mark in marks)
        return {("answer", place): line["answer"]}, True
    if view.endswith("_manual") or (marks is not None and view in ("", "blocks", "review") and "label" not in line):
        answers["spans"] = Regions(map(_region, marks or ()))
    return (answers, False) if answers else ({as_text(line.get("label")) or "answer": line["answer"]}, True)


def _region(mark: Record) -> Record:
    if "start" in mark:
        return span(mark.get("label"), mark["start"], mark["end"], mark.get("text"))
    if "width" in mark and mark.get("type", "rect") == "rect":
        return box(mark.get("label"), mark["x"], mark["y"], mark["width"], mark["height"])
    return shape(mark.get("label"))
