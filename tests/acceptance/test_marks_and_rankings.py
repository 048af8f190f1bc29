"""A gold file and an audit for answers that nobody could type."""

import json

import numpy as np
import pytest
from helpers import ROOT
from outcomes import warned

import agreement
from benchmarks import marked_exports

KINDS = ("spans", "segments", "boxes", "masks", "rankings")
TERMS = "format_version = 1\n[audit]\nacceptable_error = 0.05\nrejectable_error = 0.3\n"


@pytest.fixture(params=KINDS)
def export(request, tmp_path):
    return marked_exports.label_studio(tmp_path / "export.json", request.param, 60, 3)


def only(export, seat, first_id=1):
    tasks = json.loads(export.read_text())
    return json.dumps(
        [
            one | {"id": at, "annotations": one["annotations"][seat : seat + 1]}
            for at, one in enumerate(tasks[::-1], first_id)
        ]
    )


def test_a_gold_file_from_another_project_scores_as_that_annotator_would(export, save):
    expected = agreement.against_gold(agreement.read(export, gold_from="cy")).per_annotator["accuracy"]
    found = agreement.against_gold(agreement.read(export, gold=save(only(export, 2), "right.json"))).per_annotator[
        "accuracy"
    ]
    assert found.to_dict() == pytest.approx(expected.to_dict() | {"cy": 1})


def test_final_labels_serve_as_gold(export, tmp_path, command):
    command(
        "consensus", export, "--drop-annotators", "ana", "--drop-annotators", "bo", "--output", tmp_path / "final.csv"
    )
    assert (
        agreement.against_gold(agreement.read(export, gold=tmp_path / "final.csv")).per_annotator["accuracy"]["cy"] == 1
    )


def test_a_table_of_spans_as_gold_and_bad_gold(save):
    path = save("item,annotator,label,start,end\n1,a,x,0,3\n1,a,x,5,9\n1,b,x,0,3\n2,a,x,1,2\n2,b,x,1,3\n")
    study = agreement.read(path, gold=save("item,label,start,end\n1,x,0,3\n2,x,4,1\n7,x,0,1\n", "right.csv"))
    assert agreement.against_gold(study).per_annotator["accuracy"].to_dict() == pytest.approx({"a": 2 / 3, "b": 1})
    assert (study.provenance.unmatched_gold, warned(study, "gold on “2” is damaged")) == (("7",), True)
    with pytest.raises(agreement.InputError, match="is not a list of spans"):
        agreement.read(path, gold=save('item,label\n1,"[[3,""x""]]"\n', "right.csv"))


@pytest.mark.parametrize(("wrong", "verdict"), [(0, "accept"), (12, "reject")])
def test_an_audit_counts_what_the_auditor_finds_wrong(export, save, wrong, verdict):
    study, terms = (
        agreement.read(save(only(export, 0), "delivery.json")),
        agreement.read_terms(save(TERMS, "terms.toml")),
    )
    sheet = agreement.audit_sheet(study, terms)
    assert sheet["delivered"].ne("").all()
    judged = agreement.accept(study, terms, audit=sheet.assign(label=np.where(sheet.index < wrong, "Wrong", "yes")))
    assert (judged.verdict, list(judged.audit.defects["item"])) == (verdict, list(sheet["item"][:wrong]))
    with pytest.raises(agreement.InputError, match="Write right or wrong"):
        agreement.accept(study, terms, audit=sheet.assign(label="label 0"))


def test_marks_that_changed_after_the_draw_cannot_pass(tmp_path, save):
    export = marked_exports.label_studio(tmp_path / "export.json", "boxes", 60, 8)
    terms = agreement.read_terms(save(TERMS, "terms.toml"))
    sheet = agreement.audit_sheet(agreement.read(save(only(export, 0), "a.json")), terms).assign(label="right")
    assert (
        agreement.accept(agreement.read(save(only(export, 1), "b.json")), terms, audit=sheet).verdict == "inconclusive"
    )


def test_the_final_labels_error_rate(export, tmp_path, command):
    path = tmp_path / "sheet.csv"
    command(
        "consensus",
        export,
        "--drop-annotators",
        "ana",
        "--drop-annotators",
        "bo",
        "--draw-audit",
        path,
        "--audit-size",
        20,
    )
    path.write_text(path.read_text().replace(",,v1-", ",wrong,v1-", 3).replace(",,v1-", ",right,v1-"))
    assert (
        "3 of 20 final labels are wrong"
        in command("consensus", export, "--drop-annotators", "ana", "--drop-annotators", "bo", "--audit", path)[2]
    )


def test_an_inspected_sheet_of_format_1_still_opens(save):
    stored, terms = ROOT / "tests" / "stored", agreement.read_terms(save(TERMS, "terms.toml"))
    study = agreement.read(stored / "synthetic-segments.csv")
    verdict = agreement.accept(study, terms, audit=stored / "audit-sheet-1-inspected.csv")
    assert (verdict.verdict, verdict.audit.defects["row"].tolist()) == ("accept", [1])
