"""How clauses add up to a decision, and what is said beside it."""

import itertools
from dataclasses import replace

import pandas as pd
import pytest
from helpers import study_of

import agreement
from agreement.review.advice import SAMPLING_STATEMENTS

COLUMNS = {"a": "xy" * 10, "b": "xy" * 10}
STUDY = study_of(COLUMNS)
AGREEMENT, CLASSES = {"agreement": {"at_least": 0}}, {"classes": {"at_least": 0, "only": ["x"]}}
GOLD, ITEMS = {"gold": {"accuracy_at_least": 0}}, {"delivery": {"items": 1}}
AUDIT = {"audit": {"acceptable_error": 0, "rejectable_error": 0.5}}


def verdict_on(study, terms, **options):
    return agreement.accept(study, agreement.read_terms(terms), **options)


def test_any_failure_rejects_and_else_any_doubt_leaves_it_open():
    empty = verdict_on(STUDY, {})
    assert (empty.verdict, "nothing" in empty.reason) == ("inconclusive", True)
    for outcomes in itertools.product(["pass", "inconclusive", "fail"], repeat=2):
        clauses = [
            agreement.Clause(name="items", title=title, requirement="", outcome=outcome)
            for title, outcome in zip(["First", "Second"], outcomes, strict=True)
        ]
        verdict = replace(empty, clauses=tuple(clauses))
        worst = max(outcomes, key=["pass", "inconclusive", "fail"].index)
        assert verdict.verdict == {"pass": "accept", "fail": "reject"}.get(worst, worst)
        assert ("meets every clause" in verdict.reason) == (worst == "pass")
        assert [one.title in str(verdict) for one in clauses] == [worst == one != "pass" for one in outcomes]


def test_every_section_of_the_terms_gives_its_clause():
    delivery = {"items": 1, "overlap_at_least": 0, "labels": ["x"]}
    terms = AGREEMENT | CLASSES | GOLD | AUDIT | {"delivery": delivery, "distribution": {"shares": {"x": 1}}}
    verdict = verdict_on(STUDY, terms, seed=3)
    names = ["agreement", "class", "gold", "audit", "items", "overlap", "labels", "distribution"]
    assert [clause.name for clause in verdict.clauses] == names
    assert all(one.title and one.requirement and one.figure and one.reason for one in verdict.clauses)
    assert (verdict.study, verdict.terms, verdict.seed) == (STUDY, agreement.read_terms(terms), 3)


@pytest.mark.parametrize(("share", "outcome"), [(0.5, "pass"), (0.9, "inconclusive")])
def test_another_mix_leaves_open_the_kappas_and_nothing_else(share, outcome):
    study = study_of(COLUMNS, gold=pd.DataFrame({"item": [0], "label": "x"}))
    terms = {"classes": {"at_least": 0, "only": ["x", "w"]}, "distribution": {"shares": {"x": share, "y": 1 - share}}}
    overall, given, never_given, gold, _ = verdict_on(study, AGREEMENT | GOLD | terms).clauses
    assert (overall.outcome, given.outcome, gold.outcome) == (outcome, outcome, "pass")
    assert ("mix" in overall.reason, "Nobody" in never_given.reason) == (outcome != "pass", True)


@pytest.mark.parametrize(("share", "advised"), [(0.5, True), (0.9, False)])
def test_more_items_are_not_advised_for_a_floor_that_does_not_apply(share, advised):
    terms = {"agreement": {"at_least": 0.7}, "distribution": {"shares": {"x": share, "y": 1 - share}}}
    clause, _ = verdict_on(agreement.from_counts([[45, 5], [5, 45]], ["x", "y"]), terms).clauses
    assert (clause.outcome, clause.more_items is not None) == ("inconclusive", advised)


@pytest.mark.parametrize(
    ("terms", "on_estimates", "on_agreement"),
    [(AGREEMENT, True, True), (CLASSES, True, True), (GOLD, True, False), (ITEMS, False, False)],
)
def test_cautions_go_with_the_clauses_that_they_bear_on(terms, on_estimates, on_agreement):
    def said(study, **more):
        return " ".join(verdict_on(study, terms | more).cautions)

    assert ("point estimate" in said(STUDY, judge_by="estimate")) == on_estimates
    assert (SAMPLING_STATEMENTS["enriched"] in said(STUDY.noting(sampling="enriched"))) == on_agreement
    assert "point estimate" not in said(STUDY)


@pytest.mark.parametrize(
    ("terms", "warned"), [(ITEMS, True), ({"delivery": {"items": 21}}, False), (GOLD, False), (AUDIT, False)]
)
def test_acceptance_without_gold_or_an_audit_says_that_it_shows_no_correctness(terms, warned):
    study = study_of({"a": "x" * 20}, gold=pd.DataFrame({"item": [0], "label": "x"}))
    sheet = agreement.audit_sheet(study, agreement.read_terms(AUDIT)).assign(label="x") if terms is AUDIT else None
    assert any("correct" in caution for caution in verdict_on(study, terms, audit=sheet).cautions) == warned


@pytest.mark.parametrize(("terms", "warned"), [(GOLD, True), (ITEMS, False)])
def test_gold_ids_that_match_no_item_are_named_beside_a_gold_clause(terms, warned):
    study = study_of(COLUMNS, gold=pd.DataFrame({"item": ["0", "stray"], "label": "x"}))
    own = set(verdict_on(study, terms).cautions) - set(study.warnings)
    assert any("stray" in caution for caution in own) == warned


def test_renames_and_the_readers_warnings_are_among_the_cautions():
    study = study_of(COLUMNS, rename_labels={"x": "z"}).noting(warnings=("A guess was made.",))
    renamed, warning = verdict_on(study, {}).cautions
    assert ("“x” as “z”" in renamed, warning) == (True, "A guess was made.")


@pytest.mark.parametrize(("terms", "warned"), [(AGREEMENT, True), (ITEMS, False)])
def test_agreement_that_comes_from_copying_is_flagged(terms, warned):
    study = study_of({"a": "xy" * 60, "b": "xy" * 60, "c": "xyxyyx" * 20, "d": "xyxyxyxyyxyx" * 10})
    assert any("“a” and “b”" in caution for caution in verdict_on(study, terms).cautions) == warned


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: agreement.accept(STUDY, ITEMS), "read_terms"),
        (lambda: verdict_on(STUDY, ITEMS, seed=-1), "seed"),
        (lambda: verdict_on(STUDY.select(annotators=["a"]), ITEMS), "filtered"),
        (lambda: verdict_on(STUDY, ITEMS, audit=pd.DataFrame({"item": [0], "label": "x"})), r"no \[audit\]"),
    ],
)
def test_what_cannot_be_judged_is_refused(call, cause):
    with pytest.raises(agreement.InputError, match=cause):
        call()
