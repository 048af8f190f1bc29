"""Formulas of the kappa family. Its members differ only in what they expect by chance."""

import numpy as np
from scipy import sparse

from agreement.core.arrays import Floats, Sparse, by_sorted_rows, pairs_within, ratio, scale_rows, tally
from agreement.measures.distances import Distance, LabelDistance, Nominal
from agreement.measures.formula import Formula, as_terms, chance_corrected, quotient
from agreement.measures.patterns import Patterns


def _item_terms(distance: Distance) -> tuple[Sparse, Sparse]:
    """Whether an item is shared, and its mean distance between two ratings."""
    sizes = distance.patterns.sizes
    shared, within = as_terms(distance.patterns.shared, distance.within())
    return shared, scale_rows(within, ratio(1, sizes * (sizes - 1)))


def _label_shares(patterns: Patterns) -> Sparse:
    return scale_rows(patterns.votes, 1 / patterns.sizes)


def _uniform_disagreement(distance: Distance) -> Floats:
    n_labels = distance.patterns.n_labels
    uniform = distance.summary(sparse.csr_array(np.full((1, n_labels), 1 / n_labels))).toarray()
    return distance.between(uniform, uniform)


def percent_agreement(distance: Distance) -> Formula:
    """Po: the share of an item's pairs of ratings that match, averaged over the shared items."""
    return Formula(_item_terms(distance), lambda shared, apart: 1 - apart / shared)


def cohen(distance: Distance) -> Formula:
    """Cohen (1960): (Po - Pe) / (1 - Pe), where Pe sums, over labels, the product of the two annotators' shares.

    With a distance in place of match or miss, it is the weighted kappa of Cohen (1968).
    """

    def disagreement(shared: Floats, apart: Floats, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        return apart / shared, distance.between(first / shared, second / shared)

    margins = [distance.summary(distance.patterns.labels_from(annotator)) for annotator in (0, 1)]
    return chance_corrected([*_item_terms(distance), *margins], disagreement)


def _pooled(distance: Distance, counted: Floats) -> Formula:
    """Chance from one label distribution, pooled over the items for which `counted` is 1."""

    def disagreement(shared: Floats, apart: Floats, items: Floats, shares: Floats) -> tuple[Floats, Floats]:
        prevalence = shares / items
        return apart / shared, distance.between(prevalence, prevalence)

    shares = distance.summary(scale_rows(_label_shares(distance.patterns), counted))
    return chance_corrected([*_item_terms(distance), counted, shares], disagreement)


def scott(distance: Distance) -> Formula:
    """Scott (1955): (Po - Pe) / (1 - Pe), where Pe sums the squares of the two annotators' pooled shares."""
    return _pooled(distance, distance.patterns.shared.astype(np.float64))


def fleiss(distance: Distance) -> Formula:
    """Fleiss (1971): (Po - Pe) / (1 - Pe), where Pe sums the squares of everyone's pooled shares.

    Gaps are treated as in Gwet (2014): each item weighs the same in the shares, even with a single rating.
    """
    return _pooled(distance, np.ones(len(distance.patterns)))


def conger(distance: Distance) -> Formula:
    """Conger (1980): (Po - Pe) / (1 - Pe), where Pe is Cohen's, averaged over all pairs of annotators."""
    patterns = distance.patterns
    n_annotators = patterns.n_annotators
    of_labels = distance.summary(sparse.eye_array(patterns.n_labels).tocsr())
    width = of_labels.shape[1]
    margins = by_sorted_rows(
        patterns.sizes, patterns.annotator * patterns.n_labels + patterns.label, n_annotators * patterns.n_labels
    )
    if not isinstance(distance, Nominal):
        margins = sparse.csr_array(margins @ sparse.kron(sparse.eye_array(n_annotators), of_labels, format="csr"))
    rated = by_sorted_rows(patterns.sizes, patterns.annotator, n_annotators)

    def disagreement(shared: Floats, apart: Floats, rated: Floats, margins: Floats) -> tuple[Floats, Floats]:
        own = margins.reshape(-1, n_annotators, width) * ratio(1, rated)[..., None]
        present = rated[..., None] > 0  # a textbook resample can miss an annotator altogether
        people = present.sum(axis=1)
        team = own.sum(axis=1) / people
        with_self = (distance.between(own, own) * present).sum(axis=1)
        with_anyone = people**2 * distance.between(team, team)
        return apart / shared, (with_anyone - with_self) / (people * (people - 1))

    return chance_corrected([*_item_terms(distance), rated, margins], disagreement)


def gwet(distance: Distance) -> Formula:
    """Gwet (2008): (Po - Pe) / (1 - Pe), where Pe sums p (1 - p) / (q - 1) over q labels with pooled shares p.

    With weights (AC2), Pe is multiplied by the sum of all weights over q.
    """
    patterns = distance.patterns
    credit = (1 - _uniform_disagreement(distance)) * patterns.n_labels / (patterns.n_labels - 1)

    def disagreement(shared: Floats, apart: Floats, shares: Floats) -> tuple[Floats, Floats]:
        prevalence = shares / shares.sum(axis=1, keepdims=True)
        return apart / shared, 1 - credit * Nominal(patterns).between(prevalence, prevalence)

    return chance_corrected([*_item_terms(distance), _label_shares(patterns)], disagreement)


def brennan_prediger(distance: Distance) -> Formula:
    """Brennan and Prediger (1981): (Po - Pe) / (1 - Pe), where Pe is 1 / q for q labels."""
    chance = _uniform_disagreement(distance)
    return chance_corrected(_item_terms(distance), lambda shared, apart: (apart / shared, chance))


def light(distance: Distance) -> Formula:
    """Light (1971): the plain mean of Cohen's kappa over all pairs of annotators, each on its own shared items."""
    patterns = distance.patterns
    n_pairs, n_labels = patterns.n_annotators * (patterns.n_annotators - 1) // 2, patterns.n_labels
    left, right = pairs_within(patterns.pattern)
    rows, later = patterns.pattern[left], patterns.annotator[right].astype(np.int64)
    pair = later * (later - 1) // 2 + patterns.annotator[left]
    clashes = tally(rows, pair, (len(patterns), n_pairs), patterns.label[left] != patterns.label[right])
    margins = [
        tally(rows, pair * n_labels + patterns.label[side], (len(patterns), n_pairs * n_labels))
        for side in (left, right)
    ]

    def value(clashes: Floats, first: Floats, second: Floats) -> Floats:
        first, second = first.reshape(-1, n_pairs, n_labels), second.reshape(-1, n_pairs, n_labels)
        shared = first.sum(axis=2, keepdims=True)
        kappas = 1 - quotient(clashes[..., None] / shared, distance.between(first / shared, second / shared))
        return np.asarray(kappas.mean(axis=1))

    return Formula((clashes, *margins), value)


def _two_by_two_index(patterns: Patterns, second_sign: int) -> Formula:
    """Signed so that the estimate is not negative, whichever label or annotator comes first."""
    first, second = (patterns.labels_from(annotator) @ np.array([0.5, -0.5]) for annotator in (0, 1))
    lean = first + second_sign * second
    direction = -1 if patterns.items @ lean < 0 else 1
    return Formula(as_terms(patterns.shared, direction * lean), lambda shared, total: total / shared)


def prevalence_index(distance: Distance) -> Formula:
    """Byrt, Bishop and Carlin (1993): |a - d| / n, where a and d count the agreements on each of two labels."""
    return _two_by_two_index(distance.patterns, 1)


def bias_index(distance: Distance) -> Formula:
    """Byrt, Bishop and Carlin (1993): |b - c| / n, where b and c count the disagreements each way round."""
    return _two_by_two_index(distance.patterns, -1)


def cohen_standard_error(distance: LabelDistance, kappa: float) -> float:
    """The large-sample error of Fleiss, Cohen and Everitt (1969), written with distances."""
    patterns = distance.patterns
    first, second = patterns.label[patterns.shared[patterns.pattern]].reshape(-1, 2).T
    items = patterns.items[patterns.shared]
    shares = items / items.sum()
    first_margin, second_margin = (
        np.bincount(side, shares, patterns.n_labels).astype(np.float64) for side in (first, second)
    )
    to_first, to_second = distance.from_each_label(first_margin), distance.from_each_label(second_margin)
    influence = distance.pairwise(first, second) - (1 - kappa) * (to_second[first] + to_first[second])
    variance = shares @ (influence - shares @ influence) ** 2
    return float(np.sqrt(variance / items.sum()) / (first_margin @ to_second))
