"""Agreement over time: lines in their interval bands, and a grid of people by period."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from agreement.core.markers import Marker
from agreement.core.phrases import count, figure, span
from agreement.report.colours import BLUE, GREY, ORANGE, translucent
from agreement.report.figures.canvas import MARGIN, Figure, canvas, safe, ticks
from agreement.report.figures.heatmaps import write_in_cells
from agreement.review.trends.periods import By, last_day, period_name

_MOST_TICKS, _MOST_DOTS, _MOST_COLUMNS_WITH_NUMBERS = 12, 27, 27
# More are slow to draw, and nobody reads them. Pointing at a cell gives its figure.
_MOST_NUMBERS = 400
_PANEL_HEIGHT, _PANEL_GAP = 150, 66
# How far from the team's usual figure a cell of the grid has its full colour.
_FULL_COLOUR = 0.35


def team_line(
    periods: pd.DataFrame,
    by: By = "week",
    *,
    target: float | None = None,
    markers: Iterable[Marker] = (),
    height: int = 320,
    most_ticks: int = _MOST_TICKS,
) -> Figure:
    """From a table with start, items, value, low and high. Markers outside its periods are left off."""
    starts = list(periods["start"])
    chart = canvas(height, hovermode="x", xaxis=_time_axis(starts, by, most_ticks), yaxis=_value_axis(periods))
    chart.add_traces(_line(periods, by, BLUE))
    if target is not None:
        chart.add_hline(target, line={"color": GREY, "dash": "dash", "width": 1.5})
        words = f"target {figure(target)}"
        chart.add_annotation(x=1, xref="paper", xanchor="left", y=target, text=words, showarrow=False)
        chart.update_layout(margin={"r": 80})
    for place, (day, names) in enumerate(_by_day(markers, starts, by).items()):
        chart.add_shape(_upright(day))
        is_late = day - starts[0] > 0.75 * (starts[-1] - starts[0])
        chart.add_annotation(
            x=day,
            xanchor="right" if is_late else "left",
            y=1,
            yref="paper",
            yanchor="top",
            # Neighbours take turns on three lines, so that their names do not collide.
            yshift=-8 - 18 * (place % 3),
            borderpad=4,
            text=safe(", ".join(names), 32),
            showarrow=False,
        )
    return chart


def class_lines(
    classes: pd.DataFrame, colours: Mapping[str, str], starts: Sequence[date], by: By, markers: Iterable[Marker] = ()
) -> Figure:
    """A small chart for each label in `colours`, all on one scale. `classes` is as for `team_line`, with a label."""
    across = 2 if len(colours) in (1, 2, 4) else 3
    down = math.ceil(len(colours) / across)
    height = down * (_PANEL_HEIGHT + _PANEL_GAP)
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.14}
    grid["ygap"] = _PANEL_GAP / (_PANEL_HEIGHT + _PANEL_GAP)
    time_axis, value_axis = _time_axis(starts, by, 3), _value_axis(classes) | {"dtick": 0.5}
    days, shapes, titles = _by_day(markers, starts, by), [], []
    axes: dict[str, Any] = {}
    lines = []
    for place, (label, colour) in enumerate(colours.items()):
        panel = str(place + 1) if place else ""
        axes |= {f"xaxis{panel}": time_axis, f"yaxis{panel}": value_axis}
        lines += _line(classes[classes["label"] == label], by, colour, panel)
        shapes += [_upright(day, panel) for day in days]
        corner = {"x": 0, "xref": f"x{panel} domain", "xanchor": "left", "y": 1, "yref": f"y{panel} domain"}
        titles.append({**corner, "yanchor": "bottom", "text": f"<b>{safe(label, 36)}</b>", "showarrow": False})
    margin = MARGIN | {"t": 28}
    chart = canvas(height, hovermode="x", grid=grid, margin=margin, shapes=shapes, annotations=titles, **axes)
    return chart.add_traces(lines)


def person_grid(
    people: pd.DataFrame,
    names: Sequence[str],
    starts: Sequence[date],
    by: By,
    *,
    usual: float,
    fewest: int,
    changes: Mapping[str, date],
) -> Figure:
    """Orange is under the `usual` figure and blue over it. Cells of under `fewest` items are grey.

    A frame runs from the date of each person's change to the end.
    """
    people = people[people["annotator"].isin(names) & people["start"].isin(starts)]
    cells = (
        pd.Index(names).get_indexer(pd.Index(people["annotator"])),
        pd.Index(starts).get_indexer(pd.Index(people["start"])),
    )
    shape = len(names), len(starts)
    values, is_thin = np.full(shape, np.nan), np.zeros(shape, dtype=bool)
    is_thin[cells] = (people["items"] < fewest) | people["value"].isna()
    values[cells] = people["value"]
    values[is_thin] = np.nan
    hover = np.full(shape, "", dtype=object)
    escaped = {name: safe(name, 40) for name in names}
    hover[cells] = [f"{escaped[one['annotator']]}<br>{_hover(one, by)}" for one in people.to_dict("records")]

    step = math.ceil(len(starts) / _MOST_TICKS)
    days = {"tickvals": list(range(0, len(starts), step)), "ticktext": _tick_texts(starts[::step], by), "side": "top"}
    chart = canvas(
        50 + 30 * len(names), xaxis=ticks([""] * len(starts), 1) | days, yaxis=ticks(names, 28, downwards=True)
    )
    common = {"showscale": False, "xgap": 2, "ygap": 2, "hovertext": hover, "hoverinfo": "text", "hoverongaps": False}
    grey = [[end, translucent(GREY, 0.16)] for end in (0, 1)]
    chart.add_heatmap(z=np.where(is_thin, 0, np.nan), colorscale=grey, **common)
    scale = [
        [0, translucent(ORANGE, 0.8)],
        [0.5, translucent(ORANGE, 0.1)],
        [0.501, translucent(BLUE, 0.1)],
        [1, translucent(BLUE, 0.7)],
    ]
    chart.add_heatmap(z=values, zmin=usual - _FULL_COLOUR, zmax=usual + _FULL_COLOUR, colorscale=scale, **common)
    if len(starts) <= _MOST_COLUMNS_WITH_NUMBERS and np.isfinite(values).sum() <= _MOST_NUMBERS:
        texts = np.where(np.isnan(values), "", np.vectorize(figure)(values))
        write_in_cells(chart, texts, 13 if len(starts) < 16 else 10)
    for row, name in enumerate(names):
        if name in changes:
            first = sum(last_day(start, by) < changes[name] for start in starts)
            frame = {"x0": first - 0.5, "x1": len(starts) - 0.5, "y0": row - 0.5, "y1": row + 0.5}
            chart.add_shape(type="rect", line={"color": GREY, "width": 2.5}, **frame)
    return chart


def _line(periods: pd.DataFrame, by: By, colour: str, panel: str = "") -> list[dict[str, Any]]:
    """A dot stands at the middle of its period, so that a marker falls between the dots before it and after it."""
    measured = periods.dropna(subset="value")
    middles = [_middle(start, by) for start in measured["start"]]
    axes = {"xaxis": f"x{panel}", "yaxis": f"y{panel}"}
    band = {
        "x": [*middles, *middles[::-1]],
        "y": [*measured["high"], *measured["low"].iloc[::-1]],
        "mode": "lines",
        "fill": "toself",
        "fillcolor": translucent(colour, 0.2),
        # The band of a single period has no width of its own.
        "line": {"width": 10 if len(measured) == 1 else 0, "color": translucent(colour, 0.2)},
        "hoverinfo": "skip",
    }
    dots = {
        "x": middles,
        "y": list(measured["value"]),
        "mode": "lines+markers" if len(measured) <= _MOST_DOTS else "lines",
        "line": {"color": colour, "width": 2.5},
        "marker": {"size": 7},
        "hovertext": [_hover(one, by) for one in measured.to_dict("records")],
        "hoverinfo": "text",
    }
    return [{"type": "scatter", **trace, **axes} for trace in (band, dots)]


def _hover(row: Mapping[Any, Any], by: By) -> str:
    interval = "" if math.isnan(row["value"]) else f" ({span(row['low'], row['high'])})"
    return f"{figure(row['value'])}{interval}<br>{count(row['items'], 'item')}, {period_name(row['start'], by)}"


def _middle(start: date, by: By) -> str:
    """As text, which Plotly copies far faster than a time."""
    return (datetime.combine(start, time()) + (last_day(start, by) + timedelta(1) - start) / 2).isoformat()


def _time_axis(starts: Sequence[date], by: By, most_ticks: int) -> dict[str, Any]:
    axis = {"type": "date", "automargin": True, "showgrid": False, "tickangle": 0}
    if not starts:
        return axis
    first, end = starts[0], last_day(starts[-1], by) + timedelta(1)
    named = [first]
    for start in starts:
        if start - named[-1] >= (end - first) / most_ticks:
            named.append(start)
    middles = [_middle(start, by) for start in named]
    return axis | {"range": [first, end], "tickvals": middles, "ticktext": _tick_texts(named, by)}


def _tick_texts(starts: Sequence[date], by: By) -> list[str]:
    """The year is given once, and again where it changes."""
    texts = []
    for place, start in enumerate(starts):
        text = f"{start:%b}" if by == "month" else f"{start.day} {start:%b}"
        is_new_year = place == 0 or start.year != starts[place - 1].year
        texts.append(f"{text} {start.year}" if is_new_year else text)
    return texts


def _value_axis(periods: pd.DataFrame) -> dict[str, Any]:
    """From 0 to 1, so that a wobble does not look like a cliff, and further down for negative values."""
    lowest = min([0, *periods["value"].dropna()])
    return {"range": [lowest - 0.03, 1.03], "dtick": 0.2, "tickformat": ".1f", "automargin": True, "zeroline": False}


def _by_day(markers: Iterable[Marker], starts: Sequence[date], by: By) -> dict[date, list[str]]:
    names = defaultdict(list)
    for marker in sorted(markers):
        if starts and starts[0] <= marker.date <= last_day(starts[-1], by):
            names[marker.date].append(marker.name)
    return names


def _upright(day: date, panel: str = "") -> dict[str, Any]:
    ends = {"x0": day, "x1": day, "xref": f"x{panel}", "y0": 0, "y1": 1, "yref": f"y{panel} domain"}
    return {"type": "line", **ends, "line": {"color": GREY, "dash": "dot", "width": 2}}
