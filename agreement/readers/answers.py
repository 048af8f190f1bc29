"""Answers of every shape as text, so that one table can hold them all."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np

from agreement.kinds.sets import SEPARATOR

Record = dict[str, Any]
Kind = Literal["labels", "spans", "boxes", "regions", "free text"]
SET_SEPARATOR, PATH_SEPARATOR = SEPARATOR, " > "
_STRING_OR_PYTHON_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\b(True|False|None)\b')


class FreeText(str):
    """An answer that was typed, and is not a label."""


class Regions(list[Record]):
    """Marks on an item, each with a `label`.

    A span has `start` and `end` (exclusive), counted as the tool counts, and may quote its `text`. A box has `x`, `y`,
    `width` and `height`, in pixels where the export gives the image's size.
    """

    @property
    def kind(self) -> Kind | None:
        kinds: set[Kind] = {"spans" if "start" in one else "boxes" if "width" in one else "regions" for one in self}
        return "regions" if len(kinds) > 1 else next(iter(kinds), None)


Answer = str | Regions


def span(label: object, start: object, end: object, text: object = None) -> Record:
    """Seconds of audio and places in a web page are no offsets into a text."""
    if not all(type(offset) is int for offset in (start, end)):
        return shape(label)
    return {"label": as_answer(label), "start": start, "end": end} | ({"text": text} if isinstance(text, str) else {})


def box(label: object, x: Any, y: Any, width: Any, height: Any, turn: Any = 0) -> Record:
    sides = {"x": x, "y": y, "width": width, "height": height} | ({"turn": turn} if float(turn or 0) % 360 else {})
    return {"label": as_answer(label), **{name: float(value) for name, value in sides.items()}}


def shape(label: object) -> Record:
    """A polygon, mask, point or other region, of which only the label is kept."""
    return {"label": as_answer(label)}


def as_text(value: object) -> str:
    if type(value) is str and value.isascii():
        return value
    if type(value) is int:
        return str(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, (dict, list)) else str(value)
    # JSON can spell half of a surrogate pair, which no page or file can hold.
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_answer(value: object) -> str:
    """As `as_text`, but a list is a set of labels, and a list within it a path through a taxonomy."""
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return label_set(value)
    return as_text(value)


def label_set(members: Iterable[object]) -> str:
    if type(members) is list and len(members) == 1 and type(members[0]) is str:
        return as_text(members[0]) if members[0].strip() else ""
    labels = {PATH_SEPARATOR.join(map(as_text, one)) if isinstance(one, list) else as_text(one) for one in members}
    return SET_SEPARATOR.join(sorted(label for label in labels if label.strip()))


def ticked(options: Mapping[str, object]) -> str:
    return label_set(name for name, value in options.items() if is_true(value))


def is_true(value: object) -> bool:
    return as_text(value).strip().lower() in ("true", "1", "yes")


def embedded(cell: object) -> Any:
    """The JSON that a cell holds, or else the cell. Scripts that re-save an export leave Python's words in it."""
    if not (isinstance(cell, str) and cell.startswith(("[", "{"))):
        return cell
    respelled = {"True": "true", "False": "false", "None": "null"}
    try:
        return json.loads(_STRING_OR_PYTHON_WORD.sub(lambda match: respelled.get(match[0], match[0]), cell))
    except (ValueError, RecursionError):
        return cell
