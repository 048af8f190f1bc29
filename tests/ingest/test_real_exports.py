"""Real exports, against counts and alphas worked out by separate scripts."""

import json

import pytest
from helpers import SHARED, needs_shared, shared_entries

import agreement

pytestmark = needs_shared
ENTRIES = shared_entries("exports")
# Questions that expected.json names in its own way: our name for each, and the setting that it needs.
OURS = {
    "sentence_selected": ("selected", {}),
    "rating": ("label", {}),
    "included (first decision instead of latest)": ("included", {"repeats": "first"}),
    "R-4 (control tasks included)": ("R-4", {"keep_control_tasks": True}),
    "relevance (last sheet)": ("label", {"sheets": ["контрольные"]}),
}


def cases(key):
    pairs = [(entry["path"], question) for entry in ENTRIES for question in entry.get(key, ())]
    return pytest.mark.parametrize(
        ("path", "expected"), pairs, ids=[f"{path} {one['question']}" for path, one in pairs]
    )


@cases("questions")
def test_counts_and_alpha(path, expected):
    name, options = OURS.get(expected["question"], (expected["question"], {}))
    study = agreement.read_questions(SHARED / "exports" / path, **options)[name]
    found = (study.n_items, len(study.annotators), study.n_ratings, study.n_shared_items, len(study.labels))
    counts = [expected[key] for key in ("n_items", "n_annotators", "n_ratings", "n_items_with_2plus")]
    assert found == (*counts, len(expected["labels"]))
    assert study.excluded.get("repeat", 0) == expected["n_repeats_dropped"]
    alpha = agreement.krippendorff_alpha(study, level="nominal", resamples=100)
    assert (None if alpha.undefined else alpha.value) == pytest.approx(expected["alpha_nominal"], abs=1e-6)


@cases("region_questions")
def test_spans_and_boxes_open_and_masks_are_counted(path, expected, command):
    status, output, _ = command("report", SHARED / "exports" / path, "--format", "json", "--resamples", "100")
    report = json.loads(output)
    (found,) = (one for one in report["questions"] + report["unmeasured"] if one["name"] == expected["question"])
    assert (status, found["items"]) == (0, expected["n_items"])
    # The expected counts leave out an answer that marks nothing, of which one export has one.
    assert found["shared_items"] - expected["n_items_with_2plus"] == ("team2" in path or "DERIVED" in path)
    marks = found.get("ratings") or sum(found["per_annotator"].values())
    assert (marks, sorted(found["labels"])) == (sum(expected["regions_per_annotator"].values()), expected["labels"])


@pytest.mark.parametrize("path", [entry["path"] for entry in ENTRIES if entry["questions"]])
def test_the_ledger_adds_up(path):
    ledger = agreement.ledger(SHARED / "exports" / path)
    for name, study in agreement.read_questions(SHARED / "exports" / path).items():
        statuses = ledger.loc[ledger["question"] == name, "status"].value_counts().to_dict()
        assert statuses == {"used": study.n_ratings, **study.excluded}
