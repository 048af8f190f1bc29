"""The ratings that count, as Ibis tables of item, annotator, label and day. Annotators and labels are codes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import ibis

from agreement.core.period import Period
from agreement.core.provenance import Repeats
from agreement.ingest.sources.databases import SqlTable
from agreement.warehouse.census import Codes
from agreement.warehouse.columns import Columns, text_of
from agreement.warehouse.repeats import without_repeats

# DuckDB works on this machine, where it joins this many rows within its limit on memory.
ROWS_IN_A_SLICE = 8_500_000
# With this many ids drawn for each, the slices differ in size by about 3%.
_DRAWN_FOR_A_SLICE = 1000
Ordering = Literal["time", "place"]


@dataclass(frozen=True, eq=False)
class Rows:
    source: SqlTable
    # The rows of one question, as they are stored.
    table: Any
    columns: Columns
    codes: Codes
    n_rows: int
    # The id at which each slice but the first begins.
    cuts: Sequence[object]
    # Which repeat counts, and what puts them in order. With no ordering there are no repeats.
    repeats: Repeats = "latest"
    ordered_by: tuple[Ordering, ...] = ()
    period: Period = field(default_factory=Period)
    # The repeats whose times put an item in the period, where they are not those that count.
    dated_by: Repeats | None = None
    annotators: Collection[int] = ()

    def slices(self) -> Iterator["Slice"]:
        """Each holds whole items."""
        item = self.columns.item(self.table)
        # Past every earlier cut, not only the last, so that no collation can put an item in two slices.
        is_past: list[Any] = []
        for cut in self._as_ids(self.cuts):
            yield self._slice(self._selected(*is_past, item < cut))
            is_past.append(item >= cut)
        yield self._slice(self._selected(*is_past))

    def of_items(self, items: Collection[object]) -> Any:
        is_wanted = self.columns.item(self.table).isin(self._as_ids(items))
        return self._slice(self._selected(is_wanted, with_content=True)).counted

    def _as_ids(self, ids: Collection[object]) -> list[Any]:
        """Left to itself, Ibis finds no type for the largest unsigned numbers."""
        id_type = self.columns.item(self.table).type()
        return [ibis.literal(one, id_type) for one in ids]

    def _selected(self, *conditions: Any, with_content: bool = False) -> Any:
        columns = self.columns
        table = self.table.filter(columns.has_item(self.table), *conditions)
        chosen = {
            "item": columns.item(table),
            "annotator_text": text_of(table[columns.annotator]),
            "label_text": text_of(table[columns.label]),
        }
        if columns.time:
            chosen |= {"moment": columns.moment(table), "time": columns.sequence(table)}
        if "place" in self.ordered_by:
            chosen["place"] = place_in(self.source, table, columns)
        if with_content and columns.content:
            chosen["content"] = text_of(table[columns.content])
        return table.select(**chosen)

    def _slice(self, rows: Any) -> "Slice":
        given = _with_codes(_with_codes(rows, "annotator", self.codes.annotators), "label", self.codes.labels)
        counted = without_repeats(given, self.repeats, self.ordered_by) if self.ordered_by else given
        if self.period:
            dating = without_repeats(given, self.dated_by, self.ordered_by) if self.dated_by else counted
            days = _days_of(dating)
            starts = [days.day >= self.period.start] if self.period.start else []
            ends = [days.day <= self.period.end] if self.period.end else []
            # Not a semi join, which PostgreSQL lacks and Ibis does not always rewrite.
            counted = counted.join(days.filter(*starts, *ends).select("item"), "item")
        if self.annotators:
            counted = counted.filter(counted.annotator.isin(list(self.annotators)))
        return Slice(given, counted)


@dataclass(frozen=True, eq=False)
class Slice:
    """`given` still has the repeats, and the ratings that the filters leave out."""

    given: Any
    counted: Any


def cuts_of(source: SqlTable, table: Any, columns: Columns, n_rows: int) -> list[object]:
    """Slices are ranges of ids, so that DuckDB can skip most of a table that is in the order of plain ids."""
    number = -(-n_rows // ROWS_IN_A_SLICE)
    if source.engine != "duckdb" or number == 1:
        return []
    drawn = table.sample(min(1, number * _DRAWN_FOR_A_SLICE / n_rows), seed=0)
    drawn = drawn.filter(columns.has_item(drawn)).select(item=columns.item(drawn))
    # No query can hold a null byte.
    ids = [one for one in source.fetch(drawn.order_by("item"))["item"].tolist() if "\0" not in str(one)]
    places = [len(ids) * place // number for place in range(1, number)] if ids else []
    return list(dict.fromkeys(ids[place] for place in places))


def with_days(rows: Any) -> Any:
    return rows.join(_days_of(rows), "item")


def _days_of(rows: Any) -> Any:
    """An item belongs, with all its ratings, to the day of its last one."""
    return rows.group_by("item").agg(day=rows.moment.max().date())


def dealt(values: Any, hands: int) -> Any:
    """A hash only deals items into groups. It never decides that two are one."""
    if values.get_backend().name == "duckdb":  # Ibis would make the hash signed, which takes longer than a scan
        return (_duckdb_hash(values.cast("string")) % ibis.literal(hands, "uint64")).cast("int64")
    return (values.hash() % hands).abs()


@ibis.udf.scalar.builtin(name="hash", signature=(("string",), "uint64"))  # type: ignore[untyped-decorator]
def _duckdb_hash(text: Any) -> Any: ...


def keeps_its_order(source: SqlTable) -> bool:
    return source.engine == "duckdb"


def place_in(source: SqlTable, table: Any, columns: Columns) -> Any:
    """A row's place in its table. Where rows have no order it is a lot, drawn the same way every time."""
    if keeps_its_order(source):
        return ibis.row_number()
    cells = (columns.item(table), table[columns.annotator], table[columns.label])
    return ibis.literal(" ").join([text_of(one) for one in cells]).hash()


def _with_codes(rows: Any, role: str, codes: Mapping[str, int]) -> Any:
    """The lookup is written into the query as two lists, since a table of ours could not be read only."""
    texts, numbers = ibis.literal(list(codes), "array<string>"), ibis.literal(list(codes.values()), "array<int32>")
    places = ibis.range(0, len(codes)).unnest().name("place").as_table()
    lookup = places.select(**{f"{role}_text": texts[places.place], role: numbers[places.place]})
    return rows.join(lookup, f"{role}_text").drop(f"{role}_text")
