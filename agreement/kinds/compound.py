"""What sets, spans and boxes share: an answer is made of parts, and each part has a class."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, Sparse, ranges, tally
from agreement.core.caching import cached_property
from agreement.core.kind import NO_LABEL, NOTHING, Kind, Part
from agreement.core.phrases import natural_key
from agreement.core.ratings import Ratings
from agreement.kinds.choices import Choices

# For two answers, the row and column of each cell that they add to.
Pairing = Callable[[int, int], Iterable[tuple[int, int]]]


class Compound(Kind):
    has_parts = gives_partial_credit = True
    absent: str

    def __init__(self, answers: Sequence[str]) -> None:
        super().__init__(answers)
        self.parts = list(map(self.parts_of, answers))
        self.classes = (*sorted({part[-1] for parts in self.parts for part in parts}, key=natural_key), self.absent)
        self.code = {name: code for code, name in enumerate(self.classes)}

    def with_answers(self, answers: Sequence[str]) -> Kind:
        return type(self)(answers)

    def parts_of(self, answer: str) -> tuple[Part, ...]:
        return () if answer == NOTHING else self.parse(answer)

    @abstractmethod
    def parse(self, answer: str) -> tuple[Part, ...]: ...

    @staticmethod
    @abstractmethod
    def written(parts: Iterable[Part]) -> str:
        """The one spelling of the answer with these parts."""

    @abstractmethod
    def meetings(self, first: int, second: int, *, strict: bool) -> Iterable[tuple[int, int]]:
        """The cells of the confusion matrix that two answers add to."""

    @property
    def class_labels(self) -> tuple[str, ...]:
        return self.classes[:-1]

    @cached_property
    def members(self) -> Sparse:
        counted = list(map(self._classes_in, self.parts))
        holders = np.repeat(np.arange(len(counted)), list(map(len, counted)))
        classes = np.array([code for codes in counted for code in codes], dtype=np.int64)
        return tally(holders, classes, (len(counted), len(self.classes)))

    def _classes_in(self, parts: tuple[Part, ...]) -> list[int]:
        return [self.code[part[-1]] for part in parts]

    def labels_in(self, answer: str) -> list[str]:
        return [part[-1] for part in self.parts_of(answer)]

    def relabelled(self, answer: str, new_label: Callable[[str], str]) -> str:
        return self.written((*part[:-1], new_label(part[-1])) for part in self.parts_of(answer))

    def taken_apart(self, ratings: Ratings) -> Ratings:
        members = self.members
        sizes = np.diff(members.indptr)[ratings.label_codes]
        entries = ranges(members.indptr[ratings.label_codes], sizes)
        copies = members.data[entries].astype(np.int64)
        whole = np.repeat(np.repeat(np.arange(ratings.n_ratings), sizes), copies)
        return Ratings(
            kind=Choices(self.classes),
            n_items=ratings.n_items,
            annotators=ratings.annotators,
            item_codes=ratings.item_codes[whole],
            annotator_codes=ratings.annotator_codes[whole],
            label_codes=np.repeat(members.indices[entries], copies),
            is_anonymous=ratings.is_anonymous,
            taken_from=ratings,
        )

    def cells(self, first: Ints, second: Ints, *, strict: bool = False) -> tuple[Ints, Ints, Ints]:
        return self.cells_by(lambda one, other: self.meetings(one, other, strict=strict), first, second)

    def cells_by(self, pairing: Pairing, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
        """Each distinct pair of answers is worked out once."""
        keys, which = np.unique(first.astype(np.int64) * len(self.answers) + second, return_inverse=True)
        found = [list(pairing(*divmod(key, len(self.answers)))) for key in keys.tolist()]
        sizes = np.array([len(cells) for cells in found], dtype=np.int64)
        flat = np.array([cell for cells in found for cell in cells], dtype=np.int64).reshape(-1, 2)
        rows, columns = flat[ranges((np.cumsum(sizes) - sizes)[which], sizes[which])].T
        return np.repeat(np.arange(len(which)), sizes[which]), rows, columns

    def final_labels(self, ratings: Ratings) -> "pd.Index[str]":
        merged = cache(self.merged)
        return pd.Index([merged(ratings.answers_to(item)) for item in range(ratings.n_items)])

    def merged(self, answers: Sequence[int]) -> str:
        """The parts that most gave, or `NO_LABEL` if one of them is a tie."""
        won, tied = self._vote(answers)
        return NO_LABEL if tied else self.written(won)

    def could_merge_into(self, answers: Sequence[int], label: str) -> bool:
        won, tied = self._vote(answers)
        return won <= set(self.parts_of(label)) <= won | tied

    def _vote(self, answers: Sequence[int]) -> tuple[set[Part], set[Part]]:
        """The parts that over half gave, and those that exactly half did."""
        votes = Counter(part for answer in answers for part in self.parts[answer])
        won = {part for part, number in votes.items() if 2 * number > len(answers)}
        return won, {part for part, number in votes.items() if 2 * number == len(answers)}
