"""The label with the most votes on each item."""

import numpy as np

from agreement.core.arrays import Ints, Sparse, entry_rows

TIE = -1


def leaders(votes: Sparse) -> tuple[Ints, Ints]:
    """The item and the label of each entry that has the most votes on its item, alone or in a tie."""
    rows = entry_rows(votes)
    leading = votes.data == np.maximum.reduceat(votes.data, votes.indptr[:-1])[rows]
    return rows[leading], votes.indices[leading]


def majority(votes: Sparse) -> Ints:
    """Each item's label, or `TIE`."""
    items, labels = leaders(votes)
    winners = np.full(votes.shape[0], TIE)
    winners[items] = labels
    winners[np.bincount(items) > 1] = TIE
    return winners
