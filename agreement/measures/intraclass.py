"""Formulas of the six intraclass correlations of Shrout and Fleiss (1979)."""

from agreement.core.arrays import Floats, sums, tally
from agreement.measures.distances import Distance, unit_scores
from agreement.measures.formula import Formula, as_terms, quotient


def intraclass(distance: Distance, *, model: int, averaged: bool) -> Formula:
    """Shrout and Fleiss (1979): the share of the variance that lies between items, from mean squares.

    For one of k ratings it is (MSR - MSE) / (MSR + (k - 1) MSE). Model 3, consistency, is just that. Model 1,
    one-way, takes the mean square within items for MSE. Model 2, absolute agreement, adds k (MSC - MSE) / n below
    the line. Every item has the same number of ratings.
    """
    patterns = distance.patterns
    n, k = patterns.items.sum(), patterns.sizes.max()
    scores = unit_scores(patterns)[patterns.label]
    means = sums(patterns.pattern, scores) / patterns.sizes
    variances = sums(patterns.pattern, (scores - means[patterns.pattern]) ** 2) / (k - 1)
    # Model 1 never uses the annotators' own means, so any column will do for a rating.
    by_annotator = tally(patterns.pattern, patterns.annotator % k, (len(patterns), k), scores)

    def value(items: Floats, squares: Floats, spread: Floats, totals: Floats) -> Floats:
        annotator_means = totals / items
        between_items = n * k * (squares / items - annotator_means.mean(axis=1, keepdims=True) ** 2) / (n - 1)
        within_items = spread / items
        between_annotators = n * annotator_means.var(axis=1, ddof=1, keepdims=True)
        error = within_items if model == 1 else (n * within_items - between_annotators) / (n - 1)
        lean = (between_annotators - error) / n if model == 2 else 0
        total = between_items + lean if averaged else between_items + (k - 1) * error + k * lean
        return quotient(between_items - error, total)

    return Formula(as_terms(patterns.shared, means**2 * patterns.shared, variances, by_annotator), value)
