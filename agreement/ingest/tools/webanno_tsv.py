"""The syntax of WebAnno TSV 3.2 and 3.3, as the appendix of INCEpTION's user guide defines it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.parsers.marked_text import MarkedText

_VERSIONS = ("#FORMAT=WebAnno TSV 3.2", "#FORMAT=WebAnno TSV 3.3")
_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|]+)\|?(.*)")
_UNIT = re.compile(r"\d+-(\d+)(\.\d+)?\t(\d{1,12})-(\d{1,12})\t([^\t]*)\t?(.*)")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_VALUE = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_ESCAPES = {"t": "\t", "n": "\n"}
# The text between sentences is not in the file, and is filled with spaces.
_LONGEST_GAP = 100_000


@dataclass(frozen=True)
class Layer:
    """`kind` is SP for spans, CH for chains or RL for relations. `features` are by their place among a unit's cells."""

    kind: str
    name: str
    features: dict[int, str]


class Unit(NamedTuple):
    """A token, or a piece of one. Its offsets count code points."""

    line: int
    start: int
    end: int
    cells: list[str]


class Parsed(NamedTuple):
    layers: list[Layer]
    text: str
    units: list[Unit]


def parse(file: MarkedText) -> Parsed:
    (_, first), *lines = file.lines()
    if first.strip() not in _VERSIONS:
        raise InputError(f"It starts with {quote(first)}, and only versions 3.2 and 3.3 are read. Export it as 3.3.")
    layers: list[Layer] = []
    width = 0
    text, units = _Text(), []
    for number, line in lines:
        if match := _LAYER.fullmatch(line.rstrip()):
            layers.append(Layer(match[1], match[2], dict(enumerate(match[3].split("|"), width))))
            width += len(layers[-1].features)
        elif match := _UNIT.fullmatch(line):
            cells = match[6].rstrip("\t ").split("\t") if match[6].strip() else []
            if len(cells) != width:
                raise InputError(f"Line {number} does not have the columns that the header declares. Export it again.")
            start, end = int(match[3]), int(match[4])
            place = text.piece(start, end) if match[2] else text.add(start, end, match[5], is_first=match[1] == "1")
            if place is None:
                raise InputError(f"The offsets on line {number} do not fit its token. Export it again, unedited.")
            units.append(Unit(number, *place, cells))
        elif line.strip() and not line.startswith("#"):
            raise InputError(f"Line {number}, {quote(line)}, is not a token in WebAnno's format. Export it again.")
    return Parsed(layers, "".join(text.pieces), units)


def values_in(cell: str) -> list[tuple[str, str | None]]:
    """The value of each annotation on a unit, and the id that it has if it is stacked or covers several units."""
    if cell == "_":
        return []
    matches = map(_VALUE.fullmatch, _STACKED.findall(cell))
    return [("" if match[1] in ("*", "_") else _unescaped(match[1]), match[2]) for match in matches if match]


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value)


class _Text:
    """Rebuilds the text from its tokens. The file counts in UTF-16, where an emoji is two."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._length = self._end = 0
        self._token = ""

    def add(self, start: int, end: int, token: str, *, is_first: bool) -> tuple[int, int] | None:
        """None if the token cannot lie there."""
        gap = start - self._end
        if _utf16_length(token) != end - start:
            token = _unescaped(token)
        if not 0 <= gap <= _LONGEST_GAP or _utf16_length(token) != end - start:
            return None
        self.pieces += [("\n" if is_first else " ").ljust(gap)[:gap], token]
        self._length += gap + len(token)
        self._end, self._token = end, token
        return self._length - len(token), self._length

    def piece(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a part of the latest token lies."""
        token = self._token
        places = {self._end - _utf16_length(token[at:]): self._length - len(token[at:]) for at in range(len(token) + 1)}
        if start in places and end in places:
            return places[start], places[end]
        # An annotation of no width may lie in the space beside its token.
        return (self._length, self._length) if start == end else None


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2
