"""Soft labels, the held-out annotator's accuracy, and the final labels' error rate."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings, synthetic_spans
from scipy.stats import binomtest, hypergeom

import agreement

READERS = {"csv": pd.read_csv, "jsonl": lambda path: pd.read_json(path, lines=True), "parquet": pd.read_parquet}
RATINGS = synthetic_ratings(0, items=300, raters=4, labels=3, gaps=0.2).replace({"1": "a", "2": "b b", "3": "ü"})


@pytest.mark.parametrize("ending", READERS)
def test_soft_labels_load_as_they_are(command, save, tmp_path, ending):
    ratings = RATINGS.assign(text='Say "' + RATINGS["item"] + '",\n好\u2028 😀')
    output = tmp_path / f"labels.{ending}"
    status, _, notes = command("consensus", save(ratings.to_csv(index=False)), "--soft", "--output", output)
    table = READERS[ending](output).set_index("item")
    shares = pd.crosstab(ratings["item"], ratings["label"], normalize="index").add_prefix("p_")
    assert status == 0
    assert list(table.columns) == [
        *agreement.consensus(agreement.read(ratings)).columns[1:],
        "content",
        *shares.columns,
    ]
    np.testing.assert_allclose(table.loc[shares.index, shares.columns], shares)
    assert table["content"].to_dict() == ratings.groupby("item")["text"].first().to_dict()
    assert "is a ranking" in notes
    assert "--draw-audit" in notes


def test_only_the_csv_guards_formulas_and_says_so(command, save, tmp_path):
    path = save(RATINGS.assign(text="@someone " + RATINGS["item"]).to_csv(index=False))
    assert "apostrophe" in command("consensus", path, "--soft")[2]
    command("consensus", path, "--soft", "--output", tmp_path / "labels.jsonl")
    assert READERS["jsonl"](tmp_path / "labels.jsonl")["content"].str.startswith("@").all()


def test_each_label_of_a_set_has_its_own_share():
    study = study_of({"a": ["x|y", "x"], "b": ["x", "z"], "c": ["x|y", "x|z"], "d": ["x|z", "x"]}, scale="multilabel")
    shares = agreement.consensus(study, soft=True)[["p_x", "p_y", "p_z"]]
    assert shares.to_numpy().tolist() == [[1, 0.5, 0.25], [0.75, 0, 0.5]]
    with pytest.raises(agreement.InputError, match="list of labels"):
        agreement.consensus(agreement.read(synthetic_spans(0)), soft=True)


@pytest.mark.parametrize("seed", range(20))
def test_held_out_accuracy_is_that_of_leaving_each_vote_out(seed):
    ratings = synthetic_ratings(seed, items=40, raters=2 + seed % 7, labels=2 + seed % 4, gaps=0.3, skill=0.4)
    scores = []
    for _, labels in ratings.groupby("item")["label"]:
        credits = []
        for own in labels if len(labels) > 1 else ():
            rest = Counter(labels) - Counter([own])
            leaders = [label for label in rest if rest[label] == max(rest.values())]
            credits.append((own in leaders) / len(leaders))
        scores += [np.mean(credits)] if credits else []
    accuracy = agreement.held_out_accuracy(agreement.read(ratings))
    assert (accuracy.value, accuracy.items) == (pytest.approx(np.mean(scores)), len(scores))
    assert accuracy.low < accuracy.value < accuracy.high


def rate_in(notes):
    wrong, checked, *shares = re.search(
        r"(\d+) of (\d+) final labels are wrong: (.+)% .95% interval (.+)% to (.+?)%", notes
    ).groups()
    return int(wrong), int(checked), *(float(one) / 100 for one in shares)


@pytest.fixture
def final(save):
    path = save(RATINGS.to_csv(index=False))
    return path, agreement.consensus(agreement.read(path)).set_index("item")["label"]


def test_the_error_rate_on_gold(command, save, final):
    path, labels = final
    gold = labels[labels != ""][:50].copy()
    gold.iloc[:7] = gold.iloc[:7].map({"a": "ü", "ü": "b b", "b b": "a"})
    wrong, checked, *shares = rate_in(command("consensus", path, "--gold", save(gold.to_csv(), "g.csv"))[2])
    assert (wrong, checked) == (7, 50)
    assert shares == pytest.approx([0.14, *binomtest(7, 50).proportion_ci()], abs=6e-4)


def test_an_audit_is_drawn_blind_and_gives_the_error_rate(command, save, final, tmp_path):
    (path, labels), drawn = final, tmp_path / "audit.csv"
    command("consensus", path, "--draw-audit", drawn, "--audit-size", 80)
    sheet = pd.read_csv(drawn, keep_default_na=False)
    assert (len(sheet), set(sheet["label"])) == (80, {""})
    assert "is empty" in command("consensus", path, "--audit", drawn)[2]

    sheet["label"] = labels[sheet["item"]].to_numpy()
    counted = sheet.index[sheet["label"] != ""]
    sheet.loc[counted[:5], "label"] = sheet["label"].map({"a": "Ü", "ü": "B b", "b b": "A"})
    sheet.loc[counted[5], "label"] = ""
    filled = save(sheet.sample(frac=1, random_state=0).to_csv(index=False, sep=";"), "filled.csv")
    notes = command("consensus", path, "--audit", filled)[2]
    wrong, checked, _, _, high = rate_in(notes)
    lot = int((labels != "").sum())
    assert (wrong, checked) == (5, len(counted) - 1)
    assert (
        hypergeom.cdf(5, lot, round(high * lot), checked)
        > 0.025
        >= hypergeom.cdf(5, lot, round(high * lot) + 1, checked)
    )
    assert "Left blank: 1 row" in notes
    assert "have changed" not in notes

    corrected = save(sheet.loc[counted[:5], ["item", "label"]].to_csv(index=False), "decisions.csv")
    assert "have changed" in command("consensus", path, "--audit", filled, "--decisions", corrected)[2]
    picked = save(sheet.drop(index=counted[:5]).to_csv(index=False), "picked.csv")
    assert "not the drawn sample" in command("consensus", path, "--audit", picked)[2]
