"""Which of a table's columns has which role, and each as an Ibis expression."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import ibis

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.layouts.columns import id_columns, match_names
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers

_ROLES: tuple[headers.Role, ...] = ("item", "annotator", "label")
_ISO_TIME = (
    "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
    "([T ][0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?(Z|[+-][0-9]{2}(:?[0-9]{2})?)?)?$"
)
# As in files, a number is a time only between 1973 and 2286, in seconds or in milliseconds.
_EARLIEST, _LATEST = 1e8, 1e10


def with_roles(options: ReadOptions, names: list[str]) -> ReadOptions:
    """The options with the three columns named. Those left out are guessed from their names alone."""
    if options.layout not in (None, "long") or options.raters or options.label_columns or options.item == ROW_NUMBER:
        raise InputError("A table in a database needs a row for each rating, with its item, annotator and label.")
    options = match_names(options, names)
    for role in _ROLES:
        if getattr(options, role) is None:
            taken = {*id_columns(options.item, names), options.annotator, options.label}
            if not (usual := headers.named_as(role, [name for name in names if name not in taken])):
                raise InputError(f"Name the {role} column with `{role}`. The columns are {quoted(names, 30)}.")
            guess: dict[str, Any] = {role: usual[0]}
            options = replace(options, **guess)
    return replace(options, layout="long")


@dataclass(frozen=True)
class Columns:
    """By name. Each method takes the table, or a filtered part of it."""

    items: tuple[str, ...]
    annotator: str
    label: str
    time: str | None
    content: str | None = None
    # Trimming every id is slow, so it is done only if some have spaces around them.
    is_padded: bool = False

    @classmethod
    def of(cls, table: Any, options: ReadOptions) -> "Columns":
        items, names = id_columns(options.item, list(table.columns)), (str(options.annotator), str(options.label))
        for name in (*items, *names):
            if table[name].type().is_nested() or table[name].type().is_json() or table[name].type().is_binary():
                raise InputError(f"The column {quote(name)} holds {table[name].type()}, and not text or numbers.")
        times = headers.named_as("time", [name for name in table.columns if name not in (*items, *names)])
        return cls(tuple(items), *names, next(iter(times), None))

    def item(self, table: Any) -> Any:
        """It is null or empty where there is none."""
        first, *more = (table[name] for name in self.items)
        if not more and first.type().is_integer():
            return first
        parts = (text_of(one).strip() if self.is_padded else text_of(one) for one in (first, *more))
        return reduce(lambda one, other: one + " / " + other, parts)

    def has_padded_item(self, table: Any) -> Any:
        ids = [table[name] for name in self.items if table[name].type().is_string()]
        tests = (test(space) for one in ids for test in (one.startswith, one.endswith) for space in " \t\r\n")
        return ibis.or_(ibis.literal(False), *tests)

    def has_item(self, table: Any) -> Any:
        item = self.item(table)
        return item.notnull() if item.type().is_integer() else item != ""

    def moment(self, table: Any) -> Any:
        """When each rating was given, or null."""
        cells = table[self.time] if self.time else ibis.null("timestamp")
        if cells.type().is_timestamp():
            return cells
        if cells.type().is_date():
            return cells.cast("timestamp")
        if cells.type().is_numeric():
            seconds = (cells > 10 * _LATEST).ifelse(cells / 1000, cells)
            return seconds.between(_EARLIEST, _LATEST).ifelse(seconds, None).floor().cast("int64").cast("timestamp")
        texts = text_of(cells).strip()
        return texts.re_search(_ISO_TIME).ifelse(texts, None).cast("timestamp('UTC')")


def text_of(cells: Any) -> Any:
    if cells.type().is_floating():
        cells = cells.isnan().ifelse(None, cells)
    return cells.cast("string").fill_null("")
