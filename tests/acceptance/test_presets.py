import pytest
from helpers import study_of, synthetic_spans

import agreement
from agreement.acceptance.plans import plan_for
from agreement.acceptance.presets import PRESETS
from agreement.acceptance.terms import terms_table


@pytest.mark.parametrize("preset", PRESETS, ids=lambda one: one.title)
def test_a_flawless_delivery_of_any_kind_can_meet_it(preset):
    labels = study_of({"a": "xy" * 100, "b": "xy" * 100})
    terms = agreement.read_terms(terms_table(preset.terms(labels.kind)))
    sheet = agreement.audit_sheet(labels, terms)
    sheet["label"] = ["xy"[int(item) % 2] for item in sheet["item"]]
    assert agreement.accept(labels, terms, audit=sheet).verdict == "accept"
    spans = agreement.read(synthetic_spans(0, items=3)).kind
    assert preset.terms(spans).audit == preset.audit
    scores = study_of({"a": [number / 8 for number in range(30)]}, scale="interval").kind
    assert (preset.terms(scores).audit, preset.terms(scores).agreement.at_least) == (None, preset.floor)


def test_a_stricter_one_costs_more():
    sizes = [plan_for(50_000, preset.audit).sample_size for preset in PRESETS]
    assert sizes == sorted(set(sizes))
