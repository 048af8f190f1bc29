"""Segments on a timeline, with a lane for each person."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from html import escape

import numpy as np

from agreement.core.items import LENGTH
from agreement.core.kind import Part
from agreement.core.phrases import natural_key, shorten
from agreement.report.colours import GREY, translucent
from agreement.review.disagreements import ItemVotes
from agreement.ui.views.keys import MOST_ANSWERS

# A long recording scrolls, so that its usual segment is about this many rem wide.
_USUAL_WIDTH, _WIDEST, _NARROWEST = 2.5, 2000, 40
_REM_A_TICK, _ROW, _MOST_ROWS = 7, 1.3, 4
_MOST_IN_THE_LEGEND = 12
# A time between these counts from 1970.
_DATES = (5e8, 5e9)
STYLE = """
.item .timeline {overflow-x: auto; margin: .3rem 0 .5rem; font-size: .75rem; line-height: 1.2rem}
.item .timeline > div {display: flex; margin-bottom: 3px}
.item .timeline b {flex: 0 0 8rem; position: sticky; left: 0; z-index: 1; backdrop-filter: blur(9px); overflow: hidden;
    white-space: nowrap; text-overflow: ellipsis; padding-right: .4rem}
.item .timeline .lane {position: relative; flex: 1; background: #8881}
.item .timeline .axis {position: relative; flex: 1; height: 1.2rem; opacity: .75; overflow: hidden}
.item .timeline span {position: absolute; box-sizing: border-box; height: 1.2rem; min-width: 2px; overflow: hidden;
    white-space: nowrap; text-indent: 3px; border-left: 2px solid #8888}
"""


def markup(item: ItemVotes, keys: Mapping[str, str], colours: Mapping[str, str]) -> str:
    if not (every := [mark for answer in keys for mark in item.marks[answer]]):
        return ""
    start, end = _extent(every, item.metadata.get(LENGTH, ""))
    usual = float(np.median([mark[1] - mark[0] for mark in every]))
    width = min(_USUAL_WIDTH * (end - start) / usual, 2 * _USUAL_WIDTH * len(every) / len(keys), _WIDEST)
    width = width if width > 1.5 * _NARROWEST else 0
    lanes = [(name, _lane(item.marks[answer], start, end, colours)) for name, answer in _people(item, keys)]
    lanes.append(("", _axis(start, end, max(width, _NARROWEST) / _REM_A_TICK)))
    rows = (
        f'<div style="min-width: {width:.0f}rem"><b title="{escape(name)}">{escape(shorten(name, 40))}</b>{lane}</div>'
        for name, lane in lanes
    )
    hint = f'<div class="about">Scroll sideways for the rest, up to {_time(end)}.</div>' if width else ""
    return f'<div class="timeline" tabindex="0">{"".join(rows)}</div>{_legend(every, colours)}{hint}'


def _legend(marks: Sequence[Part], colours: Mapping[str, str]) -> str:
    """A short segment has no room for its label."""
    labels = sorted({mark[-1] for mark in marks}, key=natural_key)[:_MOST_IN_THE_LEGEND]
    keys = (
        f'<span style="color: {colours.get(label, GREY)}">■</span> {escape(shorten(label, 30))}' for label in labels
    )
    return f'<div class="about">{" &ensp; ".join(keys)}</div>'


def _people(item: ItemVotes, keys: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each lane's name and answer."""
    if item.is_anonymous or not item.votes:
        return [(f"Answer {key}", answer) for answer, key in keys.items()]
    lanes = [
        (f"{key} {name}", answer)
        for answer, key in keys.items()
        for name in sorted(item.votes[answer], key=natural_key)
    ]
    return lanes[:MOST_ANSWERS]


def _extent(marks: Sequence[Part], length: str) -> tuple[float, float]:
    start, end = min(mark[0] for mark in marks), max(mark[1] for mark in marks)
    known = float(length) if length.replace(".", "", 1).isdecimal() else 0
    return min(start, 0) if known or start < end / 2 else start, max(end, known)


def _lane(marks: Sequence[Part], start: float, end: float, colours: Mapping[str, str]) -> str:
    """Segments that overlap go into further rows."""
    bars, reached = [], [-math.inf]
    for low, high, label in marks:
        row = next((row for row, time in enumerate(reached) if time <= low), min(len(reached), _MOST_ROWS - 1))
        reached[row : row + 1] = [high]
        colour = colours.get(label, GREY)
        left, width = (low - start) / (end - start), (high - low) / (end - start)
        place = f"left: {left:.4%}; width: {width:.4%}; top: {row * _ROW:g}rem"
        style = f"{place}; background: {translucent(colour, 0.4)}; border-color: {colour}"
        bars.append(
            f'<span title="{escape(label)}: {_time(low)} to {_time(high)}" style="{style}">{escape(label)}</span>'
        )
    return f'<div class="lane" style="height: {len(reached) * _ROW - 0.1:g}rem">{"".join(bars)}</div>'


def _axis(start: float, end: float, most_ticks: float) -> str:
    rough = (end - start) / most_ticks
    step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10 ** math.floor(math.log10(rough))) >= rough)
    ticks = np.arange(math.ceil(start / step), math.ceil(end / step)) * step
    spans = (f'<span style="left: {(tick - start) / (end - start):.4%}">{_time(tick)}</span>' for tick in ticks)
    return f'<div class="axis">{"".join(spans)}</div>'


def _time(time: float) -> str:
    if _DATES[0] < time < _DATES[1]:
        return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M}"
    return f"{round(time, 3):.15g}"
