"""Which coefficients and classes are judged, and by which bounds."""

import pytest
from helpers import study_of
from sklearn.metrics import cohen_kappa_score

import agreement

FIRST, SECOND = "x" * 20 + "y" * 12 + "z" * 8, "x" * 18 + "y" * 11 + "z" * 10 + "x"
PAIR = study_of({"a": FIRST + "x", "b": SECOND})


def clauses(study, seed=0, **terms):
    found = agreement.accept(study, agreement.read_terms(terms), seed=seed).clauses
    return [clause for clause in found if clause.name in ("agreement", "class")]


@pytest.mark.parametrize(
    ("one_sided", "two_sided", "resamples"), [(0.8, 0.6, 2000), (0.9875, 0.975, 8000), (0.999, 0.998, 20_000)]
)
def test_the_bounds_are_the_strict_intervals_with_a_hundred_draws_in_the_tail(one_sided, two_sided, resamples):
    (clause,) = clauses(PAIR, seed=5, confidence=one_sided, agreement={"at_least": 0.1})
    interval = agreement.cohen_kappa(PAIR, confidence=two_sided, method="strict", resamples=resamples, seed=5)
    assert (clause.low, clause.high) == (interval.low, interval.high)
    assert clause.value == pytest.approx(cohen_kappa_score(list(FIRST), list(SECOND)))
    assert (clause.name, clause.coefficient, clause.limit, clause.items) == ("agreement", "cohen_kappa", 0.1, 40)
    assert (clause.title, clause.label) == (interval.title, None)


@pytest.mark.parametrize(("floor", "shown"), [(0.1, "0.10"), (0.125, "0.125")])
def test_the_terms_may_name_the_coefficient(floor, shown):
    (clause,) = clauses(PAIR, agreement={"at_least": floor, "coefficient": "percent_agreement"})
    assert (clause.coefficient, clause.value, clause.outcome) == ("percent_agreement", 34 / 40, "pass")
    assert clause.requirement == f"at least {shown}"


@pytest.mark.parametrize(("columns", "hint"), [({"a": "xy", "b": "xy", "c": "xy"}, True), ({"a": "xy"}, False)])
def test_a_coefficient_that_does_not_fit_leaves_it_open(columns, hint):
    (clause,) = clauses(study_of(columns), agreement={"at_least": -1, "coefficient": "cohen_kappa"})
    assert (clause.outcome, clause.figure, "fleiss_kappa" in clause.reason) == ("inconclusive", "undefined", hint)
    assert ("could name" in clause.reason) == hint


def test_each_class_is_judged_against_the_rest():
    found = clauses(PAIR, classes={"at_least": 0.2})
    kappas = {label: cohen_kappa_score(*([one == label for one in own] for own in (FIRST, SECOND))) for label in "xyz"}
    assert {clause.label: clause.value for clause in found} == pytest.approx(kappas)
    assert {(one.name, one.coefficient, one.limit, one.outcome) for one in found} == {
        ("class", "cohen_kappa", 0.2, "pass")
    }
    assert all(f"“{clause.label}”" in clause.title for clause in found)


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        (None, [("x", "pass"), ("y", "pass"), ("z", "pass"), ("w", "inconclusive")]),
        (["Z", "v"], [("z", "pass"), ("v", "inconclusive")]),
    ],
)
def test_the_classes_are_those_named_or_else_all_delivered_or_listed(only, expected):
    found = clauses(PAIR, classes={"at_least": 0.2, "only": only}, delivery={"labels": ["X", "w"]})
    assert [(clause.label, clause.outcome) for clause in found] == expected


@pytest.mark.parametrize(("lot", "advised"), [(41, False), (5000, True)])
def test_more_items_for_a_class_are_advised_within_the_lot(lot, advised):
    (clause,) = clauses(PAIR, classes={"at_least": 0.8, "only": ["x"]}, delivery={"items": lot})
    assert (clause.outcome, clause.more_items is not None) == ("inconclusive", advised)


def test_continuous_scores_have_no_class_that_could_pass():
    scores = [number / 8 for number in range(30)]
    (clause,) = clauses(study_of({"a": scores, "b": scores}, scale="interval"), classes={"at_least": -1})
    assert (clause.name, clause.outcome, "continuous" in clause.reason) == ("class", "inconclusive", True)
    assert "class" in clause.title
