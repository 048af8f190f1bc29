"""Labelbox's export v2: a line per data row, holding each person's label."""

import re
from collections.abc import Iterator, Sequence

from agreement.errors import InputError
from agreement.readers.answers import Answer, FreeText, Record, Regions, as_text, box, label_set, shape, span
from agreement.readers.document import Document
from agreement.readers.export import Export

TITLE = "a Labelbox export"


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
            "file": row.get("external_id") or row.get("global_key"),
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
        labels = [label for project in (line.get("projects") or {}).values() for label in project.get("labels") or ()]
        if not labels:
            export.skip("not_annotated")
        for label in labels:
            details, performance = label.get("label_details") or {}, label.get("performance_details") or {}
            named, unnamed = named + bool(details), unnamed + (not details)
            annotations = label.get("annotations") or {}
            answers = dict(_classifications(annotations.get("classifications")))
            if objects := annotations.get("objects"):
                answers["objects"] = Regions(map(_region, objects))
            export.add(
                item,
                details.get("created_by"),
                answers,
                left_out="skipped" if performance.get("skipped") else "",
                time=details.get("updated_at") or details.get("created_at"),
                seconds=performance.get("seconds_to_create"),
            )
    if unnamed and not named:
        export.row = 0
        raise InputError(
            "Its labels have no label_details, so no annotators. "
            "Export it again with label details and performance details ticked."
        )


def _classifications(classifications: list[Record] | None, prefix: str = "") -> Iterator[tuple[str, Answer]]:
    for one in classifications or ():
        question = prefix + one["name"]
        if "text_answer" in one:
            yield question, FreeText(as_text((one["text_answer"] or {}).get("content")))
            continue
        chosen = one.get("checklist_answers") or list(filter(None, [one.get("radio_answer")]))
        yield question, label_set(option.get("name", option.get("value")) for option in chosen)
        for option in chosen:
            yield from _classifications(option.get("classifications"), f"{question} > {option.get('name')} > ")


def _region(mark: Record) -> Record:
    if sides := mark.get("bounding_box"):
        return box(mark["name"], sides["left"], sides["top"], sides["width"], sides["height"])
    if "start" in (place := mark.get("location") or {}):
        return span(mark["name"], place["start"], place["end"] + 1)  # Labelbox's end is inclusive
    return shape(mark["name"])
