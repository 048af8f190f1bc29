"""Plans for double-labelling, against the delta method worked out numerically."""

import math

import numpy as np
import pytest
from scipy.stats import norm
from statsmodels.stats.inter_rater import cohens_kappa

import agreement
from agreement.acceptance.overlap import kappa_at

MIX = np.array([0.7, 0.2, 0.1])
EVEN = np.full(3, 1 / 3)


def cells(mix, kappa, first):
    """The second person copies the first with chance kappa, and otherwise draws from the mix."""
    return first[:, None] * (kappa * np.eye(len(mix)) + (1 - kappa) * mix)


def error_at_random(mix, kappa):
    return math.sqrt(cohens_kappa(cells(mix, kappa, mix)).var_kappa)


def error_drawn_evenly(mix, kappa):
    """Each row of the table is a multinomial draw of its own."""
    table = cells(mix, kappa, EVEN)
    steps = 1e-6 * np.eye(9).reshape(9, 3, 3)
    slopes = np.reshape(
        [(cohens_kappa(table + step).kappa - cohens_kappa(table - step).kappa) / 2e-6 for step in steps], (3, 3)
    )
    rows = zip(slopes, table * 3, strict=True)
    return math.sqrt(sum(slope @ (np.diag(row) - np.outer(row, row)) @ slope / 3 for slope, row in rows))


@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_items_for_a_margin_follow_kappas_variance(confidence):
    def items(error):
        return math.ceil((norm.ppf((1 + confidence) / 2) * error / 0.04) ** 2)

    plan = agreement.plan_overlap({"x": 70, "never": 0, "y": 20, "z": 10}, 0.6, within=0.04, confidence=confidence)
    assert plan.items == items(error_at_random(MIX, 0.6))
    assert plan.stratified_items == items(error_drawn_evenly(MIX, 0.6))
    assert plan.stratified_pool == math.ceil(plan.stratified_items / 3 / 0.1)
    assert (plan.per_class.index.name, list(plan.per_class.index)) == ("label", ["x", "y", "z"])
    assert plan.per_class.to_dict("list") == {
        "share": MIX.tolist(),
        "expected_items": [round(share * plan.items, 1) for share in MIX],
        "items_needed": [items(error_at_random(np.array([share, 1 - share]), 0.6)) for share in MIX],
    }


@pytest.mark.parametrize("asked", [{}, {"confidence": 0.9, "power": 0.95}])
def test_items_for_a_floor_are_the_fewest_whose_bound_clears_it(asked):
    def fewest(error, first):
        spread = norm.ppf(asked.get("confidence", 0.95)) * error(MIX, 0.7)
        spread += norm.ppf(asked.get("power", 0.8)) * error(MIX, 0.8)
        # The bound also bears two imaginary disagreements.
        handicap = 2 / (1 - MIX @ first)
        return next(n for n in range(1, 10_000) if 0.8 - spread / math.sqrt(n) - handicap / n >= 0.6)

    plan = agreement.plan_overlap(MIX.tolist(), 0.8, floor=0.6, **asked)
    assert (plan.items, plan.stratified_items) == (fewest(error_at_random, MIX), fewest(error_drawn_evenly, EVEN))
    assert list(plan.per_class.index) == ["label 1", "label 2", "label 3"]


def test_the_loosest_goal_takes_one_item():
    assert agreement.plan_overlap([1, 1], 0.999, within=0.5).items == 1


@pytest.mark.parametrize(
    ("name", "allowed", "refused"),
    [
        ("kappa", [0, 0.999], [-0.01, 1]),
        ("within", [0.001, 0.5], [0.0009, 0.51, None]),
        ("floor", [0, 0.69], [-0.01, 0.7]),
        ("confidence", [0.5, 0.999], [0.49, 0.9991]),
        ("power", [0.5, 0.999], [0.49, 0.9991]),
        ("mix", [[1, 1], [1, 9_999_999]], [[1], [1, 0], [2, 2, -1], [1, 1, math.inf], [1, 10**7], [1] * 1001]),
    ],
)
def test_each_input_takes_its_whole_range_and_no_more(name, allowed, refused):
    def is_planned(value):
        asked = {"mix": [1, 1], "kappa": 0.7, "within": None if name == "floor" else 0.05, name: value}
        try:
            return agreement.plan_overlap(**asked).items > 0
        except agreement.InputError:
            return False

    assert [value for value in [*allowed, *refused] if is_planned(value)] == allowed


def test_a_mix_may_have_a_thousand_labels_whose_expected_items_have_one_decimal():
    plan = agreement.plan_overlap([1] * 1000, 0.7, within=0.05)
    assert plan.per_class["expected_items"].tolist() == [round(plan.items / 1000, 1)] * 1000


def test_two_goals_are_refused():
    with pytest.raises(agreement.InputError, match="one goal"):
        agreement.plan_overlap([1, 1], 0.7, within=0.05, floor=0.6)


@pytest.mark.parametrize("table", [[[70, 5], [5, 20]], [[0, 15], [15, 70]], [[70, 15], [15, 0]], [[50, 0], [0, 50]]])
def test_kappa_follows_from_raw_agreement_and_prevalence(table):
    raw, prevalence = np.trace(table) / 100, sum(table[0]) / 100
    assert kappa_at(raw, prevalence) == pytest.approx(cohens_kappa(np.array(table)).kappa)


@pytest.mark.parametrize(("raw", "prevalence"), [(0.69, 0.15), (0.69, 0.85), (1, 0), (1, 1)])
def test_kappa_is_undefined_for_a_table_that_cannot_exist_or_has_one_label(raw, prevalence):
    assert math.isnan(kappa_at(raw, prevalence))
