"""Sets of labels."""

import io
import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from helpers import SHARED, needs_shared, shared_entries, study_of

import agreement


def random_sets(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random((40, 4)) < 0.35
    rows = [
        (item, rater, "|".join(rng.permutation(np.array(list("abcd"))[truth[item] ^ (rng.random(4) < 0.15)])))
        for item in range(40)
        for rater in "xyz"
        if rng.random() < 0.8
    ]
    return pd.DataFrame(rows, columns=["item", "annotator", "label"])


def masi(one, other):
    weight = 1 if one == other else 2 / 3 if one <= other or other <= one else 1 / 3
    return 1 - weight * len(one & other) / len(one | other) if one | other else 0


@needs_shared
def test_people_in_video():
    (entry,) = (one for one in shared_entries("reference") if one["scale"] == "multilabel")
    study, values = agreement.read(SHARED / "reference" / entry["file"]), entry["values"]
    for level in ("masi", "jaccard", "nominal"):
        expected = values[f"krippendorff_alpha_{level}"]["value"]
        assert agreement.krippendorff_alpha(study, level=level).value == pytest.approx(expected, abs=1e-9)
    for by, name in ((None, "per_class_alpha"), ("fleiss_kappa", "per_class_kappa")):
        assert agreement.per_class(study, by=by)["value"].to_dict() == pytest.approx(values[name]["value"], abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_alpha_with_empty_sets_matches_its_definition(seed):
    frame = random_sets(seed)
    items = [
        [set(filter(None, cell.split("|"))) for cell in own]
        for _, own in frame.groupby("item")["label"]
        if len(own) > 1
    ]
    pooled = [one for item in items for one in item]
    observed = sum(masi(*pair) / (len(item) - 1) for item in items for pair in permutations(item, 2))
    expected = sum(masi(*pair) for pair in permutations(pooled, 2)) / (len(pooled) - 1)
    study = agreement.read(frame)
    headline = agreement.summarize(study, resamples=200).headline
    assert (headline.name, headline.value) == ("krippendorff_alpha_masi", pytest.approx(1 - observed / expected))
    ticked = agreement.read(frame.assign(label=frame["label"].str.contains("a")))
    assert agreement.per_class(study)["value"]["a"] == pytest.approx(agreement.krippendorff_alpha(ticked).value)
    without = agreement.krippendorff_alpha(agreement.read(frame[frame["annotator"] != "x"])).value
    assert agreement.per_annotator(study)["team_without"]["x"] == pytest.approx(without)


def test_which_labels_replace_each_other():
    study = study_of({"one": ["a|b", "a|c", "B"], "two": ["c | a", "a", "b"]})
    table = agreement.confusion_matrix(study, "one", "two").rename(str.lower).rename(columns=str.lower).stack()
    assert table[table > 0].to_dict() == {("a", "a"): 2, ("b", "b"): 1, ("b", "c"): 1, ("c", "(none)"): 1}


def test_an_empty_answer_counts_and_a_skip_does_not(save):
    def by(person, choices, **more):
        return {
            "completed_by": person,
            "result": [{"from_name": "q", "value": {"choices": choices}}] * bool(choices),
            **more,
        }

    answers = [by(1, ["a", "b"]), by(2, []), by(3, [], was_cancelled=True)]
    study = agreement.read(save(json.dumps([{"id": 1, "data": {"text": "t"}, "annotations": answers}]), "export.json"))
    assert (study.to_frame()["label"].tolist(), dict(study.excluded)) == (["a|b", "(none)"], {"skipped": 1})


def test_paths_roll_up():
    columns = {
        "one": ["cat > big|dog > small", "cat > big"],
        "two": ["cat > small|dog > small", "cat > big|cat > small"],
    }
    assert [agreement.percent_agreement(study_of(columns, depth=depth)).value for depth in (None, 1)] == [0, 1]


def test_final_labels_are_the_members_that_most_gave():
    study = study_of({"x": ["a|b", "a|b"], "y": ["a|c", "a"], "z": ["b|d", "."]})
    assert agreement.consensus(study)[["label", "source"]].to_numpy().tolist() == [["a|b", "vote"], ["", "unresolved"]]


@pytest.mark.parametrize("listed", ["", '[delivery]\nlabels = ["a", "b", "c", "d"]\n'])
def test_an_audit_takes_any_set_of_known_labels(command, save, listed):
    export = save(random_sets(0).query("annotator == 'x'").to_csv(index=False))
    terms = save(
        f"format_version = 1\n{listed}[audit]\nacceptable_error = 0.05\nrejectable_error = 0.4\n", "terms.toml"
    )
    sheet = pd.read_csv(io.StringIO(command("sample", export, "--terms", terms)[1])).assign(label="D | c|b|a")
    assert command("accept", export, "--terms", terms, "--audit", save(sheet.to_csv(index=False), "sheet.csv"))[0] == 1


def test_one_person_alone_is_not_told_that_nobody_shares_their_labels():
    alone = pd.DataFrame({"item": range(12), "annotator": "ann", "label": ["a|b", "b|c"] * 6})
    assert not [one for one in agreement.read(alone, scale="multilabel").warnings if "Nobody else" in one]


def many_sets(seed, items, labels, most):
    rng = np.random.default_rng(seed)
    weights = rng.dirichlet(np.ones(labels))

    def drawn():
        return frozenset(rng.choice(labels, rng.integers(1, most + 1), replace=False, p=weights).tolist())

    sets = [[true if rng.random() < 0.5 else drawn() for _ in range(3)] for true in (drawn() for _ in range(items))]
    sets[0][0] = frozenset(range(labels))
    rows = [
        (item, "abc"[at], "|".join(f"l{one}" for one in own))
        for item, given in enumerate(sets)
        for at, own in enumerate(given)
    ]
    return sets, agreement.read(pd.DataFrame(rows, columns=["item", "annotator", "label"]))


def table_of_distances(sets):
    """All answers against all, by the definition."""
    ticks = np.array([[label in own for label in sets[0][0]] for given in sets for own in given], dtype=float)
    shared, sizes = ticks @ ticks.T, ticks.sum(axis=1)
    holds, is_held = shared == sizes, shared == sizes[:, None]
    return 1 - shared / (sizes + sizes[:, None] - shared) * np.select(
        [holds & is_held, holds | is_held], [1, 2 / 3], 1 / 3
    )


def alpha_by_the_table(table, raters):
    size = len(table)
    within = (table * np.equal.outer(*[np.arange(size) // raters] * 2)).sum() / (raters - 1)
    return 1 - within / size / (table.sum() / size / (size - 1))


@pytest.mark.parametrize(("seed", "labels", "most"), [(0, 30, 4), (1, 14, 9), (2, 60, 6)])
def test_many_sets_need_no_table_and_are_exact(seed, labels, most, monkeypatch):
    monkeypatch.setattr("agreement.measures.parts._MOST_RATINGS_AT_ONCE", 500)
    monkeypatch.setattr("agreement.kinds.likeness._MOST_AT_ONCE", 2000)
    sets, study = many_sets(seed, 600, labels, most)
    table, is_a = table_of_distances(sets), np.arange(1800) % 3 == 0
    assert len(study.labels) > 400
    assert agreement.coefficient(study, "krippendorff_alpha_masi").value == pytest.approx(
        alpha_by_the_table(table, 3), abs=1e-10
    )
    own = agreement.per_annotator(study).loc["a"]
    observed = np.mean([table[at, at + 1 : at + 3] for at in range(0, 1800, 3)])
    assert own["value"] == pytest.approx(1 - observed / table[is_a][:, ~is_a].mean(), abs=1e-10)
    assert own["team_without"] == pytest.approx(alpha_by_the_table(table[~is_a][:, ~is_a], 2), abs=1e-10)


def test_the_interval_without_a_table_is_that_with_one(monkeypatch):
    _, study = many_sets(3, 500, 30, 4)
    without = agreement.coefficient(study, "krippendorff_alpha_masi")
    monkeypatch.setattr("agreement.measures.distances._MOST_SETS_IN_A_TABLE", 10**6)
    with_one = agreement.coefficient(study, "krippendorff_alpha_masi")
    assert (without.low, without.high) == pytest.approx((with_one.low, with_one.high), abs=0.001)


def test_a_sampled_chance_term_is_seeded_and_within_its_stated_error(monkeypatch):
    monkeypatch.setattr("agreement.kinds.likeness._MOST_ENTRIES", 0)
    monkeypatch.setattr("agreement.kinds.likeness.DRAWS", 250_000)
    sets, study = many_sets(4, 600, 30, 12)
    estimate, table = agreement.coefficient(study, "krippendorff_alpha_masi"), table_of_distances(sets)
    assert estimate == agreement.coefficient(study, "krippendorff_alpha_masi")
    assert 0 < abs(1 - estimate.chance - table.sum() / 1800 / 1799) < 0.5 / 500
    assert "seeded draws, with a standard error of at most" in study.headline_choice.reason
