"""Upright boxes: left, top, width, height and label."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, pairs_within, ratio
from agreement.core.kind import NO_LABEL, Kind, Part, Units
from agreement.core.ratings import Ratings
from agreement.kinds.marks import MARK_WORDING, Marks, answer_pairs, paired_ratings
from agreement.kinds.scores import single_labels

_ROUNDING = 1e-12


def intersection_over_union(one: Floats, other: Floats) -> Floats:
    """The last axis holds left, top, width and height."""
    corners = np.minimum(one[..., :2] + one[..., 2:], other[..., :2] + other[..., 2:])
    shared = (corners - np.maximum(one[..., :2], other[..., :2])).clip(0).prod(axis=-1)
    return ratio(shared, one[..., 2:].prod(axis=-1) + other[..., 2:].prod(axis=-1) - shared)


class Boxes(Marks):
    scale, noun, f1, strict = "boxes", "box", "box_f1", "labelled"
    sides, faults = ("x", "y", "width", "height"), ("missed", "label")
    beside_headline = ("detection_f1", "mean_iou")

    def __init__(self, answers: Sequence[str], threshold: float) -> None:
        super().__init__(answers)
        self.threshold = threshold
        self.wording = replace(
            MARK_WORDING,
            given="boxes",
            unit=f"The unit of agreement is a box. Two match when they share {threshold * 100:g}% of the area that "
            "they cover (IoU) and have the same label, and one without a match counts against the figure.",
            cells="Cells count pairs of boxes that match on place, and under “(missed)” those without a counterpart.",
            merged="the answer closest to the others",
        )

    def with_answers(self, answers: Sequence[str]) -> Kind:
        return Boxes(answers, self.threshold)

    @staticmethod
    def placed(mark: Mapping[str, Any], text: str) -> tuple[tuple[float, ...] | None, str | None]:
        x, y, width, height = (mark[side] for side in Boxes.sides)
        if not (width and height):
            return None, "have no area and are left out"
        # A box may be drawn from any corner.
        sides = (min(x, x + width), min(y, y + height), abs(width), abs(height))
        amiss = "are rotated, and were read as upright" if "turn" in mark else None
        return tuple(round(side, 9) for side in sides), amiss

    def worth(self, one: Floats, other: Floats, same_label: np.ndarray, rule: str) -> Floats:
        """As many matches as can be, and among those the most overlap. Under the loose rule, labels only break ties."""
        overlap = intersection_over_union(one[:, None], other)
        allowed = (overlap >= self.threshold - _ROUNDING) & (same_label | (rule == self.loose))
        return np.asarray(allowed * (min(overlap.shape) + overlap + 1e-9 * same_label))

    def fault(self, one: Part, other: Part) -> str | None:
        return "label" if one[-1] != other[-1] else None

    def shown(self, mark: Part, content: str) -> str:
        return f"{mark[-1]} at ({mark[0]:.0f}, {mark[1]:.0f})"

    def in_full(self, mark: Part, content: str) -> str:
        left, top, width, height, label = mark
        return f"{label} at ({left:g}, {top:g}), {width:g} wide and {height:g} high"

    def merged(self, answers: Sequence[int]) -> str:
        """No two boxes are the same, so one person's are taken whole: those closest to the others'."""
        codes, (left, right) = np.array(answers), pairs_within(np.zeros(len(answers), dtype=np.int64))
        apart = np.zeros((len(codes), len(codes)))
        apart[left, right] = apart[right, left] = self.distances(codes[left], codes[right])
        totals = apart.sum(axis=1).round(9)
        closest = np.flatnonzero(totals == totals.min())
        return NO_LABEL if apart[np.ix_(closest, closest)].any() else self.answers[codes[closest[0]]]

    def could_merge_into(self, answers: Sequence[int], label: str) -> bool:
        merged = self.merged(answers)
        return label in self.contenders(answers) if merged == NO_LABEL else label == merged

    def units(self, name: str, ratings: Ratings, texts: "pd.Series[str] | None") -> Units:
        if name == "overlaps":
            return self._overlaps(ratings)
        pairing = self.pairing(self.strict if name == self.strict else self.loose, blind=name == "detections")
        return self._pairs_of_marks(ratings, pairing, only_matched=name == "matches")

    def _overlaps(self, ratings: Ratings) -> Units:
        """An item for each match, which both sides score with its IoU."""
        found = [
            (item, *one[:4], *other[:4])
            for item, first, second in zip(*(column.tolist() for column in answer_pairs(ratings)), strict=True)
            for one, other in self.matches(first, second, self.loose)
            if one and other
        ]
        table = np.array(found, dtype=np.float64).reshape(-1, 9)
        values, codes = np.unique(intersection_over_union(table[:, 1:5], table[:, 5:]), return_inverse=True)
        kind = single_labels("interval", tuple(map(str, values)), tuple(values.tolist()))
        return Units(paired_ratings(kind, codes, codes), table[:, 0].astype(np.int64), len(codes))
