"""Coefficients of one study with their intervals, computed on demand from shared resamples."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agreement.errors import InputError
from agreement.measures import kappas
from agreement.measures.bootstrap import Bootstrap, Outcome
from agreement.measures.catalogue import Coefficient, lookup
from agreement.measures.distances import EachAgainstRest
from agreement.measures.intervals import IntervalOptions
from agreement.measures.patterns import Patterns
from agreement.phrases import count, figure, level, quote, span
from agreement.study import Study

_CLASS_FAMILIES = ("cohen_kappa", "fleiss_kappa", "krippendorff_alpha_nominal")


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A coefficient and its interval. Where `value` is NaN, `undefined` gives the reason.

    `items` counts the items with two or more ratings. `observed` and `chance` are the agreements
    that the coefficient compares, and `standard_error` is the large-sample one of Cohen's kappa;
    each is NaN for a coefficient that has none.
    """

    name: str
    title: str
    items: int
    confidence: float
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    observed: float = math.nan
    chance: float = math.nan
    standard_error: float = math.nan
    undefined: str | None = None

    @property
    def interval(self) -> str:
        """Such as `95% interval 0.14 to 0.62`."""
        return f"{level(self.confidence)} interval {span(self.low, self.high)}"

    @property
    def with_interval(self) -> str:
        """Such as `0.40 (0.14 to 0.62)`."""
        return "undefined" if self.undefined else f"{figure(self.value)} ({span(self.low, self.high)})"

    def __str__(self) -> str:
        if self.undefined:
            return f"{self.title} is undefined. {self.undefined}"
        return f"{self.title} {figure(self.value)} ({self.interval}, {count(self.items, 'item')})"


class Estimator:
    def __init__(self, study: Study, options: IntervalOptions, growth: float = 1) -> None:
        self.study = study
        self.options = options
        self._growth = growth
        self._known: dict[str, Estimate] = {}

    def estimate(self, name: str) -> Estimate:
        if name not in self._known:
            self._known[name] = self._compute(lookup(name))
        return self._known[name]

    def per_class(self, family: str) -> dict[str, Estimate]:
        """Each label in use against the rest, measured by the unweighted coefficient `family`."""
        if family not in _CLASS_FAMILIES:
            raise InputError(f"Classes are measured by {', '.join(_CLASS_FAMILIES)}, not by {family!r}.")
        coefficient, labels = lookup(family), self.study.labels
        used = np.flatnonzero(self.study.ratings_per_label).tolist()
        if reason := self._obstacle(coefficient):
            return dict.fromkeys((labels[code] for code in used), self._result(coefficient, reason))
        outcome = self._bootstrap.per_class(lambda patterns: coefficient.formula(EachAgainstRest(patterns)))
        reason = self._one_label or "This label is not on any item that has two or more ratings."
        return {labels[code]: self._result(coefficient, reason, outcome, code) for code in used}

    @property
    def patterns(self) -> Patterns:
        return self._bootstrap.patterns

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self.study, self.options, self._growth)

    def _obstacle(self, coefficient: Coefficient) -> str | None:
        if not self.study.n_shared_items:
            return "No item has ratings from two annotators, so there is nothing to compare."
        return coefficient.why_not(self.study)

    def _compute(self, coefficient: Coefficient) -> Estimate:
        if reason := self._obstacle(coefficient):
            return self._result(coefficient, reason)
        outcome = self._bootstrap.overall(coefficient.build)
        error = math.nan
        if coefficient.formula is kappas.cohen and not np.isnan(outcome.value[0]):
            distance = coefficient.distance(self._bootstrap.patterns)
            error = round(kappas.cohen_standard_error(distance, outcome.value[0]), 12)
        reason = (
            "One pair of annotators gave a single label to all the items they share, so that pair has no kappa."
            if coefficient.formula is kappas.light
            else "The items do not differ in their mean score, so there is nothing to tell apart."
        )
        return self._result(coefficient, self._one_label or reason, outcome, 0, error)

    @cached_property
    def _one_label(self) -> str | None:
        study, patterns = self.study, self._bootstrap.patterns
        compared = patterns.label[patterns.shared[patterns.pattern]]
        if (compared != compared[0]).any():
            return None
        return (
            f"Every rating that can be compared is {quote(study.labels[compared[0]])}. Raw agreement is 100%, "
            "but so is chance agreement, which leaves nothing to measure."
        )

    def _result(
        self,
        coefficient: Coefficient,
        reason_if_undefined: str,
        outcome: Outcome | None = None,
        column: int = 0,
        standard_error: float = math.nan,
    ) -> Estimate:
        figures = {
            name: float(values[column])
            for name, values in (vars(outcome) if outcome else {}).items()
            if values is not None
        }
        return Estimate(
            name=coefficient.name,
            title=coefficient.title,
            items=self.study.n_shared_items,
            confidence=self.options.confidence,
            standard_error=standard_error,
            undefined=reason_if_undefined if math.isnan(figures.get("value", math.nan)) else None,
            **figures,
        )
