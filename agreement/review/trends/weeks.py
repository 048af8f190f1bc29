"""A study's disagreement week by week: the team's, and each person's beyond that of the others."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from agreement.core.arrays import Floats, Ints, ratio, sums
from agreement.core.caching import cached_property
from agreement.core.ratings import Ratings
from agreement.measures.comparisons import Comparisons
from agreement.review.trends.periods import periods_of

FEWEST_WEEKS, FEWEST_ITEMS_A_WEEK = 4, 30
# An item with two ratings is compared with other items and not within itself, which is about three times as noisy.
_PAIR_WEIGHT = 1 / 3


@dataclass(frozen=True)
class Calendar:
    """The weeks that are searched. One with few shared items is joined to those after it."""

    starts: list[date]
    # For each item; -1 if it is undated.
    of_items: Ints

    @classmethod
    def of(cls, ratings: Ratings) -> "Calendar | None":
        """None unless the shared items are spread over enough weeks to show how much weeks differ anyway."""
        if ratings.times is None:
            return None
        starts, codes = periods_of(ratings, "week")
        *sizes, undated = np.bincount(codes[ratings.items_holding(ratings.informative)], minlength=len(starts) + 1)
        if 2 * max(undated, *sizes, 0) > undated + sum(sizes):
            return None
        firsts, held = [], FEWEST_ITEMS_A_WEEK
        for week, size in enumerate(sizes):
            if size and held >= FEWEST_ITEMS_A_WEEK:
                firsts.append(week)
                held = 0
            held += size
        if held < FEWEST_ITEMS_A_WEEK:
            firsts.pop()
        if len(firsts) < FEWEST_WEEKS:
            return None
        joined = (np.searchsorted(firsts, np.arange(len(starts)), side="right") - 1).clip(0)
        return cls([starts[week] for week in firsts], np.append(joined, -1)[codes])


class Weeks:
    """The arrays of ratings have an entry for each one on a dated, shared item.

    A rating's `miss` is its mean distance from the item's other ratings over that week's distance by chance, so that
    a week's mean is 1 - kappa whatever its label mix. It is modelled as the item's difficulty, plus the person's
    usual part, plus the mean of their partners' usual parts.
    """

    def __init__(self, ratings: Ratings, week_of_items: Ints, n_weeks: int) -> None:
        self.ratings, self.week_of_items, self.n_weeks = ratings, week_of_items, n_weeks
        counted = ratings.informative & (week_of_items >= 0)[ratings.item_codes]
        self.item = ratings.item_codes[counted].astype(np.intp)
        self.person = ratings.annotator_codes[counted].astype(np.intp)
        self.week, self._size = week_of_items[self.item], ratings.per_item[self.item]
        self.by_week = replace(Comparisons.against_the_rest(ratings, counted), n_groups=n_weeks, group=self.week)
        self.miss = self.by_week.apart * ratio(1, self.by_week.chance.round(12))[self.week]
        self._in_pair = self._size == 2
        self._weight = np.where(self._in_pair, _PAIR_WEIGHT, 1)
        # Ratings are compared within their item or, where it has only two, with the other such items of the week.
        self._stratum = np.where(self._in_pair, ratings.n_items + self.week, self.item)
        self._stratum_size = np.bincount(self._stratum)[self._stratum]
        self._cell = self.person * n_weeks + self.week

    def without(self, people: list[int]) -> "Weeks":
        keep = ~np.isin(self.ratings.annotator_codes, people)
        return Weeks(self.ratings.kept(keep), self.week_of_items[self.ratings.items_holding(keep)], self.n_weeks)

    def by_person(self, amounts: Floats) -> Floats:
        """People by weeks: the sums of an amount for each rating."""
        return sums(self._cell, amounts, len(self.ratings.annotators) * self.n_weeks).reshape(-1, self.n_weeks)

    def week_means(self, amounts: Floats) -> Floats:
        return ratio(sums(self.week, amounts, self.n_weeks), self.by_week.sizes)

    @cached_property
    def team_items(self) -> Floats:
        return sums(self.week, 1 / self._size, self.n_weeks).round()

    @cached_property
    def team_variances(self) -> Floats:
        """The large-sample variance of each week's kappa, pooled over weeks so that a lucky one gains no weight."""
        weeks = self.by_week
        expected = self.ratings.kind.chance_distances(weeks.own_labels, self.week, weeks.own)
        influence = self.miss - 2 * expected * ratio(self.week_means(self.miss), weeks.chance.round(12))[self.week]
        by_item = sums(self.item, influence - self.week_means(influence)[self.week])
        spread = sums(self.week, by_item[self.item] ** 2 / self._size, self.n_weeks)
        pooled = ratio(spread @ weeks.chance, self.team_items.sum())
        return ratio(pooled * self.team_items, weeks.chance.round(12) * weeks.sizes**2)

    @cached_property
    def information(self) -> Floats:
        """People by weeks: how far the sum of their `surprises` would move if their part grew by 1."""
        information = self.by_person((self._size - 2) / self._size + self._in_pair * _PAIR_WEIGHT * (1 - self._drawn))
        return np.where(information > 1e-9, information, 0)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """People by weeks: the variance and the third moment of the sum of their `surprises`."""
        squares = self.surprises * self.surprises * (1 - self._drawn)
        return self.by_person(squares), self.by_person(squares * self.surprises * (1 - 2 * self._drawn))

    @cached_property
    def _drawn(self) -> Floats:
        """For a rating in a pair, its author's share of that week's pairs, which they are compared with. Else 0."""
        pairs = self.by_person(self._in_pair * 1.0)
        return np.asarray(ratio(pairs, pairs.sum(axis=0) / 2).ravel()[self._cell] * self._in_pair)

    @cached_property
    def usual(self) -> Floats:
        """For each rating, the part of its miss that these people always bring. Fitted by least squares."""
        people = len(self.ratings.annotators)
        if people < 3 or self.ratings.is_anonymous or not len(self.person):
            return np.zeros(len(self.person))

        def normal_equations(parts: Floats) -> Floats:
            # The ridge of 1 holds someone with a handful of ratings near the team.
            return sums(self.person, self._compared(self._with_partners(parts)), people) + parts

        scale = self.information.sum(axis=1) + 1
        parts, _ = cg(
            LinearOperator((people, people), normal_equations, dtype=np.float64),
            sums(self.person, self._compared(self.miss), people),
            M=LinearOperator((people, people), lambda residual: residual / scale, dtype=np.float64),
            rtol=1e-3,
            maxiter=50,
        )
        return self._with_partners(parts)

    @cached_property
    def surprises(self) -> Floats:
        """How much more each rating misses than its item and these people lead one to expect."""
        return self._compared(self.miss - self.usual)

    def shares_with(self, person: int) -> Floats:
        """For each of the others, their share of this person's comparisons."""
        on_their_items = np.bincount(self.item[self.person == person], minlength=self.ratings.n_items)[self.item] > 0
        met = on_their_items & (self.person != person)
        comparisons = sums(self.person[met], 1 / (self._size[met] - 1), len(self.ratings.annotators))
        return ratio(comparisons, comparisons.sum())

    def _with_partners(self, parts: Floats) -> Floats:
        own = parts[self.person]
        return np.asarray(own + (sums(self.item, own)[self.item] - own) / (self._size - 1))

    def _compared(self, amounts: Floats) -> Floats:
        return np.asarray(self._weight * (amounts - sums(self._stratum, amounts)[self._stratum] / self._stratum_size))
