"""The alternative-annotator test of Calderon, Reichart and Dror (2025)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from agreement.core.arrays import Floats, Ints, ratio, sums
from agreement.core.caching import cached_property
from agreement.core.ratings import Ratings
from agreement.measures.comparisons import Comparisons

FEWEST_ITEMS = 30
_RISK, _ROUNDING = 0.05, 1e-12


@dataclass(frozen=True)
class Result:
    """`per_human` has those tested, and `wins` the model's share of wins on each item that counts."""

    per_human: pd.DataFrame
    wins: Floats

    @property
    def winning_rate(self) -> float:
        return float(self.per_human["replaceable"].mean())

    @property
    def advantage(self) -> float:
        return round(float(self.per_human["advantage"].mean()), 12)

    def beats(self, other: "Result") -> bool:
        lead = other.wins - self.wins
        return bool(_t_test_below(np.zeros(len(lead), dtype=np.int64), lead, 0, 1)[0] < _RISK)


class AltTest:
    """Each human is left out in turn, and they and the model are scored against the remaining humans."""

    def __init__(self, humans: Ratings, epsilon: float) -> None:
        self._humans, self._epsilon = humans, epsilon
        self._compared, self._item = (
            Comparisons.against_the_rest(humans, humans.compared),
            humans.item_codes[humans.compared],
        )

    @cached_property
    def best_constant(self) -> int:
        """The answer that does best when it is given every time."""
        candidates = self._humans.kind.constant_answers(self._humans)
        if len(candidates) == 1 or not len(self._item):
            return candidates[0]
        return max(candidates, key=lambda label: self.run(np.full(self._humans.n_items, label)).wins.sum())

    def run(self, answers: Ints, *, unanswered_lose: bool = False) -> Result:
        """`answers` has the model's label for each item, or -1."""
        compared, given, people = self._compared, answers[self._item], self._compared.n_groups
        # A mean squared distance ranks the two just as its root does.
        distances = compared.kind.distances(np.maximum(given, 0)[compared.case], compared.other)
        apart = np.where(given < 0, np.inf, sums(compared.case, compared.weight * distances, len(given)))
        counts = (given >= 0) | unanswered_lose
        wins, losses = (apart <= compared.apart + _ROUNDING)[counts], (compared.apart <= apart + _ROUNDING)[counts]
        human, item = compared.group[counts], self._item[counts]
        items = np.bincount(human, minlength=people)
        p_values = _t_test_below(human, losses * 1.0 - wins, self._epsilon, people)
        columns = {"items": items, "advantage": ratio(sums(human, wins, people), items), "p_value": p_values}
        table = pd.DataFrame(columns, pd.Index(self._humans.annotators, name="human"))[items >= FEWEST_ITEMS]
        by_item = pd.Series(wins).groupby(item).mean().to_numpy()
        return Result(table.assign(replaceable=_rejected(table["p_value"].to_numpy())), by_item)


def _t_test_below(group: Ints, values: Floats, limit: float, size: int) -> Floats:
    """By group, the one-sided t-test that the mean is below `limit`."""
    items = np.bincount(group, minlength=size)
    means = ratio(sums(group, values, size), items)
    errors = np.sqrt(ratio(sums(group, (values - means[group]) ** 2, size), items * (items - 1)))
    return np.where(errors > _ROUNDING, stdtr(np.maximum(items - 1, 1), ratio(means - limit, errors)), means >= limit)


def _rejected(p_values: Floats) -> np.ndarray:
    """Benjamini and Yekutieli's (2001) rule, which allows for tests that share their items."""
    ranks, ordered = np.arange(1, len(p_values) + 1), np.sort(p_values)
    passing = ordered[ordered <= ratio(ranks * _RISK, len(p_values) * (1 / ranks).sum())]
    return np.asarray(p_values <= passing.max(initial=-1))
