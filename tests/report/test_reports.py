"""The report in each format, with hostile text and with pseudonyms."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import ratings_of, study_of, synthetic_ratings, synthetic_spans

import agreement
from agreement.report.as_csv import csv_bytes
from agreement.report.reviews import coaching_sheet
from agreement.review.analysis import Analysis
from agreement.review.profile import Profile

FORMATS = ["text", "json", "html", "xlsx"]
HOSTILE = ["=1+1", "@SUM(A1)", "'=quoted", "<img src=//x.invalid/a>", "-minus", "+plus"]


@pytest.fixture
def report(command, tmp_path):
    def run(path, kind, *options):
        output = tmp_path / f"out.{kind}"
        assert command("report", path, "--format", kind, "--output", output, "--resamples", 100, *options)[0] == 0
        return output.read_bytes()

    return run


def text_of(result):
    if not result.startswith(b"PK"):
        return result.decode()
    archive = zipfile.ZipFile(io.BytesIO(result))
    return "".join(archive.read(name).decode() for name in archive.namelist())


def hostile_ratings():
    frame = synthetic_ratings(0, labels=6)
    return frame.assign(
        item="=" + frame["item"],
        annotator="@" + frame["annotator"],
        label=np.take(HOSTILE, frame["label"].astype(int) - 1),
    )


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(
    "frame",
    [
        synthetic_ratings(0, raters=1).assign(gold="1"),
        synthetic_ratings(0, labels=1),
        synthetic_ratings(0, items=1, raters=2),
        synthetic_ratings(0, items=200, raters=80, gaps=0.97, labels=40).assign(gold="1"),
        synthetic_ratings(0).assign(label=np.random.default_rng(0).random(180).round(4)),
        pd.concat(synthetic_ratings(seed).assign(question=f"q{seed}") for seed in range(2)),
        synthetic_ratings(0).replace({"label": {"4": "1|2", "3": ""}}).assign(gold="1|2"),
        synthetic_spans(0).replace({"annotator": {"r2": "gold"}}),
    ],
    ids=["one annotator", "one label", "one item", "a crowd", "scores", "two questions", "sets", "spans"],
)
def test_every_format_copes(frame, kind, report, save):
    text = text_of(report(save(frame.to_csv(index=False)), kind, *["--pseudonymise"] * (kind == "html")))
    assert "rating" in text
    assert not re.search(r"\bnan\b", text, re.IGNORECASE)


def test_the_formats_give_one_figure_and_keep_text_as_text(report, save):
    frame = hostile_ratings().assign(text=lambda rows: "<script>go()</script> about " + rows["item"])
    path = save(frame.to_csv(index=False).replace(",'=", ",''="))
    expected = agreement.fleiss_kappa(agreement.read(frame), resamples=100)
    page, book = report(path, "html").decode(), report(path, "xlsx")
    assert f"kappa {expected.value:.2f} ({expected.interval}" in page
    assert not re.search('<script|<img|<link|src="', page)
    assert "<f>" not in text_of(book)
    sheets = pd.read_excel(io.BytesIO(book), None, engine="calamine")
    assert sheets["Summary"]["text"][0] == str(expected)
    assert set(sheets["Classes"]["label"]) == set(HOSTILE)
    assert {"Confusion", "Annotators", "Disagreements"} <= sheets.keys()


def test_our_own_csv_reads_back_unchanged(save):
    study = agreement.read(hostile_ratings())
    assert ratings_of(agreement.read(save(csv_bytes(study.to_frame())))) == ratings_of(study)


@pytest.mark.parametrize("kind", FORMATS)
def test_pseudonyms_hide_every_name(kind, report, folder):
    frame = synthetic_ratings(0, items=150)
    frame.loc[frame["annotator"] == "r0", "label"] = "1"
    files = {
        f"secret{name}.csv": own.drop(columns="annotator").assign(reviewer_note=f"secret{name}").to_csv(index=False)
        for name, own in frame.groupby("annotator")
    }
    path = folder({**files, "secret.pdf": "x"}, "secretfolder")
    assert "secretr0" in text_of(report(path, kind))
    assert "secret" not in text_of(report(path, kind, "--pseudonymise"))


def test_pseudonyms_hide_the_files_in_item_ids(report, folder):
    path = folder({"secret1.csv": "rater1,rater2\nx,y\ny,y\n", "secret2.csv": "rater1,rater2\nx,x\ny,x\nx,x\n"})
    assert "secret1.csv: " in text_of(report(path, "html"))
    assert "secret" not in text_of(report(path, "html", "--pseudonymise"))


def test_pseudonyms_change_no_figure_and_the_key_undoes_them(report, save, tmp_path):
    path = save(synthetic_ratings(0, raters=6, gaps=0.3).to_csv(index=False))
    named, hidden = (
        json.loads(report(path, "json", *options))["questions"][0]
        for options in ([], ["--pseudonymise", "--key", tmp_path / "key.csv"])
    )
    key = dict(pd.read_csv(tmp_path / "key.csv").to_numpy())
    assert named["coefficients"] == hidden["coefficients"]
    assert {key[name]: row for name, row in named["per_annotator"].items()} == hidden["per_annotator"]


def test_a_coaching_sheet_has_their_confusions_and_no_other_name():
    study = study_of({"learner": "xxyyz", "secret1": "xyyyz", "secret2": "xyyxz"})
    profile = Profile(Analysis(study, agreement.IntervalOptions()), "learner")
    assert [(one.given, one.others, list(one.items)) for one in profile.mixups] == [("x", "y", [1]), ("y", "x", [3])]
    sheet = coaching_sheet(profile, [])
    assert "You gave “x” where others gave “y”" in sheet
    assert "secret" not in sheet
