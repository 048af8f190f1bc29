"""How far apart two labels are, from 0 to 1. Distances know nothing of the coefficients that use them."""

from abc import ABC, abstractmethod
from typing import cast

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Sparse, dense_column, entry_rows, ratio
from agreement.core.caching import cached_property
from agreement.kinds.sets import LabelSets, Likeness
from agreement.measures.patterns import Patterns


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

    measure: Likeness = "masi"

    def pairwise(self, first: Ints, second: Ints) -> Floats:
        return cast(LabelSets, self.patterns.kind).distances(first, second, self.measure)

    @cached_property
    def _likeness(self) -> Floats | Sparse:
        alike = cast(LabelSets, self.patterns.kind).likeness(self.measure)
        return alike if alike.nnz * 20 < alike.shape[0] ** 2 else alike.toarray()

    def between(self, first: Floats, second: Floats) -> Floats:
        return np.asarray(1 - ((first @ self._likeness) * second).sum(axis=-1, keepdims=True))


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


def unit_scores(patterns: Patterns) -> Floats:
    """Scores on a range of 1, centred so that sums of squares lose no digits."""
    centre = patterns.scores[patterns.label].mean()
    return np.asarray((patterns.scores - centre) / np.ptp(patterns.scores))
