"""A vendor's deliveries as a table, and in sentences."""

from collections.abc import Mapping, Sequence

import pandas as pd

from agreement.core.phrases import count, listing, shorten
from agreement.project.delivery import Delivery
from agreement.project.scorecard import Attempt

_OF_A_RECORD = {"items": "items", "error": "error_rate", "low": "low", "high": "high", "checked": "checked"}
_MOST_NAMED = 2


def called(delivery: Delivery) -> str:
    return f"the delivery of {delivery.export.date} from {shorten(delivery.vendor, 40)}"


def what_waits(waiting: Sequence[Delivery]) -> str:
    if not waiting:
        return "No delivery needs attention."
    if len(waiting) > _MOST_NAMED:
        statuses = pd.Series([one.status for one in waiting]).value_counts(sort=False)
        return (
            f"{len(waiting):,} deliveries need attention: {listing(f'{n:,} {name}' for name, n in statuses.items())}."
        )
    said = listing(f"{called(one)} is {one.status}" for one in waiting)
    return f"{said[0].upper()}{said[1:]}."


def first_time_record(cards: Mapping[str, Sequence[Attempt]]) -> str:
    """Of the lots whose first attempt was accepted or rejected."""
    parts = []
    for vendor, attempts in cards.items():
        firsts = [one.delivery.status for one in attempts if one.number == 1]
        if judged := firsts.count("accepted") + firsts.count("rejected"):
            parts.append(f"{firsts.count('accepted'):,} of {count(judged, 'lot')} from {shorten(vendor, 40)}")
    return f"Accepted at the first attempt: {listing(parts)}." if parts else ""


def latest_error(attempts: Sequence[Attempt]) -> str:
    for delivery in reversed([one.delivery for one in attempts]):
        if (record := delivery.record) and record.measured_by:
            bounds = f"{record.low:.1%} to {record.high:.1%}"
            rate = bounds if record.error is None else f"about {record.error:.1%} ({bounds})"
            source = "its audit" if record.measured_by == "audit" else "its gold items"
            return f"By {source}, {rate} of the labels delivered on {delivery.export.date} are wrong."
    return "No audit or gold has measured its errors yet."


def delivery_table(attempts: Sequence[Attempt]) -> pd.DataFrame:
    """In order of time."""
    columns = ["vendor", "date", "delivery", "verdict", "lot", "attempt", "items"]
    columns += ["error_rate", "low", "high", "measured_by", "checked", "clauses_not_met"]
    numbers = dict.fromkeys(("error_rate", "low", "high"), "float64") | dict.fromkeys(("items", "checked"), "Int64")
    return pd.DataFrame(map(_row, attempts), columns=columns).astype(numbers)


def _row(attempt: Attempt) -> dict[str, object]:
    delivery, record = attempt.delivery, attempt.delivery.record
    return {
        "vendor": delivery.vendor,
        "date": delivery.export.date,
        "delivery": delivery.export.name,
        "verdict": delivery.status.capitalize(),
        "lot": attempt.lot,
        "attempt": attempt.number,
        "measured_by": (record.measured_by or "").capitalize() if record else "",
        "clauses_not_met": listing(record.unmet, 4) if record else "",
        **{column: getattr(record, name, None) for name, column in _OF_A_RECORD.items()},
    }
