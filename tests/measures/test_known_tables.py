"""Small tables whose kappa can be worked out by hand. Rows are the first annotator."""

import math

import pytest
from helpers import codes

import agreement
from agreement.measures.bands import BANDS


@pytest.mark.parametrize(
    ("table", "kappa"),
    [
        ([[20, 5], [10, 15]], 0.400),
        ([[10, 2], [3, 5]], 0.468),
        ([[45, 5], [5, 45]], 0.800),
        ([[85, 5], [5, 5]], 0.444),
        ([[5, 90], [0, 5]], 0.006),
        ([[80, 10], [10, 0]], -0.111),
        ([[31, 3, 0], [0, 30, 3], [4, 0, 29]], 0.850),
        ([[85, 9, 0], [0, 2, 1], [0, 0, 3]], 0.491),
    ],
)
def test_kappa(table, kappa):
    result = agreement.cohen_kappa(agreement.from_counts(table))
    assert round(result.value, 3) == kappa
    assert result.low < result.value < result.high


def test_two_fifths_is_fair():
    summary = agreement.summarize(agreement.from_counts([[20, 5], [10, 15]]))
    assert summary.band(summary.headline) == "fair"


def test_one_constant_annotator_gives_exactly_zero_and_a_finding():
    summary = agreement.summarize(agreement.from_counts([[90, 10], [0, 0]], ["keep", "drop"]))
    assert summary.headline.value == 0
    (finding,) = (one for one in summary.findings if one.code == "one_label_annotator")
    assert (finding.annotators, finding.labels) == (("first annotator",), ("keep",))


def test_skew_is_found():
    assert "prevalence_paradox" in codes(agreement.from_counts([[85, 9, 0], [0, 2, 1], [0, 0, 3]]))


def test_one_label_from_everyone_is_undefined_with_the_reason():
    summary = agreement.summarize(agreement.from_counts([[40, 0], [0, 0]], ["keep", "drop"]))
    assert math.isnan(summary.headline.value)
    assert "“keep”" in summary.headline.undefined
    assert summary.coefficients["percent_agreement"].value == 1


def test_perfect_agreement_on_two_rare_items_has_a_wide_interval():
    study = agreement.from_counts([[2, 0], [0, 48]])
    result = agreement.cohen_kappa(study)
    assert (result.value, result.high) == (1, 1)
    assert result.low < 0.5
    assert agreement.cohen_kappa(study, method="percentile").low == 1


def test_byrt_indices_and_pabak():
    # With cells a b / c d over n: prevalence |a - d| / n, bias |b - c| / n, PABAK 2 (a + d) / n - 1.
    study = agreement.from_counts([[5, 12], [3, 80]])
    found = [
        agreement.coefficient(study, name).value for name in ("prevalence_index", "bias_index", "brennan_prediger")
    ]
    assert found == pytest.approx([0.75, 0.09, 0.7])


@pytest.mark.parametrize(
    ("bands", "value", "word"),
    [
        ("landis-koch", 0.3999999, "fair"),
        ("landis-koch", 0.404, "fair"),
        ("landis-koch", 0.405, "moderate"),
        ("landis-koch", -0.004, "slight"),
        ("landis-koch", -0.01, "poor"),
        ("landis-koch", 0.81, "almost perfect"),
        ("four-step", 0.39, "poor"),
        ("four-step", 0.3999999, "moderate"),
        ("four-step", 0.8, "substantial"),
        ("four-step", 0.85, "strong"),
        ("krippendorff", 0.66, "unreliable"),
        ("krippendorff", 0.667, "tentative"),
        ("krippendorff", 0.7999, "reliable"),
        ("krippendorff", math.nan, None),
    ],
)
def test_bands_apply_to_the_value_as_displayed(bands, value, word):
    assert BANDS[bands].of(value) == word
