"""One question of a table in a database: its rows that count, their totals, and a sample of its items."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd

from agreement.core.errors import InputError, codes_of
from agreement.core.items import Items
from agreement.core.period import Period, during, period_in_words
from agreement.core.phrases import count, quote, quoted
from agreement.core.provenance import Repeats
from agreement.core.study import Study
from agreement.ingest.clean.checks import reading_warnings
from agreement.ingest.clean.repeats import repeats_in_words
from agreement.ingest.options import ReadOptions
from agreement.warehouse.census import Census, Codes
from agreement.warehouse.reduction import (
    CLASHES,
    CLASHES_MET,
    MEETINGS,
    PAIRS,
    PEOPLE,
    POOLED,
    REPEATS,
    UNDATED,
    VOTES,
    Table,
    added_up,
)
from agreement.warehouse.rows import Ordering, Rows, keeps_its_order
from agreement.warehouse.totals import Sums, Totals, items_in

# With more labels than this, and with periods, fewer blocks keep the sums small.
BLOCKS, FEWER_BLOCKS, _MOST_LABELS = 400, 100, 50


@dataclass(frozen=True, eq=False)
class Question:
    """`study` is about every row, and has `Totals` for its ratings. `sample` is an ordinary study."""

    rows: Rows
    study: Study
    totals: Totals
    sample: Study
    # If anyone changed an answer: the codes with the labels that only replaced answers have.
    before_repeats: Codes | None = None

    def by_other_repeat(self) -> Study | None:
        if self.before_repeats is None:
            return None
        other: Repeats = "first" if self.rows.repeats == "latest" else "latest"
        rows = replace(self.rows, codes=self.before_repeats, repeats=other, dated_by=self.rows.repeats)
        return replace(self.study, ratings=_totals(rows, self.totals.days)).noting(repeats=rows.repeats)

    def during(self, period: Period) -> "Question":
        if not period:
            return self
        if not self.totals.days:
            raise InputError("A period needs dates, and this table has none. Give it a column such as created_at.")
        days, rows = self.totals.days, replace(self.rows, period=period)
        ends = [max(filter(None, (days.start, period.start))), min(filter(None, (days.end, period.end)))]
        totals = _totals(rows, Period(*sorted(ends)))
        if totals.n_items == self.study.n_items:
            return self
        sentence = period_in_words(period, totals.n_items, self.study.n_items, self._undated())
        return self._part(rows, totals, during(self.sample, period), sentence)

    def by(self, annotators: Collection[str]) -> "Question":
        if not annotators:
            return self
        rows = replace(self.rows, annotators=codes_of(annotators, self.rows.codes.study.annotators, "annotator"))
        totals, ratings = _totals(rows, self.totals.days), self.sample.ratings
        sample = self.sample.keep_ratings(pd.Index(ratings.annotators).isin(annotators)[ratings.annotator_codes])
        sentence = (
            f"Filtered to the {totals.n_ratings:,} of {self.study.n_ratings:,} ratings where the annotator is "
            f"{quoted(annotators, joiner='or')}."
        )
        return self._part(rows, totals, sample, sentence)

    def _part(self, rows: Rows, totals: Totals, sample: Study, sentence: str) -> "Question":
        study = replace(self.study, ratings=totals).noting(filters=(*self.study.filters, sentence))
        return replace(self, rows=rows, study=study, totals=totals, sample=as_a_sample(sample, study))

    def _undated(self) -> int:
        votes = added_up(self.rows, [VOTES], 1, "month")[0]
        return items_in(votes[votes["start"] == UNDATED])


def as_a_sample(sample: Study, whole: Study) -> Study:
    note = f"This rests on a random {sample.n_items:,} of the {count(whole.n_items, 'item')}."
    return sample.noting(sampled=note, filters=(*whole.filters, note))


def question_of(rows: Rows, census: Census, options: ReadOptions, sample: Study) -> Question:
    """Most tables have no repeats, so the search for them goes along with the first sums."""
    tables = _usual_tables(rows)
    *frames, repeats = added_up(rows, [*tables, REPEATS], _blocks(rows))
    lost, changed, untimed = repeats.iloc[0].tolist()
    codes = rows.codes
    if lost:
        rows = replace(rows, ordered_by=_ordering(is_changed=changed > 0, is_timed=not untimed))
        rows, totals = _without_repeats(rows, census, options)
        study = _noting_repeats(codes.study, rows, lost, changed)
    else:
        study, totals = codes.study, _totals(rows, census.days, dict(zip(tables, frames, strict=True)))
    study = Study(study.name, totals, Items(pd.Index([], dtype=str)), study.provenance)
    study = study.noting(warnings=(*study.warnings, *reading_warnings(study)))
    return Question(rows, study, totals, as_a_sample(sample, study), codes if changed else None)


def _ordering(*, is_changed: bool, is_timed: bool) -> tuple[Ordering, ...]:
    if not is_timed:
        return ("place",)
    # Numbering the rows is slow, and matters only where the labels differ.
    return ("time", "place") if is_changed else ("time",)


def _without_repeats(rows: Rows, census: Census, options: ReadOptions) -> tuple[Rows, Totals]:
    """A label that only replaced answers had goes too."""
    totals = _totals(rows, census.days)
    if unused := [text for text, code in rows.codes.labels.items() if not totals.per_label[code]]:
        rows = replace(rows, codes=census.coded(rows.codes.study.name, options, unused))
        totals = _totals(rows, census.days)
    return rows, totals


def _noting_repeats(study: Study, rows: Rows, lost: int, changed: int) -> Study:
    remark = repeats_in_words(lost, changed, _which_counts(rows))
    excluded = dict(sorted({**study.excluded, "repeat": lost}.items()))
    remarks = {"warnings": (*study.warnings, remark)} if changed else {"notes": (*study.notes, remark)}
    return study.noting(excluded=excluded, **remarks)


def _which_counts(rows: Rows) -> str:
    if "time" in rows.ordered_by:
        return f"the {rows.repeats}"
    if keeps_its_order(rows.source):
        return f"with no usable times, the one {'lowest' if rows.repeats == 'latest' else 'highest'} in the table"
    return f"with no usable times in {quote(rows.source.name)}, whose rows have no order, one drawn by lot"


def _usual_tables(rows: Rows) -> list[Table]:
    """Those that every report needs, which are quicker to fetch together."""
    study = rows.codes.study
    tables = [VOTES, PEOPLE, MEETINGS, POOLED]
    if len(rows.annotators or study.annotators) == 2:
        return [*tables, PAIRS]
    return [*tables, CLASHES, CLASHES_MET] if study.kind.is_ordered else tables


def _blocks(rows: Rows) -> int:
    kind = rows.codes.study.kind
    return BLOCKS if len(kind.answers) ** (2 if kind.is_ordered else 1) <= _MOST_LABELS else FEWER_BLOCKS


def _totals(rows: Rows, days: Period, known: dict[Table, pd.DataFrame] | None = None) -> Totals:
    study, tables, blocks = rows.codes.study, _usual_tables(rows), _blocks(rows)
    known = known or dict(zip(tables, added_up(rows, tables, blocks), strict=True))
    return Totals(study.kind, study.annotators, Sums(lambda table: added_up(rows, [table], blocks)[0], known), days)
