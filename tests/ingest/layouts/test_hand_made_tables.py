"""Layouts that invite a wrong guess. Each holds the same two people's labels."""

import pandas as pd
import pytest
from helpers import study_of
from sklearn.metrics import cohen_kappa_score

import agreement

ANA, BO = "121231321123", "122231311133"
KAPPA = cohen_kappa_score(list(ANA), list(BO))
PAIRS = list(enumerate(zip(ANA, BO, strict=True)))


def rows(header, pattern):
    """`pattern` is one item's lines, with n for its number, and a and b for the labels."""
    return "\n".join([header, *(pattern.format(n=n, high=n // 3, low=n % 3, a=a, b=b) for n, (a, b) in PAIRS)]) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        rows("item,rater1,rater1_sure,rater2,rater2_sure", "{n},{a},high,{b},low"),
        rows("id,Ana,Bo,Endgültig,Cy (tiebreak),is_reply", "{n},{a},{b},{a},{b},1"),
        rows("id,Ana,Bo", "{n},{a},{b}") + "Total,22,23\nSD,0.8,0.9\n",
        rows("Ana,Bo", "{a},{b}") + "\n22,23\n",
        rows("item,rater1,rater2", "{n},3,1\n{n},{a},{b}"),
        rows("doc_id,sentence,annotator,label", "{high},{low},ana,{a}\n{high},{low},bo,{b}"),
        rows("prompt_id,model,Ana,Bo", "p{high},m{low},{a},{b}"),
        rows("item,annotator,label", "{n},ana,{a}\n,bo,{b}"),
        rows("item,annotator,label", "{n},ana,{a}\n{n},bo,{b}\n{n},Consensus,{a}"),
        rows("id,rater1,rater2,score1,score2", "{n},{a},{b},0.{n}1,0.{n}2"),
        rows(
            "task,annotator,tone,sent",
            "{n},ana,4,2024-01-01\n{n},bo,4,2024-01-01\n{n},ana,{a},2024-01-08\n{n},bo,{b},2024-01-08",
        ),
        rows("id,annotator_1,label_1,annotator_2,label_2", "{n},ana,{a},bo,{b}"),
        rows("item,annotator,label,time", "{n},ana,3,90\n{n},ana,{a},5\n{n},bo,{b},7"),
        rows(
            "item,annotator,label,date",
            "{n},ana,{a},02.04.2024 10:00\n{n},ana,3,25.03.2024 10:00\n{n},bo,{b},25.03.2024 10:00",
        ),
        rows("id\ttext\tAna\tBo", '{n}\t"Great, he said\t{a}\t{b}'),
        f"Email,{','.join(f'Is tweet {n} rude?' for n in range(12))}\nana,{','.join(ANA)}\nbo,{','.join(BO)}\n",
    ],
    ids=lambda text: text.split("\n")[0][:40],
)
def test_the_same_kappa(text, save):
    result = agreement.cohen_kappa(agreement.read(save(text)))
    assert (result.items, result.value) == (12, pytest.approx(KAPPA))


def test_a_few_numeric_ratings_are_not_a_table_of_counts(save):
    study = agreement.read(save("item,rater1,rater2,rater3\n1,4,4,5\n2,2,2,2\n3,5,5,4\n4,1,1,2\n"))
    assert (study.n_items, study.n_ratings) == (4, 12)


def test_a_sheet_of_ticks():
    frame = pd.DataFrame({"id": range(4), "rater1": ["x", "x", "", ""], "rater2": ["x", "", "", ""]})
    assert "If a blank means no" in agreement.read(frame).warnings[0]
    assert agreement.cohen_kappa(agreement.read(frame, blank_label="no")).value == 0.5


def test_many_decimals_are_scores():
    scores = [f"{n / 7:.2f}" for n in range(40)]
    assert study_of({"a": scores, "b": scores[::-1]}).scale == "interval"


def test_renaming_the_other_labels_does_not_turn_none_into_a_blank():
    study = study_of({"a": ["none", "mild", "bad"], "b": ["none", "bad", "bad"]}, rename_labels={"mild": 1, "bad": 1})
    assert (study.labels, study.n_ratings) == (("1", "none"), 6)


@pytest.mark.parametrize(
    ("text", "options", "doubt"),
    [
        (rows("id,Ana,Bo,Cy", "{n},{a},{b},c{a}") * 2, {}, "follow the labels closely in other words: “Cy”"),
        (rows("id,rater1,rater2", "{n},{a},level {b}"), {}, "Nobody else uses any label"),
        (rows("task,annotator,label,reviewer_label", "{n},ana,{a},{b}"), {}, "same kind of label: “reviewer_label”"),
        (rows("id,rater1,rater2", "{n},{a},{b}") + "12,-99,1\n", {"scale": "interval"}, "other scores: -99"),
        ('id,rater1,rater2\n1,"a, b","b, a"\n2,a,a\n', {"label_separator": "bar"}, "count as different labels"),
        ("id,rater1,rater2\n1,Agree,Neutral\n2,Disagree,Agree\n", {}, "look ordered"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_cannot_be_settled_is_said(text, options, doubt, save):
    assert doubt in " ".join(agreement.read(save(text), **options).warnings)


@pytest.mark.parametrize(
    "header", ["id,text,label,source", "item_id,text,Final label,source", "id,text,vendor_label,source"]
)
def test_a_delivery_with_one_label_an_item_needs_no_annotator(save, header):
    rows = "".join(f"{number},text {number},{'xy'[number % 2]},{'pqr'[number % 3]}\n" for number in range(30))
    study = agreement.read(save(f"{header}\n{rows}", "acme.csv"))
    assert (study.annotators, study.labels, study.n_items) == (("acme",), ("x", "y"), 30)
