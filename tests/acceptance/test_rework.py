"""The rework list: what it asks for, and that it says nothing of the gold."""

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings, synthetic_spans

import agreement
from agreement.acceptance.rework import rework_for

AUDIT = {"audit": {"acceptable_error": 0.02, "rejectable_error": 0.2}}
RATINGS = synthetic_ratings(0, items=120, raters=3, gaps=0.3, skill=0.6)
ITEMS = RATINGS["item"].unique()


def listed(study, terms, audit=None):
    return rework_for(agreement.accept(study, agreement.read_terms(terms), audit=audit))


@pytest.mark.parametrize("terms", [{"gold": {"accuracy_at_least": 0.9}}, {"agreement": {"at_least": 0.95}}, AUDIT])
def test_it_is_the_same_whichever_items_are_gold(terms):
    lists = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        gold = pd.DataFrame({"item": rng.choice(ITEMS, 40, replace=False), "label": rng.choice(list("1234"), 40)})
        study = agreement.read(RATINGS.sample(frac=1, random_state=seed), gold=gold)
        sheet = agreement.audit_sheet(study, agreement.read_terms(AUDIT)).assign(label="1") if terms is AUDIT else None
        rework = listed(study, terms, sheet)
        lists.append((rework.items.to_csv(), rework.advice))
    assert (len(set(lists)), len(rework.items) > 20) == (1, True)


@pytest.mark.parametrize("terms", [{"gold": {"accuracy_at_least": 0.9}}, {"agreement": {"at_least": 0.95}}])
def test_control_tasks_are_listed_like_other_items(save, terms):
    def toloka(controls):
        names = {"item": "INPUT:id", "annotator": "ASSIGNMENT:worker_id", "label": "OUTPUT:label"}
        golden = {"GOLDEN:label": np.where(RATINGS["item"].isin(controls), "1", "")}
        table = RATINGS.rename(columns=names).assign(**golden, **{"ASSIGNMENT:status": "APPROVED"})
        return agreement.read(save(table.to_csv(index=False, sep="\t"), "toloka.tsv"))

    first, second = toloka(ITEMS[:30]), toloka(ITEMS[-30:])
    assert first.control.n_items == 30
    assert listed(first, terms).items.equals(listed(second, terms).items)


def test_a_failed_audit_lists_its_defects_first_and_then_everything():
    study = study_of({"a": "x" * 99 + "y"})
    sheet = agreement.audit_sheet(study, agreement.read_terms(AUDIT))
    sheet["label"] = np.where(sheet["item"] == "99", "y", "x")
    wrong = sheet.index[sheet["item"] != "99"][:6]
    sheet.loc[wrong, "label"] = "y"
    table = listed(study, AUDIT, sheet).items
    assert sorted(table["item"]) == sorted(study.items)
    assert table["item"][:6].tolist() == sorted(sheet["item"][wrong])
    assert table["audited"].tolist() == ["y"] * 6 + [""] * 94


@pytest.mark.parametrize(
    ("terms", "items", "advice"),
    [
        ({"agreement": {"at_least": 0.99}}, {"0", "1", "2"}, "relabel apart"),
        ({"classes": {"at_least": 0.99, "only": ["z"]}}, {"2"}, "relabel apart"),
        ({"delivery": {"labels": ["x", "y"]}}, {"2", "3"}, "2 items"),
        ({"delivery": {"items": 99}}, set(), "missing items"),
    ],
)
def test_it_lists_what_made_the_clause_fail(terms, items, advice):
    rework = listed(study_of({"a": "xyzzxxyy", "b": "yxxzxxyy"}), {"judge_by": "estimate", **terms})
    assert (set(rework.items["item"]), advice in rework.advice) == (items, True)


def test_spans_have_one_too():
    study = agreement.read(synthetic_spans(0))
    table = listed(study, {"agreement": {"at_least": 0.999}}).items
    assert set(table["item"]) >= set(agreement.disagreements(study)["item"])


@pytest.mark.parametrize(("floor", "status"), [(0.95, 1), (0.01, 0)])
def test_the_command_writes_it_only_on_a_rejection(command, save, tmp_path, floor, status):
    given = save(RATINGS.to_csv(index=False)), "--terms", save(f"[agreement]\nat_least = {floor}", "terms.toml")
    found, _, notes = command("accept", *given, "--rework", tmp_path / "rework.csv")
    assert (found, (tmp_path / "rework.csv").exists(), "not rejected" in notes) == (status, bool(status), not status)
    if status:
        differing = RATINGS.groupby("item")["label"].nunique().loc[lambda labels: labels > 1]
        assert set(pd.read_csv(tmp_path / "rework.csv")["item"]) == set(differing.index)
    assert "written over" in command("accept", *given, "--rework", given[0])[2]
