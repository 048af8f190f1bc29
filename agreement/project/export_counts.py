"""How many of an export's ratings are new to a project, changed or known."""

from dataclasses import dataclass

import numpy as np

from agreement.ingest.options import ReadOptions
from agreement.project.exports import SavedExport
from agreement.project.holdings import Holdings, among


@dataclass(frozen=True, kw_only=True)
class Counts:
    """The export's ratings by what the project made of them, and the project's that it lacks."""

    new: int
    changed: int
    known: int
    absent: int
    # Of the changed ones, those that a later export overrules, and the other vendors whose answers they replace.
    overruled: int
    other_vendors: list[str]


def counts_of(before: Holdings, holdings: Holdings, options: ReadOptions, export: SavedExport) -> Counts:
    """`holdings` is `before` with the export added."""
    keys, is_rating, standing = holdings.keys(options), holdings.are_ratings(options), before.standing(options)
    # The pools only grow, so a row keeps its number.
    # An answer that went back to what it once was has still changed, so only what stands now is compared.
    places = np.full(len(keys), -1)
    places[standing.rows] = standing.places
    stood = holdings.last_turns(keys, (places >= 0) & is_rating)
    own = holdings.last_turns(keys, holdings.rows_of(export) & is_rating)
    was_rated, is_known = among(keys, stood), holdings.says_the_same(keys, own, stood)
    is_emptied = holdings.rows_of(export) & ~holdings.are_gaps(options) & ~among(keys, own)
    is_changed = was_rated & ((own & ~is_known) | is_emptied)
    is_contested = stood & among(keys, is_changed)
    is_later = places >= [one.id for one in holdings.exports].index(export.id)
    vendors = {before.exports[place].vendor for place in np.unique(places[is_contested])}
    return Counts(
        new=int((own & ~was_rated).sum()),
        changed=int(is_changed.sum()),
        known=int(is_known.sum()),
        absent=int((stood & ~among(keys, own | is_emptied)).sum()),
        overruled=int((is_changed & among(keys, is_contested & is_later)).sum()),
        other_vendors=sorted(vendors - {export.vendor, ""}) if export.vendor else [],
    )
