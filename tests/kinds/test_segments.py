"""Segments of time, against counting on a grid."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

import agreement
from agreement.kinds.units import for_a_median

COLUMNS = ["item", "annotator", "label", "start", "end"]
TICKS, TICKS_A_SECOND = 120, 4


def team(seed):
    """By item and annotator, segments in ticks that do not overlap."""
    rng, marks = np.random.default_rng(seed), {}
    for item in range(8):
        edges = np.sort(rng.choice(np.arange(1, TICKS // 6), 6, replace=False)) * 6
        for person in "abc":
            own = (edges + rng.integers(-2, 3, 6)).reshape(3, 2).tolist()
            marks[item, person] = [
                (*one, str(rng.choice(["talk", "talk", "song"]))) for one in own if rng.random() < 0.8
            ]
    return marks


def study_of(marks, **options):
    rows = [
        (*key, label, start / TICKS_A_SECOND, end / TICKS_A_SECOND)
        for key, own in marks.items()
        for start, end, label in own
    ]
    rows += [(*key, None, None, None) for key, own in marks.items() if not own]
    return agreement.read(
        pd.DataFrame(rows, columns=COLUMNS).assign(**{"recording length": TICKS / TICKS_A_SECOND}), **options
    )


def iou(one, other):
    ticks = [set(range(*mark[:2])) for mark in (one, other)]
    return len(ticks[0] & ticks[1]) / len(ticks[0] | ticks[1])


@pytest.mark.parametrize("threshold", [0.3, 0.5, 0.8])
@pytest.mark.parametrize("seed", range(4))
def test_every_figure_against_a_grid(seed, threshold):
    marks = team(seed)
    pairs = [(marks[item, one], marks[item, other]) for item in range(8) for one, other in combinations("abc", 2)]
    matches, labelled = [], 0
    for one, other in pairs:
        orders = set(permutations(other + [None] * len(one), len(one)))
        ways = [[(a, b) for a, b in zip(one, order, strict=True) if b and iou(a, b) >= threshold] for order in orders]
        labelled += max(sum(a[2] == b[2] for a, b in way) for way in ways)
        matches += max(ways, key=lambda way: (len(way), sum(iou(*pair) for pair in way)))
    grid = np.zeros((8, TICKS, 3), dtype=int)
    for (item, person), own in marks.items():
        for start, end, label in own:
            grid[item, start:end, "abc".index(person)] = 1 + (label == "song")
    expected = {
        "segment_f1": 2 * labelled / sum(len(one + other) for one, other in pairs),
        "mean_iou": np.mean([iou(*pair) for pair in matches]),
        "time_kappa": fleiss_kappa(aggregate_raters(grid.reshape(-1, 3))[0]),
        "median_boundary_offset": np.median([abs(a[side] - b[side]) for a, b in matches for side in (0, 1)])
        / TICKS_A_SECOND,
    }
    summary = agreement.summarize(study_of(marks, iou=threshold), resamples=100)
    assert {name: summary.coefficients[name].value for name in expected} == pytest.approx(expected)
    by_time = {one.label: one.estimate.value for one in summary.analysis.classes_by("time_kappa")}
    assert by_time["song"] == pytest.approx(fleiss_kappa(aggregate_raters(grid.reshape(-1, 3) == 2)[0]))


@pytest.mark.parametrize("size", [1, 2, 3, 10, 1001, 20_000])
def test_the_median_stays_exact(size):
    scores = np.random.default_rng(size).exponential(5, size)
    units = for_a_median(np.zeros(size, dtype=int), scores)
    assert np.median(units.ratings.kind.scores[units.ratings.label_codes]) == np.median(scores)
    assert len(units.ratings.labels) <= 200


def test_an_offset_of_many_seconds_keeps_its_interval():
    rng = np.random.default_rng(0)
    marks = {(item, one): [(start := int(rng.integers(1, 80)), start + 900, "x")] for item in range(40) for one in "ab"}
    offset = agreement.coefficient(study_of(marks), "median_boundary_offset")
    assert 1 < offset.low < offset.value < offset.high


@pytest.mark.parametrize(
    ("header", "spelled"),
    [
        ("start,end", "{:g}".format),
        ("onset,offset", "{:g}".format),
        ("Begin Time (s),End Time (s)", "{:.3f}".format),
        ("start_time,end_time", lambda time: f"00:{time // 60:02.0f}:{time % 60:06.3f}"),
        ("start_ms,end_ms", lambda time: f"{1000 * time:.0f}"),
        ("start,end", lambda time: f'"{time:.2f}"'.replace(".", ",")),
    ],
)
def test_times_as_tables_spell_them(header, spelled, save):
    marks = {key: own for key, own in team(0).items() if own}
    rows = [
        f"{item}.wav,{person},{spelled(start / 4)},{spelled(end / 4)},{label}"
        for (item, person), own in marks.items()
        for start, end, label in own
    ]
    study = agreement.read(save("\n".join([f"file,annotator,{header},label", *rows])))
    assert (
        agreement.coefficient(study, "segment_f1").value == agreement.coefficient(study_of(marks), "segment_f1").value
    )


def test_whole_seconds_need_the_scale_and_hours_of_work_are_no_segments(save):
    path = save("item,annotator,label,start,end\n1,a,x,1,9\n1,b,x,2,9\n")
    assert (agreement.read(path).scale, agreement.read(path, scale="segments").scale) == ("spans", "segments")
    rows = [
        f"{item},{one},x{item % 2},{9 + at}:{item:02}:00,{9 + at}:{item:02}:40"
        for item in range(9)
        for at, one in enumerate("ab")
    ]
    assert agreement.read(save("\n".join(["item,annotator,label,start_time,end_time", *rows]))).scale == "nominal"


@pytest.mark.parametrize(
    ("start", "end", "why"),
    [(5.5, 2.5, "ends before it starts"), (1.5, "soon", "is no time"), (1.5, "inf", "is no time")],
)
def test_a_damaged_answer_is_named_and_the_rest_are_measured(start, end, why, save):
    rows = [f"{item},{one},x,{1.5 + at / 10},4.5" for item in range(6) for at, one in enumerate("ab")]
    path = save("\n".join([",".join(COLUMNS), *rows, "bad,a,x,1.5,4.5", "bad,b,x,1.6,4.5", f"bad,b,x,{start},{end}"]))
    study = agreement.read(path)
    assert any("“bad” by “b”" in one and why in one for one in study.warnings)
    assert (study.excluded, study.n_shared_items, agreement.coefficient(study, "segment_f1").value) == (
        {"damaged": 1},
        6,
        1,
    )


def test_a_near_miss_is_a_difference_of_boundary():
    marks = {
        (0, "a"): [(1, 9, "x"), (21, 29, "x"), (41, 49, "x")],
        (0, "b"): [(6, 14, "x"), (21, 29, "y"), (61, 69, "x")],
    }
    summary = agreement.summarize(study_of(marks), resamples=100)
    assert summary.analysis.disagreements.fault_counts == {"missed": 2, "boundary": 1, "label": 1}


def test_a_transcript_is_compared_by_time_alone():
    marks = {
        (item, one): [(at + 1, 40, f"so then {one} said number {item} to me once more")]
        for item in range(30)
        for at, one in enumerate("ab")
    }
    study = study_of(marks)
    assert (agreement.coefficient(study, "segment_f1").value, "by time alone" in " ".join(study.warnings)) == (1, True)


def test_people_who_work_side_by_side_mark_no_segments(save):
    rows = [
        f"{item},{one},x{item % 2},10:{item:02}:0{at},10:{item:02}:4{at}"
        for item in range(9)
        for at, one in enumerate("ab")
    ]
    assert agreement.read(save("\n".join(["item,annotator,label,start_time,end_time", *rows]))).scale == "nominal"


def test_each_tier_of_a_table_is_a_question(save):
    # The same times, but in each other's tiers.
    marks = [("a", "gaze", 1.5), ("a", "hand", 5.5), ("b", "gaze", 5.6), ("b", "hand", 1.6)]
    rows = [
        f"r{item},{one},{tier},00:00:0{start + later},00:00:{start + later + 1:04.1f},x"
        for item in range(4)
        for one, tier, start in marks
        for later in (0, 2)
    ]
    header = "file,annotator,Tier,Begin Time - hh:mm:ss.ms,End Time - hh:mm:ss.ms,label"
    studies = agreement.read_questions(save("\n".join([header, *rows])))
    assert {name: agreement.coefficient(one, "segment_f1").value for name, one in studies.items()} == {
        "gaze": 0,
        "hand": 0,
    }


def test_a_name_in_two_spellings_loses_no_segment(save):
    rows = [
        "1,ana,x,0.5,1.5",
        "1,Ana,x,2.5,3.5",
        "1,ana,x,4.5,5.5",
        "1,bo,x,0.6,1.5",
        "1,bo,x,2.6,3.5",
        "1,bo,x,4.6,5.5",
    ]
    study = agreement.read(save("\n".join(["item,annotator,label,start,end", *rows])))
    assert (study.excluded, agreement.coefficient(study, "segment_f1").value) == ({}, 1)


def test_times_with_no_label_are_not_measured_as_labels(save):
    rows = [
        f"r{item}.wav,{one},{at}.{item + len(one)},{at + 1}.{len(one)}"
        for item in range(5)
        for one in ("ana", "bo")
        for at in (0, 3, 6)
    ]
    with pytest.raises(agreement.InputError, match="no column holds their label"):
        agreement.read_questions(save("\n".join(["file,annotator,start,end", *rows])))
