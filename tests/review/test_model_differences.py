"""Where a model departs from the humans, and two models on the same items."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import study_of
from sklearn.metrics import cohen_kappa_score

import agreement


def test_only_firm_majorities_are_listed():
    humans = {"a": "xxxxyyx", "b": "xxxyyy.", "c": "xxyyyy.", "d": "xy..yy."}
    judgement = agreement.judge(study_of(humans | {"m": "yyyxy.y"}, models=["m"]), "m")
    listed = judgement.differences[["item", "humans", "model", "votes", "ratings"]].to_numpy().tolist()
    assert listed == [["0", "x", "y", 4, 4], ["1", "x", "y", 3, 4]]
    assert judgement.differences_per_class.to_dict("index") == {
        "x": {"firm_items": 2, "differences": 2, "share": 1},
        "y": {"firm_items": 1, "differences": 0, "share": 0},
    }


def panel(rng, items, skills=(0.8, 0.8)):
    """Two humans and two models. The models stumble on the same items, as two prompts of one model do."""
    truth, luck = rng.choice(3, items, p=[0.6, 0.3, 0.1]), rng.random(items)
    guess = rng.integers(3, size=items)
    given = {name: np.where(rng.random(items) < 0.8, truth, rng.integers(3, size=items)) for name in "ab"}
    for name, skill in zip("mn", skills, strict=True):
        given[name] = np.where(np.where(rng.random(items) < 0.7, luck, rng.random(items)) < skill, truth, guess)
    return given


def pooled_kappa(given, model, items=slice(None)):
    return cohen_kappa_score(np.tile(given[model][items], 2), np.append(given["a"][items], given["b"][items]))


def test_the_difference_is_on_the_items_that_both_answered_and_its_interval_is_paired():
    rng = np.random.default_rng(0)
    given = panel(rng, 500, (0.9, 0.75))
    columns = {name: list(map(str, labels)) for name, labels in given.items()}
    columns["n"][400:] = ["."] * 100
    found = agreement.compare_judges(study_of(columns, models=["m", "n"]), "m", "n")
    both = np.arange(400)
    assert found.difference.value == pytest.approx(pooled_kappa(given, "m", both) - pooled_kappa(given, "n", both))
    assert (found.better, found.difference.items) == ("m", 400)
    resamples = rng.integers(400, size=(300, 400))
    spread = np.std([pooled_kappa(given, "m", items) - pooled_kappa(given, "n", items) for items in resamples])
    assert found.difference.high - found.difference.value == pytest.approx(1.96 * spread, rel=0.15)


@pytest.mark.slow
@pytest.mark.parametrize("items", [30, 200])
def test_equal_models_are_seldom_told_apart(items):
    rng, told = np.random.default_rng(1), 0
    for _ in range(300):
        study = study_of(
            {name: list(map(str, labels)) for name, labels in panel(rng, items).items()}, models=["m", "n"]
        )
        told += agreement.compare_judges(study, "m", "n").better is not None
    assert told <= 24


def test_the_command_compares_two_and_writes_their_differences(command, save, tmp_path):
    path = save(pd.DataFrame(panel(np.random.default_rng(0), 200)).rename_axis("item").to_csv())
    options = ["--raters", "a,b,m,n", "--differences", tmp_path / "items.csv", "--format", "json"]
    report = json.loads(command("judge", path, "--compare", "n,m", *options)[1])
    assert (report["comparison"]["first"], report["comparison"]["difference"]["items"]) == ("n", 200)
    given = pd.read_csv(path)
    firm = given[given["a"] == given["b"]]
    listed = pd.read_csv(tmp_path / "items.csv").groupby("judge")["item"].agg(set)
    assert listed.to_dict() == {name: set(firm["item"][firm[name] != firm["a"]]) for name in "mn"}
    assert command("judge", path, "--compare", "m,m", *options)[0] == 2
