"""Makes a question of each thing that was said about marks, such as a box's colour."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from agreement.ingest.export.answer_rows import Row
from agreement.ingest.export.setting_aside import is_of_kind, marks_cell
from agreement.ingest.values.answers import MARK_TYPES, Answer, AnswerType, Aside, FreeText, Regions, as_answer, as_text
from agreement.ingest.values.column_values import are_free_text

_TICKED, _NOT_TICKED = "true", "false"


class Attribute(NamedTuple):
    parent: str
    name: str


def attributes_in(rows: Sequence[Row]) -> dict[Attribute, list[object]]:
    """Each with its values."""
    found = defaultdict(list)
    for row in rows:
        for mark in row.answer if type(row.answer) is Regions else ():
            if "attributes" in mark:
                for name, value in mark["attributes"].items():
                    found[Attribute(row.question, name)].append(value)
    return found


def question_for(attribute: Attribute, attributes: Collection[Attribute], questions: Collection[str]) -> str:
    if sum(other.name == attribute.name for other in attributes) > 1:
        return f"{attribute.name} ({attribute.parent})"
    return f"{attribute.name} (attributes)" if attribute.name in questions else attribute.name


def can_be_measured(values: Sequence[object], parent: AnswerType | None) -> bool:
    if parent not in MARK_TYPES or any(isinstance(one, FreeText | Regions | dict) for one in values):
        return False
    return not are_free_text(pd.Series(list(map(as_answer, values)), dtype=str))


def measured_rows(rows: Sequence[Row], name: str, kind: AnswerType, *, is_a_flag: bool) -> Iterator[Row]:
    """An answer has all the marks of the parent's, each with its `value`, since they are still to be matched."""

    def cell(answer: Answer) -> str:
        marks = [mark for mark in answer if is_of_kind(mark, kind)] if type(answer) is Regions else []
        values = (mark.get("attributes", {}).get(name, False if is_a_flag else None) for mark in marks)
        own = [{key: value for key, value in mark.items() if key != "attributes"} for mark in marks]
        return marks_cell([mark | {"value": _in_words(value)} for mark, value in zip(own, values, strict=True)])

    return (row._replace(answer=cell(row.answer), gold=row.gold and cell(row.gold)) for row in rows)


def rows_set_aside(rows: Sequence[Row], name: str) -> Iterator[Row]:
    for row in rows:
        marks = row.answer if type(row.answer) is Regions else []
        if values := [mark["attributes"][name] for mark in marks if name in mark.get("attributes", ())]:
            yield row._replace(answer=as_text(Aside("attributes", values)), gold="")


def forget_attributes(rows: Sequence[Row]) -> None:
    """A change of attribute must not look like a change of the mark."""
    for answer in (answer for row in rows for answer in (row.answer, row.gold) if type(answer) is Regions):
        for mark in answer:
            mark.pop("attributes", None)


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return _TICKED if value else _NOT_TICKED
    return as_answer(value)
