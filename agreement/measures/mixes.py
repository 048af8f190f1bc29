"""How far one label mix lies from another."""

import numpy as np
from scipy.special import chdtrc

from agreement.core.arrays import Floats, ratio


def mix_shift(first: Floats, second: Floats) -> tuple[float, float]:
    """From items by label: the share that would have to change label, and the chance of such a gap by luck."""
    counts = np.array([first, second])[:, first + second > 0]
    shares = ratio(counts, counts.sum(axis=1, keepdims=True))
    expected = np.outer(counts.sum(axis=1), ratio(counts.sum(axis=0), counts.sum()))
    p_value = chdtrc(max(counts.shape[1] - 1, 1), ratio((counts - expected) ** 2, expected).sum())
    return float(np.abs(shares[0] - shares[1]).sum() / 2), float(p_value)
