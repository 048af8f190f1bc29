"""Which of a vendor's deliveries mostly hold the items of an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agreement.project.exports import SavedExport
from agreement.project.holdings import Holdings
from agreement.project.incoming import are_ratings


@dataclass(frozen=True)
class Repeat:
    """Of the delivery's `items`, `shared` were among the `earlier_items` of the export with the id `earlier`."""

    earlier: str
    shared: int
    items: int
    earlier_items: int


def repeats_among(holdings: Holdings, exports: Sequence[SavedExport]) -> dict[str, Repeat]:
    """By id, for each export with over half of its labelled items in one that comes before it: the latest such."""
    codes, is_rating = holdings.answers.codes("item"), are_ratings(holdings.answers)
    n_items, held = len(holdings.answers.distinct("item")), {one.id: one for one in holdings.exports}
    items = np.array(
        [
            np.packbits(np.bincount(codes[holdings.rows_of(held[one.id]) & is_rating], minlength=n_items) > 0)
            for one in exports
        ]
    )
    sizes, found = np.bitwise_count(items).sum(axis=1), {}
    for place, export in enumerate(exports):
        shared = np.bitwise_count(items[:place] & items[place]).sum(axis=1)
        if len(matching := np.flatnonzero(2 * shared > sizes[place])):
            last = matching[-1]
            found[export.id] = Repeat(exports[last].id, int(shared[last]), int(sizes[place]), int(sizes[last]))
    return found
