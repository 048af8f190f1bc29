"""How alike sets of labels are on average, without a table of all sets against all.

Two sets' likeness depends only on their sizes and on how many labels they share. By Newton's forward differences it is
a sum over their common subsets, so it is enough to count how often each subset occurs in sets of each size.
"""

from math import comb
from typing import Literal

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Sparse, chunks, entry_rows, ranges, ratio, sums, tally

Measure = Literal["masi", "jaccard"]
# The differences of larger sets would lose digits.
_LARGEST_TAKEN_APART = 10
_MOST_ENTRIES, _MOST_AT_ONCE = 6_000_000, 400_000
DRAWS = 4_000_000
# A likeness lies between 0 and 1, so its standard deviation is at most a half.
LARGEST_ERROR = 0.5 / DRAWS**0.5


def alike(shared: Floats, one: Floats, other: Floats, measure: Measure) -> Floats:
    """Passonneau's (2006) MASI is Jaccard's index times 1 if equal, 2/3 if one holds the other, and else 1/3."""
    jaccard = ratio(shared, one + other - shared)
    return jaccard if measure == "jaccard" else jaccard * (1.0 + (shared == one) + (shared == other)) / 3


def pairwise(members: Sparse, first: Ints, second: Ints, measure: Measure) -> Floats:
    sizes, shared = np.diff(members.indptr), np.zeros(len(first))
    for some in chunks(sizes[first] + sizes[second], 4 * _MOST_AT_ONCE):
        shared[some] = np.diff(members[first[some]].multiply(members[second[some]]).tocsr().indptr)
    return alike(shared, sizes[first] * 1.0, sizes[second] * 1.0, measure)


def largest_to_take_apart(members: Sparse) -> int | None:
    """Sets up to this size are counted by their subsets, and the rest compared with every set. None if too costly."""
    of_size = np.bincount(np.diff(members.indptr))
    sizes = np.arange(min(len(of_size), _LARGEST_TAKEN_APART + 1))
    costs = np.cumsum(of_size[sizes] * 2.0**sizes) + 2 * of_size.sum() * (of_size.sum() - np.cumsum(of_size[sizes]))
    return int(costs.argmin()) if costs.min() <= _MOST_ENTRIES else None


class Exact:
    """The table of all sets against all is `features @ mixing @ features.T`, and is never built."""

    def __init__(self, members: Sparse, measure: Measure, largest: int) -> None:
        sizes = np.diff(members.indptr)
        features, mixing = _by_subsets(members, np.flatnonzero(sizes <= largest), measure)
        if (is_large := sizes > largest).any():
            features.append(sparse.eye_array(len(sizes)).tocsr())
            mixing.append(_with_large_sets(members, is_large, measure))
        self._features: Sparse = sparse.hstack(features, format="csr")
        self._mixing: Sparse = sparse.csr_array(sparse.block_diag(mixing))

    def means(self, counts: Sparse, rows: Ints, sets: Ints, weights: Floats) -> Floats:
        """Each set's mean likeness to the sets in its row of `counts`. The rows are in order."""
        totals, sizes, width = np.zeros(len(rows)), np.diff(self._features.indptr)[sets], self._features.shape[1]
        for some in chunks(sizes, _MOST_AT_ONCE):
            present, own = np.unique(rows[some], return_inverse=True)
            mixed = sparse.csr_array(counts[present] @ self._features @ self._mixing).sorted_indices()
            keys = np.append(entry_rows(mixed) * width + mixed.indices, np.iinfo(np.int64).max)
            wanted = self._features[sets[some]]
            wanted_keys = own[entry_rows(wanted)] * width + wanted.indices
            found = keys.searchsorted(wanted_keys)
            amounts = np.append(mixed.data, 0)[found] * (keys[found] == wanted_keys)
            totals[some] = sums(entry_rows(wanted), amounts, len(own))
        return ratio(totals, counts.sum(axis=1)[rows])


class Sampled:
    """For many large sets. The draws are seeded, and shared out so that the weighted mean has the least error."""

    def __init__(self, members: Sparse, measure: Measure) -> None:
        self._members, self._measure = members, measure

    def means(self, counts: Sparse, rows: Ints, sets: Ints, weights: Floats) -> Floats:
        rng, running = np.random.default_rng(0), np.append(0, np.cumsum(counts.data))
        draws = np.ceil(DRAWS * ratio(weights, weights.sum())).astype(np.int64).clip(1)
        draws *= counts.sum(axis=1)[rows] > 0
        totals = np.zeros(len(rows))
        for some in chunks(draws, _MOST_AT_ONCE):
            own = np.repeat(np.arange(some.start, some.stop), draws[some])
            first, last = counts.indptr[rows[own]], counts.indptr[rows[own] + 1]
            drawn = running.searchsorted(rng.uniform(running[first], running[last]), "right").clip(1, last) - 1
            totals += sums(own, pairwise(self._members, sets[own], counts.indices[drawn], self._measure), len(rows))
        return ratio(totals, draws)


def _by_subsets(members: Sparse, sets: Ints, measure: Measure) -> tuple[list[Sparse], list[Sparse]]:
    """For each length of subset: sets by features, and features by features. A feature is a subset and a set's size."""
    members, sizes = members.sorted_indices(), np.diff(members.indptr)
    features, mixing = [], []
    # Each subset grows by each later label of its set, starting from the empty one.
    subsets = np.zeros(len(sets), dtype=np.int64)
    following: Ints = members.indptr[sets]
    for length in range(1, sizes[sets].max(initial=0) + 1):
        later = members.indptr[sets + 1] - following
        sets, last = np.repeat(sets, later), ranges(following, later)
        _, subsets = np.unique(
            np.repeat(subsets, later) * members.shape[1] + members.indices[last], return_inverse=True
        )
        following = last + 1
        keys, columns = np.unique(subsets * (_LARGEST_TAKEN_APART + 1) + sizes[sets], return_inverse=True)
        features.append(tally(sets, columns, (len(sizes), len(keys))))
        subset_of, size_of = np.divmod(keys, _LARGEST_TAKEN_APART + 1)
        of_subsets = tally(np.arange(len(keys)), subset_of, (len(keys), subset_of.max() + 1))
        meeting = sparse.csr_array(of_subsets @ of_subsets.T)
        meeting.data[:] = _differences(length, measure)[size_of[entry_rows(meeting)], size_of[meeting.indices]]
        mixing.append(meeting)
    return features, mixing


def _differences(order: int, measure: Measure) -> Floats:
    """Sizes by sizes: the forward difference of the likeness in the number of shared labels, at none."""
    one, other = np.indices((_LARGEST_TAKEN_APART + 1,) * 2, dtype=np.float64)
    terms = [
        (-1) ** (order - shared) * comb(order, shared) * alike(np.full(one.shape, shared), one, other, measure)
        for shared in range(order + 1)
    ]
    return np.asarray(np.sum(terms, axis=0))


def _with_large_sets(members: Sparse, is_large: np.ndarray, measure: Measure) -> Sparse:
    """Sets by sets, wherever either is large."""
    large, sizes = np.flatnonzero(is_large), np.diff(members.indptr) * 1.0
    shared = sparse.csr_array(members[large] @ members.T)
    rows, columns = large[entry_rows(shared)], shared.indices
    # Two large sets meet from both sides.
    likeness = alike(shared.data, sizes[rows], sizes[columns], measure) / (1 + is_large[columns])
    half = tally(rows, columns, (len(sizes), len(sizes)), likeness)
    return sparse.csr_array(half + half.T)
