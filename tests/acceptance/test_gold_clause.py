"""Accuracy on gold: which items count, what counts as right, and the exact bounds."""

import json

import pandas as pd
import pytest
from helpers import study_of
from scipy.stats import beta, binomtest

import agreement


def gold_of(labels):
    """A dot is an item without gold."""
    return pd.DataFrame([(item, label) for item, label in enumerate(labels) if label != "."], columns=["item", "label"])


def clause_on(study, floor, **terms):
    (clause,) = agreement.accept(study, agreement.read_terms({"gold": {"accuracy_at_least": floor}, **terms})).clauses
    return clause


def toloka(save, answers):
    """From rows of task, worker, label and, for a control task, its gold."""
    columns = ["INPUT:text", "ASSIGNMENT:worker_id", "OUTPUT:label", "GOLDEN:label"]
    return save(pd.DataFrame(answers, columns=columns).to_csv(sep="\t", index=False), "results.tsv")


def label_studio(save, tasks):
    """Each task has each person's label, and says whose is the ground truth."""

    def annotation(who, label, truth):
        result = [{"from_name": "q", "value": {"choices": [label]}}]
        return {"completed_by": who, "ground_truth": who == truth, "result": result}

    records = [
        {"id": number, "data": {}, "annotations": [annotation(*answer, truth) for answer in enumerate(labels, 1)]}
        for number, (labels, truth) in enumerate(tasks)
    ]
    return agreement.read(save(json.dumps(records), "export.json"))


@pytest.mark.parametrize("confidence", [0.8, 0.99])
@pytest.mark.parametrize("right", [1, 17, 20])
def test_the_bounds_are_clopper_and_pearsons_one_sided(right, confidence):
    study = study_of({"a": "x" * 20 + "y" * 10}, gold=gold_of("x" * right + "y" * (20 - right)))
    clause = clause_on(study, 0.9, confidence=confidence)
    low, _ = binomtest(right, 20, alternative="greater").proportion_ci(confidence)
    _, high = binomtest(right, 20, alternative="less").proportion_ci(confidence)
    assert (clause.name, clause.limit, clause.value, clause.items) == ("gold", 0.9, right / 20, 20)
    assert (clause.low, clause.high) == pytest.approx((low, high))
    assert (clause.requirement, clause.figure) == ("at least 90%", f"{right / 20:.1%}")


@pytest.mark.parametrize(("items", "outcome"), [(58, "inconclusive"), (59, "pass")])
def test_it_takes_59_right_of_59_to_show_95_percent(items, outcome):
    assert clause_on(study_of({"a": "x" * items}, gold=gold_of("x" * items)), 0.95).outcome == outcome


def test_the_gold_items_said_to_settle_it_do():
    study = study_of({"a": "x" * 50 + "y" * 950}, gold=gold_of("x" * 45 + "y" * 5))
    needed = next(items for items in range(50, 1000) if beta.ppf(0.05, 0.9 * items, 0.1 * items + 1) >= 0.85)
    clause = clause_on(study, 0.85)
    assert 50 + clause.more_items == pytest.approx(needed, rel=0.1)
    assert "more gold items" in clause.reason


def test_each_item_counts_once_by_its_majority():
    study = study_of({"a": "xxyyx", "b": "xxy.y", "c": "xyx.y"}, gold=gold_of("xxxy."))
    clause = clause_on(study, 0.5)
    assert (clause.value, clause.items) == (3 / 4, 4)


@pytest.mark.parametrize(("second", "said"), [("x.", True), (".y", False)])
def test_the_majority_is_mentioned_only_if_a_gold_item_had_a_vote(second, said):
    clause = clause_on(study_of({"a": "xy", "b": second}, gold=gold_of("x.")), 0.5)
    assert ("majority" in clause.reason, "tie" in clause.reason) == (said, False)


@pytest.mark.parametrize(
    ("right", "ties", "wrong_ties", "wrong", "floor", "outcome"),
    [
        pytest.param(38, 2, 0, 0, 0.8, "pass", id="passes in spite of ties"),
        pytest.param(32, 8, 0, 0, 0.8, "inconclusive", id="would pass if they were right"),
        pytest.param(20, 20, 0, 0, 0.8, "inconclusive", id="fails by ties alone"),
        pytest.param(26, 1, 0, 13, 0.79, "inconclusive", id="one tie would lift the upper bound to the floor"),
        pytest.param(25, 1, 0, 14, 0.79, "fail", id="fails without its tie too"),
        pytest.param(20, 0, 20, 0, 0.8, "fail", id="ties between two wrong labels"),
    ],
)
def test_a_tie_counts_as_wrong_but_cannot_alone_fail_it(right, ties, wrong_ties, wrong, floor, outcome):
    first = "x" * (right + ties) + "y" * (wrong_ties + wrong)
    second = "x" * right + "y" * ties + "z" * wrong_ties + "y" * wrong
    clause = clause_on(study_of({"a": first + "x", "b": second + "y"}, gold=gold_of("x" * 40)), floor)
    assert (clause.value, clause.items, clause.outcome) == (right / 40, 40, outcome)
    assert (f"{ties} tie" in clause.reason) == (ties > 0)
    assert ("settle its ties" in clause.reason) == (outcome == "inconclusive" and clause.high < floor)


def test_a_tied_set_without_gold_is_no_tie_on_gold():
    study = study_of({"a": ["x|y"] * 20 + ["x"], "b": ["x|y"] * 20 + ["y"]}, gold=gold_of(["x"] * 20))
    clause = clause_on(study, 0.5)
    assert (clause.value, clause.outcome, "tie" in clause.reason) == (0, "fail", False)


def test_the_ground_truth_does_not_vote_for_itself(save):
    study = label_studio(save, [("xy", 1), ("xxy", 1), ("xx", 1), ("yy", 1), ("x", 1)])
    clause = clause_on(study, 0.5)
    assert (clause.value, clause.items) == (2 / 4, 4)


CONTROL_TASKS = [
    *(("one", worker, label, "x") for worker, label in zip("abcd", "xxxy", strict=True)),
    *(("two", worker, label, "y") for worker, label in zip("ab", "xy", strict=True)),
    ("three", "a", "y", "y"),
    ("work", "a", "x", ""),
    ("more work", "b", "y", ""),
]


def test_each_control_task_scores_the_share_of_its_answers_that_are_right(save):
    clause = clause_on(agreement.read(toloka(save, CONTROL_TASKS)), 0.7)
    right = 3 / 4 + 1 / 2 + 1
    assert (clause.value, clause.items, "control tasks" in clause.title) == (right / 3, 3, True)
    assert clause.low == pytest.approx(beta.ppf(0.05, right, 3 - right + 1))
    assert (clause.outcome, clause.more_items) == ("inconclusive", None)


def test_gold_on_delivered_items_comes_before_control_tasks(save):
    gold = pd.DataFrame({"item": ["work", "more work"], "label": "x"})
    clause = clause_on(agreement.read(toloka(save, CONTROL_TASKS), gold=gold), 0.5)
    assert (clause.value, clause.items, "control" in clause.title) == (1 / 2, 2, False)


def spans(answers, **options):
    """From each person's marked words on each text."""
    rows = [
        (item, who, *mark, "word " * 9)
        for who, texts in answers.items()
        for item, words in enumerate(texts)
        for mark in [("x", 5 * word, 5 * word + 4) for word in words] or [(None,) * 3]
    ]
    return agreement.read(pd.DataFrame(rows, columns=["item", "annotator", "label", "start", "end", "text"]), **options)


def test_spans_score_the_mean_f1_of_each_items_answers():
    answers = {"lead": [[0, 1], [2], [4]], "a": [[0, 1], [3], [4]], "b": [[0], [2]]}
    clause = clause_on(spans(answers, gold_from="lead"), 0.7)
    total = (1 + 2 / 3) / 2 + (0 + 1) / 2 + 1
    assert (clause.value, clause.items, "F1" in clause.title) == (pytest.approx(total / 3), 3, True)
    assert clause.low == pytest.approx(beta.ppf(0.05, total, 3 - total + 1))
    assert (clause.outcome, clause.more_items) == ("inconclusive", None)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: study_of({"a": "xy"}), "No item has a gold label"),
        (lambda: study_of({"a": "xy"}, gold=gold_of(["cat", "."])), "gold labels, “cat”."),
        (lambda: study_of({"a": ["x|y", "x"]}, gold=gold_of(["cat|dog", "."])), "gold labels, “cat|dog”."),
        (lambda: study_of({"a": [n / 8 for n in range(30)]}, gold=gold_of([0.125]), scale="interval"), "continuous"),
        (lambda: spans({"lead": [[], []], "a": [[], [], [1]]}, gold_from="lead"), "No item has a gold label"),
    ],
    ids=["no gold", "other labels", "other sets", "continuous", "nothing marked"],
)
def test_gold_that_cannot_be_used_leaves_it_open_even_at_a_floor_of_zero(make, cause):
    clause = clause_on(make(), 0)
    assert (clause.outcome, clause.items) == ("inconclusive", 0)
    assert cause in clause.reason


def test_a_gold_label_that_nobody_gave_counts_as_wrong_if_others_are_in_use():
    assert clause_on(study_of({"a": "xyy"}, gold=gold_of(["x", "cat", "cat"])), 0.5).value == 1 / 3


def test_a_gold_set_is_judged_if_any_of_its_labels_is_in_use():
    clause = clause_on(study_of({"a": ["x|y", "x"]}, gold=gold_of(["cat|y", "cat|y"])), 0.9)
    assert (clause.outcome, clause.value, clause.items) == ("fail", 0, 2)


def test_the_empty_set_can_be_the_only_gold_label():
    study = study_of({"a": ["x|y", "(none)"]}, gold=gold_of(["(none)", "(none)"]))
    assert clause_on(study, 0.5).value == 1 / 2
