"""Whole numbers in given proportions: people's loads, and the items that each two of them share."""

import numpy as np

from agreement.core.arrays import Floats, Ints

_HALVINGS = 60


def apportioned(total: int, weights: Floats | Ints, least: Ints, most: Ints) -> Ints:
    """By the largest remainders, within the bounds. Whatever the bounds cut off is shared out among the others."""
    assert least.sum() <= total <= most.sum()
    low, high = 0.0, float((most / weights).max())
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if np.clip(middle * weights, least, most).sum() < total else (low, middle)
    quotas = np.clip(high * weights, least, most).round(6)
    whole: Ints = np.floor(quotas).astype(np.int64)
    remainders = np.where(whole < most, quotas - whole, -1)
    whole[np.argsort(-remainders, kind="stable")[: total - whole.sum()]] += 1
    return whole


def pairings(shared: Ints) -> tuple[Ints, Ints]:
    """The two people on each double-labelled item, given how many such items each is to have.

    Whoever has fewest left is paired off first, with the others in proportion to what they have left. As in the
    Havel-Hakimi construction from the smallest degree (Horvát and Modes, 2021), that links everyone if anything can.
    """
    left, firsts, seconds = shared.copy(), [np.zeros(0, dtype=np.int64)], [np.zeros(0, dtype=np.int64)]
    while left.any():
        waiting = np.flatnonzero(left)
        person = waiting[left[waiting].argmin()]
        others, own = waiting[waiting != person], int(left[person])
        # Nobody can be on more items than will be left.
        items_left = left.sum() // 2 - own
        given = apportioned(own, left[others], np.maximum(left[others] - items_left, 0), left[others])
        firsts.append(np.full(own, person))
        seconds.append(np.repeat(others, given))
        left[others] -= given
        left[person] = 0
    return np.concatenate(firsts), np.concatenate(seconds)
