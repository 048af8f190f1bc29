"""Plans for an audit or for double-labelling, as sentences, tables, text and JSON."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from agreement.acceptance.overlap import OverlapPlan
from agreement.acceptance.plans import AuditPlan
from agreement.core.phrases import count, level, percent, quote, shorten
from agreement.report.as_csv import guarded_cells
from agreement.report.as_json import strict_json
from agreement.report.plain_text import columns, laid_out, section

_CURVE_POINTS = 81


def audit_rule(plan: AuditPlan) -> str:
    allowed = f"at most {plan.accept_up_to:,} of them {'is' if plan.accept_up_to == 1 else 'are'}"
    return (
        f"Check {plan.sample_size:,} of the {count(plan.lot, 'item')}, drawn at random, and accept if "
        f"{allowed if plan.accept_up_to else 'none is'} wrong."
    )


def audit_risks(plan: AuditPlan) -> str:
    return (
        f"A delivery with {level(plan.acceptable_error)} wrong is rejected {plan.vendor_risk:.1%} of the time, "
        f"and one with {level(plan.rejectable_error)} wrong is accepted {plan.buyer_risk:.1%} of the time."
    )


def acceptance_curve(plan: AuditPlan, points: int = _CURVE_POINTS) -> pd.DataFrame:
    """Only at error rates that the lot can have."""
    wrong = np.unique((np.linspace(0, min(2 * plan.rejectable_error, 1), points) * plan.lot).round())
    rates = wrong / plan.lot
    return pd.DataFrame({"error rate": rates, "chance of acceptance": list(map(plan.chance_of_acceptance, rates))})


def rare_class_yield(plan: OverlapPlan) -> str:
    label = str(plan.per_class["share"].idxmin())
    expected, needed = plan.per_class["expected_items"][label], plan.per_class["items_needed"][label]
    own = f" Its own kappa would need {needed:,} items to reach the same goal." if needed > plan.items else ""
    return f"Expect about {expected:,.0f} of them to be {quote(label)}, the rarest label.{own}"


def if_stratified(plan: OverlapPlan) -> str:
    if plan.stratified_items > 0.9 * plan.items:
        return "The labels are even enough that drawing equally from each would save little."
    return (
        f"Drawing equally from each first label would take only {plan.stratified_items:,} second labels, picked "
        f"from {plan.stratified_pool:,} items labelled once. But kappa would then describe an even mix, not the "
        "delivery, and could not be held to a floor written for the real mix."
    )


def plan_text(plan: AuditPlan | OverlapPlan) -> str:
    if isinstance(plan, AuditPlan):
        rows = [(f"{rate:.2%}", f"{chance:.1%}") for rate, chance in acceptance_curve(plan, 11).to_numpy()]
        curve = section("Chance of acceptance", [columns(("wrong labels", "accepted"), rows)])
        return laid_out([audit_rule(plan), audit_risks(plan), *curve])
    classes = [
        (shorten(str(label), 40), percent(share), f"{expected:,.0f}", f"{needed:,.0f}")
        for label, (share, expected, needed) in zip(plan.per_class.index, plan.per_class.to_numpy(), strict=True)
    ]
    table = columns(("label", "share", "expected items", "items for its own kappa"), classes)
    opening = f"Double-label {count(plan.items, 'item')}, drawn at random."
    return laid_out([opening, rare_class_yield(plan), if_stratified(plan), *section("By label", [table])])


def plan_json(plan: AuditPlan | OverlapPlan) -> str:
    if isinstance(plan, AuditPlan):
        return strict_json(asdict(plan))
    return strict_json({**vars(plan), "per_class": plan.per_class.to_dict("index")})


def about_guarded_ids(rows: pd.DataFrame) -> list[str]:
    """For a plan of work that is written as CSV."""
    if not guarded_cells(rows):
        return []
    return ["Ids and names that a spreadsheet would run as a formula have an apostrophe before them in the CSV."]
