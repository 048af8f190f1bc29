"""A process that is killed at any step leaves the workspace as it was, and the work can be done again."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import ROOT
from weekly import export_of, held, triples, weekly_ratings

import agreement
from agreement.project.archive import archive_of
from agreement.project.database import Database

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="it forks")]
RATINGS = weekly_ratings(weeks=2, items=300)
VERSION_1 = ROOT / "tests" / "stored" / "workspace-1.sqlite"


def killed_and_finished(workspace, tmp_path, *arguments):
    (folder := tmp_path / "copies").mkdir()
    command = [sys.executable, ROOT / "tests" / "killing.py", workspace, folder, *arguments]
    subprocess.run(command, check=True, capture_output=True)
    *killed, finished = sorted(folder.glob("*.sqlite"), key=lambda path: int(path.stem))
    assert len(killed) > 4
    # Some kill must have come after the file itself was touched, or nothing has been tested.
    assert any(path.read_bytes() != workspace.read_bytes() for path in killed)
    return killed, finished


def contents(path):
    with closing(sqlite3.connect(path)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return sql.execute("PRAGMA user_version").fetchone(), list(sql.iterdump())


def test_a_migration(tmp_path):
    original = contents(shutil.copy(VERSION_1, tmp_path / "original"))
    killed, finished = killed_and_finished(VERSION_1, tmp_path, "project", "list")
    for path in killed:
        assert contents(path) == original
        Database(path).close()
        assert contents(path) == contents(finished)
        assert contents(f"{path}.version-1") == original


@pytest.mark.parametrize("action", ["add", "import", "remove"])
def test_a_change_to_a_project(tmp_path, save, command, action):
    workspace = tmp_path / "work.sqlite"
    project = agreement.open_project("Support", workspace)
    project.add(save(export_of(RATINGS, [0]), "first.csv"))
    second = save(export_of(RATINGS, [0, 1]), "second.csv")
    if action != "add":
        project.add(second)
    arguments, name, weeks = {
        "add": (["Support", second, "--decisions", save("item,label\nt1,bug\n", "decided.csv")], "Support", [0, 1]),
        "import": ([save(archive_of(project), "all.agreement"), "--name", "Copy"], "Copy", [0, 1]),
        "remove": (["Support", "second.csv"], "Support", [0]),
    }[action]
    killed, finished = killed_and_finished(workspace, tmp_path, "project", action, *arguments)
    assert all(contents(path) == contents(workspace) for path in killed)
    assert command("project", action, *arguments, "--workspace", killed[-1])[0] == 0
    for path in (killed[-1], finished):
        assert held(agreement.open_project(name, path).study()) == triples(RATINGS[RATINGS["week"].isin(weeks)])
