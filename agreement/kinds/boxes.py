"""Boxes: left, top, width, height and label. A rotated one has its clockwise turn about its centre before the label."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from agreement.core.arrays import Floats, Ints, ratio
from agreement.core.caching import cached_property
from agreement.core.kind import Part
from agreement.kinds.marks import Place
from agreement.kinds.overlapping import Overlapping, rounded

_SIDES = ("x", "y", "width", "height")


def corners_of(boxes: Floats) -> Floats:
    """From rows of left, top, width, height and turn: boxes by corners by x and y. The top left corner is first."""
    halves, turn = boxes[:, None, 2:4] / 2, np.radians(boxes[:, 4:])
    across, down = np.moveaxis(halves * [[-1, -1], [1, -1], [1, 1], [-1, 1]], -1, 0)
    turned = [across * np.cos(turn) - down * np.sin(turn), across * np.sin(turn) + down * np.cos(turn)]
    return np.asarray(boxes[:, None, :2] + halves + np.stack(turned, axis=-1))


def with_turn(mark: Part) -> tuple[float, ...]:
    """Its left, top, width, height and turn."""
    return (*mark[:-1], 0.0)[:5]


class Boxes(Overlapping):
    scale, noun, f1 = "boxes", "box", "box_f1"
    keys, widths = ("width",), (5, 6)
    faults = ("missed", "label")
    beside_headline = ("detection_f1", "mean_iou")

    @staticmethod
    def placed(marks: Sequence[Mapping[str, Any]], texts: Sequence[str]) -> tuple[list[Place | None], Counter[str]]:
        x, y, width, height = (np.array([mark[side] for mark in marks], dtype=np.float64) for side in _SIDES)
        # A box may be drawn from any corner.
        sides = (np.minimum(x, x + width), np.minimum(y, y + height), np.abs(width), np.abs(height))
        places: list[Place | None] = list(zip(*(rounded(side, 9).tolist() for side in sides), strict=True))
        for at, mark in enumerate(marks):
            if "turn" in mark and (turn := round(float(mark["turn"]), 9) % 180):
                places[at] = (*(places[at] or ()), turn)
        for at in (flat := np.flatnonzero(width * height == 0).tolist()):
            places[at] = None
        return places, Counter({"have no area and are left out": len(flat)})

    @staticmethod
    def in_order(parts: Iterable[Part]) -> list[Part]:
        marks = list(parts)
        if len(set(map(len, marks))) > 1:
            return sorted(marks, key=lambda mark: (mark[:-1], mark[-1]))
        return sorted(marks)

    @cached_property
    def _sides(self) -> tuple[Floats, ...]:
        turns = np.array([mark[4] if len(mark) > 5 else 0 for mark in self.every_mark], dtype=np.float64)
        return *map(self.column, range(4)), turns

    def _corners(self, marks: Ints) -> Floats:
        return corners_of(np.column_stack([side[marks] for side in self._sides]))

    def extents(self) -> tuple[Floats, Floats]:
        left, _, width, _, turn = self._sides
        low, high, turned = left.copy(), left + width, np.flatnonzero(turn)
        across = self._corners(turned)[..., 0]
        low[turned], high[turned] = across.min(axis=1), across.max(axis=1)
        return low, high

    def intersection_over_union(self, left: Ints, right: Ints) -> Floats:
        x, y, width, height, turn = self._sides
        shared = _shared_length(x, x + width, left, right) * _shared_length(y, y + height, left, right)
        if turn.any() and (is_turned := (turn[left] != 0) | (turn[right] != 0)).any():
            from agreement.kinds.outlines import shared_areas  # Shapely is slow to import

            shared[is_turned] = shared_areas(self._corners(left[is_turned]), self._corners(right[is_turned]))
        areas = width * height
        return ratio(shared, areas[left] + areas[right] - shared)

    def shown(self, mark: Part, content: str) -> str:
        return f"{mark[-1]} at ({mark[0]:.0f}, {mark[1]:.0f})"

    def in_full(self, mark: Part, content: str) -> str:
        left, top, width, height, turn = with_turn(mark)
        turned = f", turned by {turn:g}°" if turn else ""
        return f"{mark[-1]} at ({left:g}, {top:g}), {width:g} wide and {height:g} high{turned}"


def _shared_length(low: Floats, high: Floats, left: Ints, right: Ints) -> Floats:
    return np.asarray((np.minimum(high[left], high[right]) - np.maximum(low[left], low[right])).clip(0))
