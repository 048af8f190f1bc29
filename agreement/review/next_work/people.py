"""The people whom work is dealt to."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from agreement.core.arrays import Ints
from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.values.labels import spelling_key

MOST_PEOPLE = 2000
# More than anyone is ever dealt.
_NO_LIMIT = 10**9

Annotators = Sequence[str] | Mapping[str, int]


@dataclass(frozen=True, eq=False)
class People:
    """`capacity` is the most items that each can take. Loads are in proportion to it."""

    names: tuple[str, ...]
    capacity: Ints

    @classmethod
    def of(cls, annotators: Annotators) -> "People":
        given = names_typed(annotators) if isinstance(annotators, str) else list(annotators)
        names = tuple(" ".join(str(name).split()) for name in given)
        if not names or "" in names:
            raise InputError("Name at least one annotator, and give each a name.")
        if len(names) > MOST_PEOPLE:
            raise InputError(f"There are over {MOST_PEOPLE:,} annotators, the limit.")
        seen = set()
        for name in names:
            if spelling_key(name) in seen:
                raise InputError(f"{quote(name)} is named twice. Name each annotator once.")
            seen.add(spelling_key(name))
        limits = list(annotators.values()) if isinstance(annotators, Mapping) else [_NO_LIMIT] * len(names)
        for name, limit in zip(names, limits, strict=True):
            if not (1 <= limit <= _NO_LIMIT and limit == int(limit)):
                raise InputError(f"The capacity of {quote(name)} must be a whole number from 1, not {limit}.")
        return cls(names, np.array(limits, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.names)

    def places_of(self, names: Sequence[str]) -> Ints:
        """Each name's place among these people, however it is spelled, or -1."""
        places = {spelling_key(name): place for place, name in enumerate(self.names)}
        return np.array([places.get(spelling_key(name), -1) for name in names], dtype=np.int64)


def names_typed(typed: str) -> list[str]:
    """Between commas, semicolons or line breaks."""
    return [" ".join(name.split()) for name in re.split(r"[,;\n]", typed) if name.strip()]
