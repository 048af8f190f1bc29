"""Ways to put the parts of answers as ordinary ratings, for the usual formulas to measure."""

from dataclasses import replace

import numpy as np

from agreement.core.arrays import Floats, Ints, pairs_within, sums
from agreement.core.kind import Kind, Units
from agreement.core.ratings import Ratings
from agreement.kinds.scores import Grades

_STEPS_FROM_THE_MEDIAN = 100


def answer_pairs(ratings: Ratings) -> tuple[Ints, Ints, Ints]:
    """For each two ratings of one item: the item, and the two answers."""
    left, right = pairs_within(ratings.item_codes)
    return ratings.item_codes[left], ratings.label_codes[left], ratings.label_codes[right]


def paired_ratings(kind: Kind, first: Ints, second: Ints) -> Ratings:
    """An item for each pair of labels."""
    return Ratings(
        kind=kind,
        n_items=len(first),
        annotators=("first", "second"),
        item_codes=np.repeat(np.arange(len(first)), 2),
        annotator_codes=np.tile([0, 1], len(first)),
        label_codes=np.column_stack([first, second]).ravel(),
    )


def for_a_mean(items: Ints, scores: Floats, lowest: float, highest: float) -> Units:
    """An item's scores become so much of the lowest possible score and so much of the highest, with the same mean."""
    holders, own = np.unique(items, return_inverse=True)
    shares = ((scores - lowest) / (highest - lowest)).clip(0, 1)
    units = _scored(np.tile(holders, 2), np.repeat([0, 1], len(holders)), np.array([lowest, highest]))
    return replace(units, marked=items, weights=np.concatenate([sums(own, 1 - shares), sums(own, shares)]))


def for_a_median(items: Ints, scores: Floats) -> Units:
    """Scores are rounded away from the median, ever more coarsely. It stays exact, and has few values to resample."""
    if not len(scores):
        return _scored(items, items, np.zeros(1))
    ordered, middle = np.sort(scores), (len(scores) - 1) // 2
    ranks = middle + 1 - np.geomspace(1, middle + 1, _STEPS_FROM_THE_MEDIAN).round().astype(np.int64)
    values = np.unique([ordered[ranks], ordered[-1 - ranks]])
    down, up = values.searchsorted(scores, "right") - 1, values.searchsorted(scores, "left")
    return _scored(items, np.where(scores <= ordered[middle], down, up), values)


def _scored(items: Ints, codes: Ints, values: Floats) -> Units:
    """A score has nothing to be compared with, so each is an item with one rating."""
    kind = Grades("interval", list(map(str, values)), tuple(values.tolist()))
    ratings = Ratings(kind, len(codes), ("pair",), np.arange(len(codes)), np.zeros_like(codes), codes)
    return Units(ratings, items, items)
