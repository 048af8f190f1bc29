"""What boxes, masks and segments share: no two are quite the same, so they match when they overlap enough."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, pairs_within, sums
from agreement.core.items import Items
from agreement.core.kind import NO_LABEL, Kind, Units
from agreement.core.ratings import Ratings
from agreement.kinds.marks import LOOSE, MARK_WORDING, ROUNDING, Marks
from agreement.kinds.matching import Rule
from agreement.kinds.units import answer_pairs, for_a_mean

# Two marks that reach this share of the threshold are about one thing, though they do not match.
_NEARLY = 0.2
# An IoU can be said to lie between the threshold and 1 only if those differ.
_HIGHEST_FLOOR = 0.9


class Overlapping(Marks):
    strict, for_faults = "labelled", "near"
    faults: tuple[str, ...] = ("missed", "boundary", "label")
    # What two marks share when they overlap.
    measure = "area"

    def __init__(self, answers: Sequence[str], threshold: float) -> None:
        super().__init__(answers)
        self.threshold, given = threshold, self.plural
        self.wording = replace(
            MARK_WORDING,
            given=given,
            unit=f"The unit of agreement is a {self.noun}. Two match when they share {threshold * 100:g}% of the "
            f"{self.measure} that they cover (IoU) and have the same label, and one without a match counts against "
            "the figure.",
            cells=f"Cells count pairs of {given} that match on place, and under “(missed)” those with no match.",
            merged="the answer closest to the others",
        )

    @property
    def plural(self) -> str:
        return self.scale

    def with_answers(self, answers: Sequence[str]) -> Kind:
        return type(self)(answers, self.threshold)

    @abstractmethod
    def intersection_over_union(self, left: Ints, right: Ints) -> Floats:
        """It may be 0 for marks that surely fall short of `least_overlap`."""

    @property
    def least_overlap(self) -> float:
        return self.threshold * (_NEARLY if "boundary" in self.faults else 1) - ROUNDING

    def overlap(self, left: Ints, right: Ints) -> Floats:
        shared = self.intersection_over_union(left, right)
        return np.where(shared >= self.least_overlap, shared, 0)

    @property
    def rules(self) -> Mapping[str, Rule]:
        """As many matches as can be, and among those the most overlap. Under the loose rule, labels only break ties."""
        match = float(self.table.sizes.max(initial=1))

        def loose(overlap: Floats, same_label: Mask) -> Floats:
            return np.where(overlap >= self.threshold - ROUNDING, match + overlap + 1e-9 * same_label, 0)

        return {
            self.strict: lambda overlap, same_label: loose(overlap, same_label) * same_label,
            LOOSE: loose,
            "near": lambda overlap, same_label: loose(overlap, same_label) + overlap,
        }

    def final_labels(self, ratings: Ratings) -> "pd.Index[str]":
        return pd.Index([*self.answers, NO_LABEL]).take(self._closest(ratings.item_codes, ratings.label_codes))

    def merged(self, answers: Sequence[int]) -> str:
        (closest,) = self._closest(np.zeros(len(answers), dtype=np.int64), np.array(answers))
        return NO_LABEL if closest < 0 else self.answers[closest]

    def _closest(self, items: Ints, answers: Ints) -> Ints:
        """Each item's answer that is closest to its others, or -1 if several are and they differ."""
        (left, right), starts = pairs_within(items), np.flatnonzero(np.diff(items, prepend=-1))
        apart = self.distances(answers[left], answers[right])
        totals = (sums(left, apart, len(items)) + sums(right, apart, len(items))).round(9)
        is_closest = totals == np.minimum.reduceat(totals, starts)[items]
        is_tied = sums(items[left], is_closest[left] & is_closest[right] & (apart > 0), len(starts)) > 0
        return np.where(is_tied, -1, np.minimum.reduceat(np.where(is_closest, answers, len(self.answers)), starts))

    def could_merge_into(self, answers: Sequence[int], label: str) -> bool:
        merged = self.merged(answers)
        return label in self.contenders(answers) if merged == NO_LABEL else label == merged

    def units(self, name: str, ratings: Ratings, items: Items) -> Units:
        if name == self.strict:
            return self._pairs_of_marks(ratings, name)
        if name in ("detections", "matches"):
            return self._pairs_of_marks(ratings, LOOSE, blind=name == "detections", only_matched=name == "matches")
        holders, first, second = answer_pairs(ratings)
        found, floor = self.matcher.matches(first, second, LOOSE), min(self.threshold, _HIGHEST_FLOOR)
        if name == "dice":
            return for_a_mean(holders[found.pair], 2 * found.overlap / (1 + found.overlap), 2 * floor / (1 + floor), 1)
        return for_a_mean(holders[found.pair], found.overlap, floor, 1)


def rounded(values: Floats, decimals: int) -> Floats:
    """As Python's `round`, by which stored decisions spell their marks. NumPy's differs right beside a half."""
    result, scaled = values.round(decimals), np.abs(values) * 10**decimals
    is_unsure = np.abs(scaled % 1 - 0.5) <= 2 * np.spacing(scaled)
    result[is_unsure] = [round(value, decimals) for value in values[is_unsure].tolist()]
    return result
