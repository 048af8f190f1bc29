"""A figure against its floor, with bounds that are known in closed form."""

import math

import pytest
from helpers import study_of

import agreement
from agreement.acceptance.clause import against_floor, lot_size

BY_BOUND, BY_ESTIMATE = (agreement.read_terms({"judge_by": way}) for way in ("bound", "estimate"))


def judged(value, floor, *, below=0.125, above=0.125, power=0.5, terms=BY_BOUND, lot=None, items=100):
    """The bounds close in on the value with this power of the items."""
    clause = agreement.Clause(name="agreement", title="", requirement="", limit=floor, value=value, items=items)
    return against_floor(
        clause, terms, lambda growth: (value - below / growth**power, value + above / growth**power), "item", lot
    )


@pytest.mark.parametrize(
    ("floor", "outcome"),
    [(0.624, "pass"), (0.625, "pass"), (0.626, "inconclusive"), (0.875, "inconclusive"), (0.876, "fail")],
)
def test_a_bound_on_the_floor_reaches_it(floor, outcome):
    clause = judged(0.75, floor)
    assert (clause.outcome, clause.low, clause.high) == (outcome, 0.625, 0.875)
    assert (clause.figure, clause.bounds) == ("0.750", "0.625 to 0.875")
    assert (clause.more_items is None) == (outcome != "inconclusive")
    assert {"pass": "0.625", "fail": "0.875", "inconclusive": "0.750"}[outcome] in clause.reason


@pytest.mark.parametrize(
    ("floor", "outcome", "may_be_luck"),
    [(0.625, "pass", False), (0.75, "pass", True), (0.751, "fail", True), (0.875, "fail", True), (0.9, "fail", False)],
)
def test_by_estimate_the_value_decides_and_luck_is_admitted(floor, outcome, may_be_luck):
    clause = judged(0.75, floor, terms=BY_ESTIMATE)
    assert (clause.outcome, "luck" in clause.reason, clause.more_items) == (outcome, may_be_luck, None)


def test_a_figure_just_under_the_floor_is_not_shown_as_on_it():
    assert judged(0.69996, 0.7).figure == "0.69996"


def test_no_number_of_items_settles_a_figure_on_the_floor():
    clause = judged(0.75, 0.75)
    assert (clause.outcome, clause.more_items, "exactly" in clause.reason) == ("inconclusive", None, True)


@pytest.mark.parametrize(
    ("gap", "power", "more"),
    [
        # 100 items, times (the bound's distance / the gap) ** (1 / power), less 100, rounded up to two digits.
        (0.11, 0.5, 30),
        (0.07, 0.5, 220),
        (0.03, 0.5, 1700),
        (0.0045, 0.5, 78_000),
        (0.0011, 0.5, 1_300_000),
        (0.03, 1, 320),
        (0.0003, 1, 42_000),
    ],
)
@pytest.mark.parametrize("side", ["pass", "fail"])
def test_the_items_that_settle_it_follow_the_deciding_bound(gap, power, more, side):
    if side == "pass":
        clause = judged(0.5, 0.5 - gap, above=0.4, power=power)
    else:
        clause = judged(0.5, 0.5 + gap, below=0.4, power=power)
    assert (clause.outcome, clause.more_items) == ("inconclusive", more)
    assert f"{more:,} more items would make it {side}" in clause.reason


def test_past_a_thousand_times_the_items_a_bound_is_taken_to_close_with_their_root():
    # At 1,024 times the items the bound is still 1.7 gaps away.
    assert judged(0.5, 0.5 - 0.125 / 1024 / 1.7, power=1).more_items == math.ceil(102.4 * 1.7**2 / 10) * 10_000


def test_a_bound_that_only_touches_the_floor_needs_one_more_item():
    assert judged(0.75, 0.875).more_items == 1


@pytest.mark.parametrize(
    ("lot", "more", "words"),
    [
        (None, 220, "If the delivery does not have that many"),
        (320, 220, None),
        (319, 220, "only 219 left"),
        (220, 220, "only 120 left"),
        (219, None, "will not settle it"),
    ],
)
def test_the_advice_stays_within_the_lot(lot, more, words):
    clause = judged(0.5, 0.43, lot=lot)
    assert (clause.outcome, clause.more_items) == ("inconclusive", more)
    assert ("220 more items" in clause.reason) == (more is not None)
    assert words in clause.reason if words else "delivery" not in clause.reason


def test_a_lot_that_is_used_up_has_none_left():
    assert "none left" in judged(0.5, 0.39, lot=100).reason


@pytest.mark.parametrize(
    ("sampling", "agreed", "lot"),
    [
        ("unknown", None, 4),
        ("all", 3, 4),
        ("all", 5, 5),
        ("random", None, None),
        ("enriched", None, None),
        ("random", 9, 9),
    ],
)
def test_the_lot_is_what_was_delivered_or_agreed_and_unknown_for_a_sample(sampling, agreed, lot):
    terms = agreement.read_terms({"delivery": {"items": agreed}})
    assert lot_size(study_of({"a": "xyxy"}, sampling=sampling), terms) == lot
