"""Columns of start and end: spans or segments that each person chose, or clips that everyone was given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.machine import without_collection
from agreement.core.phrases import quote
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.export.setting_aside import marks_cell
from agreement.ingest.layouts.people import person_keys
from agreement.ingest.layouts.profile import Table
from agreement.ingest.options import ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.answers import Record
from agreement.ingest.values.labels import spelling_key, whole_number
from agreement.ingest.values.regions import damaged, segment, span

# People who choose their own spans may well agree on a few, the more so in a text that the offsets fit.
_FEWEST_CLIPS, _FEWEST_CLIPS_OF_A_TEXT = 5, 30
_MOSTLY, _NEARLY_ALL = 0.8, 0.9
_TIME_NAMES = (("start", "end"), ("begin", "end"), ("start", "stop"), ("onset", "offset"), ("tmin", "tmax"))
_OF_TIMES = frozenset({"time", "t", "s", "hh", "mm", "ss", "sec", "secs", "second", "seconds", "ms", "msec", "frame"})
_FEWEST_TO_SHOW_A_SITTING = 10
# A larger number counts from 1970.
_LATEST_SECOND = 1e9


@dataclass(frozen=True)
class Stretches:
    """`columns` are the start and the end. With `are_items`, each stretch of an id is an item of its own."""

    columns: list[str]
    are_spans: bool = False
    are_items: bool = False
    are_segments: bool = False


def stretch_columns(names: Iterable[str], ending: str = "_offset") -> list[str]:
    """The start and the end, if there are both."""
    by_key = {spelling_key(name).removesuffix(ending): name for name in names}
    return [by_key["start"], by_key["end"]] if {"start", "end"} <= by_key.keys() else []


def time_columns(names: Iterable[str]) -> list[str]:
    """The start and the end under any of the names that they have in recordings, such as `Begin Time (s)`."""
    bare = {" ".join(word for word in headers.words(name) if word not in _OF_TIMES): name for name in names}
    return next(([bare[start], bare[end]] for start, end in _TIME_NAMES if start in bare and end in bare), [])


def has_stretches(names: Iterable[str]) -> bool:
    return bool(stretch_columns(names) or time_columns(names))


def _are_segments(spare: pd.DataFrame, ratings: pd.DataFrame, options: ReadOptions) -> bool:
    """Whether each person chose their own times. They may as well be offsets, given clips or hours of work."""
    if not (columns := time_columns(spare.columns)) or options.scale not in (None, "segments") or options.order:
        return False
    if options.scale:
        return True
    is_whole = spare[columns].apply(lambda cells: cells.str.fullmatch(r"(-?[0-9]+([.,]0)?)?")).mean().min() > _MOSTLY
    if is_whole and stretch_columns(spare.columns):
        return False
    times = spare[columns].apply(_seconds)
    if times.notna().sum().sum() <= _MOSTLY * spare[columns].ne("").sum().sum() or times.max().max() > _LATEST_SECOND:
        return False
    rows = ratings.assign(start=times[columns[0]], end=times[columns[1]])
    if _are_the_same_for_everyone(ratings.assign(start=spare[columns[0]], end=spare[columns[1]]), spare):
        return False
    if rows.drop_duplicates().duplicated(list(ratings.columns)).mean() > 1 - _MOSTLY:
        return True
    if _are_one_after_another(rows):
        return False
    # People seldom work on one item at the same time, but they mark the same moments of it.
    shared = rows.groupby("item").agg(people=("annotator", "nunique"), start=("start", "max"), end=("end", "min"))
    shared = shared[shared["people"] > 1]
    return bool((shared["start"] < shared["end"]).mean() > 0.5)


def _are_one_after_another(rows: pd.DataFrame) -> bool:
    """A person works on one item after another, while every recording's time starts again at zero."""
    own = rows.drop_duplicates(["item", "annotator"]).sort_values(["annotator", "start"])
    gaps = (own["start"] - own.groupby("annotator")["end"].shift()).dropna()
    return bool(len(gaps) >= _FEWEST_TO_SHOW_A_SITTING and gaps.ge(0).mean() >= _NEARLY_ALL)


def _seconds(cells: "pd.Series[str]") -> "pd.Series[float]":
    """From a number, or from minutes and hours too, as in 1:02:03.5."""
    codes, distinct = cells.factorize()
    typed = pd.Series(distinct, dtype=str).str.replace(",", ".").str.removesuffix("s")
    seconds = pd.to_numeric(typed, errors="coerce").astype(float).replace([np.inf, -np.inf], np.nan)
    clocks = typed[seconds.isna()].str.extract(r"^(?:([0-9]+):)?([0-9]+):([0-9]+\.?[0-9]*)$").astype(float)
    seconds = seconds.fillna(3600 * clocks[0].fillna(0) + 60 * clocks[1] + clocks[2])
    return pd.Series(seconds.to_numpy()[codes], cells.index)


def _by_value(cells: "pd.Series[str]", function: Callable[[str], object]) -> list[Any]:
    codes, distinct = cells.factorize()
    values = [function(str(one)) for one in distinct]
    return [values[code] for code in codes.tolist()]


def stretches_in(
    spare: pd.DataFrame, ratings: pd.DataFrame, options: ReadOptions, remarks: Remarks
) -> Stretches | None:
    """`ratings` has the item, annotator and question of each row."""
    if _are_segments(spare, ratings, options):
        return Stretches(time_columns(spare.columns), are_segments=True)
    offsets = stretch_columns(spare.columns)
    if not (columns := offsets or stretch_columns(spare.columns, "_time")):
        return None
    start, end = (pd.Series(_by_value(spare[name], whole_number), spare.index, dtype=str) for name in columns)
    rows = ratings.assign(start=start, end=end)
    key = list(ratings.columns)
    several_each = bool(rows.drop_duplicates().duplicated(key).any())
    if not offsets:  # these may as well say when the work was done
        are_clips = several_each and _are_the_same_for_everyone(rows, spare)
        return Stretches(columns, are_items=True) if are_clips else None
    if options.scale == "spans":
        return Stretches(columns, are_spans=True) if _are_offsets(spare[columns]) else None
    are_given = _are_the_same_for_everyone(rows, spare)
    if options.scale or options.order:
        if several_each and not are_given and _are_offsets(spare[columns]):
            raise InputError(
                "Each person chose their own start and end, so the rows are spans. Leave out the scale and the "
                "order, or name the id, start and end together as the item."
            )
        return Stretches(columns, are_items=several_each and are_given)
    if not _are_offsets(spare[columns]):
        return Stretches(columns, are_items=several_each and are_given)
    if not are_given:
        return Stretches(columns, are_spans=True)
    fewest = _FEWEST_CLIPS_OF_A_TEXT if _fit_a_text(rows, spare) else _FEWEST_CLIPS
    if rows.duplicated(["item", "start", "end"]).sum() < fewest:
        return Stretches(columns, are_spans=True)
    (remarks.warnings if several_each or fewest > _FEWEST_CLIPS else remarks.notes).append(
        f"{quote(columns[0])} and {quote(columns[1])} are the same for everyone, so each stretch was read as an item "
        "to be labelled. If people chose the stretches themselves, set the scale to spans."
    )
    return Stretches(columns, are_items=several_each)


def stretches_across(tables: Sequence[Table], options: ReadOptions) -> tuple[Stretches | None, Remarks]:
    """For a file per person, with the same columns. Only together do they show whether the stretches were given."""
    together = pd.concat([table.frame for table in tables], ignore_index=True)
    files = np.repeat(np.arange(len(tables)), list(map(len, tables)))
    ratings, remarks = pd.DataFrame({"item": together[str(options.item)], "annotator": files}), Remarks()
    return stretches_in(together, ratings, options, remarks), remarks


def _are_the_same_for_everyone(rows: pd.DataFrame, spare: pd.DataFrame) -> bool:
    """Everyone on an item has the same stretches, but for skips."""
    if rows[["start", "end"]].eq("").any(axis=None):
        return False
    labelled = rows[["item", "annotator", "start", "end"]].drop_duplicates()
    people = labelled.groupby("item")["annotator"].transform("nunique")
    has_everyone = labelled.groupby(["item", "start", "end"])["annotator"].transform("size").eq(people)
    if has_everyone.all():
        return True
    distinct = labelled.drop(columns="annotator").drop_duplicates()
    distinct = distinct.assign(**{side: pd.to_numeric(distinct[side], errors="coerce") for side in ("start", "end")})
    distinct = distinct.sort_values(["item", "start", "end"])
    gaps = (distinct["start"] - distinct.groupby("item")["end"].shift()).dropna()
    if gaps.lt(0).any():
        return False
    if gaps.eq(0).mean() > _MOSTLY:
        return True
    # People who choose their own stretches dispute a boundary now and then, unless words show them where it lies.
    shared = has_everyone[people > 1]
    has_text = bool(headers.named_as("text", list(spare.columns)))
    return bool(not has_text and shared.sum() >= 2 * _FEWEST_CLIPS_OF_A_TEXT and shared.mean() >= _NEARLY_ALL)


def _fit_a_text(rows: pd.DataFrame, spare: pd.DataFrame) -> bool:
    ends = rows["end"].astype(int)
    texts = headers.named_as("text", list(spare.columns))
    return any((ends <= spare[name].str.len() + 1).all() for name in texts)


def _are_offsets(cells: pd.DataFrame) -> bool:
    """Whether they mostly hold offsets, and not times. Then all of them must."""
    fits = cells.apply(lambda column: column.str.fullmatch(r"[0-9]{1,9}([.,]0)?"))
    if not (odd := cells.ne("") & ~fits).any(axis=None):
        return True
    has_fractions = odd & cells.apply(lambda column: column.str.fullmatch(r"[0-9]+[.,][0-9]{1,2}"))
    if fits.sum().sum() <= odd.sum().sum() or has_fractions.any(axis=None):
        return False
    row = odd.any(axis=1).idxmax()
    raise InputError(
        f"Row {row} has {quote(cells.loc[row][odd.loc[row]].iloc[0])} as a span's start or end. Write offsets as "
        "plain whole numbers, or rename the columns if they are not offsets."
    )


@without_collection()
def as_marks(answers: pd.DataFrame, places: pd.DataFrame, export: Export, *, are_segments: bool) -> pd.DataFrame:
    """All of an annotator's rows on an item make one answer."""
    key, is_marked = ["item", "annotator", "question"], places.ne("").any(axis=1).tolist()
    if are_segments:
        starts, ends = (_seconds(cells).tolist() for _, cells in places.items())
    else:
        starts, ends = (_by_value(cells, _offset) for _, cells in places.items())
    mark_of: Callable[..., Record] = segment if are_segments else _span
    marks = map(mark_of, answers["answer"].tolist(), starts, ends)
    owners = answers[key].assign(annotator=person_keys(answers["annotator"], export.options))
    groups, further = owners.groupby(key, sort=False).ngroup().tolist(), owners.duplicated(key)
    joined: list[list[Record]] = [[] for _ in range(max(groups) + 1)]
    for group, mark in compress(zip(groups, marks, strict=True), is_marked):
        joined[group].append(mark)
    export.unused += [(export.part, row, "further_span") for row in answers["row"][further].tolist()]
    export.lists_only_marks = True
    export.kinds |= dict.fromkeys(answers["question"].unique(), "segments" if are_segments else "spans")
    return answers[~further].assign(answer=list(map(marks_cell, joined)))


def _offset(cell: str) -> int | None:
    return int(whole_number(cell)) if cell else None


def _span(label: object, start: int | None, end: int | None) -> Record:
    return (
        damaged(label, "spans", "a span lacks its start or end")
        if start is None or end is None
        else span(label, start, end)
    )
