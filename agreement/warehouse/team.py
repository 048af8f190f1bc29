"""Each annotator against the others, from how often each label of theirs met each label of the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Sparse, looked_up, ratio, sums, tally
from agreement.core.caching import cached_property
from agreement.core.kind import Kind
from agreement.measures.group_kappas import GroupKappas
from agreement.review.annotators import Team
from agreement.warehouse.estimates import SumsEstimator
from agreement.warehouse.reduction import ANOTHER, MEETINGS


@dataclass(frozen=True, eq=False)
class SummedKappas(GroupKappas):
    """`given` has group, own, cases, and the sums of the share of others who match (`hits`) and of its square.

    `missed` has group, own, other and weight. For unordered labels its `own` is not known.
    """

    given: pd.DataFrame
    missed: pd.DataFrame

    @classmethod
    def of(cls, kind: Kind, meetings: pd.DataFrame, groups: Ints, n_groups: int) -> "SummedKappas":
        met = meetings.assign(group=groups)[meetings["size"] > 1]
        others, is_own = met["size"] - 1, met["own"] == met["other"]
        given = met.assign(
            cases=met["number"],
            hits=(met["votes"] - met["number"]) / others,
            hit_squares=(met["squares"] - 2 * met["votes"] + met["number"]) / others**2,
        )[is_own]
        missed = met.assign(weight=met["votes"] / others)[~is_own]
        return cls(
            kind,
            n_groups,
            given.groupby(["group", "own"], as_index=False)[["cases", "hits", "hit_squares"]].sum(),
            missed.groupby(["group", "own", "other"], as_index=False)[["weight"]].sum(),
        )

    @cached_property
    def sizes(self) -> Ints:
        return self._by_group(self.given, self.given["cases"].to_numpy()).astype(np.int64)

    @cached_property
    def own_labels(self) -> Sparse:
        return self._by_label(self.given, "own", "cases")

    @cached_property
    def other_labels(self) -> Sparse:
        return self._by_label(self.given, "own", "hits") + self._by_label(self.missed, "other", "weight")

    @cached_property
    def observed(self) -> Floats:
        return ratio(self._by_group(self.missed, self.missed["weight"].to_numpy() * self._distances), self.sizes)

    @property
    def matches(self) -> Floats:
        return ratio(self._by_group(self.given, self.given["hits"].to_numpy()), self.sizes)

    @property
    def spread(self) -> Floats:
        """It takes an item's dissenters to agree with each other, which is exact for two ratings or two labels."""
        group, own = self.given[["group", "own"]].to_numpy().T
        cases, hits, hit_squares = self.given[["cases", "hits", "hit_squares"]].to_numpy().T
        lack = np.nan_to_num(1 - self.kappa)
        expected = lack[group] * self.kind.chance_distances(self.other_labels, group, own)
        of_a_match = -lack[group] * self.kind.chance_distances(self.own_labels, group, own) - expected
        mean, mean_square = self._misses(lack)
        of_a_miss, variance = mean - expected, mean_square - mean**2
        misses, miss_squares, gap = cases - hits, cases - 2 * hits + hit_squares, of_a_miss - of_a_match
        total = self._by_group(self.given, cases * of_a_match + misses * gap)
        squares = cases * of_a_match**2 + 2 * of_a_match * gap * misses + miss_squares * (gap**2 + variance)
        return np.asarray((self._by_group(self.given, squares) - ratio(total**2, self.sizes)).clip(0))

    def _misses(self, lack: Floats) -> list[Floats]:
        """For each row of `given`, the mean of what a label that misses it adds to its influence, and of the square."""
        group, own = self.given[["group", "own"]].to_numpy().T
        whose, missed, other = self.missed[["group", "own", "other"]].to_numpy().T
        added = self._distances - lack[whose] * self.kind.chance_distances(self.own_labels, whose, other)
        shape, moments = (self.n_groups, len(self.kind.answers)), []
        for power in range(3):
            amounts = self.missed["weight"].to_numpy() * added**power
            if self.kind.is_ordered:
                moments.append(looked_up(tally(whose, missed, shape, amounts), group, own))
            else:  # any label but its own may have missed it
                as_other = looked_up(tally(whose, other, shape, amounts), group, own)
                moments.append(self._by_group(self.missed, amounts)[group] - as_other)
        return [ratio(moment, moments[0].round(9)) for moment in moments[1:]]

    @cached_property
    def _distances(self) -> Floats:
        return self.kind.distances(self.missed["own"].to_numpy(), self.missed["other"].to_numpy())

    def _by_group(self, rows: pd.DataFrame, amounts: Floats) -> Floats:
        return sums(rows["group"].to_numpy(), amounts, self.n_groups)

    def _by_label(self, rows: pd.DataFrame, label: str, amount: str) -> Sparse:
        shape = (self.n_groups, len(self.kind.answers))
        return tally(rows["group"].to_numpy(), rows[label].to_numpy(), shape, rows[amount].to_numpy())


class SummedTeam(Team):
    def __init__(self, estimator: SumsEstimator) -> None:
        super().__init__(estimator)
        self._totals = estimator.totals

    @cached_property
    def kappas(self) -> SummedKappas:
        meetings = self._totals.sums.by_place(MEETINGS)
        return SummedKappas.of(self.study.kind, meetings, meetings["annotator"].to_numpy(), len(self.study.annotators))

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """A side of a miss that is not known has a code past the last class, which keeps the margins right."""
        given, missed, classes = self.kappas.given, self.kappas.missed, self._totals.classes
        cells = [given.assign(other=given["own"], weight=given["hits"]), missed]
        if not self.study.kind.is_ordered:
            cells.append(given.assign(other=ANOTHER, weight=given["cases"] - given["hits"]))
        met, class_of = pd.concat(cells), np.append(classes.label_codes, len(classes.labels))
        sides = {"given": class_of[met["own"]], "others": class_of[met["other"]]}
        table = pd.DataFrame({"annotator": met["group"].to_numpy(), **sides, "items": met["weight"].to_numpy()})
        table = table.groupby(["annotator", "given", "others"], as_index=False).sum().round(6)
        return table[table["items"] > 0]

    def partners_of(self, annotator: str) -> list[str]:
        """The busiest first, since who shares most with whom is not known."""
        ranked = (self.study.annotators[code] for code in np.argsort(-self.kappas.sizes, kind="stable"))
        return [name for name in ranked if name != annotator]
