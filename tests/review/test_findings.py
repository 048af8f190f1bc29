"""Planted problems are found, and sound batches are left alone."""

import numpy as np
import pytest
from helpers import codes, study_of, synthetic_ratings

import agreement
from agreement.core.estimate import Estimate
from agreement.examples import EXAMPLES
from agreement.review.advice import advise
from agreement.review.disagreements import Disagreements
from agreement.review.findings import items_behind

SEEDS = range(5)


def finding(study, code):
    (found,) = (one for one in agreement.summarize(study, resamples=400).findings if one.code == code)
    return found


def relabel(frame, annotator, changes):
    own = frame["annotator"] == annotator
    return frame.assign(label=frame["label"].mask(own, frame["label"].replace(changes)))


@pytest.mark.parametrize("design", [{"raters": 2}, {"raters": 12, "gaps": 0.7}, {"labels": 40, "skill": 0.7}])
def test_sound_batches_raise_almost_nothing(design):
    design = {"items": 400, "skill": 0.8} | design
    raised = [codes(agreement.read(synthetic_ratings(seed, **design))) for seed in range(15)]
    assert sum(map(bool, raised)) <= 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("raters", "named"), [(2, {"r0", "r1"}), (3, {"r1"}), (6, {"r1"})])
def test_swapped_labels(seed, raters, named):
    frame = synthetic_ratings(seed, items=150, raters=raters, skill=0.85)
    study = agreement.read(relabel(frame, "r1", {"2": "4", "4": "2"}))
    found = finding(study, "swapped_labels")
    assert (set(found.annotators), found.labels) == (named, ("2", "4"))
    assert "class_boundary" not in codes(study)


def test_a_lean_one_way_is_no_swap():
    assert "swapped_labels" not in codes(agreement.from_counts([[5, 90], [0, 5]]))


@pytest.mark.parametrize("seed", SEEDS)
def test_one_label_annotator(seed):
    frame = relabel(synthetic_ratings(seed, items=100, raters=5, gaps=0.4), "r3", dict.fromkeys("234", "1"))
    found = finding(agreement.read(frame), "one_label_annotator")
    assert (found.annotators, found.labels) == (("r3",), ("1",))


def test_someone_who_only_saw_one_class_is_not_blamed():
    study = study_of({"a": "x" * 40 + "y" * 40, "b": "x" * 40 + "y" * 40, "c": "x" * 40})
    assert "one_label_annotator" not in codes(study)


def test_weak_class_under_a_good_total():
    table = [[200, 2, 8], [2, 200, 8], [8, 8, 4]]
    summary = agreement.summarize(agreement.from_counts(table, ["a", "b", "rare"]))
    assert summary.advice.action == "well_posed"
    assert [(one.code, one.labels) for one in summary.findings] == [("weak_class", ("rare",))]


def test_class_boundary_and_its_items():
    study = agreement.from_counts([[80, 1, 1], [1, 60, 20], [1, 15, 60]], ["a", "b", "c"])
    found = finding(study, "class_boundary")
    assert found.labels == ("b", "c")
    assert "90%" in found.evidence  # 35 of 39
    assert len(Disagreements(study).find(items_behind(found))) == 35


def test_too_few_items_comes_first():
    assert codes(agreement.from_counts([[18, 2], [0, 0]]))[0] == "small_sample"


@pytest.mark.parametrize("columns", [{"a": "xyxy"}, {"a": "xy..", "b": "..xy"}])
def test_no_overlap(columns):
    assert codes(study_of(columns)) == ["no_overlap"]


def test_an_annotator_whom_nobody_checked():
    assert finding(study_of({"a": "xyx.", "b": "xyy.", "c": "...x"}), "unchecked_annotator").annotators == ("c",)


@pytest.mark.parametrize(
    ("value", "low", "high", "action", "settled"),
    [
        (0.39, 0.3, 0.394, "fix_guideline", True),
        (0.3999, 0.396, 0.5, "read_disagreements", True),
        (0.6, 0.5, 0.7, "read_disagreements", False),
        (0.61, 0.61, 0.7, "well_posed", True),
        (0.9, 0.3, 1, "well_posed", False),
    ],
)
def test_advice(value, low, high, action, settled):
    advice = advise(Estimate(name="", title="", items=9, confidence=0.95, value=value, low=low, high=high), [])
    assert (advice.action, advice.doubt is None) == (action, settled)


@pytest.mark.parametrize(
    ("example", "planted"),
    list(
        zip(
            EXAMPLES,
            [
                {"class_boundary"},
                {"prevalence_paradox", "weak_class"},
                {"swapped_labels", "one_label_annotator"},
                {"weak_class"},
                {"weak_annotator", "implausible_speed", "shared_mistake"},
            ],
            strict=True,
        )
    ),
    ids=[example.title for example in EXAMPLES],
)
def test_examples_show_their_planted_problems(example, planted, tmp_path):
    assert example.csv() == example.csv()
    path = tmp_path / example.file_name
    path.write_bytes(example.csv())
    study = agreement.read(path, order=example.order)
    assert planted <= set(codes(study))
    assert np.all(study.content.str.len() > 20)


def test_two_boundaries_that_share_the_blame():
    truth = "abcd" * 40
    columns = {"p": truth, "q": "badc" * 10 + truth[40:], "r": truth[:120] + "badc" * 10}
    found = finding(study_of(columns), "class_boundary")
    assert found.labels == ("a", "b", "c", "d")
    assert "would be 1.00" in found.message
