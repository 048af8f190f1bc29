"""Estimates as dots on their intervals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from agreement.core.estimate import Estimate
from agreement.core.phrases import figure as two_decimals
from agreement.measures.bands import BANDS, Bands
from agreement.report.colours import BLUE, GREY, translucent
from agreement.report.figures.canvas import MARGIN, Figure, canvas, safe, ticks


def _points(estimates: Sequence[Estimate], colours: Sequence[str], hover: Sequence[str], size: int = 11) -> list[Any]:
    """A dot for each estimate, on a line for its interval."""
    # Each trace costs time here and in the browser, so a colour's lines are one trace with gaps.
    ends: dict[str, list[tuple[float | None, int | None]]] = defaultdict(list)
    for row, (one, colour) in enumerate(zip(estimates, colours, strict=True)):
        ends[colour] += [(one.low, row), (one.high, row), (None, None)]
    lines = [
        {
            "type": "scatter",
            "x": [x for x, _ in own],
            "y": [y for _, y in own],
            "mode": "lines",
            "line": {"color": colour, "width": 3},
            "hoverinfo": "skip",
        }
        for colour, own in ends.items()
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
    chart = canvas(
        70 + 30 * len(rows),
        xaxis={"range": _value_range(estimates), "showgrid": True, "dtick": 0.2, "automargin": True},
        yaxis=ticks(list(rows), 40, downwards=True),
        yaxis2={
            **ticks([one.with_interval for one in estimates], 40, downwards=True),
            "overlaying": "y",
            "side": "right",
        },
        **(_overall_line(overall.value) if overall and not overall.undefined else {}),
    )
    chart.add_traces(_points(estimates, colours, [f"{safe(name)}: {one.with_interval}" for name, one in rows.items()]))
    chart.add_scatter(yaxis="y2")  # an axis is drawn only if a trace uses it
    return chart


def _overall_line(value: float) -> dict[str, Any]:
    """The layout for it, with room above for its name."""
    line = {"color": GREY, "dash": "dash", "width": 1.5}
    name = {"x": value, "y": 1, "yref": "paper", "yanchor": "bottom", "text": f"overall {two_decimals(value)}"}
    return {
        "shapes": [{"type": "line", **_upright(value, value), "line": line}],
        "annotations": [{**name, "showarrow": False}],
        "margin": MARGIN | {"t": 24},
    }


def _upright(left: float, right: float) -> dict[str, Any]:
    """The place of a shape of full height. Plotly's `add_vline` and `add_vrect` check all earlier shapes again."""
    return {"x0": left, "x1": right, "xref": "x", "y0": 0, "y1": 1, "yref": "y domain"}


def table_plot(table: pd.DataFrame, colours: Sequence[str], overall: Estimate | None = None) -> Figure:
    """From a table with the columns value, low and high, by name."""
    rows = {
        str(name): Estimate(
            name="",
            title="",
            items=0,
            confidence=0,
            value=value,
            low=low,
            high=high,
            undefined="undefined" if np.isnan(value) else None,
        )
        for name, (value, low, high) in zip(table.index, table[["value", "low", "high"]].to_numpy(float), strict=True)
    }
    return interval_plot(rows, colours, overall)


def lean_plot(table: pd.DataFrame, colours: Sequence[str]) -> Figure:
    """As `table_plot`, for differences, which lie on either side of 0."""
    reach = 1.1 * max(table[["low", "high"]].abs().to_numpy().max(), 0.01)
    chart = table_plot(table, colours).update_xaxes(range=[-reach, reach], dtick=None, tickmode="auto")
    return chart.add_vline(0, line={"color": GREY, "width": 1.5})


def band_strip(headline: Estimate, bands: Bands) -> Figure:
    """The headline and its interval, laid over the bands."""
    left, _ = _value_range([headline])
    left = 0 if left >= -0.02 else min(left, -0.15)
    floors = [max(floor, left) for floor, _ in bands.floors]
    # A convention's band from 0.61 starts where the one up to 0.60 ends.
    is_convention = bands in BANDS.values()
    edges = [round(edge, 1) if is_convention and edge > 0 and round(edge * 100) % 10 == 1 else edge for edge in floors]
    edges.append(1)
    shades, words = [], []
    for step, (_, word) in enumerate(bands.floors):
        start, end = edges[step : step + 2]
        if start < end:
            fill = {"fillcolor": translucent(GREY, 0.08 + 0.24 * step / len(floors)), "line": {"width": 0}}
            shades.append({"type": "rect", **_upright(start, end), **fill, "layer": "below"})
            words.append({"x": (start + end) / 2, "y": 0.95, "text": word, "showarrow": False})
    chart = canvas(
        92,
        xaxis={
            "range": [left - 0.01, 1.01],
            "tickvals": [edge for edge in edges if edge >= 0],
            "automargin": True,
            "zeroline": False,
        },
        yaxis={"range": [-0.7, 1.5], "visible": False},
        shapes=shades,
        annotations=words,
    )
    return chart.add_traces(_points([headline], [BLUE], [headline.with_interval], size=15))
