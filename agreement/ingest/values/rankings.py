"""Rankings as tools give them and as people type them."""

import re
from collections.abc import Iterable, Sequence

from agreement.ingest.values import headers
from agreement.ingest.values.answers import Ranked, as_text
from agreement.ingest.values.lists import members, separator_in
from agreement.kinds.rankings import Rankings

_RANK_WORDS = frozenset({"rank", "ranks", "ranked", "ranking", "rankings", "ordering"})
_ABOVE, _BESIDE = re.compile(r"\s*(?:-?>+|[→≻])\s*"), re.compile(r"\s*[=~≈]+\s*")


def names_a_ranking(name: str) -> bool:
    return not _RANK_WORDS.isdisjoint(headers.words(name))


def ranking(places: Iterable[tuple[float, object]]) -> Ranked:
    """From each option's place, the best being lowest. It is blank without any."""
    return Ranked(Rankings.written((place, name) for place, option in places if (name := as_text(option).strip())))


def in_this_order(options: Sequence[object]) -> Ranked:
    return ranking(enumerate(options))


def has_signs(cell: str) -> bool:
    return bool(_ABOVE.search(cell))


def typed_places(cell: str) -> list[tuple[int, str]]:
    """From `a > b = c`, or from a list with the best first. An option that is typed twice stays twice."""
    separator = None if has_signs(cell) else separator_in([cell.strip()])
    levels = members(cell.strip(), separator) if separator else _ABOVE.split(cell.strip())
    return [(place, option) for place, level in enumerate(levels) for option in _BESIDE.split(level) if option]
