"""Differences between figures that rest on the same items, with their standard errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from agreement.core.arrays import Floats, Ints, ratio, sums
from agreement.core.estimate import Estimate
from agreement.measures.comparisons import Comparisons


@dataclass(frozen=True)
class Contrast:
    value: float
    standard_error: float
    items: int

    @property
    def p_value(self) -> float:
        """Of its being above zero by luck alone."""
        return float(ndtr(-self.value / self.standard_error)) if self.standard_error > 0 else 1.0

    def estimate(self, name: str, title: str, confidence: float, limits: tuple[float, float] = (-2, 2)) -> Estimate:
        margin = ndtri((1 + confidence) / 2) * self.standard_error
        value, low, high = np.clip([self.value, self.value - margin, self.value + margin], *limits).round(12).tolist()
        return Estimate(
            name=name,
            title=title,
            items=self.items,
            confidence=confidence,
            value=value,
            low=low,
            high=high,
            undefined="There are no shared items, or they all got one label." if np.isnan(value) else None,
        )


def kappa_contrast(compared: Comparisons, items: Ints, weights: Sequence[float]) -> Contrast:
    """A weighted sum of the groups' kappas. `items` gives each case's item, and an item's cases go together.

    The variance is the sum of the items' squared influences (the delta method). Half an imaginary miss
    in each group keeps it from vanishing where nobody differed.
    """
    weight = np.asarray(weights, dtype=np.float64)
    is_used = weight != 0
    counted = is_used[compared.group]
    per_case = ratio(weight, compared.chance * compared.sizes)
    influence = sums(items, per_case[compared.group] * compared.influence)
    group_items = np.array([len(np.unique(items[compared.group == group])) for group in range(compared.n_groups)])
    imaginary = ratio(weight * compared.miss, compared.chance * group_items)
    variance = influence @ influence + imaginary @ imaginary / 2
    value = weight[is_used] @ compared.kappa[is_used]
    return Contrast(float(value), float(np.sqrt(variance)), len(np.unique(items[counted])))


def jackknife_contrast(value: float, without_each_block: Floats, items: int) -> Contrast:
    """From the same figure with each random block of the items left out in turn (Efron and Tibshirani, chapter 11)."""
    variance = (len(without_each_block) - 1) * np.var(without_each_block)
    return Contrast(value, float(np.sqrt(variance)), items)
