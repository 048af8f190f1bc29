"""The items at either end of a range of numbers: the longest texts, say, or the lowest values of a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.core.arrays import Floats, Mask, Sparse
from agreement.core.phrases import count, quote
from agreement.core.study import Study
from agreement.ingest.values.content import file_columns
from agreement.ingest.values.labels import as_numbers

_SHARES = (0.1, 0.25, 0.5)


@dataclass(frozen=True)
class End:
    """Without a column, it is of the text's length."""

    column: str | None
    limit: float
    is_top: bool

    def __str__(self) -> str:
        side = "or more" if self.is_top else "or less"
        if self.column is None:
            return f"the text has {count(int(self.limit), 'character')} {side}"
        return f"{quote(self.column)} is {self.limit:.10g} {side}"

    def items(self, study: Study) -> Mask:
        if self.column is not None:
            return self.among(as_numbers(pd.Index(study.metadata[self.column])))
        assert study.content is not None
        return self.among(lengths_of(study.content))

    def among(self, numbers: Floats) -> Mask:
        return numbers >= self.limit if self.is_top else numbers <= self.limit


def ends_of(column: str | None, numbers: Floats) -> tuple[list[End], Sparse]:
    """With a row for each that marks its items."""
    known = np.sort(numbers[~np.isnan(numbers)])
    distinct = np.unique(known)
    places = [int(share * len(known)) for share in _SHARES if len(distinct) > 1]
    # Where most have the same number, an end must stop short of it.
    tops = [End(column, float(max(known[-1 - place], distinct[1])), is_top=True) for place in places]
    bottoms = [End(column, float(min(known[place], distinct[-2])), is_top=False) for place in places]
    ends = list(dict.fromkeys([*tops, *bottoms]))
    holders = np.array([end.among(numbers) for end in ends], dtype=np.float64).reshape(len(ends), len(numbers))
    return ends, sparse.csr_array(holders)


def texts_of(study: Study) -> "pd.Series[str] | None":
    """None if the items have no content, or only the names of files."""
    if study.content is None or file_columns(study.content.to_frame("content")):
        return None
    return study.content


def lengths_of(texts: "pd.Series[str]") -> Floats:
    """NaN for an item without a text."""
    lengths = np.asarray(texts.str.len(), dtype=np.float64)
    return np.where(lengths > 0, lengths, np.nan)
