"""Zooniverse classifications: a row per volunteer and subject, with the answers as JSON."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from agreement.core.phrases import count
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import (
    PATH_SEPARATOR,
    Answer,
    Record,
    Regions,
    as_text,
    by_question,
    embedded,
    is_true,
    label_set,
    on_pages,
    plain_answer,
    unrecognised,
    with_attributes,
)
from agreement.ingest.values.regions import box, shape
from agreement.ingest.values.times import seconds_between

TITLE = "Zooniverse classifications"
_NAMES = ("subject_ids", "user_name", "annotations", "workflow_id", "workflow_version", "created_at", "metadata")
_DROPDOWN_KEYS = frozenset({"select_label", "option", "value", "label"})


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
        answers = {prefix + task: answer for task, answer in _answers(embedded(row["annotations"])).items()}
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


def _answers(annotations: list[Record]) -> dict[str, Answer]:
    chosen = []
    drawn: dict[str, list[Record]] = defaultdict(list)
    attributes: list[tuple[str, object]] = []
    for annotation in _tasks(annotations):
        task, value = annotation["task"], annotation.get("value")
        entries = _entries(value)
        if "markIndex" in annotation:
            attributes.append((task, value))
        elif entries and (not entries[0].keys().isdisjoint({"tool", "x", "pathX"})):
            drawn[task] += entries
        else:
            chosen.append((task, _choice(value)))
        attributes += [(f"{task} > {name}", answer) for entry in entries for name, answer in _follow_ups(entry)]
    # A subject can be several images, each a frame.
    marks = {task: on_pages((mark.get("frame"), _mark(mark)) for mark in own) for task, own in drawn.items()}
    return with_attributes({**by_question(chosen), **marks}, attributes)


def _tasks(annotations: list[Record]) -> Iterator[Record]:
    for annotation in annotations:
        entries = _entries(annotation.get("value"))
        if entries and "task" in entries[0]:
            yield from _tasks(entries)
        else:
            yield annotation


def _entries(value: object) -> list[Record]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _choice(value: object) -> str | Regions:
    if not (entries := _entries(value)):
        return label_set(value) if isinstance(value, list) else plain_answer(value)
    if all("choice" in entry for entry in entries):
        return label_set(entry["choice"] for entry in entries)
    if not all("label" in entry or _DROPDOWN_KEYS.issuperset(entry) for entry in entries):
        return unrecognised(value)
    # Each entry answers another dropdown, so their order matters.
    steps = [as_text(entry.get("label") or entry.get("value")) for entry in entries]
    while steps and not steps[-1]:
        steps.pop()
    return PATH_SEPARATOR.join(steps)


def _follow_ups(entry: Record) -> Iterator[tuple[str, object]]:
    """What was asked about one species in a survey, or about one mark."""
    yield from (entry.get("answers") or {}).items()
    yield from (("details", detail) for detail in entry.get("details") or ())


def _mark(mark: Record) -> Record:
    label = mark.get("tool_label", mark.get("tool"))
    x, y, width, height = (mark.get(side) for side in ("x", "y", "width", "height"))
    return shape(label) if None in (x, y, width, height) else box(label, x, y, width, height, mark.get("angle"))
