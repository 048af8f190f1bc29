"""Guesses the columns of a table with a row per rating."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts import ids
from agreement.ingest.layouts.columns import ADVICE, AnswerColumn, Columns, id_columns
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import Values, varies_within
from agreement.ingest.values.labels import spelling_key

_MOST_UNNAMED_COLUMNS = 8


def annotator_column(table: pd.DataFrame) -> str | None:
    """A column of annotators' names. `annotator` beside `reviewer`, both holding labels, is none."""
    names = list(table.columns)
    named = headers.named_as("annotator", names)
    if (
        len(named) > 1
        and not headers.named_as("label", names)
        and Values(table[named[0]]).like(Values(table[named[1]]))
    ):
        return None
    return next(iter(named), None)


def keys_by_shape(table: pd.DataFrame, options: ReadOptions) -> tuple[str, str] | None:
    """Item and annotator columns under names that say nothing: each repeats, and together they never do."""
    if not 3 <= len(table.columns) <= _MOST_UNNAMED_COLUMNS:
        return None
    distinct = table.nunique()
    if (distinct == len(table)).iloc[0]:
        return None
    for item, annotator in permutations(table.columns, 2):
        if (
            options.item in (None, item)
            and options.annotator in (None, annotator)
            and 2 <= distinct[annotator] <= distinct[item] <= 0.9 * len(table) <= distinct[item] * distinct[annotator]
            and table.duplicated([item, annotator]).mean() <= 0.02
            and not Values(table[item]).like(Values(table[annotator]))
        ):
            return item, annotator
    return None


def long_columns(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns:
    guessed = False
    free = [
        name
        for name in table.columns
        if name not in (*id_columns(options.item, list(table.columns)), options.annotator, options.label)
    ]
    annotator = options.annotator or annotator_column(table[free])
    item = options.item or _item_column(table[[name for name in free if name != annotator]])
    if not (item and annotator):
        shape = keys_by_shape(table, replace(options, item=item, annotator=annotator))
        if shape is None or options.label in shape:
            missing = "item" if annotator else "annotator"
            raise InputError(f"No column clearly holds the {missing}, among {quoted(table.columns, 30)}. {ADVICE}")
        (item, annotator), guessed = shape, True
    if item == ROW_NUMBER:
        raise InputError("In long form the item needs a column, which says what ratings belong together.")
    if not options.item:
        item = ids.completed(table, item, annotator, remarks)
    rest = table.drop(columns=[*id_columns(item, list(table.columns)), annotator])
    item_ids = ids.ids_of(table, item, 0)

    def is_opinion(name: str) -> bool:
        """A column that never varies within an item describes the item; one fixed for each person describes them."""
        personal = headers.mentions("label", name) or varies_within(table[annotator], table[name])
        return personal and varies_within(item_ids, table[name])

    if guessed and (table[annotator] == annotator.partition(" (column")[0]).any():
        raise InputError("Its first row holds a rating, not column names. Add a header row that names each column.")
    labels = [options.label] if options.label else label_columns(rest, is_opinion)
    labels += [
        name
        for name in rest.columns
        if name not in labels and spelling_key(name) == spelling_key(options.question or "")
    ]
    plain = ["".join(headers.words(name)) for name in (item, annotator, *labels)] == ["item", "annotator", "label"]
    if not (options.item and options.annotator and options.label and not guessed) and not plain:
        unsure = guessed or not (options.label or headers.named_as("label", labels))
        (remarks.warnings if unsure else remarks.notes).append(
            f"Columns were guessed: items in {quote(item)}, annotators in {quote(annotator)}, "
            f"labels in {quoted(labels)}."
        )
    label = labels[0] if len(labels) == 1 else None
    mapping = replace(options, layout="long", item=item, annotator=annotator, label=label)
    return Columns(mapping, tuple(AnswerColumn(name, name) for name in labels))


def _item_column(table: pd.DataFrame) -> str | None:
    """An id that is different on every row numbers the ratings, so it is the last resort."""
    names = list(table.columns)
    named = headers.named_as("item", names)
    named += [name for name in names if name not in named and headers.words(name)[-1:] == ["id"]]
    if named and headers.words(named[0])[:1] == ["item"]:
        return named[0]
    return next((name for name in named if not table[name].is_unique), next(iter(named), None))


def label_columns(table: pd.DataFrame, is_opinion: Callable[[str], bool], *, or_any: bool = False) -> list[str]:
    """The columns that hold answers, each a question. With `or_any`, all that could, if none stands out."""
    names = list(table.columns)
    named = headers.named_as("label", names)
    if named and headers.words(named[0]) == ["label"]:
        return named[:1]
    filled = {
        name: table[name].ne("").sum()
        for name in names
        if not headers.is_no_rating(name)
        and not any(headers.named_as(role, [name]) for role in ("annotator", "question", "text"))
        and Values(table[name]).could_be_labels
    }
    # Notes in a spare column are sparse.
    candidates = [name for name in filled if filled[name] >= 0.3 * max(filled.values()) or name in named]
    opinions = list(filter(is_opinion, candidates))
    answers = [name for name in opinions if name in named and headers.is_any_answer(name)]
    likeliest = [name for name in candidates if headers.mentions("label", name)] or list(
        filter(headers.is_only_a_verdict, names)
    )
    labels = answers or opinions or named[:1] or (likeliest or candidates if or_any else [])
    if not labels and len(names) != 1:
        raise InputError(f"No column clearly holds the label, among {quoted(names, 30)}. {ADVICE}")
    return labels or names
