"""Lasting changes over weeks are found, dated and put on the right person, and nothing else is."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from sklearn.metrics import cohen_kappa_score
from weekly_skills import DECLINING, STEADY, team, week, weekly_ratings

import agreement
from agreement.review.trends import weeks
from agreement.review.trends.turns import Turns, Weekly
from benchmarks.weekly_drift import TEAMS, trials

TEAM_FALL = [1] * 4 + [0.65] * 4


def trend_in(frame):
    return agreement.trend(agreement.read(frame), resamples=100)


def changes_in(frame):
    return [(one.code, one.annotators, one.since) for one in trend_in(frame).findings]


@pytest.mark.parametrize("per_item", [2, 3, 4])
@pytest.mark.parametrize("onset", [2, 4, 6])
def test_a_decline_is_dated_and_no_colleague_is_blamed(per_item, onset):
    skills = team(bo=[0.8] * onset + [0.25] * (8 - onset))
    frame = weekly_ratings(skills, items=500, per_item=per_item, seed=onset)
    assert changes_in(frame) == [("annotator_drift", ("bo",), week(onset))]


def test_the_finding_gives_the_date_and_the_persons_kappa_on_each_side():
    frame = weekly_ratings(team(bo=DECLINING), items=500, per_item=2)
    (finding,) = trend_in(frame).findings
    pairs = frame[frame["annotator"] == "bo"].merge(frame[frame["annotator"] != "bo"], on=["item", "created_at"])
    before, after = (side for _, side in pairs.groupby(pairs["created_at"] >= str(week(4))))
    first, second = (cohen_kappa_score(side["label_x"], side["label_y"]) for side in (before, after))
    assert f"worse since the week of {week(4)}" in finding.title
    assert f"fell from {first:.2f} to {second:.2f}, on {len(before):,} shared items" in finding.evidence


def test_the_report_has_the_same_finding_and_does_not_call_the_person_weak_too():
    study = agreement.read(weekly_ratings(team(bo=DECLINING), items=300))
    about_people = tuple(one for one in agreement.summarize(study, resamples=100).findings if one.annotators)
    assert about_people == agreement.trend(study, "month", resamples=100).findings
    assert [one.code for one in about_people] == ["annotator_drift"]


def test_times_within_a_week_change_nothing():
    frame = weekly_ratings(team(bo=DECLINING))
    hours = pd.to_timedelta(np.random.default_rng(0).integers(0, 168, len(frame)), unit="h")
    timed = frame.assign(created_at=pd.to_datetime(frame["created_at"]) + hours)
    assert trend_in(timed).findings == trend_in(frame).findings != ()


def test_two_people_who_decline_each_get_their_own_date():
    frame = weekly_ratings(team(bo=DECLINING, ed=[0.8] * 6 + [0.3] * 2, fay=STEADY), items=500)
    assert sorted(changes_in(frame)) == [("annotator_drift", ("bo",), week(4)), ("annotator_drift", ("ed",), week(6))]


def test_close_partners_are_not_blamed_with_the_one_who_declined():
    """Each of eight works with only their two neighbours, so half of their comparisons may be with that person."""
    frames = []
    for seed, pair in enumerate(zip("abcdefgh", "bcdefgha", strict=True)):
        frame = weekly_ratings({name: DECLINING if name == "b" else STEADY for name in pair}, seed=seed, items=200)
        frames.append(frame.assign(item=pair[0] + frame["item"]))
    assert changes_in(pd.concat(frames)) == [("annotator_drift", ("b",), week(4))]


def test_a_recovery_replaces_the_fall_before_it():
    skills = {name: [0.8] * 12 for name in ("ana", "cy", "di")} | {"bo": [0.8] * 2 + [0.3] * 6 + [0.8] * 4}
    (finding,) = trend_in(weekly_ratings(skills, items=400)).findings
    assert (finding.annotators, finding.since) == (("bo",), week(8))
    assert "better" in finding.title


def test_a_fall_in_everyone_is_the_teams():
    assert changes_in(weekly_ratings(team(), items=400, ease=TEAM_FALL)) == [("team_drift", (), week(4))]


def test_a_fall_in_whoever_checks_everyone_is_not_simply_put_on_the_team():
    frames = (
        weekly_ratings({"lead": DECLINING, name: STEADY}, seed=seed).assign(
            item=lambda one, name=name: name + one["item"]
        )
        for seed, name in enumerate(("ana", "bo", "cy"))
    )
    (finding,) = trend_in(pd.concat(frames)).findings
    assert "involves “lead”, so it may be one person's change" in finding.evidence


@pytest.mark.parametrize(
    ("skills", "options", "remark"),
    [
        (team(), {"ease": [1, 0.8, 1.1, 0.9, 1.1, 0.8, 1, 0.9]}, "No lasting change"),
        (team(), {"ease": [1.1, 0.95, 1.1, 1, 0.8, 0.95, 0.75, 0.9]}, "Weeks differ too much"),
        (team(bo=[0.35] * 8), {}, "No lasting change"),
        (team(bo=[0.8] * 4 + [None] * 4, ed=[None] * 4 + [0.2] * 4), {}, "who did the work"),
    ],
    ids=["uneven weeks", "a doubtful fall", "always weak", "a weak newcomer"],
)
def test_what_is_no_change_in_anyones_work_is_no_finding(skills, options, remark):
    result = trend_in(weekly_ratings(skills, items=600, **options))
    assert result.findings == ()
    assert remark in result.answer


@pytest.mark.parametrize(("ease", "expected"), [(0.87, []), (0.6, [("team_drift", (), week(2))])])
def test_of_three_weeks_one_may_be_somewhat_harder(ease, expected):
    frame = weekly_ratings(dict.fromkeys("abcd", [0.8] * 3), items=[1500, 1500, 1000], ease=[1, 1, ease])
    assert changes_in(frame) == expected


def test_someone_who_is_moved_to_harder_items_has_not_declined():
    others = dict.fromkeys("efghijklmnopqrstuvwxyz", STEADY)
    usual = weekly_ratings(team(bo=[0.8] * 4 + [None] * 4, **others), items=2000)
    hard = weekly_ratings(team(**others), seed=1, items=2000, ease=[0.6] * 8)
    theirs = hard["item"].isin(hard.loc[hard["annotator"] == "bo", "item"]) & (hard["created_at"] >= str(week(4)))
    frame = pd.concat([usual, hard[theirs].assign(item="hard " + hard["item"])])
    assert [change for change in changes_in(frame) if change[1]] == []


def test_a_backlog_in_the_first_export_does_not_hide_the_weeks_after_it():
    frame = weekly_ratings(team(bo=DECLINING), items=[3000] + [250] * 7)
    assert changes_in(frame) == [("annotator_drift", ("bo",), week(4))]


def test_someone_who_worked_a_single_week_is_searched_within_it():
    frame = weekly_ratings(team(ed=[None] * 3 + [0.9] + [None] * 4), items=400)
    is_late = (frame["annotator"] == "ed") & (frame["item"].str[3:].astype(int) >= 200)
    frame.loc[is_late, "label"] = np.random.default_rng(0).permutation(frame.loc[is_late, "label"].to_numpy())
    (finding,) = trend_in(frame).findings
    assert finding.title == "The work of “ed” got worse partway through"


def test_the_weights_are_those_of_generalised_least_squares():
    within, between = weeks._weights(7)
    for size in range(2, 8):
        pairs = list(combinations(range(size), 2))
        in_common = np.array([[len({*one} & {*other}) for other in pairs] for one in pairs])
        covariance = np.choose(in_common, [weeks._APART, weeks._SHARING, 1])
        has_the_first = np.array([0 in pair for pair in pairs])
        distances = np.random.default_rng(size).random(len(pairs))
        own, mean = distances[has_the_first].mean(), distances.mean()
        score = within[size] * (own - mean) + between[size] * 2 / size * mean
        assert score == pytest.approx(has_the_first @ np.linalg.solve(covariance, distances))


def test_the_p_value_of_the_search_holds_on_pure_noise():
    rng = np.random.default_rng(0)
    weights = rng.uniform(1, 4, (20_000, 8))
    turns = Turns(Weekly(rng.normal(size=weights.shape) / np.sqrt(weights), weights, np.full(weights.shape, 50.0)))
    assert 0.03 < (turns.p_values(ndtr(-np.abs(turns.z))) < 0.05).mean() <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("name", ["4 in threes", "8 in threes, 150 each"])
def test_the_published_rates_hold(name):
    assert trials(TEAMS[name], None, 300, seed=3)["any"].mean() <= 0.05
    declines = trials(TEAMS[name], "step", 150, seed=3)
    assert declines["found"].mean() >= 0.9
    assert declines["wrong person"].mean() <= 0.05
