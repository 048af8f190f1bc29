"""Kappa for many groups of compared ratings at once: each annotator against the rest, or each pair."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, Sparse, pairs_within, ranges, ratio, sums, tally
from agreement.core.caching import cached_property
from agreement.core.ratings import Ratings
from agreement.measures.group_kappas import GroupKappas


@dataclass(frozen=True, eq=False)
class Comparisons(GroupKappas):
    """`group` and `own` have an entry per case; `case`, `other` and `weight` have one per label compared with it."""

    group: Ints
    own: Ints
    case: Ints
    other: Ints
    weight: Floats

    @classmethod
    def against_the_rest(cls, ratings: Ratings, counted: Mask | None = None) -> "Comparisons":
        """A case for each `counted` rating, by default the informative ones, in their order, grouped by annotator."""
        counted = ratings.informative if counted is None else counted
        votes, items, own = ratings.votes, ratings.item_codes[counted], ratings.label_codes[counted]
        sizes = np.diff(votes.indptr)[items]
        case, entries = np.repeat(np.arange(len(items), dtype=np.int32), sizes), ranges(votes.indptr[items], sizes)
        other = votes.indices[entries]
        weight = (votes.data[entries] - (other == own[case])) / (ratings.per_item[items] - 1)[case]
        people = ratings.annotator_codes[counted]
        return cls(ratings.kind, len(ratings.annotators), people, own, case, other, weight)

    @classmethod
    def of_pairs(cls, ratings: Ratings) -> tuple["Comparisons", Ints, Ints]:
        """A case for each two ratings of an item, grouped by pair of annotators; then each pair's two codes."""
        (left, right), people = pairs_within(ratings.item_codes), len(ratings.annotators)
        if ratings.kind.earns_nothing.any():
            left, right = np.array([left, right])[:, ~(ratings.earns_nothing[left] & ratings.earns_nothing[right])]
        keys = ratings.annotator_codes[left].astype(np.int64) * people + ratings.annotator_codes[right]
        group, pairs = pd.factorize(keys, sort=True)
        first, second, cases = ratings.label_codes[left], ratings.label_codes[right], np.arange(len(left))
        comparisons = cls(ratings.kind, len(pairs), group, first, cases, second, np.ones(len(left)))
        return comparisons, pairs // people, pairs % people

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.group, minlength=self.n_groups)

    @cached_property
    def apart(self) -> Floats:
        """Each case's mean distance from what it is compared with."""
        return self._by_case(self.kind.distances(self.own[self.case], self.other))

    @cached_property
    def own_labels(self) -> Sparse:
        return tally(self.group, self.own, (self.n_groups, len(self.kind.answers)))

    @cached_property
    def other_labels(self) -> Sparse:
        return tally(self.group[self.case], self.other, (self.n_groups, len(self.kind.answers)), self.weight)

    @cached_property
    def observed(self) -> Floats:
        return self._mean(self.apart)

    @cached_property
    def influence(self) -> Floats:
        """How far each case moves its group's kappa down, times the group's size and its chance distance."""
        expected = self.kind.chance_distances(self.other_labels, self.group, self.own)
        expected += self._by_case(self.kind.chance_distances(self.own_labels, self.group[self.case], self.other))
        influence = self.apart - np.nan_to_num(1 - self.kappa)[self.group] * expected
        return np.asarray(influence - self._mean(influence)[self.group])

    @property
    def matches(self) -> Floats:
        exact = self._by_case(self.own[self.case] == self.other) if self.kind.gives_partial_credit else 1 - self.apart
        return self._mean(exact)

    @property
    def spread(self) -> Floats:
        return sums(self.group, self.influence**2, self.n_groups)

    def _by_case(self, amounts: Floats | np.ndarray) -> Floats:
        return sums(self.case, self.weight * amounts, len(self.group))

    def _mean(self, amounts: Floats) -> Floats:
        return ratio(sums(self.group, amounts, self.n_groups), self.sizes)
