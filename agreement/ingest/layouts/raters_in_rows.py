"""A row per annotator and a column per item, as a survey form or a textbook gives it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from agreement.core.phrases import count, quote, quoted
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts.applying import add_answers
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Answers, Proposal
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.chance import agreement_along_rows
from agreement.ingest.values.column_values import MOST_SCALE_POINTS
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "raters-in-rows", "a row per annotator"
ROLES: tuple[str, ...] = ("annotator", "label_columns")
_FEWEST_ITEMS, _FEWEST_TO_SHOW_A_SCALE, _MOST_COMPARED = 3, 20, 200


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    free = table.without(*options.answer_columns)
    headed = options.annotator or next(iter(headers.named_as("annotator", free) or headers.respondents(free)), None)
    if headed and not options.layout and not _names_each_row(table, headed):
        return
    annotator = headed or _first_column_of_names(table, free)
    others = [name for name in table.without(annotator) if not headers.is_about_the_response(name)]
    items = options.answer_columns or _on_one_scale(table, others)
    if len(items) < (1 if options.layout else _FEWEST_ITEMS):
        return
    down = meaning_of(table[annotator].cells.head(_MOST_COMPARED).tolist()) if annotator else "unknown"
    across = meaning_of(items)
    is_named = headed or down in ("annotators", "people")
    has_item_column = bool(headers.named_as("item", table.names) or headers.named_as("label", table.names))
    if not options.layout and down != "annotators":
        has_a_sign = is_named or across == "items" or len(items) > len(table) > 1
        if not has_a_sign or (has_item_column and (headed or not is_named)):
            return
    reasons = {
        "annotator column" if headed else down: True,
        agreement_along_rows(table.sample(items[:_MOST_COMPARED]).to_numpy().T): True,
        "questionnaire" if _have_several_scales(table, items[:_MOST_COMPARED]) else "one scale": True,
        "measurements": len({score for name in items for score in table[name].values.numbers}) > MOST_SCALE_POINTS,
        "bare matrix": table.document.header == (),
        "no person": annotator and not headed and headers.named_as("item", [annotator]),
        "items across": across == "items",
        "annotators elsewhere": across in ("annotators", "seats") or (across == "people" and not headed),
        "qualities": across == "qualities" and len(items) < len(table),
        "more annotators than items": len(table) > len(items),
    }
    mapping = replace(options, layout="raters-in-rows", item=ROW_NUMBER, annotator=annotator)
    yield Proposal(replace(mapping, label_columns=items), reasons, _remarks(annotator, items, others))
    # Everyone may have given one item a label that no other item got.
    left_out = [] if options.answer_columns else list(pd.Index(others).difference(items, sort=False))
    if unanimous := [name for name in left_out if _could_be_unanimous(table, name, items)]:
        wider = list(pd.Index(others).intersection([*items, *unanimous], sort=False))
        yield Proposal(replace(mapping, label_columns=wider), reasons, _remarks(annotator, wider, others))


def _remarks(annotator: str | None, items: list[str], others: list[str]) -> Remarks:
    where = f", named in {quote(annotator)}" if annotator else ""
    remarks = Remarks([f"Each row is an annotator{where}, and {count(len(items), 'column')} are items."])
    if unused := list(pd.Index(others).difference(items, sort=False)):
        remarks.warnings.append(f"Not read as items: {quoted(unused)}.")
    return remarks


def _could_be_unanimous(table: Table, name: str, items: list[str]) -> bool:
    values = table[name].values
    is_same_type = bool(values.numbers) == bool(table[items[0]].values.numbers)
    is_named_alike = meaning_of([name]) == meaning_of(items[:1])
    return len(values.shares) == 1 and values.could_be_labels and is_same_type and is_named_alike


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    numbered = None if mapping.annotator else "row " + table.frame.index.to_series().astype(str)
    answers = [Answers("label", table.typed(name), numbered, item=name) for name in mapping.answer_columns]
    add_answers(table, mapping, answers, export)


def _have_several_scales(table: Table, items: list[str]) -> bool:
    """It takes a good many rows to show each column's scale. Even then, easy items use only a part of it."""
    if len(table) < _FEWEST_TO_SHOW_A_SCALE or all(table[name].values.numbers for name in items):
        return False
    columns_with = Counter(label for name in items for label in table[name].values.shares)
    return columns_with.most_common(1)[0][1] < 0.6 * len(items) or len(columns_with) > 3 * max(len(items), 7)


def _names_each_row(table: Table, name: str) -> bool:
    rows = table.sample([name])
    return rows[name].nunique() >= 0.8 * len(rows)


def _first_column_of_names(table: Table, free: list[str]) -> str | None:
    """The first that is not a time, if its values are all different and are no labels."""
    first = next((name for name in free if not table[name].values.are_times), None)
    if first is None or not table.sample([first])[first].is_unique:
        return None
    is_unheaded = first.startswith("(column")
    return first if is_unheaded or not table.like(first, table.without(first)[:_MOST_COMPARED]) else None


def _on_one_scale(table: Table, names: list[str]) -> list[str]:
    """With so few rows one column says little, so an item is any column whose values other columns have too."""
    names = [name for name in names if not table[name].values.are_times and not table.is_a_total(name)]
    columns_with = Counter(label for name in names for label in table[name].values.shares)
    shared = {name for name in names if any(columns_with[label] > 1 for label in table[name].values.shares)}
    # Scores on a fine scale seldom recur.
    scores = [name for name in names if table[name].values.numbers]
    if len(columns_with) > len(scores) > len(shared) and 2 * len(shared) < len(scores):
        return scores
    return [name for name in names if name in shared]
