"""A project as one file: a workspace that holds only that project, followed by the SHA-256 of those bytes."""

import hashlib
import itertools
import secrets
import sqlite3
from contextlib import closing

from agreement.core.errors import InputError
from agreement.ingest.sources.live import WRITERS
from agreement.ingest.sources.source import Source
from agreement.project import saved_projects
from agreement.project.database import Database
from agreement.project.projects import Project, all_projects
from agreement.project.saved_batches import read_setup

ENDING = ".agreement"
_SQLITE = b"SQLite format 3"
_DIGEST_BYTES = 32
# The columns that say whose a row is, in every table but the two that `saved_projects.create` fills.
_OWNERS = ("project", "batch")


def archive_of(project: Project) -> bytes:
    project.require()
    with closing(Database(None)) as archive:
        _copy(project, archive, project.id, project.name)
        data = archive.to_bytes()
    return data + hashlib.sha256(data).digest()


def import_archive(
    workspace: Database, source: Source, name: str | None = None, *, numbers_taken_names: bool = False
) -> Project:
    """All of it arrives or none. It gets a new id, so it can stand beside the project that it is a copy of."""
    if not source.data.startswith(_SQLITE):
        raise InputError(f"{source.name} is not an exported project. Those have names that end in {ENDING}.")
    # SQLite keeps no checksums, so a changed byte could pass for another label.
    data, digest = source.data[:-_DIGEST_BYTES], source.data[-_DIGEST_BYTES:]
    if hashlib.sha256(data).digest() != digest:
        raise InputError(
            f"{source.name} is damaged or is not an exported project, and nothing was imported. "
            "Export the project again."
        )
    with closing(Database(None, Source(source.name, data))) as archive:
        found = all_projects(archive)
        if len(found) != 1:
            raise InputError(
                f"{source.name} holds {len(found)} projects. Export the one that you want, and import that."
            )
        (project,) = found
        name = saved_projects.tidy_name(project.name if name is None else name, "project")
        if numbers_taken_names:
            name = _free_name(workspace, name)
        _copy(project, workspace, saved_projects.new_id(), name)
    return Project(workspace, name)


def _free_name(workspace: Database, name: str) -> str:
    candidates = itertools.chain([name], (f"{name[:90]} ({number})" for number in itertools.count(2)))
    return next(one for one in candidates if saved_projects.named(workspace, one) is None)


def _copy(project: Project, target: Database, new_id: str, name: str) -> None:
    with project.database.transaction(writes=False) as old, target.transaction() as new:
        saved, setup = project.saved, read_setup(old, project.id)
        assert saved
        saved_projects.create(new, new_id, name, synthetic=saved.synthetic)
        new.execute(
            "UPDATE batches SET question = ?, settings = ?, seed = ? WHERE id = ?",
            [saved.question, setup.settings, setup.seed, new_id],
        )
        new.execute("UPDATE projects SET target = ?, edition = 1 WHERE id = ?", [saved.target, new_id])
        for table, owner, columns in _owned_tables(new):
            listed = ", ".join(columns)
            rows = old.execute(
                f"SELECT ?, {listed} FROM {table} WHERE {owner} = ? ORDER BY rowid", [new_id, project.id]
            )
            new.executemany(f"INSERT INTO {table} ({owner}, {listed}) VALUES (?{', ?' * len(columns)})", rows)
        # An address in someone else's file must not be sent this user's token.
        # Nor may a copy's push undo what the original has sent since, so it signs as another writer.
        new.execute(
            "UPDATE connections SET is_named = 0, writer = ? WHERE project = ?", [secrets.randbelow(WRITERS), new_id]
        )


def _owned_tables(sql: sqlite3.Connection) -> list[tuple[str, str, list[str]]]:
    """Each with its owner's column and the others. The names are from our own schema, never from the file."""
    found = []
    for (table,) in sql.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid").fetchall():
        columns = [name for (name,) in sql.execute("SELECT name FROM pragma_table_info(?)", [table])]
        if owner := next((name for name in columns if name in _OWNERS), None):
            # Decisions are numbered afresh, in the same order.
            found.append((table, owner, [name for name in columns if name not in (owner, "number")]))
    return found
