"""Models against the humans, as a table, text and JSON."""

from collections.abc import Iterator, Sequence

import pandas as pd
from rich.console import RenderableType

from agreement.core.estimate import Estimate
from agreement.core.phrases import count, figure, listing, percent, quote, shorten
from agreement.report.as_json import estimate_keys, sized_keys, strict_json
from agreement.report.plain_text import columns, laid_out, section
from agreement.review.analysis import Analysis
from agreement.review.judges import Judgement
from agreement.review.model_differences import ModelComparison
from agreement.review.position_bias import position_bias

_PLAIN = ("model", "verdict", "reason", "epsilon", "winning_rate", "advantage", "raw_agreement", "unanswered")


def ranking_table(judged: Sequence[Judgement]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            **{
                name: getattr(one, name)
                for name in ("model", "verdict", "winning_rate", "advantage", "baseline_advantage")
            },
            **{name: getattr(one.agreement, name) for name in ("value", "low", "high", "items")},
            "raw_agreement": one.raw_agreement,
            "unanswered": one.unanswered,
        }
        for one in judged
    )


def verdict_on(one: Judgement) -> str:
    words = {"pass": "can stand in for the annotators", "fail": "does not pass", "inconclusive": "is inconclusive"}
    return f"{quote(one.model)} {words[one.verdict]}. {one.reason}"


def among_humans(headline: Estimate) -> str:
    return f"Among the humans alone: {str(headline).rstrip('.')}."


def differences_table(judged: Sequence[Judgement]) -> pd.DataFrame:
    """Every item on which a model departs from a firm majority."""
    return pd.concat({one.model: one.differences for one in judged}, names=["judge"]).reset_index(level=0)


def departures(one: Judgement) -> str:
    table = one.differences_per_class
    if table.empty:
        return f"{quote(one.model)} answered no item on which the humans have a firm majority for one label."
    firm, differing = table[["firm_items", "differences"]].sum().tolist()
    worst = table[table["differences"] > 0].sort_values("differences", ascending=False, kind="stable")
    by_label = listing(
        f"{quote(str(label))} {row[0]:,} of {row[1]:,}"
        for label, *row in worst[["differences", "firm_items"]].itertuples()
    )
    return (
        f"{quote(one.model)} differs on {differing:,} of the {count(firm, 'item')} with a firm majority "
        f"({percent(differing / firm)})" + (f". By the humans' label: {by_label}." if differing else ".")
    )


def position_section(analysis: Analysis) -> Iterator[RenderableType]:
    table = position_bias(analysis.study, confidence=analysis.options.confidence)
    rows = [
        (shorten(str(name), 24), percent(value), f"{percent(low)} to {percent(high)}", f"{choices:,}")
        for name, value, low, high, choices, _ in table.dropna().itertuples()
    ]
    shown = [columns(("annotator", "chose the first", "interval", "choices"), rows)] if rows else []
    return section("Position bias, which is none at 50%", shown)


def judges_text(judged: Sequence[Judgement], humans: Analysis, comparison: ModelComparison | None = None) -> str:
    rows = [
        (
            shorten(one.model, 24),
            one.verdict,
            *map(figure, (one.winning_rate, one.advantage, one.baseline_advantage)),
            one.agreement.with_interval,
            f"{one.unanswered:,}",
        )
        for one in judged
    ]
    header = ("model", "verdict", "winning rate", "advantage", "baseline", "agreement", "unanswered")
    recalls = pd.DataFrame({shorten(one.model, 14): one.per_class["recall"] for one in judged[:6]})
    recall = columns(
        ("label", *recalls.columns),
        ((shorten(str(label), 24), *map(percent, row)) for label, row in recalls.iterrows()),
    )
    return laid_out(
        [
            *map(verdict_on, judged),
            *section(
                f"At epsilon {judged[0].epsilon:g}",
                [
                    columns(header, rows),
                    "The advantage is how often it does at least as well as a human. The baseline is the same "
                    f"for one constant answer. Agreement: {judged[0].agreement.title}.",
                    among_humans(humans.headline),
                ],
            ),
            *section("Recall of the humans' labels", [recall]),
            *section("Against a firm majority of the humans", map(departures, judged)),
            *position_section(humans),
            *section("Side by side", [str(comparison)] if comparison else []),
        ]
    )


def judges_json(judged: Sequence[Judgement], humans: Analysis, comparison: ModelComparison | None = None) -> str:
    """The top level speaks of the first, so that one judge needs no list."""
    each = [
        {
            **{name: getattr(one, name) for name in _PLAIN},
            "agreement": sized_keys(one.agreement),
            "baseline": {name: getattr(one, f"baseline_{name}") for name in ("label", "winning_rate", "advantage")},
            "per_human": one.per_human.to_dict("index"),
            "per_class": one.per_class.to_dict("index"),
            "differences": one.differences.drop(columns="content").to_dict("records"),
            "differences_per_class": one.differences_per_class.to_dict("index"),
        }
        for one in judged
    ]
    team = {"annotators": humans.study.annotators, "headline": humans.headline.name, **estimate_keys(humans.headline)}
    compared = comparison and {
        **{name: getattr(comparison, name) for name in ("first", "second", "better", "differing")},
        **{
            name: sized_keys(getattr(comparison, name))
            for name in ("first_agreement", "second_agreement", "difference")
        },
    }
    bias = position_bias(humans.study).to_dict("index")
    return strict_json({**each[0], "humans": team, "judges": each, "comparison": compared, "position_bias": bias})
