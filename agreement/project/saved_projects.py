"""The projects' rows in the workspace. Each change is one transaction."""

import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from pydantic import TypeAdapter

from agreement.core.errors import InputError
from agreement.core.markers import Marker
from agreement.core.phrases import quote
from agreement.ingest.sources.source import Source
from agreement.ingest.values.labels import spelling_key
from agreement.project.database import Database
from agreement.project.exports import Facts, SavedExport
from agreement.project.holdings import Holdings
from agreement.project.pool import Pool
from agreement.project.saved_batches import POOLS, DeletedError, now, read_files, write_files

_FACTS = TypeAdapter(Facts)
_LONGEST_NAME = 100


@dataclass(frozen=True)
class SavedProject:
    """`edition` changes with its exports, and `revision` with its settings. `used` is a time in ISO form."""

    id: str
    name: str
    synthetic: bool
    used: str
    question: str
    target: float | None
    edition: int
    revision: int


def tidy_name(name: str, noun: str) -> str:
    tidy = " ".join(name.split())
    if not 0 < len(tidy) <= _LONGEST_NAME:
        raise InputError(f"A {noun} needs a name of 1 to {_LONGEST_NAME} characters.")
    return tidy.encode(errors="replace").decode()


def saved_projects(database: Database) -> list[SavedProject]:
    """In the order of their names."""
    with database.transaction(writes=False) as sql:
        rows = sql.execute(
            """SELECT id, name, synthetic, used, question, target, edition, revision
            FROM projects JOIN batches USING (id) ORDER BY name_key"""
        )
        return [SavedProject(id, name, bool(synthetic), *rest) for id, name, synthetic, *rest in rows]


def named(database: Database, name: str) -> SavedProject | None:
    return next((one for one in saved_projects(database) if spelling_key(one.name) == spelling_key(name)), None)


def new_id() -> str:
    return f"project-{secrets.token_hex(6)}"


def create(sql: sqlite3.Connection, project: str, name: str, *, synthetic: bool = False) -> None:
    _refuse_taken(sql, name, project)
    sql.execute(
        "INSERT INTO batches (id, name, synthetic, added, used) VALUES (?, ?, ?, ?, ?)",
        [project, name, synthetic, now(), now()],
    )
    sql.execute("INSERT INTO projects (id, name_key) VALUES (?, ?)", [project, spelling_key(name)])


def rename(sql: sqlite3.Connection, project: str, name: str) -> None:
    _refuse_taken(sql, name, project)
    sql.execute("UPDATE batches SET name = ? WHERE id = ?", [name, project])
    sql.execute("UPDATE projects SET name_key = ? WHERE id = ?", [spelling_key(name), project])


def _refuse_taken(sql: sqlite3.Connection, name: str, project: str) -> None:
    if sql.execute("SELECT 1 FROM projects WHERE name_key = ? AND id != ?", [spelling_key(name), project]).fetchone():
        raise InputError(f"There is a project called {quote(name)} already. Choose another name.")


def edition_of(sql: sqlite3.Connection, project: str) -> int:
    if (row := sql.execute("SELECT edition FROM projects WHERE id = ?", [project]).fetchone()) is None:
        raise DeletedError("project")
    return int(row[0])


def read_exports(sql: sqlite3.Connection, project: str) -> tuple[SavedExport, ...]:
    """In order of time."""
    rows = sql.execute(
        "SELECT id, name, date, vendor, added, facts, answers, items FROM exports WHERE project = ?", [project]
    )
    exports = (
        SavedExport(
            id=id,
            name=name,
            date=date.fromisoformat(day),
            vendor=vendor,
            added=added,
            facts=_FACTS.validate_json(facts),
            answers=answers,
            items=items,
        )
        for id, name, day, vendor, added, facts, answers, items in rows
    )
    return tuple(sorted(exports, key=lambda one: one.place_in_time))


def read_holdings(sql: sqlite3.Connection, project: str) -> Holdings:
    edition = edition_of(sql, project)
    if not (exports := read_exports(sql, project)):
        return Holdings(edition=edition)
    answers, items = (Pool.of_bytes(source.data) for source in read_files(sql, project, POOLS))
    return Holdings(exports, answers, items, edition)


def pools_of(holdings: Holdings) -> list[Source]:
    """Compressing them takes time, so it is done before the transaction."""
    if not holdings.exports:
        return []
    return [Source("answers.arrows", holdings.answers.to_bytes()), Source("items.arrows", holdings.items.to_bytes())]


def write_holdings(sql: sqlite3.Connection, project: str, holdings: Holdings, pools: Sequence[Source]) -> int:
    """Gives the new edition. The rows of exports that stay are updated in place, since others may refer to them."""
    write_files(sql, project, POOLS, pools)
    stored = {id for (id,) in sql.execute("SELECT id FROM exports WHERE project = ?", [project])}
    gone = stored - {one.id for one in holdings.exports}
    sql.executemany("DELETE FROM exports WHERE project = ? AND id = ?", [[project, id] for id in gone])
    for one in holdings.exports:
        about = [one.name, one.date.isoformat(), one.vendor, one.added, _FACTS.dump_json(one.facts).decode()]
        sql.execute(
            """INSERT INTO exports (project, id, name, date, vendor, added, facts, answers, items)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET answers = excluded.answers, items = excluded.items""",
            [project, one.id, *about, one.answers, one.items],
        )
    sql.execute("UPDATE projects SET edition = edition + 1 WHERE id = ?", [project])
    sql.execute("UPDATE batches SET used = ? WHERE id = ?", [now(), project])
    return edition_of(sql, project)


def write_date_and_vendor(sql: sqlite3.Connection, project: str, export: SavedExport) -> None:
    row = [export.date.isoformat(), export.vendor, project, export.id]
    sql.execute("UPDATE exports SET date = ?, vendor = ? WHERE project = ? AND id = ?", row)
    sql.execute("UPDATE projects SET edition = edition + 1 WHERE id = ?", [project])


def read_markers(sql: sqlite3.Connection, project: str) -> tuple[Marker, ...]:
    rows = sql.execute("SELECT date, name FROM markers WHERE project = ? ORDER BY date, name", [project])
    return tuple(Marker(date.fromisoformat(day), name) for day, name in rows)


def read_published_rules(sql: sqlite3.Connection, project: str, question: str) -> list[tuple[Marker, str, str, str]]:
    """Each with its marker and its two labels, the latest marker first."""
    rows = sql.execute(
        """SELECT date, name, first, second, rule FROM published_rules WHERE project = ? AND question = ?
        ORDER BY date DESC, rowid""",
        [project, question],
    )
    return [(Marker(date.fromisoformat(day), name), first, second, rule) for day, name, first, second, rule in rows]


def write_published_rules(
    sql: sqlite3.Connection, project: str, question: str, marker: Marker, rules: Sequence[tuple[str, str, str]]
) -> None:
    rows = [(project, str(marker.date), marker.name, question, *rule) for rule in rules]
    sql.executemany("INSERT INTO published_rules VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
