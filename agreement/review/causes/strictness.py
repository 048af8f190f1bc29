"""Who draws the line higher or lower than the rest, and how much of the disagreement that makes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import stdtr, stdtrit

from agreement.core.arrays import Floats, Ints, Mask, ratio, sums, tally
from agreement.core.caching import cached_property
from agreement.core.estimate import Estimate
from agreement.core.phrases import quote
from agreement.core.ratings import NOBODY_IS_NAMED, Ratings
from agreement.core.study import Study
from agreement.measures.contrasts import Contrast
from agreement.review.causes.cause import SEARCH_RISK, CannotSearchError, Cause

FEWEST_ITEMS = 20
_MOST_LABELS, _MOST_CAUSES = 20, 8
# A lean counts from this many standard deviations of the answers.
_SMALLEST_LEAN = 0.2
# It stands for the label where the lean is along an ordered scale.
WHOLE_SCALE = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Strictness:
    """`leans` has a row for each annotator and label: value, low, high, items, own, others and stands_out.

    `own` is their mean score, or the share of items on which they gave the label, and `others` is everyone else's
    on the same items. The value is the difference. `share` is the part of all disagreement that leans make.
    """

    leans: pd.DataFrame
    share: Estimate
    # One for each person who stands out, the clearest first.
    causes: tuple[Cause, ...]


@dataclass(frozen=True)
class _Axis:
    """What each rating scores on one line, and the mean and variance of a blind guess there."""

    label: str
    scores: Floats
    guess_mean: float
    guess_variance: float


def strictness_in(study: Study, confidence: float) -> Strictness:
    ratings = study.ratings
    if ratings.is_anonymous:
        raise CannotSearchError(NOBODY_IS_NAMED)
    if not ratings.kind.answers_recur:
        raise CannotSearchError(f"This needs labels or scores, and the answers here are {study.scale}.")
    design = _Design(ratings.kept(ratings.compared))
    if np.sum(design.items >= FEWEST_ITEMS) < 2:
        raise CannotSearchError(f"This needs two people who each share {FEWEST_ITEMS} items or more.")
    fits = [_Fit(design, axis) for axis in _axes(design.ratings)]
    if not any(fit.within.any() for fit in fits):
        raise CannotSearchError("This needs disagreements, and there are none.")
    leans = _leans(design, fits, confidence)
    # A pair's leans mirror each other, so one of them says it all.
    named = leans[leans["stands_out"]].drop_duplicates("annotator").head(1 if ratings.is_a_pair else _MOST_CAUSES)
    share = _share(design, fits).estimate("share", "Share of the disagreement that leans make", confidence, (0, 1))
    return Strictness(
        leans=leans,
        share=share,
        causes=tuple(_cause(row, confidence) for _, row in named.iterrows()),
    )


def _leans(design: "_Design", fits: list["_Fit"], confidence: float) -> pd.DataFrame:
    """The clearest first. They stay in arrays until the end, as a file may have hundreds of questions."""
    has_enough, tables = design.items >= FEWEST_ITEMS, [fit.columns(confidence) for fit in fits]
    leans = {name: np.concatenate([table[name][has_enough] for table in tables]) for name in tables[0]}
    is_real = leans.pop("is_large") & (leans.pop("p_value") < SEARCH_RISK / len(leans["value"]))
    leans["stands_out"] = is_real & (leans.pop("p_if_careless") < SEARCH_RISK / has_enough.sum())
    order = np.lexsort((-leans["value"], -leans.pop("clarity")))
    return pd.DataFrame({name: column[order] for name, column in leans.items()})


def _axes(ratings: Ratings) -> Iterator[_Axis]:
    kind, classes = ratings.kind, ratings.by_class
    if kind.is_ordered:
        yield _Axis(WHOLE_SCALE, kind.scores[ratings.label_codes], kind.scores.mean(), kind.scores.var())
        return
    uses = classes.per_label[: len(kind.class_labels)]
    used = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    guess = uses.sum() / max(len(used), 1) / ratings.n_ratings
    # Of two labels that exclude each other, the rarer tells all.
    for code in used[1:] if len(used) == 2 and not kind.has_parts else used[:_MOST_LABELS]:
        label = kind.class_labels[code]
        yield _Axis(label, _scores(ratings, label), guess, guess * (1 - guess))


def _scores(ratings: Ratings, label: str) -> Floats:
    kind = ratings.kind
    if label == WHOLE_SCALE:
        return kind.scores[ratings.label_codes]
    code = kind.class_labels.index(label)
    holds = np.arange(len(kind.answers)) == code if kind.members is None else kind.members[:, [code]].toarray() > 0
    return holds.ravel()[ratings.label_codes].astype(np.float64)


class _Design:
    """Who rated what, on shared items."""

    def __init__(self, ratings: Ratings) -> None:
        self.ratings, self.person, self.item = ratings, ratings.annotator_codes, ratings.item_codes
        self.size, self.items = ratings.per_item[self.item], np.bincount(self.person)
        self._rated = tally(self.item, self.person, (ratings.n_items, len(self.items)))

    def item_mean(self, amounts: Floats) -> Floats:
        return sums(self.item, amounts)[self.item] / self.size

    def person_mean(self, amounts: Floats) -> Floats:
        return sums(self.person, amounts) / self.items

    def offsets(self, within: Floats) -> Floats:
        """The least-squares effect of each person, beside an effect for each item."""
        from scipy.sparse.linalg import LinearOperator, cg  # slow to import

        def normal_equations(offsets: Floats) -> Floats:
            return np.asarray(self.items * offsets - self._rated.T @ (self._rated @ offsets / self.ratings.per_item))

        system = LinearOperator((len(self.items),) * 2, normal_equations, dtype=np.float64)
        scaling = sparse.diags_array(1 / self.items)
        return np.asarray(cg(system, sums(self.person, within), rtol=1e-8, atol=1e-9, maxiter=200, M=scaling)[0])

    @property
    def free_offsets(self) -> int:
        """In each circle of people who share no item with the rest, one offset follows from the others."""
        from scipy.sparse.csgraph import connected_components  # slow to import

        is_next = self.item[1:] == self.item[:-1]
        links = tally(self.person[1:][is_next], self.person[:-1][is_next], (len(self.items),) * 2)
        return len(self.items) - int(connected_components(links, directed=False)[0])

    @cached_property
    def sole_partner(self) -> Ints:
        """For each person, the only one whom they ever meet, or -1."""
        is_first = np.append(True, self.item[1:] != self.item[:-1])
        partner = np.where(is_first, np.roll(self.person, -1), np.roll(self.person, 1))
        any_partner = np.zeros(len(self.items), dtype=np.int64)
        any_partner[self.person] = partner
        meets_others = sums(self.person, (partner != any_partner[self.person]) | (self.size != 2)) > 0
        return np.where(meets_others, -1, any_partner)

    @property
    def is_in_a_closed_pair(self) -> Mask:
        partner = self.sole_partner
        return np.asarray((partner >= 0) & (partner[partner] == np.arange(len(partner))))


class _Fit:
    def __init__(self, design: _Design, axis: _Axis) -> None:
        self._design, self._axis = design, axis
        self.within = axis.scores - design.item_mean(axis.scores)
        self._offsets = design.offsets(self.within)
        own = self._offsets[design.person]
        self.residuals = self.within - (own - design.item_mean(own))
        # Each rating less the mean of the others on its item.
        self._gaps = self.within * design.size / (design.size - 1)

    def columns(self, confidence: float) -> dict[str, NDArray[Any]]:
        """Each has an entry for each person."""
        design, scores = self._design, self._axis.scores
        lean, error = self._mean_and_error(self._gaps)
        freedom, own = np.maximum(design.items - 1, 1), design.person_mean(scores)
        margin = stdtrit(freedom, (1 + confidence) / 2) * error
        beyond, beyond_error = self._mean_and_error(self._beyond_carelessness(np.sign(lean)))
        # Beside one very strict person everyone looks lenient, so the size is taken from the middle person.
        from_the_middle = self._offsets - np.median(self._offsets[design.items >= FEWEST_ITEMS])
        size = np.where(design.is_in_a_closed_pair, lean, from_the_middle) * np.sign(lean)
        return {
            "annotator": np.array(design.ratings.annotators, dtype=object),
            "label": np.full(len(lean), self._axis.label, dtype=object),
            "value": lean.round(12),
            "low": lean - margin,
            "high": lean + margin,
            "items": design.items,
            "own": own,
            "others": own - lean,
            "is_large": size >= _SMALLEST_LEAN * scores.std(),
            "clarity": ratio(np.abs(lean), error).round(9),
            "p_value": 2 * stdtr(freedom, -ratio(np.abs(lean), error)),
            "p_if_careless": stdtr(freedom, -ratio(beyond, beyond_error)),
        }

    def _mean_and_error(self, amounts: Floats) -> tuple[Floats, Floats]:
        """By person. One imaginary gap of the team's usual size keeps a lucky run from having no error."""
        design = self._design
        mean = design.person_mean(amounts)
        squares = sums(design.person, (amounts - mean[design.person]) ** 2)
        usual = ratio(np.sum(self._gaps**2), np.count_nonzero(self._gaps.round(12)))
        return mean, np.sqrt((squares + usual) / (design.items * np.maximum(design.items - 1, 1)))

    def _beyond_carelessness(self, direction: Floats) -> Floats:
        """Each gap in its person's direction, less what their extra disagreement would give if it were guessing.

        Guesses fall on rare labels and on the middle of a scale, which looks like a lean. docs/causes.md derives
        `slope`, the lean that comes with each unit of squared distance.
        """
        design, axis = self._design, self._axis
        from_guess = axis.scores - axis.guess_mean
        others = from_guess - self._gaps
        distance_per_skill = np.mean(from_guess**2) - axis.guess_variance - 2 * np.mean(from_guess * others)
        slope = ratio(from_guess.mean(), distance_per_skill)
        apart = (self.within**2 + design.item_mean(self.within**2)) * design.size / (design.size - 1)
        in_pair = design.size == 2
        extra = apart - np.where(in_pair, ratio(apart @ in_pair, in_pair.sum()), design.item_mean(apart))
        # A person is part of the mean that they are measured from, which hides this much of their extra.
        paired = design.person_mean(in_pair * 1.0)
        shown = design.person_mean(1 - 2 / design.size) + paired * (1 - ratio(2 * paired * design.items, in_pair.sum()))
        guessed = direction[design.person] * slope * ratio(extra, shown[design.person])
        # Between two who only meet each other, all the noise may be either one's.
        guessed = np.where(design.sole_partner[design.person] >= 0, np.abs(slope) * apart, guessed)
        return np.asarray(direction[design.person] * self._gaps - guessed)


def _share(design: _Design, fits: list[_Fit]) -> Contrast:
    """One less the ratio of the mean squares within items, with the people's offsets and without."""
    freedom = len(design.item) - design.ratings.n_items
    left = sums(design.item, np.sum([fit.residuals**2 for fit in fits], axis=0))
    left *= freedom / max(freedom - design.free_offsets, 1)
    whole = sums(design.item, np.sum([fit.within**2 for fit in fits], axis=0))
    noise = left.sum() / whole.sum()
    error = np.linalg.norm(left - noise * whole) / whole.sum()
    return Contrast(float(1 - noise), float(error), design.ratings.n_items)


def _cause(lean: "pd.Series[float]", confidence: float) -> Cause:
    name, label, is_up = str(lean["annotator"]), str(lean["label"]), bool(lean["value"] > 0)
    if label == WHOLE_SCALE:
        subject, title = f"{quote(name)} scores {'higher' if is_up else 'lower'}", "Points above the others"
    else:
        subject = f"{quote(name)} gives {quote(label)} {'more' if is_up else 'less'} often"
        title = "Share of items with the label, less the others' share"
    size = Estimate(
        name="lean",
        title=title,
        items=int(lean["items"]),
        confidence=confidence,
        value=float(lean["value"]),
        low=float(lean["low"]),
        high=float(lean["high"]),
    )
    facts = {"annotator": name, "label": label or None, "own": float(lean["own"]), "others": float(lean["others"])}
    return Cause(code="strictness", subject=subject, size=size, find=partial(_leaning, name, label, is_up), facts=facts)


def _leaning(name: str, label: str, is_up: bool, study: Study) -> Mask:
    """The items on which this person stands on that side of the others."""
    ratings = study.ratings
    scores = _scores(ratings, label)
    above = (scores - (sums(ratings.item_codes, scores) / ratings.per_item)[ratings.item_codes]).round(9)
    return ratings.items_holding(ratings.given_by(name) & (above > 0 if is_up else above < 0))
