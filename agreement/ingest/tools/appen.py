"""The full report of Appen, Figure Eight and CrowdFlower: a row per judgment."""

import re
from collections.abc import Sequence

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quoted
from agreement.ingest.export.export import CONTROL_TASK, Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values.answers import Answer, as_text, embedded, is_true, label_set, plain_answer
from agreement.ingest.values.column_values import varies_within
from agreement.ingest.values.labels import spelling_key
from agreement.ingest.values.times import seconds_between

TITLE = "an Appen report"
_NAMES = ("_unit_id", "_worker_id", "_created_at", "_started_at", "_tainted", "_golden")
_MONTH_FIRST = re.compile(r"(\d{1,2})/(\d{1,2})/(\d{4}) (\d{1,2}):(\d\d:\d\d)")


def recognises(document: Document) -> bool:
    return document.has("_unit_id")


def read(documents: Sequence[Document], export: Export) -> None:
    for document in documents:
        if not document.has("_worker_id"):
            export.part = export.part_of[document]
            raise InputError("It is the aggregated report, which has no _worker_id. Download the full report.")
    rows = pd.DataFrame(list(export.walk(documents, *_NAMES))).map(as_text)
    # The columns that start with an underscore include workers' addresses and cities, and are not kept.
    own = [name for name in rows.columns if not re.search(r"(?i)^_|_gold(_reason)?$|^orig_", name) and rows[name].any()]
    questions = _questions(rows, own, export)
    for row in export.walk(documents, *_NAMES):
        export.describe(row["_unit_id"], {name: row.get(name) for name in own if name not in questions})
        started, created = (_iso(as_text(row.get(name))) for name in ("_started_at", "_created_at"))
        export.add(
            row["_unit_id"],
            row["_worker_id"],
            {name: _answer(row.get(name)) for name in questions},
            left_out="tainted" if is_true(row.get("_tainted")) else CONTROL_TASK if is_true(row.get("_golden")) else "",
            time=created,
            seconds=seconds_between(started, created),
            gold={name: _answer(row.get(f"{name}_gold")) for name in questions},
        )


def _questions(rows: pd.DataFrame, names: list[str], export: Export) -> list[str]:
    """Answers vary within a unit. Where all agree, a twin column for gold and few values give one away."""
    units = rows["_unit_id"]
    varying = [name for name in names if varies_within(units, rows[name])]
    twinned = [name for name in names if f"{name}_gold" in rows]
    few = [name for name in twinned if rows[name].nunique() <= max(units.nunique() / 2, 2)]
    asked = [name for name in names if spelling_key(name) == spelling_key(export.options.question or "")]
    if not (questions := [name for name in names if name in (*varying, *few, *asked)] or twinned):
        raise InputError(f"No column differs between workers, among {quoted(names, 30)}. Name the question.")
    return questions


def _answer(cell: object) -> Answer:
    value = embedded(cell)
    answer = plain_answer(value)
    is_text = isinstance(value, str) and isinstance(answer, str)
    return label_set(map(str.strip, value.splitlines())) if is_text else answer


def _iso(time: str) -> str:
    match = _MONTH_FIRST.fullmatch(time)
    return f"{match[3]}-{match[1]:0>2}-{match[2]:0>2}T{match[4]:0>2}:{match[5]}" if match else time
