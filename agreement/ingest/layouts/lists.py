"""A list of labels for each item, with or without a list of who gave them: `id, annotators, labels`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts import roles
from agreement.ingest.layouts.applying import add_answers
from agreement.ingest.layouts.columns import answering, id_columns
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Answers, Proposal, refuse_too_many
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.chance import agreement_within
from agreement.ingest.values.columns import first_texts
from agreement.ingest.values.labels import is_number
from agreement.ingest.values.lists import SEPARATORS, members, separator_in
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "lists", "a list of labels per item"
ROLES: tuple[str, ...] = ("item", "annotator", "label", "label_columns")
_ROWS_SAMPLED, _LONGEST_LABEL = 300, 80
Lists = list[list[str]]


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    free = table.without(*id_columns(options.item, table.names))
    found = {name: lists for name in free if (lists := _first_lists(table, name, options))}
    votes = [name for name in found if name != options.annotator and _could_be_votes(name, found[name])]
    labels = options.answer_columns or [name for name in votes if headers.mentions("label", name)] or votes
    if not labels or not (options.layout or set(labels) <= found.keys()):
        return
    first = found.get(labels[0], [])
    # Lists that are as long as the labels' in nearly every row.
    parallel = [name for name in found if name not in labels and _are_parallel(found[name], first)]
    annotator = options.annotator or next((name for name in parallel if _are_names(name, found[name])), None)
    if not options.layout and options.annotator and options.annotator not in parallel:
        return
    reasons = {
        agreement_within([row for row, own in enumerate(first) for _ in own], _flat(first)): True,
        "repeats in lists": _share_with_repeats(first) >= 0.2,
        "label header": headers.mentions("label", labels[0]),
        "list of names": annotator,
        "a value for each word": not annotator and any(_are_words(name, found[name]) for name in parallel),
        "annotators elsewhere": not annotator and _has_annotators(table, labels),
    }
    by_whom = f", by the people in {quote(annotator)}" if annotator else ""
    remarks = Remarks([f"Each list in {quoted(labels)} holds an item's ratings{by_whom}."])
    if unused := [name for name in votes if name not in labels and not options.answer_columns]:
        remarks.warnings.append(f"Not read, though they too list labels: {quoted(unused)}.")
    item = options.item or roles.distinct_id_column(table, table.without(annotator, *labels), remarks)
    mapping = replace(options, layout="lists", item=item, annotator=annotator)
    yield Proposal(answering(mapping, labels), reasons, remarks)


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    people = _exploded(table, mapping.annotator, mapping) if mapping.annotator else None
    answers, ratings = [], 0
    for name in mapping.answer_columns:
        labels = _exploded(table, name, mapping, ratings)
        ratings += len(labels)
        if people is None:
            answers.append(Answers(name, labels, is_unsigned=True))
        else:
            answers.append(Answers(name, labels, _matched(people, labels, name)))
    add_answers(table, mapping, answers, export)


def _separator(table: Table, name: str, options: ReadOptions) -> str | None:
    if options.label_separator:
        return SEPARATORS[options.label_separator]
    found = separator_in(list(table[name].values.shares))
    # Two votes such as `1,0` look like a decimal, until the user or a column of names says otherwise.
    is_list = options.layout or any(map(headers.mentions_people, table.names))
    return found or ("," if is_list and any("," in cell for cell in table[name].cells.head(_ROWS_SAMPLED)) else None)


def _first_lists(table: Table, name: str, options: ReadOptions) -> Lists:
    """Nothing, unless a fair share of the cells hold several values."""
    cells = first_texts(table[name].cells, _ROWS_SAMPLED)
    if not any(mark in "".join(cells) for mark in "|;,[") or not (separator := _separator(table, name, options)):
        return []
    lists = [members(cell, separator) for cell in cells]
    return lists if sum(len(own) > 1 for own in lists) >= 0.2 * sum(map(bool, lists)) else []


def _flat(lists: Lists) -> list[str]:
    return [member for own in lists for member in own]


def _share_with_repeats(lists: Lists) -> float:
    several = [own for own in lists if len(own) > 1]
    return sum(len(set(own)) < len(own) for own in several) / max(len(several), 1)


def _could_be_votes(name: str, lists: Lists) -> bool:
    given = _flat(lists)
    if headers.mentions_people(name) or not given or max(map(len, given)) > _LONGEST_LABEL or _are_words(name, lists):
        return False
    if all(map(is_number, given)) and headers.mentions("label", name) and not headers.is_no_rating(name):
        return True
    return _share_with_repeats(lists) >= 0.2 and 2 * len(set(given)) <= len(given)


def _are_parallel(lists: Lists, labels: Lists) -> bool:
    lengths = [len(own) == len(other) for own, other in zip(lists, labels, strict=False) if other]
    return sum(lengths) >= 0.9 * len(lengths) > 0


def _are_names(name: str, lists: Lists) -> bool:
    are_people = headers.mentions_people(name) or meaning_of(_flat(lists)) in ("annotators", "people")
    return are_people and _share_with_repeats(lists) < 0.1


def _are_words(name: str, lists: Lists) -> bool:
    given = _flat(lists)
    is_headed = not {"tokens", "words"}.isdisjoint(headers.words(name)) or bool(headers.named_as("text", [name]))
    return is_headed or (len(set(given)) > max(200, len(given) / 5) and not all(map(is_number, given)))


def _has_annotators(table: Table, labels: list[str]) -> bool:
    """Then each list is one person's answer."""
    are_people = len(labels) > 1 and meaning_of(labels) in ("annotators", "people", "seats")
    return are_people or bool(roles.annotator_column(table, table.names))


def _exploded(table: Table, name: str, options: ReadOptions, ratings_so_far: int = 0) -> "pd.Series[str]":
    """Each member under its row's number. An empty list keeps one blank, so that its row is accounted for."""
    separator = _separator(table, name, options) or SEPARATORS["bar"]
    refuse_too_many(ratings_so_far + len(table) + table[name].cells.str.count(f"[{separator}]").sum())
    codes, distinct = pd.factorize(table[name].cells)
    lists = [members(cell, separator) or [""] for cell in distinct]
    lengths = np.array(list(map(len, lists)))
    sizes = lengths[codes]
    places = np.arange(sizes.sum()) + np.repeat(lengths.cumsum()[codes] - sizes.cumsum(), sizes)
    return pd.Series(pd.Index(_flat(lists), dtype=str).take(places), table.frame.index.repeat(sizes))


def _matched(people: "pd.Series[str]", labels: "pd.Series[str]", name: str) -> "pd.Series[str]":
    """The name for each label. A row with no labels keeps its first name."""
    names, answers = people.groupby(level=0).size(), labels.groupby(level=0).size()
    is_blank = labels.eq("").groupby(level=0).all() & answers.eq(1)
    if (uneven := names.ne(answers) & ~is_blank).any():
        row = uneven.index[uneven][0]
        raise InputError(
            f"Row {row} lists {names[row]:,} annotators, and {answers[row]:,} labels in {quote(name)}. "
            "Give each annotator one label, or an empty place."
        )
    return people[~(people.index.duplicated() & people.index.isin(is_blank.index[is_blank]))]
