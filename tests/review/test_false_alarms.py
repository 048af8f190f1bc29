"""Honest, steady people are not accused, however uneven their skill, their items or their labels."""

import re
from dataclasses import replace

import numpy as np
import pytest
from helpers import codes, study_of
from sklearn.metrics import cohen_kappa_score

import agreement
from benchmarks.false_alarms import TEAMS, rates


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("common", [0.5, 0.9, 0.97])
def test_two_careful_people_beside_a_careless_one(seed, common):
    rng = np.random.default_rng(seed)
    truth = rng.random(1500) < common
    slips = {"ana": 0.003, "bo": 0.005, "cy": 0.08}
    assert "copied_answers" not in codes(study_of({name: truth ^ (rng.random(1500) < slips[name]) for name in slips}))


def test_identical_answers_in_a_team_of_three_are_still_pointed_out():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=200)
    one, other = (np.where(rng.random(200) < 0.8, truth, rng.integers(3, size=200)) for _ in range(2))
    assert "copied_answers" in codes(study_of({"ana": one, "bo": one, "cy": other}))


def test_a_change_of_partners_is_no_drift():
    assert rates(TEAMS["12 in rotating pairs", "even", "low"], batches=40, seed=0)["drift"] <= 0.05


def test_a_drift_card_gives_the_persons_own_kappa_on_each_stretch():
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 400, p=[0.8, 0.1, 0.1])
    columns = {f"r{number}": np.where(rng.random(400) < 0.9, truth, 0) for number in range(4)}
    columns["r0"][200:] = rng.integers(3, size=200)
    (card,) = (one for one in agreement.summarize(study_of(columns)).findings if one.code == "annotator_drift")
    before, turn, after = re.search(r"is (\S+) on the first (\d+) shared items and (\S+) on", card.evidence).groups()
    for shown, stretch in ((before, slice(int(turn))), (after, slice(int(turn), None))):
        others = np.concatenate([columns[name][stretch] for name in ("r1", "r2", "r3")])
        assert float(shown) == pytest.approx(cohen_kappa_score(np.tile(columns["r0"][stretch], 3), others), abs=0.005)


def test_a_team_drift_card_gives_the_headline_on_each_stretch():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=400)
    slips = np.repeat([0.02, 0.3], 200)
    first, second = (truth ^ (rng.random(400) < slips) for _ in range(2))
    study = study_of({"x": first, "y": second})
    study = replace(study, ratings=replace(study.ratings, times=np.repeat(1.7e9 + 60.0 * np.arange(400), 2)))
    (card,) = (one for one in agreement.summarize(study).findings if one.code == "team_drift")
    turn = int(re.search(r"first (\d+)", card.evidence)[1])
    assert f"is {cohen_kappa_score(first[:turn], second[:turn]):.2f} on the first" in card.evidence
    assert f"and {cohen_kappa_score(first[turn:], second[turn:]):.2f} on the last" in card.evidence
