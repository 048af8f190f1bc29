"""Which decisions a new batch takes over from the one before, and which a tab may undo."""

import pytest

from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.review.decisions import Decision


def with_ids(name, *items):
    return Source(name, ("item,annotator,label\n" + "".join(f"{item},a,x\n{item},b,y\n" for item in items)).encode())


def without_ids(name, rows):
    return Source(name, b"rater1,rater2\n" + b"x,y\n" * rows)


ONE, TWO, THREE = with_ids("one.csv", 1, 2, 3), with_ids("two.csv", 4), with_ids("three.csv", 5)


def queue(tab):
    return tab.decision_queue("label")


def new_tab(path=None, uploads=()):
    state = Session(Store(path))
    state.resume()
    if uploads:
        state.upload(uploads, ReadOptions())
    return state


@pytest.mark.parametrize(
    ("before", "after", "inherits"),
    [
        pytest.param([ONE], [ONE, TWO], True, id="a file added"),
        pytest.param([ONE, TWO], [ONE, TWO, THREE], True, id="a third file added"),
        pytest.param([ONE], [with_ids("next.csv", 1, 2)], False, id="another file with the same ids"),
        pytest.param([ONE], [with_ids("next.csv", 1, 2), TWO], False, id="more files, but not the first"),
    ],
)
def test_only_a_batch_that_has_grown_inherits(before, after, inherits):
    tab = new_tab(uploads=before)
    queue(tab).record([Decision(item="1", label="x")])
    tab.upload(after, ReadOptions())
    assert list(queue(tab).decisions) == (["1"] if inherits else [])


def test_a_batch_whose_file_was_replaced_inherits():
    tab = new_tab(uploads=[ONE, TWO])
    queue(tab).record([Decision(item="1", label="x")])
    tab.upload([with_ids("two.csv", 4, 6)], ReadOptions(), add=True)
    assert (queue(tab).whole.n_items, list(queue(tab).decisions)) == (5, ["1"])


def test_a_decision_stays_with_its_row_as_files_without_ids_are_added():
    tab = new_tab(uploads=[without_ids("m.csv", 2)])
    item = queue(tab).whole.items[0]
    queue(tab).record([Decision(item=item, label="x")])
    for added in (without_ids("a.csv", 3), without_ids("z.csv", 4)):
        tab.upload([added], ReadOptions(), add=True)
        assert list(queue(tab).decisions) == [f"m.csv: {item}"]


def test_a_tab_may_undo_its_own_decisions_and_those_from_before_it_but_not_another_tabs(tmp_path):
    path = tmp_path / "workspace.sqlite"
    first = new_tab(path, [ONE])
    assert queue(first).last is None
    early = new_tab(path)
    queue(early)
    for item in "12":
        queue(first).record([Decision(item=item, label="x")])
    late = new_tab(path)
    queue(late)
    queue(first).record([Decision(item="3", label="x")])
    assert [queue(tab).last and queue(tab).last.item for tab in (first, early, late)] == ["3", None, "2"]
    queue(late).undo(queue(late).last)
    assert (list(queue(late).decisions), queue(late).last.item) == (["1", "3"], "1")
