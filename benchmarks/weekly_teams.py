"""Simulated teams that work for weeks, into which a decline can be planted."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, softmax

from agreement import Study
from agreement.core.arrays import Floats, Ints, renumbered
from agreement.core.ratings import Ratings
from agreement.kinds.scores import single_labels
from benchmarks.simulated import study_around

Decline = Literal["step", "gradual", "team"]
FIRST_MONDAY = date(2026, 1, 5)
BEFORE, AFTER = 0.56, 0.30
GRADUAL_WEEKS = 4
_WEEK = 7 * 86_400
# Standard deviations on the scale of log odds: of knowing an item, and for `_MIX_SPREAD` of each label.
_SKILL_SPREAD, _ITEM_SPREAD, _WEEK_SPREAD, _FORM_SPREAD, _MIX_SPREAD = 0.5, 1.2, 0.25, 0.1, 0.3


@dataclass(frozen=True)
class WeeklyTeam:
    """Each knows an item's class or guesses by the week's mix. The first person's kappa with the rest is `BEFORE`.

    People differ in skill and items in difficulty. Each week has its own difficulty and label mix, and each person
    has good and bad weeks; `unrest` scales all three. With `turnover`, a third of the seats change hands at some week.
    The team shares `items` items a week.
    """

    people: int
    ratings_per_item: int
    weeks: int = 8
    items: int = 150
    mix: tuple[float, ...] = (0.6, 0.25, 0.15)
    turnover: bool = True
    unrest: float = 1.0
    ordered: bool = False

    def sample(self, rng: np.random.Generator, decline: Decline | None = None) -> tuple[Study, date]:
        """With the first week of the decline, which takes the first person, or everyone, from `BEFORE` to `AFTER`."""
        week = np.repeat(np.arange(self.weeks), self.items)
        who = self._annotators(rng, week)
        skills = np.append(0, rng.normal(0, _SKILL_SPREAD, 2 * self.people - 1))
        form = rng.normal(0, self.unrest * _FORM_SPREAD, (2 * self.people, self.weeks))
        difficulty = rng.normal(0, self.unrest * _WEEK_SPREAD, self.weeks)[week] + rng.normal(
            0, _ITEM_SPREAD, len(week)
        )
        odds = skills[who] + form[who, week[:, None]] - difficulty[:, None]
        knows = expit(odds + _level(odds, who))

        length = GRADUAL_WEEKS if decline == "gradual" else 1
        # At least two weeks come before it, and two from it on.
        onset = int(rng.integers(2, self.weeks - max(length, 2) + 1)) if decline else 0
        left = 1 - (1 - AFTER / BEFORE) * ((week[:, None] - onset + 1) / length).clip(0, 1)
        if decline == "team":
            knows = knows * np.sqrt(left)
        elif decline:
            knows = knows * np.where(who == 0, left, 1)

        mixes = softmax(
            np.log(self.mix) + rng.normal(0, self.unrest * _MIX_SPREAD, (self.weeks, len(self.mix))), axis=1
        )
        edges = mixes.cumsum(axis=1)[week, None, :-1]
        truth, guesses = ((rng.random((len(week), size, 1)) > edges).sum(axis=2) for size in (1, self.ratings_per_item))
        labels = np.where(rng.random(who.shape) < knows, truth, guesses)
        return self._study(who, labels, week + rng.random(len(week))), FIRST_MONDAY + timedelta(weeks=onset)

    def _annotators(self, rng: np.random.Generator, week: Ints) -> Ints:
        seats = rng.random((len(week), self.people)).argsort(axis=1)[:, : self.ratings_per_item]
        handed_over = np.full(self.people, self.weeks)
        if self.turnover:
            handed_over[self.people - self.people // 3 :] = rng.integers(1, self.weeks, self.people // 3)
        return np.sort(seats + self.people * (week[:, None] >= handed_over[seats]), axis=1)

    def _study(self, who: Ints, labels: Ints, weeks_in: Floats) -> Study:
        present, annotator_codes = renumbered(who.ravel())
        start = datetime.combine(FIRST_MONDAY, datetime.min.time(), UTC).timestamp()
        ratings = Ratings(
            kind=single_labels("ordinal" if self.ordered else "nominal", tuple(map(str, range(len(self.mix))))),
            n_items=len(who),
            annotators=tuple(map(str, present)),
            item_codes=np.repeat(np.arange(len(who)), self.ratings_per_item),
            annotator_codes=annotator_codes,
            label_codes=labels.ravel(),
            times=np.repeat(start + _WEEK * weeks_in, self.ratings_per_item),
        )
        return study_around(ratings)


def _level(odds: Floats, who: Ints) -> float:
    """The shift in everyone's log odds at which the first person's kappa, the chance that both know, is `BEFORE`."""
    theirs = odds[who[:, 0] == 0]

    def excess(shift: float) -> float:
        knows = expit(theirs + shift)
        return float((knows[:, :1] * knows[:, 1:]).mean() - BEFORE)

    return float(brentq(excess, -10, 10, xtol=1e-3))
