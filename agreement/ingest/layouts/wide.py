"""Guesses the columns of a table with a column per annotator."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts.columns import ADVICE, AnswerColumn, Columns, id_columns
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import Values, often_match, varies_within
from agreement.ingest.values.labels import as_numbers, spelling_key


def wide_columns(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns:
    free = [name for name in table.columns if name not in (options.raters or ())]
    item = options.item or id_column(table[free], first_column=table.columns[0])
    candidates = table[[name for name in free if name not in (*id_columns(item, free), options.content)]]
    mapping = replace(options, layout="wide", item=item)
    if options.raters:
        # A saved mapping would otherwise hide this week's new annotator.
        if unnamed := _alike(candidates, Values(table[options.raters[0]]), unless=headers.is_no_rating):
            remarks.warnings.append(f"Not read as annotators, though they hold similar values: {quoted(unnamed)}.")
        return _of_raters(table, mapping, list(options.raters), remarks, guess_ids=not options.item)

    groups = value_groups(candidates)
    named = named_alike(candidates)
    raters = named or next(iter(groups), [])
    if len(raters) < 2:
        raise InputError(
            f"No column names the annotator, and no two hold the same labels, among {quoted(table.columns, 30)}. "
            + ADVICE
        )
    everyone = [name for name in candidates.columns if any(name in group for group in groups)]
    if grid := _question_grid(table[everyone]) or _question_grid(table[raters]):
        questions, people = ({getattr(column, role): 0 for column in grid} for role in ("question", "annotator"))
        remarks.warnings.append(f"The columns were taken to be {quoted(people)} answering {quoted(questions)}.")
        return Columns(mapping, grid)
    if not named and len(groups) > 1 and len(groups[0]) == len(groups[1]):
        raise InputError(
            f"The columns {quoted(everyone, 12)} seem to answer several questions. Name the rater columns of one."
        )
    values = Values(table[raters[0]])
    used = {label for name in raters for label in Values(table[name]).shares}
    if all(spelling_key(name.split(" (column")[0]) in used for name in raters):
        raise InputError("Its first row holds labels, not column names. Add a header row that names each column.")
    if not named:
        _refuse_votes_per_class(table[raters])
    alike = _alike(candidates, values, unless=set(raters).__contains__)
    one_scale = any(set(raters) <= set(group) for group in groups)
    nothing_else = len(raters) == len(candidates.columns) == 2
    sure = not alike and one_scale and (nothing_else or all(headers.mentions("annotator", name) for name in raters))
    (remarks.notes if sure else remarks.warnings).append(
        f"These columns were taken to be annotators: {quoted(raters, 12)}."
        + (f" Left out, though they hold similar values: {quoted(alike)}." if alike else "")
    )
    if respelled := _following(candidates.drop(columns=[*raters, *alike]), table[raters[0]]):
        remarks.warnings.append(
            f"Not read as annotators, though they follow the labels closely in other words: {quoted(respelled)}. "
            "If they are people, add them, and rename their labels."
        )
    return _of_raters(table, mapping, raters, remarks, guess_ids=not options.item)


def _of_raters(
    table: pd.DataFrame, mapping: ReadOptions, raters: list[str], remarks: Remarks, *, guess_ids: bool
) -> Columns:
    if guess_ids and mapping.item == ROW_NUMBER:
        mapping = replace(mapping, item=_repeating_id(table.drop(columns=raters), remarks))
    return Columns(replace(mapping, raters=raters), tuple(AnswerColumn(name, "label", name) for name in raters))


def _following(others: pd.DataFrame, labels: "pd.Series[str]") -> list[str]:
    """Columns with as few values as the labels, from which the labels could mostly be told."""
    labels = labels.head(2000)
    unexplained = len(labels) - labels.value_counts().max()
    return [
        name
        for name in others.columns
        if not headers.is_no_rating(name)
        and others[name].nunique() <= min(labels.nunique() + 1, len(labels) / 5)
        and len(labels) - pd.crosstab(others[name].head(2000), labels).max(axis=1).sum() < 0.65 * unexplained
    ]


def _refuse_votes_per_class(table: pd.DataFrame) -> None:
    numbers = np.column_stack([as_numbers(pd.Index(cells.replace("", "0"))) for _, cells in table.head(2000).items()])
    totals = numbers.sum(axis=1)
    if len(totals) >= 8 and (numbers >= 0).all() and (totals == totals[0]).all() and np.ptp(numbers) > 0:
        raise InputError(
            f"In every row {quoted(table.columns)} add up to {totals[0]:g}, so they seem to count votes for each "
            "class, which does not say who voted. Export a row per rating or, if these are annotators, name them."
        )


def _repeating_id(rest: pd.DataFrame, remarks: Remarks) -> str:
    """Rows that share an id are one item rated again, unless something else about them differs."""
    ids = [name for name in rest.columns if headers.is_plain_id(name)]
    if not ids:
        return ROW_NUMBER
    describing = (
        name for name in rest.columns if not (headers.is_about_the_rating(name) or headers.named_as("question", [name]))
    )
    if differing := [name for name in describing if varies_within(rest[ids[0]], rest[name])]:
        remarks.warnings.append(
            f"Rows with the same {quote(ids[0])} differ in {quoted(differing)}, so each row is an item of its own."
        )
        return ROW_NUMBER
    return ids[0]


def _alike(table: pd.DataFrame, values: Values, unless: Callable[[str], bool]) -> list[str]:
    return [name for name in table.columns if not unless(name) and values.like(Values(table[name]))]


def id_column(table: pd.DataFrame, first_column: str) -> str:
    """A column is the id only if it hardly repeats; otherwise rows would be lost as repeats."""
    distinct = [name for name in table.columns if table[name].nunique() >= 0.9 * len(table)]
    ids = [name for name in headers.named_as("item", distinct) if not headers.named_as("text", [name])]
    if not ids and first_column in distinct and table[first_column].is_unique and _counts_or_names(table):
        return first_column
    return next(iter(ids), ROW_NUMBER)


def _counts_or_names(table: pd.DataFrame) -> bool:
    """Whether the first column's distinct values are ids, and not the first annotator's scores."""
    first, *others = (Values(table[name]) for name in table.columns)
    name = table.columns[0]
    if headers.mentions("annotator", name) or headers.named_as("text", [name]):
        return False
    if first.numbers and (np.diff(first.numbers) == 1).all():
        return True
    return not any(first.like(other) for other in others)


def named_alike(table: pd.DataFrame) -> list[str]:
    """Columns such as `rater1, rater2` or `label_ann, label_bo`, or several under one heading."""
    repeated = Counter(name.partition(" (column ")[0] for name in table.columns if not headers.is_no_rating(name))
    if len(headings := [name for name, uses in repeated.items() if name and uses > 1]) == 1:
        return [name for name in table.columns if name.partition(" (column ")[0] == headings[0]]
    groups = defaultdict(list)
    for name in table.columns:
        parts = headers.words(name)
        if len(parts) > 1 and not headers.is_no_rating(name) and Values(table[name]).could_be_labels:
            for role in ("label", "annotator"):
                if headers.mentions(role, name):
                    groups[role].append(name)
                    break
    # Beside `label_1` and `label_2`, `annotator_1` and `annotator_2` hold names, unless they often match.
    people = groups["annotator"]
    hold_labels = len(people) > 1 and often_match(table[people[0]], table[people[1]])
    found = next((names for names in ([] if hold_labels else groups["label"], people) if len(names) > 1), [])
    # `rater1_sure` says something about `rater1`, and is no further annotator.
    spelled = {tuple(headers.words(name)) for name in found}
    found = [
        name
        for name in found
        if not any(tuple(own[:end]) in spelled for own in [headers.words(name)] for end in range(1, len(own)))
    ]
    if not found:
        return []
    # An annotator whose column is headed by a bare name belongs with them.
    alike = next(iter(value_groups(table)), [])
    unnamed = (
        [name for name in alike if tuple(headers.words(name)) not in spelled and not headers.mentions("label", name)]
        if set(found) <= set(alike)
        else []
    )
    return [name for name in table.columns if name in found or name in unnamed]


def value_groups(table: pd.DataFrame) -> list[list[str]]:
    """The sets of two or more columns that draw on the same labels, the largest first."""
    values = {name: Values(table[name]) for name in table.columns if not headers.is_no_rating(name)}
    groups: list[list[str]] = []
    for name in sorted(values, key=lambda name: -len(values[name].shares)):
        if values[name].could_be_labels:
            home = next((group for group in groups if values[group[0]].like(values[name])), None)
            if home is None:
                groups.append([name])
            else:
                home.append(name)
    ranked = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
    return [[name for name in table.columns if name in group] for group in ranked]


def _question_grid(table: pd.DataFrame) -> tuple[AnswerColumn, ...]:
    """`tone_ann, tone_bo, topic_ann, topic_bo` are two annotators on two questions, not four on one."""
    words = {name: headers.words(name) for name in table.columns}
    shortest = min(map(len, words.values()), default=0)
    for cut in (*range(1, shortest), *range(-1, -shortest, -1)):
        halves = [{name: " ".join(own[side]) for name, own in words.items()} for side in (slice(cut), slice(cut, None))]
        heads, tails = (set(half.values()) for half in halves)
        # In `rater1, score1`, neither word is a person or a question.
        if (
            min(len(heads), len(tails)) > 1
            and not headers.named_as("annotator", [*heads, *tails])
            and len(heads) * len(tails) == len(words)
        ):
            people, questions = sorted(halves, key=lambda half: _looks_like_a_question(table, half))
            return tuple(AnswerColumn(name, questions[name], people[name]) for name in words)
    return ()


def _looks_like_a_question(table: pd.DataFrame, half: dict[str, str]) -> tuple[bool, float]:
    """Failing a word such as `rater`, the columns of one question match more than those of one person."""
    pairs = (pair for pair in combinations(half, 2) if half[pair[0]] == half[pair[1]])
    matches = np.mean([table[one].head(2000).eq(table[other].head(2000)).mean() for one, other in pairs])
    return not any(headers.mentions("annotator", part) for part in half.values()), float(matches)
