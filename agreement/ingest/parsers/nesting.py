"""Flattens records into rows, with a row for each rating where a record or its parts list named people's ratings."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from agreement.ingest.values import headers
from agreement.ingest.values.answers import Record, as_text

_RECORDS_SAMPLED = 100


def rows_of(records: Mapping[int, Record]) -> list[Record]:
    flat = [dict(_flattened(record)) for record in records.values()]
    key = next(filter(None, map(_key_of_rated_parts, flat[:_RECORDS_SAMPLED])), None)
    items = flat if key is None else list(_parts(flat, key))
    questions = _question_keys(items)
    return [row for item in items for row in _ratings(item, questions) or [item]]


def _parts(records: list[Record], key: str) -> Iterator[Record]:
    """Each part is an item, with its record's fields. Its own id, if it has one, often starts again in each record."""
    for record_id, record in zip(distinct_ids(records), records, strict=True):
        rest = {name: value for name, value in record.items() if name != key}
        parts = [dict(_flattened(part)) for part in record[key]] if are_records(record.get(key)) else [{}]
        for part_id, part in zip(distinct_ids(parts), parts, strict=True):
            yield _merged(_merged({"item_id": f"{record_id}/{part_id}"}, part, key), rest, "record")


def are_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(member, dict) for member in value)


def distinct_ids(records: Sequence[Record]) -> list[str]:
    """Each record's id, with a second field or its position where the id alone repeats. Without ids, its position."""
    positions = [str(position) for position in range(1, len(records) + 1)]
    names = list(records[0]) if records else []
    keys = [name for name in names if name == "" or headers.words(name)[-1:] == ["id"]]
    keys.sort(key=lambda name: not headers.is_plain_id(name))
    if not keys or not all(ids := _column(records, keys[0])):
        return positions
    if len(set(ids)) == len(ids):
        return ids
    for name in [*keys[1:], *(name for name in ("(key)", "model", "system") if name in names)]:
        pairs = [f"{first}/{second}" for first, second in zip(ids, _column(records, name), strict=True)]
        if len(set(pairs)) == len(pairs):
            return pairs
    uses = Counter(ids)
    return [f"{own} ({position})" if uses[own] > 1 else own for own, position in zip(ids, positions, strict=True)]


def _column(records: Sequence[Record], name: str) -> list[str]:
    return [as_text(record.get(name)).strip() for record in records]


def _key_of_rated_parts(record: Record) -> str | None:
    keys = [key for key, value in record.items() if are_records(value)]
    if any(_lists_ratings(record[key]) for key in keys):
        return None
    return next((key for key in keys if any(_ratings(dict(_flattened(part))) for part in record[key])), None)


def _lists_ratings(value: Any) -> bool:
    return are_records(value) and bool(headers.named_as("annotator", list(value[0])))


def _ratings(record: Record, questions: Collection[str] = ()) -> list[Record]:
    """A row for each rating that a flat record lists, as objects or in lists that run beside a list of names."""
    lists = {name: value for name, value in record.items() if isinstance(value, list) and value}
    if rated := [name for name, members in lists.items() if _lists_ratings(members)]:
        return _listed_ratings(record, rated, questions)
    people = next((name for name in lists if headers.named_as("annotator", [name.removesuffix("s")])), None)
    if people is None:
        return []
    parallel = {name: value for name, value in lists.items() if len(value) == len(lists[people])}
    rest = {name: value for name, value in record.items() if name not in parallel}
    return [
        rest | {name.removesuffix("s"): value[position] for name, value in parallel.items()}
        for position in range(len(lists[people]))
    ]


def _listed_ratings(record: Record, keys: list[str], questions: Collection[str]) -> list[Record]:
    if questions := [key for key in keys if key in questions]:
        rest = {name: value for name, value in record.items() if name not in questions}
        return [
            _merged(rest | {"criterion": key.partition(".")[2]}, dict(_flattened(member)), "rating")
            for key in questions
            for member in record[key]
        ]
    rest = {name: value for name, value in record.items() if name != keys[0]}
    return [_merged(rest, dict(_flattened(member)), keys[0]) for member in record[keys[0]]]


def _question_keys(records: Iterable[Record]) -> set[str]:
    """Lists of ratings that lie together in one object, as `judged.safe` and `judged.helpful` do."""
    keys = {key for record in records for key, value in record.items() if "." in key and _lists_ratings(value)}
    holders = Counter(key.partition(".")[0] for key in keys)
    return {key for key in keys if holders[key.partition(".")[0]] > 1}


def _merged(outer: Record, inner: Record, key: str) -> Record:
    """An inner field whose name is taken is named after the key that holds it."""
    return outer | {f"{key}.{name}" if name in outer else name: value for name, value in inner.items()}


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
