"""Single sampling plans for an audit, from the hypergeometric distribution."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from agreement.acceptance.terms import AuditTerms
from agreement.core.errors import InputError
from agreement.ingest.versioned import validated

MOST_IN_A_LOT, MOST_IN_A_SAMPLE = 1_000_000_000, 50_000
# A risk that is met exactly must not be lost to rounding.
_SLACK = 1e-9


@dataclass(frozen=True, kw_only=True)
class AuditPlan:
    """Check `sample_size` items of the `lot`, and accept it if no more than `accept_up_to` are wrong.

    `vendor_risk` is the plan's real chance of rejecting a lot at the acceptable error rate, and
    `buyer_risk` its chance of accepting one at the rejectable rate. Neither is above what was asked.
    """

    lot: int
    sample_size: int
    accept_up_to: int
    acceptable_error: float
    rejectable_error: float
    vendor_risk: float
    buyer_risk: float

    def chance_of_acceptance(self, error_rate: float) -> float:
        """For a lot with this share of wrong labels, to the nearest item."""
        return _at_most(self.accept_up_to, self.sample_size, round(error_rate * self.lot), self.lot)


def plan_audit(
    lot: int, *, acceptable: float, rejectable: float, vendor_risk: float = 0.05, buyer_risk: float = 0.10
) -> AuditPlan:
    """The smallest sample that holds both risks.

    >>> plan = plan_audit(50_000, acceptable=0.02, rejectable=0.05)
    >>> plan.sample_size, plan.accept_up_to
    (306, 10)
    """
    rates = {"acceptable_error": acceptable, "rejectable_error": rejectable}
    return plan_for(lot, validated(AuditTerms, {**rates, "vendor_risk": vendor_risk, "buyer_risk": buyer_risk}))


@lru_cache(32)
def plan_for(lot: int, terms: AuditTerms) -> AuditPlan:
    if not 1 <= lot <= MOST_IN_A_LOT:
        raise InputError(f"The lot must have from 1 to {MOST_IN_A_LOT:,} items, not {lot:,}.")
    # The most defects that are still acceptable, and the fewest that are rejectable.
    good = math.floor(round(terms.acceptable_error * lot, 6))
    bad = max(math.ceil(round(terms.rejectable_error * lot, 6)), good + 1)
    largest = min(lot, MOST_IN_A_SAMPLE)

    def size_for(allowed: int) -> int:
        return _first(largest, lambda size: _at_most(allowed, size, bad, lot) <= terms.buyer_risk + _SLACK)

    def allowance_for(size: int) -> int:
        return _first(size, lambda allowed: 1 - _at_most(allowed, size, good, lot) <= terms.vendor_risk + _SLACK)

    # The buyer's risk forces a larger sample and the vendor's a larger allowance, until both hold.
    allowed = 0
    while (size := size_for(allowed)) <= largest and (needed := allowance_for(size)) > allowed:
        allowed = needed
    if size > largest:
        raise InputError(
            f"Telling these error rates apart would take over {MOST_IN_A_SAMPLE:,} items, the limit. "
            "Move the acceptable and rejectable rates further apart, or allow larger risks."
        )
    return AuditPlan(
        lot=lot,
        sample_size=size,
        accept_up_to=allowed,
        acceptable_error=terms.acceptable_error,
        rejectable_error=terms.rejectable_error,
        vendor_risk=round(1 - _at_most(allowed, size, good, lot), 8) + 0.0,
        buyer_risk=round(_at_most(allowed, size, bad, lot), 8),
    )


def error_rate_limits(defects: int, size: int, lot: int, tail: float) -> tuple[float, float]:
    """The lot's error rates under which this many defects in the sample fall in neither tail."""
    fewest = _first(lot, lambda wrong: 1 - _at_most(defects - 1, size, wrong, lot) > tail)
    most = _first(lot, lambda wrong: _at_most(defects, size, wrong, lot) <= tail) - 1
    return fewest / lot, most / lot


def _first(last: int, holds: Callable[[int], bool]) -> int:
    """The first whole number up to `last` from which on it holds, or else `last` + 1."""
    return bisect_left(range(last + 1), True, key=holds)


def _at_most(defects: int, size: int, wrong: int, lot: int) -> float:
    """The hypergeometric distribution function. SciPy's takes milliseconds a call on lots near 100,000."""
    centre, reach = size * wrong // lot, 40 + 6 * math.isqrt(size)
    found = np.arange(max(0, size + wrong - lot, centre - reach), min(size, wrong, centre + reach) + 1)
    steps = (wrong - found[:-1]) / found[1:] * (size - found[:-1]) / (lot - wrong - size + found[1:])
    logs = np.concatenate([[0.0], np.log(steps).cumsum()])
    weights = np.exp(logs - logs.max())
    return float(weights[found <= defects].sum() / weights.sum())
