"""A guess at which people belong together, from how well each two agree. `camps` puts it to the test."""

from dataclasses import dataclass

import numpy as np

from agreement.core.arrays import Floats, Ints, ratio

NO_CAMP = -1
_MOST_CAMPS, _STARTS, _SWEEPS = 4, 2, 6
# A member's kappa with their own camp is this far above that with any other, and this share of the camp's usual one.
_MARGIN, _SHARE_OF_USUAL = 0.05, 0.5


@dataclass(frozen=True)
class PairTable:
    """People by people: the pairs of ratings, their summed distance, and what chance would make of that."""

    pairs: Floats
    apart: Floats
    chance: Floats

    def kappas(self, camps: Ints) -> tuple[Floats, Floats]:
        """Each person's with each camp, and each camp's with each. NaN where they share no item."""
        members = (camps[:, None] == np.arange(camps.max() + 1)).astype(np.float64)
        apart, chance = self.apart @ members, self.chance @ members
        return _kappa(apart, chance), _kappa(members.T @ apart, members.T @ chance)


def _kappa(apart: Floats, chance: Floats) -> Floats:
    return np.where(chance > 0, 1 - ratio(apart, chance), np.nan)


def likeliest_camps(table: PairTable) -> Ints | None:
    """Each person's camp, or `NO_CAMP`. Camps are split in two for as long as that sets them further apart."""
    camps: Ints = np.zeros(len(table.pairs), dtype=np.int64)
    best, best_score = None, 0.0
    for _ in range(_MOST_CAMPS - 1):
        splits = [_settled(table, one) for camp in range(camps.max() + 1) for one in _splits(table, camps, camp)]
        if not splits:
            break
        members = [_firm_members(table, one) for one in splits]
        scores = [_score(table, one) for one in members]
        camps = splits[int(np.argmax(scores))]
        if max(scores) > best_score:
            best, best_score = members[int(np.argmax(scores))], max(scores)
    return best


def _splits(table: PairTable, camps: Ints, camp: int) -> list[Ints]:
    """By the signs of the leading eigenvectors of the agreement that each person's own level leaves unexplained."""
    own = np.flatnonzero(camps == camp)
    pairs, apart = table.pairs[np.ix_(own, own)], table.apart[np.ix_(own, own)]
    if len(own) < 4 or not pairs.any():
        return []
    totals = pairs.sum(axis=1)
    levels = np.linalg.lstsq(np.diag(totals) + pairs, apart.sum(axis=1))[0]
    surplus = pairs * (levels[:, None] + levels) - apart
    scale = ratio(1, np.sqrt(totals))
    vectors = np.linalg.eigh(surplus * scale[:, None] * scale).eigenvectors[:, -_STARTS:]
    splits = []
    for vector in vectors.T:
        split = camps.copy()
        split[own[vector > 0]] = camps.max() + 1
        splits.append(split)
    return splits


def _settled(table: PairTable, camps: Ints) -> Ints:
    """Everyone moves to the camp that they match best, allowing for how noisy each camp is."""
    for _ in range(_SWEEPS):
        with_camps, between = table.kappas(camps)
        fit = np.nan_to_num(with_camps / np.sqrt(between.diagonal().clip(0.05)), nan=-np.inf)
        moved = fit.argmax(axis=1)
        if (moved == camps).all() or np.bincount(moved, minlength=camps.max() + 1).min() < 2:
            break
        camps = moved
    return camps


def _firm_members(table: PairTable, camps: Ints) -> Ints:
    """Someone who agrees with both sides alike, or with nobody, is in no camp."""
    with_camps = np.nan_to_num(table.kappas(camps)[0], nan=-1)
    is_own = camps[:, None] == np.arange(with_camps.shape[1])
    own, other = with_camps[is_own], np.where(is_own, -1, with_camps).max(axis=1)
    usual = np.array([np.median(own[camps == camp]) if camp in camps else 0 for camp in range(camps.max() + 1)])
    return np.where((own - other >= _MARGIN) & (own >= _SHARE_OF_USUAL * usual[camps]), camps, NO_CAMP)


def _score(table: PairTable, camps: Ints) -> float:
    """The smallest lead of a camp's own kappa over that with another, weighted by the share of people in camps."""
    sizes = np.bincount(camps[camps != NO_CAMP])
    if len(sizes) < 2 or sizes.min() < 2:
        return 0.0
    kappas = table.kappas(camps)[1]
    leads = (kappas.diagonal()[:, None] - kappas)[~np.eye(len(sizes), dtype=bool)]
    return float(np.nan_to_num(leads).min() * sizes.sum() / len(camps))
