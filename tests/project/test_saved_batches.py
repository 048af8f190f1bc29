"""What is saved of a batch is what comes back."""

import sqlite3
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.saved_batches import _PIECE_BYTES, NO_BATCH, DeletedError
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.setup import Setup
from agreement.review.decisions import Decision

GOLD = (Source("gold.csv", b"item,label\n1,x\n"),)
TERMS = (Source("terms.toml", b"[agreement]\nat_least = 0.7\n"),)
SETTINGS = 'format_version = 1\nsampling = "all"\n'


def files_of(name, *sources):
    return Files(name, (), sources=sources or (Source(name, name.encode()),))


def added(batches, name, setup=None, **options):
    files = files_of(name)
    batches.add(files, setup or Setup(), **options)
    return files.fingerprint


def saved(batches, batch):
    return next(one for one in batches.listed() if one.id == batch)


def labels(database, batch, question="q"):
    return {item: one.label for item, one in SavedDecisions(database, batch, question).latest().items()}


def test_batches_are_listed_newest_first_with_their_times(batches):
    start = datetime.now(UTC)
    first, second = added(batches, "week 1"), added(batches, "example", synthetic=True)
    listed = batches.listed()
    assert [(one.id, one.name, one.synthetic, one.question, one.decisions) for one in listed] == [
        (second, "example", True, "", 0),
        (first, "week 1", False, "", 0),
    ]
    times = [datetime.fromisoformat(time) for one in reversed(listed) for time in (one.added, one.used)]
    assert [start, *times] == sorted([start, *times])
    assert times[-1] <= datetime.now(UTC)


def test_the_same_contents_are_one_batch_under_the_latest_name(batches, database):
    batch = added(batches, "week 1")
    SavedDecisions(database, batch, "q").record([Decision(item="1", label="x")])
    before, renamed = saved(batches, batch), Source("final.csv", b"week 1")
    batches.add(files_of("final", renamed), Setup())
    (after,) = batches.listed()
    assert (after.id, after.name, after.added, after.decisions) == (batch, "final", before.added, 1)
    assert batches.sources(batch) == (renamed,)


def test_files_come_back_whole_and_in_order(batches):
    sources = (Source("z.csv", b"\x00\xff"), Source("empty.csv", b""), Source("a.csv", b"1"), Source("a.csv", b"2"))
    files = files_of("several", *sources)
    batches.add(files, Setup(attachments={"gold": GOLD}))
    added(batches, "another")
    assert batches.sources(files.fingerprint) == sources


@pytest.mark.parametrize("size", [3, 4, 5, 8, 11])
def test_a_file_too_large_for_one_cell_comes_back_whole(batches, monkeypatch, size):
    monkeypatch.setattr("agreement.project.saved_batches._PIECE_BYTES", 4)
    files = files_of("large", Source("a.csv", bytes(range(size))), Source("b.csv", bytes(range(size, 0, -1))))
    batches.add(files, Setup())
    assert batches.sources(files.fingerprint) == files.sources


def test_a_piece_of_a_file_fits_in_a_cell(database):
    with database.transaction() as sql:
        assert 2**20 <= _PIECE_BYTES < sql.getlimit(sqlite3.SQLITE_LIMIT_LENGTH)


def test_each_batch_has_its_own_setup(batches):
    setup = Setup(SETTINGS, {"gold": GOLD, "terms": TERMS}, seed=7)
    plain, full = added(batches, "plain"), added(batches, "full", setup)
    assert [batches.setup(batch) for batch in (plain, full, NO_BATCH)] == [Setup(), setup, Setup()]


def test_an_attachment_can_be_replaced_or_taken_away(batches):
    other = added(batches, "other", Setup(attachments={"gold": GOLD}))
    batch = added(batches, "week", Setup(attachments={"gold": GOLD, "terms": TERMS}))
    changed = Setup(attachments={"terms": (Source("terms.toml", b""),)})
    batches.reconciled(batch, batches.setup(batch), changed)
    assert batches.setup(batch) == changed
    assert batches.setup(other).attachments == {"gold": GOLD}
    assert batches.sources(batch) == files_of("week").sources


def test_a_tab_that_changed_nothing_takes_in_the_others_change_and_writes_nothing(batches):
    batch = added(batches, "week")
    base = batches.setup(batch)
    assert batches.reconciled(batch, base, Setup(seed=1)) == (Setup(seed=1), False)
    before = saved(batches, batch)
    assert batches.reconciled(batch, base, base) == (Setup(seed=1), False)
    assert saved(batches, batch) == before


def test_changes_from_two_tabs_are_joined_and_the_first_wins_a_clash(batches):
    batch = added(batches, "week")
    base = batches.setup(batch)
    batches.reconciled(batch, base, Setup(seed=1))
    assert batches.reconciled(batch, base, Setup(SETTINGS)) == (Setup(SETTINGS, seed=1), False)
    both = Setup(SETTINGS, {"gold": GOLD}, seed=1)
    assert batches.reconciled(batch, base, Setup(attachments={"gold": GOLD}, seed=2)) == (both, True)
    assert batches.setup(batch) == both


def test_a_lone_tabs_settings_are_saved_as_written(batches):
    batch, own = added(batches, "week"), Setup(f"# mine\n{SETTINGS}")
    written, _ = batches.reconciled(batch, batches.setup(batch), own)
    assert written == batches.setup(batch) == own
    assert written.revision == batches.setup(batch).revision


def test_a_tab_notices_a_batch_that_was_deleted_and_added_again(batches):
    batch = added(batches, "week", Setup(seed=1))
    base = batches.setup(batch)
    batches.delete(batch)
    added(batches, "week", Setup(seed=2))
    assert batches.reconciled(batch, base, base) == (Setup(seed=2), False)


def test_use_is_marked_on_one_batch_and_remembers_the_question(batches):
    batch, other = added(batches, "week 1"), added(batches, "week 2")
    untouched = saved(batches, other)
    batches.mark_used(batch, "tone")
    batches.mark_used(batch)
    assert saved(batches, batch).question == "tone"
    assert saved(batches, batch).used > untouched.used
    assert saved(batches, other) == untouched
    assert [one.id for one in batches.listed()] == [other, batch]


def test_changing_a_setup_counts_as_use(batches):
    batch, other = added(batches, "week 1"), added(batches, "week 2")
    batches.reconciled(batch, batches.setup(batch), Setup(seed=1))
    assert saved(batches, batch).used > saved(batches, other).used


def test_each_decided_item_of_each_question_is_counted_once(batches, database):
    batch, other = added(batches, "week 1"), added(batches, "week 2")
    (first,), _ = SavedDecisions(database, batch, "q").record([Decision(item="1", label="x")])
    SavedDecisions(database, batch, "q").record([replace(first, replaces=first.number), Decision(item="2", label="x")])
    SavedDecisions(database, batch, "tone").record([Decision(item="1", label="x")])
    assert (saved(batches, batch).decisions, saved(batches, other).decisions) == (3, 0)


def test_deleting_takes_one_batch_with_all_that_it_holds(batches, database):
    batch, other = (added(batches, name, Setup(attachments={"gold": GOLD})) for name in ("week 1", "week 2"))
    for one in (batch, other):
        SavedDecisions(database, one, "q").record([Decision(item="1", label="x")])
    batches.delete(batch)
    assert [one.id for one in batches.listed()] == [other]
    assert (labels(database, batch), labels(database, other)) == ({}, {"1": "x"})
    for read in (batches.sources, batches.setup):
        with pytest.raises(DeletedError, match="deleted"):
            read(batch)


def test_terms_written_before_any_delivery_are_kept_but_not_listed(batches):
    setup = Setup(attachments={"terms": TERMS})
    batches.reconciled(NO_BATCH, batches.setup(NO_BATCH), setup)
    batches.delete(NO_BATCH)
    assert (batches.setup(NO_BATCH), batches.listed()) == (setup, [])


@pytest.mark.parametrize("prefix", ["", "a.csv: "])
def test_a_grown_batch_inherits_each_decision_with_its_history(batches, database, prefix):
    old, unrelated = added(batches, "week 1"), added(batches, "unrelated")
    SavedDecisions(database, unrelated, "q").record([Decision(item="9", label="x")])
    (first,), _ = SavedDecisions(database, old, "q").record([Decision(item="1", label="y")])
    second = Decision(item="1", label="x", reason="rule 2", time="2026-01-02T03:04:05Z", keyed_by="id")
    SavedDecisions(database, old, "q").record([replace(second, replaces=first.number)])
    SavedDecisions(database, old, "tone").record([Decision(item="2", label="calm")])

    new = added(batches, "weeks 1 and 2", grown_from=(old, prefix))
    (inherited,) = SavedDecisions(database, new, "q").latest().values()
    assert replace(inherited, number=0) == replace(second, item=f"{prefix}1")
    assert labels(database, new, "tone") == {f"{prefix}2": "calm"}
    SavedDecisions(database, new, "q").undo(inherited)
    assert (labels(database, new), labels(database, old)) == ({f"{prefix}1": "y"}, {"1": "x"})


@pytest.mark.parametrize("prefix", ["", "a.csv: "])
def test_inheriting_again_leaves_the_grown_batchs_own_decisions(batches, database, prefix):
    old, new = added(batches, "week 1"), added(batches, "weeks 1 and 2")
    SavedDecisions(database, new, "q").record([Decision(item=f"{prefix}1", label="own")])
    SavedDecisions(database, old, "q").record([Decision(item="1", label="old"), Decision(item="2", label="old")])
    SavedDecisions(database, old, "tone").record([Decision(item="1", label="old")])
    added(batches, "weeks 1 and 2", grown_from=(old, prefix))
    assert labels(database, new) == {f"{prefix}1": "own", f"{prefix}2": "old"}
    assert labels(database, new, "tone") == {f"{prefix}1": "old"}


def test_another_batch_inherits_nothing(batches, database):
    SavedDecisions(database, added(batches, "week 1"), "q").record([Decision(item="1", label="x")])
    assert labels(database, added(batches, "week 2")) == {}
