"""The clauses that are settled by counting."""

import numpy as np
import pytest
from helpers import study_of
from scipy.stats import binomtest

import agreement

TEN_ITEMS = study_of({"a": "xxxxxxyyyz", "b": "xy"})


def verdict_on(study, **terms):
    return agreement.accept(study, agreement.read_terms(terms))


def facts(clause):
    return clause.name, clause.outcome, clause.limit, clause.value, clause.items


@pytest.mark.parametrize(("asked", "outcome"), [(9, "pass"), (10, "pass"), (11, "fail")])
def test_items_are_counted_once_each(asked, outcome):
    (clause,) = verdict_on(TEN_ITEMS, delivery={"items": asked}).clauses
    assert facts(clause) == ("items", outcome, asked, 10, 10)
    assert (clause.requirement, clause.figure) == (f"at least {asked}", "10")
    assert "1 labelled item short" in clause.reason if outcome == "fail" else "short" not in clause.reason


@pytest.mark.parametrize(("floor", "outcome"), [(0, "pass"), (0.2, "pass"), (0.21, "fail")])
def test_overlap_is_the_share_of_items_with_two_labels(floor, outcome):
    (clause,) = verdict_on(TEN_ITEMS, delivery={"overlap_at_least": floor}).clauses
    assert facts(clause) == ("overlap", outcome, floor, 0.2, 10)
    assert (clause.requirement, clause.figure) == (f"at least {floor:.0%}", "20.0%")


@pytest.mark.parametrize(
    ("labels", "outside", "named"),
    [
        (["X", "y", "z", "w"], 0, "Every"),
        (["x", "y"], 1, "“z” (1)"),
        (["y"], 8, "“x” (7) and “z” (1)"),
        (["z"], 11, "“x” (7) and “y” (4)"),
    ],
)
def test_every_rating_outside_the_agreed_labels_is_counted(labels, outside, named):
    (clause,) = verdict_on(TEN_ITEMS, delivery={"labels": labels}).clauses
    assert facts(clause) == ("labels", "fail" if outside else "pass", 0, outside, 10)
    assert named in clause.reason
    assert clause.figure.startswith(f"{outside} rating")


def test_a_point_of_the_scale_that_nobody_used_is_not_outside():
    study = study_of({"a": ["low", "high"]}, order=["low", "mid", "high"])
    assert verdict_on(study, delivery={"labels": ["low", "high"]}).verdict == "accept"


@pytest.mark.parametrize(("labels", "outside"), [(["x", "y"], 0), (["x"], 2)])
def test_sets_are_checked_label_by_label_and_may_be_empty(labels, outside):
    (clause,) = verdict_on(study_of({"a": ["x|y", "y", "(none)"]}), delivery={"labels": labels}).clauses
    assert clause.value == outside


def test_each_item_weighs_the_same_in_the_mix():
    study = study_of({"a": "xxyz", "b": "xy..", "c": "x..."})
    mix = verdict_on(study, distribution={"shares": {"X": 0.5, "y": 0.3, "w": 0.2}}).label_distribution
    assert mix.index.name == "label"
    assert mix.to_dict("split") == {
        "index": ["x", "y", "z", "w"],
        "columns": ["ratings", "share", "share_of_shared", "expected"],
        "data": [[4, 1.5 / 4, 1.5 / 2, 0.5], [2, 1.5 / 4, 0.5 / 2, 0.3], [1, 1 / 4, 0, 0], [0, 0, 0, 0.2]],
    }


def test_shares_that_do_not_exist_are_undefined():
    mix = verdict_on(study_of({"a": ["low", "low", "mid"]}, order=["low", "mid", "high"])).label_distribution
    assert (mix.index.name, mix["share"].tolist()) == ("label", pytest.approx([2 / 3, 1 / 3, 0]))
    assert np.isnan(mix[["share_of_shared", "expected"]].to_numpy()).all()


def test_two_spellings_of_a_number_in_the_terms_add_up():
    mix = verdict_on(study_of({"a": "12"}), distribution={"shares": {"1": 0.25, "01": 0.25, "2": 0.5}})
    assert mix.label_distribution["expected"].tolist() == [0.5, 0.5]


@pytest.mark.parametrize(("tolerance", "outcome"), [(0.2, "pass"), (0.199, "inconclusive")])
@pytest.mark.parametrize("shares", [(0.8, 0.2, 0.0), (0.4, 0.4, 0.2)], ids=["too few", "too many"])
def test_the_mix_may_be_off_by_exactly_the_tolerance_and_never_fails(shares, tolerance, outcome):
    terms = {"shares": dict(zip("xyz", shares, strict=True)), "tolerance": tolerance}
    (clause,) = verdict_on(study_of({"a": "xxxxxxyyyz"}), distribution=terms).clauses
    assert facts(clause) == ("distribution", outcome, tolerance, 0.2, 10)
    assert (clause.requirement, clause.figure) == (f"within {tolerance * 100:g} points", "20.0 points off")
    assert all(part in clause.reason for part in ("“x” is 60.0%", f"expect {shares[0]:.0%}"))


def test_the_very_mix_of_the_terms_needs_no_tolerance():
    study = study_of({"a": "xxx", "b": "xxx"})
    assert verdict_on(study, distribution={"shares": {"x": 1}, "tolerance": 0}).verdict == "accept"


@pytest.mark.parametrize("side", ["low", "high"])
@pytest.mark.parametrize(("margin", "outcome"), [(1e-6, "pass"), (-1e-6, "inconclusive")])
def test_the_double_labelled_items_are_allowed_their_luck(side, margin, outcome):
    shared = {"low": "x" * 50 + "y" * 5 + "z" * 5, "high": "x" * 2 + "y" * 29 + "z" * 29}[side]
    rest = "".join(label * (size - shared.count(label)) for label, size in zip("xyz", (60, 30, 30), strict=True))
    # Half a percent in each tail, shared between the three labels.
    interval = binomtest(shared.count("x"), 60).proportion_ci(1 - 2 * 0.005 / 3)
    terms = {"shares": {"x": 0.5, "y": 0.25, "z": 0.25}, "tolerance": abs(getattr(interval, side) - 0.5) + margin}
    (clause,) = verdict_on(study_of({"a": shared + rest, "b": shared}), distribution=terms).clauses
    assert (clause.outcome, clause.value) == (outcome, 0)
    assert (f"“x” is {shared.count('x') / 60:.1%}" in clause.reason) == (outcome == "inconclusive")
