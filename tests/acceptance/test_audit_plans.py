"""Audit plans at their edges, against SciPy's hypergeometric distribution."""

import numpy as np
import pytest
from scipy.stats import hypergeom

import agreement
from agreement.acceptance.plans import error_rate_limits


@pytest.mark.parametrize(
    ("lot", "acceptable", "rejectable", "good", "bad"),
    [
        pytest.param(50, 0.05, 0.25, 2, 13, id="rates between two counts"),
        pytest.param(100, 0.29, 0.55, 29, 55, id="rates that floats hold badly"),
        pytest.param(10, 0.1, 0.1 + 1e-9, 1, 2, id="rates on one count"),
        pytest.param(1, 0, 1, 0, 1, id="one item"),
    ],
)
def test_a_plan_is_the_smallest_for_the_counts_of_defects_that_the_rates_allow(lot, acceptable, rejectable, good, bad):
    plan = agreement.plan_audit(lot, acceptable=acceptable, rejectable=rejectable)
    size, allowed = next(
        (size, int(holds.argmax()))
        for size in range(1, lot + 1)
        for accepted in [hypergeom.cdf(np.arange(size + 1), lot, [[good], [bad]], size)]
        if (holds := (accepted[0] >= 0.95) & (accepted[1] <= 0.10)).any()
    )
    assert vars(plan) == pytest.approx(
        {
            "lot": lot,
            "sample_size": size,
            "accept_up_to": allowed,
            "acceptable_error": acceptable,
            "rejectable_error": rejectable,
            "vendor_risk": hypergeom.sf(allowed, lot, good, size),
            "buyer_risk": hypergeom.cdf(allowed, lot, bad, size),
        },
        abs=1e-8,
    )


def test_risks_that_are_met_exactly_are_met():
    # One item of ten finds the one defect of a good lot, or misses the seven of a bad one, just that often.
    plan = agreement.plan_audit(10, acceptable=0.1, rejectable=0.7, vendor_risk=0.1, buyer_risk=0.3)
    assert (plan.sample_size, plan.accept_up_to, plan.vendor_risk, plan.buyer_risk) == (1, 0, 0.1, 0.3)


def test_a_lot_may_have_a_billion_items_and_a_sample_50000():
    # With no defect allowed, the sample is the first n for which (1 - rate) ** n is under the buyer's risk.
    assert agreement.plan_audit(10**9, acceptable=0, rejectable=0.01).sample_size == 230
    assert (
        agreement.plan_audit(100_000, acceptable=0, rejectable=1e-5, buyer_risk=0.499_999_999_9).sample_size == 50_000
    )
    for lot, buyer_risk in [(0, 0.1), (10**9 + 1, 0.1), (100_000, 0.499_99)]:
        with pytest.raises(agreement.InputError, match="must have from 1" if buyer_risk == 0.1 else "the limit"):
            agreement.plan_audit(lot, acceptable=0, rejectable=1e-5, buyer_risk=buyer_risk)


def test_a_sample_of_50000_that_holds_only_the_buyers_risk_is_no_plan():
    # Half the lot misses both of two defects a quarter of the time, and finds a single one half the time.
    with pytest.raises(agreement.InputError, match="the limit"):
        agreement.plan_audit(100_000, acceptable=1e-5, rejectable=2e-5, buyer_risk=0.25)


@pytest.mark.parametrize("rate", [0, 0.04, 0.49, 0.50003, 0.51, 0.8, 1])
def test_the_chance_of_acceptance_is_exact_on_a_large_sample(rate):
    asked = dict.fromkeys(["acceptable_error", "rejectable_error", "vendor_risk", "buyer_risk"], 0.1)
    plan = agreement.AuditPlan(lot=10**7, sample_size=20_000, accept_up_to=10_000, **asked)
    assert plan.chance_of_acceptance(rate) == pytest.approx(hypergeom.cdf(10_000, 10**7, round(rate * 10**7), 20_000))


def test_an_error_rate_exactly_in_the_tail_is_outside_the_interval():
    # One item of two: with one of them wrong, either finding has a chance of exactly a half.
    assert [error_rate_limits(defects, 1, 2, 0.5) for defects in (0, 1)] == [(0, 0), (1, 1)]
