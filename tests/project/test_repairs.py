"""Decisions stored under garbled text are respelled, and no others are touched."""

import pytest

from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source
from agreement.project.repairs import repair_garbling
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.setup import Setup
from agreement.review.decisions import Decision

OTHER = Files("other", (), sources=(Source("other.csv", b"other"),))


def garbled(text):
    return text.encode().decode("windows-1252")


def stored(decisions):
    return [(one.item, one.label, one.keyed_by) for one in decisions.latest().values()]


@pytest.fixture
def reading(batches):
    files = Files.of_uploads([Source("week.csv", "Clé,who,✓ label\n→1,a,✓\n→1,b,✗\n2,a,✓\n2,b,✓\n".encode())])
    for one in (files, OTHER):
        batches.add(one, Setup())
    return Reading(files, ReadOptions(item="Clé", annotator="who", label="✓ label"))


@pytest.mark.parametrize("mark", ["", "\N{BYTE ORDER MARK}"])
def test_question_item_label_and_id_column_are_respelled_with_their_history(database, reading, mark):
    batch, column = reading.files.fingerprint, garbled(f"{mark}Clé").casefold()
    old = SavedDecisions(database, batch, garbled(f"{mark}✓ label"))
    (first,), _ = old.record([Decision(item=garbled("→1"), label=garbled("✓"), keyed_by=column)])
    old.record([Decision(item=garbled("→1"), label=garbled("✗"), keyed_by=column, replaces=first.number)])

    decisions = SavedDecisions(database, batch, "✓ label")
    repair_garbling(decisions, reading, "✓ label")
    assert (stored(decisions), stored(old)) == ([("→1", "✗", "clé")], [])
    decisions.undo(*decisions.latest().values())
    assert stored(decisions) == [("→1", "✓", "clé")]


def test_other_batches_questions_and_spellings_stay_as_they_are(database, reading):
    decisions = SavedDecisions(database, reading.files.fingerprint, "✓ label")
    others = [SavedDecisions(database, OTHER.fingerprint, name) for name in ("✓ label", garbled("✓ label"))]
    others.append(SavedDecisions(database, reading.files.fingerprint, "qualité"))
    SavedDecisions(database, reading.files.fingerprint, garbled("✓ label")).record(
        [Decision(item="2", label="é", keyed_by="né")]
    )
    for one in (decisions, *others):
        one.record([Decision(item=garbled("→1"), label=garbled("✓"))])

    repair_garbling(decisions, reading, "✓ label")
    assert stored(decisions) == [("2", "é", "né"), ("→1", "✓", "")]
    assert [stored(one) for one in others] == [[(garbled("→1"), garbled("✓"), "")]] * 3
