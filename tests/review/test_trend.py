"""The figures in each period, and around a marker."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from helpers import synthetic_ratings, synthetic_spans
from sklearn.metrics import cohen_kappa_score
from weekly_skills import DECLINING, team, week, weekly_ratings

import agreement
from agreement.core.markers import Marker
from agreement.review.analysis import Analysis
from agreement.review.trends.around_markers import around

FRAME = weekly_ratings(team(bo=DECLINING))
PANDAS_PERIODS = {"day": "D", "week": "W-SUN", "month": "M"}


def with_times(frame, seed):
    """Over New Year, and with an item's ratings up to two days apart."""
    rng = np.random.default_rng(seed)
    items, _ = pd.factorize(frame["item"])
    answers = frame.groupby(["item", "annotator"]).ngroup()
    hours = rng.integers(0, 24 * 9, items.max() + 1)[items] + rng.integers(0, 48, len(frame))[answers]
    return frame.assign(created_at=pd.Timestamp("2025-12-27") + pd.to_timedelta(hours, unit="h"))


@pytest.mark.parametrize(
    ("frame", "options", "by"),
    [
        (synthetic_ratings(0, items=200, raters=2), {}, "month"),
        (synthetic_ratings(1, items=200, raters=4, gaps=0.03), {}, "day"),
        (synthetic_ratings(2, items=300, raters=5, gaps=0.4), {"order": ["1", "2", "3", "4"]}, "week"),
        (synthetic_spans(3, items=60), {}, "week"),
    ],
    ids=["pair", "few gaps", "ordered", "spans"],
)
def test_a_period_is_what_its_items_give_alone(frame, options, by):
    frame = with_times(frame, 0)
    last = frame.groupby("item")["created_at"].transform("max")
    parts = dict(list(frame.groupby(last.dt.to_period(PANDAS_PERIODS[by]).dt.start_time.dt.date)))
    periods = agreement.trend(agreement.read(frame, **options), by, resamples=100).periods
    assert list(periods["start"]) == list(parts)
    for row in periods.iloc[[len(periods) // 2, -1]].to_dict("records"):
        alone = agreement.summarize(agreement.read(parts[row["start"]], **options), resamples=100).headline
        assert (row["coefficient"], row["items"]) == (alone.name, alone.items)
        assert row["value"] == pytest.approx(alone.value, nan_ok=True)


def test_classes_and_people_match_another_package():
    frame = weekly_ratings({"ana": [0.8] * 3, "bo": [0.9, 0.6, 0.3]}, per_item=2)
    result = agreement.trend(agreement.read(frame), resamples=100)
    classes = result.per_class.set_index(["label", "start"])
    people = result.per_annotator.set_index(["annotator", "start"])
    for number, (_, part) in enumerate(frame.groupby("created_at")):
        wide = part.pivot(index="item", columns="annotator", values="label")
        is_given = wide == "remove"
        assert people.loc[("bo", week(number)), "value"] == pytest.approx(cohen_kappa_score(wide["ana"], wide["bo"]))
        row = classes.loc["remove", week(number)]
        assert row["value"] == pytest.approx(cohen_kappa_score(is_given["ana"], is_given["bo"]))
        assert row["items"] == is_given.any(axis=1).sum()


def test_undated_items_are_counted_and_a_week_without_overlap_has_its_reason(command, save):
    frame = FRAME[(FRAME["created_at"] != str(week(1))) | ~FRAME["item"].duplicated()].replace(str(week(0)), "")
    status, output, _ = command("trend", save(frame.to_csv(index=False)), "--format", "json")
    result = json.loads(output)
    first = result["periods"][0]
    assert (status, result["undated_items"]) == (0, 150)
    assert "no date: 150 items" in result["notes"][0]
    assert (first["start"], first["items"], first["value"]) == (str(week(1)), 0, None)
    assert "nothing to compare" in first["undefined"]


def test_a_projects_trend_agrees_with_its_report(command, tmp_path):
    project = agreement.open_project("Moderation", tmp_path / "work.db")
    for day, export in FRAME.groupby("created_at"):
        project.add(export.drop(columns="created_at"), date=day)
    project.set_target(0.9)

    def run(*arguments):
        named = ("--project", "Moderation", "--workspace", tmp_path / "work.db", "--format", "json")
        return json.loads(command(*arguments, *named)[1])

    result = run("trend")
    (finding,) = result["findings"]
    assert (finding["code"], finding["annotators"], finding["since"]) == ("annotator_drift", ["bo"], str(week(4)))
    assert finding in run("report")["questions"][0]["findings"]
    assert result["answer"].endswith("That is below the target of 0.90.")

    third = ("--from", week(2), "--to", week(2))
    (question,) = run("report", *third)["questions"]
    headline = question["coefficients"][question["headline"]]
    assert run("trend", *third)["periods"] == [result["periods"][2]]
    assert all(result["periods"][2][key] == headline[key] for key in ("value", "low", "high"))


def test_the_text_opens_with_the_answer(command, save):
    _, output, _ = command("trend", save(FRAME.to_csv(index=False)), "--by", "month")
    assert output.startswith(f"The work of “bo” has been worse since the week of {week(4)}.")
    assert "2026-02  " in output


def test_finding_nothing_on_few_items_is_not_passed_off_as_proof():
    few, many = (agreement.trend(agreement.read(weekly_ratings(team(), items=size))) for size in (40, 150))
    assert "can go unseen" in few.notes[0]
    assert many.notes == ()


@pytest.mark.parametrize(
    ("dates", "cause"), [({}, "these ratings have none"), ({"created_at": "03/04/2026"}, "day first or month first")]
)
def test_without_dates_the_command_says_what_it_needs(command, save, dates, cause):
    status, output, notes = command("trend", save(synthetic_ratings(0).assign(**dates).to_csv(index=False)))
    assert (status, output) == (2, "")
    assert cause in notes


def test_an_unknown_period_is_refused():
    with pytest.raises(agreement.InputError, match="day, week or month"):
        agreement.trend(agreement.read(FRAME), by="year")


def test_each_side_of_a_marker_stops_at_the_next():
    markers = [Marker(week(1), "tool"), Marker(week(4), "guideline v3"), Marker(week(6), "retraining")]
    analysis = Analysis(agreement.read(FRAME), agreement.IntervalOptions())
    before, after = (
        agreement.read(FRAME[FRAME["created_at"].between(str(week(first)), str(week(last)))])
        for first, last in ((1, 3), (4, 5))
    )
    change = around(analysis, markers[1], markers)
    expected = agreement.compare(before, after).difference
    assert (change.before.start, change.before.end, change.after.end) == (week(1), week(3), week(5))
    assert change.comparison.difference.with_interval == expected.with_interval


def test_a_marker_is_not_credited_with_an_older_change():
    study = agreement.read(weekly_ratings(dict.fromkeys("abc", [0.9] * 3 + [0.6] * 9)))
    change = around(Analysis(study, agreement.IntervalOptions()), Marker(week(7), "new tool"), [])
    assert (change.before.start, change.after.end) == (week(3), week(10))
    assert "within luck" in str(change)


@pytest.mark.parametrize(("day", "side"), [(week(0), "before"), (date(2030, 1, 1), "since")])
def test_a_marker_outside_the_work_says_so(day, side):
    analysis = Analysis(agreement.read(FRAME), agreement.IntervalOptions())
    assert f"no shared items {side} this marker" in str(around(analysis, Marker(day, "new tool"), []))
