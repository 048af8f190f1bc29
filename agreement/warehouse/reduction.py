"""The sums that every figure is worked out from, written once for all engines.

Each coefficient is a function of sums over items: of an item's votes for a label, of their squares, and of the products
of two labels' votes. These sums have as many rows for a billion ratings as for a million.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import ibis
import pandas as pd
from ibis import _

from agreement.core.errors import InputError
from agreement.warehouse.census import MOST_ROWS_RETURNED
from agreement.warehouse.repeats import perhaps_repeated
from agreement.warehouse.rows import Rows, Slice, dealt, with_days

# In `own`, for a rating with any other label than `other`.
ANOTHER = -1
# In `start`, which otherwise holds a day such as 20250304.
UNDATED = 0
_UNITS = {"day": "D", "week": "W", "month": "M"}


@dataclass(frozen=True)
class Table:
    """One table of sums. `rows` gives the rows that are added up, with a column for each key and each sum."""

    keys: tuple[str, ...]
    sums: tuple[str, ...]
    rows: Callable[["Parts"], Any]


class Parts:
    """What the tables are made from. With `by`, each also has the start of its item's day, week or month."""

    def __init__(self, rows: Slice, blocks: int, by: str | None, n_labels: int, *, is_ordered: bool) -> None:
        self.given, self.n_labels, self.is_ordered, self._blocks = rows.given, n_labels, is_ordered, blocks
        self.ratings = _with_start(rows.counted, by) if by else rows.counted
        self.item_keys = ["item", "start"] if by else ["item"]
        votes = self.ratings.group_by(*self.item_keys, "label").agg(votes=_.count().cast("int32"))
        self.votes = votes.mutate(size=_.votes.sum().over(group_by="item").cast("int32"))

    def in_blocks(self, rows: Any) -> Any:
        return rows.mutate(block=dealt(rows.item, self._blocks))

    @property
    def clashes(self) -> Any:
        """For each item, each two labels that it was given, and the pairs of its ratings that gave them."""
        first = self.votes.rename(first="label")
        second = self.votes.select("item", second="label", others="votes")
        both = first.join(second, "item")
        return both.filter(both["first"] < both.second).mutate(pairs=_.votes.cast("int64") * _.others)

    @property
    def meetings(self) -> Any:
        """Each rating beside the votes for each label on its item, itself among them."""
        return self.ratings.rename(own="label").join(self.votes.select("item", "votes", "size", other="label"), "item")


def _with_squares(rows: Any) -> Any:
    return rows.mutate(squares=_.votes.cast("int64") * _.votes, number=1)


def _votes(parts: Parts) -> Any:
    return _with_squares(parts.in_blocks(parts.votes)).mutate(unanimous=(_.votes == _["size"]).ifelse(1, 0))


def _meetings(parts: Parts) -> Any:
    """Unordered labels only match or miss, so which label missed need not come back."""
    rows = _with_squares(parts.meetings)
    return rows if parts.is_ordered else rows.mutate(own=(_.own == _.other).ifelse(_.own, ANOTHER))


def _pairs(parts: Parts) -> Any:
    """For two annotators. A rating is one number, so an item's two are its least and its greatest."""
    rating = _.annotator.cast("int64") * parts.n_labels + _.label
    items = parts.ratings.group_by(*parts.item_keys).agg(first=rating.min(), second=rating.max())
    return parts.in_blocks(items).mutate(number=1)


def _repeats(parts: Parts) -> Any:
    given = perhaps_repeated(parts.given)
    untimed = given.count(where=given.time.isnull()) if "time" in given.columns else given.count()
    rated = given.group_by("item", "annotator").agg(
        times=_.count(), changed=(_.label.min() != _.label.max()).ifelse(1, 0), untimed=untimed
    )
    return rated.filter(_.times > 1).mutate(number=_.times - 1)


def _clashes_met(parts: Parts) -> Any:
    return parts.ratings.join(parts.clashes.select("item", "size", "first", "second", "pairs"), "item")


VOTES = Table(("block", "size", "label"), ("votes", "squares", "number", "unanimous"), _votes)
CLASHES = Table(("block", "size", "first", "second"), ("pairs",), lambda parts: parts.in_blocks(parts.clashes))
PAIRS = Table(("block", "first", "second"), ("number",), _pairs)
MARGINS = Table(
    ("block", "annotator", "label"), ("number",), lambda parts: parts.in_blocks(parts.ratings).mutate(number=1)
)
PEOPLE = Table(("annotator",), ("number",), lambda parts: parts.ratings.mutate(number=1))
MEETINGS = Table(("annotator", "size", "own", "other"), ("votes", "squares", "number"), _meetings)
CLASHES_MET = Table(("annotator", "size", "first", "second"), ("pairs",), _clashes_met)
POOLED = Table(("first", "second"), ("pairs",), lambda parts: parts.clashes)
REPEATS = Table((), ("number", "changed", "untimed"), _repeats)


def against_the_rest(annotator: int) -> Table:
    return Table(
        ("own", "other"),
        ("votes", "number"),
        lambda parts: _with_squares(parts.meetings.filter(_.annotator == annotator)),
    )


def added_up(rows: Rows, tables: Sequence[Table], blocks: int, by: str | None = None) -> list[pd.DataFrame]:
    """In one query, so that the ratings are read and grouped once for all the tables."""
    kind, period_keys = rows.codes.study.kind, ["start"] if by else []
    keys = ["table", *period_keys, *dict.fromkeys(key for table in tables for key in table.keys)]
    sums = list(dict.fromkeys(name for table in tables for name in table.sums))

    def stacked(one: Slice) -> Any:
        parts = Parts(one, blocks, by, len(kind.answers), is_ordered=kind.is_ordered)
        own = (_summed(table.rows(parts), [*period_keys, *table.keys], table.sums) for table in tables)
        return ibis.union(*(_padded(table.mutate(table=place), [*keys, *sums]) for place, table in enumerate(own)))

    answers = [rows.source.fetch(stacked(one).limit(MOST_ROWS_RETURNED + 1)) for one in rows.slices()]
    found = pd.concat(answers).fillna(0).astype("int64").groupby(keys, as_index=False).sum()
    if len(found) > MOST_ROWS_RETURNED:
        raise InputError(
            f"The sums have over {MOST_ROWS_RETURNED:,} rows, the limit, since there are so many labels, annotators or "
            "periods. Merge labels, round scores, or choose fewer or longer periods."
        )
    return [
        found.loc[found["table"] == place, [*period_keys, *table.keys, *table.sums]]
        for place, table in enumerate(tables)
    ]


def _padded(table: Any, names: Sequence[str]) -> Any:
    return table.select(
        **{name: (table[name] if name in table.columns else ibis.literal(0)).cast("int64") for name in names}
    )


def _summed(rows: Any, keys: Sequence[str], sums: Sequence[str]) -> Any:
    return rows.aggregate(by=list(keys), **{name: rows[name].sum().cast("int64") for name in sums})


def _with_start(rows: Any, by: str) -> Any:
    dated = with_days(rows)
    start = dated.day.truncate(_UNITS[by])
    return dated.mutate(start=(start.year() * 10_000 + start.month() * 100 + start.day()).fill_null(UNDATED))
