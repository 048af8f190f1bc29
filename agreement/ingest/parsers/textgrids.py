"""Praat's TextGrid in its long and short text forms, which differ only in words that Praat itself skips."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agreement.core.errors import InputError

_VALUE = re.compile(
    r'"(?P<text>(?:[^"]|"")*)"|!.*|\[[^\]\n]*\]|<(?P<flag>\w+)>'
    r"|(?<![\w.])(?P<number>[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
)


@dataclass(frozen=True)
class Tier:
    """Each entry is a start, an end and a text. A point starts and ends at once."""

    name: str
    has_intervals: bool
    entries: list[tuple[float, float, str]]


@dataclass(frozen=True)
class TextGrid:
    end: float
    tiers: list[Tier]


def textgrid_of(content: str) -> TextGrid:
    values = _Values(content)
    if "chronological" in values.text():
        raise InputError("It is a chronological TextGrid. In Praat, choose Save as text file.")
    values.text()
    _, end = values.number(), values.number()
    return TextGrid(end, [_tier(values) for _ in range(int(values.number()) if values.flag() == "exists" else 0)])


def _tier(values: "_Values") -> Tier:
    has_intervals, name = values.text() == "IntervalTier", values.text()
    _, _, size = values.number(), values.number(), values.number()
    entries = []
    for _ in range(int(size)):
        start = values.number()
        entries.append((start, values.number() if has_intervals else start, values.text()))
    return Tier(name, has_intervals, entries)


class _Values:
    def __init__(self, content: str) -> None:
        self._content = content
        self._found: Iterator[re.Match[str]] = (one for one in _VALUE.finditer(content) if one.lastgroup)

    def text(self) -> str:
        return self._next("text").replace('""', '"')

    def number(self) -> float:
        return float(self._next("number"))

    def flag(self) -> str:
        return self._next("flag")

    def _next(self, sort: str) -> str:
        found = next(self._found, None)
        if found is None or found.lastgroup != sort:
            line = self._content.count("\n", 0, found.start() if found else None) + 1
            raise InputError(f"The TextGrid breaks off or is damaged at line {line}. Save it again from Praat.")
        return found[sort]
