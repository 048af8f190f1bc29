"""Unordered sets of labels."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Sparse, entry_rows, looked_up, ratio
from agreement.core.caching import once
from agreement.core.kind import NOMINAL_ALPHA, NOTHING, Headline, Part, Wording
from agreement.core.phrases import count
from agreement.core.ratings import Ratings
from agreement.kinds.compound import Compound

SEPARATOR = "|"
MOST_SETS_FOR_CREDIT = 5000
Likeness = Literal["masi", "jaccard"]


class LabelSets(Compound):
    scale, absent = "multilabel", NOTHING
    wording = Wording(
        figure_title="Weighted kappa",
        unit="The unit of agreement is an item's whole set of labels, with credit for the part that two sets share.",
        coefficients_differ_in="what counts as a match",
        each_class="each label, ticked or not",
        split="the mean MASI distance between an item's sets",
        cells="Off the diagonal, cells count pairs of answers in which one label stands where the other answer has "
        "the other.",
        merged="the labels that most gave",
        right="wholly right",
    )

    def __init__(self, answers: Sequence[str]) -> None:
        super().__init__(answers)
        self._likenesses: dict[Likeness, Sparse] = {}

    def parse(self, answer: str) -> tuple[Part, ...]:
        return tuple((name,) for name in sorted(set(filter(None, map(str.strip, answer.split(SEPARATOR))))))

    @staticmethod
    def written(parts: Iterable[Part]) -> str:
        return SEPARATOR.join(sorted({name for (name,) in parts})) or NOTHING

    def _classes_in(self, parts: tuple[Part, ...]) -> list[int]:
        """The empty set holds the absent class, so that two empty sets match."""
        return super()._classes_in(parts) or [self.code[self.absent]]

    def meetings(self, first: int, second: int, *, strict: bool) -> Iterator[tuple[int, int]]:
        """Each label that only one gave meets each that only the other gave."""
        one, other = ({self.code[name] for (name,) in self.parts[answer]} for answer in (first, second))
        absent = {len(self.classes) - 1}
        yield from ((code, code) for code in one & other)
        if one != other or not one:
            yield from ((row, column) for row in one - other or absent for column in other - one or absent)

    def likeness(self, measure: Likeness) -> Sparse:
        """Answers by answers: 1 minus their distance."""
        return once(self._likenesses, measure, lambda: self._likeness(measure))

    def _likeness(self, measure: Likeness) -> Sparse:
        shared, sizes = sparse.csr_array(self.members @ self.members.T), np.diff(self.members.indptr) * 1.0
        shared.data[:] = _alike(shared.data, sizes[entry_rows(shared)], sizes[shared.indices], measure)
        return shared

    def distances(self, first: Ints, second: Ints, measure: Likeness = "masi") -> Floats:
        keys, which = np.unique(first.astype(np.int64) * len(self.answers) + second, return_inverse=True)
        one, other = (self.members[side] for side in np.divmod(keys, len(self.answers)))
        return 1 - _alike(one.multiply(other).sum(axis=1), one.sum(axis=1), other.sum(axis=1), measure)[which]

    def chance_distances(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        alike = looked_up(sparse.csr_array(counts @ self.likeness("masi")), rows, answers)
        return 1 - ratio(alike, counts.sum(axis=1)[rows])

    def headline(self, ratings: Ratings) -> Headline:
        if len(self.answers) <= MOST_SETS_FOR_CREDIT:
            return Headline(self.alpha(None), self.wording.unit, NOMINAL_ALPHA, self.alpha(None))
        reason = (
            "The unit of agreement is the whole set, and only exact matches count: "
            f"MASI is computed for at most {MOST_SETS_FOR_CREDIT:,} different sets of labels."
        )
        return Headline(NOMINAL_ALPHA, reason, NOMINAL_ALPHA, NOMINAL_ALPHA)

    def alpha(self, level: str | None) -> str:
        return super().alpha(level or "masi")

    def described(self) -> str:
        return f"sets with {count(len(self.class_labels), 'label')}"


def _alike(shared: Floats, one: Floats, other: Floats, measure: Likeness) -> Floats:
    """Passonneau's (2006) MASI is Jaccard's index times 1 if equal, 2/3 if one holds the other, and else 1/3."""
    jaccard = ratio(shared, one + other - shared)
    return jaccard if measure == "jaccard" else jaccard * (1.0 + (shared == one) + (shared == other)) / 3
