"""Formulas on pairs of marks. The last label stands for a mark that the other annotator lacks."""

import numpy as np

from agreement.core.arrays import Floats
from agreement.measures.distances import Distance, EachAgainstRest
from agreement.measures.formula import Formula, as_terms, quotient


def f1(distance: Distance) -> Formula:
    """Hripcsak and Rothschild (2005): twice the matches over all marks, pooled over items and pairs of annotators."""
    patterns = distance.patterns
    # A mark without its like makes two ordered pairs.
    unmatched, marks = EachAgainstRest(patterns).within(), patterns.votes
    real = np.arange(patterns.n_labels) < patterns.n_labels - 1
    terms = (
        as_terms(unmatched, marks)
        if isinstance(distance, EachAgainstRest)
        else as_terms(unmatched @ real, marks @ real)
    )
    return Formula(terms, lambda unmatched, marks: 1 - quotient(unmatched, 2 * marks))


def mean_score(distance: Distance) -> Formula:
    patterns = distance.patterns
    return Formula(as_terms(patterns.votes @ patterns.scores, patterns.sizes), quotient)


def median_score(distance: Distance) -> Formula:
    scores = distance.patterns.scores

    def median(counts: Floats) -> Floats:
        running = counts.cumsum(axis=1)
        half = running[:, -1:] / 2
        middles = scores[(running >= half).argmax(axis=1)] + scores[(running > half).argmax(axis=1)]
        return np.where(half > 0, middles[:, None] / 2, np.nan)

    return Formula(as_terms(distance.patterns.votes), median, highest=np.inf)
