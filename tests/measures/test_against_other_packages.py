"""Seeded random studies, against scikit-learn, statsmodels, krippendorff and SciPy."""

import krippendorff
import numpy as np
import pytest
from helpers import synthetic_ratings
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix, f1_score
from statsmodels.stats import inter_rater

import agreement

SEEDS = range(6)
SCALE = [1, 2, 3, 4, 5, 6]  # the last point is never used


def wide(frame):
    return frame.pivot(index="item", columns="annotator", values="label").astype(float)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_cohen_and_its_standard_error(seed, weights):
    frame = synthetic_ratings(seed, raters=2, labels=5, gaps=0.15)
    first, second = wide(frame).dropna().to_numpy().astype(int).T
    result = agreement.cohen_kappa(agreement.read(frame, order=SCALE), weights=weights, resamples=100)
    assert result.value == pytest.approx(cohen_kappa_score(first, second, labels=SCALE, weights=weights), abs=1e-9)
    other = inter_rater.cohens_kappa(confusion_matrix(first, second, labels=SCALE), wt=weights)
    assert result.standard_error == pytest.approx(other.std_kappa, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_fleiss_and_randolph(seed):
    frame = synthetic_ratings(seed, raters=5)
    table, _ = inter_rater.aggregate_raters(wide(frame).to_numpy())
    study = agreement.read(frame)
    assert agreement.fleiss_kappa(study).value == pytest.approx(inter_rater.fleiss_kappa(table), abs=1e-9)
    assert agreement.brennan_prediger(study).value == pytest.approx(inter_rater.fleiss_kappa(table, "unif"), abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_alpha(seed, level):
    frame = synthetic_ratings(seed, raters=4, gaps=0.4).replace({"label": {"4": "9.5"}})
    expected = krippendorff.alpha(wide(frame).to_numpy().T, level_of_measurement=level)
    result = agreement.krippendorff_alpha(agreement.read(frame, scale=level), resamples=100)
    assert result.value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_classes_and_confusion_of_a_pair(seed):
    frame = synthetic_ratings(seed, raters=2)
    first, second = wide(frame).to_numpy().T
    study = agreement.read(frame)
    assert (agreement.confusion_matrix(study, "r0", "r1").to_numpy() == confusion_matrix(first, second)).all()
    for label, row in agreement.per_class(study).iterrows():
        one, other = first == int(label), second == int(label)
        assert row["value"] == pytest.approx(cohen_kappa_score(one, other), abs=1e-9)
        assert row["specific_agreement"] == pytest.approx(f1_score(one, other))
        assert row["prevalence"] == pytest.approx((one.mean() + other.mean()) / 2)
        assert row["items"] == (one | other).sum()


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_textbook_intervals_match_scipy(method):
    frame = synthetic_ratings(0, items=70, raters=2, labels=2, mix=[0.85, 0.15], skill=0.8)
    first, second = wide(frame).to_numpy().T == 1

    def kappa(one, other, axis):
        chance = one.mean(axis) * other.mean(axis) + (1 - one.mean(axis)) * (1 - other.mean(axis))
        return ((one == other).mean(axis) - chance) / (1 - chance)

    with np.errstate(invalid="ignore"):
        expected = stats.bootstrap((first, second), kappa, paired=True, method=method, n_resamples=20_000, rng=1)
    result = agreement.cohen_kappa(agreement.read(frame), method=method, resamples=20_000)
    assert (result.low, result.high) == pytest.approx(tuple(expected.confidence_interval), abs=0.02)


def test_resampling_blocks_of_items_gives_the_large_sample_interval():
    study = agreement.read(synthetic_ratings(0, items=20_000, raters=2, labels=80, skill=0.6))
    result = agreement.cohen_kappa(study)
    assert result.high - result.low == pytest.approx(2 * 1.96 * result.standard_error, rel=0.1)
