"""Published and real data sets, against values from R and Python packages."""

import pytest
from helpers import SHARED, needs_shared, shared_entries

import agreement
from agreement.measures.catalogue import COEFFICIENTS
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions

ENTRIES = [entry for entry in shared_entries("reference") if entry["scale"] in ("nominal", "ordinal", "interval")]
pytestmark = [needs_shared, pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])]


def read(entry):
    return agreement.read(SHARED / "reference" / entry["file"], scale=entry["scale"], order=entry.get("order"))


def test_every_coefficient_matches(entry):
    study = read(entry)
    assert (study.n_items, len(study.annotators), study.n_ratings) == (
        entry["items"],
        entry["annotators"],
        entry["ratings"],
    )
    found = agreement.summarize(study, resamples=100).coefficients
    expected = {name: values for name, values in entry["values"].items() if name in COEFFICIENTS}
    assert expected
    for name, values in expected.items():
        assert found[name].value == pytest.approx(values["value"], abs=1e-9), name
        if name.startswith("cohen") and "se" in values:
            assert found[name].standard_error == pytest.approx(values["se"], abs=1e-9), name
        if "chance" in values and not name.startswith(("percent", "krippendorff")):
            assert found[name].observed == pytest.approx(values["observed"], abs=1e-9), name
            assert found[name].chance == pytest.approx(values["chance"], abs=1e-9), name


def test_classes_and_pairs_match(entry):
    study, values = read(entry), entry["values"]
    estimator = Estimator(study, IntervalOptions(resamples=100))
    families = {
        "per_class_kappa": "cohen_kappa" if len(study.annotators) == 2 else "fleiss_kappa",
        "per_class_fleiss_kappa": "fleiss_kappa",
        "per_class_alpha": "krippendorff_alpha_nominal",
    }
    for key in families.keys() & values.keys():
        found = {label: estimate.value for label, estimate in estimator.per_class(families[key]).items()}
        assert found == pytest.approx(values[key]["value"], abs=1e-9), key
    for pair in values.get("pairwise_cohen_kappa", {}).get("value", [])[:20]:
        result = agreement.cohen_kappa(study.select(annotators=[pair["a"], pair["b"]]), resamples=100)
        assert result.items == pair["n"]
        assert (None if result.undefined else result.value) == pytest.approx(pair["cohen_kappa"], abs=1e-9)
