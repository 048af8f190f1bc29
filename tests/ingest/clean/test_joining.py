"""When the ids of two files are trusted to mean the same items, at the limits that docs/reading.md gives."""

import pandas as pd
import pytest

import agreement


def table(annotator, labels, texts=None, first=0):
    columns = {"item": range(first, first + len(labels)), "annotator": annotator, "label": list(labels)}
    return pd.DataFrame(columns | ({"text": texts} if texts else {})).to_csv(index=False)


def with_edited_texts(folder, people, edited):
    texts = [f"This is the text of item {number}." for number in range(100)]
    later = [f"Something else stands under id {number}." for number in range(edited)] + texts[edited:]
    files = {"one.csv": table(people[0], "xy" * 50, texts), "two.csv": table(people[1], "xy" * 50, later)}
    return agreement.read(folder(files))


def warned(study, words):
    return any(words in warning for warning in study.warnings)


@pytest.mark.parametrize(("edited", "items"), [(0, 100), (1, 100), (20, 100), (21, 200)])
def test_the_same_peoples_files_are_batches_once_over_a_fifth_of_the_ids_show_other_content(folder, edited, items):
    study = with_edited_texts(folder, ["ana", "ana"], edited)
    assert study.n_items == items
    assert (warned(study, "matched by id"), warned(study, "separate batches")) == (0 < edited <= 20, edited > 20)


@pytest.mark.parametrize(("edited", "shared"), [(20, 100), (21, 79)])
def test_different_peoples_files_are_matched_by_text_once_over_a_fifth_do(folder, edited, shared):
    study = with_edited_texts(folder, ["ana", "bo"], edited)
    assert (study.n_shared_items, warned(study, "matched by their text")) == (shared, edited > 20)


@pytest.mark.parametrize(("changed", "items"), [(30, 100), (31, 200)])
def test_without_content_files_are_batches_once_over_30_percent_of_the_labels_change(folder, changed, items):
    files = {"one.csv": table("ana", "x" * 100), "two.csv": table("ana", "y" * changed + "x" * (100 - changed))}
    study = agreement.read(folder(files))
    assert (study.n_items, warned(study, "separate batches")) == (items, changed > 30)


@pytest.mark.parametrize(("again", "items"), [(10, 30), (11, 40)])
def test_changed_labels_on_up_to_half_of_a_file_are_corrections(folder, again, items):
    files = {"one.csv": table("ana", "x" * 20), "two.csv": table("ana", "y" * 20, first=20 - again)}
    assert agreement.read(folder(files)).n_items == items


def test_different_people_may_disagree_on_every_item(folder):
    files = {"one.csv": table("ana", "x" * 20), "two.csv": table("bo", "y" * 20)}
    assert agreement.read(folder(files)).n_shared_items == 20
