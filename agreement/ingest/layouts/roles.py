"""Which columns could play each role. Several layouts ask the same."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

import numpy as np

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts.columns import ADVICE
from agreement.ingest.layouts.profile import Columns
from agreement.ingest.layouts.stretches import stretch_columns, time_columns
from agreement.ingest.options import ROW_NUMBER
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import often_match

_MOST_UNNAMED_COLUMNS = 8


def annotator_column(table: Columns, names: list[str]) -> str | None:
    """A column of annotators' names. `annotator` beside `reviewer`, both holding labels, is none."""
    named = headers.named_as("annotator", names)
    if len(named) > 1 and not headers.named_as("label", names) and table.like(named[0], named[1:2]):
        return None
    return next(iter(named), None)


def repeating_item_column(table: Columns, names: list[str]) -> str | None:
    """For a row per rating. An id that is different on every row numbers the ratings, so it is the last resort."""
    named = headers.named_as("item", names)
    named += [name for name in names if name not in named and headers.words(name)[-1:] == ["id"]]
    if named and headers.words(named[0])[:1] == ["item"]:
        return named[0]
    return next((name for name in named if table[name].distinct < len(table)), next(iter(named), None))


def id_column(table: Columns, names: list[str]) -> str:
    """For a row per item. A column is the id only if it hardly repeats; otherwise rows would be lost as repeats."""
    for name in headers.named_as("item", names):
        if not headers.named_as("text", [name]) and table[name].hardly_repeats:
            return name
    first = table.names[0]
    if first not in names or headers.mentions("annotator", first) or headers.named_as("text", [first]):
        return ROW_NUMBER
    if not table[first].hardly_repeats or table[first].distinct < len(table):
        return ROW_NUMBER
    # Distinct values that resemble another column's are the first annotator's scores, unless they count up.
    numbers = table[first].values.numbers
    return first if (numbers and (np.diff(numbers) == 1).all()) or not table.like(first, names[1:]) else ROW_NUMBER


def distinct_id_column(table: Columns, names: list[str], remarks: Remarks) -> str:
    """For a row that holds all the votes on an item, or on one question about it."""
    questions = headers.named_as("question", names)[:1]
    item = id_column(table, names)
    if item == ROW_NUMBER and questions:
        item = repeating_item_column(table, [name for name in names if name not in questions]) or ROW_NUMBER
    if item == ROW_NUMBER or not table.frame.duplicated(list({item, *questions})).any():
        return item
    remarks.warnings.append(f"Some rows have the same {quote(item)}. Each row was read as an item of its own.")
    return ROW_NUMBER


def crossed_keys(table: Columns, item: str | None = None, annotator: str | None = None) -> Iterator[tuple[str, str]]:
    """Item and annotator columns under names that say nothing: each repeats, and together they never do."""
    names, most = table.without(*(stretch_columns(table.names) or time_columns(table.names))), 0.9 * len(table)
    if len(names) > _MOST_UNNAMED_COLUMNS:
        people = [name for name in names if headers.mentions_people(name)]
        annotator = annotator or (people[0] if len(people) == 1 else None)
        if annotator is None:
            return
    elif len(names) < 3 or (annotator is None and table[names[0]].distinct == len(table)):
        return
    for one, other in permutations(names, 2) if annotator is None else ((name, annotator) for name in names):
        if (
            item in (None, one)
            and table[one].distinct <= most <= table[one].distinct * table[other].distinct
            and 2 <= table[other].distinct <= most
            and not table.like(one, [other])
            and table.frame.duplicated([one, other]).mean() <= 0.02
        ):
            yield one, other


def label_columns(
    table: Columns, names: list[str], is_opinion: Callable[[str], bool], *, or_any: bool = False
) -> list[str]:
    """The columns that hold answers, each a question. With `or_any`, all that could, if none stands out."""
    named = headers.named_as("label", names)
    if named and headers.words(named[0]) == ["label"]:
        return named[:1]
    filled = {
        name: table[name].cells.ne("").sum()
        for name in names
        if not headers.is_no_rating(name)
        and not any(headers.named_as(role, [name]) for role in ("annotator", "question", "text"))
        and table[name].values.could_be_labels
        and (name in named or not table[name].counts_up)
    }
    # Notes in a spare column are sparse.
    candidates = [name for name in filled if filled[name] >= 0.3 * max(filled.values()) or name in named]
    opinions = list(filter(is_opinion, candidates))
    answers = [name for name in opinions if name in named and headers.is_any_answer(name)]
    likeliest = [name for name in candidates if headers.mentions("label", name)]
    likeliest = likeliest or list(filter(headers.is_only_a_verdict, names))
    labels = answers or opinions or named[:1] or (likeliest or candidates if or_any else [])
    if not labels and len(names) != 1:
        raise InputError(f"No column clearly holds the label, among {quoted(names, 30)}. {ADVICE}")
    return labels or names


def named_alike(table: Columns, names: Sequence[str]) -> list[str]:
    """Columns such as `rater1, rater2` or `label_ann, label_bo`, or several under one heading."""
    repeated = Counter(name.partition(" (column ")[0] for name in names if not headers.is_no_rating(name))
    if len(headings := [name for name, uses in repeated.items() if name and uses > 1]) == 1:
        return [name for name in names if name.partition(" (column ")[0] == headings[0]]
    compound = [name for name in names if len(headers.words(name)) > 1]
    labels = [name for name in compound if headers.mentions("label", name) and table.could_be_ratings(name)]
    people = [name for name in compound if headers.mentions("annotator", name) and not headers.mentions("label", name)]
    people = list(filter(table.could_be_ratings, people))
    # Beside `label_1` and `label_2`, `annotator_1` and `annotator_2` hold names, unless they often match.
    people_hold_labels = len(people) > 1 and often_match(table[people[0]].cells, table[people[1]].cells)
    words = {name: tuple(headers.words(name)) for name in (people if people_hold_labels or not labels[1:] else labels)}
    if len(words) < 2:
        return []
    # `rater1_sure` says something about `rater1`, and is no further annotator.
    spelled = set(words.values())
    found = {name for name, own in words.items() if not any(own[:end] in spelled for end in range(1, len(own)))}
    # An annotator whose column is headed by a bare name belongs with them.
    alike = next(iter(table.groups(names)), [])
    if found <= set(alike):
        found |= {name for name in alike if name not in words and not headers.mentions("label", name)}
    return [name for name in names if name in found]
