"""Exact bounds on a share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from agreement.core.arrays import Floats, Ints, ratio, sums


def exact_bounds(hits: ArrayLike, trials: ArrayLike, tail: float) -> tuple[Floats, Floats]:
    """Clopper and Pearson's bounds, each wrong with a chance of at most `tail`. Counts may be fractional.

    >>> [round(float(bound), 4) for bound in exact_bounds(0, 10, 0.025)]
    [0.0, 0.3085]
    """
    right = np.asarray(hits, dtype=np.float64)
    wrong = np.asarray(trials, dtype=np.float64) - right
    low = np.where(right > 0, betaincinv(right, wrong + 1, tail), 0.0)
    return low, np.where(wrong > 0, betaincinv(right + 1, wrong, 1 - tail), 1.0)


def clustered_share(
    groups: Ints, hits: Floats, trials: Floats, size: int, tail: float
) -> tuple[Floats, Floats, Floats]:
    """Each group's share and bounds, where the trials of one entry (an item's ratings) tend to go together.

    The bounds are exact for as many independent trials as would give the same variance.
    """
    total, entries = sums(groups, trials, size), sums(groups, trials > 0, size)
    share = ratio(sums(groups, hits, size), total)
    variance = ratio(sums(groups, (hits - share[groups] * trials) ** 2, size), total**2)
    worth = np.clip(ratio(share * (1 - share), variance * ratio(entries, entries - 1)), entries, total)
    low, high = exact_bounds(share * worth, worth, tail)
    unknown = np.where(total > 0, 0, np.nan)
    return share + unknown, low + unknown, high + unknown
