"""The verdict on a model at each of its thresholds, and the figures beside it."""

import math

import pandas as pd
import pytest
from helpers import study_of
from scipy.stats import ttest_1samp
from sklearn.metrics import cohen_kappa_score

import agreement
from agreement.review.judges import EPSILONS, Panel

TRUTH = "xy" * 20


def flipped(labels):
    return labels.translate(str.maketrans("xy", "yx"))


def judged(columns, model, **options):
    return agreement.judge(study_of(columns | {"model": model}, models=["model"]), "model", **options)


def in_groups(*sizes):
    """Groups of people who agree throughout, each on 40 items of its own."""
    return {
        f"group {group} person {person}": "." * 40 * group + TRUTH
        for group, size in enumerate(sizes)
        for person in range(size)
    }


@pytest.mark.parametrize(("matched", "missed", "verdict"), [(2, 2, "pass"), (6, 7, "fail"), (3, 2, "pass")])
def test_passing_takes_half_of_the_humans(matched, missed, verdict):
    found = judged(in_groups(matched, missed), TRUTH + flipped(TRUTH[:16]) + TRUTH[16:])
    assert (found.winning_rate, found.verdict) == (matched / (matched + missed), verdict)
    assert f"{matched} of {matched + missed} humans" in found.reason
    assert found.per_human["advantage"].tolist() == [1] * matched + [0.6] * missed


@pytest.mark.parametrize(("answered", "skipped", "verdict"), [(2, 2, "pass"), (6, 7, "inconclusive")])
def test_it_must_keep_that_half_if_its_unanswered_items_are_losses(answered, skipped, verdict):
    found = judged(in_groups(answered, skipped), TRUTH + TRUTH[:10])
    assert (found.winning_rate, found.unanswered, found.verdict) == (1, 30, verdict)
    assert ("38% of the items" in found.reason) == (verdict == "inconclusive")


@pytest.mark.parametrize(("items", "verdict"), [(29, "inconclusive"), (30, "pass")])
def test_a_human_is_tested_on_30_items_or_more(items, verdict):
    found = judged(dict.fromkeys("ab", TRUTH[:items]), TRUTH[:items])
    assert (found.verdict, math.isnan(found.winning_rate)) == (verdict, items < 30)


@pytest.mark.parametrize(("rare", "verdict"), [(0, "fail"), (2, "inconclusive"), (3, "pass")])
def test_a_model_must_beat_the_constant_beyond_luck_where_that_passes_too(rare, verdict):
    truth = "y" * 3 + "x" * 97
    found = judged({"a": truth, "b": truth}, "y" * rare + "x" * (100 - rare))
    lead = [1] * rare + [0] * (100 - rare)
    assert (rare > 0 and ttest_1samp(lead, 0, alternative="greater").pvalue < 0.05) == (verdict == "pass")
    assert (found.verdict, found.winning_rate, found.advantage) == (verdict, 1, (97 + rare) / 100)
    assert (found.baseline_label, found.baseline_winning_rate, found.baseline_advantage) == ("x", 1, 0.97)
    assert "“x”" in found.reason


@pytest.mark.parametrize(("easy", "hard", "verdict"), [(2, 2, "inconclusive"), (6, 7, "pass")])
def test_the_constant_passes_too_with_half_of_the_humans(easy, hard, verdict):
    truth = "x" * 40 + "y" * 2 + "x" * 38
    columns = {f"easy {n}": truth[:40] for n in range(easy)} | {f"hard {n}": "." * 40 + truth[40:] for n in range(hard)}
    found = judged(columns, truth, epsilon=0.1)
    assert (found.winning_rate, found.baseline_winning_rate, found.verdict) == (1, easy / (easy + hard), verdict)


def test_the_constant_is_tried_only_on_the_items_that_the_model_answered():
    truth = "x" * 24 + "y" * 8 + "x" * 20
    assert judged({"a": truth, "b": truth}, truth[:32]).baseline_advantage == 24 / 32


@pytest.mark.parametrize(("given", "epsilon"), [({}, 0.15), ({"epsilon": 0}, 0), ({"epsilon": 0.99}, 0.99)])
def test_epsilon_is_the_lead_that_a_human_is_allowed(given, epsilon):
    found = judged(in_groups(2), flipped(TRUTH[:4]) + TRUTH[4:], **given)
    expected = ttest_1samp([1] * 4 + [0] * 36, epsilon, alternative="less").pvalue
    assert (found.model, found.epsilon) == ("model", epsilon)
    assert found.per_human["p_value"].tolist() == pytest.approx([expected] * 2)


def test_the_allowances_are_those_of_calderon_reichart_and_dror():
    assert EPSILONS == {"experts": 0.2, "skilled": 0.15, "crowd": 0.1}


@pytest.mark.parametrize(
    ("models", "name", "options", "cause"),
    [
        (["m"], "m", {"epsilon": -0.01}, "Epsilon"),
        (["m"], "m", {"epsilon": 1}, "Epsilon"),
        (["m"], "m", {"confidence": 95}, "confidence"),
        (["m"], "a", {}, "no model “a”"),
        (None, "m", {}, "marked as a model"),
    ],
)
def test_what_cannot_be_judged_is_refused(models, name, options, cause):
    with pytest.raises(agreement.InputError, match=cause):
        agreement.judge(study_of({"a": "xy", "m": "xy"}, models=models), name, **options)


@pytest.mark.parametrize("given", [{}, {"confidence": 0.8}])
def test_against_one_human_the_agreement_is_that_of_the_pair(given):
    columns = {"a": "xxxxxyyyzz", "Model": "xxxyzyyxz."}
    found = agreement.judge(study_of(columns, models=["Model"]), "model", **given)
    estimate, pair = found.agreement, agreement.pairwise(study_of(columns), **given).iloc[0]
    assert estimate.value == pytest.approx(cohen_kappa_score(list("xxxxxyyyz"), list("xxxyzyyxz")))
    assert (estimate.low, estimate.high) == pytest.approx((pair["low"], pair["high"]))
    assert (estimate.name, estimate.items, estimate.undefined) == ("against_the_humans", 9, None)
    assert (estimate.confidence, found.raw_agreement) == (given.get("confidence", 0.95), pytest.approx(6 / 9))


def test_each_item_weighs_the_same_in_agreement_and_each_rating_in_recall():
    found = judged({"a": "xxyz", "b": "xy.z", "c": "y..."}, "xyw.")
    weights = [1 / 3] * 3 + [1 / 2] * 2 + [1]
    assert found.agreement.value == pytest.approx(
        cohen_kappa_score(list("xxyxyy"), list("xxxyyw"), sample_weight=weights)
    )
    assert found.raw_agreement == pytest.approx((2 / 3 + 1 / 2 + 0) / 3)
    assert found.per_class.index.name == "label"
    assert found.per_class["ratings"].to_dict() == {"x": 3, "y": 3}
    assert found.per_class["recall"].to_dict() == pytest.approx({"x": 2 / 3, "y": 1 / 3})


def test_items_that_only_the_model_answered_count_for_nothing():
    found = judged({"a": "..xy"}, "yyxy")
    assert (found.raw_agreement, found.agreement.items, found.unanswered) == (1, 2, 0)


def test_agreement_on_a_single_label_is_undefined():
    estimate = judged({"a": "xx"}, "xx").agreement
    assert (math.isnan(estimate.value), "one label" in estimate.undefined) == (True, True)


def test_sets_are_recalled_label_by_label():
    found = judged(dict.fromkeys("ab", ("x|y", "x|y", "y")), ["x", "x|y", "z"])
    assert found.baseline_label == "x|y"
    assert found.per_class["recall"].to_dict() == pytest.approx({"x": 1, "y": 1 / 3})


def spans(answers):
    """From each annotator's start and end on each text, or None for no mark."""
    rows = [
        (item, who, *(("x", *mark) if mark else (None,) * 3), "word " * 9)
        for who, marks in answers.items()
        for item, mark in enumerate(marks)
    ]
    frame = pd.DataFrame(rows, columns=["item", "annotator", "label", "start", "end", "text"])
    return agreement.read(frame, models=["model"])


def test_texts_on_which_nobody_marked_anything_are_no_sign_of_skill():
    humans = [(0, 4)] * 30 + [None] * 20
    model = [(0, 4)] * 24 + [(0, 9)] * 5 + [None] + [(0, 4)] * 2 + [None] * 15
    found = agreement.judge(spans({"a": humans, "b": humans, "model": model}), "model")
    assert (found.per_human["items"].tolist(), found.advantage, found.unanswered) == ([32, 32], 24 / 32, 3)
    assert found.per_class["recall"].to_dict() == {"x": 24 / 30}
    assert "[[" not in found.baseline_label


def test_skipping_a_text_on_which_nobody_marked_anything_is_no_loss():
    marked = [(5 * (item % 8), 5 * (item % 8) + 4) for item in range(30)]
    found = agreement.judge(spans({"a": marked + [None] * 20, "b": marked + [None] * 20, "model": marked}), "model")
    assert (found.verdict, found.unanswered, "F1" in found.agreement.title) == ("pass", 20, True)


def test_a_label_that_the_humans_used_once_has_its_recall():
    assert judged({"a": "xxy"}, "xyy").per_class["recall"].to_dict() == {"x": 0.5, "y": 1}


def test_models_are_ranked_by_advantage_and_then_by_agreement():
    # The last ten items have one human, so they count for agreement and not for the advantage.
    truth = TRUTH + "xy" * 5
    models = {
        "brief": truth[:10],
        "wrong": flipped(truth),
        "slips": flipped(truth[:1]) + truth[1:],
        "tires": TRUTH + "yx" * 5,
        "right": truth,
    }
    panel = Panel(study_of({"a": truth, "b": TRUTH} | models, models=list(models)), 0.15, 0.95)
    assert [one.model for one in panel.ranked()] == ["right", "tires", "slips", "wrong", "brief"]
    assert [one.model for one in panel.ranked(["wrong", "slips", "wrong"])] == ["slips", "wrong"]
