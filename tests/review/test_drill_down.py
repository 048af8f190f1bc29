"""Confusion, subsets and ranked items, against brute force."""

import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings

import agreement
from agreement.measures.confusion import Confusion
from agreement.report.as_csv import csv_bytes


def votes(frame):
    return {item: dict(zip(rows["annotator"], rows["label"], strict=True)) for item, rows in frame.groupby("item")}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("first", "second"), [(None, None), ("r1", None), ("r2", "r0")])
def test_every_cell_counts_its_pairs_and_lists_their_items(seed, first, second):
    frame = synthetic_ratings(seed, raters=4, gaps=0.3)
    pairs = [
        (given[one], given[other], item)
        for item, given in votes(frame).items()
        for one, other in itertools.permutations(given, 2)
        if first in (None, one) and second in (None, other)
    ]
    study = agreement.read(frame)
    confusion = Confusion(study.ratings, first, second)
    table = confusion.to_frame()
    for cell in itertools.product(study.labels, repeat=2):
        items = [item for *labels, item in pairs if tuple(labels) == cell]
        assert table.loc[cell] == len(items)
        assert set(study.items[confusion.items_in(*cell)]) == set(items)


def test_row_shares_count_the_labels_that_are_not_shown():
    study = agreement.from_counts([[6, 2, 2], [1, 4, 0], [0, 0, 3]], list("abc"))
    shares = Confusion(study.ratings, *study.annotators).to_frame(["a", "b"], "row shares")
    assert shares.to_numpy().tolist() == [[0.6, 0.2], [0.2, 0.8]]


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
@pytest.mark.parametrize("raters", [5, 40])
def test_items_are_ranked_by_split_and_show_every_vote(scale, raters):
    frame = synthetic_ratings(0, raters=raters, gaps=1 - 3 / raters)
    table, given = agreement.disagreements(agreement.read(frame, scale=scale)), votes(frame)
    assert set(table["item"]) == {item for item in given if len(set(given[item].values())) > 1}
    assert table["split"].is_monotonic_decreasing
    for row in table.to_dict("records"):
        own = given[row["item"]]
        gaps = np.array([abs(int(a) - int(b)) for a, b in itertools.combinations(own.values(), 2)])
        assert row["split"] == pytest.approx(np.mean(gaps > 0 if scale == "nominal" else gaps / 3))
        lines = row["votes"].split("\n") if raters == 40 else [f"{name}: {row[name]}" for name in own]
        assert Counter(lines) == Counter(f"{name}: {label}" for name, label in own.items())


def test_filters_on_items():
    frame = pd.DataFrame(
        {
            "id": list("pqrs"),
            "text": ["Late (again)", "Broken", "late fee", "Fine"],
            "rater1": list("xxyz"),
            "rater2": list("xyzz"),
            "rater3": list("yyxz"),
        }
    )
    study = agreement.read(frame)

    def found(**filters):
        return set(agreement.disagreements(study, **filters)["item"])

    assert found() == set("pqr")
    assert found(labels=["x", "z"]) == {"r"}
    assert found(annotator="rater1") == {"q", "r"}
    assert found(search="LATE") == {"p", "r"}
    assert found(search="(") == {"p"}
    assert found(search="nothing") == set()


def test_subsets_equal_the_smaller_table():
    study = agreement.from_counts([[85, 9, 1], [2, 6, 1], [0, 2, 7]], list("abc"))
    inside, hard = agreement.within_classes(study, ["b", "c"]), agreement.without_dominant(study)
    assert (inside.estimate.items, hard.estimate.items, hard.out_of) == (16, 28, 113)
    assert inside.estimate.value == agreement.cohen_kappa(agreement.from_counts([[6, 1], [2, 7]])).value
    assert hard.estimate.value == agreement.cohen_kappa(agreement.from_counts([[0, 9, 1], [2, 6, 1], [0, 2, 7]])).value


def test_an_empty_subset_is_undefined():
    assert agreement.without_dominant(study_of({"a": "xx", "b": "xx"})).estimate.undefined


def test_a_selection_says_what_it_kept():
    frame = synthetic_ratings(0).assign(site=lambda rows: rows["item"].str[-1].isin(["1", "2"]).astype(str))
    part = agreement.read(frame).select(annotators=["r0", "r2"], metadata={"site": ["True"]})
    direct = agreement.read(frame[(frame["annotator"] != "r1") & (frame["site"] == "True")])
    assert agreement.cohen_kappa(part).value == agreement.cohen_kappa(direct).value
    assert "24 of 180 ratings" in part.filters[0]


def test_no_downloaded_cell_runs_as_a_formula():
    table = pd.DataFrame({"=head": ["=1+1", "@SUM(A1)", "-2", " +cmd", "ok"], "number": [-1.5] * 5})
    lines = csv_bytes(table).decode("utf-8-sig").splitlines()
    assert lines == ["'=head,number", "'=1+1,-1.5", "'@SUM(A1),-1.5", "-2,-1.5", "' +cmd,-1.5", "ok,-1.5"]
