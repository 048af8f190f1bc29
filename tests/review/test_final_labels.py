"""Consensus and decisions."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, SHARED, needs_shared, shared_entries, study_of, synthetic_ratings

import agreement
from agreement.report.as_csv import csv_bytes
from agreement.review.decisions import Decision, decision_table

GOLD_SETS = [entry for entry in shared_entries("reference") if "dawid_skene_accuracy" in entry["values"]]
EXPORT = "item,annotator,label\n007,a,yes\n007,b,no\n=1+1,a,no\n=1+1,b,yes\nx,a,yes\nx,b,yes\nz,a,no\n"


def labels_in(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


@needs_shared
def test_the_default_keeps_up_with_both_references():
    leads = []
    for entry in GOLD_SETS:
        path = SHARED / "reference" / entry["file"]
        labels = agreement.consensus(agreement.read(path)).set_index("item")["label"]
        gold = pd.read_csv(path.with_suffix(".gold.csv"), dtype=str).set_index("item")["label"]
        accuracy = (labels[gold.index] == gold).mean()
        leads.append(
            [accuracy - entry["values"][f"{name}_accuracy"]["value"] for name in ("majority_vote", "dawid_skene")]
        )
    assert pd.DataFrame(leads).min().min() > -0.02
    assert pd.DataFrame(leads).mean().min() > 0


@pytest.mark.parametrize("seed", range(4))
def test_the_majority_is_the_mode_and_row_order_is_nothing(seed):
    frame = synthetic_ratings(seed, raters=4, gaps=0.3, skill=0.5)
    found = agreement.consensus(agreement.read(frame), method="majority").set_index("item")
    for item, labels in frame.groupby("item")["label"]:
        modes = list(labels.mode())
        assert found.loc[item, ["label", "tied"]].tolist() == (["", " / ".join(modes)] if modes[1:] else [modes[0], ""])
    shuffled = frame.sample(frac=1, random_state=seed)
    assert agreement.consensus(agreement.read(frame)).equals(agreement.consensus(agreement.read(shuffled)))


def test_two_who_guess_do_not_outvote_the_reliable():
    good = "xy" * 30
    columns = {"a": good + "x", "b": good + ".", "c": good + ".", "d": "xxyy" * 15 + "y", "e": "xxxyyy" * 10 + "y"}
    found = (agreement.consensus(study_of(columns), method=method)["label"].iloc[-1] for method in (None, "majority"))
    assert list(found) == ["x", "y"]


@pytest.mark.parametrize(
    "decisions",
    [
        (ROOT / "tests" / "stored" / "decisions-1.csv").read_bytes(),
        (ROOT / "tests" / "stored" / "decisions-1-with-names.csv").read_bytes(),
        "My decisions\n\nItem;Label;Reason\n7;YES;see rule 2\n\n'=1+1; no ;\n",
        "item,label,source,reason\n007,yes,decided,see rule 2\n=1+1,no,decided,\nx,no,vote,\n",
    ],
    ids=["version 1", "version 1 with names", "from a spreadsheet", "final labels"],
)
def test_decisions_overrule_the_votes(decisions, command, save):
    status, output, _ = command("consensus", save(EXPORT), "--decisions", save(decisions, "decisions.csv"))
    assert status == 0
    assert labels_in(output)[["item", "label", "source", "reason"]].to_numpy().tolist() == [
        ["x", "yes", "unanimous", ""],
        ["z", "no", "single", ""],
        ["007", "yes", "decided", "see rule 2"],
        ["'=1+1", "no", "decided", ""],
    ]


@pytest.mark.parametrize(
    ("decisions", "status", "said"),
    [
        ("item,label\nx,no\ngone,no\nz,\n", 0, "1 row on items that this batch lacks"),
        ("item,label\nx,maybe\n", 0, "given by no annotator"),
        ("item,label\nx,no\nx,yes\n", 2, "different labels to “x”"),
        ("item,label,question\nx,no,tone\n", 2, "on another question"),
        ("item,label,format_version\nx,no,2\n", 2, "newer Agreement"),
        ("name,age\nx,3\n", 2, "item and label"),
    ],
)
def test_doubtful_decisions_are_counted_or_refused(decisions, status, said, command, save):
    result = command("consensus", save(EXPORT), "--decisions", save(decisions, "decisions.csv"))
    assert result[0] == status
    assert said in result[2]


def test_who_decided_reaches_the_final_labels(command, save):
    stored = ROOT / "tests" / "stored" / "decisions-1-with-names.csv"
    _, output, _ = command("consensus", save(EXPORT), "--decisions", stored)
    assert labels_in(output)["decided_by"].tolist() == ["", "", "Ana", "Bo"]


def test_decisions_follow_a_rename(command, save):
    decisions = save("item,label\n007,yes\n", "decisions.csv")
    _, output, _ = command("consensus", save(EXPORT), "--decisions", decisions, "--rename-labels", "yes=keep")
    assert labels_in(output).set_index("item")["label"]["007"] == "keep"


def test_scores_get_their_median():
    frame = synthetic_ratings(0, gaps=0.3)
    frame["label"] = np.random.default_rng(0).random(len(frame)).round(4)
    found = agreement.consensus(agreement.read(frame)).set_index("item")["label"].astype(float)
    assert found.to_dict() == pytest.approx(frame.groupby("item")["label"].median().to_dict())


def test_decisions_on_other_items_with_the_same_ids_are_refused(command, save):
    weeks = [save(f"id,text,rater1,rater2\n1,{text},x,y\n2,the same,y,y\n", f"{text}.csv") for text in ("one", "two")]
    decisions = save(csv_bytes(decision_table({"1": Decision(item="1", label="x")}, agreement.read(weeks[0]))), "d.csv")
    assert [command("consensus", week, "--decisions", decisions)[0] for week in weeks] == [0, 2]


@pytest.mark.parametrize("seed", range(3))
def test_among_equals_and_many_labels_a_four_way_split_gives_no_confidence(seed):
    frame = synthetic_ratings(seed, items=400, raters=4, labels=60, skill=0.5)
    found = agreement.consensus(agreement.read(frame)).set_index("item")
    split = found.loc[frame.groupby("item")["label"].nunique().loc[lambda kinds: kinds == 4].index]
    assert len(split) > 50
    # By symmetry, none of the four labels has better than a one in four chance.
    assert split["confidence"].fillna(0).mean() < 0.25


def test_a_small_team_of_equals_keeps_its_majorities():
    for seed in range(5):
        study = agreement.read(synthetic_ratings(seed, items=60, raters=3, labels=5))
        weighed, plain = (agreement.consensus(study, method=method)["label"] for method in (None, "majority"))
        assert (weighed != plain)[plain != ""].sum() <= 1
