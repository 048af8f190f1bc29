"""The risks of the gold and audit clauses: `python -m benchmarks.audit_risk`.

Prints the second and third tables of risks in docs/acceptance.md, from whole verdicts.
"""

import argparse
import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import binom

import agreement
from agreement.acceptance.sample import Draw

# The lot, the acceptable and rejectable error rates, and the vendor's and buyer's risks.
PLANS = (
    (50_000, 0.02, 0.05, 0.05, 0.10),
    (50_000, 0.01, 0.03, 0.01, 0.05),
    (1000, 0.05, 0.10, 0.15, 0.075),
    (6000, 0.0065, 0.02, 0.02, 0.10),
    (200, 0.02, 0.10, 0.05, 0.10),
)


def delivery(items: int) -> agreement.Study:
    return agreement.read(pd.DataFrame({"item": range(items), "annotator": "vendor", "label": "a"}))


def gold_risk(items: int, floor: float, judge_by: str) -> float:
    """Exact: the verdict on every possible count of right labels, weighed by its chance just under the floor."""
    terms = agreement.read_terms({"judge_by": judge_by, "gold": {"accuracy_at_least": floor}})
    study, counts = delivery(items), np.arange(math.floor(floor * items), items + 1)
    golds = (pd.Series(["a"] * right + ["b"] * (items - right)) for right in counts)
    accepted = [
        agreement.accept(replace(study, item_details=replace(study.item_details, gold=gold)), terms).verdict == "accept"
        for gold in golds
    ]
    return float(binom.pmf(counts, items, floor - 1e-9) @ np.array(accepted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=10_000, help="audits drawn for each plan")
    samples = parser.parse_args().samples
    print("| Gold items | Floor | Accepted by bound | By point estimate |\n|---|---|---|---|")
    for items, floor in itertools.product((50, 200, 1000), (0.8, 0.95)):
        bound, point = (gold_risk(items, floor, rule) for rule in ("bound", "estimate"))
        print(f"| {items:,} | {floor:.0%} | {bound:.1%} | {point:.1%} |")

    print("\n| Lot | Error rates | Plan | Vendor's risk: asked | exact | drawn | Buyer's risk: asked | exact | drawn |")
    print("|---" * 9 + "|")
    for lot, good, bad, vendor, buyer in PLANS:
        plan = agreement.plan_audit(lot, acceptable=good, rejectable=bad, vendor_risk=vendor, buyer_risk=buyer)
        study = delivery(lot)
        drawn = np.array([Draw(seed, "0" * 12).items(study, plan.sample_size) for seed in range(samples)])
        # The defects all come first, as when one bad day causes them.
        passed = [((drawn < round(rate * lot)).sum(axis=1) <= plan.accept_up_to).mean() for rate in (good, bad)]
        risks = (vendor, plan.vendor_risk, 1 - passed[0], buyer, plan.buyer_risk, passed[1])
        print(
            f"| {lot:,} | {good * 100:g}% and {bad * 100:g}% | {plan.accept_up_to} in {plan.sample_size} | "
            f"{' | '.join(f'{risk:.1%}' for risk in risks)} |"
        )


if __name__ == "__main__":
    main()
