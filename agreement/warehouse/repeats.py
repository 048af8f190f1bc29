"""Finds the ratings that one annotator gave one item again, and keeps the one that counts."""

from collections.abc import Sequence
from typing import Any

import ibis
from ibis import _

from agreement.core.provenance import Repeats

# With two masks, few items have annotators who share a bit in each.
_MASK_BITS = (61, 62)


def perhaps_repeated(given: Any) -> Any:
    """Every repeat is among these ratings, with the others of its annotator on its item."""
    return given.semi_join(_doubtful_items(given), "item") if _can_screen(given) else given


def without_repeats(given: Any, keep: Repeats, ordered_by: Sequence[str]) -> Any:
    if not _can_screen(given):
        return _one_each(given, keep, ordered_by)
    doubtful = _doubtful_items(given)
    return _one_each(given.semi_join(doubtful, "item"), keep, ordered_by).union(given.anti_join(doubtful, "item"))


def _one_each(given: Any, keep: Repeats, ordered_by: Sequence[str]) -> Any:
    direction = ibis.desc if keep == "latest" else ibis.asc
    window = ibis.window(group_by=["item", "annotator"], order_by=[direction(name) for name in ordered_by])
    ranked = given.mutate(rank=ibis.row_number().over(window))
    return ranked.filter(ranked.rank == 0).drop("rank")


def _can_screen(given: Any) -> bool:
    return bool(given.get_backend().name == "duckdb")


def _doubtful_items(given: Any) -> Any:
    """Where the annotators all set different bits they all differ, and that clears nearly every item."""
    masks = ((ibis.literal(2**62) >> given.annotator % bits).bit_or() for bits in _MASK_BITS)
    items = given.group_by("item").agg(size=_.count(), people=ibis.greatest(*map(_duckdb_bits_set, masks)))
    return items.filter(_["size"] > _.people)


@ibis.udf.scalar.builtin(name="bit_count", signature=(("int64",), "int64"))  # type: ignore[untyped-decorator]
def _duckdb_bits_set(mask: Any) -> Any: ...
