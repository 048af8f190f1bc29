"""Two layouts that are neither long nor wide, and are told by their headers."""

from collections import Counter
from dataclasses import replace

import pandas as pd

from agreement.core.phrases import count, quote, quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts import wide
from agreement.ingest.layouts.columns import AnswerColumn, Columns
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import Values, often_match

_RESPONDENT = (["email"], ["email", "address"], ["your", "name"], ["username"], ["respondent"], ["respondent", "id"])


def name_and_label_pairs(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns | None:
    """`annotator_1, label_1, annotator_2, label_2`: whoever came first, and whoever came second."""
    people, labels = _by_slot(table, "annotator", "label"), _by_slot(table, "label", None)
    if len(people) < 2 or people.keys() != labels.keys():
        return None
    if often_match(*(table[name] for name in list(people.values())[:2])):
        return None
    item = options.item or wide.id_column(table.drop(columns=[*people.values(), *labels.values()]), table.columns[0])
    remarks.notes.append(f"The labels in {quoted(labels.values())} are by the people in {quoted(people.values())}.")
    answers = tuple(AnswerColumn(labels[slot], "label", annotator_column=people[slot]) for slot in people)
    return Columns(replace(options, item=item), answers)


def _by_slot(table: pd.DataFrame, role: headers.Role, unless: headers.Role | None) -> dict[tuple[str, ...], str]:
    """The columns of a role, by what is left of their names without it."""
    names = [
        name
        for name in table.columns
        if headers.mentions(role, name) and not (unless and headers.mentions(unless, name))
    ]
    slots = {
        tuple(
            word
            for word in headers.words(name)
            if not (headers.mentions("annotator", word) or headers.mentions("label", word))
        ): name
        for name in names
    }
    return {slot: name for slot, name in slots.items() if slot}


def row_per_annotator(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns | None:
    """As a survey form gives it: each person once, and a column for each item."""
    names = list(table.columns)
    people = headers.named_as("annotator", names) or [name for name in names if headers.words(name) in _RESPONDENT]
    if (
        not people
        or options.item
        or headers.named_as("item", names)
        or headers.named_as("label", names)
        or table[people[0]].nunique() < 0.8 * len(table)
    ):
        return None
    # With so few rows one column says little, so an item is any column whose values other columns have too.
    values = {
        name: Values(table[name]).shares
        for name in names
        if name not in people and not headers.named_as("time", [name])
    }
    columns_with = Counter(label for labels in values.values() for label in labels)
    items = [name for name in values if any(columns_with[label] > 1 for label in values[name])]
    if len(items) < 3:
        return None
    remarks.warnings.append(
        f"Each row was taken to be an annotator, named in {quote(people[0])}, and {count(len(items), 'column')} "
        f"to be items: {quoted(items, 3)}."
        + (f" Left out: {quoted(unused)}." if (unused := [name for name in values if name not in items]) else "")
    )
    answers = tuple(AnswerColumn(name, "label", annotator_column=people[0], item=name) for name in items)
    return Columns(replace(options, item=ROW_NUMBER), answers)
