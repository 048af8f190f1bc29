"""Exact bounds on a share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from agreement.arrays import Floats


def exact_bounds(hits: ArrayLike, trials: ArrayLike, tail: float) -> tuple[Floats, Floats]:
    """Clopper and Pearson's bounds, each wrong with a chance of at most `tail`. Counts may be fractional.

    >>> [round(float(bound), 4) for bound in exact_bounds(0, 10, 0.025)]
    [0.0, 0.3085]
    """
    right = np.asarray(hits, dtype=np.float64)
    wrong = np.asarray(trials, dtype=np.float64) - right
    low = np.where(right > 0, betaincinv(right, wrong + 1, tail), 0.0)
    return low, np.where(wrong > 0, betaincinv(right + 1, wrong, 1 - tail), 1.0)
