"""doccano: a file per project member, or the single file of old versions."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from agreement.core.errors import InputError
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values import headers
from agreement.ingest.values.answers import (
    Answer,
    Aside,
    Record,
    Regions,
    embedded,
    label_set,
    plain_answer,
    unrecognised,
)
from agreement.ingest.values.regions import box, polygon, span

TITLE = "a doccano export"
_DRAWINGS = ("bbox", "segmentation")
_ANSWERS = ("label", "labels", "cats", "entities")
_OWN = ("id", "text", "data", "Comments", "relations", "annotations", "annotation_approver", "comment_count", "meta")


def recognises(document: Document) -> bool:
    if not document.has("id"):
        return False
    # A plain table can have the same columns, but then any annotator is named in it.
    named = any(headers.mentions("annotator", name.removesuffix("s")) for name in document.fields)
    if not _shows_text(document):
        return not named and document.has("filename") and any(map(_has_drawings, document.sample))
    if document.has("annotations", "annotation_approver") or any(map(_is_old, document.sample)):
        return True
    lists = [record[name] for record in document.sample for name in _ANSWERS if isinstance(record.get(name), list)]
    # A member gives a label once. Lists that often repeat one hold several people's votes.
    listed = 5 * sum(len(set(map(str, one))) < len(one) for one in lists) < len(lists)
    return not named and any(map(document.has, _ANSWERS)) and (document.has("Comments") or listed)


def _shows_text(document: Document) -> bool:
    return document.has("text") or document.has("data")


def _has_drawings(record: Record) -> bool:
    lists = {name: record[name] for name in (*_ANSWERS, *_DRAWINGS) if isinstance(record.get(name), list)}
    # A member who drew nothing has only empty lists.
    return any(isinstance(marks[0], dict) if marks else name in _DRAWINGS for name, marks in lists.items())


def _is_old(record: Record) -> bool:
    marks = record.get("annotations")
    return isinstance(marks, list) and any(
        isinstance(mark, dict) and {"user", "label"} <= mark.keys() for mark in marks
    )


def read(documents: Sequence[Document], export: Export) -> None:
    members = [one for one in documents if one.path[-1] != "all" or one.has("annotations")]
    if not members:
        export.part = export.part_of[documents[0]]
        raise InputError(
            "It comes from a project with shared annotations, which records no annotators. "
            "Agreement needs a project in which each member labels separately."
        )
    export.pass_over(set(documents) - set(members), "merged_answers")
    for record in export.walk(members, *_OWN, *_ANSWERS):
        item = record["id"]
        questions = _ANSWERS if "text" in record else (*_ANSWERS, *_DRAWINGS)
        extra = {name: value for name, value in record.items() if name not in (*_OWN, *questions)}
        export.describe(item, {"text": record.get("text", record.get("data")), **extra, **(record.get("meta") or {})})
        if "annotations" not in record:
            answers = {name: answer for name in questions if name in record and (answer := _answer(record[name]))}
            if relations := embedded(record.get("relations")):
                answers["relations"] = Aside("relations", relations if isinstance(relations, list) else [relations])
            # Every member's file lists every item, so an empty one was most likely never opened.
            export.add(item, "", answers, left_out="" if answers else "blank")
            continue
        by_user = defaultdict(list)
        for mark in record["annotations"]:
            by_user[mark["user"]].append(mark)
        if not by_user:
            export.skip("not_annotated")
        for user, marks in by_user.items():
            answer = _answer(marks if "start_offset" in marks[0] else [mark["label"] for mark in marks])
            export.add(item, user, {"spans" if isinstance(answer, Regions) else "label": answer})


def _answer(cell: object) -> Answer:
    value = embedded(cell)
    if not isinstance(value, list):
        answer = plain_answer(value)
        return label_set(re.split("(?<=.)#(?=[^#])", answer)) if isinstance(answer, str) else answer
    if any(isinstance(mark, dict | list) for mark in value):
        return Regions(map(_mark, value))
    return label_set(value)


def _mark(mark: Any) -> Record:
    match mark:
        case [start, end, label] | {"start_offset": start, "end_offset": end, "label": label}:
            return span(label, start, end)
        case {"x": x, "y": y, "width": width, "height": height}:
            return box(mark.get("label"), x, y, width, height)
        case {"points": points, "label": label}:
            return polygon(label, points)
    return unrecognised(mark)[0]
