"""What a tab lets go of to save memory, and what it never does."""

from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.project.store import Store
from agreement.project.view import Selection
from agreement.review.decisions import Decision
from agreement.ui.session import Session


def upload(state, *weeks):
    for week in weeks:
        state.upload([Source(f"{week}.csv", f"item,annotator,label\n{week},a,x\n{week},b,y\n".encode())], ReadOptions())
    return state


def held(state):
    return sorted(int(one.name.removesuffix(".csv")) for one in state.store.batches.listed())


def test_without_a_workspace_the_three_last_used_batches_are_held():
    state = upload(Session(Store(None)), 1, 2, 3)
    assert held(state) == [1, 2, 3]
    state.open(state.store.batches.listed()[-1])
    assert held(upload(state, 4)) == [1, 3, 4]


def test_a_batch_with_a_decision_is_never_let_go():
    state = upload(Session(Store(None)), 1)
    state.store.decisions(state.batch, "label").record([Decision(item="1", label="x")])
    assert held(upload(state, 2, 3, 4, 5)) == [1, 3, 4, 5]


def test_a_workspace_lets_go_of_nothing(tmp_path):
    assert held(upload(Session(Store(tmp_path / "workspace.sqlite")), 1, 2, 3, 4, 5)) == [1, 2, 3, 4, 5]


def test_a_batch_keeps_its_four_last_used_views():
    batch = upload(Session(Store(None)), 1).batch
    selections = [Selection("label", people) for people in [(), ("a",), ("b",), ("a", "b"), ("b", "a")]]
    views = [batch.view(selection) for selection in selections[:4]]
    assert batch.view(selections[0]) is views[0]
    batch.view(selections[4])
    assert [batch.view(selections[place]) is views[place] for place in (0, 2, 3, 1)] == [True, True, True, False]
