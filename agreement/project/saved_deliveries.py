"""The vendors' terms, and each delivery's audit and verdicts, in the workspace."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from agreement.acceptance.record import Record
from agreement.acceptance.terms import Terms, load_terms
from agreement.core.caching import cached_property
from agreement.ingest.sources.source import Source
from agreement.ingest.values.labels import spelling_key
from agreement.project.saved_batches import DeletedError, now

_RECORD = TypeAdapter(Record)


@dataclass(frozen=True)
class Grounds:
    """What a delivery is judged by. An empty `question` means the only one. `settings` is a settings file's text."""

    terms_file: Source
    question: str
    settings: str
    gold: tuple[Source, ...]

    @cached_property
    def terms(self) -> Terms:
        return load_terms(self.terms_file)


@dataclass(frozen=True)
class SavedVerdict:
    """`basis` is a digest of all that it rests on. `time` is in ISO form."""

    time: str
    basis: str
    record: Record


@dataclass(frozen=True)
class SavedDelivery:
    """It has `grounds` of its own from its first acceptance or rejection on. Its verdicts are in order of time."""

    seed: int | None = None
    sheet: Source | None = None
    grounds: Grounds | None = None
    verdicts: Sequence[SavedVerdict] = field(default_factory=tuple)


def read_vendor_terms(sql: sqlite3.Connection, project: str) -> dict[str, tuple[Source, str]]:
    """The terms and the question that they are for, by the `spelling_key` of the vendor's name."""
    rows = sql.execute("SELECT vendor_key, name, data, question FROM vendor_terms WHERE project = ?", [project])
    return {vendor: (Source(name, data), question) for vendor, name, data, question in rows}


def write_vendor_terms(sql: sqlite3.Connection, project: str, vendor: str, terms: Source, question: str) -> None:
    row = [project, spelling_key(vendor), question, terms.name, terms.data]
    sql.execute("INSERT OR REPLACE INTO vendor_terms VALUES (?, ?, ?, ?, ?)", row)


def read_deliveries(sql: sqlite3.Connection, project: str) -> dict[str, SavedDelivery]:
    """By the id of the export."""
    files: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for export, role, name, data in sql.execute(
        "SELECT export, role, name, data FROM delivery_files WHERE project = ? ORDER BY rowid", [project]
    ):
        files[export, role].append(Source(name, data))
    verdicts: dict[str, list[SavedVerdict]] = defaultdict(list)
    for export, time, basis, record in sql.execute(
        "SELECT export, time, basis, record FROM verdicts WHERE project = ? ORDER BY rowid", [project]
    ):
        verdicts[export].append(SavedVerdict(time, basis, _RECORD.validate_json(record)))
    found = {}
    for export, seed, question, settings in sql.execute(
        "SELECT export, seed, question, settings FROM deliveries WHERE project = ?", [project]
    ):
        terms, sheet = (next(iter(files[export, role]), None) for role in ("terms", "sheet"))
        grounds = Grounds(terms, question, settings, tuple(files[export, "gold"])) if terms else None
        found[export] = SavedDelivery(seed, sheet, grounds, verdicts[export])
    return found


def write_seed(sql: sqlite3.Connection, project: str, export: str, seed: int) -> None:
    """It makes the delivery's row, which the other writes need."""
    if not sql.execute("SELECT 1 FROM exports WHERE project = ? AND id = ?", [project, export]).fetchone():
        raise DeletedError("delivery")
    sql.execute(
        "INSERT INTO deliveries (project, export, seed) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET seed = ?3",
        [project, export, seed],
    )


def write_sheet(sql: sqlite3.Connection, project: str, export: str, sheet: Source | None) -> None:
    _write_files(sql, project, export, "sheet", [sheet] if sheet else [])


def write_grounds(sql: sqlite3.Connection, project: str, export: str, grounds: Grounds | None) -> None:
    own = [grounds.question, grounds.settings] if grounds else ["", ""]
    sql.execute(
        "UPDATE deliveries SET question = ?, settings = ? WHERE project = ? AND export = ?", [*own, project, export]
    )
    _write_files(sql, project, export, "terms", [grounds.terms_file] if grounds else [])
    _write_files(sql, project, export, "gold", grounds.gold if grounds else [])


def write_verdict(sql: sqlite3.Connection, project: str, export: str, basis: str, record: Record) -> None:
    """An acceptance or a rejection is never deleted. An inconclusive verdict gives way to the next one."""
    sql.execute("DELETE FROM verdicts WHERE project = ? AND export = ? AND verdict = 'inconclusive'", [project, export])
    row = [project, export, now(), basis, record.verdict, _RECORD.dump_json(record).decode()]
    sql.execute("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?)", row)


def _write_files(sql: sqlite3.Connection, project: str, export: str, role: str, sources: Sequence[Source]) -> None:
    sql.execute("DELETE FROM delivery_files WHERE project = ? AND export = ? AND role = ?", [project, export, role])
    sql.executemany(
        "INSERT INTO delivery_files VALUES (?, ?, ?, ?, ?)",
        [[project, export, role, source.name, source.data] for source in sources],
    )
