"""Plotly figures.

Axes are positions with escaped tick text, so a label is never read as a number, a date or markup.
"""

import html
import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from agreement.measures.bands import Bands
from agreement.measures.estimates import Estimate
from agreement.phrases import figure as two_decimals
from agreement.phrases import shorten
from agreement.report.colours import BLUE, GREY, ORANGE, translucent

Figure: TypeAlias = go.Figure
_MOST_LABELS_WITH_NUMBERS = 24


def _text(name: str, width: int = 120) -> str:
    return html.escape(shorten(name, width), quote=False)


def _ticks(names: Sequence[str], width: int, *, downwards: bool = False) -> dict[str, Any]:
    ends = [-0.5, len(names) - 0.5]
    return {
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": [_text(name, width) for name in names],
        "range": ends[::-1] if downwards else ends,
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }


def _canvas(height: int, **layout: Any) -> Figure:
    defaults = {"margin": {"l": 8, "r": 16, "t": 8, "b": 8}, "showlegend": False, "dragmode": False}
    return go.Figure(layout={"height": height, **defaults, **layout})


def _points(estimates: Sequence[Estimate], colours: Sequence[str], hover: Sequence[str], size: int = 11) -> list[Any]:
    """A dot for each estimate, on a line for its interval."""
    lines = [
        go.Scatter(
            x=[one.low, one.high], y=[row, row], mode="lines", line={"color": colour, "width": 3}, hoverinfo="skip"
        )
        for row, (one, colour) in enumerate(zip(estimates, colours, strict=True))
    ]
    dots = go.Scatter(
        x=[one.value for one in estimates],
        y=list(range(len(estimates))),
        mode="markers",
        marker={"color": list(colours), "size": size},
        hovertext=list(hover),
        hoverinfo="text",
        cliponaxis=False,
    )
    return [*lines, dots]


def _value_range(estimates: Sequence[Estimate]) -> list[float]:
    """From 0 to 1, and further left for negative values. An interval's far tail may run off the edge."""
    defined = [one for one in estimates if not one.undefined]
    return [min([0, *(max(one.low, min(-1, one.value)) for one in defined)]) - 0.02, 1.02]


def interval_plot(rows: Mapping[str, Estimate], colours: Sequence[str], overall: Estimate | None = None) -> Figure:
    estimates = list(rows.values())
    chart = _canvas(
        70 + 30 * len(rows),
        xaxis={"range": _value_range(estimates), "showgrid": True, "dtick": 0.2, "automargin": True},
        yaxis=_ticks(list(rows), 40, downwards=True),
        yaxis2={
            **_ticks([one.with_interval for one in estimates], 40, downwards=True),
            "overlaying": "y",
            "side": "right",
        },
    )
    chart.add_traces(_points(estimates, colours, [f"{_text(name)}: {one.with_interval}" for name, one in rows.items()]))
    chart.add_scatter(yaxis="y2")  # an axis is drawn only if a trace uses it
    if overall and not overall.undefined:
        chart.add_vline(overall.value, line={"color": GREY, "dash": "dash", "width": 1.5})
        chart.add_annotation(
            x=overall.value,
            y=1,
            yref="paper",
            yanchor="bottom",
            showarrow=False,
            text=f"overall {two_decimals(overall.value)}",
        )
        chart.update_layout(margin={"t": 24})
    return chart


def band_strip(headline: Estimate, bands: Bands) -> Figure:
    """The headline and its interval, laid over the conventional bands."""
    left, _ = _value_range([headline])
    left = 0 if left >= -0.02 else min(left, -0.15)
    floors = [max(floor, left) for floor, _ in bands.floors]
    edges = [*(edge if edge <= 0 else round(edge, 1) if round(edge * 100) % 10 == 1 else edge for edge in floors), 1]
    chart = _canvas(
        92,
        xaxis={
            "range": [left - 0.01, 1.01],
            "tickvals": [edge for edge in edges if edge >= 0],
            "automargin": True,
            "zeroline": False,
        },
        yaxis={"range": [-0.7, 1.5], "visible": False},
    )
    for step, (_, word) in enumerate(bands.floors):
        if edges[step] < edges[step + 1]:
            shade = translucent(GREY, 0.08 + 0.24 * step / len(floors))
            chart.add_vrect(
                edges[step], edges[step + 1], fillcolor=shade, line_width=0, layer="below", exclude_empty_subplots=False
            )
            chart.add_annotation(x=(edges[step] + edges[step + 1]) / 2, y=0.95, text=word, showarrow=False)
    return chart.add_traces(_points([headline], [BLUE], [headline.with_interval], size=15))


def label_mix(counts: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    """A bar for each row of `counts`, split by label."""
    totals = counts.sum(axis=1)
    chart = _canvas(
        90 + 28 * len(counts) + 20 * math.ceil(len(counts.columns) / 4),
        barmode="stack",
        bargap=0.3,
        showlegend=True,
        legend={
            "orientation": "h",
            "traceorder": "normal",
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        uniformtext={"minsize": 11, "mode": "hide"},
        xaxis={"range": [0, 1], "tickformat": ".0%", "automargin": True},
        yaxis=_ticks([f"{shorten(str(name), 26)} ({total:,})" for name, total in totals.items()], 44, downwards=True),
    )
    for label, uses in counts.items():
        shares = (uses / totals).to_numpy()
        chart.add_bar(
            x=shares,
            y=list(range(len(counts))),
            orientation="h",
            name=_text(str(label), 28),
            marker={"color": colours.get(str(label), GREY)},
            text=[f"{share:.0%}" if share >= 0.05 else "" for share in shares],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hovertext=[f"{_text(str(name))}: {_text(str(label))}, {number:,} ratings" for name, number in uses.items()],
            hoverinfo="text",
        )
    return chart


def heatmap(
    values: pd.DataFrame, titles: tuple[str, str], *, shares: bool = False, diagonal: str = BLUE, rest: str = ORANGE
) -> Figure:
    """A square table, with `titles` for its rows and columns. NaN cells are left empty.

    The diagonal and the rest are shaded apart, or a heavy diagonal would wash out all else. A
    heatmap reports no clicks, so invisible markers lie on top: a click gives x and y as positions.
    """
    names, cells = [str(name) for name in values.index], values.to_numpy(dtype=np.float64)
    size, roomy = len(names), len(names) <= _MOST_LABELS_WITH_NUMBERS
    font = {"size": 12 if roomy else 9}
    chart = _canvas(
        150 + (min(56 * size, max(300, 24 * size)) if roomy else 12 * size + 200),
        hovermode="closest",
        hoverdistance=-1,
        clickmode="event+select",
        xaxis={**_ticks(names, 22), "side": "top", "title": {"text": _text(titles[1], 60)}, "tickfont": font},
        yaxis={**_ticks(names, 22, downwards=True), "title": {"text": _text(titles[0], 40)}, "tickfont": font},
    )
    for part, colour in ((np.eye(size, dtype=bool), diagonal), (~np.eye(size, dtype=bool), rest)):
        z = np.where(part, cells, np.nan)
        scale = [[0, translucent(GREY, 0.08)], [1e-9, translucent(colour, 0.12)], [1, translucent(colour, 0.62)]]
        top = np.nan_to_num(z).max() or 1
        chart.add_heatmap(
            z=z, zmin=0, zmax=top, colorscale=scale, showscale=False, hoverinfo="skip", xgap=1 + roomy, ygap=1 + roomy
        )
    rows, columns = np.indices(cells.shape).reshape(2, -1)
    shown = [_cell_text(value, shares) for value in cells.ravel()]
    safe = [_text(name, 60) for name in names]
    if roomy:
        # As annotations, since Plotly fades a trace's own text once one of its points is clicked.
        style = {"showarrow": False, "font": {"size": 15 if size <= 10 else 11, "weight": 600}}
        filled = np.flatnonzero(cells > 0).tolist()
        chart.update_layout(
            annotations=[{"x": at % size, "y": at // size, "text": shown[at], **style} for at in filled]
        )
    return chart.add_scatter(
        x=columns.tolist(),
        y=rows.tolist(),
        mode="markers",
        marker={"symbol": "square", "color": "rgba(0,0,0,0)", "size": 8},
        hovertext=[
            f"{safe[row]} / {safe[column]}: {text or 'hidden'}"
            for row, column, text in zip(rows, columns, shown, strict=True)
        ],
        hoverinfo="text",
    )


def _cell_text(value: float, shares: bool) -> str:
    if math.isnan(value):
        return ""
    if shares:
        return "&lt;1%" if 0 < value < 0.005 else f"{value:.0%}"
    return f"{value:,.0f}"


def outline_cell(chart: Figure, row: int, column: int) -> None:
    chart.add_shape(
        type="rect", x0=column - 0.5, x1=column + 0.5, y0=row - 0.5, y1=row + 0.5, line={"color": GREY, "width": 3}
    )
