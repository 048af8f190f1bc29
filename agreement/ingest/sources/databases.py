"""Opens a table of DuckDB, PostgreSQL or Spark for reading. Ibis and the drivers are imported only here and now."""

import importlib
import os
import re
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import unquote

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted, shorten

ENGINES = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "pyspark": "Spark"}
_SCHEMES = {"duckdb": "duckdb", "postgres": "postgres", "postgresql": "postgres", "pyspark": "pyspark"}
# The module that each engine needs, and the extra that installs it.
_DRIVERS = {"duckdb": ("duckdb", "sql"), "postgres": ("psycopg", "sql"), "pyspark": ("pyspark", "spark")}
_SECRET_SETTING = re.compile(r"(?i)[^?&;=]*(?:password|pwd|token|secret|key)[^?&;=]*=([^&;]*)")
_DUCKDB_SETTINGS = {"memory_limit": "2GB", "autoinstall_known_extensions": False}
_CONNECTING_SECONDS = 10
_LOST = re.compile(
    r"(?i)connection (is |was )?(closed|lost|reset|refused)|closed the connection|terminating connection"
)


@dataclass(frozen=True)
class Address:
    """Where a database is. Neither `url` nor its text holds the password."""

    engine: str
    url: str = field(repr=False)
    password: str = field(default="", repr=False)

    @classmethod
    def of(cls, typed: str, password: str = "") -> "Address":
        """A path is DuckDB's: its own file, a Parquet file, or a folder of those."""
        typed = typed.strip()
        if not typed:
            raise InputError("Give the address of a database, or the path of a DuckDB file or a folder of Parquet.")
        if not (start := re.match(r"([A-Za-z][\w+:]+)://", typed)):
            if (_SECRET_SETTING.search(typed) or re.search(r":.*@", typed)) and not os.path.lexists(typed):
                raise InputError("Write the address as a URL, such as postgresql://user@host/database.")
            return cls("duckdb", typed)
        if (engine := _SCHEMES.get(start[1].lower().partition("+")[0])) is None:
            raise InputError(
                f"There is no engine {quote(start[1])}. An address starts with duckdb://, postgresql:// or pyspark://."
            )
        rest = typed[start.end() :]
        if engine == "duckdb":
            return cls(engine, rest)
        before, mark, settings = rest.partition("?")
        login, at, server = before.rpartition("@")
        user, _, written = login.partition(":")
        if engine == "postgres" and not at and "@" in settings and "=" not in settings.partition("@")[0]:
            raise InputError("In an address, a ? in the password is written %3F.")
        scheme = "postgresql" if engine == "postgres" else engine
        url = f"{scheme}://{user}{at}{server}{mark}{settings.replace('@', '%40')}"
        return cls(engine, url, password or unquote(written))

    def __str__(self) -> str:
        place = self.url if self.engine == "duckdb" else self.url.partition("?")[0]
        return place if os.path.lexists(place) else Address(self.engine, self.url).without_secrets(place)

    def without_secrets(self, text: str) -> str:
        for secret in filter(None, [self.password, *_SECRET_SETTING.findall(self.url)]):
            text = text.replace(secret, "***").replace(unquote(secret), "***")
        return text


class SqlTable:
    """An Ibis table, and the one place where anything is asked of its engine."""

    def __init__(self, expression: Any, name: str = "", address: Address | None = None) -> None:
        self.expression, self.name = expression, name or "The table"
        with _explained(address, "This table belongs to no database"):
            self.engine: str = expression.get_backend().name
        self._address = address
        # A connection answers one query at a time.
        self._lock = Lock()
        self.bytes_returned = 0

    def fetch(self, query: Any) -> pd.DataFrame:
        with self._lock, _explained(self._address, f"{ENGINES.get(self.engine, self.engine)} could not answer"):
            answer = _from_postgres(query) if self.engine == "postgres" else query.to_pyarrow()
            self.bytes_returned += answer.nbytes
            frame: pd.DataFrame = answer.to_pandas(integer_object_nulls=True)
        return frame


def _from_postgres(query: Any) -> Any:
    """The setting ends with the transaction, since the connection may be the caller's own."""
    connection = query.get_backend().con
    with connection.transaction():
        # The planner takes our filtered ratings for a handful, and would join them in quadratic time.
        connection.execute("SET LOCAL enable_nestloop = off")
        return query.to_pyarrow()


def is_ibis_table(source: object) -> bool:
    return any(one.__module__.startswith("ibis.") and one.__name__ == "Table" for one in type(source).__mro__)


def open_table(address: Address, name: str | None) -> SqlTable:
    """Only Parquet can do without a `name`."""
    driver, extra = _DRIVERS[address.engine]
    try:
        ibis, module = map(importlib.import_module, ("ibis", driver))
    except ImportError as error:
        raise InputError(
            f"{ENGINES[address.engine]} needs {error.name or driver}, which is not installed or cannot be loaded. "
            f"Install the extra [{extra}]: put it after the folder or wheel, as in pip install '.[{extra}]'."
        ) from error
    with _explained(address, f"{ENGINES[address.engine]} cannot open {address}"):
        if address.engine == "duckdb":
            if not Path(address.url).expanduser().exists():
                raise InputError(f"There is no file or folder {address}. Check the path.")
            table = _in_duckdb(ibis, Path(address.url).expanduser(), name)
        else:
            backend = _postgres(ibis, module, address) if address.engine == "postgres" else ibis.connect(address.url)
            table = _listed(backend, name)
    return SqlTable(table, name or Path(address.url).name, address)


def _in_duckdb(ibis: Any, path: Path, name: str | None) -> Any:
    is_parquet = path.is_dir() or path.suffix.lower() == ".parquet"
    if not is_parquet:
        with path.open("rb") as file:
            if b"DUCK" not in file.read(12):
                raise InputError(f"{path} is neither a DuckDB file nor Parquet. Load it as a file.")
    spill = tempfile.TemporaryDirectory(prefix="agreement-")
    database = ":memory:" if is_parquet else str(path.resolve())
    backend = ibis.duckdb.connect(database, read_only=not is_parquet)
    weakref.finalize(backend, spill.cleanup)
    for setting, value in {**_DUCKDB_SETTINGS, "temp_directory": spill.name}.items():
        backend.settings[setting] = value
    return (
        backend.read_parquet(_parquet_files(path, name), union_by_name=True) if is_parquet else _listed(backend, name)
    )


def _parquet_files(path: Path, name: str | None) -> list[str]:
    """A table is the folder itself, or a file or folder in it."""
    if name not in (None, path.name, path.stem) or (name and path.is_dir()):
        inside = {one.stem if one.is_file() else one.name: one for one in path.iterdir()} if path.is_dir() else {}
        if (wanted := str(name).removesuffix(".parquet")) not in inside and name != path.name:
            raise InputError(
                f"There is no table {quote(str(name))} in {path}. There are: {quoted(sorted(inside), 12) or 'none'}. "
                "Name none to read all its Parquet as one table."
            )
        path = inside.get(wanted, path)
    files = sorted(path.rglob("*.parquet")) if path.is_dir() else [path]
    # Spark keeps unfinished work in folders such as _temporary.
    files = [one for one in files if not any(part[0] in "._" for part in one.relative_to(path).parts)]
    if not files:
        raise InputError(f"{path} holds no Parquet file.")
    return [str(one.resolve()) for one in files]


def _postgres(ibis: Any, psycopg: Any, address: Address) -> Any:
    connection = psycopg.connect(
        address.url, password=address.password or None, connect_timeout=_CONNECTING_SECONDS, autocommit=True
    )
    connection.execute("SET default_transaction_read_only = on")
    backend = ibis.postgres.from_connection(connection)
    weakref.finalize(backend, connection.close)
    return backend


def _listed(backend: Any, name: str | None) -> Any:
    """Only a name that the engine itself lists is ever sent to it."""
    schema, names = None, backend.list_tables()
    if name is None:
        raise InputError(f"Name the table. There are: {quoted(names, 20) or 'none'}.")
    wanted = name
    if name not in names and (first := name.partition(".")[0]) in backend.list_databases():
        schema, wanted, names = first, name.partition(".")[2], backend.list_tables(database=first)
    matching = [one for one in names if one == wanted] or [one for one in names if one.casefold() == wanted.casefold()]
    if len(matching) != 1:
        raise InputError(f"There is no table {quote(name)}. There are: {quoted(names, 20) or 'none'}.")
    return backend.table(matching[0], database=schema)


@contextmanager
def _explained(address: Address | None, failure: str) -> Iterator[None]:
    """The drivers share no class of error, and theirs may quote a password, so none is passed on."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join((address.without_secrets(str(error)) if address else str(error)).split())
        if _LOST.search(cause) and "could not answer" in failure:
            failure = f"The connection to {address or 'the database'} was lost"
        raise InputError(f"{failure}: {shorten(cause or type(error).__name__, 300)}") from None
