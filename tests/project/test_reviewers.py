"""A queue goes out as workbooks and comes back filled."""

import io
import zipfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, reading_of, synthetic_ratings, synthetic_spans
from writers import workbook, zipped

from agreement.core.errors import InputError
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.batch import Batch
from agreement.project.contract import Contract
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.report.reviewer_workbooks import workbooks_zip
from agreement.review.assignments import Assignment, deal, reviewers_in

STORED = ROOT / "tests" / "stored"
FRAME = synthetic_ratings(0, items=12, labels=3).replace({"label": {"1": "low", "2": "mid", "3": "high"}})
FRAME = FRAME.assign(text="The text of " + FRAME["item"], item="00" + FRAME["item"].str[1:])


def opened(frame=FRAME, **options):
    """Gives a function for the queue as it then stands."""
    session = Session(Store(None), Batch(reading_of(frame, **options)))
    session.store.add(session.batch, Contract(), None)
    return lambda: session.decision_queue("label")


def handed_out(queue, **piles):
    data = workbooks_zip(Assignment(queue.batch.reading, "label", queue.batch.id), piles)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [
            pd.read_excel(io.BytesIO(archive.read(name)), dtype=str, keep_default_na=False, engine="calamine")
            for name in archive.namelist()
        ]


def take(queue, *sheets):
    files = [one if isinstance(one, tuple) else ("csv", one.to_csv(index=False).encode()) for one in sheets]
    sources = [Source(f"{number}.{ending}", data) for number, (ending, data) in enumerate(files)]
    return " ".join(queue.take_workbooks(Files.of_uploads(sources)))


def standing(queue):
    return {item: (one.label, one.decided_by) for item, one in queue.decisions.items()}


@pytest.mark.parametrize("seed", range(30))
def test_dealing_is_whole_and_even(seed):
    rng = np.random.default_rng(seed)
    items, names = list(map(str, range(rng.integers(1, 200)))), list("abcdefghi"[: rng.integers(2, 10)])
    overlap = rng.choice([0, 1, rng.random()])
    piles = deal(items, names, overlap, seed)
    seen = Counter(item for pile in piles.values() for item in set(pile))
    assert sorted(seen) == sorted(items)
    assert Counter(seen.values())[2] == sum(map(len, piles.values())) - len(items) == round(overlap * len(items))
    assert np.ptp(list(map(len, piles.values()))) <= 1


def test_reviewers_names():
    assert reviewers_in(" Ana  Li, Bo;\nCy, ") == ["Ana Li", "Bo", "Cy"]
    with pytest.raises(InputError, match="named twice"):
        reviewers_in("Ana, ANA")
    with pytest.raises(InputError, match="two reviewers"):
        deal(["a"], ["Ana"], 0.5)


def test_a_workbook_is_the_same_whoever_voted_how():
    def sheet(frame):
        frame = frame.assign(gold=frame.groupby("item")["label"].transform("first"))
        (table,) = handed_out(opened(frame.assign(majority=frame["gold"]))(), Ana=["001", "002", "003"])
        # The second part of the check names the batch.
        return table.assign(check=table["check"].str.replace(r"-\w{8}-", "-", regex=True))

    other = FRAME.assign(label=FRAME["label"].map({"low": "mid", "mid": "high", "high": "low"}))
    assert sheet(FRAME).equals(sheet(other.assign(annotator=other["annotator"] + "x")))
    assert sheet(FRAME)["text"].tolist() == ["The text of i1", "The text of i2", "The text of i3"]


def test_a_long_text_runs_on_in_further_columns():
    text = "word " * 9000 + "end"
    (sheet,) = handed_out(opened(FRAME.assign(text=text))(), Ana=["001"])
    assert "".join(sheet.filter(like="text").iloc[0]) == text


SAVINGS = {
    "xlsx": lambda sheet: ("xlsx", workbook({"items": sheet})),
    "sorted": lambda sheet: sheet.sort_values("label"),
    "capitals": lambda sheet: sheet.assign(label=sheet["label"].str.upper() + " ").rename(columns=str.title),
    "blank rows": lambda sheet: sheet.reindex([9, 0, 8, 1, 2, 7]),
    "ids as numbers": lambda sheet: ("xlsx", workbook({"items": sheet.astype({"item": int})})),
    "semicolons": lambda sheet: ("csv", sheet.to_csv(index=False, sep=";").encode("windows-1252")),
    "columns deleted": lambda sheet: sheet[["label", "reason", "reviewer", "item"]],
    "zipped": lambda sheet: ("zip", zipped({"back/zoe.csv": sheet.to_csv(index=False)})),
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_a_workbook_comes_back_as_people_save_it(saved):
    queue = opened()
    (sheet,) = handed_out(queue(), Zoë=["001", "007", "003"])
    said = take(queue(), saved(sheet.assign(label=["mid", "high", ""], reason=["", "rule 2", ""])))
    assert standing(queue()) == {"001": ("mid", "Zoë"), "007": ("high", "Zoë")}
    assert queue().decisions["007"].reason == "rule 2"
    assert "Left undecided: 1 of 3 rows" in said


def test_reviewers_who_differ_decide_nothing_until_the_lead_does():
    queue = opened()
    ana, bo = handed_out(queue(), Ana=["001", "002"], Bo=["002", "001"])
    sheets = ana.assign(label=["low", "mid"]), bo.assign(label=["mid", "high"])
    take(queue(), *sheets)
    assert standing(queue()) == {"002": ("mid", "Ana, Bo")}
    assert [(one.decided_by, one.label) for one in queue().conflicts["001"]] == [("Ana", "low"), ("Bo", "high")]
    queue().decide("001", "high", "", "Lea")
    assert "Already here: 4 answers" in take(queue(), *sheets)
    assert (queue().conflicts, standing(queue())["001"]) == ({}, ("high", "Lea"))
    queue().undo(queue().last)
    assert list(queue().conflicts) == ["001"]


def test_a_workbook_never_overrules_a_decision():
    queue = opened()
    (sheet,) = handed_out(queue(), Ana=["001"])
    queue().decide("001", "low", "", "Lea")
    take(queue(), sheet.assign(label="high"))
    assert (standing(queue()), queue().unsettled) == ({"001": ("low", "Lea")}, ["001"])
    queue().confirm("001", "", "Lea")
    assert (standing(queue()), queue().unsettled) == ({"001": ("low", "Lea")}, [])


def test_an_upload_can_be_undone_whole():
    queue = opened()
    ana, bo = handed_out(queue(), Ana=["001", "002"], Bo=["001"])
    take(queue(), ana.assign(label="low"), bo.assign(label="mid"))
    queue().undo_upload()
    assert (queue().decisions, queue().conflicts, queue().opinions_on("002")) == ({}, {}, [])


def test_rows_that_cannot_be_used_are_named():
    (sheet,) = handed_out(opened()(), Ana=["001", "002", "003", "004"])
    later = opened(FRAME[FRAME["item"] != "003"].replace({"text": {"The text of i4": "Another"}}))
    said = take(later(), sheet.assign(label=["low", "lwo", "low", "low"]))
    assert list(later().decisions) == ["001"]
    for words in ("row 3 (“lwo”)", "that this batch lacks: row 4", "since the workbook was made: row 5"):
        assert words in said


@pytest.mark.parametrize(
    ("spoiled", "message"),
    [
        (lambda sheet: sheet.assign(item=["002", "001"]), "sorted without the others"),
        (lambda sheet: sheet.assign(workbook_version="2"), "upgrade"),
        (lambda sheet: sheet.assign(question="tone"), "on the question “tone”"),
        (lambda sheet: sheet.drop(columns="reviewer"), "names nobody"),
        (lambda sheet: sheet[:0], "no rows"),
        (lambda sheet: sheet.drop(columns="label"), "columns item and label"),
    ],
)
def test_a_file_that_cannot_be_trusted_refuses_the_upload(spoiled, message):
    queue = opened()
    ana, bo = handed_out(queue(), Ana=["001", "002"], Bo=["003"])
    with pytest.raises(InputError, match=message):
        take(queue(), bo.assign(label="low"), spoiled(ana.assign(label="low")))
    assert queue().decisions == {}


def test_a_label_that_was_renamed_meanwhile():
    (sheet,) = handed_out(opened()(), Ana=["001"])
    later = opened(rename_labels={"low": "minor"})
    take(later(), sheet.assign(label="low"))
    assert standing(later()) == {"001": ("minor", "Ana")}


def test_sets_are_typed_in_any_order():
    queue = opened(FRAME.replace({"label": {"mid": "high|mid"}}))
    (sheet,) = handed_out(queue(), Ana=["001", "002"])
    take(queue(), sheet.assign(label=["Mid, low", "none"]))
    assert [one.label for one in queue().decisions.values()] == ["low|mid", "(none)"]


def test_spans_are_chosen_by_number():
    rows = [("a", "x", "P", 0, 4, "Anna met Bo"), ("a", "y", "P", 9, 11, "Anna met Bo")]
    queue = opened(pd.DataFrame(rows, columns=synthetic_spans(0, items=1).columns))
    (sheet,) = handed_out(queue(), Ana=["a"])
    (number,) = [number for number in "12" if "“Bo”" in sheet[f"answer {number}"].item()]
    take(queue(), sheet.assign(label=number))
    assert standing(queue()) == {"a": ('[[9,11,"P"]]', "Ana")}


def test_workbook_1_still_comes_back():
    queue = opened()
    said = take(queue(), ("xlsx", (STORED / "reviewer-workbook-1.xlsx").read_bytes()))
    assert standing(queue()) == {"007": ("high", "Ana"), "001": ("low", "Ana")}
    assert "Passed over" not in said
