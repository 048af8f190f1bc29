"""Counts each annotator's answers in the engine, and takes those counts through the rules that files go through."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import ibis
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.period import Period, as_date
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.ingest.clean.assemble import assemble
from agreement.ingest.clean.counted import ROWS, Counted
from agreement.ingest.clean.counting import count_answers
from agreement.ingest.clean.merging import Merged
from agreement.ingest.export.export import Export
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.databases import SqlTable
from agreement.ingest.values.answers import as_answer
from agreement.ingest.values.columns import coded
from agreement.ingest.values.labels import spelling_key
from agreement.ingest.values.scores import is_score
from agreement.warehouse.columns import Columns, is_filled, text_of

MOST_ROWS_RETURNED = 3_000_000
_MOSTLY = 0.99


@dataclass(frozen=True, eq=False)
class Codes:
    """What the rules made of each text in the table. One that is not listed is left out.

    `study` has a rating for each row of the census, and so the labels, the annotators and the notes.
    """

    study: Study
    annotators: Mapping[str, int]
    labels: Mapping[str, int]


@dataclass(frozen=True, eq=False)
class Census:
    """`counts` has a row for each annotator, label and whether there is an item."""

    counts: pd.DataFrame
    columns: Columns

    @classmethod
    def taken(cls, source: SqlTable, table: Any, columns: Columns) -> "Census":
        rows = table.select(
            annotator=table[columns.annotator],
            label=table[columns.label],
            has_item=columns.has_item(table),
            day=columns.moment(table).date(),
            has_time=is_filled(table[columns.time]) if columns.time else ibis.literal(False),
        )
        counts = rows.group_by("annotator", "label", "has_item").agg(
            rows=rows.count(),
            timed=rows.count(where=rows.has_time),
            dated=rows.day.count(),
            first_day=rows.day.min(),
            last_day=rows.day.max(),
        )
        counts = counts.mutate(annotator_text=text_of(counts.annotator), label_text=text_of(counts.label))
        found = source.fetch(counts.limit(MOST_ROWS_RETURNED + 1))
        if len(found) > MOST_ROWS_RETURNED:
            raise InputError(
                f"There are over {MOST_ROWS_RETURNED:,} different pairs of annotator and label, the limit. "
                "Check which columns hold them, and round continuous scores in a view."
            )
        dated, timed, total = (found[name].sum() for name in ("dated", "timed", "rows"))
        has_dates = dated >= total / 2 and dated >= _MOSTLY * timed
        return cls(found, columns if has_dates else replace(columns, time=None))

    @property
    def rows(self) -> int:
        return int(self.counts["rows"].sum())

    @property
    def days(self) -> Period:
        if not self.columns.time:
            return Period()
        return Period(as_date(min(self.counts["first_day"].dropna())), as_date(max(self.counts["last_day"].dropna())))

    def texts(self, role: str) -> "pd.Series[str]":
        """As a DataFrame's cells would be spelled."""
        cells = self.counts[role].astype(object)
        return cells.where(cells.notna(), None).map(as_answer).astype(str)

    def coded(self, question: str, options: ReadOptions, without_labels: Collection[str] = ()) -> Codes:
        """`without_labels` are texts that no rating which counts has, and that so must not stay on the scale."""
        counts = self.counts
        answers = pd.DataFrame(
            {
                "item": counts.index.astype(str).where(counts["has_item"], ""),
                "annotator": self.texts("annotator"),
                "answer": self.texts("label"),
                ROWS: counts["rows"],
            }
        ).assign(question=question, left_out="", part=0)
        merged = Merged(Export([], options), answers, coded(answers["item"]), pd.DataFrame(), ())
        counted = count_answers(merged, question, options)
        excluded = {reason: int(answers[ROWS][rows].sum()) for reason, rows in sorted(counted.left_out.items())}
        if counted.kind.has_parts or _holds_lists(counted):
            raise InputError(only_single_labels(question))
        if counted.answers.empty:
            reasons = ", ".join(f"{number:,} {reason.replace('_', ' ')}" for reason, number in excluded.items())
            raise InputError(f"The question {quote(question)} has no usable ratings ({reasons}). Check the mapping.")
        unused = counts["label_text"].isin(without_labels)[counted.answers.index]
        study = assemble(counted.leaving_out("repeat", unused)).noting(excluded=excluded)
        kept, ratings = counts.iloc[study.items.astype(int)], study.ratings
        return Codes(
            study,
            dict(zip(kept["annotator_text"], ratings.annotator_codes.tolist(), strict=True)),
            dict(zip(kept["label_text"], ratings.label_codes.tolist(), strict=True)),
        )


def only_single_labels(question: str) -> str:
    return (
        f"The answers to {quote(question)} are more than one label or score each, which is all that a database adds "
        "up. Export them as a file."
    )


def _holds_lists(counted: Counted) -> bool:
    """A few lists among many plain labels may be missing from the sample."""
    if counted.options.scale or counted.options.order or counted.options.label_separator == "bar":
        return False
    labels = set(map(spelling_key, counted.distinct("answer")))
    lists = (re.split("[,;]", label) for label in labels if not is_score(label))
    return any(len(parts) > 1 and {part.strip(" []'\"") for part in parts} <= labels for parts in lists)
