"""The Trends page, on a dated file and on a project."""

import json

import pytest
from helpers import synthetic_ratings, synthetic_spans
from pages_driver import labelled, start, upload, visit, words
from weekly_skills import DECLINING, team, week, weekly_ratings

import agreement
from agreement.core.markers import Marker

FRAME = weekly_ratings(team(bo=DECLINING))


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def test_a_dated_file_opens_with_the_answer_and_draws_its_figures():
    app = visit(upload(start(), FRAME.to_csv(index=False)), "batches")
    expected = agreement.trend(agreement.read(FRAME))
    line, grid, classes = charts(app)
    band, dots = line["data"]
    assert f"**{expected.answer}**" in words(app)
    assert dots["y"] == list(expected.periods["value"])
    assert band["y"] == [*expected.periods["high"], *expected.periods["low"][::-1]]
    assert grid["layout"]["yaxis"]["ticktext"] == ["bo", "ana", "cy", "di"]
    assert [(frame["x0"], frame["y0"]) for frame in grid["layout"]["shapes"]] == [(3.5, -0.5)]
    assert len(classes["layout"]["annotations"]) == 3
    assert "In a project you can mark a date" in words(app)


def test_a_marker_is_added_drawn_compared_and_removed(tmp_path, monkeypatch):
    project = agreement.open_project("Moderation", tmp_path / "work.db")
    project.add(FRAME)
    project.set_target(0.7)
    monkeypatch.setenv("AGREEMENT_WORKSPACE_AT_START", str(tmp_path / "work.db"))
    app = visit(start(), "batches")
    assert "needs a name" in words(labelled(app.button, "Add marker").click().run())

    labelled(app.text_input, "What changed").set_value("<b>v3</b>")
    labelled(app.date_input, "First day").set_value(week(4))
    labelled(app.button, "Add marker").click().run()
    assert project.markers == (Marker(week(4), "<b>v3</b>"),)
    assert [one["text"] for one in charts(app)[0]["layout"]["annotations"]] == ["target 0.70", "&lt;b&gt;v3&lt;/b&gt;"]
    assert str(agreement.compare(project.study(end=week(3)), project.study(start=week(4)))) in words(app)

    labelled(app.button, "Remove").click().run()
    assert (project.markers, list(app.exception)) == ((), [])


@pytest.mark.parametrize(
    ("frame", "said"),
    [
        (synthetic_spans(0), "Each person's F1"),
        (synthetic_ratings(0, raters=2, labels=1), "No week has a figure"),
        (synthetic_ratings(0, items=200, raters=40, gaps=0.9, labels=30), "It shows 30 of 40 people"),
    ],
    ids=["spans", "one label", "a crowd"],
)
def test_other_sorts_of_work_have_a_trend(frame, said):
    weeks = frame["item"].factorize()[0] % 3
    dated = frame.assign(created_at=[week(int(number)) for number in weeks])
    assert said in words(visit(upload(start(), dated.to_csv(index=False)), "batches"))
