"""The file itself: its schema, its version, and transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from agreement.core.errors import InputError
from agreement.ingest.sources.source import Source

_APPLICATION_ID = 0x41677265  # "Agre"
_PATIENCE_SECONDS = 30
# One list of statements for each version, to be run on the version before. Released ones never change.
_MIGRATIONS = (
    (
        """CREATE TABLE batches (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, synthetic INTEGER NOT NULL, added TEXT NOT NULL,
            used TEXT NOT NULL, question TEXT NOT NULL DEFAULT '', settings TEXT NOT NULL DEFAULT '',
            seed INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE files (
            batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, role TEXT NOT NULL, position INTEGER NOT NULL,
            piece INTEGER NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, UNIQUE (batch, role, position, piece))""",
        """CREATE TABLE decisions (
            number INTEGER PRIMARY KEY AUTOINCREMENT, batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
            question TEXT NOT NULL, item TEXT NOT NULL, label TEXT NOT NULL, reason TEXT NOT NULL,
            time TEXT NOT NULL, keyed_by TEXT NOT NULL)""",
        "CREATE INDEX decisions_by_item ON decisions (batch, question, item)",
        # It holds the terms that are written before any delivery.
        "INSERT INTO batches (id, name, synthetic, added, used) VALUES ('', '', 0, '', '')",
    ),
    (
        # `basis` is a digest of the votes and the content that the item had when it was decided.
        "ALTER TABLE decisions ADD COLUMN decided_by TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE decisions ADD COLUMN basis TEXT NOT NULL DEFAULT ''",
        # A project has a row in `batches` too, which holds its settings, gold, terms and decisions.
        """CREATE TABLE projects (
            id TEXT PRIMARY KEY REFERENCES batches ON DELETE CASCADE, name_key TEXT NOT NULL UNIQUE, target REAL,
            edition INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE exports (
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE, id TEXT NOT NULL, name TEXT NOT NULL,
            date TEXT NOT NULL, vendor TEXT NOT NULL, added TEXT NOT NULL, facts TEXT NOT NULL,
            answers BLOB NOT NULL, items BLOB NOT NULL, PRIMARY KEY (project, id))""",
        """CREATE TABLE markers (
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE, date TEXT NOT NULL, name TEXT NOT NULL,
            PRIMARY KEY (project, date, name))""",
        "CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """CREATE TABLE vendor_terms (
            project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE, vendor_key TEXT NOT NULL,
            question TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (project, vendor_key))""",
        # Once a delivery is accepted or rejected, it keeps the question, settings, terms and gold of that verdict.
        """CREATE TABLE deliveries (
            project TEXT NOT NULL, export TEXT NOT NULL, seed INTEGER NOT NULL, question TEXT NOT NULL DEFAULT '',
            settings TEXT NOT NULL DEFAULT '', PRIMARY KEY (project, export),
            FOREIGN KEY (project, export) REFERENCES exports ON DELETE CASCADE)""",
        """CREATE TABLE delivery_files (
            project TEXT NOT NULL, export TEXT NOT NULL, role TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL,
            FOREIGN KEY (project, export) REFERENCES deliveries ON DELETE CASCADE)""",
        """CREATE TABLE verdicts (
            project TEXT NOT NULL, export TEXT NOT NULL, time TEXT NOT NULL, basis TEXT NOT NULL,
            verdict TEXT NOT NULL, record TEXT NOT NULL,
            FOREIGN KEY (project, export) REFERENCES deliveries ON DELETE CASCADE)""",
    ),
    (
        "ALTER TABLE decisions ADD COLUMN rule TEXT NOT NULL DEFAULT ''",
        # Each rule as it was first published, under its pair of labels.
        """CREATE TABLE published_rules (
            project TEXT NOT NULL, date TEXT NOT NULL, name TEXT NOT NULL, question TEXT NOT NULL,
            first TEXT NOT NULL, second TEXT NOT NULL, rule TEXT NOT NULL,
            FOREIGN KEY (project, date, name) REFERENCES markers ON DELETE CASCADE)""",
        """CREATE TABLE promoted (
            batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, question TEXT NOT NULL, item TEXT NOT NULL,
            PRIMARY KEY (batch, question, item))""",
        # Who has been shown an item's answer. The person '' is everyone.
        """CREATE TABLE shown (
            batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, question TEXT NOT NULL, item TEXT NOT NULL,
            person TEXT NOT NULL, PRIMARY KEY (batch, question, item, person))""",
        # A quiz is known by the time at which it was made. The person '' is whoever takes it in a tool.
        """CREATE TABLE quiz_items (
            batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, question TEXT NOT NULL, item TEXT NOT NULL,
            quiz TEXT NOT NULL, person TEXT NOT NULL, PRIMARY KEY (batch, question, item, quiz, person))""",
        """CREATE TABLE quiz_answers (
            batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, question TEXT NOT NULL, item TEXT NOT NULL,
            quiz TEXT NOT NULL, person TEXT NOT NULL, label TEXT NOT NULL,
            PRIMARY KEY (batch, question, item, person))""",
        # The filled sheet of an audit of the final labels.
        """CREATE TABLE label_audits (
            batch TEXT NOT NULL REFERENCES batches ON DELETE CASCADE, question TEXT NOT NULL, name TEXT NOT NULL,
            data BLOB NOT NULL, PRIMARY KEY (batch, question))""",
    ),
    (
        # The live project that a project's one export is pulled from. `project.connections` explains the columns.
        """CREATE TABLE connections (
            project TEXT PRIMARY KEY, export TEXT NOT NULL, tool TEXT NOT NULL, address TEXT NOT NULL,
            remote TEXT NOT NULL, writer INTEGER NOT NULL, is_named INTEGER NOT NULL, pulled TEXT NOT NULL,
            declared TEXT NOT NULL, bookmark TEXT NOT NULL, snapshot BLOB NOT NULL,
            FOREIGN KEY (project, export) REFERENCES exports ON DELETE CASCADE)""",
    ),
)
SCHEMA_VERSION = len(_MIGRATIONS)


class StorageError(InputError):
    """The workspace cannot be opened, read or written. Nothing in it has changed."""


def usual_path() -> Path:
    return platformdirs.user_data_path("agreement", appauthor=False) / "workspace.sqlite"


def workspace_path(given: Path | None) -> Path:
    """A folder stands for the workspace in it."""
    path = given.expanduser() if given else usual_path()
    return path / usual_path().name if path.is_dir() else path


def _copy_aside(path: Path, version: int) -> None:
    """The copy gets its name only once it is whole. The caller holds the lock that keeps writers out."""
    kept = path.with_name(f"{path.name}.version-{version}")
    partial = kept.with_name(f"{kept.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    # Closing a plain handle on the file would release SQLite's lock on it, so SQLite makes the copy.
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as copy:
        source.backup(copy)
    partial.replace(kept)


class Database:
    """Without a path it lives in memory: empty, for one visitor, or as a `copy` of a file's bytes."""

    def __init__(self, path: Path | None, copy: Source | None = None) -> None:
        self.path, self._lock = path, threading.RLock()
        self._name = copy.name if copy else f"The workspace {path or 'in memory'}"
        with self._explained():
            if path and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            # Each run of a page has a thread of its own.
            self._connection = sqlite3.connect(
                path or ":memory:", _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
            if copy and copy.data:
                self._connection.deserialize(copy.data)
            for setting in ("foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY"):
                self._connection.execute(f"PRAGMA {setting}")
            if self._version() < SCHEMA_VERSION:
                self._migrate()

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[sqlite3.Connection]:
        """One that begins within another is a part of it."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                # A newer Agreement may have upgraded the file since it was opened.
                self._version()
                yield self._connection

    def to_bytes(self) -> bytes:
        with self._lock, self._explained():
            return self._connection.serialize()

    def close(self) -> None:
        self._connection.close()

    def _version(self) -> int:
        version, maker, tables = self._connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if maker != _APPLICATION_ID and (maker or tables or version):
            raise StorageError(f"{self._name} is some other program's database. It is untouched; choose another path.")
        if version > SCHEMA_VERSION:
            raise StorageError(
                f"{self._name} was saved by a newer Agreement (version {version}; this one reads up to "
                f"{SCHEMA_VERSION}). It is untouched. Upgrade, or choose another with --workspace."
            )
        return int(version)

    def _migrate(self) -> None:
        # So that deleting a batch gives its space back. It takes effect only on a new file.
        if not self._version():
            self._connection.execute("PRAGMA auto_vacuum = FULL")
        with self.transaction() as sql:
            if self.path and 0 < self._version() < SCHEMA_VERSION:
                _copy_aside(self.path, self._version())
            for statements in _MIGRATIONS[self._version() :]:
                for statement in statements:
                    sql.execute(statement)
            sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            sql.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"{self._name} cannot be used: {cause}.") from error
