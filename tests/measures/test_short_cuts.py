"""What large studies do to save time gives what the long way does."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import synthetic_ratings

import agreement
from agreement.measures import confusion, estimates
from agreement.measures.intervals import IntervalOptions


@pytest.mark.parametrize(
    ("name", "scale"),
    [("conger_kappa", "nominal"), ("conger_kappa_linear", "ordinal"), ("conger_kappa_quadratic", "ordinal")],
)
def test_label_mixes_stand_in_for_a_crowds_patterns(name, scale, monkeypatch):
    frame = synthetic_ratings(0, items=3000, raters=30, labels=20, gaps=0.88)
    resampled = agreement.coefficient(agreement.read(frame, scale=scale), name)
    monkeypatch.setattr(estimates, "_CROWD_ITEMS", 1000)
    monkeypatch.setattr("agreement.measures.bootstrap._LINEARISED_FROM", [(1000, 500)])
    shuffled = frame.sample(frac=1, random_state=0).assign(item=lambda rows: rows["item"].str[::-1])
    found, again = (agreement.coefficient(agreement.read(rows, scale=scale), name) for rows in (frame, shuffled))
    assert found.low != resampled.low
    estimator = estimates.Estimator(agreement.read(frame, scale=scale), IntervalOptions())
    assert estimator.by_group(name, np.zeros(estimator.study.n_items, dtype=int), 1) == pytest.approx([found.value])
    assert (found.value, found.chance) == pytest.approx((resampled.value, resampled.chance), abs=1e-11)
    assert found.high - found.low == pytest.approx(resampled.high - resampled.low, rel=0.12)
    assert (found.low, found.high) == pytest.approx((again.low, again.high), abs=1e-11)


@pytest.mark.parametrize("seed", range(6))
def test_pairs_are_counted_across_the_parts_of_a_long_study(seed, monkeypatch):
    monkeypatch.setattr(confusion, "_RATINGS_AT_ONCE", 3 + 5 * seed)
    ratings = agreement.read(synthetic_ratings(seed, items=25, raters=3 + seed, gaps=0.4)).ratings
    wide = pd.Series(ratings.label_codes, [ratings.item_codes, ratings.annotator_codes]).unstack()
    shared, differing = confusion.pair_counts(ratings)
    for one, other in combinations(wide.columns, 2):
        both = wide[[one, other]].dropna()
        assert (shared[one, other], differing[one, other]) == (len(both), (both[one] != both[other]).sum())


@pytest.mark.parametrize("seed", range(4))
def test_leans_are_the_same_by_inverting_as_by_iterating(seed, monkeypatch):
    """Two circles of people who never meet, so that an offset of each is not free."""
    circles = [synthetic_ratings(seed + 10 * circle, items=150, raters=4, gaps=0.3) for circle in range(2)]
    frame = pd.concat(
        [circles[0], circles[1].assign(item=circles[1]["item"] + "b", annotator=circles[1]["annotator"] + "b")]
    )
    frame.loc[frame["annotator"].eq("r1").to_numpy() & (np.arange(len(frame)) % 2 == 0), "label"] = "1"
    inverted = agreement.summarize(agreement.read(frame)).analysis.causes.strictness
    monkeypatch.setattr("agreement.review.causes.design._MOST_TO_INVERT", 0)
    iterated = agreement.summarize(agreement.read(frame)).analysis.causes.strictness
    assert inverted.leans["stands_out"].any()
    pd.testing.assert_frame_equal(inverted.leans, iterated.leans)
    assert (inverted.share.value, inverted.share.low) == pytest.approx((iterated.share.value, iterated.share.low))


def test_leans_that_do_not_settle_are_not_reported(monkeypatch):
    monkeypatch.setattr("agreement.review.causes.design._MOST_TO_INVERT", 0)
    monkeypatch.setattr("agreement.review.causes.design._MOST_STEPS", 1)
    summary = agreement.summarize(agreement.read(synthetic_ratings(0, items=150, raters=6, gaps=0.3)))
    assert summary.analysis.causes.strictness is None
    assert "long chains" in summary.analysis.causes.missing["strictness"]
