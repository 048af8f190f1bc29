"""Annotators, gold, slices and changes, against other packages and plain loops."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, confusion_matrix, precision_recall_fscore_support

import agreement
from agreement.review.analysis import Analysis
from agreement.review.findings.people import about_people
from benchmarks.teams import FAULTS, Team


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_each_annotator_and_pair_matches_scikit_learn(seed, scale):
    frame = synthetic_ratings(seed, raters=5, gaps=0.4)
    study = agreement.read(frame, scale=scale)
    pairs = frame.merge(frame, on="item").query("annotator_x != annotator_y")
    weights = {"weights": "quadratic" if scale == "ordinal" else None, "labels": list("1234")}
    table = agreement.per_annotator(study)
    for name, own in pairs.groupby("annotator_x"):
        share = 1 / own.groupby("item")["item"].transform("size")
        expected = cohen_kappa_score(own["label_x"], own["label_y"], sample_weight=share, **weights)
        assert (table["value"][name], table["items"][name]) == (pytest.approx(expected), own["item"].nunique())
        assert table["low"][name] < expected < table["high"][name]
        others = agreement.read(frame[frame["annotator"] != name], scale=scale)
        headline = agreement.summarize(study, resamples=100).headline.name
        assert table["team_without"][name] == pytest.approx(
            agreement.coefficient(others, headline, resamples=100).value
        )
    for pair in agreement.pairwise(study).to_dict("records"):
        own = pairs[(pairs["annotator_x"] == pair["first"]) & (pairs["annotator_y"] == pair["second"])]
        assert pair["value"] == pytest.approx(cohen_kappa_score(own["label_x"], own["label_y"], **weights))


def test_a_lean_is_named():
    row = agreement.per_annotator(study_of({"a": "xy" * 40, "b": "xy" * 40, "c": "xy" * 20 + "xx" * 20})).loc["c"]
    assert (row["overused"], row["underused"]) == ("x", "y")


def findings_on(team, rng, fault=None):
    return list(about_people(Analysis(team.sample(rng, fault), agreement.IntervalOptions())))


def test_equal_annotators_are_seldom_flagged():
    rng = np.random.default_rng(0)
    assert sum(bool(findings_on(Team(12, 2, (0.25,) * 4), rng)) for _ in range(60)) <= 3


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault):
    rng = np.random.default_rng(1)
    batches = (findings_on(Team(12, 2, (0.25,) * 4), rng, fault) for _ in range(20))
    assert sum(any(one.code == fault and "0" in one.annotators for one in found) for found in batches) >= 18


def test_items_sorted_by_class_are_no_drift():
    rng, truth = np.random.default_rng(0), np.repeat(["x", "y"], 100)
    columns = {f"r{n}": np.where(rng.random(200) < 0.85, truth, truth[::-1]) for n in range(6)}
    columns["r0"] = np.where(rng.random(200) < 0.7, "y", truth)
    assert "annotator_drift" not in [one.code for one in agreement.summarize(study_of(columns), resamples=100).findings]


def test_a_verdict_warns_of_copying():
    study = Team(4, 4, (0.25,) * 4, skill=0.7, shared=400).sample(np.random.default_rng(0), "copied_answers")
    verdict = agreement.accept(study, agreement.read_terms({"agreement": {"at_least": 0.3}}))
    assert "share even their mistakes" in " ".join(verdict.cautions)


@pytest.mark.parametrize("source", ["file", "column", "named column", "annotator"])
def test_gold_matches_scikit_learn(source, save):
    frame = synthetic_ratings(3, raters=4, items=120, gaps=0.2, skill=0.5)
    truth = frame[frame["annotator"] == "r3"].set_index("item")["label"]
    rest = frame[frame["annotator"] != "r3"].assign(gold=lambda rows: rows["item"].map(truth))
    given, options = {
        "file": (rest.drop(columns="gold"), {"gold": save(truth.to_csv())}),
        "column": (rest, {}),
        "named column": (rest.rename(columns={"gold": "checked"}), {"gold_from": "checked"}),
        "annotator": (frame, {"gold_from": "r3"}),
    }[source]
    study = agreement.read(given, **options)
    gold, graded = agreement.against_gold(study), rest.dropna()
    assert study.annotators == ("r0", "r1", "r2")
    assert gold.accuracy.value == pytest.approx((graded["label"] == graded["gold"]).mean())
    assert gold.confusion.to_numpy().tolist() == confusion_matrix(graded["gold"], graded["label"]).tolist()
    precision, recall, *_ = precision_recall_fscore_support(graded["gold"], graded["label"])
    assert pytest.approx(np.array([precision, recall])) == gold.per_class[["precision", "recall"]].to_numpy().T
    for name, own in graded.groupby("annotator"):
        exact = binomtest(int((own["label"] == own["gold"]).sum()), len(own))
        assert gold.per_annotator.loc[name].tolist() == pytest.approx(
            [exact.statistic, *exact.proportion_ci(), len(own)]
        )
    wrong = {
        item
        for item, own in graded.groupby("item")
        if len(own) > 1 and own["label"].nunique() == 1 and (own["label"] != own["gold"]).all()
    }
    assert set(gold.shared_mistakes["item"]) == wrong != set()


def test_gold_that_is_missing_or_in_other_words_is_refused(save):
    with pytest.raises(agreement.InputError, match="No item has a gold"):
        agreement.against_gold(study_of({"a": "xy", "b": "xy"}))
    with pytest.raises(agreement.InputError, match="Spell or rename"):
        agreement.against_gold(study_of({"a": "xy", "b": "xy"}, gold=save("item,label\n0,yes\n1,no\n")))


@pytest.mark.parametrize("by", ["source", "day", "week"])
def test_a_slice_is_the_same_as_its_rows_alone(by):
    frame = synthetic_ratings(0, items=120)
    number = frame["item"].str[1:].astype(int)
    time = pd.Timestamp("2026-03-01 10:00") + pd.to_timedelta(number % 3, "D")  # a Sunday
    frame = frame.assign(source=np.where(number < 50, "a", "b"), time=time.astype(str))
    keys = {"source": frame["source"], "day": time.dt.day, "week": time.dt.isocalendar().week}[by]
    alone = [agreement.fleiss_kappa(agreement.read(part)) for _, part in frame.groupby(keys)]
    table = agreement.per_slice(agreement.read(frame), by)
    assert table[["value", "low", "high", "items"]].to_numpy().tolist() == [
        [one.value, one.low, one.high, one.items] for one in alone
    ]


def test_a_change_mirrors_and_its_interval_holds():
    studies = [agreement.read(synthetic_ratings(seed, items=150, raters=2)) for seed in range(40)]
    changes = [agreement.compare(*studies[at : at + 2], resamples=400) for at in range(0, 40, 2)]
    assert sum(one.difference.low <= 0 <= one.difference.high for one in changes) >= 18
    there, back = (agreement.compare(*pair) for pair in itertools.permutations(studies[:2]))
    assert (there.difference.low, there.difference.high) == (-back.difference.high, -back.difference.low)
    assert there.per_class["difference"].tolist() == pytest.approx((-back.per_class["difference"]).tolist())


def test_batches_that_cannot_be_compared_say_so():
    even, again, skewed = (
        synthetic_ratings(seed, items=400, labels=2, mix=mix) for seed, mix in enumerate([None, None, (0.9, 0.1)])
    )
    running = pd.concat([even, again.assign(item=again["item"] + "b")])
    warnings = [
        agreement.compare(agreement.read(even), agreement.read(other)).warning for other in (again, skewed, running)
    ]
    assert warnings[0] is None
    assert "label mix moved" in warnings[1]
    assert "running export" in warnings[2]


def test_ground_truth_is_not_scored_against_itself(save):
    answers = [
        {"completed_by": who, "ground_truth": who == 1, "result": [{"from_name": "q", "value": {"choices": [label]}}]}
        for who, label in enumerate("xxy", 1)
    ]
    study = agreement.read(save(json.dumps([{"id": 1, "data": {}, "annotations": answers}]), "export.json"))
    assert (study.n_ratings, agreement.against_gold(study).per_annotator["accuracy"].to_dict()) == (3, {"2": 1, "3": 0})
