"""Where a model differs from the humans, and from another model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, entry_rows, looked_up
from agreement.core.estimate import Estimate
from agreement.core.phrases import count, figure, quote
from agreement.core.study import Study
from agreement.kinds.majority import majority
from agreement.measures.comparisons import Comparisons
from agreement.measures.contrasts import kappa_contrast

UNANSWERED = -1
FIRM_SHARE, _FEWEST_VOTES = 0.75, 2
_FEWEST_ITEMS = 20


def firm_differences(humans: Study, answers: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The items on which the model departs from a firm majority, by the humans' label; and their number by label.

    `answers` has the model's for each item. Sets and marks are compared whole.
    """
    ratings, labels = humans.ratings, pd.Index(humans.labels, dtype=str)
    winners = majority(ratings.votes).clip(0)
    votes = looked_up(ratings.votes, np.arange(humans.n_items), winners).astype(np.int64)
    is_firm = (votes >= np.maximum(FIRM_SHARE * ratings.per_item, _FEWEST_VOTES)) & (answers != UNANSWERED)
    is_firm &= humans.kind.is_picked_from_a_list
    found = np.flatnonzero(is_firm & (answers != winners))
    found = found[np.lexsort((-votes[found], winners[found]))]
    items = pd.DataFrame(
        {
            "item": humans.items.take(found),
            "humans": labels.take(winners[found]),
            "model": labels.take(answers[found]),
            "votes": votes[found],
            "ratings": ratings.per_item[found],
            "content": "" if humans.content is None else humans.content.take(found).to_numpy(),
        }
    )
    firm, differing = (np.bincount(winners[chosen], minlength=len(labels)) for chosen in (is_firm, found))
    by_label = pd.DataFrame({"firm_items": firm, "differences": differing}, labels.rename("label"))[firm > 0]
    return items, by_label.assign(share=by_label["differences"] / by_label["firm_items"])


@dataclass(frozen=True, kw_only=True)
class ModelComparison:
    """Two models against the humans, on the items that both answered. Each difference is the first less the second."""

    first: str
    second: str
    first_agreement: Estimate
    second_agreement: Estimate
    difference: Estimate
    # The items on which their answers differ, which are all that can tell them apart.
    differing: int

    @property
    def better(self) -> str | None:
        """None unless the interval leaves out 0."""
        return self.first if self.difference.low > 0 else self.second if self.difference.high < 0 else None

    def __str__(self) -> str:
        if self.difference.undefined:
            return f"{quote(self.first)} and {quote(self.second)} cannot be compared. {self.difference.undefined}"
        worse = self.second if self.better == self.first else self.first
        verdict = (
            f"{quote(self.better)} agrees with the humans more than {quote(worse)} does."
            if self.better
            else f"Neither {quote(self.first)} nor {quote(self.second)} is shown to agree with the humans more."
        )
        return (
            f"{verdict} On the {count(self.difference.items, 'item')} that both answered, {quote(self.first)} has "
            f"{figure(self.first_agreement.value)} and {quote(self.second)} has {figure(self.second_agreement.value)}, "
            f"a difference of {self.difference.with_interval}. Their answers differ on {self.differing:,}."
        )


def compared_models(humans: Study, answers: dict[str, Ints], confidence: float) -> ModelComparison:
    """The interval is paired: an item that is hard for both adds nothing to it."""
    (first, one), (second, other) = answers.items()
    both = (one != UNANSWERED) & (other != UNANSWERED)
    votes, size = humans.ratings.votes[both], int(both.sum())
    case, title = entry_rows(votes), humans.kind.wording.figure_title
    weight = votes.data / humans.ratings.per_item[both][case]
    compared = Comparisons(
        kind=humans.kind,
        n_groups=2,
        group=np.repeat([0, 1], size),
        own=np.append(one[both], other[both]),
        case=np.append(case, case + size),
        other=np.tile(votes.indices, 2),
        weight=np.tile(weight, 2),
    )
    items = np.tile(np.arange(size), 2)
    sides = [
        kappa_contrast(compared, items, weights).estimate("kappa", title, confidence, (-1, 1))
        for weights in ([1, 0], [0, 1])
    ]
    difference = kappa_contrast(compared, items, [1, -1]).estimate(
        "difference", f"{title}, less the other's", confidence
    )
    if size < _FEWEST_ITEMS:
        lack = f"It takes {_FEWEST_ITEMS} items that both answered, and there are {size}."
        difference = Estimate(
            name="difference", title=difference.title, items=size, confidence=confidence, undefined=lack
        )
    return ModelComparison(
        first=first,
        second=second,
        first_agreement=sides[0],
        second_agreement=sides[1],
        difference=difference,
        differing=int((one != other)[both].sum()),
    )
