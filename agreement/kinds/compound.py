"""What sets, rankings and marks share: an answer is made of parts, and each part has a class."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.core.arrays import Ints, Sparse, ranges, tally
from agreement.core.caching import cached_property
from agreement.core.kind import NO_LABEL, NOTHING, Kind, Part
from agreement.core.machine import without_collection
from agreement.core.phrases import natural_key
from agreement.core.ratings import Ratings
from agreement.kinds.choices import Choices


class Compound(Kind):
    has_parts = gives_partial_credit = True
    absent: str

    def __init__(self, answers: Sequence[str]) -> None:
        super().__init__(answers)
        with without_collection():
            self.parts = list(map(self.parts_of, answers))
        self.classes = (*sorted(self._class_names(), key=natural_key), self.absent)
        self.code = {name: code for code, name in enumerate(self.classes)}

    def _class_names(self) -> Iterable[str]:
        return {part[-1] for parts in self.parts for part in parts}

    def with_answers(self, answers: Sequence[str]) -> Kind:
        return type(self)(answers)

    def parts_of(self, answer: str) -> tuple[Part, ...]:
        return () if answer == NOTHING else self.parse(answer)

    @abstractmethod
    def parse(self, answer: str) -> tuple[Part, ...]: ...

    @classmethod
    @abstractmethod
    def written(cls, parts: Iterable[Part]) -> str:
        """The one spelling of the answer with these parts."""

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
        copies = members.data.astype(np.int32)[entries]
        whole = np.repeat(np.repeat(np.arange(ratings.n_ratings, dtype=np.int32), sizes), copies)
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

    def apart(self, first: Ints, second: Ints) -> tuple[Sparse, Sparse, Sparse]:
        """Pairs of answers by classes: those that both hold, those of the first alone and those of the second."""
        one, other = self.members[first], self.members[second]
        both = sparse.csr_array(one.multiply(other))
        return both, sparse.csr_array(one - both), sparse.csr_array(other - both)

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
