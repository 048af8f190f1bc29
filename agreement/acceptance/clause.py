"""One line of the terms, with the evidence on it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from agreement.acceptance.terms import Terms
from agreement.core.phrases import beside, count, roughly
from agreement.core.study import Study

Outcome = Literal["pass", "fail", "inconclusive"]
ClauseName = Literal["agreement", "class", "gold", "items", "overlap", "labels", "distribution", "audit"]
# The lower and upper bounds that the same figure would have on this many times the items.
BoundsAt = Callable[[float], tuple[float, float]]

_STEP, _MOST_STEPS = 4, 5


@dataclass(frozen=True, kw_only=True)
class Clause:
    """`requirement` and `figure` are the words for `limit` and for `value`, `low` and `high`, any of which may be NaN.

    `items` counts those behind the figure. `more_items` estimates how many more would settle an
    inconclusive clause, where more items can.
    """

    name: ClauseName
    title: str
    requirement: str
    outcome: Outcome = "inconclusive"
    reason: str = ""
    figure: str = "no figure"
    bounds: str = ""
    label: str | None = None
    coefficient: str | None = None
    limit: float = math.nan
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    items: int = 0
    more_items: int | None = None

    def left_open(self, reason: str) -> "Clause":
        return replace(self, outcome="inconclusive", reason=reason, more_items=None)


def lot_size(study: Study, terms: Terms) -> int | None:
    """The items delivered, or those that the terms ask for if they are more. None if the study is only a sample."""
    agreed = terms.delivery.items if terms.delivery else None
    if agreed is None and (study.provenance.is_tally or study.sampling in ("random", "enriched")):
        return None
    return max(study.n_items, agreed or 0)


def against_floor(
    clause: Clause, terms: Terms, bounds_at: BoundsAt, unit: str, lot: int | None, *, share: bool = False
) -> Clause:
    """Judges a clause that has its limit and value."""
    floor, value = clause.limit, clause.value
    low, high = bounds_at(1)
    shown, lower, upper = (beside(number, floor, share=share) for number in (value, low, high))
    clause = replace(clause, low=low, high=high, figure=shown, bounds=f"{lower} to {upper}")
    if terms.judge_by == "estimate":
        caveat = " Its bounds lie on both sides, so this may be luck." if low < floor <= high else ""
        if value >= floor:
            return replace(clause, outcome="pass", reason=f"The point estimate meets the floor.{caveat}")
        return replace(clause, outcome="fail", reason=f"The point estimate is under the floor.{caveat}")
    if low >= floor:
        return replace(clause, outcome="pass", reason=f"Even the lower bound, {lower}, clears the floor.")
    if high < floor:
        return replace(clause, outcome="fail", reason=f"Even the upper bound, {upper}, is under the floor.")
    if value == floor:
        return clause.left_open("The figure is exactly on the floor. If it stays there, no number of items will do.")
    more = roughly(max(clause.items * (_growth_to_settle(value, floor, bounds_at) - 1), 1))
    return _with_advice(clause, more, unit, lot)


def _with_advice(clause: Clause, more: int, unit: str, lot: int | None) -> Clause:
    opening = f"The floor lies between the bounds. If the figure stays at {clause.figure},"
    if lot is not None and more > lot:
        return clause.left_open(
            f"{opening} more items will not settle it: that would take more than the whole delivery of "
            f"{count(lot, 'item')}. Agree with the vendor how to treat a figure this close to the floor."
        )
    outcome = "pass" if clause.value > clause.limit else "fail"
    reason = f"{opening} about {count(more, f'more {unit}')} would make it {outcome}."
    if lot is None:
        reason += " If the delivery does not have that many, more items will not settle it."
    elif more > (left := max(lot - clause.items, 0)):
        reason += f" The delivery has only {left:,} left." if left else " The delivery has none left."
    return replace(clause, reason=reason, more_items=more)


def _growth_to_settle(value: float, floor: float, bounds_at: BoundsAt) -> float:
    """A bound closes in with the root of the items at best and, on rare classes, faster; so it is followed."""

    def shortfall(growth: float) -> float:
        """The log of the deciding bound's distance from the value, over the floor's."""
        return math.log(max(abs(bounds_at(growth)[value < floor] - value), 1e-12) / abs(value - floor))

    for step in range(_MOST_STEPS):
        before, after = shortfall(_STEP**step), shortfall(_STEP ** (step + 1))
        if after <= 0:
            return float(_STEP ** (step + (before / (before - after) if before > 0 else 0)))
    return float(_STEP**_MOST_STEPS * math.exp(2 * after))
