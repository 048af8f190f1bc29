"""The label that an item is delivered with. Audits, gold clauses and the plain consensus all take it from here."""

from functools import cache

import numpy as np
import pandas as pd

from agreement.core.caching import cached_property
from agreement.core.study import Study
from agreement.measures.majority import Majority

NO_LABEL = ""


class Delivered:
    """The label with most votes. An answer of several parts is voted on part by part.

    Items are given by their position in `study.items`.
    """

    def __init__(self, study: Study) -> None:
        self._study = study

    @cached_property
    def labels(self) -> "pd.Index[str]":
        """For each item, its label, or `NO_LABEL` where the vote is tied."""
        study = self._study
        if study.kind is None:
            return pd.Index([*study.labels, NO_LABEL]).take(self._majority.codes)
        merged = cache(study.kind.merged)
        return pd.Index([merged(self._answers_to(item)) for item in range(study.n_items)])

    def could_be(self, item: int, label: str) -> bool:
        """Whether this is the item's label, or would be if its ties were settled in that label's favour."""
        if kind := self._study.kind:
            return kind.could_merge_into(self._answers_to(item), label)
        return label in self._majority.leaders(item)

    def caption(self, item: int) -> str:
        """The label or, for a tie, the answers that are tied."""
        if (label := str(self.labels[item])) != NO_LABEL:
            return label
        study = self._study
        tied = [study.labels[code] for code in self._answers_to(item)] if study.kind else self._majority.leaders(item)
        return "tie: " + " / ".join(dict.fromkeys(tied))

    @cached_property
    def _majority(self) -> Majority:
        return Majority(self._study)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *np.cumsum(self._study.ratings_per_item).tolist()]

    def _answers_to(self, item: int) -> tuple[int, ...]:
        return tuple(sorted(self._study.label_codes[self._starts[item] : self._starts[item + 1]].tolist()))
