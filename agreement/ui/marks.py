"""Spans under their text and boxes on their image, as markup."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from agreement.core.kind import Part, Scale
from agreement.core.phrases import listing, shorten
from agreement.report.colours import GREY, translucent
from agreement.review.disagreements import ItemVotes
from agreement.ui.pictures import picture_for

_MOST_ANSWERS, _LONGEST_TEXT, _MOST_WITH_LABELS = 8, 6000, 25
_LINES = ("solid", "dashed", "dotted", "double")
_PEOPLE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#AA4499", "#999933")
STYLE = """
.item .spans {margin: .2rem 0 .4rem}
.item .word {display: inline-block; vertical-align: top; white-space: pre; margin-bottom: .2rem}
.item .word i {display: block; height: .8rem; margin-top: 1px; font: normal .62rem/.8rem sans-serif}
.item .word b {position: absolute; font-weight: 600; padding-left: 2px; overflow: hidden}
.item .scene {position: relative; margin: .3rem 0 .5rem; background: #8881; outline: 1px solid #8884; overflow: hidden}
.item .scene img {position: absolute; width: 100%; height: 100%; max-height: none; margin: 0}
.item .scene div {position: absolute; box-sizing: border-box; border-width: 2px; font-size: .65rem; line-height: 1}
.item .scene span {position: absolute; color: #fff; padding: 1px 2px; white-space: nowrap}
"""


def keys_of(item: ItemVotes) -> dict[str, str]:
    """The number that marks each answer's lane or boxes."""
    return {label: str(number) for number, label in enumerate(list(item.votes)[:_MOST_ANSWERS], 1)}


def colour_of(key: str) -> str:
    return _PEOPLE[int(key) - 1]


def spans(item: ItemVotes, colours: Mapping[str, str]) -> str:
    """Under each word, a lane for each answer."""
    if not (text := item.content[:_LONGEST_TEXT]):
        return ""
    lanes = {key: item.marks[label] for label, key in keys_of(item).items()}
    edges = {edge for marks in lanes.values() for mark in marks for edge in mark[:2] if edge < len(text)}
    # Text without spaces must still wrap.
    cuts = sorted({0, len(text), *edges, *(word.end() for word in re.finditer(r"\S{1,24}\s*", text))})
    text = re.sub(r"[\t-\r]", " ", text)
    words = (
        f'<span class="word">{escape(text[start:end])}{_bars(lanes, start, colours)}</span>'
        for start, end in pairwise(cuts)
    )
    cut = " … (the rest is not shown)" if len(item.content) > len(text) else ""
    return f'<div class="spans" dir="auto">{"".join(words)}{cut}</div>'


def _bars(lanes: Mapping[str, tuple[Part, ...]], place: int, colours: Mapping[str, str]) -> str:
    over = {key: [mark for mark in marks if mark[0] <= place < mark[1]] for key, marks in lanes.items()}
    if not any(over.values()):
        return ""
    bars = []
    for key, marks in over.items():
        if not marks:
            bars.append("<i></i>")
            continue
        start, end, label = min(marks, key=lambda mark: mark[1] - mark[0])
        colour, title = colours.get(label, GREY), escape(listing(mark[2] for mark in marks))
        name = (
            f'<b style="max-width: {(end - start) * 0.48:.1f}rem">{key} {escape(label)}</b>' if start == place else ""
        )
        edge = f"; box-shadow: inset 2px 0 {colour}" if start == place else ""
        bars.append(f'<i title="{title}" style="background: {translucent(colour, 0.35)}{edge}">{name}</i>')
    return "".join(bars)


def boxes(item: ItemVotes, colours: Mapping[str, str]) -> str:
    """A colour and a line for each answer, and so none for the labels."""
    answers = {key: item.marks[label] for label, key in keys_of(item).items()}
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
                f'<span style="background: {colour}; {corner}">{escape(shorten(label, 16))}</span>'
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
    markup: Callable[[ItemVotes, Mapping[str, str]], str]
    shows_the_text: bool = False
    colours_answers: bool = False


# The table of views: how each kind that has marks is drawn.
DRAWINGS: Mapping[Scale, Drawing] = {
    "spans": Drawing(spans, shows_the_text=True),
    "boxes": Drawing(boxes, colours_answers=True),
}
