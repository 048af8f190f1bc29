"""An item's latest decision counts, and nobody overwrites one that they have not seen."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.saved_batches import DeletedError
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.setup import Setup
from agreement.review.decisions import Decision

WEEK_1, WEEK_2 = (Files(name, (), sources=(Source(name, name.encode()),)) for name in ("week 1", "week 2"))


@pytest.fixture
def decisions(batches, database):
    for files in (WEEK_1, WEEK_2):
        batches.add(files, Setup())
    return SavedDecisions(database, WEEK_1.fingerprint, "q")


def decide(decisions, item, label, after=None):
    (stored,), _ = decisions.record([Decision(item=item, label=label, replaces=after.number if after else 0)])
    return stored


def labels(decisions):
    return [(item, one.label) for item, one in decisions.latest().items()]


def test_a_decision_comes_back_as_it_was_made(decisions):
    made = Decision(item="007", label="01", reason="rule 2", time="2026-01-02T03:04:05Z", keyed_by="id")
    (stored,), standing = decisions.record([made])
    assert (replace(stored, number=0), standing) == (made, [])
    assert decisions.latest() == {"007": stored}


def test_a_decision_without_a_time_gets_the_present_second_in_utc(decisions):
    start = datetime.now(UTC).replace(microsecond=0)
    stored = decide(decisions, "1", "x")
    assert start <= datetime.strptime(stored.time, "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=UTC) <= datetime.now(UTC)
    assert decisions.latest()["1"].time == stored.time


def test_the_latest_on_each_item_come_in_the_order_made(decisions):
    first = decide(decisions, "a", "x")
    decide(decisions, "c", "z")
    decide(decisions, "b", "y")
    decide(decisions, "a", "w", after=first)
    assert labels(decisions) == [("c", "z"), ("b", "y"), ("a", "w")]


def test_a_decision_made_without_seeing_the_latest_gives_way_alone(decisions):
    first = decide(decisions, "1", "x")
    second = decide(decisions, "1", "y", after=first)
    late = [Decision(item="1", label="z", replaces=first.number), Decision(item="2", label="z")]
    stored, standing = decisions.record(late)
    assert [one.item for one in stored] == ["2"]
    assert [(one.item, one.label, one.number) for one in standing] == [("1", "y", second.number)]
    assert labels(decisions) == [("1", "y"), ("2", "z")]


def test_questions_and_batches_do_not_share_decisions(decisions, database):
    others = [SavedDecisions(database, WEEK_1.fingerprint, "tone"), SavedDecisions(database, WEEK_2.fingerprint, "q")]
    for one, label in zip([decisions, *others], "xyz", strict=True):
        decide(one, "1", label)
    assert [labels(one) for one in (decisions, *others)] == [[("1", "x")], [("1", "y")], [("1", "z")]]


def test_undoing_restores_the_decision_before(decisions):
    first = decide(decisions, "1", "x")
    second, other, _ = (
        decide(decisions, "1", "y", after=first),
        decide(decisions, "2", "y"),
        decide(decisions, "3", "z"),
    )
    assert decisions.undo(first) == 0
    assert decisions.undo(second, other) == 2
    assert labels(decisions) == [("1", "x"), ("3", "z")]


def test_undoing_twice_spares_a_decision_made_since(decisions):
    first = decide(decisions, "1", "x")
    assert [decisions.undo(first), decisions.undo(first)] == [1, 0]
    decide(decisions, "1", "y")
    assert (decisions.undo(first), labels(decisions)) == (0, [("1", "y")])


def test_deciding_counts_as_use_of_that_batch(decisions, batches):
    decide(decisions, "1", "x")
    used = {one.name: one.used for one in batches.listed()}
    assert used["week 1"] > used["week 2"]


def test_a_deleted_batch_takes_no_decision(decisions, batches):
    batches.delete(WEEK_1.fingerprint)
    with pytest.raises(DeletedError):
        decide(decisions, "1", "x")
