"""An item's latest decision counts, and nobody overwrites one that they have not seen."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from agreement.readers.files import Files
from agreement.readers.source import Source
from agreement.review.decisions import Ruling
from agreement.workspace.batches import DeletedError
from agreement.workspace.rulings import Rulings
from agreement.workspace.setup import Setup

WEEK_1, WEEK_2 = (Files(name, (), sources=(Source(name, name.encode()),)) for name in ("week 1", "week 2"))


@pytest.fixture
def rulings(batches, database):
    for files in (WEEK_1, WEEK_2):
        batches.add(files, Setup())
    return Rulings(database, WEEK_1.fingerprint, "q")


def decide(rulings, item, label, after=None):
    (stored,), _ = rulings.record([Ruling(item=item, label=label, replaces=after.number if after else 0)])
    return stored


def labels(rulings):
    return [(item, one.label) for item, one in rulings.latest().items()]


def test_a_decision_comes_back_as_it_was_made(rulings):
    made = Ruling(item="007", label="01", reason="rule 2", time="2026-01-02T03:04:05Z", keyed_by="id")
    (stored,), standing = rulings.record([made])
    assert (replace(stored, number=0), standing) == (made, [])
    assert rulings.latest() == {"007": stored}


def test_a_decision_without_a_time_gets_the_present_second_in_utc(rulings):
    start = datetime.now(UTC).replace(microsecond=0)
    stored = decide(rulings, "1", "x")
    assert start <= datetime.strptime(stored.time, "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=UTC) <= datetime.now(UTC)
    assert rulings.latest()["1"].time == stored.time


def test_the_latest_on_each_item_come_in_the_order_made(rulings):
    first = decide(rulings, "a", "x")
    decide(rulings, "c", "z")
    decide(rulings, "b", "y")
    decide(rulings, "a", "w", after=first)
    assert labels(rulings) == [("c", "z"), ("b", "y"), ("a", "w")]


def test_a_decision_made_without_seeing_the_latest_gives_way_alone(rulings):
    first = decide(rulings, "1", "x")
    second = decide(rulings, "1", "y", after=first)
    late = [Ruling(item="1", label="z", replaces=first.number), Ruling(item="2", label="z")]
    stored, standing = rulings.record(late)
    assert [one.item for one in stored] == ["2"]
    assert [(one.item, one.label, one.number) for one in standing] == [("1", "y", second.number)]
    assert labels(rulings) == [("1", "y"), ("2", "z")]


def test_questions_and_batches_do_not_share_decisions(rulings, database):
    others = [Rulings(database, WEEK_1.fingerprint, "tone"), Rulings(database, WEEK_2.fingerprint, "q")]
    for one, label in zip([rulings, *others], "xyz", strict=True):
        decide(one, "1", label)
    assert [labels(one) for one in (rulings, *others)] == [[("1", "x")], [("1", "y")], [("1", "z")]]


def test_undoing_restores_the_decision_before(rulings):
    first = decide(rulings, "1", "x")
    second, other, _ = decide(rulings, "1", "y", after=first), decide(rulings, "2", "y"), decide(rulings, "3", "z")
    assert rulings.undo(first) == 0
    assert rulings.undo(second, other) == 2
    assert labels(rulings) == [("1", "x"), ("3", "z")]


def test_undoing_twice_spares_a_decision_made_since(rulings):
    first = decide(rulings, "1", "x")
    assert [rulings.undo(first), rulings.undo(first)] == [1, 0]
    decide(rulings, "1", "y")
    assert (rulings.undo(first), labels(rulings)) == (0, [("1", "y")])


def test_deciding_counts_as_use_of_that_batch(rulings, batches):
    decide(rulings, "1", "x")
    used = {one.name: one.used for one in batches.listed()}
    assert used["week 1"] > used["week 2"]


def test_a_deleted_batch_takes_no_decision(rulings, batches):
    batches.delete(WEEK_1.fingerprint)
    with pytest.raises(DeletedError):
        decide(rulings, "1", "x")
