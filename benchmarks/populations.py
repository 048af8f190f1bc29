"""Simulated annotation teams whose true agreement is known in closed form."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from agreement import Study
from agreement.core.arrays import Floats
from agreement.core.estimate import Estimate
from agreement.core.ratings import Ratings
from agreement.kinds.scores import single_labels
from agreement.measures.estimates import Estimator
from benchmarks.simulated import study_around

_GAP_RATE = 0.3


@dataclass(frozen=True)
class Population:
    """Each annotator sees an item's true class with one probability, and otherwise guesses.

    A guess follows the class mix, tilted towards nearby classes on an ordered scale. Biased
    annotators tilt theirs towards opposite ends of the label list. With `hard_items` it is the
    item that is clear to all or to none, so disagreement comes in a few large lumps.
    """

    mix: tuple[float, ...]
    target: float
    raters: int
    ordered: bool = False
    gaps: bool = False
    biased: bool = False
    hard_items: bool = False

    def _kinds(self, skill: float) -> tuple[Floats, Floats]:
        """The share of each kind of item; and annotator by kind by label, the chance of that answer."""
        mix, position = np.array(self.mix), np.linspace(-1, 1, len(self.mix))
        lean = np.linspace(-1, 1, self.raters) * (0.8 if self.biased else 0)
        nearness = np.exp(-1.5 * self.ordered * np.abs(position[:, None] - position))
        guess = mix * nearness * np.exp(lean[:, None, None] * position)
        guess /= guess.sum(axis=2, keepdims=True)
        sure = np.broadcast_to(np.eye(len(mix)), guess.shape)
        if self.hard_items:
            return np.concatenate([skill * mix, (1 - skill) * mix]), np.concatenate([sure, guess], axis=1)
        return mix, skill * sure + (1 - skill) * guess

    def _joint(self, skill: float) -> Floats:
        """The distribution of two annotators' labels: ordered for a pair, pooled for a larger team."""
        shares, answers = self._kinds(skill)
        pairs = np.einsum("t,gtk,htl->ghkl", shares, answers, answers)
        return np.asarray(pairs[0, 1] if self.raters == 2 else pairs[~np.eye(self.raters, dtype=bool)].mean(axis=0))

    def _agreement(self, skill: float, name: str, label: int | None = None) -> float:
        joint = self._joint(skill)
        if not name.startswith("cohen"):
            joint = (joint + joint.T) / 2
        rows, columns = joint.sum(axis=1), joint.sum(axis=0)
        score = np.arange(len(self.mix), dtype=np.float64)
        if label is not None:
            score = (score == label).astype(np.float64)
        elif name.endswith("ordinal"):
            score = rows.cumsum() - rows / 2
        apart = np.abs(score[:, None] - score)
        distance = apart**2 if name.endswith(("quadratic", "ordinal")) else apart if "linear" in name else apart > 0
        return float(1 - (joint * distance).sum() / (rows @ distance @ columns))

    @cached_property
    def _skill(self) -> float:
        """The skill at which unweighted kappa equals the target."""
        return float(brentq(lambda skill: self._agreement(skill, "fleiss_kappa") - self.target, 0, 1))

    def truth(self, name: str, label: int | str | None = None) -> float:
        return self._agreement(self._skill, name, None if label is None else int(label))

    def measured(self, estimator: Estimator) -> Iterator[tuple[str | None, Estimate]]:
        is_a_pair = self.raters == 2
        if self.ordered:
            names = ("cohen_kappa_linear", "cohen_kappa_quadratic") if is_a_pair else ("krippendorff_alpha_ordinal",)
            yield from ((None, estimator.estimate(name)) for name in names)
            return
        for name in ("cohen_kappa" if is_a_pair else "fleiss_kappa", "krippendorff_alpha_nominal"):
            yield None, estimator.estimate(name)
            yield from estimator.per_class(name).items()

    def sample(self, items: int, rng: np.random.Generator) -> Study:
        shares, answers = self._kinds(self._skill)
        cumulative = answers.cumsum(axis=2)[:, rng.choice(len(shares), items, p=shares), :-1]
        labels = (rng.random((self.raters, items, 1)) > cumulative).sum(axis=2).T
        present = rng.random(labels.shape) >= _GAP_RATE * self.gaps
        present[np.arange(items), rng.integers(self.raters, size=items)] = True
        item_codes, annotator_codes = np.nonzero(present)
        ratings = Ratings(
            kind=single_labels("ordinal" if self.ordered else "nominal", tuple(map(str, range(len(self.mix))))),
            n_items=items,
            annotators=tuple(map(str, range(self.raters))),
            item_codes=item_codes,
            annotator_codes=annotator_codes,
            label_codes=labels[present],
        )
        return study_around(ratings)
