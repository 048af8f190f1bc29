"""Prodigy's JSON Lines: choice, binary, span and box tasks, and the output of a review."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import Answer, Aside, FreeText, Record, Regions, as_text, label_set, unrecognised
from agreement.ingest.values.regions import box, polygon, segment, shape, span

TITLE = "a Prodigy export"
_BINARY_SPAN_VIEWS = ("ner", "spans", "pos", "image")
_SPAN_VIEWS = ("", "blocks", "review", "relations")
_TYPED = ("user_input", "transcript")
# What Prodigy and its recipes write, whether it is read here or is no answer.
_KNOWN = frozenset(
    {*_TYPED, "answer", "accept", "reject", "mapping", "options", "spans", "relations", "audio_spans", "label"}
    | {"text", "tokens", "html", "image", "audio", "video", "path", "width", "height", "meta", "config"}
    | {"score", "priority", "flagged", "versions", "sessions", "default", "view_id", "session_id", "annotator_id"}
)
_MOST_COLLISIONS = 0.01
_START_UP_TIME = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d$")


@dataclass(frozen=True)
class _Recipe:
    """What the lines show of how they were collected."""

    # Fields of a custom interface, known by differing between people who saw one task.
    custom: list[str]
    # The work is typing or filling in those fields, and accepting only hands it in.
    only_hands_in: bool


def recognises(document: Document) -> bool:
    return document.records is not None and document.has("_input_hash", "answer")


def read(documents: Sequence[Document], export: Export) -> None:
    names, recipe, suffixes = set(), _recipe(documents, export), _colliding(documents, export)
    for line in export.walk(documents):
        shown = _shown(line)
        item = f"{as_text(line['_input_hash'])}{suffixes.get(_task(line), '')}"
        export.describe(item, shown | (line.get("meta") or {}))
        if "versions" not in line:
            names.add(name := as_text(line.get("_annotator_id") or line.get("_session_id")))
            _add(line, item, name, recipe, export)
            continue
        verdict, _ = _answers(line, recipe)
        export.add(item, "reviewer", verdict, left_out="review_verdict")
        # Identical answers are merged into one version, which counts once for each of its sessions.
        for version in line["versions"]:
            for name in version.get("sessions") or [version.get("_annotator_id") or version.get("_session_id")]:
                _add(version, item, name, recipe, export)
    if unnamed := sorted(filter(_START_UP_TIME.search, names)):
        export.remarks.warnings.append(
            f"{quoted(unnamed)} are times when Prodigy was started, not names. If two are one person, rename them."
        )


def _shown(line: Record) -> Record:
    keys = ("text", "image", "audio", "html")
    return {key: line[key] for key in keys if not as_text(line.get(key, "data:")).startswith("data:")}


def _task(line: Record) -> tuple[str, str]:
    return as_text(line["_input_hash"]), as_text(line.get("text"))


def _colliding(documents: Sequence[Document], export: Export) -> dict[tuple[str, str], str]:
    """An input hash has 32 bits, so in a large export different texts share one. This gives each an ending."""
    texts = defaultdict(set)
    for input_hash, text in map(_task, export.walk(documents)):
        texts[input_hash].add(text)
    shared = {input_hash: sorted(own - {""}) for input_hash, own in texts.items() if len(own - {""}) > 1}
    # Where many do, the hash is of something else, and people edited the text.
    if not shared or len(shared) > max(1, _MOST_COLLISIONS * len(texts)):
        return {}
    export.remarks.notes.append(f"Different texts have the input hash {quoted(shared)}, and are different items.")
    return {(key, text): f" ({place})" for key, own in shared.items() for place, text in enumerate(own[1:], 2)}


def _recipe(documents: Sequence[Document], export: Export) -> _Recipe:
    values = defaultdict(set)
    uses_reject = is_typed = False
    for record in export.walk(documents):
        for line in record.get("versions") or [record]:
            uses_reject |= line.get("answer") == "reject"
            is_typed |= not line.keys().isdisjoint(_TYPED)
            for key in line.keys() - _KNOWN:
                if not key.startswith("_"):
                    values[key, as_text(record["_input_hash"]), as_text(line.get("label"))].add(as_text(line[key]))
    custom = sorted({key for (key, _, _), seen in values.items() if len(seen) > 1})
    return _Recipe(custom, only_hands_in=bool(is_typed or custom) and not uses_reject)


def _add(line: Record, item: object, annotator: object, recipe: _Recipe, export: Export) -> None:
    answers, binary = _answers(line, recipe)
    reasons = {"ignore": "skipped", "reject": "" if binary else "rejected"}
    left_out = reasons.get(line.get("answer", ""), "")
    export.add(item, annotator, answers, left_out=left_out, time=line.get("_timestamp"), partial=binary)


def _answers(line: Record, recipe: _Recipe) -> tuple[dict[str | tuple[str, str], Answer], bool]:
    """The answers, and whether accept or reject is itself the rating."""
    marks = line.get("spans")
    view = as_text(line.get("view_id") or line.get("_view_id"))
    answers: dict[str | tuple[str, str], Answer] = {}
    others = _unmeasured(line, recipe)
    if isinstance(line.get("accept"), dict):  # a comparison, whose two sides are dealt at random
        return {"comparison": unrecognised({"answer": line["answer"], "mapping": line.get("mapping")}), **others}, True
    if "options" in line or "accept" in line:
        answers["accept"] = label_set(line.get("accept") or ())
    elif marks and view in _BINARY_SPAN_VIEWS:
        place = label_set(f"{mark.get('start')}-{mark.get('end')} {mark.get('label')}" for mark in marks)
        return {("answer", place): line["answer"], **others}, True
    if view == "audio_manual" or ("audio_spans" in line and view in _SPAN_VIEWS):
        answers["audio_spans"] = Regions(
            segment(mark.get("label"), mark.get("start"), mark.get("end")) for mark in line.get("audio_spans") or ()
        )
    elif view.endswith("_manual") or (marks is not None and view in _SPAN_VIEWS and "label" not in line):
        answers["spans"] = Regions(map(_region, marks or ()))
    if answers or view in ("relations", "text_input") or (recipe.only_hands_in and "label" not in line):
        return answers | others, False
    return {as_text(line.get("label")) or "answer": line["answer"], **others}, True


def _unmeasured(line: Record, recipe: _Recipe) -> dict[str | tuple[str, str], Answer]:
    answers: dict[str | tuple[str, str], Answer] = {key: FreeText(as_text(line[key])) for key in _TYPED if key in line}
    if "relations" in line:
        answers["relations"] = Aside("relations", line["relations"] or ())
    return answers | {key: unrecognised(line[key]) for key in recipe.custom if key in line}


def _region(mark: Record) -> Record:
    if "start" in mark:
        return span(mark.get("label"), mark["start"], mark["end"], mark.get("text"))
    if "width" in mark and mark.get("type", "rect") == "rect":
        return box(mark.get("label"), mark["x"], mark["y"], mark["width"], mark["height"])
    return polygon(mark.get("label"), mark["points"]) if "points" in mark else shape(mark.get("label"))
