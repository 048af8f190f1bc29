"""The limits and defaults of the terms, as docs/acceptance.md gives them."""

import tomllib

import pytest
from helpers import ROOT

import agreement
from agreement.acceptance.terms import holds_terms, terms_text
from agreement.ingest.sources.source import Source

RATES = {"acceptable_error": 0.02, "rejectable_error": 0.05}


@pytest.mark.parametrize(
    ("holding", "allowed", "refused"),
    [
        (lambda value: {"confidence": value}, [0.75, 0.999], [0.749, 0.9991, "0.9"]),
        (lambda value: {"judge_by": value}, ["bound", "estimate"], ["guess"]),
        (lambda value: {value: {"at_least": 0.7}}, ["agreement"], ["agrement"]),
        (lambda value: {"format_version": value}, [1], [0, 2, True]),
        (lambda value: {"agreement": {"at_least": value}}, [-1, 1], [-1.01, 1.01, True]),
        (
            lambda value: {"agreement": {"at_least": 0.7, "coefficient": value}},
            ["percent_agreement", "gwet_ac1"],
            ["bias_index", "kappa"],
        ),
        (lambda value: {"classes": {"at_least": value}}, [-1, 1], [-1.01, 1.01]),
        (lambda value: {"classes": {"at_least": 0.7, "only": value}}, [["x"], [1, 2]], [[], [" "], ["x", "X"]]),
        (lambda value: {"gold": {"accuracy_at_least": value}}, [0, 1], [-0.01, 1.01]),
        (lambda value: {"delivery": {"items": value}}, [1], [0, 1.5, "5", True]),
        (lambda value: {"delivery": {"overlap_at_least": value}}, [0, 1], [-0.01, 1.01]),
        (lambda value: {"delivery": {"labels": value}}, [["x", "y"]], [[], ["x|y", "y|x"]]),
        (lambda value: {"distribution": {"shares": {"x": 0.5, "y": value}}}, [0.49, 0.51], [0.489, 0.511]),
        (
            lambda value: {"distribution": {"shares": value}},
            [{"x": 1, "y": 0}],
            [{"x": 1.5, "y": -0.5}, {"x": 0.5, "X": 0.5}],
        ),
        (lambda value: {"distribution": {"shares": {"x": 1}, "tolerance": value}}, [0, 1], [-0.01, 1.01]),
        (lambda value: {"audit": RATES | {"acceptable_error": value}}, [0, 0.049], [-0.01, 0.05]),
        (lambda value: {"audit": RATES | {"rejectable_error": value}}, [0.021, 1], [0.02, 1.01]),
        (lambda value: {"audit": RATES | {"vendor_risk": value}}, [0.001, 0.499], [0, 0.5]),
        (lambda value: {"audit": RATES | {"buyer_risk": value}}, [0.001, 0.499], [0, 0.5]),
    ],
)
def test_each_key_takes_its_whole_range_and_no_more(holding, allowed, refused):
    def is_read(value):
        try:
            return isinstance(agreement.read_terms(holding(value)), agreement.Terms)
        except agreement.InputError:
            return False

    assert [value for value in [*allowed, *refused] if is_read(value)] == allowed


def test_what_is_left_out_has_its_documented_default():
    terms = agreement.read_terms({"distribution": {"shares": {"x": 1}}, "audit": RATES})
    assert (terms.confidence, terms.judge_by, terms.distribution.tolerance) == (0.95, "bound", 0.05)
    assert (terms.audit.vendor_risk, terms.audit.buyer_risk) == (0.05, 0.10)


def test_terms_cannot_be_changed_once_read():
    with pytest.raises(ValueError, match="frozen"):
        agreement.read_terms({}).confidence = 0.8


def test_terms_are_written_as_they_were_read():
    path = ROOT / "tests" / "stored" / "terms-1.toml"
    assert tomllib.loads(terms_text(agreement.read_terms(path))) == tomllib.loads(path.read_text(encoding="utf-8"))


def test_sections_that_were_left_out_are_not_written():
    written = tomllib.loads(terms_text(agreement.read_terms({"delivery": {"items": 5}})))
    assert written == {"format_version": 1, "confidence": 0.95, "judge_by": "bound", "delivery": {"items": 5}}


def test_a_fault_is_named_with_its_file_and_a_near_miss(save):
    with pytest.raises(agreement.InputError, match=r"ours\.toml.*Try fleiss_kappa"):
        agreement.read_terms(save('[agreement]\nat_least = 0.7\ncoefficient = "fleis_kappa"', "ours.toml"))


@pytest.mark.parametrize(
    ("text", "holds"), [("[gold]", True), ('format_version = 1\nscale = "ordinal"', False), ("[gold", False)]
)
def test_terms_are_told_from_reading_settings(text, holds):
    assert holds_terms(Source("upload.toml", text.encode())) is holds
