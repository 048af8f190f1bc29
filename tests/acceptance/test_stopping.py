"""An audit that stops early: its verdict is the whole sample's, and its error rate is unbiased and rightly bounded."""

import math
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, study_of
from scipy.stats import nhypergeom

import agreement
from agreement.acceptance.filling import Filling
from agreement.acceptance.plans import AuditPlan
from agreement.acceptance.sample import NONE_OF_THESE
from agreement.acceptance.stopping import is_certain, stopped_error_rate
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.report.as_csv import csv_bytes

TERMS = agreement.read_terms({"audit": {"acceptable_error": 0.075, "rejectable_error": 0.35}})
STUDY = study_of({"a": "x" * 39 + "y"})


def plan_of(lot, size, allowed):
    rates = {"acceptable_error": 0, "rejectable_error": 1, "vendor_risk": 0, "buyer_risk": 0}
    return AuditPlan(lot=lot, sample_size=size, accept_up_to=allowed, **rates)


@pytest.mark.parametrize(("size", "allowed"), [(1, 0), (4, 0), (5, 1), (5, 2), (4, 3)])
def test_it_is_certain_just_when_every_way_to_go_on_ends_alike(size, allowed):
    def outcome(rows):
        faults, ties = rows.count("wrong"), rows.count("tie")
        return "fail" if faults > allowed else "open" if faults + ties > allowed else "pass"

    kinds = ("right", "wrong", "tie")
    for done in (rows for checked in range(size + 1) for rows in product(kinds, repeat=checked)):
        ends = {outcome(done + rest) for rest in product(kinds, repeat=size - len(done))}
        defects = len(done) - done.count("right")
        assert is_certain(plan_of(99, size, allowed), defects, done.count("tie"), size - len(done)) == (len(ends) == 1)


def endings(plan, wrong):
    """Each way that the audit of a lot can end, as its rows and its chance by SciPy's negative hypergeometric."""
    lot, fails, passes = plan.lot, plan.accept_up_to + 1, plan.sample_size - plan.accept_up_to
    for right in range(passes):
        chance = nhypergeom.pmf(right, lot, lot - wrong, fails) if wrong >= fails else 0
        yield [False] * right + [True] * fails, chance
    for defects in range(fails):
        chance = nhypergeom.pmf(defects, lot, wrong, passes) if lot - wrong >= passes else 0
        yield [True] * defects + [False] * passes, chance


def rate_of(plan, rows, tail=0.025, skipped=()):
    is_defect, is_blank = np.zeros(plan.sample_size, bool), np.arange(plan.sample_size) >= len(rows)
    is_defect[: len(rows)] = rows
    is_blank[list(skipped)] = True
    return stopped_error_rate(plan, is_defect & ~is_blank, is_blank, tail)


@pytest.mark.parametrize(("lot", "size", "allowed"), [(400, 12, 1), (600, 30, 4), (50_000, 40, 2)])
def test_the_estimate_is_unbiased_and_each_limit_holds(lot, size, allowed):
    plan = plan_of(lot, size, allowed)
    rates = [rate_of(plan, rows) for rows, _ in endings(plan, 0)]
    values, lows, highs = np.array([(one.value, one.low, one.high) for one in rates]).T
    misses = []
    for wrong in np.unique(np.geomspace(1, lot * 0.8, 25).astype(int)):
        chances = np.array([chance for _, chance in endings(plan, wrong)])
        assert (chances.sum(), chances @ values) == pytest.approx((1, wrong / lot))
        misses.append((chances @ (lows > wrong / lot), chances @ (highs < wrong / lot)))
    # Limits that never missed would be needlessly wide.
    assert np.max(misses, axis=0) == pytest.approx([0.02, 0.02], abs=0.005)


def test_the_limits_are_the_last_error_rates_that_leave_the_ending_in_neither_tail():
    plan, fails_within = plan_of(60, 14, 2), 12
    # From the worst ending to the best: the earliest failure first, and the earliest pass last.
    order = [*range(fails_within), 14, 13, 12]
    chances = np.array([[chance for _, chance in endings(plan, wrong)] for wrong in range(61)])[:, order]
    rows = [rows for rows, _ in endings(plan, 0)]
    for rank, ending in enumerate(order):
        as_bad, as_good = chances[:, : rank + 1].sum(axis=1), chances[:, rank:].sum(axis=1)
        low, *_, high = np.flatnonzero(np.minimum(as_bad, as_good) > 0.025) / 60
        rate = rate_of(plan, rows[ending])
        assert (rate.low, rate.high) == (low, high)


@pytest.mark.parametrize("skipped", [(), (0,), (1, 3)])
def test_the_limits_hold_over_every_order_of_a_small_lot_even_with_rows_skipped(skipped):
    plan, tail = plan_of(9, 7, 2), 0.1
    for wrong in range(10):
        rates = []
        for places in combinations(range(9), wrong):
            rows = np.isin(range(7), places)
            seen = np.delete(rows, skipped)
            if is_certain(plan, seen.sum(), 0, len(skipped)):
                rates.append(rate_of(plan, rows, tail, skipped))
            else:  # the auditor has to go back to the skipped rows
                rates.append(rate_of(plan, rows, tail))
        assert np.mean([one.low > wrong / 9 for one in rates]) <= tail
        assert np.mean([one.high < wrong / 9 for one in rates]) <= tail
        assert all(math.isnan(one.value) or one.low <= one.value <= one.high for one in rates)


def test_no_estimate_is_given_where_it_would_mislead():
    rows = [False, False, True]
    assert math.isnan(rate_of(plan_of(99, 9, 0), rows).value)
    assert math.isnan(rate_of(plan_of(99, 9, 1), [*rows, True], skipped=[0]).value)


def filled_in(study, answer, terms=TERMS, seed=0):
    """Gives the sheet at the stop, as the dashboard stores it, and the whole sample with the same answers."""
    filling = Filling.of(study, terms, None, seed)
    whole = agreement.audit_sheet(study, terms, seed=seed)
    whole["label"] = [answer(place, item) for place, item in enumerate(whole["item"])]
    while (place := filling.next_place()) is not None:
        filling = filling.answering(place, whole["label"][place])
    return filling.sheet(), whole


@pytest.mark.parametrize("seed", range(12))
def test_a_stopped_audit_has_the_verdict_of_the_whole_sample(seed):
    rng = np.random.default_rng(seed)
    ties, slips = rng.choice([0, 0.3]), rng.choice([0, 0.2, 0.5])
    study = study_of({"a": "x" * 40, "b": np.where(rng.random(40) < ties, "y", "x"), "c": "." * 39 + "z"})
    stopped, whole = filled_in(study, lambda *_: "z" if rng.random() < slips else "x", seed=seed)
    early, full = (agreement.accept(study, TERMS, audit=sheet) for sheet in (stopped, whole))
    assert (early.verdict, early.audit.is_under_way) == (full.verdict, False)
    stopped.loc[early.audit.checked - 1, "label"] = ""
    assert agreement.accept(study, TERMS, audit=stopped).audit.is_under_way


def test_an_audit_under_way_tells_nothing_of_its_defects():
    sheet = Filling.of(STUDY, TERMS, None, 0).answering(0, NONE_OF_THESE).sheet()
    verdict = agreement.accept(STUDY, TERMS, audit=sheet)
    assert (verdict.verdict, verdict.audit.checked, len(verdict.audit.defects)) == ("inconclusive", 1, 0)
    assert math.isnan(verdict.clauses[0].value)


def test_nothing_can_be_changed_once_it_is_over():
    filling = Filling.of(STUDY, TERMS, None, 0)
    for place in range(3):
        filling = filling.answering(place, NONE_OF_THESE)
    assert (filling.is_over, filling.answering(2, "").checked) == (True, 3)


@pytest.mark.parametrize(("rejectable", "verdict"), [(0.2, "inconclusive"), (0.6, "accept")])
def test_its_answers_outlast_a_change_of_terms(rejectable, verdict):
    stopped, _ = filled_in(STUDY, lambda _, item: "y" if item == "39" else "x")
    other = agreement.read_terms({"audit": {"acceptable_error": 0.075, "rejectable_error": rejectable}})
    audit = (found := agreement.accept(STUDY, other, audit=stopped)).audit
    assert (found.verdict, audit.checked) == (verdict, min(stopped["label"].ne("").sum(), audit.plan.sample_size))


@pytest.mark.parametrize(
    ("labels", "answer", "verdict"),
    [
        *((["=1+1", "?", "NA", "007"][place:], None, "accept") for place in range(3)),
        (["a|b", "c"], None, "accept"),
        (["a|b", "c"], "(none)", "reject"),
        (["a|b", "c"], NONE_OF_THESE, "reject"),
        (["other"], NONE_OF_THESE, "reject"),
    ],
)
def test_any_answer_survives_being_stored(labels, answer, verdict):
    frame = pd.DataFrame({"item": range(40), "annotator": "a", "label": (labels * 40)[:40]})
    study = agreement.read(frame)
    delivered = study.to_frame().set_index("item")["label"]
    stopped, _ = filled_in(study, lambda _, item: answer or delivered[item])
    stored = Files.of_uploads([Source("sheet.csv", csv_bytes(stopped))])
    assert Filling.of(study, TERMS, stored, 0).labels == tuple(stopped["label"])
    assert agreement.accept(study, TERMS, audit=stopped).verdict == verdict


def test_a_stopped_sheet_of_format_1_still_opens():
    verdict = agreement.accept(STUDY, TERMS, audit=ROOT / "tests" / "stored" / "audit-sheet-1-stopped.csv")
    assert (verdict.verdict, verdict.audit.checked, verdict.audit.defects["row"].tolist()) == ("reject", 5, [1, 3, 5])
    # Two of the four rows before the last are defects.
    assert verdict.clauses[0].value == 2 / 4


def test_an_audit_of_one_question_is_no_audit_of_another():
    frame = pd.DataFrame(
        {"item": range(40), "annotator": "a", "safe": ["yes", "no"] * 20, "clear": ["no"] * 39 + ["yes"]}
    )
    studies = agreement.read_questions(frame, label_columns=["safe", "clear"])
    stopped, _ = filled_in(studies["safe"], lambda _, item: frame["safe"][int(item)])
    assert agreement.accept(studies["safe"], TERMS, audit=stopped).verdict == "accept"
    with pytest.raises(agreement.InputError, match="an audit of the question “safe”"):
        agreement.accept(studies["clear"], TERMS, audit=stopped)
