"""Nothing is lost: restarts, crashes, two tabs and other versions."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from helpers import ROOT

from agreement.ingest.layouts import choosing
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.project.database import SCHEMA_VERSION
from agreement.project.saved_batches import DeletedError
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.review.decisions import Decision, as_stored, in_force

EXPORT = Source("week.csv", b"item,annotator,label\nconfidential,a,x\nconfidential,b,y\n2,a,y\n2,b,y\n")
NEXT = Source("next.csv", b"item,annotator,label\n3,a,x\n3,b,x\n")
TERMS = Source("terms.toml", b"format_version = 1\n[agreement]\nat_least = 0.7\n")
GOLD = Source("gold.csv", b"item,label\n2,x\n")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "workspace.sqlite"


def tab(path, *uploads):
    state = Session(Store(path))
    state.resume()
    if uploads:
        state.upload(uploads, ReadOptions())
    state.keep_in_step()
    return state


def decisions(state):
    return state.store.decisions(state.batch, "label")


def decided(state):
    return {item: one.label for item, one in in_force(decisions(state).latest(), state.batch.reading, "label").items()}


def assert_whole(state):
    assert state.batch.reading.files.sources == (EXPORT,)
    assert state.batch.options == ReadOptions(order=["y", "x"], rename_annotators={"a": "é"})
    assert state.contract.terms_file == TERMS
    assert state.batch.study("label").gold.tolist() == ["x", ""]
    assert decided(state) == {"confidential": "x"}


def fill(path):
    state = tab(path, EXPORT, TERMS)
    state.amend(order=["y", "x"], rename_annotators={"a": "é"})
    state.attach("gold", GOLD)
    state.keep_in_step()
    decisions(state).record(
        as_stored([Decision(item="confidential", label="x", reason="rule 2")], state.batch.reading, "label")
    )
    return state


def test_a_restart_and_the_same_upload_continue(path):
    fill(path)
    assert_whole(tab(path))
    tab(path, NEXT)
    assert_whole(tab(path, EXPORT))
    assert path.stat().st_mode & 0o077 == 0 or sys.platform == "win32"


def test_version_1_opens(tmp_path):
    assert_whole(tab(shutil.copy(ROOT / "tests" / "stored" / "workspace-1.sqlite", tmp_path / "copy")))


def test_a_process_killed_while_writing_loses_only_that(path):
    fill(path)
    script = """if True:
        import os, pathlib, sys
        from agreement.project.database import Database
        with Database(pathlib.Path(sys.argv[1])).transaction() as sql:
            sql.execute("UPDATE files SET data = zeroblob(5000000)")
            os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert_whole(tab(path))


def test_two_tabs_keep_each_others_settings(path):
    one, other = tab(path, EXPORT), tab(path)
    one.amend(sampling="random", rename_annotators={"a": "c"})
    other.amend(repeats="first", rename_annotators={"b": "d"}, sampling="all")
    for state in (one, other, one):
        state.keep_in_step()
    expected = ReadOptions(sampling="random", repeats="first", rename_annotators={"a": "c", "b": "d"})
    assert one.batch.options == other.batch.options == tab(path).batch.options == expected
    assert "its choice stands" in other.notices[0]


def test_two_tabs_keep_each_others_decisions(path):
    one, other = decisions(tab(path, EXPORT)), decisions(tab(path))
    (first,), _ = one.record([Decision(item="2", label="x")])
    stored, standing = other.record([Decision(item="2", label="y"), Decision(item="confidential", label="y")])
    assert ([decision.item for decision in stored], [decision.label for decision in standing]) == (
        ["confidential"],
        ["x"],
    )
    (second,), _ = other.record([Decision(item="2", label="y", replaces=first.number)])
    assert not one.undo(first)
    assert other.undo(second)
    assert one.latest()["2"] == first


def test_added_files_inherit_the_decisions(path):
    state = fill(path)
    state.upload([NEXT], ReadOptions(), add=True)
    assert (state.batch.study("label").n_items, decided(state)) == (3, {"confidential": "x"})


def test_files_without_ids_keep_their_decisions_apart(path):
    state = tab(path, Source("b.csv", b"rater1,rater2\nx,y\ny,y\n"))
    item = state.batch.study("label").items[0]
    decisions(state).record(as_stored([Decision(item=item, label="x")], state.batch.reading, "label"))
    state.upload([Source("a.csv", b"rater1,rater2\nx,x\ny,x\nx,x\n")], ReadOptions(), add=True)
    assert decided(state) == {f"b.csv: {item}": "x"}


def test_a_decision_follows_renames_and_stays_with_its_item(path):
    state = tab(path, Source("wide.csv", b"id,rater1,rater2\n2,x,y\n1,y,y\n"))
    state.amend(rename_labels={"x": "good"})
    decisions(state).record(as_stored([Decision(item="2", label="good")], state.batch.reading, "label"))
    state.amend(rename_labels={"x": "y", "y": "x"})
    assert decided(state) == {"2": "y"}
    state.amend(item="(row number)", raters=["rater1", "rater2"])
    assert decided(state) == {}


def test_a_failed_upload_leaves_the_terms(path):
    state = fill(path)
    state.upload([Source("b.csv", b"name,age\nx,1\n"), Source("t.toml", TERMS.data.replace(b"7", b"9"))], ReadOptions())
    state.keep_in_step()
    assert_whole(tab(path))


def test_a_deleted_batch_leaves_no_trace(path):
    one, other = fill(path), tab(path)
    late = decisions(other)
    one.delete(one.store.batches.listed()[0])
    other.keep_in_step()
    assert one.batch is other.batch is tab(path).batch is None
    with pytest.raises(DeletedError):
        late.record([Decision(item="2", label="x")])
    assert not [file for file in path.parent.iterdir() if b"confidential" in file.read_bytes()]


def test_without_a_workspace_visitors_share_nothing():
    fill(None)
    assert tab(None).store.batches.listed() == []


@pytest.mark.parametrize("kind", ["newer", "other program", "not a database"])
def test_a_file_that_is_not_ours_to_read_is_refused_untouched(kind, path, command):
    fill(path)
    with closing(sqlite3.connect(path)) as sql:
        sql.execute(f"PRAGMA user_version = {SCHEMA_VERSION + 1}" if kind == "newer" else "PRAGMA application_id = 1")
    if kind == "not a database":
        path.write_bytes(EXPORT.data * 20)
    before = path.read_bytes()
    status, _, said = command("--workspace", path, "--no-browser")
    assert (status, kind in said, path.read_bytes()) == (2, True, before)


def test_a_saved_batch_is_read_as_it_first_was_when_the_guess_changes(path, monkeypatch):
    square = Source("square.csv", b"name,ana,bo,cy\ndi,x,x,y\ned,y,y,y\nflo,x,y,x\ngus,x,x,x\n")
    assert tab(path, square).batch.study("label").annotators == ("ana", "bo", "cy")
    ranked = choosing.ranked
    monkeypatch.setattr(
        choosing, "ranked", lambda tables, own: ranked(tables, replace(own, layout=own.layout or "raters-in-rows"))
    )
    assert tab(None, square).batch.study("label").annotators == ("di", "ed", "flo", "gus")
    assert tab(path, square).batch.study("label").annotators == ("ana", "bo", "cy")
    assert tab(path).batch.study("label").annotators == ("ana", "bo", "cy")
