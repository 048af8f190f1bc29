"""Unordered sets of labels."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Sparse, entry_rows, ranges, tally
from agreement.core.caching import cached_property, once
from agreement.core.kind import NOMINAL_ALPHA, NOTHING, Headline, Part, Wording
from agreement.core.phrases import count
from agreement.core.ratings import Ratings
from agreement.kinds import likeness
from agreement.kinds.compound import Compound
from agreement.kinds.likeness import Measure

SEPARATOR = "|"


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
        self._likenesses: dict[Measure, likeness.Exact] = {}

    def parse(self, answer: str) -> tuple[Part, ...]:
        return tuple(map(_part, sorted(set(filter(None, map(str.strip, answer.split(SEPARATOR)))))))

    @classmethod
    def written(cls, parts: Iterable[Part]) -> str:
        return SEPARATOR.join(sorted({name for (name,) in parts})) or NOTHING

    def _classes_in(self, parts: tuple[Part, ...]) -> list[int]:
        """The empty set holds the absent class, so that two empty sets match."""
        return super()._classes_in(parts) or [self.code[self.absent]]

    def cells(self, first: Ints, second: Ints, *, strict: bool = False) -> tuple[Ints, Ints, Ints]:
        """Each label that only one gave meets each that only the other gave, or else the absent class."""
        both, one, other = self.apart(first, second)
        differ = np.diff(one.indptr) + np.diff(other.indptr) > 0
        for_none = (np.flatnonzero(differ & (np.diff(side.indptr) == 0)) for side in (one, other))
        one, other = (
            sparse.csr_array(side + tally(rows, np.full(len(rows), self.code[self.absent]), side.shape))
            for side, rows in zip((one, other), for_none, strict=True)
        )
        holders = entry_rows(one)
        met = np.diff(other.indptr)[holders]
        unlike = [
            np.repeat(holders, met),
            np.repeat(one.indices, met),
            other.indices[ranges(other.indptr[holders], met)],
        ]
        pair, rows, columns = np.concatenate([[entry_rows(both), both.indices, both.indices], unlike], axis=1)
        return pair, rows, columns

    def distances(self, first: Ints, second: Ints, measure: Measure = "masi") -> Floats:
        return 1 - likeness.pairwise(self.members, first, second, measure)

    @cached_property
    def _largest_to_take_apart(self) -> int | None:
        return likeness.largest_to_take_apart(self.members)

    def _likeness(self, measure: Measure) -> likeness.Exact | likeness.Sampled:
        if (largest := self._largest_to_take_apart) is None:
            return likeness.Sampled(self.members, measure)
        return once(self._likenesses, measure, lambda: likeness.Exact(self.members, measure, largest))

    def chance_distances(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        which, keys = pd.factorize(rows.astype(np.int64) * len(self.answers) + answers, sort=True)
        return (
            1
            - self._likeness("masi").means(counts, *np.divmod(keys, len(self.answers)), np.bincount(which) * 1.0)[which]
        )

    def from_each(self, own: Sparse, others: Sparse, measure: Measure = "masi") -> Floats:
        return 1 - self._likeness(measure).means(others, entry_rows(own), own.indices, own.data)

    def headline(self, ratings: Ratings) -> Headline:
        reason = self.wording.unit
        if self._largest_to_take_apart is None:
            reason += (
                f" The sets are so many and so large that chance agreement comes from {likeness.DRAWS:,} seeded "
                f"draws, with a standard error of at most {likeness.LARGEST_ERROR:g}."
            )
        return Headline(self.alpha(None), reason, NOMINAL_ALPHA, self.alpha(None))

    def alpha(self, level: str | None) -> str:
        return super().alpha(level or "masi")

    def described(self) -> str:
        return f"sets with {count(len(self.class_labels), 'label')}"


@lru_cache(maxsize=10_000)
def _part(label: str) -> Part:
    """A million sets share one copy of each."""
    return (label,)
