"""Upright boxes: left, top, width, height and label."""

from collections.abc import Sequence

import numpy as np

from agreement.core.arrays import Floats, pairs_within, ratio
from agreement.kinds.kind import Part
from agreement.kinds.regions import Regions

_ROUNDING = 1e-12


def intersection_over_union(one: Floats, other: Floats) -> Floats:
    """The last axis holds left, top, width and height."""
    corners = np.minimum(one[..., :2] + one[..., 2:], other[..., :2] + other[..., 2:])
    shared = (corners - np.maximum(one[..., :2], other[..., :2])).clip(0).prod(axis=-1)
    return ratio(shared, one[..., 2:].prod(axis=-1) + other[..., 2:].prod(axis=-1) - shared)


class Boxes(Regions):
    noun, plural, strict = "box", "boxes", "labelled"

    def __init__(self, answers: Sequence[str], threshold: float) -> None:
        super().__init__(answers)
        self.threshold = threshold
        self.unit = (
            f"The unit of agreement is a box. Two match when they share {threshold * 100:g}% of the area that they "
            "cover (IoU) and have the same label, and one without a match counts against the figure."
        )

    def worth(self, one: Floats, other: Floats, same_label: np.ndarray, rule: str) -> Floats:
        """As many matches as can be, and among those the most overlap. Under the loose rule, labels only break ties."""
        overlap = intersection_over_union(one[:, None], other)
        allowed = (overlap >= self.threshold - _ROUNDING) & (same_label | (rule == self.loose))
        return np.asarray(allowed * (min(overlap.shape) + overlap + 1e-9 * same_label))

    def fault(self, one: Part, other: Part) -> str | None:
        return "label" if one[-1] != other[-1] else None

    def shown(self, mark: Part, content: str) -> str:
        return f"{mark[-1]} at ({mark[0]:.0f}, {mark[1]:.0f})"

    def merged(self, answers: Sequence[int]) -> str:
        """No two boxes are the same, so one person's are taken whole: those closest to the others'."""
        codes, (left, right) = np.array(answers), pairs_within(np.zeros(len(answers), dtype=np.int64))
        apart = np.zeros((len(codes), len(codes)))
        apart[left, right] = apart[right, left] = self.distances(codes[left], codes[right])
        totals = apart.sum(axis=1).round(9)
        closest = np.flatnonzero(totals == totals.min())
        return "" if apart[np.ix_(closest, closest)].any() else self.answers[codes[closest[0]]]
