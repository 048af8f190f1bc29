"""Segments of time: start, end and label, in seconds or in whatever else the tool counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints
from agreement.core.items import LENGTH, Items
from agreement.core.kind import Part, Units
from agreement.core.ratings import Ratings
from agreement.kinds.marks import LOOSE, Place
from agreement.kinds.overlapping import Overlapping
from agreement.kinds.stretches import in_pieces, shared_length
from agreement.kinds.units import answer_pairs, for_a_median

_DECIMALS = 9


class Segments(Overlapping):
    scale, noun, f1, measure = "segments", "segment", "segment_f1", "time"
    keys, widths = ("start",), (3,)
    beside_headline = ("time_kappa", "median_boundary_offset")
    # An hour of speech has about this many words.
    most_marks = 10_000

    @staticmethod
    def placed(marks: Sequence[Mapping[str, Any]], texts: Sequence[str]) -> tuple[list[Place | None], Counter[str]]:
        starts, ends = (
            np.array([one[side] for one in marks], np.float64).round(_DECIMALS) for side in ("start", "end")
        )
        places: list[Place | None] = list(zip(starts.tolist(), ends.tolist(), strict=True))
        for at in (instants := np.flatnonzero(ends <= starts)):
            places[at] = None
        return places, Counter({"have no length and are left out": len(instants)})

    def extents(self) -> tuple[Floats, Floats]:
        return self.column(0), self.column(1)

    def intersection_over_union(self, left: Ints, right: Ints) -> Floats:
        return shared_length(self.table, left, right)

    def units(self, name: str, ratings: Ratings, items: Items) -> Units:
        if name == "moments":
            return self._moments(ratings, items)
        if name != "offsets":
            return super().units(name, ratings, items)
        holders, first, second = answer_pairs(ratings)
        found = self.matcher.matches(first, second, LOOSE)
        offsets = [np.abs(side[found.left] - side[found.right]) for side in (self.table.low, self.table.high)]
        return for_a_median(np.tile(holders[found.pair], 2), np.concatenate(offsets).round(_DECIMALS))

    def _moments(self, ratings: Ratings, items: Items) -> Units:
        """Each recording cut at everyone's boundaries, with every piece weighed by its length.

        It runs from 0 to its end where its length is known, and otherwise from the first boundary to the last.
        """
        table = self.table
        lengths = pd.to_numeric(items.metadata.get(LENGTH, pd.Series()), errors="coerce").to_numpy(np.float64)
        known = np.flatnonzero(np.isfinite(lengths) & (lengths > 0))
        times, places = np.unique(np.concatenate([table.low, table.high, lengths[known], [0]]), return_inverse=True)
        starts, ends, last_places, zero = np.split(places, np.cumsum([len(table.low), len(table.high), len(known)]))
        rating, marks = table.marks_of(ratings.label_codes)
        holders = np.concatenate([ratings.item_codes[rating], ratings.item_codes[rating], known, known])
        cuts = np.concatenate([starts[marks], ends[marks], last_places, np.repeat(zero, len(known))])
        keys = np.sort((holders.astype(np.int64) * len(times) + cuts)[ratings.per_item[holders] > 1])
        holders, cuts = np.divmod(keys, len(times))
        begins_a_piece = np.flatnonzero((np.diff(holders) == 0) & (np.diff(cuts) > 0))
        pieces, is_marked = in_pieces(self, ratings, holders[begins_a_piece], cuts[begins_a_piece], starts, ends)
        durations = times[cuts[begins_a_piece + 1]] - times[cuts[begins_a_piece]]
        weights = durations / (durations[is_marked].mean() if is_marked.any() else 1)
        return Units(pieces, holders[begins_a_piece], holders[begins_a_piece][is_marked], weights)

    def shown(self, mark: Part, content: str) -> str:
        start, end, label = mark
        return f"{label} from {round(start, 2):.12g} to {round(end, 2):.12g}"

    def in_full(self, mark: Part, content: str) -> str:
        start, end, label = mark
        return f"{label} from {round(start, 6):.16g} to {round(end, 6):.16g}"
