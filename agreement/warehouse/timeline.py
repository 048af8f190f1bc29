"""A table's figures in each day, week or month, from sums that the engine keeps apart by period."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from agreement.core.caching import cached_property, once
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions
from agreement.review.trends.periods import By, refuse_other_periods
from agreement.review.trends.timeline import FIGURES, Timeline
from agreement.warehouse.estimates import SumsEstimator
from agreement.warehouse.question import FEWER_BLOCKS, Question
from agreement.warehouse.reduction import CLASHES, MEETINGS, PEOPLE, UNDATED, VOTES, Table, added_up
from agreement.warehouse.team import SummedKappas
from agreement.warehouse.totals import Sums, Totals


class SummedTimeline(Timeline):
    def __init__(self, question: Question, options: IntervalOptions, by: By) -> None:
        refuse_other_periods(by)
        self.study, self.options, self.by = question.study, options, by
        self._question, self._everyone = question, question.rows.codes.study.annotators
        self._tables: dict[Table, pd.DataFrame] = {}
        self._keys, self.starts, self.undated_items = [], [], question.study.n_items
        if question.totals.days:
            usual = [VOTES, PEOPLE, *([CLASHES] if self.study.kind.is_ordered else [])]
            self._tables = dict(zip(usual, added_up(question.rows, usual, FEWER_BLOCKS, by), strict=True))
            self._keys = sorted(set(self._tables[PEOPLE]["start"].tolist()) - {UNDATED})
            self.starts = [date.fromisoformat(str(key)) for key in self._keys]
            self.undated_items = self._totals(UNDATED).n_items

    @cached_property
    def per_annotator(self) -> pd.DataFrame:
        met = self._table(MEETINGS)
        met = met[(met["start"] != UNDATED) & (met["size"] > 1)]
        groups = met.groupby(["annotator", "start"])
        people, starts = groups.size().index.to_frame().to_numpy(np.int64).T
        kappas = SummedKappas.of(self.study.kind, met, groups.ngroup().to_numpy(), len(people))
        table = kappas.table(self.options.confidence)[FIGURES]
        table.insert(0, "annotator", pd.Index(self._everyone).take(people))
        table.insert(1, "start", pd.Series(starts).map(dict(zip(self._keys, self.starts, strict=True))))
        return table

    def _parts(self) -> Iterator[tuple[date, Estimator]]:
        for key, start in zip(self._keys, self.starts, strict=True):
            yield start, SumsEstimator(replace(self.study, ratings=self._totals(key)), self.options)

    def _totals(self, key: int) -> Totals:
        def part(table: Table) -> pd.DataFrame:
            every_period = self._table(table)
            first, last = every_period["start"].searchsorted([key, key + 1])
            return every_period.iloc[first:last].drop(columns="start")

        return Totals(self.study.kind, self._everyone, Sums(part), self._question.totals.days)

    def _table(self, table: Table) -> pd.DataFrame:
        return once(self._tables, table, lambda: added_up(self._question.rows, [table], FEWER_BLOCKS, self.by)[0])
