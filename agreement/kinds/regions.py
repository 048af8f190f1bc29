"""What spans and boxes share: marks that are matched one to one, the rest counting as missed."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from agreement.core.arrays import Floats, Ints, Sparse, sums
from agreement.core.phrases import count
from agreement.kinds.kind import NOTHING, Kind, Pairing, Part

FAULTS = ("missed", "boundary", "label")
Match = tuple[Part | None, Part | None]


class Regions(Kind):
    absent = "(missed)"
    noun: str
    plural: str
    # The rule of matching that the headline uses, and the loosest one, which shows what went wrong.
    strict: str
    loose = "loose"

    def parse(self, answer: str) -> tuple[Part, ...]:
        return tuple(map(tuple, json.loads(answer)))

    @staticmethod
    def written(parts: Iterable[Part]) -> str:
        marks = sorted(set(parts))
        return json.dumps(marks, ensure_ascii=False, separators=(",", ":")) if marks else NOTHING

    @abstractmethod
    def worth(self, one: Floats, other: Floats, same_label: np.ndarray, rule: str) -> Floats:
        """Marks by marks, from their places: what matching them is worth, or 0 if the rule forbids it."""

    @abstractmethod
    def fault(self, one: Part, other: Part) -> str | None:
        """What is wrong with two marks that were loosely matched."""

    @abstractmethod
    def shown(self, mark: Part, content: str) -> str: ...

    def tidied(self, answer: str, content: str) -> str:
        """An answer from an earlier release, as this one would read it."""
        return answer

    def matches(self, first: int, second: int, rule: str) -> list[Match]:
        """Every mark of both, with its counterpart or None."""
        from scipy.optimize import linear_sum_assignment  # slow to import, and only marks need it

        if first > second:  # so that a tie falls the same way from either side
            return [(other, one) for one, other in self.matches(second, first, rule)]
        if (first, second, rule) not in self._known:
            one, other = self.parts[first], self.parts[second]
            paired: dict[int, int] = {}
            if one and other:
                places = (np.array([mark[:-1] for mark in marks], dtype=np.float64) for marks in (one, other))
                labels = [np.array([self.code[mark[-1]] for mark in marks]) for marks in (one, other)]
                worth = self.worth(next(places), next(places), labels[0][:, None] == labels[1], rule)
                assigned = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
                paired = {int(row): int(column) for row, column in assigned if worth[row, column] > 0}
            taken = set(paired.values())
            self._known[first, second, rule] = [
                *((mark, other[paired[row]] if row in paired else None) for row, mark in enumerate(one)),
                *((None, mark) for column, mark in enumerate(other) if column not in taken),
            ]
        found: list[Match] = self._known[first, second, rule]
        return found

    def pairing(self, rule: str, *, blind: bool = False) -> Pairing:
        """With `blind`, every mark has the first class."""
        return partial(self._classes_matched, rule=rule, blind=blind)

    def _classes_matched(self, first: int, second: int, rule: str, blind: bool = False) -> Iterator[tuple[int, int]]:
        absent = len(self.classes) - 1
        for match in self.matches(first, second, rule):
            row, column = (absent if mark is None else 0 if blind else self.code[mark[-1]] for mark in match)
            yield row, column

    def meetings(self, first: int, second: int) -> Iterator[tuple[int, int]]:
        return self._classes_matched(first, second, self.loose)

    def faults(self, first: int, second: int) -> Iterator[tuple[str, Match]]:
        for one, other in self.matches(first, second, self.loose):
            if fault := self.fault(one, other) if one and other else "missed":
                yield fault, (one, other)

    def distances(self, first: Ints, second: Ints) -> Floats:
        """1 minus their F1."""
        pair, rows, columns = self.cells(first, second, self.pairing(self.strict))
        marks, absent = np.array(list(map(len, self.parts))), len(self.classes) - 1
        unmatched = sums(pair, (rows != columns) * ((rows != absent) * 1.0 + (columns != absent)), len(first))
        return np.asarray(unmatched / np.maximum(marks[first] + marks[second], 1))

    def to_mixes(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        """Marks placed at random all but never match."""
        return np.ones(len(rows))

    def credits(self, given: Ints, gold: Ints) -> Floats:
        return 1 - self.distances(given, gold)

    def caption(self, answer: int) -> str:
        marks = len(self.parts[answer])
        return count(marks, self.noun) if marks == 1 else f"{marks or 'no'} {self.plural}"
