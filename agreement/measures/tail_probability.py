"""How often luck alone gives a sum as large as the one seen."""

import numpy as np
from scipy.special import gammaincc, ndtr

from agreement.core.arrays import Floats, ratio


def upper_tail_probability(total: Floats, variance: Floats, third_moment: Floats) -> Floats:
    """For a sum whose mean is 0. Misses are rare, so its tail is a gamma's: a normal one would cry wolf."""
    spread = np.sqrt(np.maximum(variance, 0))
    z, skew = ratio(total, spread), ratio(third_moment, spread**3)
    shape = 4 / np.clip(skew, 1e-3, None) ** 2
    tail = np.where(skew > 1e-3, gammaincc(shape, np.maximum(shape + z * np.sqrt(shape), 0)), ndtr(-z))
    return np.where(spread > 1e-9, tail, 1.0)


def moments_of_a_draw(drawn: Floats, pool: Floats, variance: Floats, third_moment: Floats) -> tuple[Floats, Floats]:
    """Those of a sum of `drawn` values, taken without replacement from a pool that has these moments."""
    left = pool - drawn
    return (
        drawn * variance * ratio(left, pool - 1),
        drawn * third_moment * ratio(left * (left - drawn), (pool - 1) * (pool - 2)),
    )
