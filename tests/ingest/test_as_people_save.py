"""Plain tables as people really save and type them."""

import pandas as pd
import pytest
from helpers import ratings_of, study_of
from writers import workbook

import agreement

CLEAN = "item,annotator,label\n007,ana,thé\n007,bo,café\n7,ana,café\n7,bo,café\nA,ana,thé\na,bo,thé\n"
RATINGS = sorted(tuple(line.split(",")) for line in CLEAN.splitlines()[1:])


def said(study):
    return " ".join((*study.notes, *study.warnings))


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n", "\n\n", "\n,,\n", ",,\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Labels for March\n\nExported by the team,,\n" + CLEAN,
        CLEAN.replace("item,annotator,label", "ITEM, Annotator ,LABEL"),
        CLEAN.replace("\n7,ana", "\nitem,annotator,label\n7,ana"),
        "\n".join("," + line for line in CLEAN.splitlines()),
    ],
)
def test_the_clean_files_result(content, save):
    assert ratings_of(agreement.read(save(content))) == RATINGS


def test_another_encoding_can_be_named(save):
    path = save("rater1,rater2\nда,да\nнет,да\n".encode("cp1251"))  # noqa: RUF001
    assert agreement.read(path, encoding="cp1251").labels == ("да", "нет")


def test_decimal_commas_and_whole_numbers(save):
    study = agreement.read(save("id;rater1;rater2\n1;1,5;1,50\n2;3;3,0\n3;NA;2\n"), scale="interval")
    assert (study.kind.values, dict(study.excluded)) == ((1.5, 2, 3), {"blank": 1})
    assert study_of({"a": ["3", "4"], "b": ["3.0", "4"]}, merge_spellings=False).labels == ("3", "4")


def test_spellings_are_merged_and_listed_unless_switched_off(save):
    path = save("item,annotator,label\n1,Ana,Café\n1,bo,café \n2,ana ,cafe\u0301\n2,bo,Café\n3,Ana,tea\n")
    merged, apart = agreement.read(path), agreement.read(path, merge_spellings=False)
    assert (merged.labels, merged.annotators) == (("Café", "tea"), ("Ana", "bo"))
    assert "“café ”" in said(merged)
    assert "“ana ” into “Ana”" in said(merged)
    assert (len(apart.labels), len(apart.annotators)) == (4, 3)


def test_near_misses_are_pointed_out_and_can_be_renamed():
    columns = {
        "a": ["positive"] * 3 + ["type a"] * 3,
        "b": ["postive", "positive", "unsure", "type b", "type a", "type a"],
    }
    study = study_of(columns)
    assert "“postive” (1) for “positive”" in said(study)
    assert "type b" not in said(study)
    tidied = study_of(
        columns, rename_labels={"Postive": "positive"}, drop_labels=["unsure"], rename_annotators={"b": "bo"}
    )
    assert (tidied.labels, tidied.annotators) == (("positive", "type a", "type b"), ("a", "bo"))
    assert dict(tidied.excluded) == {"dropped_label": 1}
    assert "no label “nope”" in said(study_of(columns, drop_labels=["nope"]))


def test_label_sets_have_no_order_and_members_can_be_renamed():
    study = study_of({"a": ["x|y", "x|z"], "b": ["y|x", "x"]}, rename_labels={"z": "x"})
    assert study.labels == ("x", "x|y")
    assert agreement.percent_agreement(study).value == 1


def test_na_among_words_is_a_label_until_switched():
    columns = {"a": ["yes", "None", "no"], "b": ["yes", "no", "no"]}
    assert "None" in study_of(columns).labels
    assert "“None” read as a label" in " ".join(study_of(columns).warnings)
    assert dict(study_of(columns, na_is_missing=True).excluded) == {"blank": 1}


@pytest.mark.parametrize(
    "times", [("2024-03-02", "2024-03-01"), ("1709000000", "985000000"), ("13/01/2024", "02/01/2024")]
)
def test_repeats_count_once_and_both_figures_are_given(times, save):
    later, earlier = times
    rows = [f"{item},{who},{'xy'[item % 2]},{earlier}" for item in range(2, 12) for who in "ab"]
    path = save(
        "\n".join(["item,annotator,label,time", f"1,a,x,{later}", f"1,a,y,{earlier}", f"1,b,x,{earlier}", *rows])
    )
    latest, first = (agreement.summarize(agreement.read(path, repeats=rule)) for rule in ("latest", "first"))
    assert dict(latest.study.excluded) == {"repeat": 1}
    assert latest.headline.value == first.headline_by_repeats["latest"].value == 1
    assert first.headline.value == latest.headline_by_repeats["first"].value == pytest.approx(50 / 61)
    assert "0.82" in next(one.evidence for one in latest.findings if one.code == "changed_answers")


def test_dates_that_could_be_read_two_ways_are_not_guessed(save):
    study = agreement.read(save("item,annotator,label,time\n1,a,x,01/02/2024\n1,a,y,02/01/2024\n1,b,x,01/01/2024\n"))
    assert "with no usable times" in " ".join(study.warnings)


def test_columns_that_only_look_like_annotators():
    votes = list("xyxyxyyx")
    frame = pd.DataFrame({"Ana": votes, "Bo": votes[::-1], "Final decision": votes, "gold": votes, "notes": votes})
    study = agreement.read(frame)
    assert (study.annotators, list(study.gold)) == (("Ana", "Bo"), votes)
    assert "“Final decision”" in " ".join(study.warnings)


@pytest.mark.parametrize("name", ["{question}_{person}", "{person} {question}"])
def test_a_wide_table_with_several_questions(name):
    answers = {"tone": ("1122331", "1122332"), "clarity": ("3211323", "3211321")}
    columns = {
        name.format(question=question, person=person): list(labels)
        for question in answers
        for person, labels in zip(("ana", "bo"), answers[question], strict=True)
    }
    studies = agreement.read_questions(pd.DataFrame(columns))
    assert {question: study.annotators for question, study in studies.items()} == dict.fromkeys(answers, ("ana", "bo"))


def test_a_long_table_with_several_questions(save):
    path = save("item,rater,question,answer\n1,a,tone,x\n1,b,tone,x\n1,a,topic,p\n1,b,topic,q\n")
    assert agreement.read(path, question="Topic").labels == ("p", "q")
    with pytest.raises(agreement.InputError, match="several questions"):
        agreement.read(path)


def test_the_ledger_accounts_for_every_row(save):
    path = save("March\nitem,annotator,label\n1,a,x\n1,b,\n,,\n2,a,x\n2,a,y\n3,,x\n2,b,y\nTotal,5,\n")
    assert agreement.ledger(path)[["row", "status"]].to_numpy().tolist() == [
        [1, "title_row"],
        [2, "header"],
        [3, "used"],
        [4, "blank"],
        [5, "empty_row"],
        [6, "repeat"],
        [7, "used"],
        [8, "no_annotator"],
        [9, "used"],
        [10, "summary_row"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        ",yes,no\nyes,20,5\nno,10,15\n",
        "A \\ B;No;Yes\nyes;5;20\nno;15;10\n",
        ",yes,no,Total\nyes,20,5,25\nno,10,15,25\nTotal,30,20,50\n",
        ",ja,nein,Summe\nja,20,5,25\nnein,10,15,25\nSumme,30,20,50\n",
        "ana,bo,count\nyes,yes,20\nyes,no,5\nno,yes,10\nno,no,15\n",
        "20,5\n10,15\n",
        workbook({"counts": pd.DataFrame({"A": ["yes", "no"], "yes": [20, 10], "no": [5, 15]})}),
    ],
    ids=["plain", "columns reordered", "totals", "German totals", "a list", "bare", "xlsx"],
)
def test_tables_of_counts(content, save):
    assert agreement.cohen_kappa(agreement.read(save(content))).value == 0.4
