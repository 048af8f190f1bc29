"""The figures from an engine's sums equal those from the same rows in memory."""

import numpy as np
import pandas as pd
import pytest
from engines import synthetic

import agreement
from agreement.core.period import Period, during
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.databases import Address, open_table
from agreement.measures.classes import class_table
from agreement.report.sentences import against_gold
from agreement.review.disagreements import Disagreements
from agreement.warehouse import rows
from agreement.warehouse.analysis import TableAnalysis
from agreement.warehouse.reading import TableReading

EXACT = {"atol": 1e-9, "rtol": 0, "check_dtype": False, "check_index_type": False}
DESIGNS = {
    "gaps": ({}, {}),
    "balanced": ({"sizes": (3, 3)}, {}),
    "two labels": ({"labels": 2}, {}),
    "a pair": ({"people": 2, "sizes": (1, 2)}, {}),
    "an ordered pair": ({"people": 2, "sizes": (2, 2)}, {"order": range(7)}),
    "ordinal": ({"labels": 5}, {"scale": "ordinal"}),
    "everyone scores everything": ({"people": 4, "sizes": (4, 4)}, {"scale": "interval"}),
    "continuous": ({"labels": 600, "sizes": (3, 3)}, {"scale": "ratio"}),
}


def assert_same(found, expected):
    for name in ("n_items", "n_shared_items", "n_ratings", "annotators", "labels", "excluded", "filters"):
        assert getattr(found.study, name) == getattr(expected.study, name), name
    assert not found.study.items.size  # it was added up, and not fetched
    assert (found.headline.name, found.headline_reason) == (expected.headline.name, expected.headline_reason)
    assert set(expected.coefficients) - set(found.coefficients) <= {"light_kappa"} | set(found.not_applicable)
    for name, one in found.coefficients.items():
        for part in ("value", "observed", "chance", "standard_error", "items"):
            wanted = getattr(expected.coefficients[name], part)
            assert getattr(one, part) == pytest.approx(wanted, abs=1e-9, nan_ok=True), (name, part)
    classes = (class_table(one.classes).drop(columns=["low", "high"]) for one in (found, expected))
    pd.testing.assert_frame_equal(*classes, **EXACT)
    people = (one.per_annotator.drop(columns=["low", "high", "flags"]).sort_index() for one in (found, expected))
    pd.testing.assert_frame_equal(*people, **EXACT)
    pd.testing.assert_frame_equal(*(one.analysis.shown_confusion.to_frame() for one in (found, expected)))
    assert found.analysis.disagreements.n_disputed == expected.analysis.disagreements.n_disputed


def both(engine, frame, **options):
    return agreement.summarize(engine.table(frame), **options), agreement.summarize(agreement.read(frame, **options))


@pytest.mark.parametrize("design", DESIGNS)
def test_every_figure(design, engine):
    shape, options = DESIGNS[design]
    found, expected = both(engine, synthetic(len(design), **shape), **options)
    assert_same(found, expected)
    for name, one in found.coefficients.items():
        wanted = expected.coefficients[name]
        assert one.high - one.low == pytest.approx(wanted.high - wanted.low, rel=0.3, nan_ok=True), name
    widths = [(one.per_annotator["high"] - one.per_annotator["low"]).sort_index() for one in (found, expected)]
    is_exact = design in ("two labels", "an ordered pair")
    assert (widths[0] / widths[1]).between(*((1 - 1e-6, 1 + 1e-6) if is_exact else (0.95, 1.2))).all()


@pytest.mark.parametrize("seed", range(4))
def test_random_designs_in_several_slices(seed, engine, monkeypatch):
    monkeypatch.setattr(rows, "ROWS_IN_A_SLICE", 400)
    rng = np.random.default_rng(seed)
    frame = synthetic(seed, 150, int(rng.integers(3, 30)), int(rng.integers(3, 40)), (1, int(rng.integers(3, 9))))
    assert_same(*both(engine, frame, scale=("nominal", "ordinal", "interval")[seed % 3]))


def untidy(dated):
    frame, rng = synthetic(1, dated=dated), np.random.default_rng(1)
    frame["label"] = frame["label"].map({"1": "cat", "2": "dog", "3": 'it\'s \\ "odd" %s', "4": "bird"})
    again = frame.sample(60, random_state=0).assign(label=rng.choice(["cat", "dog"], 60))
    # A label that only a replaced answer has must not stay on the scale.
    replaced = frame.head(1).assign(label="fish")
    if dated:
        again["created_at"] += pd.to_timedelta(rng.choice([-9, 9], 60), "D")
        replaced["created_at"] -= pd.Timedelta(days=30)
    frame = pd.concat([replaced, frame, again], ignore_index=True)
    slips = [("label", " Cat"), ("label", None), ("label", ""), ("label", "NA"), ("item", None), ("item", " ")]
    slips += [
        ("item", " item 200\u3000"),
        ("item", "item\xa0201"),
        ("annotator", None),
        ("annotator", "Person 1"),
        ("annotator", "consensus"),
    ]
    for place, (column, cell) in enumerate(slips):
        frame.loc[[20 + place, 120 + place], column] = cell
    return frame


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"repeats": "first", "na_is_missing": True, "rename_annotators": {"person 2": "person 3"}},
        {
            "rename_labels": {"bird": "dog"},
            "drop_annotators": ["person 0"],
            "blank_label": "none",
            "models": "person 5",
        },
    ],
)
def test_the_same_rules(options, engine):
    found, expected = both(engine, untidy(dated=True), **options)
    assert_same(found, expected)
    assert set(expected.study.notes) <= set(found.study.notes)
    assert set(expected.study.warnings) == set(found.study.warnings)
    values = [{rule: one.value for rule, one in each.headline_by_repeats.items()} for each in (found, expected)]
    assert values[0] == pytest.approx(values[1], abs=1e-9)


def test_repeats_without_times(engine):
    found, expected = both(engine, untidy(dated=False))
    assert found.study.excluded == expected.study.excluded
    assert any(("lowest in the table" if engine.name == "duckdb" else "by lot") in one for one in found.study.warnings)
    if engine.name == "duckdb":
        assert_same(found, expected)


def test_a_small_table_says_how_it_settles_repeats_without_times(engine):
    frame = synthetic(12).head(60)
    found = agreement.summarize(engine.table(pd.concat([frame, frame.head(9).assign(label="1")], ignore_index=True)))
    assert any(("lowest in the file" if engine.name == "duckdb" else "by lot") in one for one in found.study.warnings)


def test_a_blank_column_of_times_hides_no_other(engine):
    later = synthetic(9).assign(created_at="2026-03-02T10:00:00Z", updated_at=" ")
    earlier = later.head(300).assign(label="1", created_at="2026-03-01T10:00:00Z")
    found, expected = both(engine, pd.concat([later, earlier], ignore_index=True))
    assert_same(found, expected)
    assert expected.headline.value == agreement.summarize(agreement.read(later)).headline.value


def test_a_time_of_only_spaces_is_a_blank(engine):
    frame = synthetic(9).assign(created_at="2026-03-02T10:00:00Z")
    frame.loc[::10, "created_at"] = " "
    found, expected = both(engine, frame)
    assert found.study.ratings.time_range
    assert found.study.warnings == expected.study.warnings


def test_repeats_within_one_second(engine):
    later = synthetic(9).assign(created_at=1_735_689_600_900)
    earlier = later.head(300).assign(label="1", created_at=1_735_689_600_100)
    assert_same(*both(engine, pd.concat([later, earlier], ignore_index=True)))


def test_columns_are_guessed_as_in_a_file(engine):
    frame = synthetic(10, sizes=(3, 3))
    if engine.name == "duckdb":  # the others have no first rows
        assert_same(*both(engine, frame.rename(columns={"item": "text"}).reset_index(names="id")))
    with pytest.raises(agreement.InputError, match="several questions"):
        agreement.summarize(
            engine.table(frame.rename(columns={"label": "rating"}).assign(answer=frame["label"][::-1].to_numpy()))
        )


def test_a_few_labels_among_many_blanks(engine):
    frame = synthetic(11, items=1500)
    frame.loc[20:, "label"] = None
    assert_same(*both(engine, frame))


def test_typed_columns_and_an_id_of_two(engine):
    frame = synthetic(2)
    number = frame["item"].str[5:].astype(int)
    typed = pd.DataFrame({"doc": number // 7, "line": number % 7, "worker": frame["annotator"].str[7:].astype(int)})
    typed["score"] = frame["label"].astype(float).mask(number % 50 == 0) / 2
    assert_same(*both(engine, typed, item="doc,line", scale="interval"))
    flags = pd.DataFrame({"item": number, "annotator": frame["annotator"], "label": frame["label"] > "2"})
    assert_same(*both(engine, flags))


def test_each_question_is_added_up_alone(engine):
    frame = pd.concat([synthetic(3).assign(question="tone"), synthetic(4).assign(question="topic")], ignore_index=True)
    found, expected = both(engine, frame, question="Topic")
    assert_same(found, expected)
    assert found.analysis.disagreements.most_split(3) == expected.analysis.disagreements.most_split(3)
    with pytest.raises(agreement.InputError, match="several questions"):
        agreement.summarize(engine.table(frame))


def test_a_period(engine):
    frame = untidy(dated=True)
    frame.loc[frame["item"] == "item 100", "created_at"] = None
    found = agreement.summarize(engine.table(frame), start="2025-02-01", end="2025-02-20")
    expected = agreement.summarize(during(agreement.read(frame), Period.of("2025-02-01", "2025-02-20")))
    assert_same(found, expected)
    assert found.headline_by_repeats["first"].value == pytest.approx(expected.headline_by_repeats["first"].value)
    assert "1 item with no date" in found.study.filters[0]


@pytest.mark.parametrize(("has_repeats", "scale"), [(False, "ordinal"), (True, "nominal")])
def test_what_is_fetched_of_a_pair_within_a_period(has_repeats, scale, engine):
    frame = untidy(dated=True) if has_repeats else synthetic(14, dated=True)
    period, pair = Period.of("2025-02-01", "2025-02-20"), ["person 1", "person 4"]
    whole = agreement.summarize(engine.table(frame), scale=scale).analysis
    found = TableAnalysis(whole.question.during(period).by(pair), whole.options)
    expected = agreement.summarize(during(agreement.read(frame, scale=scale), period).select(annotators=pair)).analysis
    assert found.disagreements.most_split(30) == expected.disagreements.most_split(30)
    pd.testing.assert_frame_equal(*(one.confusion_of(*pair).to_frame() for one in (found, expected)))
    trends = (one.timeline("week").periods.drop(columns=["low", "high"]) for one in (found, expected))
    pd.testing.assert_frame_equal(*trends, **EXACT)


@pytest.mark.parametrize(
    ("by", "scale", "written"),
    [
        ("week", "nominal", lambda times: times),
        ("month", "ordinal", lambda times: times.dt.tz_convert("Asia/Tokyo").map(pd.Timestamp.isoformat)),
        ("week", "interval", lambda times: times.dt.as_unit("ms").astype("int64")),
    ],
)
def test_the_trend(by, scale, written, engine):
    frame = synthetic(5, dated=True)
    # Only two people work at first, so those periods have another coefficient.
    frame = frame[(frame["created_at"] > "2025-02-03") | (frame["annotator"] < "person 2")]
    frame = frame.assign(created_at=written(frame["created_at"]))
    found, expected = (
        agreement.trend(engine.table(frame), by, scale=scale),
        agreement.trend(agreement.read(frame, scale=scale), by),
    )
    assert expected.periods["coefficient"].nunique() > 1 or scale == "interval"
    for name in ("periods", "per_class", "per_annotator"):
        tables = (getattr(one, name).drop(columns=["low", "high"]) for one in (found, expected))
        pd.testing.assert_frame_equal(*tables, **EXACT)


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_what_is_fetched_on_demand(scale, engine):
    frame = synthetic(6)
    frame["text"] = "About " + frame["item"]
    found, expected = (one.analysis for one in both(engine, frame, scale=scale))
    assert found.disagreements.most_split(30) == expected.disagreements.most_split(30)
    for people in (("person 1",), ("person 1", "person 4")):
        pd.testing.assert_frame_equal(*(one.confusion_of(*people).to_frame() for one in (found, expected)))
    cell = found.most_disputed([("1", "person 1"), ("2", None)])
    in_the_cell = expected.confusion_of("person 1").items_in("1", "2")
    assert list(cell.items) == list(expected.study.items[in_the_cell])
    assert Disagreements(cell).split == pytest.approx(expected.disagreements.split[in_the_cell])


def test_whatever_rests_on_the_sample_says_so(engine):
    frame = synthetic(7, items=300, people=3, sizes=(3, 3))
    frame.loc[frame["annotator"] == "person 0", "label"] = "1"
    table = engine.table(frame.assign(gold="1"))
    summary, again = agreement.summarize(table), agreement.summarize(table)
    sample = summary.analysis.sample.study
    assert sample.ratings.size_range == (3, 3)
    assert list(sample.items) == list(again.analysis.sample.study.items)
    note = f"a random {sample.n_items} of the 300 items"
    assert note in next(one.evidence for one in summary.findings if one.code == "one_label_annotator")
    assert note in summary.analysis.causes.sampling
    assert note in against_gold(summary.analysis.graded)
    with pytest.raises(agreement.InputError, match="stay in the database"):
        summary.study.to_frame()


def test_a_small_table_is_its_own_sample(engine):
    found, expected = both(engine, synthetic(8, items=30))
    assert (found.coefficients, found.findings) == (expected.coefficients, expected.findings)


def test_what_comes_back_does_not_grow_with_the_rows(engine):
    returned = []
    for items in (5000, 20_000):
        item, seat = np.divmod(np.arange(items * 3), 3)
        labels = np.random.default_rng(0).integers(2, size=len(item))
        url, name = engine.store(pd.DataFrame({"item": item, "annotator": (item + seat) % 5, "label": labels}))
        source = open_table(Address.of(url), name)
        assert TableReading(source, ReadOptions()).study("label").n_items == items
        returned.append(source.bytes_returned)
    assert returned[1] < 1.05 * returned[0]


@pytest.mark.parametrize("spelling", [" {}", "{} ", "{}\t", "\n{}", "{}\u2003", None, ""])
def test_the_only_untidy_id_is_found(spelling, engine):
    frame = synthetic(13, sizes=(3, 3))
    frame.loc[frame.index[-1], "item"] = spelling and spelling.format(frame["item"].iloc[-1])
    assert_same(*both(engine, frame))
