"""Argilla's records: version 2 nested or flattened, and version 1."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from agreement.ingest.export.export import PREDICTION, Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import Answer, Record, Regions, as_text, embedded, label_set, plain_answer
from agreement.ingest.values.rankings import in_this_order, ranking
from agreement.ingest.values.regions import span

TITLE = "an Argilla export"
_OWN = (
    "id",
    "status",
    "_server_id",
    "external_id",
    "inserted_at",
    "updated_at",
    "vectors",
    "metrics",
    "event_timestamp",
)
_ANSWER_FIELDS = ("responses", "suggestion", "annotation", "prediction")
_REASONS = {"discarded": "skipped", "draft": "draft"}
_DRAFTS_COUNT = (
    "This export does not mark drafts and discarded answers, as Argilla's to_json never does, so any that it holds "
    "count as submitted. Save records.to_list(flatten=True) as JSON instead, which marks them."
)


def recognises(document: Document) -> bool:
    flattened = any(name.endswith(".responses.users") for name in document.fields)
    return flattened or document.has("fields", "responses") or document.has("annotation", "annotation_agent")


def read(documents: Sequence[Document], export: Export) -> None:
    # A ranking is a list too, but one that always has the same members.
    members, orders = defaultdict(set), defaultdict(set)
    unmarked = set()
    for record in export.walk(documents):
        for question, _, value, status in _responses(record):
            # Version 1's single annotation has no drafts.
            if not status and "annotation_agent" not in record:
                unmarked.add(question)
            if isinstance(value, list) and value and status not in _REASONS and _are_names(value):
                members[question].add(label_set(value))
                orders[question].add(as_text(value))
    rankings = {question for question in members if len(members[question]) == 1 < len(orders[question])}
    for question in unmarked:
        export.warnings_on[question].append(_DRAFTS_COUNT)

    for record in export.walk(documents):
        item = next((record[key] for key in ("id", "external_id") if as_text(record.get(key))), export.row)
        rest = {
            name: value
            for name, value in record.items()
            if name not in _OWN and not any(word in name for word in _ANSWER_FIELDS)
        }
        for group in ("fields", "inputs", "metadata"):
            inner = embedded(rest.pop(group, None))
            rest |= inner if isinstance(inner, dict) else {}
        export.describe(item, rest)
        if not (responses := list(_responses(record))):
            export.skip("not_annotated")
        for question, user, value, status in responses:
            answer = _answer(value, ranked=question in rankings)
            export.add(item, user, {question: answer}, left_out=_REASONS.get(status, ""), partial=True)
        for question, agent, value in _suggestions(record):
            answer = _answer(value, ranked=question in rankings)
            export.add(item, agent or "model", {question: answer}, left_out=PREDICTION)


def _responses(record: Record) -> Iterator[tuple[str, object, Any, str]]:
    """Question, user, value and status."""
    responses = record.get("responses")
    if isinstance(responses, dict):
        for question, given in responses.items():
            yield from ((question, one["user_id"], one["value"], one.get("status", "")) for one in given or ())
    elif isinstance(responses, list):
        for one in responses:
            for question, held in (one.get("values") or {}).items():
                yield question, one.get("user_id"), held["value"], one.get("status", "")
    elif as_text(record.get("annotation")):
        yield "annotation", record.get("annotation_agent"), record["annotation"], ""
    for name in record:
        if name.endswith(".responses.users") and (users := _listed(record[name])):
            question = name.removesuffix(".responses.users")
            statuses = _listed(record.get(f"{question}.responses.status")) or [""] * len(users)
            for user, value, status in zip(users, _listed(record[f"{question}.responses"]), statuses, strict=True):
                yield question, user, value, status


def _listed(cell: object) -> list[Any]:
    """A CSV holds these lists as Python or JSON text."""
    value = embedded(cell)
    if isinstance(value, str) and value:
        value = embedded(value.replace("'", '"'))
        if not isinstance(value, list):
            raise ValueError(cell)
    return list(value or ())


def _suggestions(record: Record) -> Iterator[tuple[str, object, Any]]:
    nested = record.get("suggestions") or ()
    for one in (
        [{**held, "question_name": name} for name, held in nested.items()] if isinstance(nested, dict) else nested
    ):
        yield as_text(one.get("question_name")), one.get("agent"), one.get("value")
    for name, value in record.items():
        if name.endswith(".suggestion") and as_text(value):
            yield name.removesuffix(".suggestion"), record.get(f"{name}.agent"), embedded(value)


def _are_names(values: list[object]) -> bool:
    return not any(isinstance(one, dict | list) for one in values)


def _answer(value: object, *, ranked: bool) -> Answer:
    if not (isinstance(value, list) and value):
        return plain_answer(value)
    if ranked and _are_names(value):
        return in_this_order(value)
    if all(isinstance(one, dict) and {"label", "start", "end"} <= one.keys() for one in value):
        return Regions(span(mark["label"], mark["start"], mark["end"]) for mark in value)
    if all(isinstance(one, dict) and "rank" in one for one in value):
        return ranking((one["rank"], one["value"]) for one in value if one["rank"] is not None)
    return plain_answer(value)
