"""Zooniverse classifications: a row per volunteer and subject, with the answers as JSON."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from agreement.phrases import count
from agreement.readers.answers import (
    Answer,
    Record,
    Regions,
    as_answer,
    as_text,
    box,
    embedded,
    is_true,
    label_set,
    shape,
)
from agreement.readers.document import Document
from agreement.readers.export import Export
from agreement.readers.times import seconds_between

TITLE = "Zooniverse classifications"
_NAMES = ("subject_ids", "user_name", "annotations", "workflow_id", "workflow_version", "created_at", "metadata")


def recognises(document: Document) -> bool:
    return document.has("subject_ids", "user_name", "annotations")


def read(documents: Sequence[Document], export: Export) -> None:
    versions = defaultdict(set)
    for row in export.walk(documents, *_NAMES):
        # The part after the point counts changes of wording only.
        versions[row.get("workflow_id")].add(as_text(row.get("workflow_version")).split(".")[0])
    anonymous = set()
    for row in export.walk(documents, *_NAMES, "subject_data", "gold_standard"):
        item, volunteer = row["subject_ids"], as_text(row["user_name"])
        for subject in (embedded(row.get("subject_data")) or {}).values():
            export.describe(item, {name: value for name, value in (subject or {}).items() if name != "retired"})
        if volunteer.startswith("not-logged-in-"):
            anonymous.add(volunteer)
        # A task's key means something only within its workflow.
        prefix = f"workflow {row['workflow_id']}: " if len(versions) > 1 else ""
        answers = {prefix + task: answer for task, answer in _answers(embedded(row["annotations"]))}
        session = embedded(row.get("metadata")) or {}
        export.add(
            item,
            volunteer,
            answers,
            time=as_text(row.get("created_at")).replace(" UTC", "Z"),
            seconds=seconds_between(session.get("started_at"), session.get("finished_at")),
            gold=answers if is_true(row.get("gold_standard")) else None,
            partial=len(versions) > 1 and bool(answers),
        )
    if anonymous:
        export.remarks.notes.append(f"{count(len(anonymous), 'annotator')} not logged in: addresses, not people.")
    if any(len(own) > 1 for own in versions.values()):
        export.remarks.warnings.append("The workflow changed during this export, so a task may not mean one thing.")


def _answers(annotations: list[Record]) -> Iterator[tuple[str, Answer]]:
    for annotation in annotations:
        task, value = annotation["task"], annotation.get("value")
        entries = [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
        if not entries:
            yield task, as_answer(value)
        elif "task" in entries[0]:
            yield from _answers(entries)
        elif "tool" in entries[0] or "x" in entries[0]:
            yield task, Regions(map(_mark, entries))
        else:
            yield task, label_set(entry.get("choice") or entry.get("label") or entry.get("value") for entry in entries)


def _mark(mark: Record) -> Record:
    label, sides = mark.get("tool_label", mark.get("tool")), [mark.get(side) for side in ("x", "y", "width", "height")]
    return shape(label) if None in sides else box(label, *sides)
