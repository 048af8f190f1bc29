"""The saved batches: their files, and their setups."""

import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import groupby

from agreement.core.errors import InputError
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.database import Database
from agreement.project.saved_calibration import copy_calibration
from agreement.project.setup import Setup, merged

NO_BATCH = ""
_EXPORT, _GUESS = "export", "guessed mapping"
# A project's two pools.
POOLS = "pools"
# SQLite holds at most a gigabyte in a cell.
_PIECE_BYTES = 2**26
# A reviewer's opinion is a row among the decisions, with this in place of a basis. It never counts as one.
OPINION = "opinion"


class DeletedError(InputError):
    def __init__(self, noun: str = "batch") -> None:
        super().__init__(f"That {noun} has been deleted in another tab.")


@dataclass(frozen=True)
class SavedBatch:
    """The times are in ISO form. `question` is the one last looked at."""

    id: str
    name: str
    synthetic: bool
    added: str
    used: str
    question: str
    decisions: int


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class Batches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def listed(self) -> list[SavedBatch]:
        """The last added first."""
        with self._database.transaction(writes=False) as sql:
            rows = sql.execute(
                """SELECT id, name, synthetic, added, used, question,
                (SELECT count(*) FROM (SELECT DISTINCT question, item FROM decisions WHERE batch = id AND basis != ?))
                FROM batches WHERE id != ? AND id NOT IN (SELECT id FROM projects) ORDER BY added DESC""",
                [OPINION, NO_BATCH],
            )
            return [SavedBatch(id, name, bool(synthetic), *rest) for id, name, synthetic, *rest in rows]

    def add(
        self, files: Files, setup: Setup, *, synthetic: bool = False, grown_from: tuple[str, str] | None = None
    ) -> Setup:
        """The same contents are the same batch, which keeps its decisions.

        One that has grown inherits them: `grown_from` is the earlier batch, and what now stands before its item ids.
        """
        batch, (old, prefix) = files.fingerprint, grown_from or (None, "")
        with self._database.transaction() as sql:
            sql.execute(
                "INSERT OR IGNORE INTO batches (id, name, synthetic, added, used) VALUES (?, ?, ?, ?, '')",
                [batch, files.name, synthetic, now()],
            )
            sql.execute("UPDATE batches SET name = ?, used = ? WHERE id = ?", [files.name, now(), batch])
            write_files(sql, batch, _EXPORT, files.sources)
            sql.execute(
                """INSERT INTO decisions (batch, question, item, label, reason, time, keyed_by, decided_by, basis, rule)
                SELECT :new, question, :prefix || item, label, reason, time, keyed_by, decided_by, basis, rule
                FROM decisions WHERE batch = :old
                AND (question, :prefix || item) NOT IN (SELECT question, item FROM decisions WHERE batch = :new)
                ORDER BY number""",
                {"new": batch, "old": old, "prefix": prefix},
            )
            if old:
                copy_calibration(sql, old, batch, lambda question, item: (question, prefix + item))
            return write_setup(sql, batch, read_setup(sql, batch), setup)

    def setup(self, batch: str) -> Setup:
        with self._database.transaction(writes=False) as sql:
            return read_setup(sql, batch)

    def sources(self, batch: str) -> tuple[Source, ...]:
        with self._database.transaction(writes=False) as sql:
            revision_of(sql, batch)
            return read_files(sql, batch, _EXPORT)

    def first_guess(self, batch: str, chosen: str, guessed: str) -> str:
        """The mapping that was first guessed under the `chosen` one. If none was, `guessed` is kept for next time."""
        with self._database.transaction() as sql:
            revision_of(sql, batch)
            kept = [source.data.decode() for source in read_files(sql, batch, _GUESS)]
            if kept[:1] == [chosen]:
                return kept[1]
            pair = [Source("chosen.toml", chosen.encode()), Source("guessed.toml", guessed.encode())]
            write_files(sql, batch, _GUESS, pair)
            return guessed

    def reconciled(self, batch: str, base: Setup, own: Setup) -> tuple[Setup, bool]:
        """Saves a tab's changes to `base`. Gives what is then saved, and whether one gave way to another tab's."""
        with self._database.transaction(writes=own != base) as sql:
            saved = base if revision_of(sql, batch) == base.revision else read_setup(sql, batch)
            if own == base:
                return saved, False
            both, clash = (own, False) if saved == base else merged(base, saved, own)
            return write_setup(sql, batch, saved, both), clash

    def mark_used(self, batch: str, question: str | None = None) -> None:
        with self._database.transaction() as sql:
            sql.execute(
                "UPDATE batches SET used = ?, question = coalesce(?, question) WHERE id = ?", [now(), question, batch]
            )

    def delete(self, batch: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM batches WHERE id = ? AND id != ?", [batch, NO_BATCH])


def revision_of(sql: sqlite3.Connection, batch: str) -> int:
    row = sql.execute("SELECT revision FROM batches WHERE id = ?", [batch]).fetchone()
    if row is None:
        raise DeletedError
    return int(row[0])


def read_setup(sql: sqlite3.Connection, batch: str) -> Setup:
    revision = revision_of(sql, batch)
    settings, seed = sql.execute("SELECT settings, seed FROM batches WHERE id = ?", [batch]).fetchone()
    roles = sql.execute(
        "SELECT DISTINCT role FROM files WHERE batch = ? AND role NOT IN (?, ?, ?)", [batch, _EXPORT, _GUESS, POOLS]
    ).fetchall()
    return Setup(settings, {role: read_files(sql, batch, role) for (role,) in roles}, seed, revision)


def write_setup(sql: sqlite3.Connection, batch: str, old: Setup, new: Setup) -> Setup:
    for role in {*old.attachments, *new.attachments}:
        if old.attachments.get(role) != new.attachments.get(role):
            write_files(sql, batch, role, new.attachments.get(role, ()))
    # A count would repeat itself in a batch that is deleted and added again.
    revision = secrets.randbits(62)
    sql.execute(
        "UPDATE batches SET settings = ?, seed = ?, revision = ?, used = ? WHERE id = ?",
        [new.settings, new.seed, revision, now(), batch],
    )
    return replace(new, revision=revision)


def read_files(sql: sqlite3.Connection, batch: str, role: str) -> tuple[Source, ...]:
    pieces = sql.execute(
        "SELECT position, name, data FROM files WHERE batch = ? AND role = ? ORDER BY position, piece", [batch, role]
    )
    return tuple(
        Source(name, b"".join(row[2] for row in rows)) for (_, name), rows in groupby(pieces, lambda row: row[:2])
    )


def write_files(sql: sqlite3.Connection, batch: str, role: str, sources: Sequence[Source]) -> None:
    sql.execute("DELETE FROM files WHERE batch = ? AND role = ?", [batch, role])
    sql.executemany(
        "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)",
        (
            (batch, role, position, piece, source.name, memoryview(source.data)[start : start + _PIECE_BYTES])
            for position, source in enumerate(sources)
            for piece, start in enumerate(range(0, len(source.data) or 1, _PIECE_BYTES))
        ),
    )
