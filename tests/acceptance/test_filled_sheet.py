"""What an auditor and a spreadsheet may do to a sheet, and what must be refused."""

import pandas as pd
import pytest

import agreement
from agreement.acceptance.filled_sheet import holds_answers
from agreement.ingest.parsers.files import Files

# Rates this close call for every item of a small lot.
RATES = {"acceptable_error": 0, "rejectable_error": 0.01}
TERMS = agreement.read_terms({"audit": RATES})
LABELS = {"a": "allow", "b": "allow", "c": "remove", "d": "needs review"}


def delivery(labels, **options):
    return agreement.read(pd.DataFrame({"item": labels.keys(), "annotator": "v", "label": labels.values()}), **options)


STUDY = delivery(LABELS)


def filled(labels=LABELS, study=STUDY, **options):
    sheet = agreement.audit_sheet(study, TERMS, **options)
    return sheet.assign(label=sheet["item"].map(labels))


def audit_of(sheet, study=STUDY, terms=TERMS):
    return agreement.accept(study, terms, audit=sheet).audit


def defects(audit):
    return dict(zip(audit.defects["item"], audit.defects["audited"], strict=True))


def with_id_saved_as(item, cell):
    labels = {item: "allow", "b": "remove", "2026-03-05": "remove"}
    study = delivery(labels)
    return audit_of(filled(labels, study).replace({"item": {item: cell}}), study)


def test_rows_in_any_order_with_any_case_and_further_columns_count_the_same():
    sheet = filled(LABELS | {"a": "REMOVE"}).iloc[[1, 2, 3, 0]].rename(columns=str.upper).assign(label="later")
    audit = audit_of(sheet)
    assert (defects(audit), audit.blank, audit.notes) == ({"a": "remove"}, 0, ())


def test_the_id_decides_where_the_rows_were_numbered_afresh():
    assert defects(audit_of(filled(LABELS | {"a": "remove"}).assign(row=[4, 3, 2, 1]))) == {"a": "remove"}


@pytest.mark.parametrize(
    ("item", "cell"),
    [
        ("007", "7"),
        ("1,50", "1.5"),
        ("1234567890123456789", "1234567890123450000"),
        ("-1234567890123456789", "\N{MINUS SIGN}1234567890123450000"),
        ("1234567890123456789", "1,23457E+18"),
        ("1230000", "1.24e6"),
        ("2026-03-04", "04/03/2026"),
        ("1-2", "2-Jan"),
        ("MARCH1", "1-Mar"),
        ("2026-03-04 15:30", "3/4/26 3:30 PM"),
        ("2026-03-04", "46085"),
        ("2026-03-04 12:00", "46085,5"),
        ("café-日本", "caf?-??"),
        ("café 日本", "caf? ??"),
        ("Café", "CAF\ufffd"),
    ],
)
def test_an_id_that_a_spreadsheet_altered_is_matched_by_its_row(item, cell):
    audit = with_id_saved_as(item, cell)
    assert (defects(audit), audit.blank) == ({}, 0)
    assert [note[:9] for note in audit.notes] == ["1 item id"]


@pytest.mark.parametrize(
    ("item", "cell"),
    [
        ("7", "8"),
        ("7", "seven"),
        ("seven", "7"),
        ("10000000000000", "10000000000001"),
        ("1229999", "1.24E+6"),
        ("2026-03-04", "2026-03-05"),
        ("2026-03-04", "soon"),
        ("report", "46085"),
        ("report", "2026-03-04"),
        ("café", "cab?"),
        ("日本", ""),
    ],
)
def test_another_id_on_the_row_is_refused(item, cell):
    with pytest.raises(agreement.InputError, match="not the drawn sample"):
        with_id_saved_as(item, cell)


def test_ids_that_look_alike_once_altered_keep_their_own_rows():
    labels = {"00": "allow", "000": "remove", "0000": "needs review"}
    study = delivery(labels)
    audit = audit_of(filled(labels, study).assign(item="0", row=["1.0", "2.0", "3.0"])[::-1], study)
    assert (defects(audit), audit.notes[0][:10]) == ({}, "3 item ids")


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ("ab", r"call for 4 rows, and it lacks 2: “[cd]” and “[cd]”"),
        ("abca", r"Row 5 repeats “a”"),
        ("abcda", r"Row 6 repeats “a”"),
        ("azyd", r"Row 3 has “z”, which was not drawn\.$"),
        ("abcdz", r"Row 6 has “z”.* 4 rows, and it has 5"),
        ("azyx", r"another delivery"),
    ],
)
def test_rows_that_are_missing_repeated_or_not_drawn_are_named(save, items, cause):
    sheet = save(pd.DataFrame({"item": list(items), "label": "allow"}).to_csv(index=False), "sheet.csv")
    with pytest.raises(agreement.InputError, match=rf"sheet\.csv.*{cause}"):
        audit_of(sheet)


def test_a_repeat_of_the_first_row_is_named():
    with pytest.raises(agreement.InputError, match="repeats"):
        audit_of(filled().iloc[[0, 0, 1, 2]])


def test_a_sheet_is_exactly_one_table_of_items_and_labels(folder):
    text = filled().to_csv(index=False)
    others = {"items.csv": "item,note\na,x\n", "labels.csv": "label,note\nallow,x\n"}
    assert audit_of(folder({"sheet.csv": text, **others}, "one")).checked == 4
    for name, files in {"2": {"a.csv": text, "b.csv": text + "\n"}, "none": others}.items():
        with pytest.raises(agreement.InputError, match=f"it has {name}"):
            audit_of(folder(files, name))


def test_a_sheet_holds_answers_once_any_label_is_filled():
    sheets = [filled(dict.fromkeys(LABELS, "") | given) for given in ({}, {"c": "?"})]
    assert [holds_answers(Files.of_table(sheet)) for sheet in sheets] == [False, True]


def test_the_first_stamp_stands_where_it_was_dragged_down_or_capitalised():
    sheet = filled(seed=7)
    stamp = sheet["sample"][0]
    audit = audit_of(sheet.assign(sample=["", stamp.upper(), "v1-s7-000000000001", "checked"]))
    assert (audit.stamp, audit.relabelled) == (stamp, False)


def test_the_expected_stamp_is_found_on_any_row():
    sheet = filled()
    stamp = sheet["sample"][0]
    assert audit_of(sheet.assign(sample=["v1-s0-000000000001", stamp, "", ""])).stamp == stamp


def test_a_sheet_of_a_newer_format_is_refused():
    with pytest.raises(agreement.InputError, match="newer"):
        audit_of(filled().assign(sample="V2-S0-other"))


@pytest.mark.parametrize(
    "cell", ["?", "??", "???", "N/A", "Unsure", "not sure", "unclear", "unknown", "skip", "skipped", "TODO"]
)
def test_a_word_for_no_answer_is_a_blank_with_a_note(cell):
    audit = audit_of(filled(LABELS | {"a": cell, "b": ""}))
    assert (audit.blank, defects(audit)) == (2, {})
    assert [f"sheet, “{cell}” counted" in note for note in audit.notes] == [True]


def test_such_a_word_is_an_answer_if_it_is_a_label_of_the_task():
    labels = LABELS | {"d": "unsure"}
    study = delivery(labels)
    audit = audit_of(filled(labels | {"a": "Unsure"}, study), study)
    assert (audit.blank, defects(audit), audit.notes) == (0, {"a": "unsure"}, ())


@pytest.mark.parametrize("label", ["spam", "below"], ids=["unlike any", "three letters of allow"])
def test_a_label_that_nobody_delivered_is_a_defect_with_a_note(label):
    verdict = agreement.accept(STUDY, TERMS, audit=filled(LABELS | {"a": label, "b": label}))
    assert defects(verdict.audit) == {"a": label, "b": label}
    assert [f"“{label}”" in note and "2 defects" in note for note in verdict.cautions] == [True]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("Remvoe", "Is it “remove”"),
        ("alolw", "Is it “allow”"),
        ("Needs", "Is it “needs review”"),
        ("2-Jan", "The labels are “allow”"),
        ("sp?m", "The labels are “allow”"),
    ],
)
def test_a_slip_is_refused_and_not_held_against_the_vendor(cell, cause):
    with pytest.raises(agreement.InputError, match=cause):
        audit_of(filled(LABELS | {"a": cell}))


def test_a_number_that_nobody_delivered_is_no_slip_for_another():
    labels = {"a": "-100", "b": "-100", "c": "5 stars"}
    study = delivery(labels)
    assert defects(audit_of(filled(labels | {"a": "100"}, study), study)) == {"a": "100"}
    for cell, meant in [("5", "5 stars"), ("4 stars", "5 stars")]:
        with pytest.raises(agreement.InputError, match=f"Is it “{meant}”"):
            audit_of(filled(labels | {"a": cell}, study), study)


def test_a_sheet_whose_ids_the_first_release_garbled_still_counts():
    labels = {"→a": "allow", "✓b": "remove", "c": "allow"}
    as_misread = {item.encode().decode("windows-1252"): label for item, label in labels.items()}
    audit = audit_of(filled(as_misread | {"c": "remove"}, delivery(as_misread)), delivery(labels))
    assert (defects(audit), audit.relabelled, audit.notes) == ({"c": "remove"}, False, ())


def test_a_sheet_in_other_labels_altogether_is_refused():
    with pytest.raises(agreement.InputError, match="which the delivery lacks"):
        audit_of(filled(dict.fromkeys(LABELS, "spam")))


def test_terms_that_list_the_labels_allow_those_and_no_new_one():
    terms = agreement.read_terms({"audit": RATES, "delivery": {"labels": ["ALLOW", "spam"]}})
    audit = audit_of(filled(LABELS | {"a": "Spam", "b": "ALLOW"}), terms=terms)
    assert (defects(audit), audit.notes) == ({"a": "spam"}, ())
    with pytest.raises(agreement.InputError, match="“fraud”"):
        audit_of(filled(LABELS | {"a": "fraud"}), terms=terms)


def test_labels_that_were_merged_are_merged_on_the_sheet():
    merged = delivery(LABELS, rename_labels={"needs review": "remove"})
    assert defects(audit_of(filled(LABELS | {"a": "Needs Review"}), merged)) == {"a": "remove"}


def test_a_name_that_is_still_in_use_is_not_renamed_on_the_sheet():
    swapped = delivery(LABELS, rename_labels={"ALLOW": "remove", "remove": "allow"})
    assert defects(audit_of(filled(LABELS | {"a": "remove", "b": "remove", "c": "allow"}), swapped)) == {}


def test_a_single_label_with_a_bar_in_it_is_renamed_whole():
    labels = LABELS | {"d": "allow|remove"}
    merged = delivery(labels, scale="nominal", rename_labels={"allow|remove": "remove"})
    assert defects(audit_of(filled(labels, merged), merged)) == {}


SETS = {"a": "cat|dog", "b": "cat", "c": "fox", "d": "(none)"}


def test_any_set_of_known_labels_is_an_answer_in_any_order():
    study = delivery(SETS)
    terms = agreement.read_terms({"audit": RATES, "delivery": {"labels": ["cat", "dog", "fox", "owl"]}})
    audit = audit_of(filled({"a": "Dog | cat", "b": "OWL | fox", "c": "dog", "d": "(none)"}, study), study, terms)
    assert (defects(audit), audit.notes) == ({"b": "fox|owl", "c": "dog"}, ())
    with pytest.raises(agreement.InputError, match="which the delivery lacks"):
        audit_of(filled(SETS | {"a": "cat|dgo"}, study), study, terms)


def test_a_set_of_every_known_label_is_an_answer():
    study = delivery(SETS)
    assert defects(audit_of(filled(SETS | {"b": "fox|dog|cat"}, study), study)) == {"b": "cat|dog|fox"}


def test_members_of_a_set_are_renamed_on_the_sheet():
    merged = delivery(SETS, rename_labels={"dog": "fox"})
    assert defects(audit_of(filled(SETS | {"a": "cat | dog", "c": "dog"}, merged), merged)) == {}
