"""What an interval is asked to be, and its limits from a set of resampled values."""

from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

import numpy as np
from scipy.special import ndtr, ndtri

from agreement.core.arrays import Floats, ratio
from agreement.core.errors import InputError

Method = Literal["smoothed", "strict", "percentile", "bca"]
METHOD_TITLES: dict[Method, str] = {
    "smoothed": "smoothed bootstrap",
    "strict": "strict smoothed bootstrap",
    "percentile": "percentile bootstrap",
    "bca": "BCa bootstrap",
}
FEWEST_RESAMPLES, _MOST_RESAMPLES = 100, 20_000
# The share cut from each tail on the fewest items, and the items at which half as much is. From docs/methods.md.
_TAIL_CUT, _HALVED_AT = 0.2, 2000


class IntervalKeywords(TypedDict, total=False):
    confidence: float
    method: Method
    resamples: int
    seed: int


@dataclass(frozen=True)
class IntervalOptions:
    confidence: float = 0.95
    method: Method = "smoothed"
    resamples: int = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0.5 <= self.confidence <= 0.999:
            raise InputError(f"The confidence must be from 0.5 to 0.999, such as 0.95, not {self.confidence}.")
        if self.method not in get_args(Method):
            raise InputError(f"The method must be smoothed, strict, percentile or bca, not {self.method}.")
        if not FEWEST_RESAMPLES <= self.resamples <= _MOST_RESAMPLES:
            raise InputError(f"The resamples must number from {FEWEST_RESAMPLES} to {_MOST_RESAMPLES:,}.")
        if self.seed < 0:
            raise InputError("The seed cannot be negative.")

    @property
    def is_smoothed(self) -> bool:
        return self.method in ("smoothed", "strict")

    @property
    def tails(self) -> Floats:
        return np.array([[(1 - self.confidence) / 2], [(1 + self.confidence) / 2]])

    def tails_on(self, items: float) -> Floats:
        """Resamples of a small sample spread too little, so their limits are read further out."""
        if self.method != "smoothed":
            return self.tails
        tail = self.tails[0] * (1 - _TAIL_CUT * _HALVED_AT / (items + _HALVED_AT))
        return np.array([tail, 1 - tail])


def quantiles(draws: Floats, levels: Floats) -> Floats:
    """Quantiles of each column, ignoring undefined draws. Each column may have its own levels."""
    ordered = np.sort(draws, axis=0)
    last = np.maximum((~np.isnan(draws)).sum(axis=0) - 1, 0)
    position = levels * last
    below = np.floor(position).astype(np.int64)
    lower = np.take_along_axis(ordered, below, axis=0)
    upper = np.take_along_axis(ordered, np.minimum(below + 1, last), axis=0)
    return np.asarray(lower + (position - below) * (upper - lower))


def bca_levels(estimate: Floats, draws: Floats, jackknife: Floats, multiplicity: Floats, tails: Floats) -> Floats:
    """Efron's bias-corrected and accelerated levels. Row i of `jackknife` occurs `multiplicity[i]` times."""
    defined = np.maximum((~np.isnan(draws)).sum(axis=0), 1)
    below = ((draws < estimate).sum(axis=0) + (draws <= estimate).sum(axis=0)) / (2 * defined)
    bias = ndtri(np.clip(below, 0.5 / defined, 1 - 0.5 / defined))
    weights = multiplicity[:, None] * ~np.isnan(jackknife)
    values = np.nan_to_num(jackknife)
    gaps = ratio((weights * values).sum(axis=0), weights.sum(axis=0)) - values
    acceleration = ratio((weights * gaps**3).sum(axis=0), 6 * (weights * gaps**2).sum(axis=0) ** 1.5)
    shifted = bias + ndtri(tails)
    return np.asarray(ndtr(bias + shifted / (1 - acceleration * shifted)))
