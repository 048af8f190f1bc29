"""Each rating's disagreement beside what the other annotators manage, which the tests of people rest on."""

import numpy as np

from agreement.core.arrays import Floats, those
from agreement.core.study import Study
from agreement.measures.comparisons import Comparisons


class Peers:
    """The arrays have an entry for each rating on a shared item."""

    def __init__(self, study: Study, comparisons: Comparisons | None = None) -> None:
        ratings = study.ratings
        self.study, self.ratings = study, ratings
        self.comparisons = comparisons or Comparisons.against_the_rest(ratings)
        self.person, self.apart = self.comparisons.group, self.comparisons.apart
        # What the tests add up. Squared distances would let a few far misses drown the rest.
        self.score = ratings.kind.unsquared(self.apart)
        self.item = those(ratings.informative, ratings.item_codes)
        self.size = ratings.per_item.astype(np.int32)[self.item]
        self._starts = np.flatnonzero(np.diff(self.item, prepend=np.int32(-1)))

    @property
    def chance(self) -> float:
        """The team's disagreement by chance, which turns a gap in disagreement into one in kappa."""
        return float(self.comparisons.chance @ self.comparisons.sizes / max(len(self.person), 1))

    def item_mean(self, amounts: Floats) -> Floats:
        sizes = self.size[self._starts]
        return np.repeat(np.add.reduceat(amounts, self._starts) / sizes, sizes)

    def without(self, names: set[str]) -> "Peers":
        gone = np.isin(self.ratings.annotators, list(names))
        return Peers(self.study.keep_ratings(~gone[self.ratings.annotator_codes])) if gone.any() else self
