"""What spans and boxes share: marks that are matched one to one, the rest counting as missed."""

import json
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, Sparse, pairs_within, sums, tally
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.kind import NOTHING, Difference, Headline, Kind, Part, Units, Wording
from agreement.core.phrases import count
from agreement.core.ratings import Ratings
from agreement.kinds.choices import Choices
from agreement.kinds.compound import Compound, Pairing

Match = tuple[Part | None, Part | None]
_MOST_ANSWERS_COMPARED = 8
MARK_WORDING = Wording(
    figure="F1",
    figure_title="Mean F1",
    figure_meaning="The share of all marks that the other annotator made too.",
    coefficients_differ_in="what counts as a match",
    each_class="each label",
    split="1 minus the F1 between two annotators",
    on_gold="Each person's mean F1 on their gold items (in brackets), with its interval.",
)


class Marks(Compound):
    absent, answers_recur = "(missed)", False
    noun: str
    f1: str
    # The numbers that place a mark, as the readers name them.
    sides: tuple[str, ...]
    # The rule of matching that the headline uses, and the loosest one, which shows what went wrong.
    strict: str
    loose = "loose"

    def __init__(self, answers: Sequence[str]) -> None:
        super().__init__(answers)
        self._matches: dict[tuple[int, int, str], list[Match]] = {}

    @staticmethod
    @abstractmethod
    def placed(mark: Mapping[str, Any], text: str) -> tuple[tuple[float, ...] | None, str | None]:
        """Where a mark from a reader lies, or None if nowhere; and anything amiss, to follow "3 marks ..."."""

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

    @abstractmethod
    def in_full(self, mark: Part, content: str) -> str:
        """Unlike `shown`, it tells any two marks apart."""

    def matches(self, first: int, second: int, rule: str) -> list[Match]:
        """Every mark of both, with its counterpart or None."""
        if first > second:  # so that a tie falls the same way from either side
            return [(other, one) for one, other in self.matches(second, first, rule)]
        if (first, second, rule) not in self._matches:
            self._matches[first, second, rule] = self._matched(self.parts[first], self.parts[second], rule)
        return self._matches[first, second, rule]

    def _matched(self, one: tuple[Part, ...], other: tuple[Part, ...], rule: str) -> list[Match]:
        from scipy.optimize import linear_sum_assignment  # slow to import, and only marks need it

        paired: dict[int, int] = {}
        if one and other:
            places = [np.array([mark[:-1] for mark in marks], dtype=np.float64) for marks in (one, other)]
            labels = [np.array(self._classes_in(marks)) for marks in (one, other)]
            worth = self.worth(places[0], places[1], labels[0][:, None] == labels[1], rule)
            assigned = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
            paired = {int(row): int(column) for row, column in assigned if worth[row, column] > 0}
        taken = set(paired.values())
        return [
            *((mark, other[paired[row]] if row in paired else None) for row, mark in enumerate(one)),
            *((None, mark) for column, mark in enumerate(other) if column not in taken),
        ]

    def pairing(self, rule: str, *, blind: bool = False) -> Pairing:
        """With `blind`, every mark has the first class."""
        return partial(self._classes_matched, rule=rule, blind=blind)

    def _classes_matched(self, first: int, second: int, rule: str, blind: bool = False) -> Iterator[tuple[int, int]]:
        absent = self.code[self.absent]
        for match in self.matches(first, second, rule):
            row, column = (absent if mark is None else 0 if blind else self.code[mark[-1]] for mark in match)
            yield row, column

    def meetings(self, first: int, second: int, *, strict: bool) -> Iterator[tuple[int, int]]:
        return self._classes_matched(first, second, self.strict if strict else self.loose)

    def _faults_between(self, first: int, second: int) -> Iterator[tuple[str, Match]]:
        for one, other in self.matches(first, second, self.loose):
            if fault := self.fault(one, other) if one and other else "missed":
                yield fault, (one, other)

    def fault_counts(self, ratings: Ratings) -> Floats:
        def as_cells(first: int, second: int) -> Iterator[tuple[int, int]]:
            return ((self.faults.index(fault), 0) for fault, _ in self._faults_between(first, second))

        items, first, second = answer_pairs(ratings)
        pair, faults, _ = self.cells_by(as_cells, first, second)
        return tally(items[pair], faults, (ratings.n_items, len(self.faults))).toarray()

    def differences(self, answers: Iterable[int], content: str) -> list[Difference]:
        # By place and fault, then by mark or by None for no mark: the answers that have it.
        found: dict[tuple[tuple[Part, ...], str], dict[Part | None, set[str]]] = defaultdict(lambda: defaultdict(set))
        for pair in combinations(sorted(answers)[:_MOST_ANSWERS_COMPARED], 2):
            for fault, match in self._faults_between(*pair):
                holders = found[tuple(sorted(filter(None, match))), fault]
                for mark, answer in zip(match, pair, strict=True):
                    holders[mark].add(self.answers[answer])
        return [
            Difference(
                fault,
                tuple((self.shown(mark, content), tuple(sorted(holders[mark]))) for mark in marks),
                tuple(sorted(holders[None])),
            )
            for (marks, fault), holders in sorted(found.items())
        ]

    def spelled_out(self, answer: str, content: str) -> str:
        return "\n".join(self.in_full(mark, content) for mark in self.parts_of(answer)) or f"no {self.wording.given}"

    def distances(self, first: Ints, second: Ints) -> Floats:
        """1 minus their F1."""
        pair, rows, columns = self.cells(first, second, strict=True)
        marks, absent = np.array(list(map(len, self.parts))), len(self.classes) - 1
        unmatched = sums(pair, (rows != columns) * ((rows != absent) * 1.0 + (columns != absent)), len(first))
        return np.asarray(unmatched / np.maximum(marks[first] + marks[second], 1))

    def chance_distances(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        """Marks placed at random all but never match."""
        return np.ones(len(rows))

    def credits(self, given: Ints, gold: Ints) -> Floats:
        return 1 - self.distances(given, gold)

    @cached_property
    def earns_nothing(self) -> Mask:
        """F1 gives no credit for marking nothing where nobody else did."""
        return np.array([not parts for parts in self.parts], dtype=bool)

    def number_given(self, ratings: Ratings) -> int:
        return ratings.by_class.n_ratings

    def headline(self, ratings: Ratings) -> Headline:
        return Headline(self.f1, self.wording.unit, self.f1, self.f1)

    def alpha(self, level: str | None) -> str:
        if level not in (None, "nominal"):
            raise InputError(f"Alpha on {self.scale} is nominal, not {level!r}.")
        return "token_krippendorff_alpha_nominal"

    def units(self, name: str, ratings: Ratings, texts: "pd.Series[str] | None") -> Units:
        """Pairs of marks under the rule `name`."""
        return self._pairs_of_marks(ratings, self.pairing(name))

    def _pairs_of_marks(self, ratings: Ratings, pairing: Pairing, *, only_matched: bool = False) -> Units:
        items, first, second = answer_pairs(ratings)
        pair, rows, columns = self.cells_by(pairing, first, second)
        if only_matched:
            matched = np.maximum(rows, columns) < self.code[self.absent]
            pair, rows, columns = pair[matched], rows[matched], columns[matched]
        return Units(paired_ratings(Choices(self.classes), rows, columns), items[pair], len(pair))

    def caption(self, answer: int) -> str:
        marks = len(self.parts[answer])
        return count(marks, self.noun) if marks == 1 else f"{marks or 'no'} {self.wording.given}"

    def marks(self, answer: int) -> tuple[Part, ...]:
        return self.parts[answer]

    def described(self) -> str:
        return f"{self.wording.given} with {count(len(self.class_labels), 'label')}"


def answer_pairs(ratings: Ratings) -> tuple[Ints, Ints, Ints]:
    """For each two ratings of one item: the item, and the two answers."""
    left, right = pairs_within(ratings.item_codes)
    return ratings.item_codes[left], ratings.label_codes[left], ratings.label_codes[right]


def paired_ratings(kind: Kind, first: Ints, second: Ints) -> Ratings:
    """An item for each pair of labels."""
    return Ratings(
        kind=kind,
        n_items=len(first),
        annotators=("first", "second"),
        item_codes=np.repeat(np.arange(len(first)), 2),
        annotator_codes=np.tile([0, 1], len(first)),
        label_codes=np.column_stack([first, second]).ravel(),
    )
