"""A stretch of days, and the part of a study that falls in it."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

import numpy as np

from agreement.core.arrays import Floats, Mask
from agreement.core.errors import InputError
from agreement.core.phrases import count
from agreement.core.study import Study

DAY = 86_400
_EPOCH = date(1970, 1, 1)


def as_date(given: date | str) -> date:
    if isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    try:
        return datetime.strptime(given.strip(), "%Y-%m-%d").date()
    except ValueError as error:
        raise InputError(f"Write a date as year, month and day, such as 2025-03-04, not {given!r}.") from error


def seconds_at(day: date) -> float:
    """When the day begins in UTC, in seconds since 1970."""
    return float((day - _EPOCH).days * DAY)


def day_of(seconds: float) -> date:
    return date.fromordinal(_EPOCH.toordinal() + int(seconds // DAY))


@dataclass(frozen=True)
class Period:
    """Both days are included, and either end may be open. Days are in UTC."""

    start: date | None = None
    end: date | None = None

    def __post_init__(self) -> None:
        if self.start and self.end and self.start > self.end:
            raise InputError(f"The period ends on {self.end}, before it starts on {self.start}.")

    @classmethod
    def of(cls, start: date | str | None, end: date | str | None) -> "Period":
        return cls(as_date(start) if start else None, as_date(end) if end else None)

    def __bool__(self) -> bool:
        return bool(self.start or self.end)

    def __str__(self) -> str:
        if self.start and self.end:
            return f"from {self.start} to {self.end}"
        return f"on or after {self.start}" if self.start else f"on or before {self.end}"

    def holds(self, times: Floats) -> Mask:
        first = seconds_at(self.start) if self.start else -np.inf
        after_last = seconds_at(self.end) + DAY if self.end else np.inf
        return (times >= first) & (times < after_last)


def days_of(study: Study) -> Period:
    """From the first item's day to the last one's. It is empty if nothing is dated."""
    return Period(*map(day_of, study.ratings.time_range or ()))


def latest_weeks(last_day: date, weeks: int) -> Period:
    """So many whole weeks from Monday to Sunday, the last of which holds this day."""
    sunday = last_day + timedelta(days=6 - last_day.weekday())
    return Period(sunday - timedelta(days=7 * weeks - 1), sunday)


def during(study: Study, period: Period) -> Study:
    """An item belongs, with all its ratings, to the day of its last one. Cutting it in two would lose its pairs."""
    if not period:
        return study
    is_inside = period.holds(study.ratings.item_times)
    part = _having(study, is_inside)
    if part is study:
        return study
    control = study.control and _having(study.control, period.holds(study.control.ratings.item_times))
    # A model may have answered long after the people did.
    judged = study.with_models and _having(study.with_models, study.with_models.shares_items_with(part))
    kept = period_in_words(period, part.n_items, study.n_items, int(np.isnan(study.ratings.item_times).sum()))
    # Skips are counted by person alone, so they are unknown for part of the items.
    return replace(part, control=control, with_models=judged).noting(filters=(*study.filters, kept), skips={})


def period_in_words(period: Period, inside: int, items: int, undated: int) -> str:
    kept = f"Filtered to the {inside:,} of {count(items, 'item')} that were last rated {period}."
    return f"{kept} That leaves out {count(undated, 'item')} with no date." if undated else kept


def _having(study: Study, items: Mask) -> Study:
    return study.keep_ratings(items[study.ratings.item_codes])
