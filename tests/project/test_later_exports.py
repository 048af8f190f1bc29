"""Later exports as people really make them: corrected, saved by a spreadsheet, or with settings of their own."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from weekly import held, triples, weekly_ratings

import agreement
from agreement import InputError
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.project.archive import archive_of, import_archive
from agreement.project.arrival import Arrival
from agreement.project.database import Database
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.review.decisions import Decision

RATINGS = weekly_ratings()
OTHER = {"billing": "bug", "bug": "praise", "praise": "billing"}


def weeks(*numbers):
    return RATINGS[RATINGS["week"].isin(numbers)].drop(columns="week")


def corrected(ratings, rows):
    labels = ratings["label"]
    return ratings.assign(label=labels.mask(np.arange(len(ratings)) < rows, labels.map(OTHER)))


def told(addition):
    return " ".join(addition.notices)


def gold_of(study):
    return {item: label for item, label in zip(study.items, study.gold, strict=True) if label}


@pytest.mark.parametrize("rows", range(1, 7))
def test_corrections_that_leave_the_times_alone_count(project, add, rows):
    add(weeks(0), "first.csv")
    addition = add(corrected(weeks(0), rows), "fixed.csv")
    assert addition.changed == rows
    assert "Nothing shows whether it is older or newer than “first.csv”" in told(addition)
    assert held(project.study()) == triples(corrected(weeks(0), rows))


@pytest.mark.parametrize("order", [1, -1])
def test_a_later_date_in_the_name_or_a_later_hour_decides_in_either_order(project, add, order):
    evening = corrected(weeks(0), 6).iloc[3:6].assign(created_at="2025-01-13 18:00:00")
    morning = pd.concat([corrected(weeks(0), 3), weeks(1).assign(created_at="2025-01-13 09:00:00")])
    for ratings, name in [(weeks(0), "a-2025-01-11.csv"), (corrected(weeks(0), 3), "a-2025-01-12.csv")][::order]:
        add(ratings, name)
    assert held(project.study()) == triples(corrected(weeks(0), 3))
    for ratings, name in [(morning, "morning.csv"), (evening, "evening.csv")][::order]:
        add(ratings, name)
    assert held(project.study()) == triples(corrected(weeks(0, 1), 6))


def test_changes_that_a_later_export_overrules_are_counted(add):
    add(weeks(0, 1))
    assert "4 will not count" in told(add(corrected(weeks(0), 4), "old.csv"))


def test_renames_drops_gold_and_texts_add_to_the_projects(project, add, save):
    first, second = weeks(0).replace("bug", "defect"), weeks(1).replace("praise", "thanks")
    add(
        first,
        rename_labels={"defect": "bug"},
        drop_annotators="annotator 0",
        gold=save("item,label\nt0,bug\nt1,bug\n", "gold.csv"),
        texts=save("item,text\nt0,Één\n", "texts.csv"),
    )
    addition = add(
        second,
        rename_labels={"thanks": "praise"},
        drop_annotators=["annotator 1"],
        gold=save("item,label\nt1,praise\nt30,billing\n", "gold.csv"),
        texts=save("item,text\nt30,007\n", "texts.csv"),
    )
    assert "adds 1 gold value to the project's 2, and changes 1" in told(addition)
    assert "`rename_labels` and `drop_annotators`" in told(addition)
    study, both = agreement.open_project("Support", project.database.path).study(), weeks(0, 1)
    assert held(study) == triples(both[both["annotator"] > "annotator 1"])
    assert gold_of(study) == {"t0": "bug", "t1": "praise", "t30": "billing"}
    assert [study.content[study.items.get_loc(item)] for item in ("t0", "t30")] == ["Één", "007"]


def test_a_gold_column_outlasts_an_export_without_it(project, add):
    add(weeks(0).assign(gold=np.where(weeks(0)["item"] == "t2", "bug", "")))
    add(weeks(0, 1))
    assert gold_of(project.study()) == {"t2": "bug"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("dropped", [[], ["text"]])
def test_ids_that_lost_their_zeros_are_the_same_items(project, add, order, dropped):
    plain = weeks(0, 1).drop(columns=dropped).assign(item=lambda frame: frame["item"].str[1:])
    padded = plain.head(90).assign(item=lambda frame: frame["item"].str.zfill(4))
    additions = [add(ratings) for ratings in [padded, plain][::order]]
    assert (additions[1].known, project.study().n_items, project.study().n_ratings) == (90, 60, 180)
    assert "differ only by zeros: 30 ids" in told(additions[1])


def test_ids_that_one_export_tells_apart_by_their_zeros_stay_apart(project, add):
    ratings = pd.DataFrame({"item": ["7", "07", "8"], "ann": list("xyx"), "bob": list("xyy")})
    add(ratings.head(1), item="item", raters=["ann", "bob"])
    add(ratings, "later.csv")
    assert sorted(project.study().items) == ["07", "7", "8"]


def test_known_content_under_new_ids_is_pointed_out(add):
    add(weeks(0))
    assert "Under a new id, 30 items have the content" in told(add(weeks(0, 1).assign(item=lambda x: x["item"] + "b")))


@pytest.mark.parametrize("order", [1, -1])
def test_a_renamed_annotator_is_noticed_and_counts_once(project, add, order):
    later = weeks(0, 1).replace("annotator 2", "two@example.org")
    first, second = [weeks(0), later][::order]
    add(first)
    renames = add(second, "second.csv", dry_run=True).likely_renames
    assert renames == dict([("two@example.org", "annotator 2")[::order]])
    addition = add(second, "second.csv", rename_annotators=renames)
    assert (addition.known, addition.likely_renames) == (90, {})
    assert held(project.study()) == triples(weeks(0, 1).replace(renames) if order == -1 else weeks(0, 1))
    assert not project.study().excluded


def test_someone_who_takes_over_from_another_is_no_rename(add):
    add(weeks(0))
    assert add(weeks(1).replace("annotator 2", "annotator 9")).likely_renames == {}


def test_gold_and_decisions_find_items_that_are_kept_apart(project, add, save):
    table = save("item,label\nt1,bug\n", "table.csv")
    add(weeks(0), join="none", gold=table, decisions=table)
    (item,) = gold_of(project.study())
    assert list(project.decisions(project.reading(), "label")) == [item]


def test_items_are_matched_again_once_the_export_that_was_kept_apart_is_gone(project, add):
    add(weeks(0))
    add(weeks(1).assign(item=weeks(0)["item"].to_numpy()), "restarted.csv", join="none")
    project.remove("restarted.csv")
    assert add(weeks(0, 1)).known == 90


def test_the_first_of_two_answers_can_count_across_exports(project, add):
    add(weeks(0), repeats="first")
    add(corrected(weeks(0), 5).head(5).assign(created_at="2025-02-03 10:00:00"))
    assert held(project.study()) == triples(weeks(0))
    assert held(project.study(repeats="latest")) == triples(corrected(weeks(0), 5))


def test_several_cumulative_files_at_once_count_each_rating_once(project, save):
    assert project.add([save(weeks(*range(last)).to_csv(index=False), f"{last}.csv") for last in (1, 2)]).new == 180


def test_weeks_without_times_that_are_added_together_say_that_they_share_a_date(project, save):
    texts = [weeks(number).drop(columns="created_at").to_csv(index=False) for number in (0, 1)]
    addition = project.add([save(texts[0], "team_2025-01-10.csv"), save(texts[1], "team_2025-01-17.csv")])
    assert addition.date == date(2025, 1, 17)
    assert "add each week's files on their own" in told(addition)


@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"])
def test_an_earlier_export_settles_whether_the_day_comes_first(project, add, spelling):
    for number in (1, 0):
        add(weeks(number).assign(created_at=lambda frame: pd.to_datetime(frame["created_at"]).dt.strftime(spelling)))
    assert held(project.study(start="2025-01-06", end="2025-01-12")) == triples(weeks(0))


@pytest.mark.parametrize("blank_label", [None, "none"])
def test_a_label_that_was_emptied_is_a_change(project, add, blank_label):
    add(weeks(0), blank_label=blank_label)
    later = weeks(0, 1).assign(label=lambda frame: frame["label"].mask(frame["item"] == "t0", ""))
    addition = add(later)
    assert (addition.new, addition.changed, addition.known) == (90, 3, 87)
    assert "lacks" not in told(addition)
    assert held(project.study()) == held(agreement.read(later, blank_label=blank_label))


def test_one_vendor_overwriting_another_is_pointed_out(add):
    add(weeks(0), vendor="Acme")
    assert "deliveries of “Acme”" in told(add(corrected(weeks(0), 3), vendor="Bolt"))


def test_a_renamed_column_of_texts_changes_no_item(project, add, save):
    add(weeks(0), decisions=save("item,label\nt1,bug\n", "decided.csv"))
    add(weeks(0, 1).rename(columns={"text": "body"}))
    session = Session(Store(project.database.path))
    session.open_project(project)
    assert session.decision_queue("label").changes == {}


@pytest.mark.parametrize("is_known", [True, False])
def test_a_batch_brings_its_decisions_and_drops_to_a_project_that_exists(project, add, is_known):
    add(weeks(0, 1) if is_known else weeks(0))
    session = Session(Store(project.database.path))
    session.upload([Source("both.csv", weeks(0, 1).to_csv(index=False).encode())], ReadOptions())
    session.amend(drop_annotators=["annotator 0"])
    session.keep_in_step()
    session.decision_queue("label").decide("t31", "bug", "")
    Arrival.of_batch(project, session.batch).commit()
    assert list(project.decisions(project.reading(), "label")) == ["t31"]
    assert "annotator 0" not in project.study().annotators


def test_an_impossible_date_is_refused(add):
    with pytest.raises(InputError, match="cannot be dated 0026-03-04"):
        add(weeks(0), date="0026-03-04")


def test_two_handles_on_a_new_name_share_one_project(project, add):
    other = agreement.open_project("Support", project.database.path)
    add(weeks(0))
    assert other.add(weeks(0, 1)).known == 90


def test_an_exported_project_with_any_bit_changed_or_cut_short_is_refused(project, add):
    add(weeks(0))
    whole, rng = archive_of(project), np.random.default_rng(0)
    for place in rng.integers(len(whole), size=50):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for data in (flipped, whole[:place]):
            with pytest.raises(InputError, match="not an exported project"):
                import_archive(Database(None), Source("copy.agreement", data))


def test_a_project_names_every_reviewer_who_gave_a_decisions_label(project, add):
    add(weeks(0))
    saved = SavedDecisions(project.database, project.id, "label")
    first = Decision(item="t1", label="bug", decided_by="first", keyed_by=project.reading().id_columns[0])
    saved.record_returned([first], [first, replace(first, decided_by="second")])
    assert project.decisions(project.reading(), "label")["t1"].decided_by == "first, second"
