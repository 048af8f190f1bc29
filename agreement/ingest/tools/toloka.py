"""Toloka's results: a row per task and worker."""

from collections.abc import Sequence

from agreement.core.errors import InputError
from agreement.ingest.export.export import CONTROL_TASK, Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import Answer, Record, Regions, as_text, embedded, plain_answer
from agreement.ingest.values.regions import shape

TITLE = "Toloka results"
_OWN = ("task_id", "worker_id", "user_id", "status", "started", "submitted")
_NAMES = ("INPUT:", "OUTPUT:", "GOLDEN:", "HINT:text", *(f"ASSIGNMENT:{name}" for name in _OWN))


def recognises(document: Document) -> bool:
    return document.has("OUTPUT:") and (document.has("INPUT:") or document.has("ASSIGNMENT:"))


def read(documents: Sequence[Document], export: Export) -> None:
    for row in export.walk(documents, *_NAMES):
        inputs, outputs, golden, own = (_under(row, name) for name in ("INPUT", "OUTPUT", "GOLDEN", "ASSIGNMENT"))
        if own.keys().isdisjoint({"worker_id", "user_id"}):
            raise InputError(
                "It has no ASSIGNMENT:worker_id column. Download the results again with worker ids ticked."
            )
        item = own.get("task_id") or " | ".join(map(as_text, inputs.values()))
        export.describe(item, inputs)
        status = as_text(own.get("status")).lower()
        if status not in ("", "approved", "accepted", "submitted"):
            reason = status if status in ("rejected", "expired", "skipped") else "not_approved"
        else:
            reason = (
                "training_task" if row.get("HINT:text") else CONTROL_TASK if any(map(as_text, golden.values())) else ""
            )
        export.add(
            item,
            own.get("worker_id", own.get("user_id")),
            {name: _answer(cell) for name, cell in outputs.items()},
            left_out=reason,
            time=own.get("started") or own.get("submitted"),
            gold={name: _answer(cell) for name, cell in golden.items()},
        )


def _under(row: Record, prefix: str) -> Record:
    return {name.partition(":")[2]: value for name, value in row.items() if name.startswith(f"{prefix}:")}


def _answer(cell: object) -> Answer:
    value = embedded(cell)
    if isinstance(value, list) and value and all(map(_is_region, value)):
        return Regions(shape(mark.get("label")) for mark in value)
    return plain_answer(value)


def _is_region(mark: object) -> bool:
    return isinstance(mark, dict) and not mark.keys().isdisjoint({"label", "shape", "type"})
