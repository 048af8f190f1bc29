"""Whether two labels are mixed up less after a rule than before it."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from agreement.core.arrays import sums
from agreement.core.estimate import Estimate
from agreement.core.phrases import count, percent
from agreement.core.study import Study
from agreement.measures.comparisons import Comparisons
from agreement.measures.proportions import clustered_share
from agreement.review.guideline import Pair

Outcome = Literal["fell", "rose", "no clear change", "nothing to compare"]


@dataclass(frozen=True)
class PairChange:
    """`change` is the confusion after, less that before."""

    before: Estimate
    after: Estimate
    change: Estimate

    @property
    def outcome(self) -> Outcome:
        if self.change.undefined:
            return "nothing to compare"
        return "fell" if self.change.high < 0 else "rose" if self.change.low > 0 else "no clear change"

    def __str__(self) -> str:
        if self.change.undefined:
            return self.change.undefined
        words = {"fell": "Confusion fell", "rose": "Confusion rose"}.get(self.outcome, "No clear change so far")
        points = [f"{100 * part:+.1f}" for part in (self.change.value, self.change.low, self.change.high)]
        return (
            f"{words}: from {percent(self.before.value)} on {count(self.before.items, 'item')} to "
            f"{percent(self.after.value)} on {self.after.items:,}, a change of {points[0]} points "
            f"({points[1]} to {points[2]})."
        )


def pair_change(before: Study, after: Study, pair: Pair, confidence: float) -> PairChange:
    """The two intervals are combined as Newcombe (1998) does for a difference of independent shares."""
    then, now = (pair_confusion(side, pair, confidence) for side in (before, after))
    value = now.value - then.value
    lacking = "since" if now.undefined else "before" if then.undefined else None
    change = Estimate(
        name="change",
        title="Change in confusion",
        items=then.items + now.items,
        confidence=confidence,
        value=value,
        low=value - math.hypot(now.value - now.low, then.high - then.value),
        high=value + math.hypot(now.high - now.value, then.value - then.low),
        undefined=lacking and f"No shared item has been given either label {lacking} that day.",
    )
    return PairChange(then, now, change)


def pair_confusion(study: Study, pair: Pair, confidence: float) -> Estimate:
    """Of the pairs of ratings that hold either label, the share that hold both."""
    ratings, classes = study.ratings.coarse, study.ratings.in_classes.labels
    codes = [classes.index(label) for label in pair if label in classes]
    given = [code for code in codes if classes[code] != study.kind.absent]
    compared = Comparisons.against_the_rest(ratings, ratings.compared)
    entry, rows, columns = ratings.kind.cells(compared.own[compared.case], compared.other)
    items, weight = ratings.item_codes[ratings.compared][compared.case[entry]], compared.weight[entry]
    holds_either = np.isin(rows, given) | np.isin(columns, given)
    holds_both = np.isin(rows, codes) & np.isin(columns, codes) & (rows != columns)
    hits, trials = (sums(items, weight * holds, study.n_items) / 2 for holds in (holds_both, holds_either))
    share = clustered_share(np.zeros(study.n_items, dtype=np.int64), hits, trials, 1, (1 - confidence) / 2)
    value, low, high = (float(part[0]) for part in share)
    return Estimate(
        name="confusion",
        title="Confusion",
        items=int(np.count_nonzero(trials)),
        confidence=confidence,
        value=value,
        low=low,
        high=high,
        undefined=None if trials.any() else "No shared item was given either label.",
    )
