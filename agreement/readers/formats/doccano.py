"""doccano: a file per project member, or the single file of old versions."""

import re
from collections import defaultdict
from collections.abc import Sequence

from agreement.errors import InputError
from agreement.readers.answers import Answer, FreeText, Record, Regions, as_text, embedded, label_set, span
from agreement.readers.document import Document
from agreement.readers.export import Export
from agreement.readers.tables import headers

TITLE = "a doccano export"
_ANSWERS = ("label", "labels", "cats", "entities")
_OWN = ("id", "text", "data", "Comments", "relations", "annotations", "annotation_approver", "comment_count", "meta")


def recognises(document: Document) -> bool:
    if not (document.has("id") and (document.has("text") or document.has("data"))):
        return False
    if document.has("annotations", "annotation_approver") or any(map(_is_old, document.sample)):
        return True
    # A plain table can have the same columns, but then any annotator is named in it.
    named = any(headers.mentions("annotator", name.removesuffix("s")) for name in document.fields)
    listed = any(isinstance(record.get(name), list) for record in document.sample for name in _ANSWERS)
    return not named and any(map(document.has, _ANSWERS)) and (document.has("Comments") or listed)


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
        extra = {name: value for name, value in record.items() if name not in (*_OWN, *_ANSWERS)}
        export.describe(item, {"text": record.get("text", record.get("data")), **extra, **(record.get("meta") or {})})
        if "annotations" not in record:
            answers = {name: answer for name in _ANSWERS if name in record and (answer := _answer(record[name]))}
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
        return (
            FreeText(as_text(value))
            if isinstance(value, dict)
            else label_set(re.split("(?<=.)#(?=[^#])", as_text(value)))
        )
    if value and isinstance(value[0], dict):
        return Regions(span(mark["label"], mark["start_offset"], mark["end_offset"]) for mark in value)
    if value and isinstance(value[0], list):
        return Regions(span(label, start, end) for start, end, label in value)
    return label_set(value)
