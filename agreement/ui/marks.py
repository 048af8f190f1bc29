"""Spans under their text and boxes on their image, as markup."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from agreement.core.kind import Part, Scale
from agreement.core.phrases import listing
from agreement.report.colours import GREY, translucent
from agreement.review.disagreements import ItemVotes
from agreement.ui.pictures import picture_for

_MOST_ANSWERS, _MOST_WITH_LABELS = 30, 25
# Marked text is set in pieces of about this many letters, between which a line may break.
_PIECE = re.compile(r".{1,30}(?:\s+|$)|.{1,30}", re.DOTALL)
_LINES = ("solid", "dashed", "dotted", "double")
_PEOPLE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#AA4499", "#999933")
STYLE = """
.item .spans {margin: .2rem 0 .4rem; white-space: pre-wrap}
.item .word {display: inline-block; vertical-align: top; max-width: 100%; margin-bottom: .2rem}
.item .word i {display: block; min-height: 1rem; margin-top: 1px; font-size: .72rem; line-height: 1rem}
.item .word i b {font-style: normal; font-weight: 600; padding: 0 3px 0 5px}
.item .scene {position: relative; margin: .3rem 0 .5rem; background: #8881; outline: 1px solid #8884; overflow: hidden}
.item .scene img {position: absolute; width: 100%; height: 100%; max-height: none; margin: 0}
.item .scene div {position: absolute; box-sizing: border-box; border-width: 2px; font-size: .65rem; line-height: 1}
.item .scene span {position: absolute; color: #fff; padding: 1px 2px; white-space: nowrap}
"""


def keys_of(answers: Sequence[str]) -> dict[str, str]:
    """The number that marks each answer's lane or boxes."""
    return {answer: str(number) for number, answer in enumerate(answers[:_MOST_ANSWERS], 1)}


def colour_of(key: str) -> str:
    return _PEOPLE[(int(key) - 1) % len(_PEOPLE)]


def spans(item: ItemVotes, keys: Mapping[str, str], colours: Mapping[str, str]) -> str:
    """The whole text, with a lane for each answer under the marked words. A long label widens its words."""
    if not (text := item.content):
        return ""
    lanes = {key: item.marks[answer] for answer, key in keys.items()}
    edges = {edge for marks in lanes.values() for mark in marks for edge in mark[:2] if edge < len(text)}
    markup = []
    for start, end in pairwise(sorted({0, len(text), *edges})):
        over = {key: [mark for mark in marks if mark[0] <= start < mark[1]] for key, marks in lanes.items()}
        if not any(over.values()):
            markup.append(escape(text[start:end]))
            continue
        for piece in _PIECE.finditer(text, start, end):
            bars = "".join(_bar(key, marks, piece.start(), colours) for key, marks in over.items())
            words = re.sub(r"[\t-\r]", " ", piece[0])
            markup.append(f'<span class="word">{escape(words)}{bars}</span>')
    return f'<div class="spans" dir="auto">{"".join(markup)}</div>'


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


def boxes(item: ItemVotes, keys: Mapping[str, str], colours: Mapping[str, str]) -> str:
    """A colour and a line for each answer, and so none for the labels."""
    answers = {key: item.marks[answer] for answer, key in keys.items()}
    every = [mark for marks in answers.values() for mark in marks]
    picture = picture_for(item.item, item.content, *item.metadata.values())
    if not (every or picture):
        return ""
    left, top = (0 if picture else min(mark[side] for mark in every) for side in (0, 1))
    width, height = (
        (picture.width, picture.height)
        if picture
        else (max(mark[side] + mark[side + 2] for mark in every) - start for side, start in enumerate((left, top)))
    )
    drawn = [f'<img src="{picture.address}" alt="The item">'] if picture else []
    for place, (key, marks) in enumerate(answers.items()):
        colour, corner = colour_of(key), f"{('top', 'bottom')[place % 2]}: 0; {('left', 'right')[place // 2 % 2]}: 0"
        line = f"border-style: {_LINES[place % 4]}; border-color: {colour}"
        for x, y, across, down, label in marks:
            sides = zip(
                ("left", "top", "width", "height"),
                ((x - left) / width, (y - top) / height, across / width, down / height),
                strict=True,
            )
            style = "; ".join(f"{side}: {share:.2%}" for side, share in sides)
            name = (
                f'<span style="background: {colour}; {corner}">{key} {escape(label)}</span>'
                if len(every) <= _MOST_WITH_LABELS
                else ""
            )
            drawn.append(f'<div title="{key}: {escape(label)}" style="{style}; {line}">{name}</div>')
    size = (
        f"aspect-ratio: {width:.6f} / {height:.6f}; width: min(100%, {(26 if picture else 16) * width / height:.2f}rem)"
    )
    return f'<div class="scene" style="{size}">{"".join(drawn)}</div>'


@dataclass(frozen=True)
class Drawing:
    # From an item, its answers' keys and the labels' colours.
    markup: Callable[[ItemVotes, Mapping[str, str], Mapping[str, str]], str]
    shows_the_text: bool = False
    colours_answers: bool = False


# The table of views: how each kind that has marks is drawn.
DRAWINGS: Mapping[Scale, Drawing] = {
    "spans": Drawing(spans, shows_the_text=True),
    "boxes": Drawing(boxes, colours_answers=True),
}
