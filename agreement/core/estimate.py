"""A figure with its interval."""

import math
from dataclasses import dataclass

from agreement.core.phrases import count, figure, level, span


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A coefficient and its interval. Where `value` is NaN, `undefined` gives the reason.

    `items` counts the items with two or more ratings. `observed` and `chance` are the agreements
    that the coefficient compares, and `standard_error` is the large-sample one of Cohen's kappa;
    each is NaN for a coefficient that has none.
    """

    name: str
    title: str
    items: int
    confidence: float
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    observed: float = math.nan
    chance: float = math.nan
    standard_error: float = math.nan
    undefined: str | None = None

    @property
    def interval(self) -> str:
        """Such as `95% interval 0.14 to 0.62`."""
        return f"{level(self.confidence)} interval {span(self.low, self.high)}"

    @property
    def with_interval(self) -> str:
        """Such as `0.40 (0.14 to 0.62)`."""
        return "undefined" if self.undefined else f"{figure(self.value)} ({span(self.low, self.high)})"

    def __str__(self) -> str:
        if self.undefined:
            return f"{self.title} is undefined. {self.undefined}"
        return f"{self.title} {figure(self.value)} ({self.interval}, {count(self.items, 'item')})"
