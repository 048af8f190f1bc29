"""What is remembered of a verdict, and the risk of giving one lot several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from agreement.acceptance.terms import Terms
from agreement.acceptance.verdict import Verdict, VerdictName
from agreement.core.phrases import count, level
from agreement.measures.proportions import exact_bounds


@dataclass(frozen=True, kw_only=True)
class Record:
    """It is stored as JSON, so a new member needs a default. `error` is the share of wrong labels, from `low` to
    `high` at the terms' confidence, as measured on `checked` items. `buyer_risk` is the audit plan's.
    """

    verdict: VerdictName
    # The titles of the clauses that failed or, if none did, of those that are not settled.
    unmet: tuple[str, ...]
    items: int
    awaits_audit: bool = False
    buyer_risk: float | None = None
    measured_by: Literal["audit", "gold"] | None = None
    checked: int | None = None
    error: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, verdict: Verdict) -> "Record":
        """The error rate is that of a finished audit, or else the one on gold."""
        audit = verdict.audit
        is_audited = bool(audit and audit.is_finished)
        record = cls(
            verdict=verdict.verdict,
            unmet=tuple(verdict.titles("fail") or verdict.titles("inconclusive")),
            items=verdict.study.n_items,
            awaits_audit=bool(audit) and not is_audited,
            buyer_risk=audit.plan.buyer_risk if audit else None,
        )
        measured = {one.name: one for one in verdict.clauses if not math.isnan(one.low)}
        if is_audited:
            clause = measured["audit"]
            error = None if math.isnan(clause.value) else clause.value
            return replace(
                record, measured_by="audit", checked=clause.items, error=error, low=clause.low, high=clause.high
            )
        # The gold figure for spans and boxes is a mean F1, which is no error rate.
        if "gold" in measured and verdict.study.kind.answers_recur:
            error, checked = 1 - measured["gold"].value, measured["gold"].items
            low, high = exact_bounds(error * checked, checked, (1 - verdict.terms.confidence) / 2)
            return replace(record, measured_by="gold", checked=checked, error=error, low=float(low), high=float(high))
        return record


def risk_over_attempts(risks: Sequence[float]) -> float:
    """The chance that a lot which stays bad passes any of these audits: 1 - the product of (1 - risk).

    Each audit has a fresh sample, so they are independent.

    >>> round(risk_over_attempts([0.1, 0.1]), 2)
    0.19
    """
    return 1 - math.prod(1 - risk for risk in risks)


def retry_warning(attempts: Sequence[tuple[Terms, Record]]) -> str:
    """What two or more attempts at one lot do to the buyer's risk."""
    times = count(len(attempts), "attempt")
    audits = [(terms.audit, one.buyer_risk) for terms, one in attempts if terms.audit and one.buyer_risk is not None]
    if len(audits) == len(attempts):
        # A worse lot passes less often, so the highest rejectable rate is covered by every plan's risk.
        rate, risks = max(audit.rejectable_error for audit, _ in audits), [risk for _, risk in audits]
        return (
            f"Over {times}, a lot that stays {level(rate)} wrong passes one of its audits up to "
            f"{risk_over_attempts(risks):.1%} of the time, against {risks[-1]:.1%} for a single audit."
        )
    if all(terms.judge_by == "bound" and (terms.agreement or terms.classes or terms.gold) for terms, _ in attempts):
        # These attempts may share their evidence, so their risks are added (Bonferroni).
        risks = [1 - terms.confidence for terms, _ in attempts]
        return (
            f"Over {times}, a lot that stays just under a floor passes it up to {min(sum(risks), 1):.1%} of the "
            f"time, against {risks[-1]:.1%} for a single attempt."
        )
    return f"Each of its {times} gives a bad lot another chance to pass, and these terms put no limit on that risk."
