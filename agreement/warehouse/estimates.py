"""Coefficients and their intervals from sums by block."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Sparse
from agreement.core.caching import cached_property
from agreement.measures import kappas, parts
from agreement.measures.bootstrap import Bootstrap
from agreement.measures.catalogue import Coefficient, lookup
from agreement.measures.estimates import VOTES as BY_VOTES
from agreement.measures.estimates import Estimator
from agreement.measures.patterns import Patterns
from agreement.measures.requirements import balanced
from agreement.warehouse import stand_ins
from agreement.warehouse.reduction import CLASHES, CLASHES_MET, MARGINS, MEETINGS, PAIRS, VOTES
from agreement.warehouse.totals import Totals

_MOST_MIX_CELLS = 1000
_STAYS = "With so many annotators and labels it needs single ratings, and these stay in the database."


class SumsEstimator(Estimator):
    """For a study whose ratings are `Totals`."""

    @property
    def totals(self) -> Totals:
        return cast(Totals, self.study.ratings)

    def why_not(self, coefficient: Coefficient) -> str | None:
        people = len(self.study.annotators)
        if coefficient.formula is kappas.light and people > 2:
            return "It needs each pair's own ratings, and these stay in the database."
        is_too_wide = coefficient.formula is kappas.conger and people * len(self.study.labels) > _MOST_MIX_CELLS
        return super().why_not(coefficient) or (_STAYS if is_too_wide and people > 2 else None)

    def _basis(self, coefficient: Coefficient) -> str:
        is_one_way = balanced in coefficient.requirements and len(self.study.annotators) > 2
        return BY_VOTES if is_one_way else super()._basis(coefficient)

    def _resampled(self, name: str) -> Bootstrap:
        sums, kind, people = self.totals.sums, self.study.kind, len(self.study.annotators)
        blocks = np.unique(sums[VOTES]["block"])

        def by_block(table: pd.DataFrame) -> pd.DataFrame:
            return table.assign(part=np.searchsorted(blocks, table["block"]))

        if people == 2:
            patterns, weights = stand_ins.of_a_pair(by_block(sums[PAIRS]), kind, sums.annotators, len(blocks))
        else:
            clashes = by_block(sums[CLASHES]) if kind.is_ordered else None
            shapes = stand_ins.weights_from(by_block(sums[VOTES]), clashes)
            patterns, weights = stand_ins.anonymous(shapes, kind, people, len(blocks))
            if name != BY_VOTES:
                patterns, weights = stand_ins.with_names(patterns, weights, by_block(sums.by_place(MARGINS)))
        return Bootstrap(patterns, self.options, blocks=weights)

    def without_each(self, name: str) -> Floats:
        coefficient, people = lookup(name), len(self.study.annotators)
        if people < 3 or self._obstacle(coefficient):
            return np.full(people, np.nan)
        if not coefficient.ignores_names:
            return np.array([self._without(annotator, coefficient) for annotator in range(people)])
        patterns, weights = self._with_changes()
        return parts.after_changes(
            replace(patterns, items=weights[[people]].toarray()[0]), coefficient, weights[:people]
        )

    def _with_changes(self) -> tuple[Patterns, Sparse]:
        """A part for what leaving out each annotator changes, and last one for all the items."""
        sums, people, is_ordered = self.totals.sums, len(self.study.annotators), self.study.kind.is_ordered
        before, after = self._their_items
        whole = stand_ins.weights_from(
            sums[VOTES].assign(part=people), sums[CLASHES].assign(part=people) if is_ordered else None
        )
        changes = pd.concat([before.assign(weight=-before["weight"]), after, whole])
        return stand_ins.anonymous(changes, self.study.kind, people, people + 1)

    @cached_property
    def _their_items(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The stand-ins for each annotator's items, with that annotator's ratings and without them."""
        sums = self.totals.sums
        met = sums.by_place(MEETINGS).rename(columns={"annotator": "part", "other": "label"})
        is_own = met["own"] == met["label"]
        own = met["number"] * is_own
        left = met.assign(
            votes=met["votes"] - own, squares=met["squares"] - 2 * met["votes"] * is_own + own, size=met["size"] - 1
        )
        left = left[left["size"] > 0]
        if not self.study.kind.is_ordered:
            return stand_ins.weights_from(met, None), stand_ins.weights_from(left, None)
        clashes = sums.by_place(CLASHES_MET).rename(columns={"annotator": "part"})
        lost = met.assign(first=met["own"], second=met["label"], pairs=-met["votes"])[~is_own]
        fewer = pd.concat([clashes, lost[clashes.columns]])
        return stand_ins.weights_from(met, clashes), stand_ins.weights_from(left, fewer.assign(size=fewer["size"] - 1))

    def _without(self, annotator: int, coefficient: Coefficient) -> float:
        """For the two-way ICC, where everyone rated every item."""
        _, after = self._their_items
        margins = self.totals.sums.by_place(MARGINS).assign(part=0)
        margins = margins[margins["annotator"] != annotator]
        margins = margins.assign(annotator=margins["annotator"] - (margins["annotator"] > annotator))
        rest = after[after["part"] == annotator].assign(part=0)
        anonymous = stand_ins.anonymous(rest, self.study.kind, len(self.study.annotators) - 1, 1)
        patterns, weights = stand_ins.with_names(*anonymous, margins)
        return float(parts.after_changes(patterns, coefficient, weights * 0)[0])
