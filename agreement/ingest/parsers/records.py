"""JSON, JSON Lines and Parquet as lists of records, and records as a table."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from agreement.core.errors import InputError
from agreement.core.machine import without_collection
from agreement.ingest.parsers import cells
from agreement.ingest.sources.unpacking import MOST_UNPACKED_MEGABYTES
from agreement.ingest.values import headers
from agreement.ingest.values.answers import Record

_JSON_START = re.compile(r'\s*(\[\s*([\[{\]]|$)|\{\s*("|\}|$))')
_SPACE = re.compile(r"\s*")


def is_json(text: str) -> bool:
    return bool(_JSON_START.match(text))


@without_collection()
def from_json(text: str) -> dict[int, Any]:
    """The members of one array by position, or else each value by the line that it starts on."""
    decoder, values, line, position = json.JSONDecoder(strict=False), {}, 1, 0
    try:
        while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            line += text.count("\n", position, start)
            # Lines that end in a bare CR, or not at all, still get a number each.
            line += line in values
            values[line], position = decoder.raw_decode(text, start)
            line += text.count("\n", start, position)
    except json.JSONDecodeError as error:
        raise InputError(
            f"Its JSON breaks off or is damaged at line {error.lineno}, column {error.colno}. Export it again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError("Its JSON is nested too deeply, or holds a number too long. Export it again.") from error
    only = next(iter(values.values())) if len(values) == 1 else None
    return dict(enumerate(only, 1)) if isinstance(only, list) else values


def from_parquet(data: bytes) -> pd.DataFrame | dict[int, Any]:
    """A grid of cells or, if any column is nested, records."""
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        # Each cell takes at least eight bytes once read, however well it was compressed.
        if 8 * file.metadata.num_rows * file.metadata.num_columns > MOST_UNPACKED_MEGABYTES * 2**20:
            raise InputError(f"It unpacks to over {MOST_UNPACKED_MEGABYTES:,} MB, the limit. Load it in batches.")
        table = file.read()
        if any(pa.types.is_nested(kind) for kind in table.schema.types):
            return dict(enumerate(table.to_pylist(), 1))
        return cells.from_frame(table.to_pandas(integer_object_nulls=True))
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, OverflowError) as error:
        raise InputError("Its Parquet is cut short or damaged. Export it again.") from error


def as_grid(records: dict[int, Any]) -> pd.DataFrame:
    """Records from no known tool as cells, with a header in row 0."""
    values = list(records.values())
    if all(isinstance(value, list) for value in values):
        return cells.from_rows(values)
    if len(values) == 1 and isinstance(values[0], dict) and (inner := _unwrapped(values[0])) is not None:
        return as_grid(dict(enumerate(inner, 1)))
    if stray := next((number for number, value in records.items() if not isinstance(value, dict)), None):
        raise InputError(f"Record {stray} is not an object with named fields. Save a table with a row per rating.")
    try:
        rows = [(number, row) for number, record in records.items() for row in _rows(record)]
    except RecursionError as error:
        raise InputError("Its JSON is nested too deeply. Save a table with a row per rating.") from error
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    grid = cells.from_rows([list(names), *([row.get(name) for name in names] for _, row in rows)])
    # A record that holds several ratings becomes several rows, and only otherwise keeps its number.
    return grid.set_axis([0, *(records if len(rows) == len(records) else range(1, len(rows) + 1))])


def _unwrapped(whole: Record) -> list[Any] | None:
    """The rows of a table that was saved as one object: under a key, by column, or by item."""
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        return [whole["columns"], *whole["data"]]
    lists = [value for value in whole.values() if isinstance(value, list) and value]
    if len(tables := [value for value in lists if isinstance(value[0], dict)]) == 1:
        return None if headers.named_as("item", list(whole)) else tables[0]
    if len(lists) == len(whole) > 1 and len(set(map(len, lists))) == 1:
        return [list(whole), *map(list, zip(*lists, strict=True))]
    if len(whole) > 1 and all(isinstance(value, dict) for value in whole.values()):
        keys = list(dict.fromkeys(key for value in whole.values() for key in value))
        if len(keys) < len(whole) and not headers.named_as("item", list(whole)):
            return [{"": key, **value} for key, value in whole.items()]
        return [{"": key} | {name: column.get(key) for name, column in whole.items()} for key in keys]
    return None


def _rows(record: Record) -> Iterator[Record]:
    """One row, or one for each rating where the record lists its ratings."""
    flat = dict(_flattened(record))
    lists = {name: value for name, value in flat.items() if isinstance(value, list) and value}
    for name, members in lists.items():
        if all(isinstance(one, dict) for one in members) and headers.named_as("annotator", list(members[0])):
            rest = {key: value for key, value in flat.items() if key != name}
            for member in members:
                yield rest | {f"{name}.{key}" if key in rest else key: value for key, value in _flattened(member)}
            return
    if people := next((name for name in lists if headers.named_as("annotator", [name.removesuffix("s")])), None):
        parallel = {name: value for name, value in lists.items() if len(value) == len(lists[people])}
        for position in range(len(lists[people])):
            own = {name.removesuffix("s"): value[position] for name, value in parallel.items()}
            yield {name: value for name, value in flat.items() if name not in parallel} | own
        return
    yield flat


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
