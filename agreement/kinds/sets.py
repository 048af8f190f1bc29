"""Unordered sets of labels."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Sparse, entry_rows, looked_up, ratio
from agreement.kinds.kind import NOTHING, Kind, Part

SEPARATOR = "|"
Likeness = Literal["masi", "jaccard"]


class LabelSets(Kind):
    absent = NOTHING
    unit = "The unit of agreement is an item's whole set of labels, with credit for the part that two sets share."

    def parse(self, answer: str) -> tuple[Part, ...]:
        return tuple((name,) for name in sorted(set(filter(None, map(str.strip, answer.split(SEPARATOR))))))

    @staticmethod
    def written(parts: Iterable[Part]) -> str:
        return SEPARATOR.join(sorted({name for (name,) in parts})) or NOTHING

    def _counted(self) -> list[list[int]]:
        """The empty set holds the absent class, so that two empty sets match."""
        return [codes or [len(self.classes) - 1] for codes in super()._counted()]

    def meetings(self, first: int, second: int) -> Iterator[tuple[int, int]]:
        """Each label that only one gave meets each that only the other gave."""
        one, other = ({self.code[name] for (name,) in self.parts[answer]} for answer in (first, second))
        absent = {len(self.classes) - 1}
        yield from ((code, code) for code in one & other)
        if one != other or not one:
            yield from ((row, column) for row in one - other or absent for column in other - one or absent)

    def likeness(self, measure: Likeness) -> Sparse:
        """Answers by answers: 1 minus their distance."""
        if measure not in self._known:
            shared, sizes = sparse.csr_array(self.members @ self.members.T), np.diff(self.members.indptr) * 1.0
            shared.data[:] = _alike(shared.data, sizes[entry_rows(shared)], sizes[shared.indices], measure)
            self._known[measure] = shared
        return sparse.csr_array(self._known[measure])

    def distances(self, first: Ints, second: Ints, measure: Likeness = "masi") -> Floats:
        keys, which = np.unique(first.astype(np.int64) * len(self.answers) + second, return_inverse=True)
        one, other = (self.members[side] for side in np.divmod(keys, len(self.answers)))
        return 1 - _alike(one.multiply(other).sum(axis=1), one.sum(axis=1), other.sum(axis=1), measure)[which]

    def to_mixes(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        alike = looked_up(sparse.csr_array(counts @ self.likeness("masi")), rows, answers)
        return 1 - ratio(alike, counts.sum(axis=1)[rows])


def _alike(shared: Floats, one: Floats, other: Floats, measure: Likeness) -> Floats:
    """Passonneau's (2006) MASI is Jaccard's index times 1 if equal, 2/3 if one holds the other, and else 1/3."""
    jaccard = ratio(shared, one + other - shared)
    return jaccard if measure == "jaccard" else jaccard * (1.0 + (shared == one) + (shared == other)) / 3
