"""A vendor's error rates over time."""

import pandas as pd

from agreement.acceptance.terms import AuditTerms
from agreement.core.phrases import level
from agreement.report.colours import BLUE, GREY, ORANGE
from agreement.report.figures.canvas import Figure, canvas, safe

# Shape as well as colour tells the verdicts apart.
_LOOKS = {"Accepted": (BLUE, "circle"), "Rejected": (ORANGE, "x")}
_UNSETTLED = (GREY, "diamond")
_MOST_DATES_NAMED = 12


def error_rates(table: pd.DataFrame, audit: AuditTerms | None, highest: float) -> Figure:
    """From `scorecards.delivery_table`. Deliveries are evenly spaced, so that two of one day stay apart."""
    table = table.reset_index(drop=True)
    step = -(-len(table) // _MOST_DATES_NAMED)
    retries = table["attempt"].map(lambda number: f"<br>attempt {number}" if number > 1 else "")
    names = (table["date"].astype(str) + retries).iloc[::step]
    top = 1.08 * max(highest, audit.rejectable_error if audit else 0)
    chart = canvas(
        240,
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
        margin={"l": 8, "r": 110, "t": 28, "b": 8},
        xaxis={"tickvals": list(names.index), "ticktext": list(names), "range": [-0.5, len(table) - 0.5]},
        yaxis={"title": {"text": "Wrong labels"}, "tickformat": ".3~%", "range": [0, top], "automargin": True},
    )
    chart.update_xaxes(automargin=True, showgrid=False, zeroline=False)
    for verdict, rows in table.dropna(subset="high").groupby("verdict"):
        _add(chart, rows, str(verdict))
    if len(table) <= _MOST_DATES_NAMED:
        for place, verdict in table["verdict"][table["high"].isna()].items():
            chart.add_annotation(x=place, y=0.8, yref="paper", text=f"{verdict},<br>no error rate", showarrow=False)
    if audit:
        for name, rate, side in (
            ("Acceptable", audit.acceptable_error, "top"),
            ("Rejectable", audit.rejectable_error, "bottom"),
        ):
            chart.add_hline(rate, line={"color": GREY, "dash": "dash", "width": 1})
            words = f"{name} {level(rate)}"
            chart.add_annotation(x=1, xref="paper", xanchor="left", y=rate, yanchor=side, text=words, showarrow=False)
    return chart


def _add(chart: Figure, rows: pd.DataFrame, verdict: str) -> None:
    colour, symbol = _LOOKS.get(verdict, _UNSETTLED)
    for place, row in rows.iterrows():
        chart.add_scatter(
            x=[place, place],
            y=[row["low"], row["high"]],
            mode="lines",
            line={"color": colour, "width": 3},
            hovertext=_hover(row),
            hoverinfo="text",
            showlegend=False,
        )
    chart.add_scatter(
        x=rows.index,
        y=rows["error_rate"],
        name=verdict,
        mode="markers",
        marker={"color": colour, "symbol": symbol, "size": 12},
        hovertext=[_hover(row) for _, row in rows.iterrows()],
        hoverinfo="text",
        cliponaxis=False,
    )


def _hover(row: "pd.Series[float]") -> str:
    rate = "" if pd.isna(row["error_rate"]) else f"{row['error_rate']:.1%} wrong, "
    return f"{safe(str(row['delivery']))}<br>{rate}{row['low']:.1%} to {row['high']:.1%}"
