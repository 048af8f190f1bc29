"""Whether a model can stand in for the annotators."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, entry_rows, ratio, sums
from agreement.core.errors import InputError, codes_of
from agreement.core.estimate import Estimate
from agreement.core.phrases import count, percent, quote
from agreement.core.study import Study
from agreement.ingest.values.labels import respelled
from agreement.measures import alt_test
from agreement.measures.comparisons import Comparisons
from agreement.measures.intervals import IntervalOptions
from agreement.review.model_differences import UNANSWERED, ModelComparison, compared_models, firm_differences

EPSILONS = {"experts": 0.2, "skilled": 0.15, "crowd": 0.1}
_PASSING = 0.5
Outcome = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Judgement:
    """One model against the humans. The rates are NaN where no human has enough items to be tested.

    `per_human` has items, advantage, p_value and replaceable. `per_class` has recall and ratings.
    The baseline gives `baseline_label` every time. `differences` lists the items on which the model departs from a
    firm majority of the humans, and `differences_per_class` counts them.
    """

    model: str
    verdict: Outcome
    reason: str
    epsilon: float
    winning_rate: float
    advantage: float
    baseline_label: str
    baseline_winning_rate: float
    baseline_advantage: float
    agreement: Estimate
    raw_agreement: float
    unanswered: int
    per_human: pd.DataFrame
    per_class: pd.DataFrame
    differences: pd.DataFrame
    differences_per_class: pd.DataFrame


class Panel:
    """The humans of a study with models, on labels that cover the models' answers too."""

    def __init__(self, study: Study, epsilon: float, confidence: float) -> None:
        if not 0 <= epsilon < 1:
            raise InputError(f"Epsilon must be from 0 to under 1, such as 0.15, not {epsilon}.")
        if study.with_models is None:
            raise InputError("No annotator is marked as a model, and this question has no predictions.")
        study.ratings.require_names()
        self._all, self._models, self._epsilon, self._confidence = study.with_models, study.models, epsilon, confidence
        self._team = self._all.keep_ratings(
            ~np.isin(self._all.annotators, study.models)[self._all.ratings.annotator_codes]
        )
        self._seat(self._team)

    def _seat(self, humans: Study) -> None:
        self._humans, self._test = humans, alt_test.AltTest(humans.ratings, self._epsilon)

    def ranked(self, models: Collection[str] = ()) -> list[Judgement]:
        """By advantage, and then by agreement."""
        judged = map(self.judge, dict.fromkeys(models or self._models))
        return sorted(judged, key=lambda one: tuple(-np.nan_to_num([one.advantage, one.agreement.value], nan=-2)))

    def judge(self, model: str) -> Judgement:
        team, given = self._team, self._answers_of(model, self._team)
        unanswered = int((given == UNANSWERED).sum())
        if (earns_nothing := self._all.kind.earns_nothing).any():
            # To mark nothing, where nobody else did, is no sign of skill.
            marked = team.ratings.items_holding(~team.ratings.earns_nothing) | (
                (given != UNANSWERED) & ~earns_nothing[given]
            )
            self._seat(team.keep_ratings(marked[team.ratings.item_codes]) if marked.any() else team)
        answers, test = self._answers_of(model, self._humans), self._test
        answered, constant = answers != UNANSWERED, test.best_constant
        own, baseline = test.run(answers), test.run(np.where(answered, constant, UNANSWERED))
        compared = self._against_everyone(answers)
        value, low, high, items, raw = compared.table(self._confidence).iloc[0]
        verdict, reason = self._verdict(answers, own, baseline)
        agreement = Estimate(
            name="against_the_humans",
            title=f"{self._all.kind.wording.figure_title} against the humans",
            items=int(items),
            confidence=self._confidence,
        )
        undefined = "They share no item, or all gave one label." if np.isnan(value) else None
        differences, per_label = firm_differences(team, given)
        return Judgement(
            model=model,
            verdict=verdict,
            reason=reason,
            epsilon=self._epsilon,
            winning_rate=own.winning_rate,
            advantage=own.advantage,
            baseline_label=self._constant,
            baseline_winning_rate=baseline.winning_rate,
            baseline_advantage=baseline.advantage,
            agreement=replace(agreement, value=value, low=low, high=high, undefined=undefined),
            raw_agreement=raw,
            unanswered=unanswered,
            per_human=own.per_human,
            per_class=self._recall(compared, answered),
            differences=differences,
            differences_per_class=per_label,
        )

    def compare(self, first: str, second: str) -> ModelComparison:
        if first == second:
            raise InputError(f"Name two different models to compare, not {quote(first)} twice.")
        team, answers = self._team, [self._answers_of(model, self._team) for model in (first, second)]
        # To mark nothing, where nobody else did, is no sign of skill.
        is_marked = team.ratings.items_holding(~team.ratings.earns_nothing)
        is_marked |= np.any([~team.kind.earns_nothing[own] for own in answers], axis=0)
        counted = {
            model: np.where(is_marked, own, UNANSWERED) for model, own in zip((first, second), answers, strict=True)
        }
        return compared_models(team, counted, self._confidence)

    @property
    def _constant(self) -> str:
        return self._all.kind.caption(self._test.best_constant)

    def _answers_of(self, model: str, humans: Study) -> Ints:
        """For each of the humans' items."""
        answers, study = np.full(self._all.n_items, UNANSWERED), self._all
        if model in study.annotators:
            own = study.ratings.given_by(model)
            answers[study.ratings.item_codes[own]] = study.ratings.label_codes[own]
        return np.asarray(answers[self._places_of(humans)])

    def _places_of(self, humans: Study) -> Ints:
        """Where their items are among all. Both are in one order, and are mostly the very same."""
        if humans.n_items == self._all.n_items:
            return np.arange(humans.n_items)
        return self._all.items.get_indexer(humans.items)

    def _against_everyone(self, answers: Ints) -> Comparisons:
        answered = answers != UNANSWERED
        votes = self._humans.ratings.votes[answered]
        case, group = entry_rows(votes), np.zeros(votes.shape[0], dtype=np.int64)
        weight = votes.data / self._humans.ratings.per_item[answered][case]
        return Comparisons(self._all.kind, 1, group, answers[answered], case, votes.indices, weight)

    def _recall(self, compared: Comparisons, answered: np.ndarray) -> pd.DataFrame:
        """Of the humans' uses of each label on the items that the model answered, the share that it matched."""
        humans, labels = self._humans, self._all.ratings.in_classes.labels
        entry, rows, columns = self._all.kind.cells(compared.other, compared.own[compared.case], strict=True)
        ratings = compared.weight * humans.ratings.per_item[answered][compared.case]
        matched = sums(rows, ratings[entry] * (rows == columns), len(labels))
        classes = self._all.ratings.in_classes
        counted = ~np.isin(classes.annotators, self._models)[classes.annotator_codes]
        is_answered = np.zeros(self._all.n_items, dtype=bool)
        is_answered[self._places_of(humans)[answered]] = True
        counted &= is_answered[classes.item_codes]
        uses = np.bincount(classes.label_codes[counted], minlength=len(labels))
        table = pd.DataFrame(
            {"recall": ratio(matched, uses).round(12), "ratings": uses}, pd.Index(labels, name="label")
        )
        return table[uses > 0]

    def _verdict(self, answers: Ints, own: alt_test.Result, baseline: alt_test.Result) -> tuple[Outcome, str]:
        tested, label = len(own.per_human), quote(self._constant)
        if not tested:
            return (
                "inconclusive",
                f"No human has {alt_test.FEWEST_ITEMS} items that another human and the model also labelled.",
            )
        score = f"It is shown to do as well as {int(own.per_human['replaceable'].sum()):,} of {count(tested, 'human')}"
        if own.winning_rate < _PASSING:
            return "fail", f"{score}, and passing needs at least half."
        if own.advantage <= baseline.advantage:
            return "fail", f"{score}, but always answering {label} does as well."
        if baseline.winning_rate >= _PASSING and not own.beats(baseline):
            return (
                "inconclusive",
                f"{score}, but its lead over always answering {label} may be luck. Add items with the rarer labels.",
            )
        is_unanswered = answers == UNANSWERED
        if is_unanswered.any() and self._test.run(answers, unanswered_lose=True).winning_rate < _PASSING:
            skipped = percent(float(np.mean(is_unanswered)))
            return (
                "inconclusive",
                f"{score}, but it left {skipped} of the items unanswered, and would fail if those counted against it.",
            )
        return "pass", f"{score}, and better than always answering {label}."


def judge(study: Study, model: str, *, epsilon: float = 0.15, confidence: float = 0.95) -> Judgement:
    """The alternative-annotator test, for one of the `models` that the study was read with, or one of its predictions.

    `epsilon` is the allowance for being cheaper: 0.2 against experts, 0.15 skilled annotators, 0.1 a crowd.
    """
    panel = Panel(study, epsilon, IntervalOptions(confidence).confidence)
    return panel.judge(*known_models([model], study))


def compare_judges(study: Study, first: str, second: str, *, confidence: float = 0.95) -> ModelComparison:
    """Which of two models, or two prompts, agrees more with the humans, with a paired interval on the difference."""
    panel = Panel(study, EPSILONS["skilled"], IntervalOptions(confidence).confidence)
    return panel.compare(*known_models([first, second], study))


def known_models(names: Collection[str], study: Study) -> list[str]:
    return [study.models[code] for code in codes_of(respelled(names, study.models), study.models, "model")]
