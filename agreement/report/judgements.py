"""Models against the humans, as a table, text and JSON."""

from collections.abc import Sequence

import pandas as pd

from agreement.core.estimate import Estimate
from agreement.core.phrases import figure, percent, quote, shorten
from agreement.report.as_json import estimate_keys, sized_keys, strict_json
from agreement.report.plain_text import columns, laid_out, section
from agreement.review.analysis import Analysis
from agreement.review.judges import Judgement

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


def judges_text(judged: Sequence[Judgement], humans: Analysis) -> str:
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
        ]
    )


def judges_json(judged: Sequence[Judgement], humans: Analysis) -> str:
    """The top level speaks of the first, so that one judge needs no list."""
    each = [
        {
            **{name: getattr(one, name) for name in _PLAIN},
            "agreement": sized_keys(one.agreement),
            "baseline": {name: getattr(one, f"baseline_{name}") for name in ("label", "winning_rate", "advantage")},
            "per_human": one.per_human.to_dict("index"),
            "per_class": one.per_class.to_dict("index"),
        }
        for one in judged
    ]
    team = {"annotators": humans.study.annotators, "headline": humans.headline.name, **estimate_keys(humans.headline)}
    return strict_json({**each[0], "humans": team, "judges": each})
