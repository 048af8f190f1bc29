"""Potato: a folder per annotator, its merged table, or version 2's user state."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import (
    Answer,
    Aside,
    FreeText,
    Record,
    Regions,
    as_text,
    embedded,
    label_set,
    on_pages,
    plain_answer,
    unrecognised,
)
from agreement.ingest.values.rankings import in_this_order
from agreement.ingest.values.regions import span

TITLE = "a Potato export"
_STATE = "instance_id_to_label_to_value"
_SPANS = "instance_id_to_span_to_value"
_RELATIONS = {"links": "instance_id_to_link_to_value", "events": "instance_id_to_event_to_value"}
_TIME_SPENT = re.compile(r"(\d+)d (\d+)h (\d+)m (\d+)s")


@dataclass
class _Entry:
    item: str
    user: str
    # Question, then option or row of a grid, then value.
    labels: dict[str, Record]
    text: str = ""
    seconds: str = ""
    # Spans and relations, by question.
    marks: dict[str, Answer] = field(default_factory=dict)
    # Passed without an answer, which is an answer only where the work is marking.
    only_seen: bool = False


def recognises(document: Document) -> bool:
    merged = document.has("user", "instance_id") and any(":::" in name for name in document.fields)
    return merged or document.has("label_annotations") or document.has(_STATE)


def read(documents: Sequence[Document], export: Export) -> None:
    # The merged table repeats the folders beside it.
    per_user = [document for document in documents if document.records is not None]
    export.pass_over((one for one in documents if per_user and one not in per_user), "merged_answers")
    documents = per_user or documents
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entry in _entries(documents, export):
        for question, cells in entry.labels.items():
            for key in cells.keys() - _comments(cells):
                seen, value = values[question][key], as_text(cells[key]).lower()
                # One person's option may hold its own name, and another's the key that is bound to it.
                if value != key.lower() or value.isdecimal():
                    seen.add(value)
    # An option always has the same value, so the key is the label. Where values vary, they are the answers.
    by_value = {question for question in values if any(len(seen) > 1 for seen in values[question].values())}
    grids = sorted(question for question in by_value if len(values[question]) > 1)
    if grids and export.options.pool_grids:
        export.remarks.notes.append(f"Each row of the rating grids {quoted(grids)} is an item of its own.")

    for entry in _entries(documents, export):
        if entry.item.endswith(".html"):
            export.skip("survey_page")
            continue
        export.describe(
            entry.item, {"text": html.unescape(re.sub("<[^>]*>", "", re.sub("<br */?>", "\n", entry.text)))}
        )
        answers: dict[str | tuple[str, str], Answer] = {}
        answers.update(entry.marks.items())
        for name, given in entry.labels.items():
            question = f"{name} (labels)" if name in entry.marks else name
            comments = _comments(given)
            answers |= {f"{question}: {key}": FreeText(as_text(given[key])) for key in comments}
            cells = {key: value for key, value in given.items() if key not in comments}
            if (aside := _aside(cells)) is not None:
                answers[question] = aside
            elif name in grids:
                answers |= {(question, key): as_text(value) for key, value in cells.items()}
            elif "text_box" in cells:
                answers[question] = FreeText(cells["text_box"])
            else:
                answers[question] = label_set(cells.values() if name in by_value else cells)
        export.add(entry.item, entry.user, answers, seconds=entry.seconds, partial=entry.only_seen)


def _comments(cells: Record) -> list[str]:
    """The boxes for typing that stand beside a question's options."""
    is_pairwise = "selection" in cells or "scale_value" in cells
    return [key for key in cells if key == "free_response" or (key == "justification" and is_pairwise)]


def _aside(cells: Record) -> Answer | None:
    """Rankings, drawings and other widgets keep all their state in one value."""
    if "rank_order" in cells:
        return in_this_order(as_text(cells["rank_order"]).split(","))
    if "selected_labels" in cells or any(_is_structured(embedded(value)) for value in cells.values()):
        return unrecognised(cells)
    return None


def _is_structured(value: object) -> bool:
    return isinstance(value, list | dict) or isinstance(plain_answer(value), Aside)


def _entries(documents: Sequence[Document], export: Export) -> Iterator[_Entry]:
    marked = (marks for record in export.walk(documents) for marks in (record.get(_SPANS) or {}).values())
    schemas = list(dict.fromkeys(mark["schema"] for marks in marked for mark in _spans(marks)))
    for record in export.walk(documents, "user", "instance_id", "displayed_text"):
        text = as_text(record.get("displayed_text"))
        if _STATE in record:
            yield from _state_entries(record, schemas)
        elif "label_annotations" in record:
            labels = record["label_annotations"] or {}
            spent = _TIME_SPENT.search(as_text((record.get("behavioral_data") or {}).get("time_string")))
            seconds = (
                sum(int(part) * unit for part, unit in zip(spent.groups(), (86400, 3600, 60, 1), strict=True))
                if spent
                else ""
            )
            marks = record.get("span_annotations") or ()
            spans = Regions(span(mark.get("annotation"), mark["start"], mark["end"]) for mark in marks)
            yield _Entry(
                as_text(record.get("id", record.get("instance_id"))),
                as_text(record.get("user_id")),
                _nested(_triples(labels)),
                text,
                as_text(seconds),
                {"spans": spans} if spans else {},
            )
        else:
            cells = [(*name.split(":::", 1), value) for name, value in record.items() if ":::" in name]
            yield _Entry(as_text(record["instance_id"]), record["user"], _nested(cells), text)


def _state_entries(state: Record, schemas: list[str]) -> Iterator[_Entry]:
    """Version 2. `schemas` are the questions on which anyone marked a span."""
    spans = state.get(_SPANS) or {}
    relations = {name: state.get(key) or {} for name, key in _RELATIONS.items()}
    passed = (state.get("instance_id_ordering") or [])[: state.get("current_instance_index") or 0] if schemas else []
    related = [item for held in relations.values() for item, own in held.items() if own]
    marked = [item for item in spans if schemas]
    for item in dict.fromkeys(map(as_text, [*state[_STATE], *marked, *related, *passed])):
        pairs = state[_STATE].get(item, [])
        triples = (
            _triples({schema: held.get("labels", held) for schema, held in pairs.items()})
            if isinstance(pairs, dict)
            else [(label["schema"], label["name"], value) for label, value in pairs]
        )
        own = _spans(spans.get(item, []))
        # Each field of an item has its own offsets.
        marks: dict[str, Answer] = {
            schema: on_pages((mark.get("target_field"), _span(mark)) for mark in own if mark["schema"] == schema)
            for schema in schemas
        }
        marks |= {name: Aside("relations", held[item].values()) for name, held in relations.items() if held.get(item)}
        only_seen = item not in state[_STATE] and not own
        yield _Entry(item, as_text(state.get("user_id")), _nested(triples), marks=marks, only_seen=only_seen)


def _spans(held: list[Any] | Record) -> list[Record]:
    """Potato writes pairs of a span and its value, and its documentation shows lists by question."""
    if isinstance(held, dict):
        return [{"schema": schema} | mark for schema, marks in held.items() for mark in marks]
    return [mark for mark, value in held if value is not None]


def _span(mark: Record) -> Record:
    # A span in several pieces, or on a page of a PDF, is more than a start and an end.
    if mark.get("additional_parts") or (mark.get("format_coords") and mark["start"] == mark["end"]):
        return unrecognised(mark)[0]
    return span(mark.get("name", mark.get("label")), mark["start"], mark["end"])


def _triples(labels: dict[str, Record]) -> list[tuple[str, str, str]]:
    return [(question, key, value) for question in labels for key, value in labels[question].items()]


def _nested(triples: Sequence[tuple[str, ...]]) -> dict[str, Record]:
    labels: dict[str, Record] = defaultdict(dict)
    for question, key, value in triples:
        if as_text(value).lower() not in ("", "false"):
            labels[question][key] = value
    return labels
