"""How many items two people must both label, before any are.

The two are taken to share a label mix, and to agree beyond chance equally on every class.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from agreement.core.arrays import Floats
from agreement.core.errors import InputError

MOST_CLASSES = 1000
# The strict bound's imaginary disagreements, and as much again for the skew of a small sample.
_CAUTION = 2.0


@dataclass(frozen=True, kw_only=True, eq=False)
class OverlapPlan:
    """`items` are drawn at random.

    `per_class` gives by label its `share`, the `expected_items` among them, and the `items_needed`
    for that class's own kappa to reach the same goal. Drawing equally from each first label takes
    `stratified_items` instead, picked from a `stratified_pool` of items that have one label.
    """

    items: int
    per_class: pd.DataFrame
    stratified_items: int
    stratified_pool: int


def plan_overlap(
    mix: Mapping[str, float] | Sequence[float],
    kappa: float,
    *,
    within: float | None = None,
    floor: float | None = None,
    confidence: float = 0.95,
    power: float = 0.8,
) -> OverlapPlan:
    """The items to double-label, for an interval of ± `within`, or else to pass a `floor` with chance `power`.

    `mix` has each label's share or count, and `kappa` is the value expected.

    >>> plan_overlap([0.5, 0.5], 0.7, within=0.05).items
    784
    """
    shares = _shares(mix)
    _check(kappa, within, floor, confidence, power)
    natural = shares.to_numpy()

    def needed(mix: Floats, drawn: Floats | None = None) -> int:
        if floor is None:
            return max(math.ceil((ndtri((1 + confidence) / 2) * _spread(mix, kappa, drawn) / (within or 1)) ** 2), 1)
        spread = ndtri(confidence) * _spread(mix, (kappa + floor) / 2, drawn) + ndtri(power) * _spread(
            mix, kappa, drawn
        )
        handicap = _CAUTION / (1 - mix @ (mix if drawn is None else drawn))
        # The root of: margin = spread / sqrt(n) + handicap / n.
        margin = kappa - floor
        return math.ceil(((spread + math.sqrt(spread**2 + 4 * margin * handicap)) / (2 * margin)) ** 2)

    items, even = needed(natural), needed(natural, np.full(len(natural), 1 / len(natural)))
    own = [needed(np.array([share, 1 - share])) for share in natural]
    return OverlapPlan(
        items=items,
        per_class=pd.DataFrame({"share": shares, "expected_items": (shares * items).round(1), "items_needed": own}),
        stratified_items=even,
        stratified_pool=math.ceil(even / len(natural) / natural.min()),
    )


def kappa_at(raw_agreement: float, prevalence: float) -> float:
    """For two labels that both annotators use at the same rate. NaN where they cannot disagree that often.

    >>> round(kappa_at(0.8, 0.9), 2)
    -0.11
    """
    if 1 - raw_agreement > 2 * min(prevalence, 1 - prevalence) + 1e-9 or prevalence in (0, 1):
        return math.nan
    return 1 - (1 - raw_agreement) / (2 * prevalence * (1 - prevalence))


def _spread(mix: Floats, kappa: float, drawn: Floats | None) -> float:
    """Kappa's standard error on one item (Fleiss, Cohen and Everitt), with first labels in the shares `drawn`."""
    first = mix if drawn is None else drawn
    given_first = (1 - kappa) * mix + kappa * np.eye(len(mix))
    second = first @ given_first
    influence = np.eye(len(mix)) - (1 - kappa) * (second[:, None] + first)
    means = (given_first * influence).sum(axis=1, keepdims=True)
    # Where the number of each first label is fixed, only the second label varies.
    centre = first @ means if drawn is None else means
    return float(np.sqrt(first @ (given_first * (influence - centre) ** 2).sum(axis=1)) / (1 - first @ second))


def _shares(mix: Mapping[str, float] | Sequence[float]) -> "pd.Series[float]":
    named = dict(mix) if isinstance(mix, Mapping) else {f"label {place}": one for place, one in enumerate(mix, 1)}
    amounts = pd.Series(named, dtype=float).rename_axis("label")
    if not (np.isfinite(amounts) & (amounts >= 0)).all() or not 2 <= amounts.gt(0).sum() <= MOST_CLASSES:
        raise InputError(f"The mix needs from 2 to {MOST_CLASSES:,} labels with a share above 0, and none below.")
    shares = amounts[amounts > 0] / amounts.sum()
    if shares.min() < 1e-7:
        raise InputError("A label that is under one in ten million cannot be planned for. Leave it out.")
    return shares


def _check(kappa: float, within: float | None, floor: float | None, confidence: float, power: float) -> None:
    if not 0 <= kappa < 1:
        raise InputError(f"The expected kappa must be 0 or more and below 1, not {kappa:g}.")
    if (within is None) == (floor is None):
        raise InputError("Give one goal: the margin that kappa must be known within, or the floor that it must clear.")
    if within is not None and not 0.001 <= within <= 0.5:
        raise InputError(f"The margin must be from 0.001 to 0.5, such as 0.05, not {within:g}.")
    if floor is not None and not 0 <= floor < kappa:
        raise InputError("The floor must be 0 or more and below the expected kappa, or no number of items will do.")
    if not (0.5 <= confidence <= 0.999 and 0.5 <= power <= 0.999):
        raise InputError("The confidence and the power must each be from 0.5 to 0.999.")
