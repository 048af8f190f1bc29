"""A project must hold what one file of the same ratings would, however they arrived."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from helpers import SHARED, needs_shared, shared_entries, synthetic_spans
from weekly import export_of, held, triples, weekly_ratings

import agreement
from agreement import InputError

RATINGS = weekly_ratings()
SHAPES = {
    "cumulative": [[0], [0, 1], [0, 1, 2], [0, 1, 2, 3]],
    "overlapping": [[0, 1], [1, 2], [2, 3]],
    "disjoint": [[0], [1], [2], [3]],
}


def reopened(project):
    return agreement.open_project(project.name, workspace=project.database.path)


def week(number):
    return RATINGS[RATINGS["week"] == number].drop(columns="week")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", SHAPES)
def test_exports_of_any_shape_in_any_order_give_the_same_ratings(project, add, shape, seed):
    seen = set()
    for place in np.random.default_rng(seed).permutation(len(SHAPES[shape])):
        weeks = set(SHAPES[shape][place])
        addition = add(export_of(RATINGS, weeks), f"export {place}.csv")
        assert (addition.new, addition.changed, addition.known) == (90 * len(weeks - seen), 0, 90 * len(weeks & seen))
        seen |= weeks
    study = reopened(project).study()
    assert held(study) == triples(RATINGS)
    assert agreement.summarize(study).headline.value == pytest.approx(
        agreement.summarize(agreement.read(RATINGS.drop(columns="week"))).headline.value
    )


def test_the_same_file_twice_changes_nothing(project, add):
    add(week(0))
    before = project.database.path.read_bytes()
    again = add(week(0), "copy.csv")
    assert again.is_duplicate
    assert (again.new, again.changed, again.known) == (0, 0, 90)
    assert project.database.path.read_bytes() == before


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_later_export_has_the_last_word_whichever_is_added_first(project, add, order):
    corrected = pd.concat([week(0), week(1)], ignore_index=True)
    corrected.loc[:3, "label"] = corrected.loc[:3, "label"].map({"billing": "bug", "bug": "praise", "praise": "bug"})
    additions = [add([week(0), corrected][place], f"{place}.csv") for place in order]
    assert additions[1].changed == 4
    assert held(project.study()) == triples(corrected)
    assert "A later export changed 4 ratings" in " ".join(project.study().notes)


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 1, 0, 2)])
def test_a_period_holds_its_own_weeks(project, add, timed, order):
    for last in order:
        add(export_of(RATINGS, range(last + 1), timed=timed), f"{last}.csv", date=date(2025, 1, 10 + 7 * last))
    assert held(project.study(start="2025-01-13", end="2025-01-24")) == triples(RATINGS[RATINGS["week"].isin([1, 2])])
    assert held(project.study(end=date(2025, 1, 10))) == triples(week(0))
    assert held(project.study(start="2025-01-27")) == triples(week(3))
    with pytest.raises(InputError, match="No item was last rated on or after 2026-01-01"):
        project.study(start="2026-01-01")


def test_removing_an_export_leaves_the_project_as_if_it_had_never_come(project, add):
    add(week(0), "first.csv")
    mistaken = pd.concat([week(0), week(1)], ignore_index=True).assign(note="a confidential remark")
    mistaken.loc[0, "label"] = "spam"
    add(mistaken, "second.csv")
    project.remove("second.csv")
    study = reopened(project).study()
    assert held(study) == triples(week(0))
    assert "note" not in study.metadata
    assert [one.name for one in project.exports] == ["first.csv"]
    project.remove("first.csv")
    with pytest.raises(InputError, match="has no exports"):
        project.study()
    assert add(week(2)).new == 90


def test_what_is_new_is_pointed_out(project, add):
    add(week(0))
    later = pd.concat([week(0), week(1)], ignore_index=True).assign(channel="mail")
    later.loc[100, "label"], later.loc[101, "annotator"] = "spam", "annotator 9"
    later.loc[later["item"] == "t3", "text"] = "Another message altogether, under the same id."
    notices = " ".join(add(later, dry_run=True).notices)
    for expected in ("New label in “label”: “spam”", "New annotator: “annotator 9”", "New column: “channel”", "“t3”"):
        assert expected in notices
    assert held(project.study()) == triples(week(0))


def test_a_plain_next_week_has_nothing_to_point_out(add):
    add(week(0))
    assert add(export_of(RATINGS, [0, 1])).notices == ()


MISFITS = {
    "other columns": ("review,stars\na,1\nb,2\n", "no column"),
    "ids that start again": (week(1).assign(item=week(0)["item"].to_numpy()), "stand for other content"),
    "another task": (week(1).assign(label=["cat", "dog"] * 45), "none is among the project's"),
    "no ratings": ("item,annotator,label\n", "misfit.csv"),
    "not a table": (b"\x00\x01\x02\xff" * 50, "misfit.csv"),
}


@pytest.mark.parametrize("case", MISFITS)
def test_a_file_that_does_not_fit_is_refused_and_changes_nothing(project, add, case):
    content, cause = MISFITS[case]
    add(week(0))
    before = project.database.path.read_bytes()
    with pytest.raises(InputError, match=cause):
        add(content, "misfit.csv")
    assert project.database.path.read_bytes() == before


def test_a_label_outside_the_projects_order_is_refused_until_it_is_renamed(project, add):
    add(week(0), order=["billing", "bug", "praise"])
    later = week(1).replace({"label": {"bug": "defect"}})
    with pytest.raises(InputError, match="defect"):
        add(later)
    add(later, rename_labels={"defect": "bug"})
    assert held(reopened(project).study()) == triples(RATINGS[RATINGS["week"] < 2])
    assert reopened(project).study().scale == "ordinal"


def test_exports_that_number_their_items_afresh_can_be_kept_apart(project, add):
    add(week(0), join="none")
    add(week(1).assign(item=week(0)["item"].to_numpy()))
    assert (project.study().n_items, project.study().n_ratings) == (60, 180)


def test_the_mapping_and_the_gold_carry_over(project, add, save):
    renamed = {"item": "a", "annotator": "b", "label": "c"}
    gold = save("item,label\nt0,bug\nt31,praise\n", "gold.csv")
    add(week(0).rename(columns=renamed), item="a", annotator="b", label="c", gold=gold)
    reopened(project).add(save(week(1).rename(columns=renamed).to_csv(index=False, sep=";")))
    study = reopened(project).study()
    assert held(study) == triples(RATINGS[RATINGS["week"] < 2])
    assert {item: label for item, label in zip(study.items, study.gold, strict=True) if label} == {
        "t0": "bug",
        "t31": "praise",
    }


def test_a_sheet_gains_an_annotator_and_its_gaps_erase_nothing(project, add):
    add("id,ann,bob\n1,x,x\n2,y,x\n3,y,y\n4,x,x\n", "2025-01-10.csv")
    addition = add("id,ann,bob,cy\n3,,y,y\n4,x,x,x\n5,y,y,\n6,x,y,x\n", "2025-01-17.csv")
    assert (addition.new, addition.changed, addition.known, addition.date) == (7, 0, 3, date(2025, 1, 17))
    assert ("3", "ann", "y") in held(project.study())
    assert project.study().n_ratings == 15


def test_spans_are_replaced_whole(project, add):
    spans = synthetic_spans(0, items=12)
    later = spans.drop(index=spans.index[spans.duplicated(["item", "annotator"])][0])
    add(spans[spans["item"] < 8], date="2025-01-10")
    assert add(later, "later.csv", date="2025-01-17").changed == 1
    assert held(project.study()) == held(agreement.read(later))


def test_a_tools_export_is_read_as_it_is_alone(project, add, save):
    def tasks(ratings):
        def annotation(row):
            result = {"from_name": "topic", "to_name": "text", "type": "choices", "value": {"choices": [row.label]}}
            return {"completed_by": row.annotator, "created_at": row.created_at, "result": [result]}

        return json.dumps(
            [
                {
                    "id": int(item[1:]),
                    "data": {"text": rows["text"].iloc[0]},
                    "annotations": [*map(annotation, rows.itertuples())],
                }
                for item, rows in ratings.groupby("item")
            ]
        )

    add(tasks(week(0)), "first.json")
    assert add(tasks(RATINGS), "all.json").known == 90
    alone = agreement.read(save(tasks(RATINGS), "alone.json"))
    assert held(project.study()) == held(alone)
    assert dict(zip(project.study().items, project.study().content, strict=True)) == dict(
        zip(alone.items, alone.content, strict=True)
    )


def test_a_frame_can_be_added(project):
    project.add(week(0))
    assert project.add(week(0)).is_duplicate
    assert held(reopened(project).study()) == triples(week(0))


def test_twenty_cumulative_exports_take_under_three_times_the_last(project, add):
    ratings = weekly_ratings(weeks=20, items=40)
    for last in range(20):
        add(text := export_of(ratings, range(last + 1)), f"{last}.csv")
    assert project.database.path.stat().st_size < 3 * len(text)


def test_a_change_made_elsewhere_in_the_meantime_is_not_overwritten(project, add, save):
    add(week(0))
    preview = project.preview(agreement.ingest.api.open_reading(save(week(1).to_csv(index=False)), {}))
    reopened(project).add(week(2))
    with pytest.raises(InputError, match="changed elsewhere"):
        project.commit(preview)
    assert held(project.study()) == triples(RATINGS[RATINGS["week"].isin([0, 2])])


def test_items_without_ids_go_by_their_text_and_items_in_columns_by_their_header(project, add, tmp_path, save):
    rows = [
        f"The synthetic message number {number} of this sheet,{first},{second}\n"
        for number, (first, second) in enumerate(["xx", "xy", "yy", "yy"])
    ]
    add("text,rater1,rater2\n" + "".join(rows[:3]))
    assert add("text,rater1,rater2\n" + "".join(rows[:0:-1])).known == 4
    assert project.study().n_items == 4

    units = agreement.open_project("Units", tmp_path)
    options = {"layout": "raters-in-rows", "annotator": "coder"}
    units.add(save("coder,u1,u2,u3\nann,x,y,x\nbob,x,y,y\n"), **options)
    assert units.add(save("coder,u3,u4,u5\nbob,y,x,x\nann,x,x,y\n")).known == 2


@needs_shared
@pytest.mark.parametrize("path", [entry["path"] for entry in shared_entries("exports") if entry.get("questions")][::3])
def test_a_real_export_gives_a_project_the_ratings_that_it_has_alone(project, path):
    project.add(SHARED / "exports" / path)
    kept, _ = reopened(project).reading().outcome
    alone = agreement.read_questions(SHARED / "exports" / path)
    assert {name: held(study) for name, study in kept.items()} == {name: held(study) for name, study in alone.items()}


@pytest.mark.parametrize("seed", range(6))
def test_random_exports_match_a_dictionary_that_is_updated_in_order_of_date(project, add, seed):
    rng, exports = np.random.default_rng(seed), {}
    for day in rng.permutation(5) + 1:
        rows = week(0).drop(columns="created_at").sample(frac=rng.uniform(0.3, 1), random_state=rng)
        rows["label"] = rows["label"].mask(rng.random(len(rows)) < 0.1, "bug")
        rows["label"] = rows["label"].mask(rng.random(len(rows)) < 0.1, rows["label"].str.upper())
        before = {key: label for _, own in sorted(exports.items()) for key, label in own.items()}
        own = exports[day] = {(item, who): label.lower() for item, who, label in triples(rows)}
        addition = add(rows, f"{day}.csv", date=date(2025, 1, day))
        known = sum(before.get(key) == label for key, label in own.items())
        assert (addition.new, addition.known) == (len(own.keys() - before.keys()), known)
    project.remove(f"{(gone := rng.integers(1, 6))}.csv")
    latest = {key: label for day, own in sorted(exports.items()) if day != gone for key, label in own.items()}
    assert {(item, who): label.lower() for item, who, label in held(reopened(project).study())} == latest


def test_a_file_of_decisions_replaces_earlier_ones_and_says_so_but_undoes_no_later_one(project, add, save):
    add(week(0), decisions=save("item,label,time\nt1,bug,2025-02-01T00:00:00Z\nt2,bug,2025-02-01T00:00:00Z\n", "a.csv"))
    again = "item,label,time\nt1,praise,2025-01-01T00:00:00Z\nt2,praise,2025-03-01T00:00:00Z\nt31,bug,\n"
    notices = add(week(1), decisions=save(again, "b.csv")).notices
    assert notices == (
        "b.csv replaces 1 earlier decision: “t2”.",
        "The project keeps 1 decision that it made later: “t1”.",
    )
    decided = project.decisions(project.reading(), "label")
    assert {item: one.label for item, one in decided.items()} == {"t1": "bug", "t2": "praise", "t31": "bug"}
