"""A quiz from decided items: which to ask, who may be scored on which, and the scores."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.estimate import Estimate
from agreement.core.kind import Kind
from agreement.core.phrases import natural_key
from agreement.ingest.values.labels import label_key, spelling_key
from agreement.measures.proportions import exact_bounds
from agreement.review.decisions import Decision
from agreement.review.guideline import Pair

# As a person: the whole team.
EVERYONE = ""
# What a pair weighs beside its share of the disagreements, so that one which is never mixed up can still be asked.
_LEAST_WEIGHT = 0.01


class Seen:
    """Who knows the answer to which item."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._items: dict[str, set[str]] = defaultdict(set)
        for item, person in pairs:
            self._items[person_key(person)].add(item)

    def by(self, person: str) -> set[str]:
        return self._items.get(EVERYONE, set()) | self._items.get(person_key(person), set())

    def perhaps_by(self, person: str) -> set[str]:
        """A tool may give only a user's number, and that user could be anyone with a name."""
        numbered = [] if person.isdigit() else [items for key, items in self._items.items() if key.isdigit()]
        return self.by(person).union(*numbered)


def person_key(name: str) -> str:
    """A tool may know Ana as ana@example.com. To take two people for one only costs them a question."""
    key = spelling_key(name)
    return key.partition("@")[0] or key


@dataclass(frozen=True)
class Result:
    """One person's quiz. `given` has their label on each item that they missed."""

    person: str
    right: int
    score: Estimate
    given: dict[str, str]


def why_no_quiz(kind: Kind) -> str | None:
    if kind.is_picked_from_a_list:
        return None
    return "A quiz needs answers that are picked from a list of labels. Use a gold file on the Gold page instead."


def quiz_order(pairs: Mapping[str, Pair], confused: pd.DataFrame, seed: int) -> list[str]:
    """The items in a random order, in which a pair of labels comes up as often as the team mixes it up.

    `confused` is `Confusion.ranked_pairs`. This is Efraimidis and Spirakis's (2006) draw without replacement.
    """
    shares = {frozenset(two): share for *two, share in confused[["first", "second", "share"]].to_numpy().tolist()}
    items, sizes = sorted(pairs), Counter(pairs.values())
    weights = [(shares.get(frozenset(pairs[item]), 0) + _LEAST_WEIGHT) / sizes[pairs[item]] for item in items]
    waits = np.random.default_rng(seed).exponential(size=len(items)) / weights
    return [items[place] for place in np.argsort(waits)]


def results_of(answers: Sequence[Decision], decisions: Mapping[str, Decision], confidence: float) -> list[Result]:
    """The lowest score first. An answer on an item that is no longer decided is not scored."""
    by_person = defaultdict(list)
    for answer in answers:
        if answer.item in decisions:
            by_person[spelling_key(answer.decided_by)].append(answer)
    results = []
    for own in by_person.values():
        missed = {one.item: one.label for one in own if label_key(one.label) != label_key(decisions[one.item].label)}
        right = len(own) - len(missed)
        low, high = map(float, exact_bounds(right, len(own), (1 - confidence) / 2))
        score = Estimate(
            name="score",
            title="Score",
            items=len(own),
            confidence=confidence,
            value=right / len(own),
            low=low,
            high=high,
        )
        results.append(Result(own[0].decided_by, right, score, missed))
    return sorted(results, key=lambda one: (one.score.value, natural_key(one.person)))


def result_table(results: Iterable[Result]) -> pd.DataFrame:
    rows = [(one.person, one.right, one.score.items, one.score.value, one.score.low, one.score.high) for one in results]
    return pd.DataFrame(rows, columns=["annotator", "right", "items", "score", "low", "high"])
