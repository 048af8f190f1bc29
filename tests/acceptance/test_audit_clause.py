"""The audit's sample, its count of defects, and the outcome that follows."""

import hashlib
import math

import numpy as np
import pandas as pd
import pytest
from helpers import study_of
from scipy.stats import hypergeom

import agreement

# For 40 items, the plan is to check 13 and accept up to 2 defects.
RATES = {"acceptable_error": 0.075, "rejectable_error": 0.35}
TERMS = agreement.read_terms({"audit": RATES})
PLAN = agreement.plan_audit(40, acceptable=0.075, rejectable=0.35)
SIZE, ALLOWED = PLAN.sample_size, PLAN.accept_up_to
STUDY = study_of({"a": "x" * 39 + "y"})
TIED = study_of({"a": "x" * 20 + "y" * 20, "b": "x" * 20 + "z" * 20})


def audited(study, sheet, terms=TERMS, **options):
    verdict = agreement.accept(study, terms, audit=sheet, **options)
    return verdict.clauses[0], verdict.audit


def sheet_with(wrong=0, blank=0, seed=0):
    sheet = agreement.audit_sheet(STUDY, TERMS, seed=seed)
    right = ["y" if item == "39" else "x" for item in sheet["item"]]
    labels = [{"x": "y", "y": "x"}[label] for label in right[:wrong]] + right[wrong : SIZE - blank] + [""] * blank
    return sheet.assign(label=labels)


@pytest.mark.parametrize("seed", [0, 12])
def test_the_sample_is_the_one_that_format_1_defines(seed):
    frame = pd.DataFrame({"item": [f"i{39 - number}" for number in range(40)], "label": list("zzyx" * 10)})
    ids, labels = map(list, frame.sort_values("item").to_numpy().T)
    numbers = np.array([list(dict.fromkeys(labels)).index(label) for label in labels], "<i8")
    stamp = hashlib.sha256("\0".join(ids).encode() + numbers.tobytes()).hexdigest()[:12]
    for place in range(SIZE):
        other = place + int(hashlib.sha256(f"{seed}-{stamp}-{place}".encode()).hexdigest(), 16) % (40 - place)
        ids[place], ids[other] = ids[other], ids[place]
    sheet = agreement.audit_sheet(agreement.read(frame), TERMS, **({"seed": seed} if seed else {}))
    assert sheet.to_dict("list") == {
        "row": list(range(1, SIZE + 1)),
        "item": ids[:SIZE],
        "label": [""] * SIZE,
        "sample": [f"v1-s{seed}-{stamp}"] * SIZE,
    }


def test_a_negative_seed_draws_no_sheet():
    with pytest.raises(agreement.InputError, match="seed"):
        agreement.audit_sheet(STUDY, TERMS, seed=-1)


def test_without_a_sheet_the_whole_sample_is_still_to_check():
    clause, audit = audited(STUDY, None)
    assert (clause.name, clause.outcome, clause.items, clause.more_items) == ("audit", "inconclusive", 0, SIZE)
    assert (clause.limit, clause.requirement) == (ALLOWED / SIZE, f"at most {ALLOWED} defects in {SIZE}")
    assert (audit.plan, audit.stamp, audit.blank, audit.ties, audit.relabelled) == (PLAN, None, SIZE, 0, False)
    assert (audit.defects.shape, "No filled sheet" in clause.reason) == ((0, 5), True)


@pytest.mark.parametrize(
    ("wrong", "outcome", "risk"), [(ALLOWED, "pass", PLAN.buyer_risk), (ALLOWED + 1, "fail", PLAN.vendor_risk)]
)
def test_the_error_rate_has_its_exact_interval_at_the_terms_confidence(wrong, outcome, risk):
    sheet = sheet_with(wrong, seed=3)
    clause, audit = audited(STUDY, sheet, agreement.read_terms({"confidence": 0.85, "audit": RATES}))
    in_the_lot = np.arange(41)
    tails = np.minimum(hypergeom.cdf(wrong, 40, in_the_lot, SIZE), hypergeom.sf(wrong - 1, 40, in_the_lot, SIZE))
    low, *_, high = in_the_lot[tails > 0.075] / 40
    assert (clause.outcome, clause.value, clause.low, clause.high) == (outcome, wrong / SIZE, low, high)
    assert (clause.figure, clause.bounds) == (f"{wrong} defects ({wrong / SIZE:.1%})", f"{low:.1%} to {high:.1%}")
    assert (clause.items, clause.more_items, audit.stamp) == (SIZE, None, sheet["sample"][0])
    assert f"{risk:.1%} of the time" in clause.reason


@pytest.mark.parametrize("wrong", [ALLOWED, ALLOWED + 1])
def test_blank_rows_are_neither_checked_nor_defects(wrong):
    clause, audit = audited(STUDY, sheet_with(wrong, blank=2))
    assert (clause.outcome, clause.items, clause.more_items) == ("inconclusive", SIZE - 2, 2)
    assert (clause.value, len(audit.defects)) == (wrong / (SIZE - 2), wrong)
    assert ("2 blank rows" in clause.reason, "can only fail" in clause.reason) == (True, wrong > ALLOWED)


def test_an_untouched_sheet_has_no_error_rate():
    clause, _ = audited(STUDY, sheet_with(blank=SIZE))
    assert (clause.outcome, clause.more_items, math.isnan(clause.value)) == ("inconclusive", SIZE, True)


@pytest.mark.parametrize("has_texts", [True, False])
def test_a_defect_is_listed_with_its_row_both_labels_and_content(has_texts):
    frame = pd.DataFrame({"item": range(40), "text": [f"the text of item {item}" for item in range(40)], "label": "x"})
    study = agreement.read(frame if has_texts else frame.drop(columns="text"))
    sheet = agreement.audit_sheet(study, TERMS).assign(label="x")
    sheet.loc[4, "label"] = "other"
    item = sheet["item"][4]
    content = f"the text of item {item}" if has_texts else ""
    assert audited(study, sheet)[1].defects.to_dict("index") == {
        0: {"row": 5, "item": item, "delivered": "x", "audited": "other", "content": content}
    }
    assert sheet.get("content", [""] * SIZE)[4] == content


@pytest.mark.parametrize(
    ("beyond_ties", "outcome"), [(0, "inconclusive"), (ALLOWED, "inconclusive"), (ALLOWED + 1, "fail")]
)
def test_ties_are_defects_that_cannot_alone_fail_it(beyond_ties, outcome):
    sheet = agreement.audit_sheet(TIED, TERMS)
    tied = sheet["item"].astype(int) >= 20
    assert tied.sum() > ALLOWED + 1
    # On the first few tied items, the auditor gives neither of the tied labels.
    sheet["label"] = np.where(tied & (tied.cumsum() > beyond_ties), "y", "x")
    clause, audit = audited(TIED, sheet)
    assert (clause.outcome, len(audit.defects), audit.ties) == (outcome, tied.sum(), tied.sum() - beyond_ties)
    assert (f"but for {audit.ties} item" in clause.reason) == (outcome == "inconclusive")


def test_a_blank_row_on_a_tied_set_is_no_tie():
    study = study_of({"a": ["x|y"] * 40, "b": ["z"] * 40})
    assert audited(study, agreement.audit_sheet(study, TERMS))[1].ties == 0


@pytest.mark.parametrize(("wrong", "outcome"), [(0, "inconclusive"), (SIZE, "fail")])
def test_a_delivery_relabelled_after_the_draw_can_fail_but_not_pass(wrong, outcome):
    sheet = sheet_with(wrong)
    undrawn = min(set(range(39)) - set(sheet["item"].astype(int)))
    clause, audit = audited(study_of({"a": "x" * undrawn + "y" + "x" * (38 - undrawn) + "y"}), sheet)
    assert (clause.outcome, audit.relabelled, "changed" in clause.reason) == (outcome, True, not wrong)


def test_a_sheet_without_its_stamp_is_read_by_the_seed_given():
    sheet = sheet_with(seed=5).drop(columns="sample")
    assert audited(STUDY, sheet, seed=5)[0].outcome == "pass"
    with pytest.raises(agreement.InputError, match="not the drawn sample"):
        audited(STUDY, sheet)


def test_what_no_sheet_can_hold_leaves_the_audit_open():
    clause, audit = audited(study_of({"a": [number / 8 for number in range(30)]}, scale="interval"), None)
    assert (clause.name, clause.outcome, "continuous" in clause.reason, audit) == ("audit", "inconclusive", True, None)
    assert (clause.title, clause.requirement, clause.items) == ("Audit", "no plan", 0)
