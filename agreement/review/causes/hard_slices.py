"""Lengths of text and values of metadata that mark the disputed items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.core.arrays import Mask, Sparse, entry_rows, sums, tally
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.ingest.values import headers
from agreement.ingest.values.labels import as_numbers
from agreement.review.causes.cause import CannotSearchError, Cause
from agreement.review.causes.disputes import FEWEST_WITH_A_FEATURE, Disputes, Marked, marking
from agreement.review.causes.ends import End, ends_of, lengths_of, texts_of

# A column of numbers with more values than this is cut at its ends.
_MOST_NUMBERS_AS_NAMES = 12
_MOST_COLUMNS = 50
# A column that was worked out from the votes marks the disputed items, and explains nothing.
_OF_THE_VOTES = frozenset(
    {"agreement", "agree", "agreed", "disagreement", "disagreements", "disputed", "entropy", "confidence", "conf"}
    | {"std", "variance", "votes", "annotations", "annotators", "labels", "soft", "unanimous", "conflict"}
)


@dataclass(frozen=True)
class _Value:
    column: str
    value: str

    def __str__(self) -> str:
        return f"{quote(self.column)} is {quote(self.value) if self.value else 'blank'}"

    def items(self, study: Study) -> Mask:
        return study.metadata[self.column].eq(self.value).to_numpy()


def hard_slices(study: Study, disputes: Disputes, words: Sequence[Cause], confidence: float) -> tuple[Cause, ...]:
    groups = [*_of_lengths(study), *_of_metadata(study)]
    if not groups:
        raise CannotSearchError("This needs the items' text, or a column about the items, such as their source.")
    slices = [one for some, _ in groups for one in some]
    holders = sparse.vstack([rows for _, rows in groups], format="csr")
    marked = _marking_by_text(study, disputes, holders, confidence)
    lengths = [one for one in marked if slices[one.feature].column is None]
    if lengths and words:  # a hard word makes its texts longer, so length must mark the others too
        others = ~np.any([word.find(study) for word in words], axis=0)
        rows = holders[[one.feature for one in lengths]][:, others]
        if not marking(disputes.taken(others), rows, np.ones(len(lengths)), confidence):
            marked = [one for one in marked if one not in lengths]
    return tuple(
        Cause(
            code="hard_slice",
            subject=str(slices[one.feature]),
            size=one.ratio,
            find=slices[one.feature].items,
            facts={"column": slices[one.feature].column, "beyond_labels": one.beyond_labels},
        )
        for one in marked
    )


def _marking_by_text(study: Study, disputes: Disputes, holders: Sparse, confidence: float) -> list[Marked]:
    """Copies of a text are hard or easy together. So for a slice that takes all of them or none, they count once."""
    texts, items = study.content, np.arange(study.n_items)
    copies = items if texts is None else pd.factorize(np.where(texts == "", -1 - items, pd.factorize(texts)[0]))[0]
    sizes = np.bincount(copies)
    if len(sizes) == study.n_items:
        return marking(disputes, holders, np.ones(holders.shape[0]), confidence)
    held = sparse.csr_array(holders @ tally(items, copies, (study.n_items, len(sizes))))
    splits_a_text = sums(entry_rows(held), held.data < sizes[held.indices], holders.shape[0]) > 0
    marked = []
    for rows, features, units in (
        (np.flatnonzero(~splits_a_text), held.sign(), disputes.pooled(copies)),
        (np.flatnonzero(splits_a_text), holders, disputes),
    ):
        found = marking(units, features[rows], np.ones(len(rows)), confidence)
        marked += [replace(one, feature=int(rows[one.feature])) for one in found]
    return marked


def _of_lengths(study: Study) -> Iterator[tuple[Sequence[_Value | End], Sparse]]:
    if (texts := texts_of(study)) is not None:
        yield ends_of(None, lengths_of(texts))


def _of_metadata(study: Study) -> Iterator[tuple[Sequence[_Value | End], Sparse]]:
    for column in [name for name in study.metadata.columns if not _is_of_the_votes(name)][:_MOST_COLUMNS]:
        codes, values = pd.factorize(study.metadata[column])
        numbers, common = as_numbers(values), np.flatnonzero(np.bincount(codes) >= FEWEST_WITH_A_FEATURE)
        is_a_range = len(values) > _MOST_NUMBERS_AS_NAMES and not np.isnan(numbers[values != ""]).any()
        if is_a_range and headers.words(column)[-1:] != ["id"]:
            yield ends_of(column, numbers[codes])
        elif len(values) > 1 and len(common):
            holders = tally(codes, np.arange(len(codes)), (len(values), len(codes)))
            yield [_Value(column, value) for value in values.take(common)], holders[common]


def _is_of_the_votes(column: str) -> bool:
    return headers.is_verdict(column) or not _OF_THE_VOTES.isdisjoint(headers.words(column))
