"""The command on a database, and what goes wrong with one."""

import json
import socket
import sys
from pathlib import Path

import ibis
import pandas as pd
import psycopg
import pytest
from engines import PASSWORD, synthetic

import agreement
from agreement.ingest.sources.databases import Address, SqlTable, open_table

FRAME = synthetic(0, dated=True)
ALPHA = agreement.krippendorff_alpha(agreement.read(FRAME)).value


def alpha_in(report):
    return json.loads(report)["questions"][0]["coefficients"]["krippendorff_alpha_nominal"]["value"]


def test_every_format_and_the_trend(engine, command, tmp_path):
    url, name = engine.store(FRAME)
    status, report, notes = command("report", "--sql", url, "--table", name, "--format", "json")
    assert (status, alpha_in(report)) == (0, pytest.approx(ALPHA, abs=1e-9))
    assert PASSWORD not in report + notes
    for ending in ("txt", "html", "xlsx"):
        assert command("report", "--sql", url, "--table", name, "--output", tmp_path / f"report.{ending}")[0] == 0
    assert f"{len(FRAME):,} ratings of 250 items" in (tmp_path / "report.html").read_text()
    assert len(pd.read_excel(tmp_path / "report.xlsx", "Disagreements", engine="calamine")) > 100
    trend = json.loads(command("trend", "--sql", url, "--table", name, "--from", "2025-02-03", "--format", "json")[1])
    assert trend["periods"][0]["start"] == "2025-02-03"


def test_names_stay_names(engine, command):
    names = {"item": 'it"em; --', "annotator": "who's `there`", "label": "size"}
    table = "my_ratings" if engine.name == "pyspark" else 'ratings"; DROP TABLE x; --'
    url, name = engine.store(FRAME.rename(columns=names), table)
    roles = [part for role, column in names.items() for part in (f"--{role}", column)]
    assert alpha_in(command("report", "--sql", url, "--table", name, *roles, "--format", "json")[1]) == pytest.approx(
        ALPHA
    )


@pytest.mark.parametrize(
    ("frame", "more", "cause"),
    [
        (FRAME, ["--table", "x; SELECT 1"], "no table “x; SELECT 1”"),
        (FRAME, ["--label", "verdict"], "no column “verdict”"),
        (FRAME.drop(columns="annotator"), [], "--annotator"),
        (FRAME.assign(label=FRAME["label"] + "|x"), [], "more than one label"),
        (FRAME.assign(label=("x" + FRAME["label"]).mask(FRAME.index == 600, "x1;x2")), [], "more than one label"),
        (FRAME.head(0), [], "no rows"),
        (FRAME.drop(columns="created_at"), ["--from", "2025-01-01"], "A period needs dates"),
        (FRAME, ["--pseudonymise"], "stay in the database"),
    ],
)
def test_a_message_names_the_cause(frame, more, cause, engine, command):
    url, name = engine.store(frame)
    status, report, notes = command("report", "--sql", url, "--table", name, *more)
    assert (status, report) == (2, "")
    assert cause in notes
    assert PASSWORD not in notes


def test_it_cannot_write(engine):
    if engine.name == "pyspark":
        pytest.skip("Spark has no read-only session")
    url, name = engine.store(FRAME)
    backend = open_table(Address.of(url), name).expression.get_backend()
    with pytest.raises(Exception, match="read-only"):
        backend.con.execute("CREATE TABLE written (number int)")


def test_postgres_avoids_nested_loops_for_our_queries_alone(engine):
    if engine.name != "postgres":
        pytest.skip("only PostgreSQL's planner needs it")

    @ibis.udf.scalar.builtin
    def current_setting(name: str) -> str: ...

    table = engine.table(FRAME)
    asked = table.limit(1).select(loops=current_setting("enable_nestloop"))
    assert SqlTable(table).fetch(asked)["loops"].tolist() == ["off"]
    assert asked.to_pandas()["loops"].tolist() == ["on"]


def test_a_lost_connection_and_a_wrong_password(engine, command):
    if engine.name != "postgres":
        pytest.skip("only PostgreSQL has a connection to lose")
    url, name = engine.store(FRAME)
    address = Address.of(url)
    source = open_table(address, name)
    with psycopg.connect(address.url, password=PASSWORD) as other:
        other.execute("SELECT pg_terminate_backend(%s, 5000)", [source.expression.get_backend().con.info.backend_pid])
    with pytest.raises(agreement.InputError, match=r"The connection to postgresql://reader@127\S+ was lost"):
        source.fetch(source.expression.limit(1))
    status, _, notes = command("report", "--sql", url.replace(PASSWORD, "hunter2"), "--table", name)
    assert (status, "password authentication failed" in notes, "hunter2" in notes) == (2, True, False)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@127.0.0.1:{port}/db",
        "postgres://me:hunter2/@:x@127.0.0.1:{port}/db",
        "postgresql://me@127.0.0.1:{port}/db?password=hunter2",
        "postgresql://me@127.0.0.1:{port}/db?password=hunter2%zz",
        "postgresql://me@127.0.0.1:{port}/db?password=x@hunter2",
        "postgresql://me:x?hunter2@127.0.0.1:{port}/db",
        "duckdb://absent?token=hunter2",
        "mysql://me:hunter2@127.0.0.1:{port}/db",
        "host=127.0.0.1 port={port} password=hunter2",
    ],
)
def test_a_password_is_never_shown(url, command):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        status, report, notes = command("report", "--sql", url.format(port=deaf.getsockname()[1]), "--table", "ratings")
    assert (status, notes.startswith("Error: "), "hunter2" in report + notes) == (2, True, False)


def test_a_folder_of_parquet(command, tmp_path):
    parts = tmp_path / "lake" / "ratings"
    for folder, part in (("a", FRAME[:300]), ("b", FRAME[300:]), ("_temporary", FRAME)):
        (parts / folder).mkdir(parents=True)
        part.to_parquet(parts / folder / "it's.parquet")
    for where in ([parts], [f"duckdb://{parts.parent}", "--table", "ratings"], [parts, "--table", "ratings"]):
        report = command("report", "--sql", *where, "--format", "json")[1]
        assert (alpha_in(report), json.loads(report)["questions"][0]["excluded"]) == (pytest.approx(ALPHA), {})
    assert "no table “other”" in command("report", "--sql", parts, "--table", "other")[2]
    assert "among the input" in command("report", "--sql", parts, "--output", parts / "report.json")[2]


def test_a_missing_file_is_not_made(command, tmp_path):
    assert "no file or folder" in command("report", "--sql", f"duckdb://{tmp_path}/x.duckdb", "--table", "t")[2]
    assert not list(Path(tmp_path).iterdir())


def test_a_missing_driver(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "needs pyspark" in command("report", "--sql", "pyspark://", "--table", "ratings")[2]
