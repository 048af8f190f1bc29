"""Decisions in a project that gains and loses exports."""

import pandas as pd
import pytest
from helpers import reading_of, synthetic_ratings, synthetic_spans

import agreement
from agreement.core.period import Period
from agreement.review.basis import Change, needing_another_look, with_basis
from agreement.review.decisions import Decision

WEEK = synthetic_ratings(0, items=20).assign(text=lambda frame: "The text of " + frame["item"])


@pytest.fixture
def project(tmp_path, save):
    project = agreement.open_project("tickets", tmp_path / "workspace.sqlite")
    decisions = save("item,label,decided_by\ni1,2,Ana\ni2,3,Bo\ni3,1,\n", "decisions.csv")
    project.add(save(WEEK.to_csv(index=False), "week 1.csv"), date="2026-03-02", decisions=decisions)
    return project


def add(project, save, frame):
    project.add(save(frame.to_csv(index=False), "week 2.csv"), date="2026-03-09")


def flagged(project, period=None):
    reading = project.reading(period=period)
    return needing_another_look(reading, "label", project.decisions(reading, "label"))


def test_a_cumulative_export_flags_only_what_it_changes(project, save):
    later = pd.concat([WEEK, WEEK.query("item == 'i1' and annotator == 'r0'").assign(annotator="r9")])
    later = later.replace({"text": {"The text of i2": "Another text"}})
    add(project, save, pd.concat([later, later.assign(item=later["item"] + "b")]).sample(frac=1, random_state=0))
    assert flagged(project) == {"i1": Change(new_votes=1), "i2": Change(content_changed=True)}
    in_force = project.decisions(project.reading(), "label")
    assert [(one.label, one.decided_by) for one in in_force.values()] == [("2", "Ana"), ("3", "Bo"), ("1", "")]
    project.remove("week 2.csv")
    assert flagged(project) == {}


def test_a_vote_that_a_later_export_alters_is_flagged(project, save, command):
    row = WEEK.query("item == 'i3' and annotator == 'r0'")
    add(project, save, row.assign(label="1" if row["label"].item() != "1" else "2"))
    assert flagged(project) == {"i3": Change(new_votes=1, lost_votes=1)}
    _, labels, notes = command("consensus", "--project", "tickets", "--workspace", project.database.path)
    assert "i3,1,decided" in labels
    assert "changed since: 1 decision" in notes


def test_a_period_flags_nothing(project, save):
    add(project, save, WEEK.assign(item=WEEK["item"] + "b"))
    assert flagged(project, Period.of(None, "2026-03-05")) == {}


@pytest.mark.parametrize(
    "frame",
    [
        WEEK.assign(response_a="Yes.", response_b="No."),
        WEEK.replace({"label": {"4": "1; 2"}}),
        WEEK.pivot(index="item", columns="annotator", values="label").add_prefix("rate").reset_index(),
        WEEK.groupby("item")["label"].agg(list).rename("labels").reset_index(),
        synthetic_spans(0, items=8),
    ],
    ids=["rival answers", "sets", "a column each", "unnamed votes", "spans"],
)
def test_keeping_a_batch_in_a_project_flags_nothing(frame, save, tmp_path):
    alone, project = reading_of(frame), agreement.open_project("kept", tmp_path / "workspace.sqlite")
    (question,) = alone.questions
    made = with_basis([Decision(item=item, label="1") for item in alone.study(question).items], alone, question)
    project.add(save(frame.to_csv(index=False)))
    assert with_basis(made, project.reading(), question) == made
