"""The marks that readers make. One whose geometry is damaged says why, and is left out later with its item named."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from agreement.ingest.values.answers import AnswerType, Record, as_answer, as_text

DAMAGE = "damage"
_LARGEST = 1e12
# Times may count milliseconds or more since 1970.
_LATEST = 1e19
_MOST_PIXELS = 400_000_000
# A polygon with so many corners has 99.9% of its ellipse's area.
_CORNERS_OF_AN_ELLIPSE = 96


def damaged(label: object, kind: AnswerType, why: str) -> Record:
    return {"label": as_answer(label), "kind": kind, DAMAGE: why}


def shape(label: object) -> Record:
    """A point, line or other region that cannot be measured, of which only the label is kept."""
    return {"label": as_answer(label)}


def span(label: object, start: Any, end: Any, text: object = None) -> Record:
    """Fractions are seconds, and a place in a web page is no offset at all."""
    if type(start) is not int or type(end) is not int:
        if not all(type(side) in (int, float) for side in (start, end)):
            return shape(label)
        if start % 1 or end % 1:
            return segment(label, start, end)
        start, end = int(start), int(end)
    if not 0 <= start <= end < _LARGEST:
        return damaged(
            label, "spans", "a span ends before it starts" if end < start else "a span lies outside its text"
        )
    mark = {"label": as_text(label) if type(label) is str else as_answer(label), "start": start, "end": end}
    if isinstance(text, str):
        mark["text"] = as_text(text)
    return mark


def segment(label: object, start: Any, end: Any) -> Record:
    try:
        start, end = float(start), float(end)
    except (TypeError, ValueError, OverflowError):
        start = end = math.nan
    if not abs(start) + abs(end) < _LATEST:
        return damaged(label, "segments", "a segment's start or end is no time")
    if end < start:
        return damaged(label, "segments", "a segment ends before it starts")
    return {"label": as_answer(label), "kind": "segments", "start": start, "end": end}


def box(label: object, x: Any, y: Any, width: Any, height: Any, turn: Any = 0) -> Record:
    """It is turned clockwise about its centre, in degrees."""
    try:
        x, y, width, height, turn = float(x), float(y), float(width), float(height), float(turn or 0)
    except (TypeError, ValueError, OverflowError):
        x = y = width = height = turn = math.nan
    if not abs(x) + abs(y) + abs(width) + abs(height) + abs(turn) < _LARGEST:
        return damaged(label, "boxes", "a box has a side that is no number")
    mark = {"label": as_answer(label), "x": x, "y": y, "width": width, "height": height}
    return mark | {"turn": turn} if turn % 360 else mark


def box_between(label: object, left: Any, top: Any, right: Any, bottom: Any, turn: Any = 0) -> Record:
    try:
        return box(label, left, top, float(right) - float(left), float(bottom) - float(top), turn)
    except (TypeError, ValueError, OverflowError):
        return box(label, left, top, None, None)


def polygon(label: object, *rings: Any, scale: Sequence[float] = (1, 1)) -> Record:
    """Each ring is one piece of the shape, as points or as x, y, x, y and so on. They are multiplied by `scale`."""
    try:
        points = [np.array(ring, dtype=np.float64).reshape(-1, 2) * scale for ring in rings]
    except (TypeError, ValueError, OverflowError):
        return damaged(label, "masks", "a polygon's points are not pairs of numbers")
    if not all(np.abs(ring).sum() < _LARGEST for ring in points):
        return damaged(label, "masks", "a polygon's points are not pairs of numbers")
    # Tracing a mask leaves a stray point or two beside the real pieces.
    if not (pieces := [ring.ravel().tolist() for ring in points if len(ring) >= 3]):
        return damaged(label, "masks", "a polygon has fewer than three points")
    return {"label": as_answer(label), "kind": "masks", "rings": pieces}


def ellipse(label: object, centre: Sequence[Any], radii: Sequence[Any], turn: Any = 0) -> Record:
    try:
        (x, y), (across, down), angle = map(float, centre), map(float, radii), math.radians(float(turn or 0))
        cosine, sine = math.cos(angle), math.sin(angle)
    except (TypeError, ValueError, OverflowError):
        return damaged(label, "masks", "an ellipse has a size that is no number")
    steps = np.linspace(0, 2 * math.pi, _CORNERS_OF_AN_ELLIPSE, endpoint=False)
    upright = np.column_stack([across * np.cos(steps), down * np.sin(steps)])
    return polygon(label, upright @ [[cosine, sine], [-sine, cosine]] + [x, y])


def mask(
    label: object, runs: Any, size: Sequence[Any], corner: Sequence[Any] = (0, 0), *, by_columns: bool = False
) -> Record:
    """`runs` count the pixels that are off and on in turn, through a frame of this width and height."""
    try:
        lengths, (width, height), (left, top) = np.array(runs, dtype=np.int64), map(int, size), map(float, corner)
    except (TypeError, ValueError, OverflowError):
        return damaged(label, "masks", "a mask cannot be decoded")
    if lengths.ndim != 1 or lengths.min(initial=0) < 0 or not abs(left) + abs(top) < _LARGEST:
        return damaged(label, "masks", "a mask cannot be decoded")
    if not (width > 0 and height > 0 and max(width * height, lengths.max(initial=0)) <= _MOST_PIXELS):
        return damaged(label, "masks", f"a mask is {width} by {height} pixels")
    if lengths.sum() != width * height:
        return damaged(label, "masks", f"a mask has {lengths.sum():,} pixels, and should have {width} by {height}")
    frame = {"line": height if by_columns else width, "by_columns": by_columns, "left": left, "top": top}
    return {"label": as_answer(label), "kind": "masks", "masks": [{"runs": lengths.tolist(), **frame}]}


def united(marks: Sequence[Record]) -> Record:
    """The pieces of one object as one shape."""
    if broken := [mark for mark in marks if DAMAGE in mark]:
        return broken[0]
    return marks[0] | {key: [piece for mark in marks for piece in mark.get(key, ())] for key in ("rings", "masks")}


def with_values(mark: Record, attributes: Iterable[tuple[str, object]]) -> Record:
    """With what was said about it. `True` ticks a flag, which every other mark then counts as lacking."""
    given = {name: value for name, value in attributes if value is True or as_text(value)}
    return mark | {"attributes": given} if given else mark
