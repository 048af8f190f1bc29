"""The public functions that take an Ibis table in place of a study. Ibis is imported only if one is given."""

from datetime import date
from typing import Any, Unpack, cast

from agreement.core.period import Period
from agreement.core.study import Study
from agreement.ingest.options import ReadKeywords
from agreement.ingest.sources.databases import SqlTable, is_ibis_table
from agreement.measures.bands import BandsName, bands_named
from agreement.measures.intervals import IntervalKeywords, IntervalOptions
from agreement.review.analysis import Analysis
from agreement.review.summary import Summary, summary_of
from agreement.review.trends.periods import By
from agreement.review.trends.trend import Trend, trend_of


class Keywords(IntervalKeywords, ReadKeywords, total=False):
    """All but those for the intervals are for an Ibis table alone."""

    start: date | str | None
    end: date | str | None


def summarize(study: Study | Any, *, bands: BandsName = "landis-koch", **options: Unpack[Keywords]) -> Summary:
    """The headline, advice, findings, classes and every coefficient, as the dashboard shows them.

    An Ibis table with a row per rating is added up by its engine. It takes `read`'s keywords, `start` and `end`.

    >>> from agreement import from_counts
    >>> summary = summarize(from_counts([[20, 5], [10, 15]]))
    >>> summary.headline.name, summary.band(summary.headline), summary.advice.action
    ('cohen_kappa', 'fair', 'read_disagreements')
    """
    bands_named(bands)
    return summary_of(_analysis(study, options), bands)


def trend(study: Study | Any, by: By = "week", **options: Unpack[Keywords]) -> Trend:
    """The headline in each "day", "week" or "month", and any lasting change in the team or in one person.

    An item belongs to the day of its last rating, in UTC, and weeks start on Monday. Raises `InputError` if no rating
    has a date. It takes an Ibis table as `summarize` does.
    """
    return trend_of(_analysis(study, options), by)


def _analysis(source: Study | Any, keywords: Keywords) -> Analysis:
    given: dict[str, Any] = dict(keywords)
    if not is_ibis_table(source):
        return Analysis(source, IntervalOptions(**given))
    from agreement.warehouse.reading import TableReading

    options = IntervalOptions(**{name: given.pop(name) for name in IntervalKeywords.__annotations__ if name in given})
    period = Period.of(given.pop("start", None), given.pop("end", None))
    reading = TableReading.of(SqlTable(source), cast(ReadKeywords, given))
    return reading.analysis(reading.only_question, options, period)
