"""A synthetic team over eight weeks. A new guideline helps in the third, and one person slips from the seventh."""

import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import pandas as pd

from agreement.core.markers import Marker
from agreement.examples.batches import EXAMPLES

NAME, TARGET = "Example: support team", 0.8
_FIRST_MONDAY, _WEEKS, _ITEMS = date(2026, 3, 2), 8, 200
_NEW_GUIDELINE, _SLIP = 2, 6
MARKER = Marker(_FIRST_MONDAY + timedelta(weeks=_NEW_GUIDELINE), "Guideline v2")


def weekly_exports() -> Iterator[tuple[str, bytes]]:
    """Each holds everything so far, as a tool's export does."""
    tickets, weeks = replace(EXAMPLES[0], items=_ITEMS, days=5), []
    is_blurred = {"billing": 0.5, "refund": 0.5}
    settled = tuple(
        replace(kind, votes={"billing": 0.9, "refund": 0.1}) if kind.votes == is_blurred else kind
        for kind in tickets.kinds
    )
    for week in range(_WEEKS):
        kinds = tickets.kinds if week < _NEW_GUIDELINE else settled
        own = replace(tickets, kinds=kinds, guessing={4: 0.45} if week >= _SLIP else {})
        ratings = pd.read_csv(io.BytesIO(own.csv(seed=week)), parse_dates=["time"]).drop(columns="seconds")
        ratings["item"] += week * _ITEMS
        ratings["time"] += timedelta(weeks=week)
        weeks.append(ratings)
        friday = _FIRST_MONDAY + timedelta(weeks=week, days=4)
        yield f"synthetic-tickets-{friday}.csv", pd.concat(weeks).to_csv(index=False).encode()
