"""Decisions stored under garbled text are respelled, and no others are touched."""

import pytest

from agreement.readers.files import Files
from agreement.readers.options import ReadOptions
from agreement.readers.reading import Reading
from agreement.readers.source import Source
from agreement.review.decisions import Ruling
from agreement.workspace.repairs import repair_garbling
from agreement.workspace.rulings import Rulings
from agreement.workspace.setup import Setup

OTHER = Files("other", (), sources=(Source("other.csv", b"other"),))


def garbled(text):
    return text.encode().decode("windows-1252")


def stored(rulings):
    return [(one.item, one.label, one.keyed_by) for one in rulings.latest().values()]


@pytest.fixture
def reading(batches):
    files = Files.of_uploads([Source("week.csv", "Clé,who,✓ label\n→1,a,✓\n→1,b,✗\n2,a,✓\n2,b,✓\n".encode())])
    for one in (files, OTHER):
        batches.add(one, Setup())
    return Reading(files, ReadOptions(item="Clé", annotator="who", label="✓ label"))


@pytest.mark.parametrize("mark", ["", "\N{BYTE ORDER MARK}"])
def test_question_item_label_and_id_column_are_respelled_with_their_history(database, reading, mark):
    batch, column = reading.files.fingerprint, garbled(f"{mark}Clé").casefold()
    old = Rulings(database, batch, garbled(f"{mark}✓ label"))
    (first,), _ = old.record([Ruling(item=garbled("→1"), label=garbled("✓"), keyed_by=column)])
    old.record([Ruling(item=garbled("→1"), label=garbled("✗"), keyed_by=column, replaces=first.number)])

    rulings = Rulings(database, batch, "✓ label")
    repair_garbling(rulings, reading, "✓ label")
    assert (stored(rulings), stored(old)) == ([("→1", "✗", "clé")], [])
    rulings.undo(*rulings.latest().values())
    assert stored(rulings) == [("→1", "✓", "clé")]


def test_other_batches_questions_and_spellings_stay_as_they_are(database, reading):
    rulings = Rulings(database, reading.files.fingerprint, "✓ label")
    others = [Rulings(database, OTHER.fingerprint, name) for name in ("✓ label", garbled("✓ label"))]
    others.append(Rulings(database, reading.files.fingerprint, "qualité"))
    Rulings(database, reading.files.fingerprint, garbled("✓ label")).record(
        [Ruling(item="2", label="é", keyed_by="né")]
    )
    for one in (rulings, *others):
        one.record([Ruling(item=garbled("→1"), label=garbled("✓"))])

    repair_garbling(rulings, reading, "✓ label")
    assert stored(rulings) == [("2", "é", "né"), ("→1", "✓", "")]
    assert [stored(one) for one in others] == [[(garbled("→1"), garbled("✓"), "")]] * 3
