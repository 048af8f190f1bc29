"""Agreement before a marker and after it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from agreement.core.caching import once
from agreement.core.markers import Marker
from agreement.core.period import DAY, Period, days_of, seconds_at
from agreement.core.study import Study
from agreement.measures.estimates import Estimator
from agreement.review.analysis import Analysis
from agreement.review.comparison import Comparison, comparison_of
from agreement.review.trends.periods import split

_DAYS_A_SIDE = 28


@dataclass(frozen=True)
class AroundMarker:
    """`before` and `after` are the first and last days that have items, and are empty if there are none."""

    before: Period
    after: Period
    # None unless both sides have shared items.
    comparison: Comparison | None

    def __str__(self) -> str:
        if self.comparison:
            return str(self.comparison)
        return f"There are no shared items {'since' if self.before else 'before'} this marker to compare."


def around(analysis: Analysis, marker: Marker, markers: Collection[Marker]) -> AroundMarker:
    """Each side has its nearest four weeks of work, so that the marker is not credited with an older change.

    It also stops at the neighbouring marker. The marker's own day counts as after it.
    """
    days = _days(marker, markers)
    result: AroundMarker = once(analysis.over_time, days, lambda: _compared(analysis, marker, markers))
    return result


def _days(marker: Marker, markers: Collection[Marker]) -> tuple[date | None, date, date | None]:
    previous = max((one.date for one in markers if one.date < marker.date), default=None)
    following = min((one.date for one in markers if one.date > marker.date), default=None)
    return previous, marker.date, following


def sides_of(study: Study, marker: Marker, markers: Collection[Marker]) -> tuple[Study, Study]:
    """The work before the marker and after it, as `around` takes them."""
    (previous, day, following), times = _days(marker, markers), study.ratings.item_times
    is_in_reach = Period(previous, following and following - timedelta(1)).holds(times)
    is_before, is_after = is_in_reach & (times < seconds_at(day)), is_in_reach & (times >= seconds_at(day))
    # Counted from the nearest work, since exports may be a month apart.
    item_days = np.floor(times / DAY)
    is_before &= item_days > item_days[is_before].max(initial=-np.inf) - _DAYS_A_SIDE
    is_after &= item_days < item_days[is_after].min(initial=np.inf) + _DAYS_A_SIDE
    before, after = split(study, np.select([is_before, is_after], [0, 1], 2), 2)
    return before, after


def _compared(analysis: Analysis, marker: Marker, markers: Collection[Marker]) -> AroundMarker:
    study = analysis.study
    before, after = sides_of(study, marker, markers)
    days = [days_of(part) if part.n_shared_items else Period() for part in (before, after)]
    if not all(days):
        return AroundMarker(days[0], days[1], None)
    sides = Estimator(before, analysis.options), Estimator(after, analysis.options)
    return AroundMarker(days[0], days[1], comparison_of(*sides, study))
