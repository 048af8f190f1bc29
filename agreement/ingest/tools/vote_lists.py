"""Which of the lists inside JSON records hold one rating from each of several people.

Tokens, tags, sets of labels and coordinates are lists too. A list counts only if both its name and its members fit.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from agreement.ingest.parsers.nesting import are_records, distinct_ids
from agreement.ingest.values import headers
from agreement.ingest.values.answers import Record, as_text

# The keys that lead from a record to a value.
Path = tuple[str, ...]


def _with_plurals(words: str) -> frozenset[str]:
    return frozenset(word + ending for word in words.split() for ending in ("", "s"))


_PEOPLE = _with_plurals("human annotator rater worker crowd expert turker judge")
_RATINGS = _with_plurals("annotation rating judgment judgement vote evaluation assessment")
_ANSWERS = _RATINGS | _PEOPLE | _with_plurals("label score response answer grade judged rated eval")
_NO_RATINGS = _with_plurals(
    "count counter distribution dist prob probability probabilities logit embedding token tag id index indices mask "
    "start end offset span bbox box point x y time timestamp second duration pred prediction"
)
_PLACES = _with_plurals("start end begin offset span bbox box point x y")
_LONGEST_LABEL = 40
# People often agree, so votes repeat within a list. The members of a set or a ranking never do.
_FEWEST_WITH_REPEATS = 0.1
_DEEPEST = 8


@dataclass(frozen=True)
class Unit:
    """A record or one of its parts. It has its holders' `fields` and `names` too, but only its own `lists`."""

    row: int
    id: str
    fields: dict[Path, Any]
    lists: dict[Path, list[Any]]
    # The paths in `lists` that gather one field from a list of objects.
    gathered: frozenset[Path]
    # The annotators, where they are listed apart from their ratings.
    names: list[str]


def units_of(records: dict[int, Record]) -> list[Unit]:
    ids = distinct_ids(list(records.values()))
    return [
        unit
        for (row, record), own_id in zip(records.items(), ids, strict=True)
        for unit in _units(record, (), Unit(row, own_id, {}, {}, frozenset(), []))
    ]


def _units(record: Record, start: Path, holder: Unit) -> Iterator[Unit]:
    fields, names = dict(holder.fields), holder.names
    lists: dict[Path, list[Any]] = {}
    gathered: dict[Path, list[Any]] = {}
    parts: dict[Path, list[Record]] = {}
    for path, value in _leaves(record, start):
        if not isinstance(value, list):
            fields[path] = value
        elif not any(isinstance(member, dict | list) for member in value):
            if headers.named_as("annotator", [path[-1].removesuffix("s")]):
                names = list(map(as_text, value))
            else:
                lists[path] = value
        elif are_records(value) and not _RATINGS.isdisjoint(headers.words(path[-1])) and not _hold_lists(value):
            objects = [dict(_leaves(member, path)) for member in value]
            keys = dict.fromkeys(key for one in objects for key in one)
            gathered |= {key: [one.get(key) for one in objects] for key in keys}
        elif are_records(value) and len(path) < _DEEPEST:
            parts[path] = value
    yield Unit(holder.row, holder.id, fields, lists | gathered, frozenset(gathered), names)
    for path, members in parts.items():
        prefix = f"{holder.id}/{path[-1]}" if len(parts) > 1 else holder.id
        for part_id, part in zip(distinct_ids(members), members, strict=True):
            yield from _units(part, path, Unit(holder.row, f"{prefix}/{part_id}", fields, {}, frozenset(), names))


def _leaves(record: Record, start: Path) -> Iterator[tuple[Path, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and len(start) < _DEEPEST:
            yield from _leaves(value, (*start, key))
        else:
            yield (*start, key), value


def _hold_lists(members: list[Record]) -> bool:
    return any(isinstance(value, list) for member in members for _, value in _leaves(member, ()))


def vote_paths(units: Sequence[Unit]) -> list[Path]:
    """None are found where a field names an annotator, since that makes a table with a row for each rating."""
    gathered = {path for unit in units for path in unit.gathered}
    fields = {path for unit in units for path, value in unit.fields.items() if len(as_text(value)) <= _LONGEST_LABEL}
    if headers.named_as("annotator", [path[-1] for path in fields | gathered]):
        return []
    by_path: dict[Path, list[list[Any]]] = defaultdict(list)
    for unit in units:
        for path, members in unit.lists.items():
            by_path[path].append([member for member in members if member not in (None, "")])
    # Objects that a field tells apart are named people, criteria or marks, and not votes on one thing.
    told_apart = {path[:-1] for path in gathered if _tells_objects_apart(path, by_path[path])}
    found = [
        path
        for path, lists in by_path.items()
        if not (path in gathered and any(path[: len(holder)] == holder for holder in told_apart))
        and _could_be_votes(path, lists)
    ]
    others = [path for path in by_path if path not in found and path not in gathered]
    return [path for path in found if is_named_as_votes(path) or not _runs_beside(path, others, units)]


def is_named_as_votes(path: Path) -> bool:
    """`human_scores` and `votes` leave no doubt. `annotations.tone` could be one person's several answers."""
    words = set(headers.words(path[-1]))
    is_one_person = any(word.isdigit() for word in words)
    return not is_one_person and bool(
        words & {"votes", "ratings"} or (words & _PEOPLE and words & (_ANSWERS - _PEOPLE))
    )


def _could_be_votes(path: Path, lists: list[list[Any]]) -> bool:
    members = [member for own in lists for member in own]
    words = headers.words(path[-1])
    if not _is_short(members) or not _NO_RATINGS.isdisjoint(words) or _is_one_persons(words):
        return False
    if any(as_text(member).startswith(("B-", "I-")) for member in members) and "O" in members:
        return False
    if is_named_as_votes(path) and (_are_numbers(members) or max(map(len, lists)) == 1):
        return True
    return _have_repeats(lists) and any(word in _ANSWERS for key in path for word in headers.words(key))


def _is_one_persons(words: list[str]) -> bool:
    """As `annotator_2` and `rater_b` are."""
    return len(words) == 2 and words[0] in _PEOPLE and (words[1].isdigit() or len(words[1]) == 1)


def _tells_objects_apart(path: Path, lists: list[list[Any]]) -> bool:
    words = headers.words(path[-1])
    if not _PLACES.isdisjoint(words):
        return True
    is_timing = headers.mentions("time", path[-1]) or headers.mentions("seconds", path[-1])
    is_remark = not {"comment", "comments", "note", "notes", "reason", "confidence"}.isdisjoint(words)
    members = [member for own in lists for member in own]
    return not (is_timing or is_remark) and _is_short(members) and not _have_repeats(lists)


def _runs_beside(path: Path, others: list[Path], units: Sequence[Unit]) -> bool:
    """A list that grows and shrinks with another, such as the tokens, has a member for each of those."""
    own = [unit for unit in units if path in unit.lists]
    if len({len(unit.lists[path]) for unit in own}) < 2:
        return False
    return any(all(len(unit.lists.get(other, ())) == len(unit.lists[path]) for unit in own) for other in others)


def _have_repeats(lists: list[list[Any]]) -> bool:
    several = [own for own in lists if len(own) > 1]
    return sum(len(set(map(as_text, own))) < len(own) for own in several) > _FEWEST_WITH_REPEATS * len(several)


def _is_short(members: Sequence[Any]) -> bool:
    """Mostly numbers, or else nearly all short enough to be labels."""
    long = sum(len(as_text(member)) > _LONGEST_LABEL for member in members)
    return bool(members) and (long <= 0.1 * len(members) or 4 * sum(map(_is_number, members)) > len(members))


def _are_numbers(members: Iterable[Any]) -> bool:
    return all(map(_is_number, members))


def _is_number(member: object) -> bool:
    return isinstance(member, int | float)
