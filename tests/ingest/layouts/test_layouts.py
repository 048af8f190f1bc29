"""Each layout gives back the ratings that it was written from."""

import json

import krippendorff
import numpy as np
import pandas as pd
import pytest
from helpers import ratings_of

import agreement

PEOPLE, LABELS = ["ana", "bo", "cy"], ["cat", "dog", "bird"]
_rng = np.random.default_rng(0)
CODES = np.where(_rng.random((30, 3)) < 0.75, _rng.integers(3, size=(30, 1)), _rng.integers(3, size=(30, 3)))
GIVEN = np.array(LABELS)[CODES].tolist()
ALPHA = krippendorff.alpha(CODES.T, level_of_measurement="nominal")
IDS = [f"i{number:02}" for number in range(30)]
RATINGS = sorted((item, *pair) for item, row in zip(IDS, GIVEN, strict=True) for pair in zip(PEOPLE, row, strict=True))


def text(*rows):
    return pd.DataFrame(rows).to_csv(index=False, header=False)


def by_item(header, cells):
    return text(["id", *header], *([item, *cells(row)] for item, row in zip(IDS, GIVEN, strict=True)))


def tallies(row):
    return [row.count(label) for label in LABELS]


WIDE = by_item(PEOPLE, list)
TRANSPOSED = [[name, *row] for name, row in zip(PEOPLE, zip(*GIVEN, strict=True), strict=True)]
UNSIGNED = {
    "votes": by_item(LABELS, tallies),
    "votes and their total": by_item(["n", *LABELS, "words"], lambda row: [3, *tallies(row), 40 + len("".join(row))]),
    "votes with blanks for 0": by_item(LABELS, lambda row: [number or "" for number in tallies(row)]),
    "lists with bars": by_item(["labels"], lambda row: ["|".join(row)]),
    "lists with commas": by_item(["labels"], lambda row: [", ".join(row)]),
    "lists from Python": by_item(["labels"], lambda row: [repr(row)]),
    "lists in JSON": json.dumps(
        [{"id": item, "text": "Hi", "labels": row} for item, row in zip(IDS, GIVEN, strict=True)]
    ),
    "rows without names": text(["item", "label"], *([item, label] for item, _, label in RATINGS)),
    "names redacted": text(["item", "worker", "label"], *([item, "REDACTED", label] for item, _, label in RATINGS)),
    "names blanked": text(["item", "worker", "label"], *([item, "", label] for item, _, label in RATINGS)),
    "MTurk without workers": text(["HITId", "Answer.pet"], *([item, label] for item, _, label in RATINGS)),
}
SIGNED = {
    "parallel lists": by_item(["annotators", "labels"], lambda row: [";".join(PEOPLE), ";".join(row)]),
    "raters in rows": text(["", *IDS], *TRANSPOSED),
    "a title in several cells": "Project:,Pets,Week:,12\n" + WIDE,
    "a merged heading": "id,Labels,,\n,ana,bo,cy\n" + WIDE.partition("\n")[2],
    "long with no header": text(*RATINGS),
    "Qualtrics": text(
        ["Progress", "ResponseId", *IDS],
        ["Progress", "Response ID", *(f"What is in picture {item}?" for item in IDS)],
        [f'{{"ImportId":"QID{number}"}}' for number in range(32)],
        *([100, *row] for row in TRANSPOSED),
    ),
    "SurveyMonkey": text(["Respondent ID", *IDS], ["", *["Response"] * 30], *TRANSPOSED),
}


@pytest.mark.parametrize("name", UNSIGNED)
def test_a_table_that_names_nobody(name, save):
    study = agreement.read(save(UNSIGNED[name]))
    assert (study.annotators, list(study.items)) == (("vote 1", "vote 2", "vote 3"), IDS)
    assert (study.ratings.is_anonymous, study.provenance.doubt) == (True, None)
    assert agreement.krippendorff_alpha(study, resamples=100).value == pytest.approx(ALPHA)


@pytest.mark.parametrize("name", SIGNED)
def test_a_table_that_names_its_annotators(name, save):
    study = agreement.read(save(SIGNED[name]))
    assert (ratings_of(study), study.ratings.is_anonymous, study.provenance.doubt) == (RATINGS, False, None)


@pytest.mark.parametrize("content", [*UNSIGNED.values(), *SIGNED.values()], ids=[*UNSIGNED, *SIGNED])
def test_saved_settings_give_the_same_reading(content, command, save, tmp_path):
    path, saved = save(content), tmp_path / "saved.toml"
    assert command("report", path, "--save-settings", saved, "--resamples", 100)[0] == 0
    assert ratings_of(agreement.read(path, settings=saved)) == ratings_of(agreement.read(path))


def test_a_matrix_with_no_header_loses_no_row(save):
    path = save(text(*(CODES + 1).tolist()))
    assert agreement.krippendorff_alpha(agreement.read(path), resamples=100).value == pytest.approx(ALPHA)
    assert set(agreement.ledger(path)["status"]) == {"used"}


def test_the_ledger_has_each_row_of_a_header(save):
    statuses = agreement.ledger(save("March\n" + SIGNED["SurveyMonkey"])).groupby("row")["status"].first()
    assert statuses.tolist() == ["title_row", "header", "header", "used", "used", "used"]


@pytest.mark.parametrize("people", [("ana", "bo"), ("1", "2")])
def test_merged_cells_cross_questions_with_annotators(people, save):
    body = ([item, *codes[:2], *GIVEN[at][1:]] for at, (item, codes) in enumerate(zip(IDS, CODES, strict=True)))
    studies = agreement.read_questions(save(text(["id", "tone", "", "topic", ""], ["", *people, *people], *body)))
    found = {name: (study.annotators, study.n_items) for name, study in studies.items()}
    assert found == {"tone": (people, 30), "topic": (people, 30)}


def test_uneven_votes_and_an_item_with_none(save):
    path = save("id,yes,no,total\na,3,0,3\nb,0,4,4\nc,1,1,2\nd,0,0,0\ne,5,0,5\nf,0,2,2\n")
    assert agreement.read(path).n_ratings == 16
    assert agreement.ledger(path)["status"].value_counts().to_dict() == {"used": 16, "header": 1, "blank": 1}


def test_a_class_that_the_options_leave_out_is_pointed_out(save):
    study = agreement.read(save(UNSIGNED["votes"]), layout="votes", label_columns="cat,dog")
    assert "count votes too: “bird”" in " ".join(study.warnings)


def test_votes_beside_the_ratings_that_they_count():
    frame = pd.DataFrame(GIVEN, columns=["rater1", "rater2", "rater3"])
    frame[LABELS] = list(map(tallies, GIVEN))
    assert agreement.read(frame).annotators == ("rater1", "rater2", "rater3")


def test_lists_on_several_questions_stay_apart(save):
    rows = [[item, name, "|".join(row)] for item, row in zip(IDS, GIVEN, strict=True) for name in ("tone", "topic")]
    studies = agreement.read_questions(save(text(["id", "criterion", "ratings"], *rows)))
    assert {name: study.n_items for name, study in studies.items()} == {"tone": 30, "topic": 30}


def test_each_systems_output_is_an_item_where_names_were_removed(save):
    rows = [[at // 2, "pq"[at % 2], label] for at, row in enumerate(GIVEN) for label in row]
    study = agreement.read(save(text(["prompt_id", "system", "rating"], *rows)))
    assert agreement.krippendorff_alpha(study, resamples=100).value == pytest.approx(ALPHA)


def test_a_checklist_gives_sets(save):
    chosen = {(item, name): {label, GIVEN[0][0]} if item < "i10" else {label} for item, name, label in RATINGS}
    rows = [[*key, label, "yes" if label in own else "no"] for key, own in chosen.items() for label in LABELS]
    path = save(text(["item", "annotator", "category", "present"], *rows))
    assert ratings_of(agreement.read(path)) == [(*key, "|".join(sorted(own))) for key, own in chosen.items()]
    assert agreement.ledger(path)["row"].nunique() == len(rows) + 1


@pytest.mark.parametrize("separator", [", ", ";"])
def test_sets_in_any_order_with_their_gold(separator, folder, save):
    def one(*answers):
        return text(["id", "label"], *((item, separator.join(own)) for item, own in zip("pqr", answers, strict=True)))

    path = folder({"ana.csv": one("xy", "x", "z"), "bo.csv": one("yx", "x", "z")})
    study = agreement.read(path, gold=save(one("yx", "x", "z"), "right.csv"))
    assert (study.scale, agreement.percent_agreement(study).value) == ("multilabel", 1)
    assert list(study.gold) == ["x|y", "x", "z"]


def test_a_label_with_a_comma_is_one_label():
    labels = ["No", "No, never", "Yes, clearly", "Yes, in part"]
    study = agreement.read(pd.DataFrame({"rater1": labels, "rater2": labels[::-1]}))
    assert (study.scale, sorted(study.labels), study.provenance.doubt) == ("nominal", labels, None)


@pytest.mark.parametrize(("name", "statistic"), [("Max", np.max), ("Sum", np.sum), ("Total", np.sum)])
def test_a_column_is_a_total_only_if_its_values_are(name, statistic):
    frame = pd.DataFrame(CODES, columns=["Ana", "Bo", name])
    assert len(agreement.read(frame).annotators) == 3
    frame[name] = statistic(CODES[:, :2], axis=1)
    assert agreement.read(frame).annotators == ("Ana", "Bo")


def test_a_sparse_first_row_with_no_header_is_no_title(save):
    assert agreement.read(save("2,,\n" + text(*(CODES + 1).tolist()))).n_items == 31


def test_a_first_item_with_a_label_of_its_own_is_no_header(save):
    rows = [[chr(0x4E00 + at), *row] for at, row in enumerate([["fish"] * 3, *GIVEN])]
    assert agreement.read(save(text(["word", *PEOPLE], *rows))).n_items == 31


def test_an_unusual_first_row_is_still_a_row(save):
    rows = [[name, 10 + at, 11 + at, 9 + at] for at, name in enumerate("bcdefgh")]
    assert agreement.read(save(text(["sample", *PEOPLE], ["a", 900, 950, 990], *rows))).n_items == 8


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("id,yes,no\na,30000000,1\nb,0,30000000\n", {"layout": "votes"}, "over 50,000,000 ratings"),
        ("id,yes,no\na,0.5,0.5\nb,1,0\n", {"layout": "votes", "label_columns": "yes,no"}, "Row 2 has “0.5”"),
        (SIGNED["parallel lists"] + "z,ana;bo,cat;cat;dog\n", {}, "Row 32 lists 2 annotators, and 3 labels"),
        ("item,rater,kind,ok\n1,a,x,yes\n1,a,y,maybe\n", {"category": "kind", "label": "ok"}, "Row 3 has “maybe”"),
        (WIDE, {"layout": "votes"}, "cannot be read as votes per class"),
        (WIDE, {"layout": "votes", "annotator": "ana"}, "no use for `annotator`"),
        (WIDE, {"header_row": 99}, "Row 99 is empty or past the end"),
        (WIDE, {"header_row": "top"}, "a row's number from 1"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusal(content, options, cause, save):
    with pytest.raises(agreement.InputError, match=cause):
        agreement.read(save(content), **options)


def test_named_and_unnamed_ratings_are_not_mixed(folder):
    with pytest.raises(agreement.InputError, match="others do not"):
        agreement.read(folder({"a.csv": WIDE, "b.csv": UNSIGNED["votes"]}))


@pytest.mark.parametrize(("header_row", "items"), [(2, 29), ("1,2", 29), (1, 30), (0, 31), ("none", 31)])
def test_the_header_row_is_obeyed(header_row, items, save):
    path = save(text(["w", "x", "y"], ["cat", "dog", "bird"], *GIVEN[1:]))
    assert agreement.read(path, header_row=header_row, layout="wide").n_items == items


@pytest.mark.parametrize("options", [{"header_row": 2}, {"label_separator": "comma"}])
def test_an_option_with_nothing_to_act_on_is_pointed_out(options, save):
    records = [dict(zip(("item", "annotator", "label"), row, strict=True)) for row in RATINGS]
    assert "was not used" in " ".join(agreement.read(save(json.dumps(records)), **options).warnings)
