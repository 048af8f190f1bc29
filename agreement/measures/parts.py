"""A coefficient on many parts of a study at once, without intervals."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Sparse, entry_rows, looked_up, ranges, ratio, sums, tally
from agreement.core.ratings import Ratings
from agreement.measures.catalogue import Coefficient
from agreement.measures.formula import Formula
from agreement.measures.patterns import Patterns

_MOST_CELLS_AT_ONCE = 1_000_000


def by_group(
    patterns: Patterns, coefficient: Coefficient, groups: Ints, n_groups: int, weights: Floats | None = None
) -> Floats:
    """For ranking groups of items: small-sample corrections stay those of the whole study."""
    return _values(coefficient.build(patterns), _members(patterns, groups, n_groups, weights))


def without_each_group(
    patterns: Patterns, coefficient: Coefficient, groups: Ints, n_groups: int, weights: Floats | None = None
) -> Floats:
    members = _members(patterns, groups, n_groups, weights)
    return _values(coefficient.build(patterns), -members, members.sum(axis=0))


def _members(patterns: Patterns, groups: Ints, n_groups: int, weights: Floats | None) -> Sparse:
    """Groups by patterns."""
    assert patterns.of_items is not None
    return tally(groups, patterns.of_items, (n_groups, len(patterns)), 1 if weights is None else weights)


def without_each(ratings: Ratings, patterns: Patterns, coefficient: Coefficient) -> Floats:
    """The coefficient as it would be without each annotator's ratings."""
    people = len(ratings.annotators)
    if people < 3:
        return np.full(people, np.nan)
    if not coefficient.ignores_names:
        parts = (Patterns.of(ratings.kept(ratings.annotator_codes != code)) for code in range(people))
        return np.concatenate([_values(coefficient.build(part), part.items[None]) for part in parts])
    # These ignore who gave a label, so leaving someone out only swaps each of their items for a smaller one.
    assert patterns.of_items is not None
    votes, own = patterns.votes, patterns.of_items[ratings.item_codes]
    entries = sparse.csr_array((np.arange(votes.nnz, dtype=np.float64), votes.indices, votes.indptr), votes.shape)
    smaller = looked_up(entries, own, ratings.label_codes).astype(np.int32)
    # Anonymous patterns are sorted by label, so each entry of `votes` is a run of ratings.
    both = patterns.followed_by(_without(patterns, (np.cumsum(votes.data) - 1).astype(np.int64)))
    dropped, holders = tally(ratings.annotator_codes, smaller, (people, votes.nnz)), entry_rows(votes)
    lost = dropped @ tally(np.arange(votes.nnz), holders, (votes.nnz, len(patterns)), -1)
    swaps = sparse.hstack([lost, dropped @ sparse.diags_array(patterns.shared[holders] * 1.0)], format="csr")
    values = _values(coefficient.build(both), swaps, both.items)
    if coefficient.name.startswith("krippendorff"):
        # Alpha draws its chance pairs without replacement, from fewer ratings now.
        sizes, pairable = ratings.per_item[ratings.item_codes], int(ratings.compared.sum())
        left = pairable - sums(ratings.annotator_codes, (sizes > 1) * 1 + (sizes == 2), people)
        values = 1 - (1 - values) * ratio(pairable, pairable - 1) * ratio(left - 1, left)
    return values.round(12) + 0.0


def _without(patterns: Patterns, dropped: Ints) -> Patterns:
    """For each of these ratings, its pattern without it. A lone rating stays, and gets no weight."""
    sizes, starts = patterns.sizes[patterns.pattern[dropped]], np.cumsum(patterns.sizes) - patterns.sizes
    copy, ratings = (
        np.repeat(np.arange(len(dropped), dtype=np.int32), sizes),
        ranges(starts[patterns.pattern[dropped]], sizes),
    )
    kept = (ratings != dropped[copy]) | (sizes[copy] == 1)
    return replace(
        patterns,
        pattern=copy[kept],
        annotator=patterns.annotator[ratings[kept]],
        label=patterns.label[ratings[kept]],
        items=np.zeros(len(dropped), dtype=np.int64),
    )


@np.errstate(divide="ignore", invalid="ignore")
def _values(formula: Formula, weights: Any, base: Floats | Ints | None = None) -> Floats:
    """Under each row of `weights`, added to `base`."""
    step = max(1, _MOST_CELLS_AT_ONCE // sum(term.shape[1] for term in formula.terms))
    totals = [0 if base is None else base @ term for term in formula.terms]
    values = []
    for start in range(0, weights.shape[0], step):
        parts = (sparse.csr_array(weights[start : start + step] @ term).toarray() for term in formula.terms)
        values.append(formula.value(*(total + part for total, part in zip(totals, parts, strict=True)))[:, 0])
    return np.concatenate(values)
