"""A quick look at whether labels agree more than chance would have it. It guides a guess, and is never reported."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from agreement.core.arrays import Floats, Ints
from agreement.ingest.values.labels import NUMBER_GAPS, spelling_key
from agreement.ingest.values.scores import rough_score

Agreement = Literal["strong agreement", "some agreement", "unclear agreement", "no agreement"]
_STRONG, _SOME, _NONE = 0.5, 0.15, 0.05
_FEWEST_PAIRS = 15


def agreement_within(items: ArrayLike, labels: ArrayLike) -> Agreement:
    """By Krippendorff's alpha: nominal or, for numbers, interval if that is higher."""
    codes, spellings = pd.factorize(np.asarray(labels, dtype=object))
    keys = np.array([spelling_key(spelling) for spelling in spellings], dtype=object)
    is_answer = np.array([bool(key) and key not in NUMBER_GAPS for key in keys], dtype=bool)
    given = is_answer[codes]
    units, codes = pd.factorize(np.asarray(items)[given])[0], codes[given]
    shared = np.bincount(units)[units] > 1
    units, codes = pd.factorize(units[shared])[0], codes[shared]
    classes = pd.factorize(keys[codes])[0]
    if classes.max(initial=0) == 0:
        return "unclear agreement"
    sizes = np.bincount(units)
    alpha = _nominal_alpha(units, classes, sizes)
    scores = np.array([rough_score(key) for key in keys])[codes]
    if np.isfinite(scores).all() and np.ptp(scores) > 0:
        alpha = max(alpha, _interval_alpha(units, scores, sizes))
    pairs = (sizes * (sizes - 1) / 2).sum()
    # By chance alone, alpha has a standard error of at most about one over the root of the number of pairs.
    if alpha >= max(_SOME, 2 / np.sqrt(pairs)):
        return "strong agreement" if alpha >= _STRONG else "some agreement"
    return "no agreement" if alpha < _NONE and pairs >= _FEWEST_PAIRS else "unclear agreement"


def agreement_along_rows(cells: ArrayLike) -> Agreement:
    """For a matrix with a row for each item."""
    matrix = np.asarray(cells, dtype=object)
    rows, columns = np.nonzero(matrix != "")
    return agreement_within(rows, matrix[rows, columns])


def _nominal_alpha(units: Ints, classes: Ints, sizes: Ints) -> float:
    width, ratings = int(classes.max()) + 1, len(classes)
    cells, counts = np.unique(units * width + classes, return_counts=True)
    observed = (counts * (counts - 1) / (sizes[cells // width] - 1)).sum() / ratings
    totals = np.bincount(classes)
    expected = (totals * (totals - 1)).sum() / (ratings * (ratings - 1))
    return float((observed - expected) / (1 - expected))


def _interval_alpha(units: Ints, scores: Floats, sizes: Ints) -> float:
    deviations = scores - (np.bincount(units, scores) / sizes)[units]
    within = (deviations**2 * (sizes / (sizes - 1))[units]).mean()
    return float(1 - within / scores.var(ddof=1))
