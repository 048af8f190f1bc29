"""One annotator's work, as a lead goes through it with them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, sums
from agreement.core.errors import codes_of
from agreement.core.estimate import Estimate
from agreement.measures.confusion import Confusion
from agreement.review.analysis import Analysis

_MOST_MIXUPS = 6


@dataclass(frozen=True)
class Mixup:
    """The items on which they gave `given` and at least as many of the rest gave `others`, the clearest first."""

    given: str
    others: str
    share: float
    items: Ints


class Profile:
    def __init__(self, analysis: Analysis, name: str) -> None:
        self.analysis, self.name, self._classes = analysis, name, analysis.study.ratings.in_classes
        (self._code,) = codes_of([name], self._classes.annotators, "annotator")

    @property
    def estimate(self) -> Estimate:
        return self.analysis.team.estimate(self.name)

    @property
    def label_use(self) -> pd.DataFrame:
        """By label, as shares of their shared items, or of their marks: own, others, and lean."""
        use = self.analysis.team.mix_of(self.name)
        if self.analysis.study.kind.has_parts:
            return use.assign(**{side: use[side] / max(use[side].sum(), 1) for side in ("own", "others")})
        return use.assign(**{side: use[side] / max(self.estimate.items, 1) for side in ("own", "others")})

    @property
    def on_gold(self) -> "pd.Series[float] | None":
        gold = self.analysis.gold
        if gold.obstacle or self.name not in gold.study.annotators:
            return None
        return gold.per_annotator.iloc[gold.study.annotators.index(self.name)]

    @property
    def mixups(self) -> list[Mixup]:
        """The commonest first. `share` is of all their disagreement."""
        cells, labels = self.analysis.team.confusions, self._classes.labels
        misses = cells[(cells["annotator"] == self._code) & (cells["given"] != cells["others"]) & (cells["items"] > 0)]
        commonest, total = misses.nlargest(_MOST_MIXUPS, "items"), misses["items"].sum()
        found = [
            Mixup(labels[given], labels[others], items / total, self._items(given, others))
            for given, others, items in zip(commonest["given"], commonest["others"], commonest["items"], strict=True)
        ]
        return [one for one in found if len(one.items)]

    def _items(self, given: int, others: int) -> Ints:
        classes = self._classes
        if classes.taken_from:
            return self.analysis.disagreements.ranked(
                Confusion(classes, self.name).items_in(classes.labels[given], classes.labels[others])
            )
        theirs = classes.items_holding((classes.annotator_codes == self._code) & (classes.label_codes == given))
        against = sums(classes.item_codes, classes.label_codes == others, classes.n_items)
        alike = sums(classes.item_codes, classes.label_codes == given, classes.n_items) - 1
        items = np.flatnonzero(theirs & (against > 0) & (against >= alike))
        return items[np.lexsort((-against[items], -against[items] / (classes.per_item[items] - 1)))]
