"""A trend as text and as JSON."""

from dataclasses import asdict

from agreement.core.phrases import figure, level, quote, span
from agreement.report.as_json import finding_keys, strict_json, study_keys
from agreement.report.plain_text import columns, laid_out, section
from agreement.review.analysis import Analysis
from agreement.review.trends.trend import Trend


def trend_json(trend: Trend, analysis: Analysis) -> str:
    periods = trend.periods.assign(start=trend.periods["start"].map(str))
    return strict_json(
        {
            "by": trend.by,
            "answer": trend.answer,
            "periods": periods.to_dict("records"),
            "findings": [finding_keys(one) for one in trend.findings],
            "target": analysis.study.provenance.target,
            "undated_items": analysis.timeline(trend.by).undated_items,
            "notes": trend.notes,
            "question": study_keys(analysis.study),
            "interval": asdict(analysis.options),
        }
    )


def trend_text(trend: Trend, analysis: Analysis) -> str:
    study, periods = analysis.study, trend.periods.to_dict("records")
    header = ("week of" if trend.by == "week" else trend.by, "value", f"{level(analysis.options.confidence)} interval")
    rows = [
        (
            f"{one['start']:%Y-%m}" if trend.by == "month" else str(one["start"]),
            figure(one["value"]),
            span(one["low"], one["high"]).replace("undefined", ""),
            f"{one['items']:,}",
        )
        for one in periods
    ]
    table = columns((*header, "shared items"), rows)
    reasons = [f"Undefined: {reason}" for reason in trend.periods["undefined"].dropna().unique()]
    return laid_out(
        [
            trend.answer,
            *section("Findings", [f"{rank}. {one.message}" for rank, one in enumerate(trend.findings, 1)]),
            *section(f"{analysis.timeline(trend.by).title} on {quote(study.name)}, by {trend.by}", [table]),
            *section("Notes", [*study.filters, *reasons, *trend.notes]),
        ]
    )
