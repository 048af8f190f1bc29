"""The file is private, changes whole or not at all, and is left alone if it is not ours."""

import shutil
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import platformdirs
import pytest
from helpers import ROOT
from platformdirs.windows import Windows

from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.database import SCHEMA_VERSION, Database, StorageError, usual_path
from agreement.project.saved_batches import Batches
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.setup import Setup

EXPORT = Files("week", (), sources=(Source("week.csv", b"confidential" * 20_000),))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "workspace.sqlite"


def run(path, statement):
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as sql:
        return sql.execute(statement).fetchall()


@pytest.mark.parametrize("system", [platformdirs.PlatformDirs, Windows], ids=["here", "Windows"])
def test_the_usual_place_is_the_users_data_folder(monkeypatch, tmp_path, system):
    monkeypatch.setattr("platformdirs.windows.get_win_folder", lambda _: str(tmp_path))
    monkeypatch.setattr(platformdirs, "PlatformDirs", system)
    assert usual_path() == platformdirs.user_data_path() / "agreement" / "workspace.sqlite"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_new_file_and_its_folder_are_the_users_alone(tmp_path):
    path = tmp_path / "new" / "folder" / "workspace.sqlite"
    Database(path).close()
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_new_file_is_marked_as_released_ones_are(path, tmp_path):
    Database(path).close()
    released = shutil.copy(ROOT / "tests" / "stored" / "workspace-1.sqlite", tmp_path / "released")
    assert run(path, "PRAGMA application_id") == run(released, "PRAGMA application_id")
    assert run(path, "PRAGMA user_version") == [(SCHEMA_VERSION,)]


def test_opening_changes_nothing(path):
    with closing(Database(path)) as database:
        Batches(database).add(EXPORT, Setup())
    before = path.read_bytes()
    with closing(Database(path)) as database:
        assert Batches(database).sources(EXPORT.fingerprint) == EXPORT.sources
    assert path.read_bytes() == before


def test_deleting_overwrites_the_data_and_gives_the_space_back(path):
    with closing(Database(path)) as database:
        empty = path.stat().st_size
        Batches(database).add(EXPORT, Setup(seed=1, attachments={"gold": (Source("g.csv", b"confidential"),)}))
        Batches(database).delete(EXPORT.fingerprint)
    assert b"confidential" not in path.read_bytes()
    assert path.stat().st_size == empty


def test_a_change_that_fails_halfway_is_not_kept(database, batches):
    def rename_and_fail():
        with database.transaction() as sql:
            sql.execute("UPDATE batches SET name = 'other'")
            sql.execute("UPDATE batches SET name = NULL")

    batches.add(EXPORT, Setup())
    with pytest.raises(StorageError, match="NOT NULL"):
        rename_and_fail()
    assert [one.name for one in batches.listed()] == ["week"]


def test_a_change_shuts_out_other_writers_from_its_start(path):
    with closing(Database(path)) as database:
        with database.transaction(), pytest.raises(sqlite3.OperationalError, match="locked"):
            run(path, "BEGIN IMMEDIATE")
        with database.transaction(writes=False):
            assert run(path, "BEGIN IMMEDIATE") == []


def test_reading_never_waits_for_a_writer_and_a_change_waits_its_turn(path):
    with closing(Database(path)) as database, closing(sqlite3.connect(path, check_same_thread=False)) as other:
        batches, batch = Batches(database), EXPORT.fingerprint
        base = batches.add(EXPORT, Setup())
        other.execute("UPDATE batches SET name = 'other'")
        assert ([one.name for one in batches.listed()], batches.sources(batch)) == (["week"], EXPORT.sources)
        assert (batches.setup(batch), batches.reconciled(batch, base, base)) == (base, (base, False))
        assert SavedDecisions(database, batch, "q").latest() == {}
        assert SavedDecisions(database, batch, "q").spellings("item") == []

        finishing = threading.Timer(0.05, other.commit)
        finishing.start()
        batches.reconciled(batch, base, Setup(seed=1))
        finishing.join()
        assert (batches.listed()[0].name, batches.setup(batch).seed) == ("other", 1)


def test_it_is_patient_and_leaves_no_copies_whatever_sqlite_was_built_to_do(database):
    with database.transaction() as sql:
        settings = [
            sql.execute(f"PRAGMA {name}").fetchone()[0] for name in ("busy_timeout", "secure_delete", "temp_store")
        ]
    in_memory = 2
    assert settings == [30_000, 1, in_memory]


def test_any_thread_may_use_it(batches):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(batches.add, EXPORT, Setup()).result()
    assert [one.name for one in batches.listed()] == ["week"]


@pytest.mark.parametrize("mark", ["CREATE TABLE notes (text)", "PRAGMA application_id = 1", "PRAGMA user_version = 1"])
def test_any_sign_of_another_program_keeps_its_file_untouched(path, mark):
    run(path, mark)
    before = path.read_bytes()
    with pytest.raises(StorageError, match="other program"):
        Database(path)
    assert path.read_bytes() == before


def test_a_file_that_was_upgraded_while_open_is_not_written(path):
    with closing(Database(path)) as database:
        run(path, f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
        before = path.read_bytes()
        with pytest.raises(StorageError, match="newer"):
            Batches(database).add(EXPORT, Setup())
    assert path.read_bytes() == before


def test_a_place_that_cannot_hold_a_file_is_explained(save):
    with pytest.raises(StorageError, match=r"workspace\.sqlite cannot be used"):
        Database(save("", "a file") / "folder" / "workspace.sqlite")
