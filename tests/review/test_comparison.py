"""The change between two batches, and when the two are not like for like."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings, synthetic_spans
from scipy.stats import chi2_contingency
from sklearn.metrics import cohen_kappa_score

import agreement
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions
from agreement.review.comparison import comparison_of

QUICK = {"resamples": 100}
KAPPA_04 = agreement.from_counts([[35, 15], [15, 35]], ["no", "yes"])
KAPPA_08 = agreement.from_counts([[90, 10], [10, 90]], ["no", "yes"])


def compared(first, second):
    return agreement.compare(first, second, **QUICK)


def team(seed, raters, scale="nominal", gaps=0.0):
    return agreement.read(synthetic_ratings(seed, items=20, raters=raters, gaps=gaps), scale=scale)


def renamed_items(study):
    return replace(study, item_details=replace(study.item_details, ids=study.items + "'"))


def with_mix(counts, people):
    """Two people who always agree, on so many items of each label."""
    labels = "".join(label * number for label, number in zip("xyzvw", counts, strict=False))
    return study_of(dict.fromkeys(people, labels))


def scores(spread, people, items):
    values = np.linspace(-1, 1, items) * spread
    return study_of({people[0]: values, people[1]: values + 0.001}, scale="interval")


def zou_and_donner(first, second):
    change = second.value - first.value
    below = math.sqrt((second.value - second.low) ** 2 + (first.high - first.value) ** 2)
    above = math.sqrt((second.high - second.value) ** 2 + (first.value - first.low) ** 2)
    return change, change - below, change + above


def test_the_change_joins_the_two_intervals_by_zou_and_donner():
    options = {"confidence": 0.9, "seed": 3, **QUICK}
    found = agreement.compare(KAPPA_04, KAPPA_08, **options)
    first, second = (agreement.cohen_kappa(study, **options) for study in (KAPPA_04, KAPPA_08))
    change = found.difference
    assert (found.first, found.second) == (first, second)
    assert (change.value, change.low, change.high) == pytest.approx(zou_and_donner(first, second), abs=1e-11)
    assert (change.value, change.name, change.items, change.confidence) == (0.4, "cohen_kappa", 300, 0.9)
    assert (change.undefined, found.warning, first.title in change.title) == (None, None, True)


def test_each_class_in_both_has_its_own_change():
    columns = [{"a": "xxxyyyzzzv", "b": "xxyyyzzzxv"}, {"c": "xxxxyyyzzw", "d": "xxxxyyzzzw"}]
    studies = [study_of(one) for one in columns]
    table = compared(*studies).per_class
    assert (table.index.name, list(table.index)) == ("label", ["x", "y", "z"])
    before, after = (agreement.per_class(study, **QUICK) for study in studies)
    for label, row in table.iterrows():
        kappas = [cohen_kappa_score(*([one == label for one in given] for given in pair.values())) for pair in columns]
        assert row[["first", "second"]].tolist() == pytest.approx(kappas)
        assert row[["difference", "low", "high"]].tolist() == pytest.approx(
            zou_and_donner(before.loc[label], after.loc[label])
        )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ((0.4, 0.01, 0.7), ["rose", "more than luck"]),
        ((-0.4, -0.7, -0.01), ["fell", "more than luck"]),
        ((0.4, 0.0, 0.7), ["within luck"]),
        ((-0.4, -0.7, 0.0), ["within luck"]),
    ],
)
def test_a_change_is_more_than_luck_only_if_its_interval_leaves_out_zero(change, words):
    found, (value, low, high) = compared(KAPPA_04, KAPPA_08), change
    found = replace(found, difference=replace(found.difference, value=value, low=low, high=high))
    assert all(word in str(found) for word in [*words, "0.40 to 0.80", f"{value:.2f} ({low:.2f} to {high:.2f})"])
    assert "luck" not in str(replace(found, warning="They differ."))


@pytest.mark.parametrize("order", [1, -1])
def test_an_undefined_side_leaves_the_change_undefined(order):
    one_label = study_of({"a": "xxx", "b": "xxx"})
    found = compared(*(KAPPA_04, one_label)[::order])
    assert math.isnan(found.difference.value)
    assert (found.difference.undefined, found.warning) == (agreement.cohen_kappa(one_label).undefined, None)
    assert "cannot be compared" in str(found)


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ((3, "nominal"), (4, "nominal"), "fleiss_kappa"),
        ((2, "nominal"), (3, "nominal"), "krippendorff_alpha_nominal"),
        ((2, "ordinal"), (2, "ordinal"), "cohen_kappa_quadratic"),
        ((2, "ordinal"), (3, "ordinal"), "krippendorff_alpha_ordinal"),
        ((3, "ordinal"), (3, "interval"), "krippendorff_alpha_interval"),
        ((3, "interval"), (3, "interval", 0.2), "krippendorff_alpha_interval"),
        ((3, "ordinal"), (3, "nominal"), "krippendorff_alpha_nominal"),
        ((3, "nominal"), (3, "ordinal"), "krippendorff_alpha_nominal"),
    ],
)
def test_both_are_measured_by_a_coefficient_that_fits_both(first, second, name):
    found = compared(team(0, *first), team(1, *second))
    assert (found.first.name, found.second.name) == (name, name)
    assert ("ordered scale" in (found.warning or "")) == ((first[1] == "nominal") != (second[1] == "nominal"))


def test_classes_of_teams_of_two_sizes_are_measured_by_alpha():
    columns = [{"a": "xxxxyyyy", "b": "xxyyyyyy"}, {"a": "xxxyy", "b": "xxyyy", "c": "xyxyy"}]
    studies = [study_of(one) for one in columns]
    alphas = [agreement.krippendorff_alpha(study, **QUICK).value for study in studies]
    # With two labels, each against the rest is the whole problem.
    assert compared(*studies).per_class.loc["x", ["first", "second"]].tolist() == pytest.approx(alphas)


def test_two_parts_of_a_study_are_measured_by_its_headline():
    whole = team(0, 4)
    parts = (whole.select(annotators=pair) for pair in (["r0", "r1"], ["r2", "r3"]))
    found = comparison_of(*(Estimator(part, IntervalOptions(**QUICK)) for part in parts), like=whole)
    assert found.difference.name == "fleiss_kappa"


@pytest.mark.parametrize("order", [1, -1])
def test_sets_are_not_compared_with_single_labels(order):
    with pytest.raises(agreement.InputError, match="Read both alike"):
        compared(*(KAPPA_04, study_of({"a": ["x|y", "x"], "b": ["x", "x"]}))[::order])


def test_sets_are_compared_label_by_label():
    first = study_of(dict.fromkeys("ab", ("x|y", "y|z", "x|z")))
    second = study_of(dict.fromkeys("cd", ("X|Y", "Y|Z", "X|Z")))
    found = compared(first, second)
    assert (list(found.per_class.index), found.warning) == (["x", "y", "z"], None)


def test_spans_are_compared_by_f1():
    first, second = (agreement.read(synthetic_spans(seed, items=8, raters=2)) for seed in (0, 1))
    found = compared(first, second)
    assert (found.difference.name, list(found.per_class.index), found.warning) == ("span_f1_exact", ["x", "y"], None)


def test_boxes_matched_at_different_thresholds_are_not_like_for_like(folder):
    coco = (
        '{"images": [{"id": 1, "file_name": "a.jpg"}], "categories": [{"id": 1, "name": "cat"}],'
        ' "annotations": [{"id": 1, "image_id": 1, "category_id": 1, "bbox": [0, 0, 10, %d]}]}'
    )
    export = folder({"ana.json": coco % 10, "bo.json": coco % 7})
    assert "thresholds" in compared(agreement.read(export), agreement.read(export, iou=0.9)).warning


def test_a_label_in_another_case_is_the_same_label():
    found = compared(KAPPA_04, agreement.from_counts([[90, 10], [10, 90]], ["No", "YES"]))
    assert found.per_class["difference"].to_dict() == pytest.approx({"no": 0.4, "yes": 0.4})
    assert (found.label_mix["second"].to_dict(), found.warning) == ({"no": 0.5, "yes": 0.5}, None)


@pytest.mark.parametrize("later", [["No", "NO", "yes"], ["No", "no", "yes"]])
def test_spellings_that_one_batch_keeps_apart_stay_apart(later):
    found = compared(KAPPA_04, study_of({"a": later, "b": later}, merge_spellings=False))
    assert found.label_mix["second"][later].tolist() == pytest.approx([1 / 3] * 3)


def test_the_mix_weighs_each_shared_item_alike():
    first = study_of({"a": "xxyz", "b": "xyy.", "c": "x.x."})
    mix = compared(first, study_of({"a": "xw", "b": "xw"})).label_mix
    assert mix.index.name == "label"
    assert mix["first"].to_dict() == pytest.approx(
        {"x": (1 + 1 / 2 + 1 / 3) / 3, "y": (1 / 2 + 2 / 3) / 3, "z": 0, "w": 0}
    )
    assert mix["second"].to_dict() == {"x": 0.5, "y": 0, "z": 0, "w": 0.5}


@pytest.mark.parametrize(("labels", "other_task"), [("vw", True), ("xw", False)])
def test_batches_without_a_common_label_are_different_tasks(labels, other_task):
    warning = compared(with_mix((1, 1), "ab"), study_of({"c": labels, "d": labels})).warning
    assert ("different tasks" in (warning or "")) == other_task


@pytest.mark.parametrize(
    ("first", "second", "beyond_luck", "moved"),
    [
        pytest.param((500, 500), (601, 399), True, True, id="just over a tenth"),
        pytest.param((100, 200, 700), (200, 100, 700), True, True, id="a tenth"),
        pytest.param((500, 500), (599, 401), True, False, id="just under a tenth"),
        pytest.param((50, 50), (64, 36), True, True, id="p of 0.046"),
        pytest.param((50, 50), (63, 36), False, False, id="p of 0.0522"),
        pytest.param((1800, 200), (1740, 260), True, True, id="chance disagreement 1.257 times"),
        pytest.param((1800, 200), (1742, 258), True, False, id="chance disagreement 1.248 times"),
        pytest.param((1740, 260), (1800, 200), True, True, id="chance disagreement falls"),
        pytest.param((850, 150, 0), (814, 93, 93), True, True, id="1.255 times on three labels"),
        pytest.param((18, 2), (16, 4), False, False, id="few items"),
    ],
)
def test_the_mix_has_moved_when_the_move_is_large_and_beyond_luck(first, second, beyond_luck, moved):
    assert (chi2_contingency([first, second], correction=False).pvalue < 0.05) == beyond_luck
    warning = compared(with_mix(first, "ab"), with_mix(second, "cd")).warning
    assert "mix moved" in warning if moved else warning is None


def test_the_label_that_moved_most_is_named_with_its_shares():
    warning = compared(with_mix((50, 40, 10), "ab"), with_mix((60, 10, 30), "cd")).warning
    assert "“y” went from 40% to 10%" in warning


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("changed", "running"), [(0, True), (1, True), (2, False)])
def test_a_batch_that_holds_99_in_100_of_the_others_ratings_is_a_running_export(changed, running, order):
    earlier = study_of({"a": "xy" * 25, "b": "xy" * 25})
    later = study_of({"a": "yx"[:changed] + ("xy" * 60)[changed:], "b": "xy" * 60})
    warning = compared(*(earlier, later)[::order]).warning
    assert "running export" in warning if running else warning is None


def test_a_large_running_export_is_noticed_too():
    earlier = with_mix((1500, 1500), "ab")
    assert "running export" in compared(earlier, with_mix((1500, 1600), "ab")).warning
    assert compared(earlier, renamed_items(earlier)).warning is None


@pytest.mark.parametrize(
    ("items", "times_the_variance", "warned"),
    [
        # Two standard errors of the log of the ratio: exp(2 * sqrt(2 / 100 + 2 / 100)) is 1.49.
        (100, 1.48, False),
        (100, 1.50, True),
        (100, 1 / 1.50, True),
        # On many items, a quarter.
        (1000, 1.24, False),
        (1000, 1.26, True),
    ],
)
def test_scores_that_spread_more_widely_beyond_luck_are_not_like_for_like(items, times_the_variance, warned):
    found = compared(scores(1, "ab", items), scores(math.sqrt(times_the_variance), "cd", items))
    assert "spread" in found.warning if warned else found.warning is None
    assert found.per_class.empty


def test_scores_given_once_do_not_count_towards_the_spread():
    shared = scores(1, "cd", 100).to_frame()
    alone = pd.DataFrame({"item": ["far", "away"], "annotator": "c", "label": ["-50", "50"]})
    first, second = (agreement.read(pd.concat([shared, extra]), scale="interval") for extra in (alone[:0], alone))
    assert compared(renamed_items(first), second).warning is None
