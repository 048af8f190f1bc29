"""A coefficient written as a function of sums of per-item terms, which makes resampling a matrix product."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from agreement.core.arrays import Floats, Sparse

# Distances are on a range of 1, so a denominator this small is zero but for rounding.
_ZERO = 1e-13


@dataclass(frozen=True)
class Formula:
    """Each term has a row per pattern. The functions take each term's sums, with a row per resample.

    A formula must give the same value when all its sums are multiplied by one number, because the
    weights of a resample need not add up to the number of items.
    """

    terms: tuple[Sparse, ...]
    value: Callable[..., Floats]
    # Observed and chance disagreement, for coefficients of the form 1 - observed / chance.
    disagreement: Callable[..., tuple[Floats, Floats]] | None = None
    highest: float = 1


def as_terms(*terms: ArrayLike | Sparse) -> tuple[Sparse, ...]:
    return tuple(
        term
        if isinstance(term, sparse.csr_array)
        else sparse.csr_array(np.column_stack([np.asarray(term, dtype=np.float64)]))
        for term in terms
    )


def quotient(numerator: Floats, denominator: Floats) -> Floats:
    """Divide, giving NaN where the result is undefined."""
    return numerator / np.where(np.abs(denominator) > _ZERO, denominator, np.nan)


def chance_corrected(
    terms: Sequence[ArrayLike | Sparse], disagreement: Callable[..., tuple[Floats, Floats]]
) -> Formula:
    def value(*sums: Floats) -> Floats:
        return 1 - quotient(*disagreement(*sums))

    return Formula(as_terms(*terms), value, disagreement)
