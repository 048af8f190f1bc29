"""Dealing new work, and asking for extra votes that leave the agreement figures alone."""

import io
import json
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings
from scipy.sparse.csgraph import connected_components

import agreement
from agreement import InputError

TEAM = ["ana", "bo", "cy", "di", "ed"]


def pair_counts(plan, names):
    met = Counter(tuple(sorted(people)) for _, people in plan.rows.groupby("item")["annotator"] if len(people) == 2)
    return {pair: met[pair] for pair in combinations(sorted(names), 2)}


def is_linked(pairs, names):
    table = np.zeros((len(names), len(names)))
    for (one, other), number in pairs.items():
        table[names.index(one), names.index(other)] = number
    return connected_components(table, directed=False)[0] == 1


@pytest.mark.parametrize("seed", range(60))
def test_equal_people_get_even_loads_and_even_pairs(seed):
    rng = np.random.default_rng(seed)
    items, overlap = int(rng.integers(1, 700)), float(rng.choice([0, 1, rng.random(), rng.random() / 10]))
    names = [f"p{number}" for number in range(rng.integers(2, 25))]
    plan = agreement.assign(range(items), names, overlap=overlap, seed=seed)
    copies, shared = plan.rows["item"].value_counts(), round(overlap * items)
    assert not plan.rows.duplicated().any()
    assert sorted(copies) == [1] * (items - shared) + [2] * shared
    loads = plan.rows["annotator"].value_counts().reindex(names, fill_value=0)
    assert loads.max() - loads.min() <= 1
    assert list(plan.loads["items"]) == list(loads)
    pairs = pair_counts(plan, names)
    assert max(pairs.values()) - min(pairs.values()) <= 1
    assert is_linked(pairs, names) == (shared >= len(names) - 1)


@pytest.mark.parametrize("seed", range(60))
def test_loads_follow_capacity_with_gold_mixed_in(seed):
    rng = np.random.default_rng(seed)
    capacity = {f"p{number}": int(rng.integers(1, 400)) for number in range(rng.integers(2, 9))}
    items, overlap, gold = int(rng.integers(1, 900)), rng.random(), {f"g{one}": "x" for one in range(rng.integers(30))}
    plan = agreement.assign(range(items), capacity, overlap=overlap, gold=gold, seed=seed)
    loads = plan.rows["annotator"].value_counts().reindex(list(capacity), fill_value=0)
    room, new = pd.Series(capacity), plan.rows.loc[~plan.rows["item"].isin(gold), "item"]
    assert not plan.rows.duplicated().any()
    assert (loads <= room).all()
    assert sorted({*new, *plan.left_over}, key=int) == list(map(str, range(items)))
    assert len(new) - new.nunique() == round(overlap * new.nunique())
    assert bool(plan.left_over) == any("capacity covers" in one for one in plan.warnings)
    if not any("less than their share" in one for one in plan.warnings):
        assert (loads - loads.sum() * room / room.sum()).abs().max() <= 1
    assert len(plan.key) == len(plan.rows) - len(new) == len(plan.rows.merge(plan.key))


def test_unequal_loads_are_within_one_item_of_their_share():
    capacity = dict(zip(TEAM, [900, 700, 333, 150, 61], strict=True))
    plan = agreement.assign(range(1001), capacity, overlap=0.3, gold={f"g{one}": "x" for one in range(40)})
    room = pd.Series(capacity)
    assert (plan.rows["annotator"].value_counts() - len(plan.rows) * room / room.sum()).abs().max() < 1
    assert plan.loads["shared"].min() >= 20
    assert not plan.warnings


def test_the_overlap_is_random_and_nothing_marks_it_or_the_gold():
    gold = {f"g{one}": "x" for one in range(10)}
    plans = [agreement.assign(range(100), TEAM, overlap=0.2, gold=gold, seed=seed) for seed in range(150)]
    twice = Counter(
        item for plan in plans for item in plan.rows["item"][plan.rows["item"].duplicated()] if item not in gold
    )
    # Binomial(150, 0.2) lies within these for all 100 items but once in 500.
    assert min(twice[str(item)] for item in range(100)) >= 10
    assert max(twice.values()) <= 54
    assert list(plans[0].rows.columns) == ["item", "annotator"]
    places = [plan.rows.groupby("annotator").cumcount()[plan.rows["item"].isin(gold)].mean() for plan in plans]
    assert np.mean(places) == pytest.approx(12.5, abs=1)


def test_nobody_gets_gold_that_they_have_seen():
    gold = {f"g{one}": "x" for one in range(4)}
    plan = agreement.assign(
        range(400), TEAM, overlap=0.3, gold=gold, seen={"ANA": ["g0", "g1", "g2"], "bo": list(gold)}
    )
    given = plan.key.groupby("annotator")["item"].agg(set)
    assert (given["ana"], given["cy"]) == ({"g3"}, set(gold))
    assert "bo" not in given
    assert any("no gold" in one and "bo" in one for one in plan.warnings)


@pytest.mark.parametrize(
    ("items", "people", "overlap", "message"),
    [
        ([], TEAM, 0.1, "no new items"),
        ([1], ["ana", " Ana"], 0, "twice"),
        ([1], ["ana"], 0.5, "two annotators"),
        ([1], TEAM, 20, "from 0 to 1"),
        ([1], TEAM, float("nan"), "from 0 to 1"),
        ([1], {"ana": 0}, 0, "whole number"),
    ],
)
def test_bad_plans_are_refused(items, people, overlap, message):
    with pytest.raises(InputError, match=message):
        agreement.assign(items, people, overlap=overlap)


def test_the_command_reads_items_as_people_save_them(command, save):
    ids = ["007", "7", "Total", "=1+1", *map(str, range(100, 140))]
    clean = save("item\n" + "\n".join(ids))
    messy = save("This week\n\nItem;Text\n" + "".join(f"{one};words\n\n" for one in [*ids, "7"]) + ";no id\n", "m.csv")
    arguments = ["--annotators", "ana, bo,cy", "--overlap", 0.25]
    (status, plan, _), (_, other, notes) = (command("assign", "--items", path, *arguments) for path in (clean, messy))
    assert (status, plan) == (0, other)
    assert set(pd.read_csv(io.StringIO(plan), dtype=str)["item"]) == {*ids[:3], "'=1+1", *ids[4:]}
    assert "1 repeated item" in notes
    assert "1 row without an id" in notes
    assert command("assign", "--items", clean, *arguments, "--seed", 1)[1] != plan
    assert command("assign", "--items", clean, *arguments, "--capacity", "5,5")[0] == 2
    assert command("assign", "--items", save("a,b\n1,2\n", "n.csv"), *arguments)[0] == 2


def test_ties_come_first_and_nobody_votes_twice():
    votes = {"ana": "xxxxxx.", "bo": "yxyxyyx", "cy": ".xxx.z.", "di": "...y..."}
    asked = agreement.extra_votes(study_of(votes), settled=["4"])
    assert set(asked.rows["item"][:2]) == {"0", "5"}
    assert list(asked.rows["item"][2:]) == ["2"]
    assert all(votes[name][int(item)] == "." for item, name in asked.rows[["item", "annotator"]].to_numpy())
    only_cy = agreement.extra_votes(study_of(votes), ["CY"])
    assert (set(only_cy.rows["item"]), only_cy.unplaced) == ({"0", "4"}, 2)
    assert len(agreement.extra_votes(study_of(votes), {"new": 2, "newer": 1}).rows) == 3


def with_extra_votes():
    ratings = synthetic_ratings(0, items=200, raters=2, labels=3)
    asked = agreement.extra_votes(agreement.read(ratings), ["Third"]).rows
    first = ratings[ratings["annotator"] == "r0"].set_index("item")["label"]
    back = pd.DataFrame({"item": asked["item"], "annotator": "third", "label": first[asked["item"]].to_numpy()})
    return ratings, asked, pd.concat([ratings, back]), first


def test_extra_votes_settle_labels_and_move_no_figure():
    ratings, asked, everything, first = with_extra_votes()
    before, after = agreement.read(ratings), agreement.read(everything, chosen=asked)
    assert (
        agreement.summarize(after, resamples=100).headline.with_interval
        == agreement.summarize(before, resamples=100).headline.with_interval
    )
    assert after.excluded == {"chosen_vote": len(asked)}
    assert after.warnings == before.warnings
    labels = agreement.consensus(after, method="majority", soft=True).set_index("item")
    assert labels["label"].to_dict() == first.to_dict()
    assert set(labels["ratings"][asked["item"]]) == {3}
    assert set(labels.loc[asked["item"], ["p_1", "p_2", "p_3"]].max(axis=1)) == {2 / 3}
    assert len(agreement.consensus(after.select(annotators=["r0"])).query("ratings > 1")) == 0


def test_a_vote_from_someone_unasked_is_pointed_out():
    ratings, asked, everything, _ = with_extra_votes()
    usual, renamed = agreement.read(ratings).warnings, everything.replace("third", "user 3")
    assert "does not account for" in " ".join(agreement.read(renamed, chosen=asked).warnings)
    assert agreement.read(renamed, chosen=asked, rename_annotators={"user 3": "Third"}).warnings == usual
    assert agreement.read(everything.replace("third", "third@example.com"), chosen=asked).n_ratings == len(ratings)


def test_a_list_that_names_earlier_ratings_is_pointed_out():
    ratings, asked, _, _ = with_extra_votes()
    assert "had rated it before" in " ".join(agreement.read(ratings, chosen=asked.assign(annotator="r1")).warnings)
    with pytest.raises(InputError, match="without a filter"):
        agreement.extra_votes(agreement.read(synthetic_ratings(0)).select(annotators=["r0", "r1"]), ["r2"])


def test_a_list_has_the_names_as_they_are_after_renaming():
    ratings, asked, everything, _ = with_extra_votes()
    renames = {"r0": "first", "third": "r0"}
    study = agreement.read(everything, chosen=asked.assign(annotator="r0"), rename_annotators=renames)
    assert (study.annotators, study.n_ratings) == (("first", "r1"), len(ratings))


def test_earlier_answers_to_another_question_stay_until_the_vote_arrives():
    topic = synthetic_ratings(0, raters=2).assign(question="topic")
    tone = synthetic_ratings(1, raters=3).assign(question="tone")
    asked = agreement.extra_votes(agreement.read(topic.drop(columns="question")), ["r2"]).rows.assign(question="topic")
    assert agreement.read(pd.concat([topic, tone]), chosen=asked, question="tone").n_ratings == len(tone)


def test_extra_votes_take_the_teams_spelling():
    ratings = pd.DataFrame({"item": [1, 1, 2, 2], "annotator": list("abab"), "label": ["Spam", "Ham", "Ham", "Ham"]})
    votes = pd.DataFrame({"item": 1, "annotator": list("cde"), "label": "spam"})
    study = agreement.read(pd.concat([ratings, votes]), chosen=votes[["item", "annotator"]])
    assert agreement.consensus(study, method="majority", soft=True).loc[0, ["label", "p_Spam"]].tolist() == [
        "Spam",
        0.8,
    ]


def test_a_list_among_a_deliverys_files_strikes_nothing_out(command, save):
    ratings, asked, _, _ = with_extra_votes()
    listed = save(asked.assign(annotator="r1").to_csv(index=False, sep=";"), "list.csv")
    export = save(ratings.to_csv(index=False))
    _, output, notes = command("report", export, listed, "--format", "json")
    assert json.loads(output)["questions"][0]["ratings"] == len(ratings)
    assert "was not used" in notes
    assert "--chosen" in command("report", listed)[2]


def test_a_project_keeps_its_chosen_ratings_apart(command, save, tmp_path):
    ratings, asked, everything, first = with_extra_votes()
    project = agreement.open_project("P", tmp_path / "work.sqlite")
    project.add(ratings, date="2025-01-06")
    where = ["--project", "P", "--workspace", tmp_path / "work.sqlite"]
    assert command("more-votes", *where, "--annotators", "third")[0] == 0
    project.add(everything, date="2025-01-13")
    study = project.study(end="2025-01-06")
    assert (study.n_ratings, study.excluded["chosen_vote"]) == (len(ratings), len(asked))
    assert agreement.consensus(study, method="majority").set_index("item")["label"].to_dict() == first.to_dict()


def test_mixed_in_gold_scores_people_and_moves_no_figure():
    gold = {f"g{one}": "x" for one in range(10)}
    plan = agreement.assign(range(600), TEAM, overlap=0.3, gold=gold)
    is_gold, rng = plan.rows["item"].isin(gold), np.random.default_rng(0)
    labels = np.where(is_gold, np.where(plan.rows["annotator"] == "ed", "y", "x"), rng.choice(["x", "y"], len(is_gold)))
    done = plan.rows.assign(label=labels)
    study = agreement.read(done, chosen=plan.key)
    assert study.to_frame().equals(agreement.read(done[~is_gold]).to_frame())
    scores = agreement.against_gold(study).per_annotator
    assert scores["accuracy"].to_dict() == {"ana": 1, "bo": 1, "cy": 1, "di": 1, "ed": 0}
    assert scores["items"].to_dict() == plan.loads["gold"].to_dict()
    by_gold_file = agreement.read(
        done, chosen=plan.key.drop(columns="gold"), gold=pd.Series(gold, name="gold").rename_axis("item").reset_index()
    )
    assert agreement.against_gold(by_gold_file).per_annotator.equals(scores)
    assert "does not account for" in " ".join(agreement.read(done.replace("ed", "user 5"), chosen=plan.key).warnings)


@pytest.mark.parametrize("in_a_project", [False, True])
def test_extra_votes_move_no_item_into_another_slice(save, tmp_path, in_a_project):
    ratings, asked, everything, _ = with_extra_votes()
    weeks = [ratings[ratings["item"].str.len() == size] for size in (3, 4)]
    votes = everything[len(ratings) :].merge(pd.concat(weeks)["item"].drop_duplicates())
    votes = pd.concat([votes, weeks[0][:2].assign(item=["new 1", "new 2"])])
    if in_a_project:
        project = agreement.open_project("P", tmp_path / "work.sqlite")
        project.add(weeks[0].assign(source="old"), date="2025-01-06", vendor="A")
        project.add_chosen(asked)
        project.add(votes[votes["item"].str.len() != 4].assign(source="new"), date="2025-01-13", vendor="B")
        study, slices = project.study(), [{"source": "old"}, {"vendor": "A"}]
    else:
        paths = [save(one.to_csv(index=False), f"{name}.csv") for name, one in zip("bca", [*weeks, votes], strict=True)]
        study, slices = agreement.read(paths, chosen=asked), [{"batch file": "b.csv"}]
    assert all(study.select(metadata=one).n_ratings == len(weeks[0]) for one in slices)


@pytest.mark.parametrize("have_arrived", [False, True])
def test_a_question_that_others_answer_keeps_its_ratings(have_arrived):
    tone = synthetic_ratings(0, raters=2).rename(columns={"label": "tone"})
    urgent = synthetic_ratings(1, raters=2).replace({"r0": "cy", "r1": "di"}).rename(columns={"label": "urgent"})
    options = {"label_columns": ["tone", "urgent"], "item": "item", "annotator": "annotator"}
    asked = agreement.extra_votes(agreement.read(pd.concat([tone, urgent]), question="tone", **options), ["cy"]).rows
    urgent["tone"] = np.where(
        have_arrived & urgent["item"].isin(asked["item"]) & (urgent["annotator"] == "cy"), "1", ""
    )
    studies = agreement.read_questions(pd.concat([tone, urgent]), chosen=asked, **options)
    assert (studies["tone"].n_ratings, studies["urgent"].n_ratings) == (len(tone), len(urgent))
    assert studies["tone"].excluded.get("chosen_vote", 0) == (len(asked) if have_arrived else 0)
