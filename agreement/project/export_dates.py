"""When an export was made, and when its ratings were given."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np

from agreement.core.arrays import Floats
from agreement.core.errors import InputError
from agreement.core.period import as_date, day_of
from agreement.ingest.reading import Reading
from agreement.ingest.values.times import dates_of, is_day_first

EARLIEST, LATEST = date(1990, 1, 1), date(2100, 1, 1)
_DATE_IN_A_NAME = re.compile(r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)")


@dataclass(frozen=True, eq=False)
class Dating:
    """`source` says how the export's date was found, unless it was given. `times` has an entry for each answer."""

    day: date
    source: str
    times: Floats | None
    day_first: bool | None
    warnings: tuple[str, ...]

    @property
    def last_rated(self) -> float | None:
        return None if self.times is None else float(np.nanmax(self.times))


def dating_of(reading: Reading, given: date | None, day_first: bool | None) -> Dating:
    """`day_first` is how the project's other exports write dates. It settles only what this one leaves open."""
    merged, warnings = reading.merged, list[str]()
    times, own_order = None, None
    if "time" in merged.answers:
        times = dates_of(merged.answers["time"], warnings, merged.export.typed, day_first=day_first)
        own_order = is_day_first(merged.answers["time"])
    named = sorted(set(_dates_in_names(reading)))
    day, source = (possible_date(given), "") if given else _likely_date(named, times)
    if times is None and named[1:]:
        warnings.append(
            f"Files dated {named[0]} to {named[-1]} were added as one export, so their ratings share one date. "
            "To tell the weeks apart, add each week's files on their own."
        )
    return Dating(day, source, times, own_order, tuple(warnings))


def possible_date(given: date | str) -> date:
    if not EARLIEST <= (day := as_date(given)) <= LATEST:
        raise InputError(f"An export cannot be dated {day}. Give a date from {EARLIEST.year} to {LATEST.year}.")
    return day


def _likely_date(named: list[date], times: Floats | None) -> tuple[date, str]:
    """Correcting a label often leaves its time as it was, so a later date in the name is the better guide."""
    if times is not None:
        last_rated = day_of(float(np.nanmax(times)))
        named = [day for day in named if last_rated < day <= date.today()]
        if not named:
            return last_rated, "the day of its last rating"
    if named:
        return named[-1], "the date in its name"
    return date.today(), "today, since nothing in it gives a date"


def _dates_in_names(reading: Reading) -> Iterator[date]:
    """The last in each file's name, which for a range is its end."""
    for name in (reading.files.name, *(source.name for source in reading.files.sources)):
        days = []
        for parts in _DATE_IN_A_NAME.findall(name):
            with suppress(ValueError):
                days.append(date(*map(int, parts)))
        yield from sorted(days)[-1:]
