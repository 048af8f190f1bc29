"""Gold for marks and rankings, which comes as an export of its own and not as a table of item and label."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.clean.merging import Merged
from agreement.ingest.export.export import Export
from agreement.ingest.layouts.ranks import ranks_in
from agreement.ingest.layouts.stretches import has_stretches
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools import evaluation_sets, format_of
from agreement.ingest.values import headers
from agreement.ingest.values.answers import MARK_TYPES
from agreement.ingest.values.content import identity_of
from agreement.ingest.values.labels import respelled


def is_an_export(documents: Sequence[Document]) -> bool:
    first = documents[0]
    if format_of(first) not in (None, evaluation_sets):
        # A table with a column of gold labels is read by that, whatever tool it resembles.
        return not headers.named_as("gold", list(first.fields))
    if first.xml is not None:
        return False
    table = first.table
    is_ranked = len(table.columns) > 2 and ranks_in(table, ReadOptions()) is not None
    return is_ranked or (has_stretches(table.columns) and not headers.named_as("gold", list(table.columns)))


def options_for(ratings: Export) -> ReadOptions:
    """One person's rows do not show by themselves that they are marks or rankings."""
    scales = {kind for kind in ratings.kinds.values() if kind in (*MARK_TYPES, "rankings")}
    options = ReadOptions(encoding=ratings.options.encoding)
    return replace(options, scale=scales.pop()) if len(scales) == 1 else options  # type: ignore[arg-type]


def with_gold_from(gold: Merged, ratings: Merged, name: str) -> Merged:
    rows = gold.answers[gold.answers["left_out"].eq("") & gold.answers["answer"].ne("")]
    questions = _questions(list(rows["question"].unique()), gold.export, ratings)
    if not questions:
        raise InputError(
            f"{name}: It answers {quoted(rows['question'].unique())}, and the ratings {quoted(ratings.by_question)}. "
            "Give gold from the same task."
        )
    rows = rows[rows["question"].isin(questions)]
    if len(twice := rows[rows.duplicated(["item", "question"]) & ~rows.duplicated(["item", "question", "answer"])]):
        raise InputError(f"{name}: It gives the item {quote(twice['item'].iloc[0])} a second gold answer. Keep one.")
    items = rows["item"].map(_items(gold, ratings))
    cells = rows["answer"].set_axis(pd.MultiIndex.from_arrays([items, rows["question"].map(questions)]))
    cells = cells[items.notna().to_numpy() & ~cells.index.duplicated()]
    answers = ratings.answers
    found = cells.reindex(pd.MultiIndex.from_frame(answers[["item", "question"]])).set_axis(answers.index)
    remarks, matched = ratings.export.remarks, items.nunique()
    (remarks.notes if matched else remarks.warnings).append(
        f"{quote(name)} gives gold on {count(rows['item'].nunique(), 'item')}, of which {matched:,} match an item."
    )
    ratings.export.gold_is_an_answer = False
    answers = answers.assign(gold=found.fillna(answers.get("gold", "")).astype(str))
    return replace(ratings, answers=answers, unmatched_gold=tuple(rows["item"][items.isna()].unique()))


def _questions(asked: list[str], gold: Export, ratings: Merged) -> dict[str, str]:
    """The ratings' question for each of the gold's: that of its name, or else the only one of its kind."""
    kinds, found = ratings.export.kinds, {}
    for question, spelled in zip(asked, respelled(asked, list(ratings.by_question)), strict=True):
        kind = gold.kinds.get(question)
        alike = [name for name in ratings.by_question if kinds.get(name) == kind]
        if kind == "rankings" and not alike:  # rankings that were typed into a table are told only later
            alike = [name for name in ratings.by_question if name not in kinds]
        if spelled in alike:
            found[question] = spelled
        elif len(alike) == 1 == sum(gold.kinds.get(other) == kind for other in asked):
            found[question] = alike[0]
    return found


def _items(gold: Merged, ratings: Merged) -> "pd.Series[str]":
    """The ratings' item for each of the gold's. Another project numbers its tasks afresh, so content comes first."""
    own, theirs = (identity_of(one.texts)[1].str.strip() for one in (gold, ratings))
    by_id = pd.Series(respelled(own.index, list(theirs.index)), own.index, dtype=str)
    by_id = by_id.where(by_id.isin(theirs.index))
    if not own[own != ""].isin(theirs).any():
        return by_id
    unique = theirs[theirs.ne("") & ~theirs.duplicated(keep=False)]
    is_confirmed = by_id.map(theirs).eq(own) | own.eq("")
    return by_id.where(is_confirmed, own.map(pd.Series(unique.index, unique.to_numpy()))).astype(str)
