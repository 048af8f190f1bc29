"""Every coefficient against an independent implementation, on 2 to 200 labels, 2 to 12 raters, gaps and skew."""

from collections import Counter
from itertools import combinations_with_replacement, permutations

import numpy as np
import oracles
import pandas as pd
import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st
from scipy import sparse
from statsmodels.stats.inter_rater import fleiss_kappa

import agreement
from agreement.kinds.choices import Choices
from agreement.measures.bootstrap import Bootstrap
from agreement.measures.catalogue import COEFFICIENTS, lookup
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions
from agreement.measures.patterns import Patterns

seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def random_table(seed, labels, raters, items, gaps, skew, skill):
    rng = np.random.default_rng(seed)
    mix = rng.permutation(np.arange(1.0, labels + 1) ** -skew)
    truth, guesses = (rng.choice(labels, shape, p=mix / mix.sum()) + 1.0 for shape in ((items, 1), (items, raters)))
    table = np.where(rng.random((items, raters)) < skill, truth, guesses)
    table[rng.random(table.shape) < gaps] = np.nan
    rated = ~np.isnan(table)
    return table[rated.any(axis=1)][:, rated.any(axis=0)], np.arange(1.0, labels + 1)


def tables(raters):
    return st.builds(
        random_table,
        seed=st.integers(0, 2**32),
        labels=st.one_of(st.just(2), st.integers(3, 19), st.integers(20, 200)),
        raters=raters,
        items=st.integers(3, 60),
        gaps=st.sampled_from([0, 0, 0.2, 0.6]),
        skew=st.sampled_from([0, 1, 3]),
        skill=st.sampled_from([0, 0.6, 0.95]),
    )


def every_vote(labels, raters):
    """One item for each way that the votes can fall, so that any two which are confused will be there."""
    votes = combinations_with_replacement(np.arange(1.0, labels + 1), raters)
    return np.array(list(votes)), np.arange(1.0, labels + 1)


def colliding_votes():
    table = [[10, 10, 30]] * 9 + [[15, 15, 20]] * 4 + [[label] * 3 for label in range(1, 41)]
    return np.array(table, dtype=float), np.arange(1.0, 41)


def study_of(table, scale):
    item, rater = np.nonzero(~np.isnan(table))
    frame = pd.DataFrame({"item": item, "annotator": [f"r{one}" for one in rater], "label": table[item, rater]})
    return agreement.read(frame, scale="ratio", order=[int(score) for score in scale])


def has_shared_items(table):
    return (np.sum(~np.isnan(table), axis=1) > 1).sum() > 1


def assert_every_coefficient(table, scale):
    study = study_of(table, scale)
    estimator = Estimator(study, agreement.IntervalOptions(resamples=100))
    for name in oracles.ORACLES:
        if COEFFICIENTS[name].why_not(study) is None:
            expected = oracles.expected(name, table, scale)
            assert estimator.estimate(name).value == pytest.approx(expected, rel=1e-8, abs=1e-8, nan_ok=True), name


def test_every_coefficient_on_single_labels_has_an_oracle():
    assert {name for name, one in COEFFICIENTS.items() if "ratio" in one.scales} == set(oracles.ORACLES)


@settings(seeded, max_examples=40)
@given(tables(st.just(2)))
def test_pairs(case):
    assume(has_shared_items(case[0]))
    assert_every_coefficient(*case)


@settings(seeded, max_examples=60)
@given(tables(st.integers(3, 12)))
@example(colliding_votes())
def test_teams(case):
    assume(has_shared_items(case[0]))
    assert_every_coefficient(*case)


@settings(seeded, max_examples=25)
@given(tables(st.integers(2, 12)))
@example(colliding_votes())
def test_each_class_is_its_own_two_label_problem(case):
    table, _ = case
    assume(has_shared_items(table))
    classes = agreement.per_class(study_of(*case), by="fleiss_kappa", resamples=100)
    for label in classes.index[:: max(len(classes) // 5, 1)]:
        ticked = np.where(np.isnan(table), np.nan, table == float(label))
        expected = oracles.fleiss(ticked, np.array([0.0, 1.0]))
        assert classes["value"][label] == pytest.approx(expected, abs=1e-9, nan_ok=True)


@settings(seeded, max_examples=40)
@given(tables(st.integers(2, 12)), st.booleans())
@example(every_vote(45, 3), True)
@example(every_vote(14, 5), True)
@example(colliding_votes(), True)
def test_items_share_a_pattern_only_if_their_ratings_are_equal(case, anonymous):
    table, _ = case
    assume(has_shared_items(table))
    patterns = Patterns.of(study_of(*case).ratings, anonymous=anonymous)
    filled = np.nan_to_num(table)
    rows = [tuple(sorted(row) if anonymous else row) for row in filled]
    assert len(set(zip(rows, patterns.of_items, strict=True))) == len(set(rows)) == len(patterns)
    assert sorted(patterns.items) == sorted(Counter(rows).values())


@pytest.mark.parametrize("anonymous", [True, False])
def test_no_hash_decides_equality(monkeypatch, anonymous):
    table, scale = random_table(0, labels=200, raters=12, items=30, gaps=0.3, skew=0, skill=0.5)
    study = study_of(np.concatenate([table, table]), scale)
    monkeypatch.setattr(pd.util, "hash_array", lambda values: np.zeros(len(values), dtype=np.uint64))
    assert list(Patterns.of(study.ratings, anonymous=anonymous).items) == [2] * 30


def test_colliding_patterns_give_one_interval_in_any_order():
    table, scale = colliding_votes()
    forwards, backwards = (agreement.fleiss_kappa(study_of(rows, scale)) for rows in (table, table[::-1]))
    assert (forwards.low, forwards.high) == (backwards.low, backwards.high)


def set_distance(one, other, level):
    if one == other:
        return 0.0
    closeness = 1 if level == "jaccard" else 2 / 3 if one <= other or other <= one else 1 / 3
    return 1 - closeness * len(one & other) / len(one | other)


@settings(seeded, max_examples=20)
@given(st.integers(0, 2**32), st.integers(2, 200), st.integers(2, 12), st.sampled_from(["masi", "jaccard"]))
def test_alpha_on_sets(seed, labels, raters, level):
    rng = np.random.default_rng(seed)
    items = []
    for _ in range(12):
        likely = rng.integers(labels, size=4)
        items.append([frozenset(rng.choice(likely, rng.integers(1, 4))) for _ in range(rng.integers(2, raters + 1))])
    rows = [
        (item, f"r{rater}", "|".join(f"c{label}" for label in answer))
        for item, answers in enumerate(items)
        for rater, answer in enumerate(answers)
    ]
    study = agreement.read(pd.DataFrame(rows, columns=["item", "annotator", "label"]), scale="multilabel")
    everything = [answer for answers in items for answer in answers]
    within = sum(set_distance(*pair, level) / (len(own) - 1) for own in items for pair in permutations(own, 2))
    between = sum(set_distance(*pair, level) for pair in permutations(everything, 2)) / (len(everything) - 1)
    value = agreement.krippendorff_alpha(study, level=level, resamples=100).value
    assert value == pytest.approx(1 - within / between, abs=1e-9)


@settings(seeded, max_examples=20)
@given(st.integers(0, 2**32), st.integers(2, 200), st.integers(2, 12))
def test_f1_on_spans(seed, labels, raters):
    rng = np.random.default_rng(seed)
    items = []
    for _ in range(10):
        likely = [(start, start + rng.integers(1, 3), f"c{rng.integers(labels)}") for start in range(0, 20, 4)]
        items.append([{mark for mark in likely if rng.random() < 0.6} for _ in range(rng.integers(2, raters + 1))])
    rows = [
        (item, f"r{rater}", *mark)
        for item, answers in enumerate(items)
        for rater, answer in enumerate(answers)
        for mark in answer or [(None, None, None)]
    ]
    study = agreement.read(pd.DataFrame(rows, columns=["item", "annotator", "start", "end", "label"]), scale="spans")
    pairs = [pair for answers in items for pair in permutations(answers, 2)]
    expected = sum(len(one & other) for one, other in pairs) / sum(len(one) for one, _ in pairs)
    assert agreement.coefficient(study, "span_f1_exact", resamples=100).value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_patterns_from_counts_alone_give_fleiss_kappa(seed):
    rng = np.random.default_rng(seed)
    votes, items = rng.multinomial(6, [0.5, 0.3, 0.2], 12), rng.integers(1, 9, 12)
    patterns = Patterns.of_counts(sparse.csr_array(votes * 1.0), items, Choices("abc"))
    outcome = Bootstrap(patterns, IntervalOptions(resamples=100)).overall(lookup("fleiss_kappa").build)
    assert outcome.value == pytest.approx(fleiss_kappa(np.repeat(votes, items, axis=0)))
