"""The period picker. The period itself lives on the session, so that a link or a page can set it too."""

from datetime import date, timedelta

import streamlit as st

from agreement.core.period import Period, days_of, latest_weeks
from agreement.core.study import Study
from agreement.ui.controls import bound
from agreement.ui.session import session

_ALL, _DATES = "All time", "Choose dates"
_WEEKS = {"Latest week": 1, "Latest 4 weeks": 4, "Latest 13 weeks": 13}
_BY_DATES = "period by dates"
_CALENDAR_MARGIN = timedelta(days=366)


def picker(study: Study) -> Period:
    """Draws nothing if all the items are of one day, or of none."""
    state, days = session(), days_of(study)
    if days.start is None or days.end is None or (days.start == days.end and not state.period):
        return Period()
    named = {_ALL: Period()}
    for title, weeks in _WEEKS.items():
        period = latest_weeks(days.end, weeks)
        if period.start and period.start > days.start:
            named[title] = period
    matching = [title for title, period in named.items() if period == state.period]
    shown = matching[0] if matching and not (state.period and st.session_state.get(_BY_DATES)) else _DATES

    def choose(title: str) -> None:
        st.session_state[_BY_DATES] = title == _DATES
        state.period = named.get(title, state.period or days)

    explanation = "An item belongs to the day of its last rating, in UTC. Weeks start on Monday."
    st.selectbox("Period", [*named, _DATES], help=explanation, **bound("period", shown, choose))
    if shown == _DATES:
        _dates(state.period.start or days.start, state.period.end or days.end, days.start, days.end)
    return state.period


def _dates(start: date, end: date, first: date, last: date) -> None:
    """A day that passes the other end takes that one along."""

    def set_start(day: date | None) -> None:
        session().period = Period(day or first, max(day or first, end))

    def set_end(day: date | None) -> None:
        session().period = Period(min(start, day or last), day or last)

    earliest, latest = min(start, end, first - _CALENDAR_MARGIN), max(start, end, last + _CALENDAR_MARGIN)
    for column, title, day, apply in zip(
        st.columns(2), ("From", "To"), (start, end), (set_start, set_end), strict=True
    ):
        column.date_input(title, min_value=earliest, max_value=latest, format="YYYY-MM-DD", **bound(title, day, apply))
