"""What every kind supplies. A study's labels are then whole answers, and its classes their parts' labels."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from agreement.core.arrays import Floats, Ints, Sparse, ranges, tally
from agreement.core.phrases import natural_key

NOTHING = "(none)"
# A part's last member is its class.
Part = tuple[Any, ...]
Pairing = Callable[[int, int], Iterable[tuple[int, int]]]


class Kind(ABC):
    """Answers are given by their place in `answers`, and classes by theirs in `classes`."""

    # The class that stands opposite a part with no counterpart. It comes last.
    absent: str
    unit: str

    def __init__(self, answers: Sequence[str]) -> None:
        self._take(answers)

    def _take(self, answers: Sequence[str]) -> None:
        self.answers = tuple(answers)
        self.parts = [() if answer == NOTHING else self.parse(answer) for answer in answers]
        names = {part[-1] for parts in self.parts for part in parts}
        ordered = sorted(names, key=natural_key)
        self.classes: tuple[str, ...] = (*ordered, self.absent)
        self.code = {name: code for code, name in enumerate(self.classes)}
        counted = self._counted()
        holders = np.repeat(np.arange(len(counted)), list(map(len, counted)))
        classes = np.array([code for codes in counted for code in codes], dtype=np.int64)
        # Answers by classes: how many parts have each.
        self.members: Sparse = tally(holders, classes, (len(counted), len(self.classes)))
        self._known: dict[Any, Any] = {}

    def with_answers(self, answers: Sequence[str]) -> Self:
        other = copy(self)
        other._take(answers)
        return other

    @abstractmethod
    def parse(self, answer: str) -> tuple[Part, ...]: ...

    @staticmethod
    @abstractmethod
    def written(parts: Iterable[Part]) -> str:
        """The one spelling of the answer with these parts."""

    @abstractmethod
    def meetings(self, first: int, second: int) -> Iterable[tuple[int, int]]:
        """The cells of the confusion matrix that two answers add to."""

    @abstractmethod
    def distances(self, first: Ints, second: Ints) -> Floats: ...

    @abstractmethod
    def to_mixes(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        """Each answer's mean distance from a draw from its row of `counts`: what chance would give."""

    def credits(self, given: Ints, gold: Ints) -> Floats:
        return np.asarray(given == gold, dtype=np.float64)

    def caption(self, answer: int) -> str:
        return self.answers[answer]

    def merged(self, answers: Sequence[int]) -> str:
        """The parts that most gave, or "" if one of them is a tie."""
        votes = Counter(part for answer in answers for part in self.parts[answer])
        if any(2 * number == len(answers) for number in votes.values()):
            return ""
        return self.written(part for part, number in votes.items() if 2 * number > len(answers))

    def could_merge_into(self, answers: Sequence[int], merged: str) -> bool:
        """Whether `merged` has every part that most gave, and none that under half gave."""
        votes = Counter(part for answer in answers for part in self.parts[answer])
        parts = set(() if merged == NOTHING else self.parse(merged))
        won = {part for part, number in votes.items() if 2 * number > len(answers)}
        won_or_tied = {part for part, number in votes.items() if 2 * number >= len(answers)}
        return won <= parts <= won_or_tied

    def _counted(self) -> list[list[int]]:
        """The classes in each answer."""
        return [[self.code[part[-1]] for part in parts] for parts in self.parts]

    def cells(self, first: Ints, second: Ints, pairing: Pairing | None = None) -> tuple[Ints, Ints, Ints]:
        """For pairs of answers: the pair, row and column of each cell. Each distinct pair is worked out once."""
        keys, which = np.unique(first.astype(np.int64) * len(self.answers) + second, return_inverse=True)
        found = [list((pairing or self.meetings)(*divmod(key, len(self.answers)))) for key in keys.tolist()]
        sizes = np.array([len(cells) for cells in found], dtype=np.int64)
        flat = np.array([cell for cells in found for cell in cells], dtype=np.int64).reshape(-1, 2)
        rows, columns = flat[ranges((np.cumsum(sizes) - sizes)[which], sizes[which])].T
        return np.repeat(np.arange(len(which)), sizes[which]), rows, columns
