"""What joins files, and what must not."""

import json

import pandas as pd
import pytest
from writers import TOOLS, csv, long, per_person, synthetic_rows, wide, workbook

import agreement

ROWS = synthetic_rows(0)


def warnings_of(study):
    return " ".join(study.warnings)


def test_ids_that_match_by_accident_are_not_joined(folder):
    files = {name: f"id,text,label\n1,{name} first,x\n2,{name} second,y\n" for name in ("ana.csv", "bo.csv")}
    study = agreement.read(folder(files))
    assert study.n_shared_items == 0
    assert "2 of 2 matching ids stand for different items" in warnings_of(study)
    assert agreement.read(folder(files), join="id").n_shared_items == 2


def test_running_numbers_with_nothing_to_check_them_by_are_flagged(folder):
    study = agreement.read(folder({"ana.csv": "id,label\n1,x\n2,y\n", "bo.csv": "id,label\n2,y\n1,y\n"}))
    assert study.n_shared_items == 2
    assert "running numbers" in warnings_of(study)


def test_row_positions_join_only_on_request(folder):
    path = folder({"ana.csv": "label,notes\nx,\ny,hm\nx,\n", "bo.csv": "Title\nlabel,notes\nx,\ny,\ny,so\n"})
    with pytest.raises(agreement.InputError, match="no ids or texts"):
        agreement.read(path)
    assert agreement.percent_agreement(agreement.read(path, item="(row number)")).value == pytest.approx(2 / 3)


def test_file_names_join_without_their_upload_prefix(folder):
    files = {
        "ana.csv": "id,image,label\n1,/data/upload/1/0a1b2c3d-cat.jpg,x\n2,/data/upload/1/11111111-dog.jpg,y\n",
        "bo.csv": "id,image,label\n1,/data/upload/2/deadbeef-dog.jpg,y\n2,/data/upload/2/22222222-cat.jpg,x\n",
    }
    study = agreement.read(folder(files))
    assert (list(study.items), agreement.percent_agreement(study).value) == (["cat.jpg", "dog.jpg"], 1)


def test_text_garbled_by_a_spreadsheet_still_joins(folder):
    texts = ["It’s naïve to expect a reply", "The café was closed again"]  # noqa: RUF001
    garbled = [text.encode().decode("cp1252") for text in texts]
    files = {name: csv({"text": own, "label": ["x", "y"]}) for name, own in (("ana.csv", texts), ("bo.csv", garbled))}
    assert agreement.read(folder(files)).n_shared_items == 2


def test_texts_that_differ_only_in_an_emoji_stay_apart(folder):
    rows = [("What a wonderful day 😀", "x"), ("What a wonderful day 😡", "y")]
    files = {
        name: csv(pd.DataFrame(own, columns=["text", "label"]))
        for name, own in (("a.csv", rows), ("b.csv", rows[::-1]))
    }
    assert agreement.percent_agreement(agreement.read(folder(files))).value == 1


@pytest.mark.parametrize("columns", [["item", "text", "annotator", "label"], ["item", "annotator", "label"]])
def test_batches_that_restart_their_ids_are_kept_apart(columns, folder):
    second = long(synthetic_rows(1)).assign(text=lambda rows: "Later: " + rows["text"])
    study = agreement.read(folder({"week1.csv": csv(long(ROWS)[columns]), "week2.csv": csv(second[columns])}))
    assert (study.n_items, study.n_ratings) == (28, len(ROWS) + len(second))
    assert "separate batches" in warnings_of(study)
    assert study.select(metadata={"batch file": ["export/week1.csv"]}).n_ratings == len(ROWS)


def test_a_project_exported_twice_is_not_two_annotators(folder):
    result = [{"from_name": "q", "value": {"choices": ["x"]}}]
    annotations = [{"completed_by": 1, "updated_at": "2024-01-01T00:00:00Z", "result": result}]
    tasks = json.dumps([{"id": n, "data": {"text": f"text {n}"}, "annotations": annotations} for n in range(3)])
    study = agreement.read(folder({"monday.json": tasks, "friday.json": tasks}))
    assert (study.annotators, dict(study.excluded)) == (("1",), {"repeat": 3})


def test_a_copy_of_someones_file_is_flagged(folder):
    own = csv(per_person(synthetic_rows(0, items=30))["ana"])
    assert "exactly the same answers" in warnings_of(agreement.read(folder({"ana.csv": own, "ana copy.csv": own})))


def test_label_columns_named_differently(folder):
    files = {
        f"{name}.csv": csv(own.rename(columns={"label": f"{name}'s pick"})) for name, own in per_person(ROWS).items()
    }
    assert agreement.read(folder(files)).n_ratings == len(ROWS)


def test_two_rating_columns_in_each_persons_file_are_two_questions(folder):
    files = {
        "ana.csv": "id,fluency,adequacy\na,1,2\nb,2,3\nc,3,1\n",
        "bo.csv": "id,fluency,adequacy\na,1,3\nb,3,3\nc,3,1\n",
    }
    studies = agreement.read_questions(folder(files))
    assert {name: study.annotators for name, study in studies.items()} == dict.fromkeys(
        ["fluency", "adequacy"], ("ana", "bo")
    )


def test_sheets_that_are_nobodys_work_are_left_out(save):
    sheets = per_person(ROWS)
    guide = pd.DataFrame({"rule": ["Read it all"], "why": ["Context matters"]})
    path = save(workbook({"Guide": guide, **sheets, "Final": sheets["ana"], "Gold": sheets["bo"]}), "book.xlsx")
    study = agreement.read(path)
    assert study.annotators == ("ana", "bo", "cy")
    assert (study.gold != "").sum() == len(sheets["bo"])
    assert "“Guide”" in warnings_of(study)
    assert "Final" in warnings_of(study)
    assert agreement.read(path, sheets=["ana", "Final"]).annotators == ("ana", "Final")


def test_gold_and_texts_from_their_own_files(save):
    ratings = save("item,annotator,label\n01,a,x\n01,b,y\n02,a,x\n")
    study = agreement.read(
        ratings, gold=save("item,label\n01,Y\n9,x\n", "g.csv"), texts=save("item,text\n02,Hi\n", "t.csv")
    )
    assert (list(study.gold), list(study.content)) == (["y", ""], ["", "Hi"])


def test_other_files_beside_an_export_are_listed(folder):
    path = folder(TOOLS["potato"](ROWS) | {"config.json": '{"port": 8000}', "notes.md": "x", ".DS_Store": "x"})
    assert agreement.read(path).n_ratings == len(ROWS)
    ledger = agreement.ledger(path)
    unread = ledger[ledger["row"].isna()]
    assert dict(zip(unread["file"], unread["status"], strict=True)) == {
        "export/config.json": "no_ratings_found",
        "export/notes.md": "not_a_data_file",
    }


def test_a_short_field_exposes_ids_that_match_by_accident(folder):
    phrases = [f"buy {thing}" for thing in ("shoes", "hats", "tea", "pens", "jam")]
    rows = list(zip(phrases, "xyxyy", strict=True))
    files = {
        name: csv({"id": 101 + number, "phrase": phrase, "label": label} for number, (phrase, label) in enumerate(own))
        for name, own in (("ana.csv", rows), ("bo.csv", rows[::-1]))
    }
    assert agreement.percent_agreement(agreement.read(folder(files))).value == 1


def test_one_sentence_with_several_targets(folder):
    rows = [
        {"id": f"k{n}", "text": f"Sentence {n // 2}", "target": "ab"[n % 2], "label": "xy"[n % 2]} for n in range(8)
    ]
    study = agreement.read(folder({"ana.csv": csv(rows[1:]), "bo.csv": csv(rows[-2::-1])}))
    assert (study.n_shared_items, agreement.percent_agreement(study).value) == (6, 1)


@pytest.mark.parametrize(
    "name", ["week{week}/{person}.csv", "{person}_round{week}.csv", "{person} 2024-03-0{week}.csv"]
)
def test_a_persons_files_stay_one_person_when_they_overlap(name, folder):
    files = {
        name.format(week=week, person=person): csv(own[: 6 if week == 1 else None])
        for person, own in per_person(ROWS).items()
        for week in (1, 2)
    }
    study = agreement.read(folder(files))
    assert (study.annotators, study.n_ratings, dict(study.excluded)) == (("ana", "bo", "cy"), len(ROWS), {"repeat": 18})


def test_wide_batches_are_not_read_as_people(folder):
    weeks = {f"week{seed}.csv": csv(wide(synthetic_rows(seed, items=40)).drop(columns="text")) for seed in (1, 2)}
    study = agreement.read(folder(weeks))
    assert (study.annotators, study.n_items) == (("ana", "bo", "cy"), 80)


def test_ids_that_lost_their_zeros_are_pointed_out(folder):
    study = agreement.read(folder({"ana.csv": "id,label\n007,x\n120,y\n", "bo.csv": "id,label\n7,x\n120,y\n"}))
    assert study.n_shared_items == 1
    assert "1 more item would match but for leading zeros" in warnings_of(study)
