"""People and models whose choice follows the order in which the answers were shown."""

from collections.abc import Iterator

from agreement.core.phrases import count, percent, quote
from agreement.review.analysis import Analysis
from agreement.review.findings.finding import Finding, same_for
from agreement.review.position_bias import position_bias

_RISK, _SMALLEST_LEAN = 0.025, 0.05


def leaning_to_a_position(analysis: Analysis) -> Iterator[Finding]:
    if not (people := len(position_bias(analysis.study))):
        return
    table = position_bias(analysis.study, confidence=1 - _RISK / people)
    lean = (table["value"] - 0.5).abs()
    is_biased = ((table["low"] > 0.5) | (table["high"] < 0.5)) & (lean >= _SMALLEST_LEAN)
    if not (names := list(lean[is_biased].sort_values(ascending=False, kind="stable").index)):
        return
    first = float(table["value"][names[0]])
    side, share = ("first", first) if first > 0.5 else ("second", 1 - first)
    yield Finding(
        code="position_bias",
        title=f"{quote(names[0])} favours the answer that is shown {side}",
        evidence=f"It gets {percent(share)} of their {count(int(table['choices'][names[0]]), 'choice')}, where 50% is "
        f"no bias.{same_for(names[1:])}",
        action="Keep shuffling. Tell a person, and ask a model in both orders.",
        annotators=tuple(names),
    )
