import hashlib
import io
import json
import shlex
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, study_of
from scipy.stats import chisquare

import agreement

TERMS = "[audit]\nacceptable_error = 0.02\nrejectable_error = 0.15\n"
AUDIT = agreement.read_terms({"audit": {"acceptable_error": 0.02, "rejectable_error": 0.15}})
DELIVERY = pd.DataFrame(
    {
        "item": [f"{number:04}" for number in range(400)],
        "text": [f"=naïve <b>text</b>,\nnumber {number}" for number in range(400)],
        "label": ["allow", "allow", "allow", "remove"] * 100,
    }
)
LABELS = DELIVERY.set_index("item")["label"]
STUDY = agreement.read(DELIVERY.assign(annotator="vendor"))


def filled(sheet, wrong=0):
    labels = sheet["item"].map(LABELS)
    return sheet.assign(label=labels.mask(sheet.index < wrong, labels.map({"allow": "remove", "remove": "allow"})))


def test_the_sheet_is_blind_shuffled_and_seeded():
    sheet = agreement.audit_sheet(STUDY, AUDIT)
    assert list(sheet.columns) == ["row", "item", "content", "label", "sample"]
    assert (set(sheet["label"]), sheet["item"].is_unique, sheet["item"].is_monotonic_increasing) == ({""}, True, False)
    assert sheet.equals(agreement.audit_sheet(agreement.read(DELIVERY[::-1].assign(annotator="vendor")), AUDIT))
    assert set(sheet["item"]) != set(agreement.audit_sheet(STUDY, AUDIT, seed=1)["item"])


def test_every_item_is_as_likely_to_be_drawn():
    drawn = pd.concat(agreement.audit_sheet(STUDY, AUDIT, seed=seed)["item"] for seed in range(150))
    assert chisquare(drawn.value_counts().reindex(LABELS.index, fill_value=0)).pvalue > 0.01


def test_the_acceptance_number_decides():
    sheet, limit = (
        agreement.audit_sheet(STUDY, AUDIT, seed=7),
        agreement.plan_audit(400, acceptable=0.02, rejectable=0.15).accept_up_to,
    )
    passed, failed = (agreement.accept(STUDY, AUDIT, audit=filled(sheet, wrong)) for wrong in (limit, limit + 1))
    assert (passed.verdict, failed.verdict) == ("accept", "reject")
    assert failed.audit.defects["item"].tolist() == sheet["item"][: limit + 1].tolist()


@pytest.mark.parametrize("blank", ["", "?", "unsure"])
def test_a_blank_row_leaves_it_open(blank):
    sheet = filled(agreement.audit_sheet(STUDY, AUDIT))
    sheet.loc[3, "label"] = blank
    verdict = agreement.accept(STUDY, AUDIT, audit=sheet)
    assert (verdict.verdict, verdict.audit.blank) == ("inconclusive", 1)


@pytest.mark.parametrize(
    "resave",
    [
        lambda sheet: sheet.assign(item=sheet["item"].astype(int)).to_csv(index=False, sep=";").encode("cp1252"),
        lambda sheet: sheet.sort_values("item").to_csv(index=False, sep="\t").encode("utf-16"),
        lambda sheet: "Audit for March\n\n" + sheet.rename(columns=str.title).assign(Notes="ok").to_csv(index=False),
        lambda sheet: sheet.assign(label=" " + sheet["label"].str.upper()).to_csv(index=False) + ",,,,\n",
        lambda sheet: sheet[["item", "label"]].to_csv(index=False),
    ],
    ids=["zeros lost", "sorted", "title and notes", "capitals", "two columns"],
)
def test_a_resaved_sheet_counts_the_same(save, resave):
    sheet = filled(agreement.audit_sheet(STUDY, AUDIT), 2)
    audit = agreement.accept(STUDY, AUDIT, audit=save(resave(sheet))).audit
    assert (audit.blank, audit.defects["item"].tolist()) == (0, sheet["item"][:2].tolist())


def test_long_ids_that_a_spreadsheet_rounded_are_matched_by_row():
    study = agreement.read(pd.DataFrame({"item": [str(10**18 + number) for number in range(99)], "label": "x"}))
    sheet = agreement.audit_sheet(study, AUDIT).assign(item="1.00000000000000E+018", label="x")
    assert agreement.accept(study, AUDIT, audit=sheet).verdict == "accept"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda sheet: sheet[1:], "lacks 1"),
        (lambda sheet: pd.concat([sheet[1:], sheet[-1:]]), "repeats"),
        (lambda sheet: sheet.replace({sheet["item"][0]: min(set(LABELS.index) - set(sheet["item"]))}), "not drawn"),
        (lambda sheet: sheet.assign(item=LABELS.index[: len(sheet)]), "not the drawn sample"),
        (lambda sheet: sheet.replace({"remove": "remvoe"}), "Is it “remove”"),
        (lambda sheet: sheet.drop(columns="label"), "columns item and label"),
        (lambda sheet: sheet.assign(sample="v2-s0-other"), "newer"),
    ],
)
def test_another_sheet_is_refused(change, cause):
    with pytest.raises(agreement.InputError, match=cause):
        agreement.accept(STUDY, AUDIT, audit=change(filled(agreement.audit_sheet(STUDY, AUDIT))))


def test_correcting_the_sampled_items_does_not_pass():
    sheet = filled(agreement.audit_sheet(STUDY, AUDIT), 10)
    corrected = DELIVERY.assign(label=DELIVERY["item"].map(sheet.set_index("item")["label"]).fillna(DELIVERY["label"]))
    assert (
        agreement.accept(agreement.read(corrected.assign(annotator="vendor")), AUDIT, audit=sheet).verdict
        == "inconclusive"
    )


@pytest.mark.parametrize(
    ("third", "audited", "decision"), [("x", "x", "accept"), ("x", "y", "reject"), (".", "x", "inconclusive")]
)
def test_defects_are_against_the_majority(third, audited, decision):
    study = study_of({"a": "y" * 100, "b": "x" * 100, "c": third * 100})
    assert (
        agreement.accept(study, AUDIT, audit=agreement.audit_sheet(study, AUDIT).assign(label=audited)).verdict
        == decision
    )


def test_terms_and_a_sheet_of_format_1_still_open():
    stored = ROOT / "tests" / "stored"
    verdict = agreement.accept(STUDY, agreement.read_terms(stored / "terms-1.toml"), audit=stored / "audit-sheet-1.csv")
    assert (verdict.audit.blank, len(verdict.audit.defects), verdict.audit.relabelled) == (0, 0, False)
    assert {clause.name for clause in verdict.clauses} == {
        *("agreement", "class", "gold", "audit", "items", "overlap", "labels", "distribution")
    }


@pytest.fixture
def given(save):
    return save(DELIVERY.to_csv(index=False), "the delivery.csv"), "--terms", save(TERMS, "terms.toml")


@pytest.mark.parametrize(("wrong", "status", "word"), [(0, 0, "accept"), (9, 1, "reject"), (None, 3, "inconclusive")])
def test_from_sample_to_exit_status(command, given, tmp_path, wrong, status, word):
    path = tmp_path / "sheet.csv"
    assert command("sample", *given, "--output", path, "--seed", 5)[0] == 0
    if wrong is not None:
        filled(pd.read_csv(path, dtype=str), wrong).to_csv(path, index=False)
        assert "would be lost" in command("sample", *given, "--output", path)[2]
    found, output, _ = command("accept", *given, "--audit", path, "--format", "json")
    assert (found, json.loads(output)["verdict"]) == (status, word)


def test_the_workbook_has_a_drop_down_and_no_formula(command, given, tmp_path):
    path = tmp_path / "sheet.xlsx"
    command("sample", *given, "--output", path)
    markup = zipfile.ZipFile(io.BytesIO(path.read_bytes())).read("xl/worksheets/sheet1.xml").decode()
    assert ('type="list"' in markup, "<f>" in markup) == (True, False)
    sheets = pd.read_excel(path, None, dtype=str, engine="calamine")
    assert sheets["choices"]["choices"].tolist() == ["allow", "remove"]
    assert np.array_equal(
        sheets["audit"][["item", "content"]], agreement.audit_sheet(STUDY, AUDIT)[["item", "content"]]
    )
    filled(sheets["audit"]).to_excel(path, index=False, engine="xlsxwriter")
    assert command("accept", *given, "--audit", path)[0] == 0


@pytest.mark.parametrize("kind", ["text", "json", "html"])
def test_the_stated_command_gives_the_same_bytes(command, given, save, kind):
    sheet = save(filled(agreement.audit_sheet(STUDY, AUDIT), 1).to_csv(index=False), "sheet.csv")
    arguments = (*given, "--audit", sheet, "--sampling", "all", "--rename-labels", "allow=Allow", "--seed", 4)
    stated = json.loads(command("accept", *arguments, "--format", "json")[1])["command"]
    _, report, _ = command("accept", *arguments, "--format", kind)
    assert command(*shlex.split(stated)[1:-1], kind)[1] == report
    assert all(hashlib.sha256(path.read_bytes()).hexdigest() in report for path in (given[0], given[2], sheet))
    assert kind != "html" or ("&lt;b&gt;text" in report and "<b>text" not in report and "://" not in report)


def test_merging_labels_makes_no_defects():
    merged = agreement.read(DELIVERY.assign(annotator="vendor"), rename_labels={"remove": "allow"})
    verdict = agreement.accept(merged, AUDIT, audit=filled(agreement.audit_sheet(STUDY, AUDIT)))
    assert (verdict.verdict, len(verdict.audit.defects)) == ("inconclusive", 0)
    assert "“remove” as “allow”" in verdict.cautions[0]
