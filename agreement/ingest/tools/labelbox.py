"""Labelbox's export v2: a line per data row, holding each person's label."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from agreement.core.errors import InputError
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import (
    Answer,
    Aside,
    FreeText,
    Paged,
    Record,
    Regions,
    as_text,
    by_question,
    label_set,
    on_pages,
    unrecognised,
    with_attributes,
)
from agreement.ingest.values.labels import natural_order
from agreement.ingest.values.regions import box, polygon, shape, span, with_values

TITLE = "a Labelbox export"
_READ = ("classifications", "objects", "relationships", "frames")
# These only index the frames.
_INDEXES = ("segments", "key_frame_feature_map")
_ABOUT_A_QUESTION = frozenset({"name", "value", "feature_id", "feature_schema_id", "message_id"})


def recognises(document: Document) -> bool:
    return document.records is not None and document.has("data_row")


def read(documents: Sequence[Document], export: Export) -> None:
    named = unnamed = 0
    for line in export.walk(documents):
        row = line["data_row"]
        item, shown = row["id"], as_text(row.get("row_data"))
        # An address here is usually signed, and grants access to whoever reads it.
        about = {
            "text": "" if re.match(r"\w+://", shown) else shown,
            "file": _file(row),
        }
        export.describe(
            item,
            about
            | {
                one["schema_name"]: one.get("value")
                for one in line.get("metadata_fields") or ()
                if "schema_name" in one
            },
        )
        labels = _labels(line)
        if not labels:
            export.skip("not_annotated")
        for label in labels:
            details, performance = label.get("label_details") or {}, label.get("performance_details") or {}
            named, unnamed = named + bool(details), unnamed + (not details)
            export.add(
                item,
                details.get("created_by"),
                _answers(label.get("annotations") or {}),
                left_out="skipped" if performance.get("skipped") else "",
                time=details.get("updated_at") or details.get("created_at"),
                seconds=performance.get("seconds_to_create"),
            )
    if export.has_pages:
        _describe_pages(documents, export)
    if unnamed and not named:
        export.row = 0
        raise InputError(
            "Its labels have no label_details, so no annotators. "
            "Export it again with label details and performance details ticked."
        )


def _labels(line: Record) -> list[Record]:
    return [label for project in (line.get("projects") or {}).values() for label in project.get("labels") or ()]


def _file(row: Record) -> str:
    return as_text(row.get("external_id") or row.get("global_key"))


def _describe_pages(documents: Sequence[Document], export: Export) -> None:
    """Copies of a PDF in different data rows must have the same pages, for a missed box to count."""
    pages: dict[str, set[str]] = defaultdict(set)
    for line in export.walk(documents):
        marks = (mark for label in _labels(line) for mark in (label.get("annotations") or {}).get("objects") or ())
        pages[_file(line["data_row"])].update(as_text(mark.get("page_number")) for mark in marks)
    for line in export.walk(documents):
        row = line["data_row"]
        if _file(row) and len(own := pages[_file(row)] - {""}) > 1:
            export.describe_pages(row["id"], {page: {"page": page} for page in natural_order(list(own))})


def _answers(annotations: Record) -> dict[str, Answer]:
    answers = _by_message(annotations.get("classifications") or [])
    objects = list(annotations.get("objects") or ())
    others: dict[str, Answer] = {}
    if objects:
        others["objects"] = on_pages((mark.get("page_number"), _described(mark)) for mark in objects)
    if relationships := annotations.get("relationships"):
        others["relationships"] = Aside("relations", (one.get("name") for one in relationships))
    # Frames between the key frames are exported only on request, so two people's frames cannot be compared.
    on_frames, objects = defaultdict(list), []
    for number, frame in (annotations.get("frames") or {}).items():
        marks = frame.get("objects") or {}
        for mark in marks.values() if isinstance(marks, dict) else marks:
            on_frames["frames"].append({"frame": number, "name": mark["name"]})
            objects.append(mark)
        for question, answer in _classifications(frame.get("classifications")):
            on_frames[question].append({"frame": number, "answer": answer})
    others |= {name: Aside("marks on frames", own) for name, own in on_frames.items()}
    for key, value in annotations.items():
        if value and key not in _READ and not (on_frames and key in _INDEXES):
            # The value is not kept, as it may hold signed addresses.
            others[key] = unrecognised(None)
    answers |= {f"{name} (marks)" if name in answers else name: answer for name, answer in others.items()}
    return with_attributes(
        answers, (pair for mark in objects for pair in _classifications(mark.get("classifications")))
    )


def _by_message(classifications: list[Record]) -> dict[str, Answer]:
    """In a conversation, a question may be asked of each message."""
    messages = defaultdict(list)
    for one in classifications:
        messages[as_text(one.get("message_id"))].append(one)
    pages: dict[str, Paged] = defaultdict(Paged)
    for message, own in messages.items():
        for question, answer in by_question(_classifications(own)).items():
            pages[question][message] = answer
    return {question: own if any(own) else own[""] for question, own in pages.items()}


def _classifications(classifications: list[Record] | None, prefix: str = "") -> Iterator[tuple[str, str | Regions]]:
    for classification in classifications or ():
        one = {key.removeprefix("conversational_"): value for key, value in classification.items()}
        question = prefix + one["name"]
        if "text_answer" in one:
            yield question, FreeText(as_text((one["text_answer"] or {}).get("content")))
            yield from _classifications((one["text_answer"] or {}).get("classifications"), f"{question} > ")
            continue
        if one.keys().isdisjoint({"checklist_answers", "radio_answer"}) and one.keys() - _ABOUT_A_QUESTION:
            yield question, unrecognised(sorted(one.keys() - _ABOUT_A_QUESTION))
            continue
        chosen = one.get("checklist_answers") or list(filter(None, [one.get("radio_answer")]))
        yield question, label_set(option.get("name", option.get("value")) for option in chosen)
        for option in chosen:
            yield from _classifications(option.get("classifications"), f"{question} > {option.get('name')} > ")


def _described(mark: Record) -> Record:
    return with_values(_region(mark), _classifications(mark.get("classifications")))


def _region(mark: Record) -> Record:
    if "ranked_messages" in mark:
        return shape(mark["name"]) | {"kind": "ordered lists"}
    if "polygon" in mark:
        return polygon(mark["name"], [(point.get("x"), point.get("y")) for point in mark["polygon"]])
    if sides := mark.get("bounding_box"):
        return box(mark["name"], sides["left"], sides["top"], sides["width"], sides["height"])
    if "start" in (place := mark.get("location") or {}):
        return span(mark["name"], place["start"], place["end"] + 1)  # Labelbox's end is inclusive
    return shape(mark["name"])
