"""Rows, columns and names that look like one thing and are another."""

import json
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from helpers import ratings_of, study_of
from sklearn.metrics import cohen_kappa_score
from writers import workbook

import agreement

FORM = "annotator,q1,q2,q3,q4\nana,1,2,5,3\nbo,2,2,4,1\n"


@pytest.mark.parametrize("name", ["Max", "min", "Sum", "Mean", "count", "Kappa"])
def test_a_person_named_like_a_total_is_a_person(save, name):
    assert len(agreement.read(save(f"{FORM}{name},1,3,4,3\n")).annotators) == 3


@pytest.mark.parametrize(
    "closing",
    ["Max,2,2,5,3", "Total,3,4,9,4", "Mean,1.5,2,4.5,2\nSD,0.71,0,0.71,1.41", "Kappa,0.35,,,", "Total,30,40,90,40"],
)
def test_a_row_of_totals_is_left_out(save, closing):
    assert agreement.read(save(f"{FORM}{closing}\n")).annotators == ("ana", "bo")


@pytest.mark.parametrize("names", [["Gesamt"], ["合計"], ["Summe", "Mittelwert"], ["", "Moyenne"]])
def test_totals_under_any_name_are_left_out(save, names):
    scores = pd.DataFrame(np.random.default_rng(0).integers(1, 8, (21, 3)), columns=["rater1", "rater2", "rater3"])
    closing = {name: row for name, row in zip(names, (scores.sum(), scores.mean().round(2)), strict=False) if name}
    rows = "".join(f"{name},{','.join(map(str, row))}\n" for name, row in closing.items())
    assert agreement.read(save(scores.rename(index="essay {}".format).to_csv(index_label="item") + rows)).n_items == 21


def test_a_last_item_that_happens_to_hold_the_means_is_an_item(save):
    assert agreement.read(save("item,rater1,rater2\na,1,1\nb,2,3\nc,3,2\nd,2,2\ne,2,2\n")).n_items == 5


def test_a_person_named_max_above_a_real_mean(save):
    study = agreement.read(save(f"{FORM}Max,3,2,3,2\nMean,2,2,4,2\n"))
    assert study.annotators == ("ana", "bo", "Max")


@pytest.mark.parametrize(("last", "items"), [("agreement,noun,noun", 4), ("Total,3,3", 3)])
def test_an_item_named_like_a_total(save, last, items):
    assert (
        agreement.read(save(f"id,rater1,rater2\nrun,verb,noun\ncat,noun,noun\ngo,verb,verb\n{last}\n")).n_items == items
    )


def labelled(seed):
    return pd.DataFrame({"id": list("abcdefgh"), "label": np.random.default_rng(seed).choice(["x", "y"], 8)})


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (["w_10234871", "w_55510002", "buyer"], 3),
        (["w_120240301", "w_120240302", "buyer"], 3),
        (["w_20240301", "w_20240308", "buyer"], 2),
    ],
)
def test_only_a_real_date_is_taken_off_a_name(folder, names, people):
    study = agreement.read(
        folder({f"{name}.csv": labelled(seed).to_csv(index=False) for seed, name in enumerate(names)})
    )
    assert len(study.annotators) == people
    assert ("taken to be one person's" in " ".join(study.warnings)) == (people == 2)


@pytest.mark.parametrize(
    ("sheets", "people"),
    [
        (("Sheet1", "Tabelle1"), ("ana", "bo")),
        (("Labels", "Etiquetas"), ("ana", "bo")),
        (("Labels", "Feuil1"), ("ana", "bo")),
        (("Cy", "Di"), ("Cy", "Di")),
    ],
)
def test_a_sheet_with_a_default_name_names_nobody(folder, sheets, people):
    notes = pd.DataFrame({"note": ["see the guideline"]})
    files = {
        f"{name}.xlsx": workbook({sheet: labelled(seed), "notes": notes})
        for seed, (name, sheet) in enumerate(zip(("ana", "bo"), sheets, strict=True))
    }
    assert agreement.read(folder(files)).annotators == people


@pytest.mark.parametrize("raters", [2, 3])
@pytest.mark.parametrize("shape", ["as R writes it", "count first", "two strata"])
def test_a_list_of_counts_with_strata(save, raters, shape):
    names = [f"rater{number}" for number in range(raters)]
    rows = list(product(*[["mild", "severe"]] * raters, ["north", "south"], ["2024", "2025"]))
    listed = pd.DataFrame(rows, columns=[*names, "site", "year"])
    listed = listed if shape == "two strata" else listed.drop(columns="year").drop_duplicates()
    listed["Freq"] = np.random.default_rng(0).integers(0, 9, len(listed))
    listed = listed[listed.columns[::-1]] if shape == "count first" else listed
    study = agreement.read(save(listed.to_csv(index=shape == "as R writes it")))
    items = listed.loc[listed.index.repeat(listed["Freq"])]
    for part, rows in ((study, items), (study.select(metadata={"site": "north"}), items[items["site"] == "north"])):
        expected = agreement.fleiss_kappa(agreement.read(rows[names].reset_index(drop=True)))
        assert (part.n_items, agreement.fleiss_kappa(part).value) == (len(rows), pytest.approx(expected.value))


@pytest.mark.parametrize("header", ["cases", "Anzahl", "total", "count"])
@pytest.mark.parametrize("labels", [["1", "2", "3"], ["low", "mid", "high"]])
def test_counts_under_any_header_beside_numbered_sites(save, header, labels):
    listed = pd.DataFrame(product("123", labels, labels), columns=["site", "ana", "bo"])
    listed[header] = np.random.default_rng(0).integers(1, 9, len(listed)) + 20 * (listed["ana"] == listed["bo"])
    expected = cohen_kappa_score(listed["ana"], listed["bo"], sample_weight=listed[header])
    result = agreement.cohen_kappa(agreement.read(save(listed.to_csv(index=False))))
    assert (result.items, result.value) == (listed[header].sum(), pytest.approx(expected))


def test_a_total_under_a_list_of_counts_is_left_out(save):
    study = agreement.read(save("rater1,rater2,n\nx,x,20\nx,y,5\ny,x,10\ny,y,15\nTotal,,50\n"))
    assert (study.n_items, agreement.cohen_kappa(study).value) == (50, pytest.approx(0.4))


def test_a_stray_cell_among_votes_is_refused(save):
    votes = pd.DataFrame(np.random.default_rng(0).multinomial(6, [0.6, 0.3, 0.1], 30), columns=["cat", "dog", "bird"])
    with pytest.raises(agreement.InputError, match="#DIV/0!"):
        agreement.read(save(votes.astype(str).mask(np.eye(30, 3, 2) > 0, "#DIV/0!").to_csv(index_label="id")))


@pytest.mark.parametrize("above", ["// exported today", "```jsonl"])
def test_json_lines_under_a_stray_line_are_not_read_as_a_table(save, above):
    lines = [json.dumps({"id": number, "labels": ["yes", "no", "yes"]}) for number in range(20)]
    with pytest.raises(agreement.InputError, match="JSON"):
        agreement.read(save("\n".join([above, *lines]), "dev.jsonl"))


def test_a_count_of_words_is_no_count_of_items(save):
    assert agreement.read(save("id,rater1,rater2,count\n1,x,x,12\n2,x,y,7\n3,y,y,9\n")).n_items == 3


def clips(per_recording):
    rng = np.random.default_rng(0)
    rows = [
        (f"tape{clip // per_recording}", 10 * clip, 10 * clip + 10, name, rng.choice(["speech", "music"]))
        for clip in range(40)
        for name in ("ana", "bo")
    ]
    return pd.DataFrame(rows, columns=["item", "start", "end", "annotator", "label"])


@pytest.mark.parametrize("options", [{}, {"scale": "nominal"}, {"order": "speech,music"}])
@pytest.mark.parametrize("per_recording", [1, 8])
@pytest.mark.parametrize("seconds", [1, 0.25])
def test_clips_that_everyone_was_given_are_items(per_recording, options, seconds):
    frame = clips(per_recording)
    frame[["start", "end"]] *= seconds
    expected = cohen_kappa_score(frame["label"][::2], frame["label"][1::2])
    result = agreement.cohen_kappa(agreement.read(frame, **options))
    assert (result.items, result.value) == (40, pytest.approx(expected))


def test_clips_stay_clips_when_someone_skips_one():
    assert agreement.read(clips(8).drop(index=[5, 30])).n_shared_items == 38


@pytest.mark.parametrize("options", [{}, {"scale": "nominal"}])
@pytest.mark.parametrize("ending", ["", "_time"])
def test_clips_with_gaps_stay_clips_when_someone_skips_one(options, ending):
    frame = clips(8).drop(index=5).assign(end=lambda rows: rows["end"] - 3)
    frame = frame.rename(columns={"start": f"start{ending}", "end": f"end{ending}"})
    assert agreement.read(frame, **options).n_shared_items == 39


@pytest.mark.parametrize(("labels", "encoding"), [(("плохо", "ok"), "cp1251"), (("はい", "いいえ"), "shift_jis")])
def test_another_script_is_not_taken_for_windows_1252(save, labels, encoding):
    path = save("item,rater1,rater2\n1,{0},{0}\n2,{0},{1}\n3,{1},{1}\n".format(*labels).encode(encoding))
    with pytest.raises(agreement.InputError, match="name its encoding"):
        agreement.read(path)
    assert set(agreement.read(path, encoding=encoding).labels) == set(labels)


@pytest.mark.parametrize("labels", [("päätös", "größe"), ("þýðing", "já"), ("•••", "€")])
def test_western_accents_and_signs_are_read_in_windows_1252(save, labels):
    path = save("item,rater1,rater2\n1,{0},{0}\n2,{0},{1}\n3,{1},{1}\n".format(*labels).encode("cp1252"))
    assert set(agreement.read(path).labels) == set(labels)


@pytest.mark.parametrize("is_a_grid", [True, False])
def test_clips_in_a_file_per_person_are_items(folder, is_a_grid):
    frame = clips(8)
    if is_a_grid:
        frame = frame.assign(start=frame["start"] % 80, end=frame["start"] % 80 + 10)
    files = {
        f"{name}.csv": own.drop(columns="annotator").to_csv(index=False) for name, own in frame.groupby("annotator")
    }
    result = agreement.cohen_kappa(agreement.read(folder(files)))
    assert (result.items, result.value) == (
        40,
        pytest.approx(cohen_kappa_score(frame["label"][::2], frame["label"][1::2])),
    )


def test_clips_are_spans_if_the_user_says_so():
    assert agreement.read(clips(8), scale="spans").scale == "spans"


SPANS = pd.DataFrame(
    [(1, "ana", 0, 4), (1, "bo", 0, 5), (1, "ana", 9, 13), (1, "bo", 8, 14), (2, "ana", 0, 4), (2, "bo", 0, 3)],
    columns=["item", "annotator", "start", "end"],
).assign(label="X", text="Anna met Bert")


def test_spaces_at_the_edges_of_a_span_do_not_count():
    study = agreement.read(SPANS)
    assert agreement.coefficient(study, "span_f1_exact").value == pytest.approx(2 / 3)
    assert "trimmed from the edges of 2 spans" in " ".join(study.notes)


def test_a_quote_shows_the_spaces_where_there_is_no_text(save):
    def by(person, start, text):
        value = {"start": start, "end": start + len(text), "text": text, "labels": ["X"]}
        return {"completed_by": person, "result": [{"from_name": "q", "type": "labels", "value": value}]}

    task = {"id": 1, "data": {}, "annotations": [by(1, 4, " met "), by(2, 5, "met")]}
    assert agreement.coefficient(agreement.read(save(json.dumps([task]), "a.json")), "span_f1_exact").value == 1


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("lists", [list(permutations("abc")), list(product("BO", repeat=3))], ids=["ranks", "tags"])
def test_an_ordered_list_keeps_its_order(lists, as_text):
    first, second = np.random.default_rng(0).integers(len(lists), size=(2, 40))
    cell = "|".join if as_text else list
    study = study_of({"x": [cell(lists[at]) for at in first], "y": [cell(lists[at]) for at in second]})
    assert agreement.cohen_kappa(study).value == pytest.approx(cohen_kappa_score(first, second))
    assert ("read as rankings" if len(lists) == 6 else "ordered lists") in " ".join(study.warnings)


def test_a_list_of_ticks_has_no_order():
    study = study_of({"x": [["a", "b"], ["c"], ["b", "c"]], "y": [["b", "a"], ["c"], ["c", "b"]]})
    assert (study.scale, agreement.percent_agreement(study).value) == ("multilabel", 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("symbols", ["✓✗", "≥≤", "★☆", "→←", "€£"])
def test_symbols_are_read_as_typed(save, encoding, symbols):
    rows = [(str(item), name, symbols[item % 2]) for item in range(6) for name in ("ana", "bo")]
    text = pd.DataFrame(rows, columns=["item", "annotator", "label"]).to_csv(index=False)
    assert ratings_of(agreement.read(save(text.encode(encoding)))) == rows


def test_open_dates_are_named_as_the_cause(save):
    study = agreement.read(save("item,annotator,label,time\n1,a,x,01/02/2024\n1,a,y,02/01/2024\n1,b,x,01/01/2024\n"))
    assert "day and month cannot be told apart" in " ".join(study.warnings)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (SPANS, {"scale": "nominal"}, "the rows are spans"),
        (SPANS, {"scale": "boxes"}, "the rows are spans"),
        (SPANS, {"layout": "wide", "annotator": "annotator"}, "each annotator has a column"),
        (SPANS, {"layout": "table", "item": "item"}, "table of counts has no item"),
        (pd.DataFrame({"x": ["a|b", "a"], "y": ["a", "a|b"]}), {"scale": "multilabel", "order": "a,b"}, "an order"),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(table, options, cause):
    with pytest.raises(agreement.InputError, match=cause):
        agreement.read(table, **options)


def test_a_scale_is_refused_for_a_tools_boxes(folder):
    image = '<annotations><image name="a"><box label="x" xtl="0" ytl="0" xbr="5" ybr="5"/></image></annotations>'
    with pytest.raises(agreement.InputError, match="cannot take the ordinal scale"):
        agreement.read(folder({"ana.xml": image, "bo.xml": image}), scale="ordinal")


def test_a_sheet_that_a_workbook_lacks_is_refused(save):
    with pytest.raises(agreement.InputError, match="no sheet “week 2”"):
        agreement.read(save(workbook({"week 1": labelled(0)}), "a.xlsx"), sheets=["week 2"])


@pytest.mark.parametrize("options", [{"iou": 0.7}, {"depth": 1}, {"sheets": ["a"]}])
def test_an_option_with_nothing_to_act_on_is_pointed_out(options):
    assert "was not used" in " ".join(study_of({"x": "ab", "y": "ab"}, **options).warnings)


def test_objects_in_a_plain_table_are_not_measured_as_labels(command, save):
    records = [
        {"item": item, "annotator": name, "label": [{"from": item, "to": 9}]} for item in range(4) for name in "xy"
    ]
    _, output, _ = command("report", save(json.dumps(records), "a.json"), "--format", "json")
    report = json.loads(output)
    assert (report["questions"], report["unmeasured"][0]["kind"]) == ([], "unrecognised values")


def test_two_texts_with_one_prodigy_hash_are_two_items(save):
    lines = [
        {"_input_hash": 7, "text": text, "accept": [label], "answer": "accept", "_annotator_id": name}
        for text, label in (("one", "x"), ("two", "y"))
        for name in ("ana", "bo")
    ]
    study = agreement.read(save("\n".join(map(json.dumps, lines)), "a.jsonl"))
    assert (study.n_items, study.n_ratings) == (2, 4)
