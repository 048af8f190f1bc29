"""Items reduced to their distinct rating patterns, which is all that any coefficient needs."""

from dataclasses import dataclass

import numpy as np

from agreement.core.arrays import Floats, Ints, Mask, Sparse, by_sorted_rows, entry_rows, pairs_within, ranges, tally
from agreement.core.caching import cached_property
from agreement.core.study import Study
from agreement.kinds import LabelSets
from agreement.measures.grouping import equal_items


@dataclass(frozen=True, eq=False)
class Patterns:
    """Who gave which label, for each distinct kind of item.

    `pattern`, `annotator` and `label` hold one entry per rating, sorted by pattern and then annotator.
    """

    pattern: Ints
    annotator: Ints
    label: Ints
    items: Ints  # how many real items show each pattern
    n_annotators: int
    scores: Floats
    of_items: Ints | None = None  # each real item's pattern
    sets: LabelSets | None = None

    @classmethod
    def of(cls, study: Study, *, anonymous: bool = False) -> "Patterns":
        """Anonymous patterns are far fewer, as they ignore who gave which label. Their annotators mean nothing."""
        sizes = study.ratings_per_item
        starts = np.cumsum(sizes) - sizes
        of_items, first = equal_items(study, anonymous=anonymous)
        items = np.bincount(of_items)
        ratings = ranges(starts[first], sizes[first])
        scores, pattern = study.scores, np.repeat(np.arange(len(first), dtype=np.int32), sizes[first])
        who, label = study.annotator_codes[ratings], study.label_codes[ratings]
        if anonymous:
            who, label = ranges(0 * first, sizes[first]), np.sort(pattern * np.int64(len(scores)) + label) % len(scores)
        return cls(
            pattern=pattern,
            annotator=who,
            label=label,
            items=items,
            n_annotators=len(study.annotators),
            # Smoothing needs a second label to disagree about.
            scores=scores if len(scores) > 1 else np.append(scores, scores + 1),
            of_items=of_items,
            sets=_sets_of(study),
        )

    def __len__(self) -> int:
        return len(self.items)

    def followed_by(self, other: "Patterns") -> "Patterns":
        return Patterns(
            pattern=np.concatenate([self.pattern, other.pattern + len(self)]),
            annotator=np.concatenate([self.annotator, other.annotator]),
            label=np.concatenate([self.label, other.label]),
            items=np.concatenate([self.items, other.items]),
            n_annotators=self.n_annotators,
            scores=self.scores,
            sets=self.sets,
        )

    @property
    def n_labels(self) -> int:
        return len(self.scores)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.pattern, minlength=len(self))

    @property
    def shared(self) -> Mask:
        return self.sizes >= 2

    @cached_property
    def votes(self) -> Sparse:
        """Patterns by labels: how many annotators gave each."""
        return by_sorted_rows(self.sizes, self.label, self.n_labels)

    def labels_from(self, annotator: int) -> Sparse:
        """Patterns by labels: the label that one annotator gave, on shared items."""
        own = (self.annotator == annotator) & self.shared[self.pattern]
        return tally(self.pattern[own], self.label[own], (len(self), self.n_labels))

    @cached_property
    def clashes(self) -> tuple[Sparse, Ints, Ints]:
        """Patterns by label pairs that occur: the ordered pairs of ratings; then each pair's two labels."""
        rows, labels, votes = entry_rows(self.votes), self.votes.indices.astype(np.int64), self.votes.data
        left, right = pairs_within(rows)
        pairs, columns = np.unique(labels[left] * self.n_labels + labels[right], return_inverse=True)
        counts = tally(rows[left], columns, (len(self), len(pairs)), 2 * votes[left] * votes[right])
        return counts, pairs // self.n_labels, pairs % self.n_labels


def _sets_of(study: Study) -> LabelSets | None:
    if not isinstance(sets := study.kind, LabelSets):
        return None
    # The second label that smoothing needs.
    return sets if len(study.labels) > 1 else sets.with_answers([*study.labels, "\U0010ffff"])
