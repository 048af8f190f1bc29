"""One label an answer, on a scale from low to high: a few grades, or continuous scores."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Sparse, entry_rows, ratio, sums
from agreement.core.caching import cached_property
from agreement.core.kind import NOMINAL_ALPHA, Headline, Kind, Scale, Wording
from agreement.core.ratings import Ratings
from agreement.kinds.choices import Choices

# Past these numbers of distinct scores, an exact match between two annotators means little.
_MOST_WHOLE_SCORES = 201
MOST_FRACTIONAL_SCORES = 21
_RANGES = 10


def single_labels(scale: Scale, answers: Sequence[str], values: tuple[float, ...] | None = None) -> Choices:
    """The kind for one label an answer, on this scale."""
    if scale == "nominal":
        return Choices(answers)
    grades = Grades(scale, answers, values)
    most = MOST_FRACTIONAL_SCORES if (grades.scores % 1).any() else _MOST_WHOLE_SCORES
    return Scores(scale, answers, values) if scale != "ordinal" and len(answers) > most else grades


class Grades(Choices):
    """A miss costs its squared distance, on a scale of length 1."""

    is_ordered = gives_partial_credit = True
    wording = Wording(
        figure_title="Weighted kappa", split="the mean gap between an item's ratings, as a share of the scale"
    )

    def __init__(self, scale: Scale, answers: Sequence[str], values: tuple[float, ...] | None = None) -> None:
        super().__init__(answers)
        self.scale, self.values = scale, values

    def with_a_second_answer(self) -> Kind:
        return Grades(self.scale, super().with_a_second_answer().answers, (self.scores[0], self.scores[0] + 1))

    @cached_property
    def _unit_scores(self) -> Floats:
        return ratio(self.scores - self.scores.mean(), np.ptp(self.scores))

    def distances(self, first: Ints, second: Ints) -> Floats:
        return np.asarray((self._unit_scores[first] - self._unit_scores[second]) ** 2)

    def chance_distances(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        scores = self._unit_scores
        mean, mean_square = (ratio(counts @ scores**power, counts.sum(axis=1))[rows] for power in (1, 2))
        return np.asarray(scores[answers] * (scores[answers] - 2 * mean) + mean_square)

    def unsquared(self, distances: Floats) -> Floats:
        return np.asarray(np.sqrt(distances.clip(0)))

    def total_gaps(self, ratings: Ratings) -> Floats:
        votes, rows, sizes = ratings.votes, entry_rows(ratings.votes), ratings.per_item
        # Within an item the entries run along the scale, so each rating is above `below` others.
        below = np.cumsum(votes.data) - votes.data - (np.cumsum(sizes) - sizes)[rows]
        scores = ratio(self.scores - self.scores[0], self.scores[-1] - self.scores[0])
        gaps = 2 * votes.data * scores[votes.indices] * (2 * below + votes.data - sizes[rows])
        return sums(rows, gaps, ratings.n_items)

    def constant_answers(self, ratings: Ratings) -> list[int]:
        nearest_the_mean = np.abs(self.scores - self.scores[ratings.label_codes].mean()).argmin()
        return [*super().constant_answers(ratings), int(nearest_the_mean)]

    def headline(self, ratings: Ratings) -> Headline:
        credit = "the labels are ordered, so a near miss earns partial credit."
        if self.scale != "ordinal" and ratings.is_complete:
            name, reason = "icc_2_1", "The labels are scores, and everyone scored every item."
        elif self.scale != "ordinal":
            gaps = "nobody is named" if ratings.is_anonymous else "not everyone scored every item"
            name, reason = "krippendorff_alpha_interval", f"The labels are scores, and {gaps}."
        elif ratings.is_a_pair:
            name, reason = "cohen_kappa_quadratic", f"There are two annotators and {credit}"
        else:
            name, reason = "krippendorff_alpha_ordinal", f"It allows any number of annotators, and {credit}"
        family = "cohen_kappa" if ratings.is_a_pair else NOMINAL_ALPHA
        return Headline(name, reason, family, family)

    def alpha_beside(self, other: Kind) -> str:
        if not other.is_ordered:
            return NOMINAL_ALPHA
        return self.alpha("ordinal" if self.scale == other.scale == "ordinal" else "interval")


class Scores(Grades):
    """Measurements too fine to treat as classes. They are counted and charted in equal ranges."""

    has_classes = False
    wording = replace(Grades.wording, merged="its median score")

    @cached_property
    def _edges(self) -> tuple[Floats, int]:
        """The edges of the ranges, and the decimals that show them."""
        edges = np.linspace(self.scores.min(), self.scores.max(), _RANGES + 1)
        decimals = max(0, 1 - int(np.floor(np.log10(edges[1] - edges[0]))))
        return edges.round(decimals), decimals

    @cached_property
    def _range_of(self) -> Ints:
        return np.digitize(self.scores, self._edges[0][1:-1])

    def coarsened(self, ratings: Ratings) -> Ratings:
        edges, decimals = self._edges
        ranges = [f"{low:.{decimals}f} to {high:.{decimals}f}" for low, high in pairwise(edges)]
        return replace(ratings, kind=Grades("ordinal", ranges), label_codes=self._range_of[ratings.label_codes])

    def cells(self, first: Ints, second: Ints, *, strict: bool = False) -> tuple[Ints, Ints, Ints]:
        return np.arange(len(first)), self._range_of[first], self._range_of[second]

    def final_labels(self, ratings: Ratings) -> "pd.Index[str]":
        medians = pd.Series(self.scores[ratings.label_codes]).groupby(ratings.item_codes).median()
        return pd.Index(map(self._written, medians))

    def could_merge_into(self, answers: Sequence[int], label: str) -> bool:
        return label == self._written(float(np.median(self.scores[list(answers)])))

    def ties(self, ratings: Ratings) -> "pd.Series[str]":
        return Kind.ties(self, ratings)

    def described(self) -> str:
        return "a continuous scale"

    @cached_property
    def _as_typed(self) -> dict[float, str]:
        return dict(zip(self.scores.tolist(), self.answers, strict=True))

    def _written(self, score: float) -> str:
        return self._as_typed.get(score) or f"{score:.12g}"
