"""Spans under their text, with a lane for each answer."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import pairwise

from agreement.core.kind import Part
from agreement.core.phrases import listing
from agreement.report.colours import GREY, translucent
from agreement.review.disagreements import ItemVotes

# Marked text is set in pieces of about this many letters, between which a line may break.
_PIECE = re.compile(r".{1,30}(?:\s+|$)|.{1,30}", re.DOTALL)
STYLE = """
.item .spans {margin: .2rem 0 .4rem; white-space: pre-wrap}
.item .word {display: inline-block; vertical-align: top; max-width: 100%; margin-bottom: .2rem}
.item .word i {display: block; min-height: 1rem; margin-top: 1px; font-size: .72rem; line-height: 1rem}
.item .word i b {font-style: normal; font-weight: 600; padding: 0 3px 0 5px}
"""


def markup(item: ItemVotes, keys: Mapping[str, str], colours: Mapping[str, str]) -> str:
    """The whole text, with a lane for each answer under the marked words. A long label widens its words."""
    if not (text := item.content):
        return ""
    lanes = {key: item.marks[answer] for answer, key in keys.items()}
    edges = {edge for marks in lanes.values() for mark in marks for edge in mark[:2] if edge < len(text)}
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *edges})):
        over = {key: [mark for mark in marks if mark[0] <= start < mark[1]] for key, marks in lanes.items()}
        if not any(over.values()):
            pieces.append(escape(text[start:end]))
            continue
        for piece in _PIECE.finditer(text, start, end):
            bars = "".join(_bar(key, marks, piece.start(), colours) for key, marks in over.items())
            words = re.sub(r"[\t-\r]", " ", piece[0])
            pieces.append(f'<span class="word">{escape(words)}{bars}</span>')
    return f'<div class="spans" dir="auto">{"".join(pieces)}</div>'


def _bar(key: str, marks: Sequence[Part], place: int, colours: Mapping[str, str]) -> str:
    """Of nested spans, the innermost gives the colour. Each is named where it starts."""
    if not marks:
        return "<i></i>"
    colour = colours.get(min(marks, key=lambda mark: mark[1] - mark[0])[2], GREY)
    style, name = f"background: {translucent(colour, 0.35)}", ""
    if starting := [mark[2] for mark in marks if mark[0] == place]:
        style += f"; box-shadow: inset 2px 0 {colour}"
        name = f"<b>{key} {escape(', '.join(starting))}</b>"
    return f'<i title="{key}: {escape(listing(mark[2] for mark in marks))}" style="{style}">{name}</i>'
