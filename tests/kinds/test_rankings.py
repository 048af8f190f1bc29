"""Rankings, against SciPy's tau-b."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from outcomes import figure, warned
from scipy.stats import kendalltau, rankdata

import agreement

OPTIONS = ["ash", "birch", "cedar", "elm"]


def ranks(seed, *, ties, items=25):
    """Items by people by options."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(items, 1, 4)) + rng.normal(0, 0.8, (items, 3, 4))
    return rankdata(scores.round() if ties else scores, "min", axis=2)


def mean_tau(places):
    taus = [[kendalltau(*pair, nan_policy="omit").statistic for pair in combinations(item, 2)] for item in places]
    return np.mean([np.nanmean(own) for own in taus if not np.isnan(own).all()])


def in_rows(places):
    rows = [
        (item, "abc"[person], OPTIONS[option], rank)
        for (item, person, option), rank in np.ndenumerate(places)
        if rank == rank
    ]
    return pd.DataFrame(rows, columns=["item", "annotator", "model", "rank"])


def in_cells(places, above=" > ", beside=" = ", column="label"):
    def written(own):
        return above.join(beside.join(np.array(OPTIONS)[own == rank]) for rank in sorted(set(own)))

    return pd.DataFrame(
        [(item, "abc"[at], written(own)) for item, people in enumerate(places) for at, own in enumerate(people)],
        columns=["item", "annotator", column],
    )


def by_option(places):
    return in_rows(places).pivot(index=["item", "annotator"], columns="model", values="rank").reset_index()


def by_place(places):
    return (
        in_rows(places)
        .pivot(index=["item", "annotator"], columns="rank", values="model")
        .add_prefix("rank_")
        .reset_index()
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(8))
def test_tau_with_ties_and_gaps(seed):
    places = ranks(seed, ties=True).astype(float)
    places[np.random.default_rng(seed).random(places.shape) < 0.08 * (seed % 3)] = np.nan
    assert figure(agreement.read(in_rows(places)), "kendall_tau") == pytest.approx(mean_tau(places))


TABLES = {
    "signs": in_cells,
    "tight signs": lambda places: in_cells(places, ">"),
    "commas": lambda places: in_cells(places, ", ", column="ranking"),
    "bars": lambda places: in_cells(places, "|"),
    "lists": lambda places: in_cells(places, '", "').assign(label=lambda frame: '["' + frame["label"] + '"]'),
    "rows": in_rows,
    "a column an option": by_option,
    "a column a place": by_place,
    "a column a person": lambda places: (
        in_cells(places).pivot(index="item", columns="annotator", values="label").reset_index()
    ),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_every_table_gives_the_same(table, save):
    places = ranks(0, ties=False)
    study = agreement.read(save(table(places).to_csv(index=False)))
    tops = places.argmin(axis=2)
    assert (study.scale, study.kind.class_labels) == ("rankings", tuple(OPTIONS))
    assert figure(study, "kendall_tau") == pytest.approx(mean_tau(places))
    assert figure(study, "top_choice_agreement") == pytest.approx(
        np.mean([tops[:, a] == tops[:, b] for a, b in combinations(range(3), 2)])
    )


def test_a_file_for_each_person(folder):
    places = ranks(1, ties=False)
    files = {
        f"{name}.csv": own.drop(columns="annotator").to_csv(index=False)
        for name, own in in_rows(places).groupby("annotator")
    }
    assert figure(agreement.read(folder(files)), "kendall_tau") == pytest.approx(mean_tau(places))


def test_a_persons_figure_is_their_mean_tau():
    places = ranks(2, ties=False)
    own = np.mean([kendalltau(item[0], other).statistic for item in places for other in item[1:]])
    assert agreement.per_annotator(agreement.read(in_rows(places)))["value"]["a"] == pytest.approx(own)


def test_the_merged_ranking_follows_the_mean_ranks():
    places = ranks(3, ties=True)
    expected = in_cells(rankdata(places, axis=2).sum(axis=1, keepdims=True))["label"]
    merged = agreement.consensus(agreement.read(in_rows(places)))["label"]
    assert list(merged[expected.str.contains(">")]) == list(expected[expected.str.contains(">")])
    opposite = agreement.read(in_cells(np.array([[[1, 2, 3, 4], [4, 3, 2, 1]]])), scale="rankings")
    assert agreement.consensus(opposite)["source"][0] == "unresolved"


def test_options_of_each_items_own_are_counted_by_their_order():
    places = ranks(4, ties=False, items=300)
    study = agreement.read(in_rows(places).assign(model=lambda frame: frame["item"].astype(str) + frame["model"]))
    assert (figure(study, "kendall_tau"), len(study.kind.class_labels)) == (pytest.approx(mean_tau(places)), 4)


def test_an_option_listed_twice_is_named_and_left_out():
    frame = in_cells(ranks(0, ties=False))
    frame.loc[7, "label"] = "ash > ash > elm > birch"
    study = agreement.read(frame)
    assert (study.excluded, warned(study, "listed twice: on “2”")) == ({"damaged": 1}, True)


def test_paths_and_the_ranks_of_search_results_are_no_rankings():
    paths = ["animal > pet > cat", "animal > pet > dog", "plant > tree > oak"]
    rng = np.random.default_rng(0)
    assert agreement.read(in_cells(ranks(0, ties=False)).assign(label=rng.choice(paths, 75))).scale == "nominal"
    results = in_rows(np.broadcast_to([1, 2, 3, 4], (9, 3, 4))).assign(label=rng.choice(["yes", "no"], 108))
    assert agreement.read(results).scale == "nominal"


def test_the_rankers_only_bucket_stands_above_the_rest(save):
    def by(person, lists):
        return {"completed_by": person, "result": [{"from_name": "q", "value": {"ranker": lists}}]}

    task = {
        "id": 1,
        "data": {},
        "annotations": [by(1, {"best": ["x > y", "b"], "_": ["d", "c"]}), by(2, {"q": ["b", "c"]})],
    }
    study = agreement.read(save(json.dumps([task]), "a.json"))
    assert study.labels == ("b > c", "x \N{FULLWIDTH GREATER-THAN SIGN} y > b > c = d")


def in_slots(places):
    """As machine translation is judged: each person gets the systems in an order of their own."""
    rng, rows = np.random.default_rng(0), []
    for item, person in np.ndindex(places.shape[:2]):
        row = {"srcIndex": item, "documentId": -1, "judgeId": f"judge{person}"}
        for slot, option in enumerate(rng.permutation(len(OPTIONS)), 1):
            row |= {f"system{slot}Id": OPTIONS[option], f"system{slot}rank": places[item, person, option]}
        rows.append(row)
    return pd.DataFrame(rows)


def test_ranks_of_shuffled_slots_belong_to_what_filled_them():
    places = ranks(5, ties=False)
    table = in_slots(places)
    for item in ("srcIndex", "documentId,srcIndex"):
        assert figure(agreement.read(table, item=item), "kendall_tau") == pytest.approx(mean_tau(places))
    with pytest.raises(agreement.InputError, match="same “documentId”"):
        agreement.read(table)


def test_each_column_of_ranks_is_a_question():
    places = {"fluency_rank": ranks(6, ties=False), "adequacy_rank": ranks(7, ties=False)}
    table = in_rows(ranks(6, ties=False)).drop(columns="rank")
    studies = agreement.read_questions(table.assign(**{name: own.ravel() for name, own in places.items()}))
    assert {name: figure(study, "kendall_tau") for name, study in studies.items()} == pytest.approx(
        {name: mean_tau(own) for name, own in places.items()}
    )


def test_a_rank_below_zero_is_no_rank():
    places = np.array([[[1, 2, 3, 4], [1, 2, 3, -1]]] * 6)
    assert figure(agreement.read(in_rows(places)), "kendall_tau") == 1


def test_a_grade_that_is_called_rank_is_no_ranking():
    rows = [(item, name, 1 + item % 3) for item in range(20) for name in ("ana", "bo", "cy")]
    study = agreement.read(pd.DataFrame(rows, columns=["item", "name", "rank"]))
    assert (study.annotators, figure(study, "percent_agreement")) == (("ana", "bo", "cy"), 1)


def test_a_name_in_two_spellings_splits_no_ranking():
    places = ranks(8, ties=False)
    table = in_rows(places)
    table.loc[0, "annotator"] = table.loc[0, "annotator"].upper()
    study = agreement.read(table)
    assert (study.excluded, figure(study, "kendall_tau")) == ({}, pytest.approx(mean_tau(places)))
