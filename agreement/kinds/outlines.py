"""The geometry of polygons and masks. Everything here works on whole arrays of Shapely's shapes."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from agreement.core.arrays import Floats, Ints, Mask, ranges, ratio

Shapes = NDArray[np.object_]
_DECIMALS = 6


def shapes_of(marks: Sequence[Mapping[str, Any]]) -> tuple[Shapes, Mask]:
    """The marks of a reader as shapes, and which of them crossed themselves and were repaired."""
    rings = [ring for mark in marks for ring in mark.get("rings", ())]
    sizes = np.array([len(mark.get("rings", ())) for mark in marks], dtype=np.int64)
    points = np.fromiter(chain.from_iterable(rings), np.float64).reshape(-1, 2).round(_DECIMALS)
    polygons = _polygons(points, np.repeat(np.arange(len(rings)), [len(ring) // 2 for ring in rings]).astype(np.int64))
    polygons, is_crossed = _repaired(polygons)
    starts, shapes = np.cumsum(sizes) - sizes, np.empty(len(marks), dtype=object)
    shapes[sizes == 1] = polygons[starts[sizes == 1]]
    for at in np.flatnonzero(sizes != 1).tolist():
        pieces = list(polygons[starts[at] : starts[at] + sizes[at]])
        shapes[at] = shapely.union_all([*pieces, *(_covered(**mask) for mask in marks[at].get("masks", ()))])
    return shapes, np.bincount(np.repeat(np.arange(len(marks)), sizes), is_crossed, len(marks)) > 0


def _polygons(points: Floats, owners: Ints) -> Shapes:
    if not len(points):
        return np.empty(0, dtype=object)
    return np.asarray(shapely.polygons(shapely.linearrings(points, indices=owners)))


def _repaired(shapes: Shapes) -> tuple[Shapes, Mask]:
    """A point is inside if it is encircled an odd number of times, as when COCO's tools fill a polygon."""
    is_invalid = ~shapely.is_valid(shapes)
    for at in np.flatnonzero(is_invalid):
        # A repair can leave lines and points beside the area.
        pieces = shapely.get_parts(shapely.get_parts(shapely.make_valid(shapes[at])))
        shapes[at] = shapely.union_all(pieces[shapely.area(pieces) > 0])
    return shapes, is_invalid & (shapely.area(shapes) > 0)


def _covered(runs: Sequence[int], line: int, by_columns: bool, left: float = 0, top: float = 0) -> Any:
    """The exact outline of the pixels in run lengths, which start with those that are off and wrap after `line`."""
    edges = np.cumsum(runs, dtype=np.int64)
    starts, ends = edges[:-1:2], edges[1::2]
    starts, ends = starts[ends > starts], ends[ends > starts]
    spanned = (ends - 1) // line - starts // line + 1
    lines = ranges(starts // line, spanned)
    low, high = ((np.repeat(side, spanned) - lines * line).clip(0, line) for side in (starts, ends))
    along_and_across, strips = _strips(lines, low, high)
    points = along_and_across[:, ::-1] if by_columns else along_and_across
    return shapely.simplify(shapely.union_all(_polygons(points + np.array([left, top]), strips)), 0)


def _strips(lines: Ints, low: Ints, high: Ints) -> tuple[Floats, Ints]:
    """Runs that touch from line to line make one staircase, which is far quicker than uniting them one by one.

    Gives the staircases' corners, and the staircase of each.
    """
    seat = np.arange(len(lines)) - lines.searchsorted(lines)
    order = np.lexsort((lines, seat))
    lines, low, high = lines[order], low[order], high[order]
    begins = np.ones(len(lines), dtype=bool)
    begins[1:] = (np.diff(lines) != 1) | (low[1:] >= high[:-1]) | (high[1:] <= low[:-1])
    strips, across = np.repeat(np.cumsum(begins) - 1, 2), np.column_stack([lines, lines + 1]).ravel()
    # Out along the low ends, and back along the high ones.
    out, back = (np.column_stack([np.repeat(side, 2), across]) for side in (low, high))
    owners = np.concatenate([strips, strips[::-1]])
    order = np.argsort(owners, kind="stable")
    return np.concatenate([out, back[::-1]])[order].astype(np.float64), owners[order]


def as_text(shapes: Shapes) -> list[str | None]:
    """Well-known text, the same wherever an outline was begun. None for a shape with no area."""
    texts = shapely.to_wkt(shapely.normalize(shapes), rounding_precision=_DECIMALS)
    return list(np.where(shapely.area(shapes) > 0, texts, None))  # type: ignore[call-overload]


def from_text(texts: Sequence[str]) -> Shapes:
    """Rounding a repaired corner can make an outline cross itself again."""
    try:
        return _repaired(np.asarray(shapely.from_wkt(np.array(texts, dtype=object))))[0]
    except shapely.errors.ShapelyError as error:
        raise ValueError(error) from error


def bounds_and_areas(shapes: Shapes) -> tuple[Floats, Floats]:
    """The bounds are rows of left, top, right and bottom."""
    return np.nan_to_num(shapely.bounds(shapes)).reshape(-1, 4), shapely.area(shapes)


def frame_and_area(text: str) -> tuple[tuple[float, ...], float]:
    shape = shapely.from_wkt(text)
    return shape.bounds, shape.area


def intersection_over_union(one: Shapes, other: Shapes) -> Floats:
    shared = shapely.area(shapely.intersection(one, other))
    return ratio(shared, shapely.area(one) + shapely.area(other) - shared).clip(0, 1)


def shared_areas(corners: Floats, other_corners: Floats) -> Floats:
    return np.asarray(shapely.area(shapely.intersection(shapely.polygons(corners), shapely.polygons(other_corners))))


def pieces_of(text: str) -> list[list[Floats]]:
    """Each separate piece of a shape as its rings of points: the outline, and then any holes."""
    pieces = shapely.get_parts(shapely.from_wkt(text))
    return [[shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(piece)] for piece in pieces]


def pixels_of(text: str, width: int, height: int) -> Mask:
    """Rows by columns: the pixels whose centres it covers."""
    shape, pixels = shapely.from_wkt(text), np.zeros((height, width), dtype=bool)
    left, top, right, bottom = np.clip(shape.bounds, 0, [width, height] * 2)
    rows, columns = np.ogrid[int(top) : int(np.ceil(bottom)), int(left) : int(np.ceil(right))]
    shapely.prepare(shape)
    pixels[rows, columns] = shapely.contains_xy(shape, columns + 0.5, rows + 0.5)
    return pixels
