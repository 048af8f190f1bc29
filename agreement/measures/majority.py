"""The label with the most votes on each item."""

import numpy as np

from agreement.core.arrays import Ints, entry_rows
from agreement.core.caching import cached_property
from agreement.core.study import Study

TIE = -1


class Majority:
    def __init__(self, study: Study) -> None:
        self.study = study
        votes, rows = study.votes, entry_rows(study.votes)
        leading = votes.data == np.maximum.reduceat(votes.data, votes.indptr[:-1])[rows]
        self._items, self._labels = rows[leading], votes.indices[leading]

    @cached_property
    def codes(self) -> Ints:
        """Each item's label, or `TIE`."""
        winner = np.full(self.study.n_items, TIE)
        winner[self._items] = self._labels
        winner[np.bincount(self._items) > 1] = TIE
        return winner

    def tied(self) -> tuple[Ints, Ints]:
        """The item and the label of each leader in a tie."""
        in_a_tie = self.codes[self._items] == TIE
        return self._items[in_a_tie], self._labels[in_a_tie]

    def leaders(self, item: int) -> list[str]:
        start, end = np.searchsorted(self._items, [item, item + 1])
        return [self.study.labels[code] for code in self._labels[start:end]]
