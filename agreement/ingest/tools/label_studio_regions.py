"""The place of one Label Studio result: a span, a stretch of time, a box or an outline."""

import math
from typing import Any

import pandas as pd

from agreement.ingest.values import run_lengths
from agreement.ingest.values.answers import Record, label_set
from agreement.ingest.values.regions import box, damaged, ellipse, mask, polygon, segment, shape, span

# Audio and time series have a start and an end too, as have dialogues and web pages, but not in a text.
_IN_TIME = frozenset({"channel", "original_length", "instant", "timeserieslabels"})
_ELSEWHERE = frozenset({"startOffset", "paragraphlabels", "hypertextlabels", "pageIndex"})
_SIDES = ("original_width", "original_height")


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def marks_of(value: Record, label: str) -> list[Record]:
    """A result on a video's timeline may hold several stretches, each from its first frame to its last."""
    if isinstance(value.get("ranges"), list) and "timelinelabels" in value:
        frames = [(one.get("start"), one.get("end")) for one in value["ranges"]]
        return [
            segment(label, start, end + 1 if type(end) is int and end >= (start or 0) else end) for start, end in frames
        ]
    return [_mark(value, label)]


def label_of(value: Record) -> str:
    for key, named in value.items():
        if key.endswith(("labels", "choices", "taxonomy")):
            return label_set(named if type(named) is list else [named])
    return ""


def _mark(value: Record, label: str) -> Record:
    if not _ELSEWHERE.isdisjoint(value):
        return shape(label)
    if "start" in value:
        if _IN_TIME.isdisjoint(value):
            return span(label, value["start"], value.get("end"), value.get("text"))
        return shape(label) if value.get("instant") else segment(label, _time(value["start"]), _time(value.get("end")))
    # Places are percentages of the image.
    scale = (value.get("original_width") or 100) / 100, (value.get("original_height") or 100) / 100
    try:
        if "height" in value:
            return _box(value, label, *scale)
        if "radiusX" in value:
            centre, radii = ([value[x] * scale[0], value[y] * scale[1]] for x, y in ("xy", ("radiusX", "radiusY")))
            return ellipse(label, centre, radii, value.get("rotation"))
    except (TypeError, KeyError, ValueError):
        return damaged(label, "boxes" if "height" in value else "masks", "a region has a side that is no number")
    if "points" in value and value.get("closed") is not False:
        return polygon(label, value["points"], scale=scale)
    return _painted(value, label) if "rle" in value or "imageDataURL" in value else shape(label)


def _box(value: Record, label: str, across: float, down: float) -> Record:
    left, top, width, height = value["x"] * across, value["y"] * down, value["width"] * across, value["height"] * down
    if turn := value.get("rotation"):
        # Label Studio turns a box about its top left corner.
        cosine, sine = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        left += (width * cosine - height * sine - width) / 2
        top += (width * sine + height * cosine - height) / 2
    return box(label, left, top, width, height, turn)


def _painted(value: Record, label: str) -> Record:
    size = tuple(map(value.get, _SIDES))
    try:
        if "rle" in value:
            runs = run_lengths.of_label_studio(value["rle"])
        else:
            runs, own_size = run_lengths.of_picture(value["imageDataURL"])
            size = size if all(size) else own_size
    except (ValueError, TypeError, AttributeError):
        return damaged(label, "masks", "a mask cannot be decoded")
    return mask(label, runs, size) if all(size) else damaged(label, "masks", "a mask lacks the size of its image")


def _time(value: Any) -> Any:
    """A time series may count in dates, which become seconds."""
    if not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        date = pd.to_datetime(value, format="ISO8601", errors="coerce", utc=True)
        return None if pd.isna(date) else date.timestamp()
