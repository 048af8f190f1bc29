"""Which of a vendor's deliveries mostly hold the items of an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.project.exports import SavedExport
from agreement.project.holdings import Holdings, Standing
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


def items_of_mixed_deliveries(holdings: Holdings, standing: Standing) -> int:
    """How many items have ratings standing from two deliveries of one vendor, as when others did the rework."""
    if not any(one.vendor for one in holdings.exports):
        return 0
    vendors = pd.Index([one.vendor or None for one in holdings.exports]).factorize()[0][standing.places]
    is_delivered = (vendors >= 0) & are_ratings(holdings.answers)[standing.rows]
    ratings = pd.DataFrame(
        {
            "item": holdings.answers.codes("item")[standing.rows[is_delivered]],
            "vendor": vendors[is_delivered],
            "place": standing.places[is_delivered],
        }
    ).drop_duplicates()
    return int(ratings.loc[ratings.duplicated(["item", "vendor"]), "item"].nunique())
