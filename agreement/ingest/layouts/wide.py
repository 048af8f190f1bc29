"""A column per annotator: `id, text, ana, bo`, or `tone_ana, tone_bo, topic_ana, topic_bo` for several questions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from string import digits

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts import roles
from agreement.ingest.layouts.applying import add_answers
from agreement.ingest.layouts.columns import ADVICE, id_columns
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Answers, Proposal
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.chance import agreement_along_rows
from agreement.ingest.values.column_values import varies_within
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "wide", "a column per annotator"
ROLES: tuple[str, ...] = ("item", "raters", "label_columns")
_MOST_GROUPS, _MOST_COMPARED, _MOST_USUAL_QUESTIONS, _FEWEST_TO_BE_COPIES = 3, 30, 12, 100
# From this many annotators' columns on, one long column is much quicker to read than a frame for each.
_FEWEST_TO_STACK = 50
# Each column's question and annotator.
Grid = dict[str, tuple[str, str]]


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    free = table.without(*options.answer_columns)
    has_names = not options.maps_columns and roles.annotator_column(table, table.names)
    if has_names and not roles.named_alike(table, free):
        return
    item = options.item or roles.id_column(table, free)
    candidates = [name for name in free if name not in (*id_columns(item, free), options.content)]
    if given := options.answer_columns:
        yield _as_given(table, options, item, given, candidates)
        return
    groups, named = table.groups(candidates), roles.named_alike(table, candidates)
    choices = [named, *_numbered_among(table, named)] if named else groups[:_MOST_GROUPS]
    if not choices or len(choices[0]) < 2:
        raise InputError(
            f"No column names the annotator, and no two hold the same labels, among {quoted(table.names, 30)}. {ADVICE}"
        )
    grouped = {name for group in groups for name in group}
    mapping = replace(options, layout="wide", item=item)
    if grid := _grid(table, [name for name in candidates if name in grouped]) or _grid(table, choices[0]):
        questions, people = (list(dict.fromkeys(side)) for side in zip(*grid.values(), strict=True))
        reasons = _reasons(table, [name for name in grid if grid[name][0] == questions[0]], people)
        remarks = Remarks([f"The columns are read as {quoted(people)} answering {quoted(questions)}."])
        reasons |= {"many questions": len(questions) > _MOST_USUAL_QUESTIONS, "annotators elsewhere": has_names}
        yield Proposal(replace(mapping, label_columns=list(grid)), reasons, remarks)
        return
    for raters in choices:
        reasons = _reasons(table, raters, raters)
        reasons |= {"smaller group": not named and len(raters) < len(choices[0]), "annotators elsewhere": has_names}
        remarks = _remarks(table, raters, list(pd.Index(candidates).drop(raters)))
        rivals = [name for group in choices if group is not raters and len(group) >= len(raters) for name in group]
        if rivals and not named:
            remarks.warnings.append(f"Not read, though they may answer another question: {quoted(rivals)}.")
        own = options.item or _repeating_id(table, item, raters, remarks)
        yield Proposal(replace(mapping, item=own, raters=raters), reasons, remarks)


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    names = mapping.answer_columns
    grid = {name: ("label", name) for name in names} if mapping.raters else _grid(table, names)
    answers = [Answers(question, table.typed(name), person) for name, (question, person) in grid.items()]
    # Cells of JSON are judged column by column, so those columns stay apart.
    if mapping.raters and len(grid) >= _FEWEST_TO_STACK and not any(_may_hold_json(table, name) for name in grid):
        labels = pd.concat([one.labels for one in answers])
        people = pd.Index(list(grid), dtype=str).repeat(len(table))
        answers = [Answers("label", labels, pd.Series(people, labels.index))]
    add_answers(table, mapping, answers, export)


def _may_hold_json(table: Table, name: str) -> bool:
    return any(label.startswith(("[", "{")) for label in table[name].values.shares)


def _as_given(table: Table, options: ReadOptions, item: str, names: list[str], others: list[str]) -> Proposal:
    remarks = Remarks()
    if options.label_columns and not _grid(table, names):
        raise InputError(f"The headers {quoted(names)} do not cross questions with annotators. Name them as `raters`.")
    # A saved mapping would otherwise hide this week's new annotator.
    if unnamed := table.like(names[0], (name for name in others if not headers.is_no_rating(name))):
        remarks.warnings.append(f"Not read as annotators, though they hold similar values: {quoted(unnamed)}.")
    if options.raters and not options.item:
        item = _repeating_id(table, item, names, remarks)
    return Proposal(replace(options, layout="wide", item=item), {"one scale": True}, remarks)


def _numbered_among(table: Table, named: list[str]) -> list[list[str]]:
    """`label_1, label_2` alone, where the likes of `label_count` stand beside them on another scale."""
    if len(table.like(named[0], named)) == len(named) or meaning_of(named) == "annotators":
        return []
    stems = Counter(name.rstrip(digits) for name in named).most_common(_MOST_GROUPS)
    return [[name for name in named if name.rstrip(digits) == stem] for stem, uses in stems if 1 < uses < len(named)]


def _reasons(table: Table, columns: list[str], people: list[str]) -> dict[str, object]:
    """`columns` are those of one question."""
    values, meaning = table[columns[0]].values, meaning_of(people)
    item = roles.repeating_item_column(table, table.without(*columns))
    rows = table.sample(columns).to_numpy()
    widest = max(columns, key=lambda name: len(table[name].values.shares))
    is_bare = table.document.header == () and len(columns) >= len(table.names) - 1
    return {
        meaning: True,
        agreement_along_rows(rows): True,
        "copies": len(rows) >= _FEWEST_TO_BE_COPIES and (rows == rows[:, :1]).all(axis=1).mean() > 0.99,
        "one scale" if len(table.like(widest, columns)) >= 0.9 * len(columns) else "several scales": True,
        "bare matrix": is_bare,
        "words": values.are_words,
        "flags": all(table[name].values.are_flags for name in columns),
        "measurements": values.are_measurements,
        "uneven use": meaning == "unknown" and not is_bare and _differ_in_use(table, columns[:_MOST_COMPARED]),
        "more annotators than items": len(columns) > len(table) and meaning == "unknown" and not item,
        "items repeat": item and meaning == "unknown" and table.sample([item]).duplicated().mean() >= 0.5,
    }


def _differ_in_use(table: Table, columns: list[str]) -> bool:
    """People use a scale much alike, where one flag may be ten times as common as another."""
    shares = pd.DataFrame([table[name].values.shares for name in columns]).fillna(0)
    noise = 3 / np.sqrt(len(table.sample(columns)))
    return bool((np.sqrt(shares.max()) - np.sqrt(shares.min())).max() > 0.1 + noise / 2)


def _remarks(table: Table, raters: list[str], others: list[str]) -> Remarks:
    remarks = Remarks([f"These columns are read as annotators: {quoted(raters, 12)}."])
    if alike := table.like(raters[0], others):
        remarks.warnings.append(f"Not read as annotators, though they hold similar values: {quoted(alike)}.")
    if respelled := [name for name in others if name not in alike and _follows(table, name, raters[0])]:
        remarks.warnings.append(
            f"Not read as annotators, though they follow the labels closely in other words: {quoted(respelled)}. "
            "If they are people, add them, and rename their labels."
        )
    return remarks


def _follows(table: Table, name: str, rater: str) -> bool:
    """Whether a column has as few values as the labels, and the labels could mostly be told from it."""
    rows = table.sample([name, rater])
    if headers.is_no_rating(name) or rows[name].nunique() > min(rows[rater].nunique() + 1, len(rows) / 5):
        return False
    unexplained = len(rows) - rows.value_counts().groupby(name).max().sum()
    return bool(unexplained < 0.65 * (len(rows) - rows[rater].value_counts().max()))


def _repeating_id(table: Table, item: str, raters: list[str], remarks: Remarks) -> str:
    """Rows that share an id are one item rated again, unless something else about them differs."""
    rest = table.without(*raters)
    plain = next(filter(headers.is_plain_id, rest), None)
    if item != ROW_NUMBER or plain is None:
        return item
    describing = (
        name for name in rest if not (headers.is_about_the_rating(name) or headers.named_as("question", [name]))
    )
    if differing := [name for name in describing if varies_within(table[plain].cells, table[name].cells)]:
        remarks.warnings.append(
            f"Rows with the same {quote(plain)} differ in {quoted(differing)}, so each row is an item of its own."
        )
        return ROW_NUMBER
    return plain


def _grid(table: Table, names: list[str]) -> Grid:
    """`tone_ann, tone_bo, topic_ann, topic_bo` are two annotators on two questions, not four on one."""
    words = {name: headers.words(name) for name in names}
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
            rows = table.sample(names)
            people, questions = sorted(halves, key=lambda half: _looks_like_a_question(rows, half))
            return {name: (questions[name], people[name]) for name in names}
    return {}


def _looks_like_a_question(rows: pd.DataFrame, half: dict[str, str]) -> tuple[bool, float]:
    """Failing a word such as `rater`, the columns of one question match more than those of one person."""
    pairs = (pair for pair in combinations(half, 2) if half[pair[0]] == half[pair[1]])
    matches = np.mean([rows[one].eq(rows[other]).mean() for one, other in pairs])
    return not any(headers.mentions("annotator", part) for part in half.values()), float(matches)
