"""Starts each engine, and stores tables in it through its own driver."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pyarrow as pa
from psycopg import sql
from pyarrow import parquet

from agreement.ingest.sources.databases import Address, open_table

PASSWORD = "s3cret/p@ss"
_NUMBERS = count()
_POSTGRES_TYPES = {"int": "bigint", "dou": "float8", "boo": "boolean", "tim": "timestamptz", "dat": "date"}


@dataclass
class Engine:
    name: str
    # Takes a table's name and its Arrow table, and gives the URL that it is at.
    put: Callable

    def store(self, frame, name=None):
        name = name or f"ratings_{next(_NUMBERS)}"
        return self.put(name, pa.Table.from_pandas(frame, preserve_index=False)), name

    def table(self, frame):
        url, name = self.store(frame)
        return open_table(Address.of(url), name).expression


@contextmanager
def _duckdb(folder):
    def put(name, table):
        path = folder / f"{next(_NUMBERS)}.duckdb"
        with duckdb.connect(str(path)) as connection:
            connection.register("given", table)
            connection.execute('CREATE TABLE "{}" AS FROM given'.format(name.replace('"', '""')))
        return f"duckdb://{path}"

    yield Engine("duckdb", put)


@contextmanager
def _postgres(_):
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as probe:
        port, secret = probe.getsockname()[1], Path(folder, "password")
        probe.close()
        secret.write_text(PASSWORD)
        # It refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=Path())

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "reader", "-A", "scram-sha-256", f"--pwfile={secret}", "-E", "UTF8")
        run("pg_ctl", "-o", f"-p {port} -h 127.0.0.1 -k {folder}", "-l", f"{folder}/log", "start")

        def put(name, table):
            columns = (
                sql.SQL("{} " + _POSTGRES_TYPES.get(str(one.type)[:3], "text")).format(sql.Identifier(one.name))
                for one in table.schema
            )
            with psycopg.connect(
                host="127.0.0.1", port=port, user="reader", password=PASSWORD, dbname="postgres"
            ) as own:
                own.execute("SET TIMEZONE = UTC")
                own.execute(sql.SQL("CREATE TABLE {} ({})").format(sql.Identifier(name), sql.SQL(",").join(columns)))
                with own.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(sql.Identifier(name))) as copy:
                    for row in table.to_pylist():
                        copy.write_row(list(row.values()))
                own.execute("ANALYZE")
            return f"postgresql://reader:{PASSWORD}@127.0.0.1:{port}/postgres"

        try:
            yield Engine("postgres", put)
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@contextmanager
def _spark(folder):
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {"ui.enabled": "false", "ui.showConsoleProgress": "false", "sql.shuffle.partitions": "2"}
    settings |= {"sql.warehouse.dir": str(folder), "driver.host": "127.0.0.1", "driver.memory": "2g"}
    builder = SparkSession.builder.master("local[2]").config(map={f"spark.{key}": one for key, one in settings.items()})
    session = builder.getOrCreate()

    def put(name, table):
        path = folder / f"{next(_NUMBERS)}.parquet"
        parquet.write_table(table, path, coerce_timestamps="us")
        session.read.parquet(str(path)).repartition(2).createTempView("`{}`".format(name.replace("`", "``")))
        return "pyspark://"

    try:
        yield Engine("pyspark", put)
    finally:
        session.stop()


STARTERS = {"duckdb": _duckdb, "postgres": _postgres, "pyspark": _spark}


def synthetic(seed, items=250, people=6, labels=4, sizes=(1, 5), *, dated=False):
    """People of unequal skill, on labels of unequal frequency."""
    rng, rows = np.random.default_rng(seed), []
    mix, skill = rng.dirichlet(np.full(labels, 3)), rng.uniform(0.5, 0.9, people)
    for item in range(items):
        truth = rng.choice(labels, p=mix)
        for person in rng.permutation(people)[: rng.integers(sizes[0], sizes[1] + 1)]:
            label = truth if rng.random() < skill[person] else rng.choice(labels)
            time = pd.Timestamp("2025-01-20", tz="UTC") + pd.Timedelta(hours=item * 4 + rng.integers(60))
            rows.append((f"item {item}", f"person {person}", str(label + 1), time))
    frame = pd.DataFrame(rows, columns=["item", "annotator", "label", "created_at"])
    return frame if dated else frame.drop(columns="created_at")
