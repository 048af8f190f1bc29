"""The audit, the gold clause and the plain consensus all judge one and the same label."""

import hashlib
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import study_of

import agreement

AUDIT = agreement.read_terms({"audit": {"acceptable_error": 0.05, "rejectable_error": 0.3}})
GOLD = agreement.read_terms({"gold": {"accuracy_at_least": 0.8}})


def random_sets(seed, raters):
    rng = np.random.default_rng(seed)
    return {
        f"r{rater}": ["|".join(label for label in "abc" if rng.random() < 0.5) or "(none)" for _ in range(80)]
        for rater in range(raters)
    }


def filled(study, labels, **options):
    sheet = agreement.audit_sheet(study, AUDIT, **options)
    return sheet.assign(label=sheet["item"].map(labels))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("raters", [3, 5])
def test_an_auditor_who_agrees_with_the_final_labels_finds_no_defect(seed, raters):
    study = study_of(random_sets(seed, raters))
    final = agreement.consensus(study).set_index("item")["label"]
    assert agreement.accept(study, AUDIT, audit=filled(study, final)).audit.defects.empty


def test_gold_is_held_against_a_set_that_nobody_gave_whole():
    gold = pd.DataFrame({"item": range(40), "label": "a|b|c"})
    study = study_of({"x": ["a|b"] * 40, "y": ["b|c"] * 40, "z": ["a|c"] * 40}, gold=gold)
    (clause,) = agreement.accept(study, GOLD).clauses
    assert (clause.value, clause.outcome) == (1, "pass")


@pytest.mark.parametrize(("audited", "outcome"), [("a", "inconclusive"), ("a|b|c", "inconclusive"), ("b", "fail")])
def test_only_the_members_in_a_tie_are_open(audited, outcome):
    study = study_of({"x": ["a|b"] * 40, "y": ["a|c"] * 40})
    verdict = agreement.accept(study, AUDIT, audit=filled(study, lambda _: audited))
    assert verdict.clauses[0].outcome == outcome
    assert set(verdict.audit.defects["delivered"]) == {"tie: a|b / a|c"}


def test_correcting_a_set_after_the_draw_is_noticed():
    before = {"x": ["a|b", "a"] * 20, "y": ["b|c", "b|c"] * 20, "z": ["a|c", "a|c"] * 20}
    after = study_of(before | {"z": ["a", *before["z"][1:]]})
    assert agreement.accept(after, AUDIT, audit=filled(study_of(before), lambda _: "a|b|c")).audit.relabelled


def first_release_sheet(columns, size):
    """Audit sheet 1 as version 0.1.0 drew it, stamped with the commonest whole set of each item."""
    ids, numbers, leaders = sorted(map(str, range(80))), {}, []
    for item in ids:
        (top, most), *rest = Counter(labels[int(item)] for labels in columns.values()).most_common()
        leaders.append(numbers.setdefault(None if rest and rest[0][1] == most else top, len(numbers)))
    stamp = hashlib.sha256("\0".join(ids).encode() + np.array(leaders, "<i8").tobytes()).hexdigest()[:12]
    for place in range(size):
        other = place + int(hashlib.sha256(f"0-{stamp}-{place}".encode()).hexdigest(), 16) % (len(ids) - place)
        ids[place], ids[other] = ids[other], ids[place]
    return pd.DataFrame({"item": ids[:size], "sample": f"v1-s0-{stamp}"})


@pytest.mark.parametrize("columns_kept", [["item", "label", "sample"], ["item", "label"]])
def test_a_sheet_on_sets_from_the_first_release_still_passes(columns_kept):
    columns = random_sets(0, 3)
    study = study_of(columns)
    sheet = first_release_sheet(columns, len(agreement.audit_sheet(study, AUDIT)))
    sheet["label"] = sheet["item"].map(agreement.consensus(study).set_index("item")["label"])
    assert agreement.accept(study, AUDIT, audit=sheet[columns_kept]).verdict == "accept"
