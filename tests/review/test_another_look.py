"""Which decisions need another look once the ratings or the settings have changed."""

import numpy as np
import pandas as pd
import pytest
from helpers import reading_of, synthetic_ratings, synthetic_spans

from agreement.review.basis import Change, needing_another_look, with_basis
from agreement.review.decisions import Decision

FRAME = synthetic_ratings(0, items=20).assign(text=lambda frame: "The text of " + frame["item"])


def decided(frame, **options):
    reading = reading_of(frame, **options)
    made = [Decision(item=item, label="1") for item in reading.study("label").items]
    return {one.item: one for one in with_basis(made, reading, "label")}


def flagged(before, after, **options):
    return needing_another_look(reading_of(after, **options), "label", decided(before))


@pytest.mark.parametrize("seed", range(4))
def test_exactly_the_items_whose_rows_differ_are_flagged(seed):
    rng = np.random.default_rng(seed)
    whole = synthetic_ratings(seed, items=30, raters=rng.integers(3, 9))
    before, after = (whole[rng.random(len(whole)) < 0.9].sample(frac=1, random_state=rng) for _ in range(2))
    after = after.assign(label=after["label"].mask(rng.random(len(after)) < 0.05, "4"))
    then, now = (
        {item: set(map(tuple, rows.to_numpy())) for item, rows in one.groupby("item")} for one in (before, after)
    )
    expected = {
        item: Change(len(now[item] - then[item]), len(then[item] - now[item]))
        for item in then.keys() & now.keys()
        if then[item] != now[item]
    }
    assert expected
    assert flagged(before, after) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"rename_labels": {"1": "one"}},
        {"rename_labels": {"1": "2"}},
        {"drop_labels": ("3",)},
        {"rename_annotators": {"r0": "Ana"}},
        {"rename_annotators": {"r0": "r1"}},
        {"drop_annotators": ("r2",)},
        {"gold_from": "r2"},
        {"scale": "ordinal"},
    ],
    ids=str,
)
def test_settings_flag_nothing(options):
    assert flagged(FRAME, FRAME, **options) == {}


@pytest.mark.parametrize(
    "frame",
    [FRAME, FRAME.replace({"label": {"4": "1|2"}}), synthetic_spans(0, items=10)],
    ids=["choices", "sets", "spans"],
)
def test_the_order_and_spelling_of_rows_flag_nothing(frame):
    again = frame.sample(frac=1, random_state=0).replace({"label": {"1|2": "2|1"}})
    again = again.assign(annotator=again["annotator"].str.upper(), source="a new column")
    assert flagged(frame, again) == {}


def test_changed_content_is_flagged_and_changed_spacing_is_not():
    after = FRAME.replace({"text": {"The text of i1": "Another text", "The text of i2": "The  text of\ni2"}})
    assert flagged(FRAME, after) == {"i1": Change(content_changed=True)}


def test_texts_that_arrive_later_flag_nothing():
    assert flagged(FRAME.drop(columns="text"), FRAME) == {}


def test_two_answers_that_change_places_are_flagged():
    pair = FRAME.assign(response_a="Yes.", response_b="No.")
    assert flagged(pair, pair[pair.columns[::-1]]) == {}
    assert len(flagged(pair, pair.assign(response_a="No.", response_b="Yes."))) == 20


def test_unnamed_votes_are_only_counted():
    before = pd.DataFrame({"item": ["a", "b", "c"], "labels": ['["x","y","x"]', '["y","y","x"]', '["x","y"]']})
    after = before.assign(labels=['["y","x","x"]', '["y","y","x","y"]', '["x","y"]'])
    reading = reading_of(before)
    (question,) = reading.questions
    assert reading.study(question).ratings.is_anonymous
    made = with_basis([Decision(item=item, label="x") for item in "abc"], reading, question)
    assert needing_another_look(reading_of(after), question, {one.item: one for one in made}) == {"b": Change(1)}


def test_a_decision_without_a_basis_is_not_flagged():
    assert needing_another_look(reading_of(FRAME), "label", {"i1": Decision(item="i1", label="1")}) == {}
