"""An audit that stops once its verdict is certain, and the error rate that can be read from it.

This is curtailed single sampling. The verdict is always the one that the whole sample would give, so the plan's risks
hold. The plain share of defects would be biased, since an audit that fails always ends on a defect.
"""

import math
from dataclasses import dataclass

import numpy as np

from agreement.acceptance.plans import AuditPlan, error_rate_limits
from agreement.core.arrays import Mask


@dataclass(frozen=True)
class ErrorRate:
    """Any of the three may be NaN."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def is_certain(plan: AuditPlan, defects: int, ties: int, blank: int) -> bool:
    """Whether no answers in the blank rows could change the outcome. `ties` are the defects that cannot fail it."""
    limit, faults = plan.accept_up_to, defects - ties
    must_fail = faults > limit
    must_pass = defects + blank <= limit
    must_stay_open = defects > limit and faults + blank <= limit
    return must_fail or must_pass or must_stay_open


def stopped_error_rate(plan: AuditPlan, is_defect: Mask, is_blank: Mask, tail: float) -> ErrorRate:
    """The lot's error rate, from the rows of a finished audit in the order in which they were drawn.

    Take the first row at which a count of defects settles the plan, and let the k rows before it hold d defects. The
    estimate d / k is unbiased (Girshick, Mosteller and Savage, 1946). The limits are exact, and order the outcomes by
    how early they fail or how late they pass (the stage-wise ordering; Jennison and Turnbull, 1983).

    A skipped row may be right or wrong, so the limits allow for both and there is no estimate. Nor is there one under
    a plan that allows no defect, where d is always 0, or where so much of the lot was seen that the limits exclude it.
    """
    at_best, at_worst = (_until_settled(plan, rows) for rows in (is_defect, is_defect | is_blank))
    low, high = _limits(at_best, plan.lot, tail)[0], _limits(at_worst, plan.lot, tail)[1]
    if plan.accept_up_to == 0 or not np.array_equal(at_best, at_worst):
        return ErrorRate(math.nan, low, high)
    value = float(at_best[:-1].mean() if len(at_best) > 1 else at_best[0])
    return ErrorRate(value if low <= value <= high else math.nan, low, high)


def _until_settled(plan: AuditPlan, is_defect: Mask) -> Mask:
    fails = is_defect.cumsum() > plan.accept_up_to
    passes = (~is_defect).cumsum() >= plan.sample_size - plan.accept_up_to
    return is_defect[: (fails | passes).argmax() + 1]


def _limits(is_defect: Mask, lot: int, tail: float) -> tuple[float, float]:
    """The last row settled it. One tail is an event on all the rows, and the other on those before the last."""
    with_last, before_last = (
        error_rate_limits(int(rows.sum()), len(rows), lot, tail) for rows in (is_defect, is_defect[:-1])
    )
    return (with_last[0], before_last[1]) if is_defect[-1] else (before_last[0], with_last[1])
