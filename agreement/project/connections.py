"""A project's tie to the live project that it is pulled from, as the workspace keeps it. It holds no token."""

import sqlite3
import zlib
from dataclasses import dataclass
from datetime import datetime

from agreement.ingest.sources.addresses import server_address
from agreement.ingest.sources.live import Snapshot
from agreement.ingest.sources.live_tools import Tool, tool_named


@dataclass(frozen=True)
class Remote:
    """One project of one server."""

    tool: Tool
    address: str
    id: str

    def __str__(self) -> str:
        return f"project {self.id} of {self.tool.title} at {self.address}"


@dataclass(frozen=True, kw_only=True)
class Connection:
    remote: Remote
    # It marks what this project writes to the server.
    writer: int
    # False in an imported project, until its new owner has named the address.
    is_named: bool
    pulled: datetime
    # The text of the settings that the last pull took from the tool.
    declared: str

    @property
    def tool(self) -> Tool:
        return self.remote.tool


def read_connection(sql: sqlite3.Connection, project: str) -> Connection | None:
    row = sql.execute(
        "SELECT tool, address, remote, writer, is_named, pulled, declared FROM connections WHERE project = ?", [project]
    ).fetchone()
    if row is None:
        return None
    tool, address, remote, writer, is_named, pulled, declared = row
    return Connection(
        remote=Remote(tool_named(tool), server_address(address), remote),
        writer=writer,
        is_named=bool(is_named),
        pulled=datetime.fromisoformat(pulled),
        declared=declared,
    )


def read_snapshot(sql: sqlite3.Connection, project: str) -> Snapshot | None:
    row = sql.execute("SELECT snapshot, bookmark FROM connections WHERE project = ?", [project]).fetchone()
    return row and Snapshot(zlib.decompress(row[0]), row[1])


def packed(snapshot: Snapshot) -> bytes:
    """It takes time, so it is done before the transaction."""
    return zlib.compress(snapshot.export, level=1)


def write_connection(
    sql: sqlite3.Connection, project: str, export: str, connection: Connection, bookmark: str, snapshot: bytes
) -> None:
    remote = connection.remote
    place = [project, export, remote.tool.name, remote.address, remote.id]
    state = [connection.writer, connection.is_named, connection.pulled.isoformat(), connection.declared]
    sql.execute(
        "INSERT OR REPLACE INTO connections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [*place, *state, bookmark, snapshot],
    )


def write_bookmark(
    sql: sqlite3.Connection, project: str, export: str, address: str, bookmark: str, pulled: datetime
) -> None:
    """After a pull that found nothing new. It does nothing if another has replaced the export meanwhile."""
    sql.execute(
        "UPDATE connections SET address = ?, bookmark = ?, pulled = ?, is_named = 1 WHERE project = ? AND export = ?",
        [address, bookmark, pulled.isoformat(), project, export],
    )
