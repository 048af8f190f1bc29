"""Agreement on each part of a batch: by file, by day or week, or by a metadata column."""

from typing import Unpack

import numpy as np
import pandas as pd

from agreement.core.arrays import Sparse, sums, tally
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.core.study import Study
from agreement.ingest.values.labels import natural_order
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalKeywords, IntervalOptions
from agreement.review.trends.periods import first_days

PERIODS = ("week", "day")
FEWEST_TO_RANK = 20
_BLANK, UNDATED = "(blank)", "(no date)"


def slicings(study: Study) -> list[str]:
    """The ways of slicing that give two or more parts. A column called day or week stands for itself."""
    ratings = study.ratings
    dated = [one for one in PERIODS if ratings.times is not None and len(np.unique(first_days(ratings, one))) > 1]
    return list(dict.fromkeys([*dated, *study.item_details.metadata_values]))


class Slices:
    """Every part is measured by the whole study's headline, so that they can be compared."""

    def __init__(self, estimator: Estimator, by: str) -> None:
        self._whole, self.by = estimator, by
        study = self._study = estimator.study
        self._coefficient = study.headline_choice.name
        self.is_in_time = by in PERIODS and by not in study.metadata.columns and study.ratings.times is not None
        self._parts: dict[str, Estimator] = {}
        if self.is_in_time:
            days, self.codes = np.unique(first_days(study.ratings, by), return_inverse=True)
            dates = pd.to_datetime(days, unit="D").strftime("week of %Y-%m-%d" if by == "week" else "%Y-%m-%d")
            self.names = list(dates.fillna(UNDATED))
        elif by in study.metadata.columns:
            values = study.metadata[by].replace("", _BLANK)
            self.names = natural_order(list(values.unique()))
            self.codes = pd.Index(self.names).get_indexer(pd.Index(values))
        else:
            known = quoted(slicings(study), 20) or "no dates or columns"
            raise InputError(f"The items cannot be sliced by {quote(by)}. There are: {known}.")

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Quick figures for every part, without intervals: value and items."""
        study, size = self._study, len(self.names)
        values = self._whole.by_group(self._coefficient, self.codes, size)
        items = sums(self.codes, study.ratings.per_item > 1, size).astype(np.int64)
        return pd.DataFrame({"value": values, "items": items}, self.names)

    def part(self, name: str) -> Estimator:
        if name not in self._parts:
            keep = self.codes[self._study.ratings.item_codes] == self.names.index(name)
            self._parts[name] = Estimator(self._study.keep_ratings(keep), self._whole.options)
        return self._parts[name]

    @cached_property
    def mixes(self) -> Sparse:
        """Parts by labels: ratings."""
        classes = self._study.ratings.in_classes
        return tally(self.codes[classes.item_codes], classes.label_codes, (len(self.names), len(classes.labels)))

    def table(self, names: list[str]) -> pd.DataFrame:
        rows = []
        for name in names:
            part = self.part(name)
            estimate, uses = part.estimate(self._coefficient), self.mixes[[self.names.index(name)]].toarray()[0]
            rows.append(
                {
                    **{column: getattr(estimate, column) for column in ("value", "low", "high", "items")},
                    "raw_agreement": part.estimate("percent_agreement").value,
                    "top_label": self._study.ratings.in_classes.labels[uses.argmax()],
                    "top_share": uses.max() / max(uses.sum(), 1),
                    "undefined": estimate.undefined,
                }
            )
        return pd.DataFrame(rows, pd.Index(names, name="slice"))


def lowest_slices(all_slices: list[Slices], most: int) -> pd.DataFrame:
    """Over every way of slicing, the parts of useful size with the least agreement, the lowest first."""
    ranked = pd.concat({one.by: one.ranking for one in all_slices}).dropna()
    chosen = ranked[ranked["items"] >= FEWEST_TO_RANK].nsmallest(most, "value").index
    tables = {
        one.by: one.table(names) for one in all_slices if (names := [name for by, name in chosen if by == one.by])
    }
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables, names=["by"]).sort_values("value", kind="stable").reset_index()


def per_slice(study: Study, by: str, **interval: Unpack[IntervalKeywords]) -> pd.DataFrame:
    """The headline for each "day", "week" or value of a metadata column. Days are in UTC, by an item's last rating.

    The columns are value, low, high, items, raw_agreement, top_label, top_share and undefined.
    """
    slices = Slices(Estimator(study, IntervalOptions(**interval)), by)
    return slices.table(slices.names)
