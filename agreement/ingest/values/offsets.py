"""Spans' offsets in code points, whichever way the tool counted."""

import re
from collections.abc import Sequence

import numpy as np

from agreement.ingest.values.answers import Record
from agreement.kinds.spans import TOKEN

_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
_OUT_OF_RANGE, _QUOTED = -10, 10


def from_utf16(marks: list[Record], text: str) -> list[Record]:
    """A browser counts an emoji as two."""
    ends = np.array([match.end() + place for place, match in enumerate(_BEYOND_16_BITS.finditer(text), 1)])
    return [
        mark | {side: mark[side] - int(ends.searchsorted(mark[side], "right")) for side in ("start", "end")}
        for mark in marks
    ]


def fit(marks: list[Record], text: str) -> int:
    """How well spans sit on a text: by what they quote, or else by falling on the edges of tokens."""
    tokens = [token.span() for token in TOKEN.finditer(text)] if marks else []
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    return sum(
        (mark["start"] in starts)
        + (mark["end"] in ends)
        + _QUOTED * (mark.get("text", "\0").strip() == text[mark["start"] : mark["end"]].strip())
        + _OUT_OF_RANGE * (mark["end"] > len(text))
        for mark in marks
    )


def counts_in_utf16(answers: Sequence[list[Record]], texts: Sequence[str]) -> bool | None:
    """For one tool's answers. None if the way of counting matters and nothing shows it."""
    both = [
        (marks, other, text)
        for marks, text in zip(answers, texts, strict=True)
        if not text.isascii() and _BEYOND_16_BITS.search(text) and (other := from_utf16(marks, text)) != marks
    ]
    lead = sum(fit(other, text) - fit(marks, text) for marks, other, text in both)
    return None if both and not lead else lead > 0
