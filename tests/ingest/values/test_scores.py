"""Scores as spreadsheets show them, and scales after renames."""

import numpy as np
import pandas as pd
import pytest
from helpers import study_of
from sklearn.metrics import cohen_kappa_score

import agreement

NOTATIONS = {
    "commas": lambda score: f"{score:,.2f}",
    "points": lambda score: f"{score:,.2f}".translate(str.maketrans(",.", ".,")),
    "spaces": lambda score: f"{score:,.2f}".replace(",", " ").replace(".", ","),
    "narrow spaces": lambda score: f"{score:,.2f}".replace(",", "\u202f").replace(".", ","),
    "apostrophes": lambda score: f"{score:,.2f}".replace(",", "'"),
    "brackets": lambda score: f"({-score:,.2f})" if score < 0 else f"{score:,.2f}",
    "true minus": lambda score: f"{score:,.2f}".replace("-", "\N{MINUS SIGN}"),
    "dollars": lambda score: f"-${-score:,.2f}" if score < 0 else f"${score:,.2f}",
    "euros": lambda score: f"{score:.2f} €".replace(".", ","),
    "accounting": lambda score: f"$ ({-score:,.2f})" if score < 0 else f"$ {score:,.2f}",
    "reais": lambda score: "R$ " + f"{score:,.2f}".translate(str.maketrans(",.", ".,")),
    "kroner": lambda score: f"{score:.2f} kr".replace(".", ","),
    "francs": lambda score: f"CHF {score:.2f}",
    "percent": lambda score: f"{score:.2f}%",
}


@pytest.mark.parametrize("layout", ["long", "wide"])
@pytest.mark.parametrize("notation", NOTATIONS)
def test_any_notation_gives_the_plain_figure(notation, layout, save):
    rng = np.random.default_rng(0)
    scores = (rng.normal(1000, 2000, (40, 1)) + rng.normal(0, 300, (40, 2))).round(2)
    plain = pd.DataFrame(scores, columns=["ana", "bo"]).rename_axis("item")
    shown = plain.map(NOTATIONS[notation])
    if layout == "long":
        shown = shown.melt(var_name="annotator", value_name="score", ignore_index=False)
    study = agreement.read(save(shown.to_csv()))
    assert study.scale == "interval"
    assert agreement.icc(study).value == pytest.approx(agreement.icc(agreement.read(plain)).value, abs=1e-12)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["1,234", "2,000.5", "12"], [12, 1234, 2000.5]),
        (["1,234", "0,5", "12"], [0.5, 1.234, 12]),
        (["1.234", "1.234.567", "12"], [12, 1234, 1234567]),
        (["1.234", "2.5", "120"], [1.234, 2.5, 120]),
        (["12,34,567", "(3)", "1e3"], [-3, 1000, 1234567]),
    ],
)
def test_the_other_scores_settle_a_doubtful_mark(typed, meant):
    assert list(study_of({"x": typed, "y": typed}, scale="interval").kind.scores) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["1,234", "987"], "decimals or thousands"),
        (["1.234", "2.345", "3.456", "987"], "decimals or thousands"),
        (["1,234", "1,5", "2,000.5"], "decimals or thousands"),
        (["50%", "0.5"], "different units"),
        (["$5", "5 €"], "different units"),
    ],
)
def test_a_mark_that_stays_doubtful_is_refused(typed, cause):
    with pytest.raises(agreement.InputError, match=cause):
        study_of({"x": typed, "y": typed}, scale="interval")


def test_codes_in_brackets_stay_as_typed():
    assert study_of({"x": ["(1)", "(2)"], "y": ["(1)", "(2)"]}).labels == ("(1)", "(2)")


@pytest.mark.parametrize(
    ("order", "edits"),
    [
        ("low,mid,mdi,high", {"rename_labels": {"mdi": "mid"}}),
        ("MDI,low,mid,high", {"rename_labels": {"mdi": "mid"}}),
        ("low,mdi,high", {"rename_labels": {"mdi": "mid"}}),
        ("low,mid,mdi,high", {"rename_labels": {"mdi": "middle", "mid": "middle"}}),
    ],
)
def test_a_merged_label_leaves_no_empty_point(order, edits):
    rng, points = np.random.default_rng(0), {"low": 0, "mid": 1, "mdi": 1, "high": 2}
    first, second = rng.choice(list(points), (2, 60))
    study = study_of({"x": first, "y": second}, order=order, **edits)
    expected = cohen_kappa_score([points[one] for one in first], [points[one] for one in second], weights="quadratic")
    assert agreement.cohen_kappa(study, weights="quadratic").value == pytest.approx(expected)


def test_a_dropped_label_leaves_no_empty_point_and_an_unused_one_does():
    study = study_of({"x": "abcd", "y": "abdd"}, order="a,b,c,unused,d", drop_labels=["b"])
    assert study.labels == ("a", "c", "unused", "d")


def test_labels_that_change_places_keep_the_order():
    assert study_of({"x": "ab", "y": "ab"}, order="a,b", rename_labels={"a": "b", "b": "a"}).labels == ("a", "b")


@pytest.mark.parametrize(
    ("rare", "common", "is_slip"),
    [
        ("100", "-100", False),
        ("10.25", "1025", False),
        ("<10 mm", ">10 mm", False),
        ("C++", "C+#", False),
        ("spam.", "spam", True),
    ],
)
def test_another_number_is_no_misspelling(rare, common, is_slip):
    study = study_of({"x": [rare, *[common] * 5, "other"], "y": [*[common] * 6, "other"]})
    assert ("misspellings" in " ".join(study.warnings)) == is_slip
