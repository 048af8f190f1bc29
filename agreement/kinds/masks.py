"""Polygons and masks: an outline in well-known text, and a label. A mask is the exact outline of its pixels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from agreement.core.arrays import Floats, Ints
from agreement.core.caching import cached_property
from agreement.core.kind import Part
from agreement.kinds.marks import Place
from agreement.kinds.overlapping import Overlapping

if TYPE_CHECKING:
    from agreement.kinds.outlines import Shapes


def geometry() -> ModuleType:
    from agreement.kinds import outlines  # Shapely is slow to import

    return outlines


class Masks(Overlapping):
    scale, noun, plural, f1 = "masks", "shape", "shapes", "mask_f1"
    keys, widths = ("rings", "masks"), (2,)
    beside_headline = ("mean_iou", "mean_dice")

    @staticmethod
    def placed(marks: Sequence[Mapping[str, Any]], texts: Sequence[str]) -> tuple[list[Place | None], Counter[str]]:
        shapes, is_repaired = geometry().shapes_of(marks)
        places = [(text,) if text else None for text in geometry().as_text(shapes)]
        amiss = {
            "have no area and are left out": places.count(None),
            "crossed themselves and were repaired": is_repaired.sum(),
        }
        return list(places), Counter(amiss)

    @cached_property
    def _shapes(self) -> "Shapes":
        shapes: Shapes = geometry().from_text([mark[0] for mark in self.every_mark])
        return shapes

    @cached_property
    def _bounds_and_areas(self) -> tuple[Floats, Floats]:
        bounds, areas = geometry().bounds_and_areas(self._shapes)
        return bounds, areas

    def extents(self) -> tuple[Floats, Floats]:
        bounds, _ = self._bounds_and_areas
        return bounds[:, 0], bounds[:, 2]

    def intersection_over_union(self, left: Ints, right: Ints) -> Floats:
        # Cutting one shape with another is the slow part, so it is spared those whose frames share too little.
        bounds, areas = self._bounds_and_areas
        frame = np.minimum(bounds[left, 2:], bounds[right, 2:]) - np.maximum(bounds[left, :2], bounds[right, :2])
        most = np.minimum(frame.clip(0).prod(axis=1), np.minimum(areas[left], areas[right]))
        may_match = (most > 0) & (most >= 0.999 * self.least_overlap * (areas[left] + areas[right] - most))
        shared = np.zeros(len(left))
        shared[may_match] = geometry().intersection_over_union(
            *(self._shapes[side[may_match]] for side in (left, right))
        )
        return shared

    def shown(self, mark: Part, content: str) -> str:
        (left, top, *_), _ = geometry().frame_and_area(mark[0])
        return f"{mark[-1]} at ({left:.0f}, {top:.0f})"

    def in_full(self, mark: Part, content: str) -> str:
        (left, top, right, bottom), area = geometry().frame_and_area(mark[0])
        return f"{mark[-1]} from ({left:g}, {top:g}) to ({right:g}, {bottom:g}), with an area of {area:g}"
