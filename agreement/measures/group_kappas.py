"""Kappa and its interval for many groups at once, from each group's totals."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from agreement.core.arrays import Floats, Ints, Sparse, entry_rows, ratio, sums
from agreement.core.caching import cached_property
from agreement.core.kind import Kind
from agreement.measures.formula import quotient


@dataclass(frozen=True, eq=False)
class GroupKappas(ABC):
    """A case is one label set against one or more others, which share a weight of 1."""

    kind: Kind
    n_groups: int

    @cached_property
    @abstractmethod
    def sizes(self) -> Ints:
        """Each group's cases."""

    @cached_property
    @abstractmethod
    def own_labels(self) -> Sparse: ...

    @cached_property
    @abstractmethod
    def other_labels(self) -> Sparse: ...

    @cached_property
    @abstractmethod
    def observed(self) -> Floats:
        """Each group's mean distance."""

    @property
    @abstractmethod
    def matches(self) -> Floats:
        """Each group's raw agreement."""

    @property
    @abstractmethod
    def spread(self) -> Floats:
        """The sum of squares of how far each case moves kappa, times the group's size and its chance distance."""

    @cached_property
    def chance(self) -> Floats:
        """Each group's mean distance, were its two sides shuffled."""
        own = self.own_labels
        distances = self.kind.from_each(own, self.other_labels)
        return ratio(sums(entry_rows(own), own.data * distances, self.n_groups), self.sizes)

    @cached_property
    def kappa(self) -> Floats:
        return (1 - quotient(self.observed, self.chance)).round(12) + 0.0

    @property
    def miss(self) -> Floats:
        """The distance of a typical miss, in each group."""
        return np.clip(2 * self.chance, 1e-9, 1) if self.kind.gives_partial_credit else np.ones(self.n_groups)

    def table(self, confidence: float) -> pd.DataFrame:
        """By group: value, low, high, items and raw_agreement."""
        low, high = self._limits((1 - confidence) / 2)
        raw = np.where(self.sizes > 0, self.matches.round(12), np.nan)
        return pd.DataFrame({"value": self.kappa, "low": low, "high": high, "items": self.sizes, "raw_agreement": raw})

    def _limits(self, tail: float) -> tuple[Floats, Floats]:
        """Disagreement is bounded as a share of as many trials as would give kappa's large-sample variance.

        An imaginary miss and an imaginary match keep that variance from vanishing in a small group.
        """
        spread, miss = self.spread, self.miss
        share = (self.observed * self.sizes + miss / 2) / (self.sizes + 1)
        trials = share * (1 - share) * (self.sizes + 1) ** 2 / (spread + miss**2 / 2)
        apart = np.clip(self.observed, 0, 1) * trials
        most, least = (
            betaincinv(apart + lean, trials - apart + 1 - lean, level) for lean, level in ((0.8, 1 - tail), (0.2, tail))
        )
        low, high = (1 - quotient(bound, self.chance) for bound in (most, least))
        return np.minimum(np.maximum(low, -1), self.kappa).round(12), np.maximum(high, self.kappa).round(12)
