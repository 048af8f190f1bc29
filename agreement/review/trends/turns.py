"""The search for a lasting change in weekly figures, for many rows of figures at once."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri, owens_t

from agreement.core.arrays import Floats, Ints, ratio

FEWEST_ITEMS_A_SIDE = 20
# The numbers of weeks that a change may take, when it is dated. Half the prior weight is on a change at once.
_RAMPS = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 36, 52])
_RAMP_PRIOR = np.where(_RAMPS == 1, len(_RAMPS) - 1, 1)


@dataclass(frozen=True)
class Weekly:
    """Rows by weeks. A weight is one over the variance of its figure, and 0 where there is no figure."""

    values: Floats
    weights: Floats
    items: Floats

    @property
    def weeks(self) -> Ints:
        return np.asarray(np.count_nonzero(self.weights, axis=1))

    @property
    def centred(self) -> Floats:
        return self.values - self.mean_of(self.values)

    def mean_of(self, amounts: Floats) -> Floats:
        return ratio((self.weights * amounts).sum(axis=1), self.weights.sum(axis=1))[:, None]

    def row(self, row: int) -> "Weekly":
        return Weekly(self.values[[row]], self.weights[[row]], self.items[[row]])

    def since(self, week: int) -> "Weekly":
        is_kept = np.arange(self.values.shape[1]) >= week
        return replace(self, weights=self.weights * is_kept, items=self.items * is_kept)


class Turns:
    """Each row's clearest change, among a step at any week and a steady slide from any week to the last.

    Each shape is fitted by weighted least squares, and `z` is the best one's slope over its standard error. It is 0
    for a row with too few items on either side of every week.
    """

    def __init__(self, weekly: Weekly) -> None:
        self._weekly = weekly
        n_weeks = weekly.values.shape[1]
        steps, slides = np.arange(1, n_weeks), np.arange(n_weeks - 2, 0, -1)
        # In this order each shape is much like the next, which keeps the bound in `p_values` tight.
        onsets = np.concatenate([steps, slides])
        self._shapes = _ramps(onsets, np.concatenate([np.ones(len(steps)), n_weeks - slides]), n_weeks)
        scores = _scores(weekly, self._shapes) * _has_two_sides(weekly)[:, onsets]
        best = np.abs(scores).argmax(axis=1)
        self.z: Floats = scores[np.arange(len(best)), best]
        self.step: Ints = steps[np.abs(scores[:, : len(steps)]).argmax(axis=1)]

        shape = self._shapes[best]
        is_present = weekly.weights > 0
        rise = np.where(is_present, shape, 0).max(axis=1) - np.where(is_present, shape, 1).min(axis=1)
        shape = shape - weekly.mean_of(shape)
        # A row's figures times these add up to its fitted change, from its first week to its last.
        self.contrast = weekly.weights * shape * ratio(rise, (weekly.weights * shape**2).sum(axis=1))[:, None]

    def change_in(self, values: Floats) -> Floats:
        return np.asarray((self.contrast * values).sum(axis=1))

    @property
    def misfit(self) -> Floats:
        """The weighted sum of squares that the change leaves unexplained."""
        weekly = self._weekly
        return np.asarray(((weekly.weights * weekly.centred**2).sum(axis=1) - self.z**2).clip(0))

    def p_values(self, one_shape: Floats) -> Floats:
        """From the one-sided p-value of the best shape, the two-sided one of the whole search.

        By Hunter's (1976) and Worsley's (1982) bound, some shape passes z no more often than the first does, plus
        the chance for each that it passes while the one before it does not. For normal scores with correlation r,
        that chance is 2 T(z, sqrt((1 - r) / (1 + r))), where T is Owen's function.
        """
        weekly, shapes = self._weekly, self._shapes
        spreads = _covariances(weekly, shapes, shapes).clip(0)
        scale = np.sqrt(spreads[:, :-1] * spreads[:, 1:])
        correlation = np.where(scale > 0, ratio(_covariances(weekly, shapes[:-1], shapes[1:]), scale), 1).clip(0, 1)
        z = -ndtri(one_shape.clip(1e-300, 0.5))
        crossings = 2 * owens_t(z[:, None], np.sqrt((1 - correlation) / (1 + correlation))).sum(axis=1)
        return np.asarray((2 * (one_shape + crossings)).clip(0, 1))


def onset(weekly: Weekly, direction: float) -> int:
    """The first week of the one row's change: the posterior median over steps and ramps that go in `direction`."""
    n_weeks = weekly.values.shape[1]
    onsets = np.arange(1, n_weeks)
    scores = np.array([_scores(weekly, _ramps(onsets, np.full(len(onsets), ramp), n_weeks))[0] for ramp in _RAMPS])
    is_possible = (_has_two_sides(weekly) & (weekly.weights > 0))[0, onsets]
    log_likelihood = np.where(is_possible, (direction * scores).clip(0) ** 2 / 2, -np.inf)
    posterior = np.cumsum(_RAMP_PRIOR @ np.exp(log_likelihood - log_likelihood.max()))
    return int(onsets[np.searchsorted(posterior, posterior[-1] / 2)])


def _ramps(onsets: Ints, lengths: Floats | Ints, n_weeks: int) -> Floats:
    """Shapes by weeks. Each is 0 before its onset, and climbs to 1 in its number of weeks."""
    return np.asarray(((np.arange(n_weeks) - onsets[:, None] + 1) / lengths[:, None]).clip(0, 1))


def _scores(weekly: Weekly, shapes: Floats) -> Floats:
    return ratio((weekly.weights * weekly.centred) @ shapes.T, np.sqrt(_covariances(weekly, shapes, shapes).clip(0)))


def _covariances(weekly: Weekly, first: Floats, second: Floats) -> Floats:
    """Rows by shapes: the weighted sum of products of two shapes about their means."""
    weights, total = weekly.weights, weekly.weights.sum(axis=1, keepdims=True)
    products = weights @ (first * second).T - ratio((weights @ first.T) * (weights @ second.T), total)
    return np.where(np.abs(products) > 1e-12 * total, products, 0)


def _has_two_sides(weekly: Weekly) -> np.ndarray:
    """Rows by weeks: whether there are items enough before this week, and from it on."""
    items = weekly.items * (weekly.weights > 0)
    before = items.cumsum(axis=1) - items
    return np.asarray(np.minimum(before, items.sum(axis=1, keepdims=True) - before) >= FEWEST_ITEMS_A_SIDE)
