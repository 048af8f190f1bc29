"""A summary for a manager that prints on one A4 page: the figure, the trend, three findings and what is being done."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from agreement.core.markers import Marker
from agreement.core.period import days_of
from agreement.core.phrases import count, shorten
from agreement.project.progress import Progress
from agreement.report.as_html import rendered
from agreement.report.reviews import Report
from agreement.review.advice import SAMPLING_STATEMENTS
from agreement.review.trends.trend import trend_of

_MOST_FINDINGS, _MOST_MARKERS, _MOST_DATES = 3, 3, 7
_WIDTH, _HEIGHT = 620, 130
_WEEK = timedelta(days=7)


@dataclass(frozen=True)
class _Drawing:
    """Places weeks and figures in the chart, which is plain SVG so that the page needs no script."""

    weeks: pd.DataFrame

    def x(self, day: date) -> float:
        first, last = self.weeks["start"].iloc[0], self.weeks["start"].iloc[-1]
        return round(float(_WIDTH * (day - first) / (last + _WEEK - first)), 1)

    def y(self, value: float) -> float:
        lowest = min(0, self.weeks["value"].min())
        return round(float(_HEIGHT * (1 - max(value, lowest)) / (1 - lowest)), 1)

    def points(self, column: str) -> list[tuple[float, float]]:
        middles = [(self.x(start) + self.x(start + _WEEK)) / 2 for start in self.weeks["start"]]
        return list(zip(middles, map(self.y, self.weeks[column]), strict=True))

    @property
    def dates(self) -> list[tuple[float, date]]:
        step = -(-len(self.weeks) // _MOST_DATES)
        return [(x, start) for (x, _), start in zip(self.points("value"), self.weeks["start"], strict=True)][::step]


def one_page(report: Report, progress: Progress) -> str:
    (summary,) = report.summaries
    days = days_of(summary.study)
    trend = trend_of(summary.analysis) if days else None
    weeks = trend.periods.dropna(subset="value") if trend else pd.DataFrame()
    # A pseudonymised report has no title, and a marker may name someone.
    markers = [one if report.title else Marker(one.date, "A change") for one in progress.markers]
    markers = [one for one in markers if days.end and one.date <= days.end + _WEEK][-_MOST_MARKERS:]
    return rendered(
        "summary",
        title=report.title,
        summary=summary,
        days=days,
        trend=trend,
        drawing=_Drawing(weeks) if len(weeks) > 1 else None,
        width=_WIDTH,
        height=_HEIGHT,
        markers=markers,
        findings=summary.findings[:_MOST_FINDINGS],
        being_done=_being_done(progress, markers),
        sampling=SAMPLING_STATEMENTS[summary.study.sampling],
    )


def _being_done(progress: Progress, markers: Sequence[Marker]) -> list[str]:
    lines = [f"{shorten(one.name, 70)}, from {one.date}." for one in markers]
    if progress.disputed:
        lines.append(f"Decided so far: {progress.decided:,} of {count(progress.disputed, 'disputed item')}.")
    if progress.for_another_look:
        lines.append(
            f"Waiting for another look, as their items changed: {count(progress.for_another_look, 'decision')}."
        )
    return lines
