import json
import math

import numpy as np
import pytest
from scipy.stats import hypergeom

import agreement
from agreement.acceptance.overlap import kappa_at
from agreement.acceptance.plans import error_rate_limits


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ((50_000, 0.02, 0.05, 0.05, 0.10), (306, 10)),
        ((50_000, 0.01, 0.03, 0.01, 0.05), (684, 13)),
        ((1000, 0.05, 0.10, 0.15, 0.075), (154, 10)),
        ((6000, 0.0065, 0.02, 0.02, 0.10), (634, 8)),
    ],
)
def test_known_plans(command, asked, expected):
    flags = ("--lot", "--acceptable", "--rejectable", "--vendor-risk", "--buyer-risk")
    status, output, _ = command(
        "plan", *(word for pair in zip(flags, asked, strict=True) for word in pair), "--format", "json"
    )
    plan = json.loads(output)
    assert (status, plan["sample_size"], plan["accept_up_to"]) == (0, *expected)


@pytest.mark.parametrize("seed", range(15))
def test_a_plan_is_the_smallest_that_holds_both_risks(seed):
    rng = np.random.default_rng(seed)
    lot, (vendor, buyer) = int(rng.integers(5, 120)), rng.uniform(0.01, 0.3, 2)
    good, bad = sorted(rng.choice(lot // 2 + 1, 2, replace=False))
    plan = agreement.plan_audit(lot, acceptable=good / lot, rejectable=bad / lot, vendor_risk=vendor, buyer_risk=buyer)
    sizes, allowed = np.indices((lot + 1, lot + 1))
    holds = (hypergeom.sf(allowed, lot, good, sizes) <= vendor) & (hypergeom.cdf(allowed, lot, bad, sizes) <= buyer)
    assert [plan.sample_size, plan.accept_up_to] == np.argwhere(holds)[0].tolist()
    assert plan.chance_of_acceptance(bad / lot) == pytest.approx(
        hypergeom.cdf(plan.accept_up_to, lot, bad, plan.sample_size)
    )


@pytest.mark.parametrize(("defects", "size", "lot"), [(0, 50, 400), (7, 50, 400), (50, 50, 400), (3, 60, 60)])
def test_the_error_rate_interval_is_exact(defects, size, lot):
    wrong = np.arange(lot + 1)
    tails = np.minimum(hypergeom.cdf(defects, lot, wrong, size), hypergeom.sf(defects - 1, lot, wrong, size))
    plausible = wrong[tails > 0.025] / lot
    assert error_rate_limits(defects, size, lot, 0.025) == (plausible[0], plausible[-1])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--lot 100", "--acceptable and --rejectable"),
        ("--lot 0 --acceptable .02 --rejectable .05", "lot"),
        ("--lot 100 --acceptable 2 --rejectable 5", "such as 0.02"),
        ("--lot 100 --acceptable .05 --rejectable .05", "below the rejectable"),
        ("--lot 100 --acceptable .02 --rejectable .05 --buyer-risk nan", "--buyer-risk"),
        ("--lot 999999999 --acceptable .02 --rejectable .020001", "the limit"),
        ("--kappa .7", "one goal"),
        ("--kappa .7 --floor .8", "below the expected"),
        ("--kappa .7 --within .05 --mix most,few", "90,10"),
    ],
)
def test_an_impossible_plan_is_refused(command, arguments, cause):
    status, output, notes = command("plan", *arguments.split())
    assert (status, output) == (2, "")
    assert cause in notes


@pytest.mark.parametrize("share", [0.5, 0.2, 0.05])
def test_items_for_a_margin_follow_bloch_and_kraemer(share):
    variance = 0.3 * (0.3 * (1 - 1.4) + 0.7 * 1.3 / (2 * share * (1 - share)))
    plan = agreement.plan_overlap({"rare": share, "common": 1 - share}, 0.7, within=0.05)
    assert plan.items == math.ceil(variance * (1.959964 / 0.05) ** 2)
    assert plan.per_class.loc["rare", "expected_items"] == pytest.approx(share * plan.items, abs=0.06)


def test_a_plan_for_a_floor_passes_about_four_times_in_five():
    mix, rng = np.array([0.8, 0.2]), np.random.default_rng(0)
    items = agreement.plan_overlap(mix.tolist(), 0.8, floor=0.7).items
    cells = (0.8 * np.diag(mix) + 0.2 * np.outer(mix, mix)).ravel()
    studies = (agreement.from_counts(table.reshape(2, 2)) for table in rng.multinomial(items, cells, 60))
    terms = agreement.read_terms({"agreement": {"at_least": 0.7}})
    assert 0.65 <= np.mean([agreement.accept(study, terms).verdict == "accept" for study in studies]) <= 0.95


def test_kappa_falls_with_prevalence():
    assert kappa_at(0.8, 0.9) == pytest.approx(agreement.cohen_kappa(agreement.from_counts([[80, 10], [10, 0]])).value)
    assert math.isnan(kappa_at(0.8, 0.95))
