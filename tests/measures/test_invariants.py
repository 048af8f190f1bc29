"""Properties that every coefficient has, on seeded random studies."""

import dataclasses
import json
import math

import numpy as np
import pytest
from helpers import study_of, synthetic_ratings

import agreement
from agreement.measures.catalogue import COEFFICIENTS
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions
from agreement.report.as_json import json_report
from agreement.report.as_text import text_report
from benchmarks import score_coverage
from benchmarks.populations import Population

DESIGNS = [
    ({"raters": 2, "labels": 2}, "nominal"),
    ({"raters": 2, "gaps": 0.2}, "ordinal"),
    ({"raters": 4}, "interval"),
    ({"raters": 5, "gaps": 0.4}, "ratio"),
]
designs = pytest.mark.parametrize(("design", "scale"), DESIGNS)


def summary(frame, scale, **options):
    return agreement.summarize(agreement.read(frame, scale=scale), resamples=200, **options)


def values(result):
    return {name: estimate.value for name, estimate in result.coefficients.items()}


def test_the_designs_reach_every_coefficient():
    reached = {
        name for design, scale in DESIGNS for name in summary(synthetic_ratings(0, **design), scale).coefficients
    }
    assert reached == {name for name, one in COEFFICIENTS.items() if "ordinal" in one.scales}


@designs
@pytest.mark.parametrize("method", ["smoothed", "percentile", "bca"])
def test_row_order_changes_nothing(design, scale, method):
    frame = synthetic_ratings(1, **design)
    shuffled = frame.sample(frac=1, random_state=0)
    assert json_report([summary(frame, scale, method=method)]) == json_report([summary(shuffled, scale, method=method)])


def test_row_order_changes_nothing_when_items_are_dealt_into_blocks():
    frame = synthetic_ratings(1, items=4000, raters=4, labels=30, skill=0.4)
    results = [agreement.fleiss_kappa(agreement.read(rows)) for rows in (frame, frame.sample(frac=1, random_state=0))]
    assert (results[0].low, results[0].high) == (results[1].low, results[1].high)


@designs
def test_names_change_no_value(design, scale):
    frame = synthetic_ratings(2, **design)
    renamed = frame.assign(item=frame["item"].str[::-1], annotator=frame["annotator"].replace({"r0": "r9"}))
    assert values(summary(renamed, scale)) == pytest.approx(values(summary(frame, scale)))


@designs
def test_intervals_hold_their_value_and_nest(design, scale):
    frame = synthetic_ratings(3, **design)
    narrow, broad = (summary(frame, scale, confidence=confidence) for confidence in (0.8, 0.99))
    for inner, outer in zip(narrow.coefficients.values(), broad.coefficients.values(), strict=True):
        assert outer.low <= inner.low <= inner.value <= inner.high <= outer.high <= 1, inner.name


@designs
def test_perfect_agreement_scores_one(design, scale):
    found = values(summary(synthetic_ratings(4, **design, skill=1), scale))
    assert {value for name, value in found.items() if not name.endswith("index")} == {1}


def test_the_seed_moves_the_interval_and_not_the_value():
    study = agreement.read(synthetic_ratings(5))
    first, again, other = (agreement.fleiss_kappa(study, seed=seed) for seed in (1, 1, 2))
    assert (first.low, first.high) == (again.low, again.high) != (other.low, other.high)
    assert first.value == other.value


def test_results_are_frozen():
    study = agreement.from_counts([[3, 1], [1, 3]])
    with pytest.raises(dataclasses.FrozenInstanceError):
        agreement.cohen_kappa(study).value = 1
    with pytest.raises(ValueError, match="read-only"):
        study.ratings.label_codes[0] = 1


@pytest.mark.parametrize("seed", range(60))
def test_tiny_studies_give_a_value_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    items, raters, labels = rng.integers(1, 5, 3)
    frame = synthetic_ratings(seed, items=items, raters=raters, labels=labels, gaps=0.3 * (seed % 2) * (items > 2))
    method = ("smoothed", "percentile", "bca")[seed % 3]
    result = summary(frame, rng.choice(["nominal", "ordinal", "interval"]).item(), method=method)
    for estimate in (*result.coefficients.values(), *(one.estimate for one in result.classes)):
        assert math.isnan(estimate.value) == bool(estimate.undefined), estimate.name
    assert "NaN" not in json_report([result])
    assert "nan" not in text_report([result]).split()
    assert json.loads(json_report([result]))["questions"][0]["headline"] in result.coefficients


@pytest.mark.parametrize(
    ("columns", "scale", "headline"),
    [
        ({"a": "1212", "b": "12.1"}, "nominal", "cohen_kappa"),
        ({"a": "1232", "b": "1231"}, "ordinal", "cohen_kappa_quadratic"),
        ({"a": "12.2", "b": "1.11", "c": ".21."}, "nominal", "fleiss_kappa"),
        ({"a": "1212", "b": "1211", "c": "12.."}, "nominal", "krippendorff_alpha_nominal"),
        ({"a": "1232", "b": "1231", "c": "1233"}, "ordinal", "krippendorff_alpha_ordinal"),
        ({"a": "1232", "b": "1231", "c": "1233"}, "interval", "icc_2_1"),
        ({"a": "1232", "b": "1231", "c": "123."}, "interval", "krippendorff_alpha_interval"),
    ],
)
def test_the_headline_follows_the_data(columns, scale, headline):
    assert agreement.summarize(study_of(columns, scale=scale), resamples=100).headline.name == headline


def test_a_coefficient_that_does_not_apply_says_why():
    study = study_of({"a": "xyx", "b": "xyy", "c": "xxy"})
    assert "exactly two annotators" in agreement.cohen_kappa(study).undefined
    assert "ordered scale" in agreement.icc(study).undefined


@pytest.mark.parametrize("raters", [2, 5])
def test_intervals_cover_the_truth_on_rare_classes(raters):
    """A quick look at the hardest corner of benchmarks/interval_coverage.py."""
    population, rng = Population((0.94, 0.03, 0.03), 0.6, raters), np.random.default_rng(0)
    name, options = "krippendorff_alpha_nominal", IntervalOptions(resamples=500)
    results = [Estimator(population.sample(30, rng), options).estimate(name) for _ in range(150)]
    truth = population.truth(name)
    assert np.mean([one.low <= truth <= one.high for one in results if not one.undefined]) >= 0.9


def test_continuous_intervals_cover_the_truth_without_being_swamped():
    rng = np.random.default_rng(0)
    results = [agreement.icc(score_coverage.sample(0.98, 30, 4, rng), resamples=500) for _ in range(100)]
    assert np.mean([one.low <= 0.98 <= one.high for one in results]) >= 0.9
    assert np.median([one.low for one in results]) > 0.9


def test_linearised_intervals_match_resampled_ones(monkeypatch):
    study = agreement.read(synthetic_ratings(0, items=3000, raters=30, labels=20, gaps=0.88))
    resampled = agreement.conger_kappa(study)
    monkeypatch.setattr("agreement.measures.bootstrap._LINEARISED_FROM", [(1000, 500)])
    linearised = agreement.conger_kappa(study)
    assert linearised != resampled
    assert linearised.value == pytest.approx(resampled.value, abs=1e-11)
    assert (linearised.low, linearised.high) == pytest.approx((resampled.low, resampled.high), abs=0.003)
