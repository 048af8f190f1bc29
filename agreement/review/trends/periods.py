"""The calendar: which day, week or month each item belongs to."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, get_args

import numpy as np

from agreement.core.arrays import Floats, Ints, renumbered
from agreement.core.errors import InputError
from agreement.core.period import DAY, day_of
from agreement.core.phrases import listing
from agreement.core.ratings import Ratings
from agreement.core.study import Study

By = Literal["day", "week", "month"]
PERIODS: tuple[By, ...] = get_args(By)
_FIRST_MONDAY = 4


def refuse_other_periods(by: str) -> None:
    if by not in PERIODS:
        raise InputError(f"A trend goes by {listing(PERIODS, joiner='or')}, not by {by!r}.")


def first_days(ratings: Ratings, by: str) -> Floats:
    """For each item, the first day of the period of its last rating, in days since 1970 (UTC). NaN if undated."""
    refuse_other_periods(by)
    days = np.floor(ratings.item_times / DAY)
    is_dated = np.isfinite(days)
    whole = days[is_dated].astype(np.int64)
    if by == "week":
        days[is_dated] = whole - (whole - _FIRST_MONDAY) % 7
    elif by == "month":
        days[is_dated] = whole.astype("datetime64[D]").astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return days


def periods_of(ratings: Ratings, by: str) -> tuple[list[date], Ints]:
    """The first day of each period that has an item, and each item's place among them. Undated items come last."""
    days = first_days(ratings, by)
    is_dated = np.isfinite(days)
    if not is_dated.any():
        return [], np.zeros(len(days), dtype=np.int64)
    earliest = int(days[is_dated].min())
    offsets, places = renumbered(days[is_dated].astype(np.int64) - earliest)
    codes = np.full(len(days), len(offsets))
    codes[is_dated] = places
    return [day_of((earliest + offset) * DAY) for offset in offsets.tolist()], codes


def period_name(start: date, by: By) -> str:
    """Such as `the week of 2026-03-02`."""
    return {"day": f"{start}", "week": f"the week of {start}", "month": f"{start:%B %Y}"}[by]


def last_day(start: date, by: By) -> date:
    days = {"day": 1, "week": 7, "month": monthrange(start.year, start.month)[1]}[by]
    return start + timedelta(days - 1)


def split(study: Study, codes: Ints, n_parts: int) -> Iterator[Study]:
    """A study of the items with each code below `n_parts`. It sorts once, so many parts cost no more than few."""
    codes = codes.astype(np.min_scalar_type(n_parts))
    items, ratings = (
        np.split(np.argsort(each, kind="stable"), np.cumsum(np.bincount(each, minlength=n_parts)))
        for each in (codes, codes[study.ratings.item_codes])
    )
    for code in range(n_parts):
        yield Study(
            study.name, study.ratings.taken(ratings[code]), study.item_details.taken(items[code]), study.provenance
        )
