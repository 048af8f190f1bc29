"""The assignment and the search for candidates, against SciPy and against trying every pair."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from agreement.kinds import matching
from agreement.kinds.overlapping import rounded


@pytest.mark.parametrize("seed", range(60))
def test_the_assignment_is_worth_as_much_as_scipys(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 25, 2)
    worth = rng.integers(1, 4, shape) if seed % 2 else rng.random(shape) + 10 * (seed % 3)
    worth = worth * (rng.random(shape) < rng.uniform(0.02, 0.5)) * 1.0
    rows, columns = np.nonzero(worth)
    chosen = matching.assigned(rows, columns, worth[rows, columns])
    assert len(set(rows[chosen])) == len(set(columns[chosen])) == chosen.sum()
    assert worth[rows, columns][chosen].sum() == pytest.approx(worth[linear_sum_assignment(worth, maximize=True)].sum())


@pytest.mark.parametrize("seed", range(20))
def test_no_overlapping_mark_is_passed_over(seed, monkeypatch):
    monkeypatch.setattr(matching, "_MOST_CANDIDATES_AT_ONCE", 7)
    rng = np.random.default_rng(seed)
    sizes, scale = rng.integers(0, 9, 12), 10.0 ** rng.integers(-6, 10)
    low = scale * (rng.uniform(-20, 20, sizes.sum()) + rng.choice([0, 1e6]))
    high = low + scale * rng.exponential(4, len(low))
    table, holders = (
        matching.MarkTable(sizes, np.zeros(len(low), dtype=int), low, high),
        np.repeat(np.arange(12), sizes),
    )
    answers = rng.integers(12, size=len(low))
    found = {
        pair for places, others in table.near(np.arange(len(low)), answers) for pair in zip(places, others, strict=True)
    }
    overlap = (low[:, None] < high) & (low < high[:, None]) & (answers[:, None] == holders)
    assert found >= set(zip(*np.nonzero(overlap), strict=True))
    assert all(holders[other] == answers[mark] for mark, other in found)


def test_places_are_rounded_as_stored_decisions_have_them():
    values = np.random.default_rng(0).integers(10**12, size=50_000) / 1e9 + 5e-10
    assert rounded(values, 9).tolist() == [round(value, 9) for value in values.tolist()]
