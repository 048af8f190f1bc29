"""Why people differ. Each search runs when it is first asked for, and says what it lacks if it cannot."""

from collections.abc import Callable
from typing import Any, TypeVar

from agreement.core.caching import cached_property, once
from agreement.core.phrases import count
from agreement.core.study import Study
from agreement.measures.estimates import Estimator
from agreement.review.causes import scheme
from agreement.review.causes.camps import Camps, camps_in
from agreement.review.causes.cause import CannotSearchError, Cause, random_items
from agreement.review.causes.disputes import FEWEST_ITEMS, Disputes
from agreement.review.causes.hard_slices import hard_slices
from agreement.review.causes.strictness import Strictness, strictness_in
from agreement.review.causes.words import hard_words

__all__ = ["TITLES", "Cause", "Causes"]

# By the code of each search's finding.
TITLES = {
    "camps": "Camps",
    "strictness": "Strictness",
    "hard_words": "Words",
    "hard_slice": "Slices",
    "merge_would_help": "Merging two labels",
    "looks_ordered": "An ordered scale",
}
_MOST_RATINGS = 300_000
_Result = TypeVar("_Result")


class Causes:
    def __init__(self, estimator: Estimator) -> None:
        self._estimator, self._study, self._confidence = estimator, estimator.study, estimator.options.confidence
        self._results: dict[str, Any] = {}
        self._missing: dict[str, str] = {}

    @property
    def camps(self) -> Camps | None:
        return self._searched("camps", lambda: camps_in(self._study, self._confidence))

    @property
    def strictness(self) -> Strictness | None:
        return self._searched("strictness", lambda: strictness_in(self._sample, self._confidence))

    @property
    def words(self) -> tuple[Cause, ...]:
        return self._searched("hard_words", lambda: hard_words(self._sample, self._disputes, self._confidence)) or ()

    @property
    def slices(self) -> tuple[Cause, ...]:
        def search() -> tuple[Cause, ...]:
            return hard_slices(self._sample, self._disputes, self.words, self._confidence)

        return self._searched("hard_slice", search) or ()

    @cached_property
    def merges(self) -> tuple[scheme.WhatIf, ...]:
        """All that were tried, whether or not they help."""
        return () if "merge_would_help" in self.missing else scheme.merges(self._estimator)

    @property
    def ordering(self) -> scheme.WhatIf | None:
        return self._searched("looks_ordered", lambda: scheme.ordering(self._estimator))

    @property
    def better_schemes(self) -> list[scheme.WhatIf]:
        """Neighbours on a scale would gain from merging too, so an order is the better explanation."""
        if self.ordering and self.ordering.is_found:
            return [self.ordering]
        merges = self._searched("merge_would_help", lambda: scheme.merges(self._estimator, only_promising=True))
        return [one for one in merges or () if one.is_found]

    @property
    def found(self) -> tuple[Cause, ...]:
        """Those that are beyond luck and large enough to matter, in the order of `TITLES`."""
        return (
            *([self.camps.cause] if self.camps else ()),
            *(self.strictness.causes if self.strictness else ()),
            *self.words,
            *self.slices,
            *(one.cause for one in self.better_schemes),
        )

    @property
    def missing(self) -> dict[str, str]:
        """For each search that could not be made, what it needs."""
        _ = self.found
        return {code: self._missing[code] for code in TITLES if code in self._missing}

    @property
    def sampling(self) -> str | None:
        if self._sample.n_items == self._study.n_shared_items:
            return self._study.provenance.sampled or None
        return (
            f"Strictness, words and slices rest on a random {self._sample.n_items:,} of the "
            f"{count(self._study.n_shared_items, 'shared item')}. The lists of items cover them all."
        )

    def _searched(self, code: str, search: Callable[[], _Result]) -> _Result | None:
        def outcome() -> _Result | None:
            try:
                if not self._study.n_shared_items:
                    raise CannotSearchError("This needs items labelled by two or more people.")
                return search()
            except CannotSearchError as lack:
                self._missing[code] = str(lack)
                return None

        result: _Result | None = once(self._results, code, outcome)
        return result

    @cached_property
    def _sample(self) -> Study:
        """The shared items, or as many of them as can be searched in a moment."""
        ratings = self._study.ratings
        is_shared = ratings.per_item > 1
        keep = is_shared & random_items(ratings.per_item * is_shared * 1.0, _MOST_RATINGS)
        return Study(self._study.name, ratings, self._study.item_details).keep_ratings(keep[ratings.item_codes])

    @cached_property
    def _disputes(self) -> Disputes:
        if self._sample.n_items < FEWEST_ITEMS:
            raise CannotSearchError(f"This needs {FEWEST_ITEMS} shared items, not {self._sample.n_items}.")
        return Disputes.of(self._sample.ratings)
