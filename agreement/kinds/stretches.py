"""What spans and segments share: marks along a line, which can also be compared piece by piece."""

import numpy as np

from agreement.core.arrays import Floats, Ints, Mask, ranges, ratio
from agreement.core.ratings import Ratings
from agreement.kinds.choices import Choices
from agreement.kinds.marks import Marks
from agreement.kinds.matching import MarkTable


def shared_length(table: MarkTable, left: Ints, right: Ints) -> Floats:
    """Intersection over union."""
    starts, ends = (table.low[left], table.low[right]), (table.high[left], table.high[right])
    return ratio((np.minimum(*ends) - np.maximum(*starts)).clip(0), np.maximum(*ends) - np.minimum(*starts))


def in_pieces(
    kind: Marks, ratings: Ratings, items: Ints, places: Ints, starts: Ints, ends: Ints
) -> tuple[Ratings, Mask]:
    """Everyone's class for each piece: that of their shortest mark over its place, or else the absent one.

    `items` and `places` list the pieces in order. `starts` and `ends` are those of every mark of the kind, counted as
    the places are. It also gives which pieces anyone marked.
    """
    table, sizes = kind.table, ratings.per_item[items]
    first_ratings, first_slots = np.cumsum(ratings.per_item) - ratings.per_item, np.cumsum(sizes) - sizes
    rating, marks = table.marks_of(ratings.label_codes)
    holders, stride = ratings.item_codes[rating].astype(np.int64), int(places.max(initial=0)) + 2
    keys = items.astype(np.int64) * stride + places
    begin, end = (keys.searchsorted(holders * stride + side[marks].clip(0, stride - 1)) for side in (starts, ends))
    slots = first_slots[ranges(begin, end - begin)] + np.repeat(rating - first_ratings[holders], end - begin)

    longest_first = np.argsort(table.low - table.high, kind="stable")
    shortest = np.full(sizes.sum(), -1)
    np.maximum.at(shortest, slots, np.repeat(np.argsort(longest_first)[marks], end - begin))
    pieces = Ratings(
        kind=Choices(kind.classes),
        n_items=len(items),
        annotators=ratings.annotators,
        item_codes=np.repeat(np.arange(len(items)), sizes),
        annotator_codes=ratings.annotator_codes[ranges(first_ratings[items], sizes)],
        label_codes=np.append(table.classes[longest_first], kind.code[kind.absent])[shortest],
        is_anonymous=ratings.is_anonymous,
    )
    return pieces, pieces.items_holding(shortest >= 0)
