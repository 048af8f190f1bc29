import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings
from scipy.stats import binomtest

import agreement
from agreement.acceptance.terms import terms_text

KAPPA_08 = np.array([[45, 5], [5, 45]])


def judged(study, **terms):
    return agreement.accept(study, agreement.read_terms(terms))


def outcomes(verdict):
    return {clause.label or clause.name: clause.outcome for clause in verdict.clauses}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[agreement]\nat_lest = 0.7", "agreement.at_lest"),
        ("[agrement]\nat_least = 0.7", "agrement"),
        ("[agreement]\nat_least = 70", "such as 0.7"),
        ("[agreement]\nat_least = nan", "agreement.at_least"),
        ('[agreement]\nat_least = "0.7"', "without quotes"),
        ('[agreement]\nat_least = 0.7\ncoefficient = "cohens_kappa"', "cohen_kappa"),
        ("[delivery]\nitems = -1", "delivery.items"),
        ("[distribution]\nshares = { a = 0.5, b = 0.2 }", "add up to 1"),
        ("[audit]\nacceptable_error = 0.05\nrejectable_error = 0.02", "acceptable_error"),
        ("confidence = 95", "confidence"),
        ("format_version = 2", "newer"),
        ("[agreement", "not a terms file"),
    ],
)
def test_bad_terms_name_their_fault(save, text, cause):
    with pytest.raises(agreement.InputError, match=cause):
        agreement.read_terms(save(text, "terms.toml"))


def test_terms_are_saved_whole(save):
    terms = agreement.read_terms({"judge_by": "estimate", "distribution": {"shares": {'a "b"': 0.5, "日本.語": 0.5}}})
    assert agreement.read_terms(save(terms_text(terms), "terms.toml")) == terms


@pytest.mark.parametrize(
    ("times", "floor", "decision"),
    [(1, 0.75, "inconclusive"), (1, 0.85, "inconclusive"), (20, 0.75, "accept"), (20, 0.85, "reject")],
)
def test_a_floor_is_judged_by_bounds(times, floor, decision):
    assert judged(agreement.from_counts(KAPPA_08 * times), agreement={"at_least": floor}).verdict == decision


def test_bounds_are_one_sided():
    study = agreement.from_counts(KAPPA_08 * 100)
    (clause,) = judged(study, agreement={"at_least": 0.5}).clauses
    assert 0.8 - clause.low == pytest.approx(1.645 * 0.6 / 100, rel=0.1)  # the standard error is 0.6 / sqrt(n)


@pytest.mark.parametrize("floor", [0.75, 0.85])
def test_the_items_said_to_settle_a_clause_do(floor):
    (clause,) = judged(agreement.from_counts(KAPPA_08), agreement={"at_least": floor}).clauses
    grown = (agreement.from_counts(KAPPA_08 * round(factor * (1 + clause.more_items / 100))) for factor in (0.6, 1.4))
    assert [judged(study, agreement={"at_least": floor}).verdict == "inconclusive" for study in grown] == [True, False]


def test_terms_may_bind_the_point_estimate():
    verdict = judged(agreement.from_counts(KAPPA_08), judge_by="estimate", agreement={"at_least": 0.8})
    assert verdict.verdict == "accept"
    assert "bind the point estimate" in verdict.cautions[0]


@pytest.mark.parametrize("judge_by", ["bound", "estimate"])
@pytest.mark.parametrize("columns", [{"a": "xy" * 50}, {"a": "x" * 100, "b": "x" * 100}])
def test_missing_evidence_never_passes(columns, judge_by):
    terms = {"agreement": {"at_least": -1}, "classes": {"at_least": -1}, "gold": {"accuracy_at_least": 0}}
    verdict = judged(
        study_of(columns), judge_by=judge_by, audit={"acceptable_error": 0.1, "rejectable_error": 0.3}, **terms
    )
    assert set(outcomes(verdict).values()) == {"inconclusive"}
    assert judged(study_of(columns)).verdict == "inconclusive"


def test_a_rare_class_without_a_disagreement_is_not_proven():
    study = agreement.from_counts([[197, 0], [0, 3]], ["allow", "remove"])
    verdict = judged(study, classes={"at_least": 0.8, "only": ["Remove", "unseen"]})
    assert outcomes(verdict) == {"remove": "inconclusive", "unseen": "inconclusive"}


def test_another_mix_leaves_agreement_open_and_a_failure_still_rejects():
    study = agreement.from_counts(KAPPA_08 * 20, ["a", "b"])
    terms = {"agreement": {"at_least": 0.7}, "classes": {"at_least": 0.95}}
    moved = {"shares": {"a": 0.9, "b": 0.1}}
    assert set(outcomes(judged(study, distribution=moved, **terms)).values()) == {"inconclusive"}
    assert (
        judged(study, distribution={"shares": {"a": 0.55, "b": 0.45}}, agreement={"at_least": 0.7}).verdict == "accept"
    )
    assert judged(study, distribution=moved, delivery={"items": 2001}, **terms).verdict == "reject"


def test_an_overlap_picked_for_its_labels_is_noticed():
    study = study_of({"a": "xy" * 100 + "x" * 800, "b": "xy" * 100})
    verdict = judged(study, agreement={"at_least": 0.7}, distribution={"shares": {"x": 0.9, "y": 0.1}})
    assert verdict.verdict == "inconclusive"
    assert "not a random part" in verdict.clauses[-1].reason


@pytest.mark.parametrize(
    ("delivery", "decision"),
    [
        ({"items": 10, "overlap_at_least": 0.2, "labels": ["X", "y", "z"]}, "accept"),
        ({"items": 11}, "reject"),
        ({"overlap_at_least": 0.21}, "reject"),
        ({"labels": ["x"]}, "reject"),
    ],
)
def test_counted_clauses(delivery, decision):
    assert judged(study_of({"a": "xy" * 5, "b": "xy"}), delivery=delivery).verdict == decision


def test_gold_has_the_exact_bound(save):
    gold = save(pd.DataFrame({"item": range(200), "label": ["x"] * 194 + ["y"] * 6}).to_csv(index=False), "truth.csv")
    (clause,) = judged(study_of({"a": "x" * 300}, gold=gold), gold={"accuracy_at_least": 0.9}).clauses
    assert (clause.outcome, clause.value, clause.items) == ("pass", 0.97, 200)
    assert clause.low == pytest.approx(binomtest(194, 200).proportion_ci(0.9).low)


@pytest.mark.parametrize("seed", range(5))
def test_a_higher_floor_never_gives_a_better_verdict(seed):
    study = agreement.read(synthetic_ratings(seed, items=150, gaps=0.2))
    decisions = [judged(study, agreement={"at_least": floor}).verdict for floor in np.linspace(0, 1, 11).tolist()]
    assert decisions == sorted(decisions, key=["accept", "inconclusive", "reject"].index)
    assert (decisions[0], decisions[-1]) == ("accept", "reject")


def test_a_filtered_study_gets_no_verdict():
    with pytest.raises(agreement.InputError, match="whole delivery"):
        judged(study_of({"a": "xy", "b": "xy", "c": "yy"}).select(annotators=["a", "b"]))
