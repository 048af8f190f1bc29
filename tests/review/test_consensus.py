"""The final label: where it comes from, and the odds that it takes to go beyond the plain count."""

import math

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_spans

import agreement
from agreement.measures import dawid_skene
from agreement.review.consensus import Consensus
from agreement.review.decisions import Decision

TEAM = {"a": "xxxxy", "b": "xxy.y", "c": "xy..z"}


@pytest.fixture
def weighed(monkeypatch):
    """An item's row, given its votes and the odds of x, y and z that the model is made to give it.

    Three unanimous items come before it, and one that is split three ways after it.
    """

    def row(votes, odds, fitted=None):
        columns = {f"r{person}": "xyz" + label + "xyz.."[person] for person, label in enumerate(votes.ljust(5, "."))}
        logs = [np.log([*(np.eye(3) + 1e-9), last, (1, 1, 1)]) for last in (fitted or odds, odds)]
        monkeypatch.setattr(dawid_skene, "log_odds", lambda _: [one - one.max(axis=1, keepdims=True) for one in logs])
        return agreement.consensus(study_of(columns)).set_index("item").loc["3"]

    return row


@pytest.mark.parametrize(
    ("votes", "odds", "label"),
    [
        pytest.param("xxy", (1, 3.99, 1), "x", id="a majority stands against under 4 to 1"),
        pytest.param("xxy", (1, 4, 1), "y", id="a majority falls to 4 to 1"),
        pytest.param("yyx", (3.99, 1, 1), "y", id="whichever label it has"),
        pytest.param("xxyz", (1, 4, 3), "y", id="the odds are against the majority, not the runner-up"),
        pytest.param("xxyy", (1, 3.99, 1), "", id="a tie stands against under 4 to 1"),
        pytest.param("xxyy", (1, 4, 1), "y", id="a tie is broken by 4 to 1"),
        pytest.param("xyz", (1, 4, 1), "y", id="also among three ratings"),
        pytest.param("xyz", (1, 4, 1.01), "", id="against every rival"),
        pytest.param("xy", (1, 8.99, 1), "", id="a pair stands against under 9 to 1"),
        pytest.param("xy", (1, 9, 1), "y", id="a pair is settled by 9 to 1"),
        pytest.param("xy", (9, 1, 1), "x", id="either way"),
        pytest.param("xy", (1, 10, 1000), "y", id="a label that nobody gave is no rival"),
        pytest.param("xx", (1, 1000, 1), "x", id="and cannot win"),
    ],
)
def test_going_beyond_the_plain_count_takes_odds(weighed, votes, odds, label):
    row = weighed(votes, odds)
    assert (row["label"], row["votes"]) == (label, votes.count(label) if label else 0)
    assert (row["source"] == "unresolved", math.isnan(row["confidence"])) == (not label, not label)


@pytest.mark.parametrize(("votes", "label"), [("xxy", "x"), ("xxyy", "")])
@pytest.mark.parametrize(("fitted", "held_out"), [((1, 100, 1), (1, 2, 1)), ((2, 1, 1), (1, 100, 1))])
def test_the_odds_must_hold_both_with_and_without_the_items_own_votes(weighed, votes, label, fitted, held_out):
    assert weighed(votes, held_out, fitted)["label"] == label


@pytest.mark.parametrize("votes", ["y", "xy", "xyy", "xyyyz"])
def test_for_the_confidence_votes_count_as_fewer_independent_ones(weighed, votes):
    independent = len(votes) / (1 + (len(votes) - 1) / 2)
    chances = np.array([2, 50, 1]) ** (independent / len(votes))
    assert weighed(votes, (2, 50, 1))["confidence"] == round(chances[1] / chances.sum(), 3)


def test_a_point_of_the_scale_that_nobody_used_changes_no_label():
    columns = {"a": "xzxz" * 5, "b": "xzxz" * 5, "c": "xzzx" * 5}
    plain, on_a_scale = (agreement.consensus(study_of(columns, **one)) for one in ({}, {"order": list("wxyz")}))
    assert on_a_scale.equals(plain)
    assert plain["label"].tolist() == list("xzxz" * 5)


def test_each_item_says_where_its_label_came_from():
    study = study_of(TEAM, gold=pd.DataFrame({"item": [1], "label": "y"}))
    table = agreement.consensus(study, method="majority", decisions={4: "Z"})
    assert table.pop("confidence").isna().all()
    assert table.to_dict("list") == {
        "item": ["0", "1", "2", "3", "4"],
        "label": ["x", "x", "", "x", "z"],
        "source": ["unanimous", "vote", "unresolved", "single", "decided"],
        "votes": [3, 2, 0, 1, 1],
        "ratings": [3, 3, 2, 1, 3],
        "tied": ["", "", "x / y", "", ""],
        "reason": [""] * 5,
        "question": ["label"] * 5,
        "gold": ["", "y", "", "", ""],
        "decided_by": [""] * 5,
    }
    assert table["votes"].dtype == np.int64
    assert Consensus(study, "majority").is_unresolved.tolist() == [False, False, True, False, False]


def test_a_decision_has_its_reason_and_no_confidence():
    decisions = {item: Decision(item=item, label="new", reason="rule 2") for item in ("0", "gone")}
    table = Consensus(study_of(TEAM)).table(decisions)
    assert table.loc[0, ["label", "source", "votes", "reason", "gold"]].tolist() == ["new", "decided", 0, "rule 2", ""]
    assert (len(table), table["confidence"][:2].isna().tolist()) == (5, [True, False])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "mode"}, "dawid-skene or majority"),
        ({"decisions": {"0": " "}}, "“0” has no label"),
        ({"decisions": {"0": None}}, "“0” has no label"),
        ({"decisions": {"9": "x"}}, "no item “9”"),
    ],
)
def test_a_bad_request_is_refused(options, cause):
    with pytest.raises(agreement.InputError, match=cause):
        agreement.consensus(study_of(TEAM), **options)


def scores():
    first = [f"{number}.10" for number in range(25)]
    return study_of({"a": first, "b": ["1.5", *first[1:]], "c": [".", "7.5"]}, scale="interval")


@pytest.mark.parametrize(
    ("make", "obstacle", "rule"),
    [
        (lambda: study_of({"a": "xy", "b": "xx"}), "three annotators", "most votes. It takes three"),
        (lambda: study_of({"a": "x", "b": ".y", "c": "..x"}), "who overlap", "most votes. It takes three"),
        (scores, "continuous", "median score. The scores are continuous"),
        (lambda: study_of(dict.fromkeys("abc", ("x|y", "x"))), "one label for each", "labels that most gave.$"),
        (lambda: agreement.read(synthetic_spans(0, items=3)), "one label for each", "spans that most gave.$"),
    ],
    ids=["two people", "no overlap", "scores", "sets", "spans"],
)
def test_votes_are_not_weighed_where_the_model_cannot_be_fitted(make, obstacle, rule):
    study = make()
    assert agreement.consensus(study)["confidence"].isna().all()
    assert pd.Series([Consensus(study).rule]).str.contains(rule).all()
    assert obstacle not in Consensus(study, "majority").rule
    with pytest.raises(agreement.InputError, match=obstacle):
        agreement.consensus(study, method="dawid-skene")


def test_three_who_overlap_are_weighed_unless_the_model_would_be_too_large(monkeypatch):
    study = study_of(TEAM)
    assert agreement.consensus(study).equals(agreement.consensus(study, method="dawid-skene"))
    assert "Dawid-Skene" in Consensus(study).rule
    monkeypatch.setattr(dawid_skene, "is_too_large", lambda _: True)
    assert agreement.consensus(study).equals(agreement.consensus(study, method="majority"))


def test_scores_get_their_median_and_never_tie():
    study = scores()
    table = agreement.consensus(study)
    assert table["label"][:3].astype(float).tolist() == [0.8, 1.1, 2.1]
    assert (table["votes"][:3].tolist(), set(table["tied"])) == ([0, 2, 2], {""})


def test_sets_are_voted_on_label_by_label():
    table = agreement.consensus(study_of({"a": ["x|y", "x|y"], "b": ["y|z", "x"], "c": ["x|z", "."]}))
    assert table[["label", "source", "votes", "tied"]].to_numpy().tolist() == [
        ["x|y|z", "vote", 0, ""],
        ["", "unresolved", 0, ""],
    ]


def test_remarks_count_overruled_majorities_and_labels_that_differ_from_gold():
    good = "xy" * 30
    columns = {"a": good + "xxx", "b": good, "c": good, "d": "xxyy" * 15 + "yyy", "e": "xxxyyy" * 10 + "yy"}
    study = study_of(columns, gold=pd.DataFrame({"item": [0, 1, 60, 62], "label": ["y", "y", "x", "y"]}))

    def remarks(method, **decided):
        final = Consensus(study, method)
        return final.remarks(final.table({item: Decision(item=item, label="x") for item in decided.values()}))

    overruled, on_gold = remarks(None)
    assert ("On 2 items" in overruled, "on 2 items" in on_gold) == (True, True)
    assert "On 1 item " in remarks(None, one="61")[0]
    assert ["on 1 item." in remark for remark in remarks("majority", one="60")] == [True]
    assert Consensus(study_of(TEAM)).remarks(agreement.consensus(study_of(TEAM))) == []
