"""How far apart two labels are, from 0 to 1. Distances know nothing of the coefficients that use them."""

from abc import ABC, abstractmethod
from typing import cast

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Sparse, chunks, dense_column, entry_rows, pairs_within, ratio, sums
from agreement.core.caching import cached_property
from agreement.kinds.likeness import Measure
from agreement.kinds.sets import LabelSets
from agreement.measures.patterns import Patterns

_MOST_SETS_IN_A_TABLE = 400
_MOST_PAIRS_AT_ONCE = 500_000


class Distance(ABC):
    def __init__(self, patterns: Patterns) -> None:
        self.patterns = patterns

    @abstractmethod
    def within(self) -> Floats | Sparse:
        """For each pattern, the distance summed over its ordered pairs of ratings."""

    @abstractmethod
    def between(self, first: Floats, second: Floats) -> Floats:
        """The mean distance between draws from two label distributions, each as its mean `summary`."""

    def summary(self, votes: Sparse) -> Sparse:
        """What `between` needs to know of rows of label counts."""
        return votes

    def for_resampling(self) -> "Distance":
        """One that may be exact only for label counts close to the sample's."""
        return self


class LabelDistance(Distance):
    """A distance with one value for each pair of labels."""

    @abstractmethod
    def pairwise(self, first: Ints, second: Ints) -> Floats: ...

    def matrix(self) -> Floats:
        labels = np.arange(self.patterns.n_labels)
        return self.pairwise(labels[:, None], labels)

    def from_each_label(self, shares: Floats) -> Floats:
        """Each label's mean distance to a draw from `shares`."""
        return self.matrix() @ shares

    def within(self) -> Floats:
        counts, first, second = self.patterns.clashes
        return dense_column(counts @ self.pairwise(first, second))

    def between(self, first: Floats, second: Floats) -> Floats:
        return np.asarray(((first @ self.matrix()) * second).sum(axis=-1, keepdims=True))


class Nominal(LabelDistance):
    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return np.asarray(first != second, dtype=np.float64)

    def from_each_label(self, shares: Floats) -> Floats:
        return 1 - shares

    def within(self) -> Floats:
        return dense_column(self.patterns.sizes**2 - self.patterns.votes.power(2).sum(axis=1))

    def between(self, first: Floats, second: Floats) -> Floats:
        return np.asarray(1 - np.einsum("...k,...k->...", first, second)[..., None])


class Linear(LabelDistance):
    def pairwise(self, first: Ints, second: Ints) -> Floats:
        scores = unit_scores(self.patterns)
        return np.asarray(np.abs(scores[first] - scores[second]))


class Quadratic(LabelDistance):
    """Works from two moments, so its cost does not depend on the number of distinct scores."""

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        scores = unit_scores(self.patterns)
        return np.asarray((scores[first] - scores[second]) ** 2)

    def summary(self, votes: Sparse) -> Sparse:
        scores = unit_scores(self.patterns)
        return sparse.csr_array(votes @ np.column_stack([scores, scores**2]))

    def within(self) -> Floats:
        total, squares = self.summary(self.patterns.votes).toarray().T
        return dense_column(2 * (self.patterns.sizes * squares - total**2))

    def between(self, first: Floats, second: Floats) -> Floats:
        return first[..., 1:] + second[..., 1:] - 2 * first[..., :1] * second[..., :1]


class Ratio(LabelDistance):
    def pairwise(self, first: Ints, second: Ints) -> Floats:
        scores = self.patterns.scores
        return ratio(scores[first] - scores[second], scores[first] + scores[second]) ** 2


class Masi(LabelDistance):
    """Between sets of labels."""

    measure: Measure = "masi"

    @property
    def _kind(self) -> LabelSets:
        return cast(LabelSets, self.patterns.kind)

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return self._kind.distances(first, second, self.measure)

    def within(self) -> Floats:
        """Few pairs of sets recur, so they are not listed first."""
        votes, totals = self.patterns.votes, np.zeros(len(self.patterns))
        for some in chunks(np.diff(votes.indptr).astype(np.int64) ** 2, _MOST_PAIRS_AT_ONCE):
            own = votes[some]
            left, right = pairs_within(rows := entry_rows(own))
            apart = 2 * own.data[left] * own.data[right] * self.pairwise(own.indices[left], own.indices[right])
            totals[some] = sums(rows[left], apart, own.shape[0])
        return dense_column(totals)

    @cached_property
    def _table(self) -> Floats:
        size = self.patterns.n_labels
        return self.pairwise(*np.indices((size, size)).reshape(2, -1)).reshape(size, size)

    def from_each(self, own: Sparse, others: Sparse) -> Sparse:
        """In place of each entry of `own`, its set's mean distance from that row of `others`."""
        return sparse.csr_array((self._kind.from_each(own, others, self.measure), own.indices, own.indptr), own.shape)

    def between(self, first: Floats, second: Floats) -> Floats:
        if self.patterns.n_labels <= _MOST_SETS_IN_A_TABLE:
            return np.asarray(((first @ self._table) * second).sum(axis=-1, keepdims=True))
        own, others = (_as_sparse(np.nan_to_num(side)) for side in (first, second))
        return dense_column(self.from_each(own, others).multiply(own).sum(axis=1))

    def for_resampling(self) -> Distance:
        return self if self.patterns.n_labels <= _MOST_SETS_IN_A_TABLE else _NearTheSample(self)


class _NearTheSample(Distance):
    """A distance between two draws from one mix of sets: exact for the sample's own, and linear around that."""

    def __init__(self, exact: Masi) -> None:
        super().__init__(exact.patterns)
        self._exact = exact

    def within(self) -> Floats | Sparse:
        return self._exact.within()

    def summary(self, votes: Sparse) -> Sparse:
        counts = self.patterns.items @ votes
        mix = _as_sparse(counts[None] / counts.sum())
        from_the_mix = self._exact.from_each(mix, mix).toarray()[0]
        chance = (mix @ from_the_mix)[0]
        # The sets of imaginary items may be ones that nobody gave on a shared item.
        return _as_sparse(dense_column(votes @ np.where(counts > 0, 2 * from_the_mix - chance, chance)))

    def between(self, first: Floats, second: Floats) -> Floats:
        return first


class Jaccard(Masi):
    measure = "jaccard"


class EachAgainstRest(Distance):
    """The nominal distance after recoding to "this label or not", with a column for every class."""

    def summary(self, votes: Sparse) -> Sparse:
        members = self.patterns.kind.members
        return votes if members is None else sparse.csr_array(votes @ members)

    def within(self) -> Sparse:
        votes = self.summary(self.patterns.votes)
        clashes = 2 * votes.data * (self.patterns.sizes[entry_rows(votes)] - votes.data)
        return sparse.csr_array((clashes, votes.indices, votes.indptr), shape=votes.shape)

    def between(self, first: Floats, second: Floats) -> Floats:
        return first + second - 2 * first * second


def _as_sparse(table: Floats) -> Sparse:
    return cast(Sparse, sparse.csr_array(table))


def unit_scores(patterns: Patterns) -> Floats:
    """Scores on a range of 1, centred so that sums of squares lose no digits."""
    centre = patterns.scores[patterns.label].mean()
    return np.asarray((patterns.scores - centre) / np.ptp(patterns.scores))
