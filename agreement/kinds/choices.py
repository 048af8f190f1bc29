"""One label an answer, from labels that have no order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Sparse, entry_rows, looked_up, ratio, scale_rows, sums
from agreement.core.kind import NO_LABEL, NOMINAL_ALPHA, Headline, Kind, Scale
from agreement.core.phrases import count
from agreement.core.ratings import Ratings
from agreement.kinds.majority import leaders, majority


class Choices(Kind):
    scale: Scale = "nominal"

    def with_answers(self, answers: Sequence[str]) -> Kind:
        """Other answers may lie off a scale, so they only match or do not."""
        return Choices(answers)

    def distances(self, first: Ints, second: Ints) -> Floats:
        return np.asarray(first != second, dtype=np.float64)

    def chance_distances(self, counts: Sparse, rows: Ints, answers: Ints) -> Floats:
        return 1 - looked_up(scale_rows(counts, ratio(1, counts.sum(axis=1))), rows, answers)

    def total_gaps(self, ratings: Ratings) -> Floats:
        votes, rows = ratings.votes, entry_rows(ratings.votes)
        return sums(rows, votes.data * (ratings.per_item[rows] - votes.data), ratings.n_items)

    def headline(self, ratings: Ratings) -> Headline:
        if ratings.is_a_pair:
            name, design = "cohen_kappa", "There are two annotators"
        elif ratings.is_balanced and ratings.n_shared_items:
            name, design = "fleiss_kappa", f"Every item has {ratings.size_range[0]} ratings"
        else:
            name, design = NOMINAL_ALPHA, "It allows any number of ratings on an item"
        return Headline(name, f"{design}, and the labels have no order.", name, name)

    def final_labels(self, ratings: Ratings) -> "pd.Index[str]":
        return pd.Index([*self.answers, NO_LABEL]).take(majority(ratings.votes))

    def could_merge_into(self, answers: Sequence[int], label: str) -> bool:
        return label in self.contenders(answers)

    def contenders(self, answers: Sequence[int]) -> list[str]:
        votes = Counter(answers)
        return [self.answers[answer] for answer in sorted(votes) if votes[answer] == max(votes.values())]

    def ties(self, ratings: Ratings) -> "pd.Series[str]":
        items, labels = leaders(ratings.votes)
        is_tied = np.bincount(items)[items] > 1
        joined = pd.Series(np.array(self.answers, dtype=object)[labels[is_tied]] + " / ").groupby(items[is_tied]).sum()
        return joined.astype(str).str.removesuffix(" / ").reindex(range(ratings.n_items), fill_value="")

    def described(self) -> str:
        return count(len(self.answers), f"{self.scale} label")
