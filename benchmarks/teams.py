"""Simulated teams of equally good annotators, into which one fault can be planted."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from agreement import Study
from agreement.core.arrays import Floats, Ints, renumbered
from agreement.core.ratings import Ratings
from agreement.kinds.scores import single_labels
from benchmarks.simulated import study_around

# By the code of the finding that should name the first annotator.
FAULTS = (
    "weak_annotator",
    "one_label_annotator",
    "swapped_labels",
    "implausible_speed",
    "annotator_drift",
    "copied_answers",
)
_START, _WEEK = 1_767_571_200, 7 * 86_400
_ROTATIONS = 5


@dataclass(frozen=True)
class Team:
    """Each knows an item's class with the chance `skill`, and otherwise guesses by the class mix.

    With `hard_items`, one item in five is known half as often. Each person shares about `shared` items.

    Real teams are less even. With `skill_spread` and `difficulty_spread`, each person and each item moves the log
    odds of knowing by a normal draw of that size. With `blind_guesses`, every label is guessed alike, however rare.
    With `rotating`, each person's partners change four times in the batch.
    """

    people: int
    ratings_per_item: int
    mix: tuple[float, ...]
    skill: float = 0.85
    shared: int = 150
    ordered: bool = False
    hard_items: bool = False
    skill_spread: float = 0.0
    difficulty_spread: float = 0.0
    blind_guesses: bool = False
    rotating: bool = False

    def sample(self, rng: np.random.Generator, fault: str | None = None) -> Study:
        """The weak one knows half as often, the drifter guesses from halfway, and the copier copies 9 in 10."""
        items = self.shared * self.people // self.ratings_per_item
        who = self._in_rotation(rng, items) if self.rotating else self._at_random(rng, items)
        if fault == "copied_answers" and self.people > self.ratings_per_item:
            who = np.concatenate([who, self._with_the_first_two(rng)])[rng.permutation(items + self.shared)]
        first, progress = who == 0, np.linspace(0, 1, len(who))[:, None]
        knows = self._chances_of_knowing(rng, who)
        knows = knows * np.where(self.hard_items & (rng.random((len(who), 1)) < 0.2), 0.5, 1)
        knows = knows * np.where(first & (fault == "weak_annotator"), 0.5, 1)
        knows = knows * np.where(first & (fault == "annotator_drift") & (progress > 0.5), 0, 1)
        truth = rng.choice(len(self.mix), (len(who), 1), p=self.mix)
        guesses = rng.choice(len(self.mix), who.shape, p=None if self.blind_guesses else self.mix)
        labels = np.where(rng.random(who.shape) < knows, truth, guesses)
        if fault == "one_label_annotator":
            labels[first] = 0
        elif fault == "swapped_labels":
            labels = np.where(first & (labels < 2), 1 - labels, labels)
        elif fault == "copied_answers":
            copied = first[:, 0] & (who[:, 1] == 1) & (rng.random(len(who)) < 0.9)
            labels[copied, 0] = labels[copied, 1]
        paces = rng.lognormal(3, 0.2, self.people)[who] / np.where(first & (fault == "implausible_speed"), 6, 1)
        present, annotator_codes = renumbered(who.ravel())
        ratings = Ratings(
            kind=single_labels("ordinal" if self.ordered else "nominal", tuple(map(str, range(len(self.mix))))),
            n_items=len(who),
            annotators=tuple(map(str, present)),
            item_codes=np.repeat(np.arange(len(who)), self.ratings_per_item),
            annotator_codes=annotator_codes,
            label_codes=labels.ravel(),
            times=(_START + _WEEK * (progress + rng.random(who.shape) / 50)).ravel(),
            seconds=(paces * rng.lognormal(0, 0.6, who.shape)).ravel(),
        )
        return study_around(ratings)

    def _chances_of_knowing(self, rng: np.random.Generator, who: Ints) -> Floats | float:
        if not (self.skill_spread or self.difficulty_spread):
            return self.skill
        skills = rng.normal(0, self.skill_spread, self.people)
        difficulties = rng.normal(0, self.difficulty_spread, (len(who), 1))
        return np.asarray(expit(logit(self.skill) + skills[who] - difficulties))

    def _at_random(self, rng: np.random.Generator, items: int) -> Ints:
        return np.sort(rng.random((items, self.people)).argsort(axis=1)[:, : self.ratings_per_item], axis=1)

    def _in_rotation(self, rng: np.random.Generator, items: int) -> Ints:
        crews = np.array([rng.permutation(self.people).reshape(-1, self.ratings_per_item) for _ in range(_ROTATIONS)])
        rotation = np.arange(items) * _ROTATIONS // items
        return np.sort(crews[rotation, rng.integers(crews.shape[1], size=items)], axis=1)

    def _with_the_first_two(self, rng: np.random.Generator) -> Ints:
        draws = rng.random((self.shared, self.people))
        draws[:, :2] = -1
        return np.sort(draws.argsort(axis=1)[:, : self.ratings_per_item], axis=1)
