"""Which of a table's columns has which role, and each as an Ibis expression."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import ibis

from agreement.core.errors import InputError
from agreement.core.period import day_of
from agreement.core.phrases import quote, quoted
from agreement.ingest.layouts.columns import id_columns, match_names
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers

_ROLES: tuple[headers.Role, ...] = ("item", "annotator", "label")
_ISO_TIME = (
    "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
    "([T ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?(Z| UTC|[+-][0-9]{2}(:?[0-9]{2})?)?)?$"
)
# As in files, a number is a time only between 1973 and 2286, in seconds or in milliseconds.
_EARLIEST, _LATEST = 1e8, 1e10
_DAYS = day_of(_EARLIEST), day_of(_LATEST)
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))


def with_roles(options: ReadOptions, names: list[str]) -> ReadOptions:
    """The options with the three columns named. Those left out are guessed from their names alone."""
    if options.layout not in (None, "long") or options.raters or options.label_columns or options.item == ROW_NUMBER:
        raise InputError("A table in a database needs a row for each rating, with its item, annotator and label.")
    options = match_names(options, names)
    for role in _ROLES:
        if getattr(options, role) is None:
            taken = {*id_columns(options.item, names), options.annotator, options.label}
            if not (usual := headers.named_as(role, [name for name in names if name not in taken])):
                raise InputError(
                    f"Name the {role} column with `{role}`, in a table with a row for each rating. "
                    f"The columns are {quoted(names, 30)}."
                )
            guess: dict[str, Any] = {role: usual[0]}
            options = replace(options, **guess)
    return replace(options, layout="long")


@dataclass(frozen=True)
class Columns:
    """By name. Each method takes the table, or a filtered part of it."""

    items: tuple[str, ...]
    annotator: str
    label: str
    time: str | None = None
    content: str | None = None
    # Tidying every id is slow, so it is done only if some may need it.
    is_untidy: bool = False

    @classmethod
    def of(cls, table: Any, options: ReadOptions) -> "Columns":
        items, names = id_columns(options.item, list(table.columns)), (str(options.annotator), str(options.label))
        for name in (*items, *names):
            if table[name].type().is_nested() or table[name].type().is_json() or table[name].type().is_binary():
                raise InputError(f"The column {quote(name)} holds {table[name].type()}, and not text or numbers.")
        return cls(tuple(items), *names)

    def spare(self, table: Any) -> list[str]:
        return [name for name in table.columns if name not in (*self.items, self.annotator, self.label)]

    def item(self, table: Any) -> Any:
        """It is null or empty where there is none."""
        first, *more = (table[name] for name in self.items)
        if not more and (first.type().is_integer() or (first.type().is_string() and not self.is_untidy)):
            return first
        parts = (_tidy(text_of(one)) if self.is_untidy else text_of(one) for one in (first, *more))
        return reduce(lambda one, other: one + " / " + other, parts)

    def has_untidy_item(self, table: Any) -> Any:
        """It has a space at an end, or any character that is not plain."""
        ids = (table[name] for name in self.items if table[name].type().is_string())
        return ibis.or_(ibis.literal(False), *map(_may_be_untidy, ids))

    def confuses_ids(self, table: Any) -> Any:
        """A collation can make an engine take two ids for one."""
        ids = (table[name] for name in self.items if table[name].type().is_string())
        return ibis.or_(ibis.literal(False), *((one + "e").isin([one + "E", one + "é"]) for one in ids))

    def has_item(self, table: Any) -> Any:
        item = self.item(table)
        return item.notnull() if item.type().is_integer() else item.notnull() & (item != "")

    def moment(self, table: Any) -> Any:
        """When each rating was given, or null."""
        cells = table[self.time] if self.time else ibis.null("timestamp")
        if cells.type().is_timestamp() or cells.type().is_date():
            return in_range(cells if cells.type().is_timestamp() else cells.cast("timestamp"))
        if cells.type().is_numeric():
            return _seconds(cells).floor().cast("int64").cast("timestamp")
        texts = text_of(cells).strip()
        return texts.re_search(_ISO_TIME).ifelse(texts, None).try_cast("timestamp('UTC')")

    def sequence(self, table: Any) -> Any:
        """What puts the ratings in order of time. A number keeps its fraction of a second here."""
        return _seconds(table[self.time]) if table[self.time].type().is_numeric() else self.moment(table)


def text_of(cells: Any) -> Any:
    if cells.type().is_floating():
        cells = cells.isnan().ifelse(None, cells)
    return cells.cast("string").fill_null("")


def in_range(times: Any) -> Any:
    """A database has stand-ins for an unknown time, such as infinity."""
    return times.cast("date").between(*_DAYS).ifelse(times, None)


def _seconds(numbers: Any) -> Any:
    seconds = (numbers > 10 * _LATEST).ifelse(numbers / 1000, numbers)
    return seconds.between(_EARLIEST, _LATEST).ifelse(seconds, None)


def is_filled(cells: Any) -> Any:
    if cells.type().is_temporal() or cells.type().is_integer():  # writing these out as text is slow
        return cells.notnull()
    return text_of(cells).re_search(f"[^{_SPACES}]")


def _may_be_untidy(ids: Any) -> Any:
    if ids.get_backend().name != "duckdb":
        return ids.re_search("^ |[^ -~]| $")
    # DuckDB compares bytes, and does so faster than it matches a pattern.
    return (_duckdb_bytes(ids) != ids.length()) | ((ids != "") & ((ids < "!") | (ids.right(1) < "!")))


@ibis.udf.scalar.builtin(name="strlen", signature=(("string",), "int64"))  # type: ignore[untyped-decorator]
def _duckdb_bytes(text: Any) -> Any: ...


def _tidy(ids: Any) -> Any:
    return ids.re_replace(f"^[{_SPACES}]+|[{_SPACES}]+$", "").replace("\xa0", " ")
