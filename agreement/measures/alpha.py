"""Formulas of Krippendorff's alpha. Items rated once are left out altogether."""

from agreement.core.arrays import Floats, ratio, scale_rows
from agreement.measures.distances import Distance
from agreement.measures.formula import Formula, as_terms, chance_corrected
from agreement.measures.patterns import Patterns


def _without_replacement(patterns: Patterns) -> Floats:
    """Alpha draws its chance pairs without replacement. The factor is the real sample's in every resample."""
    pairable = patterns.items @ (patterns.sizes * patterns.shared)
    return ratio(pairable, pairable - 1)


def alpha(distance: Distance) -> Formula:
    """Krippendorff (2004): 1 - Do / De.

    Do is the mean distance between two ratings of one item, and De that between any two ratings on shared items.
    """
    patterns = distance.patterns
    correction = _without_replacement(patterns)

    def disagreement(ratings: Floats, apart: Floats, margins: Floats) -> tuple[Floats, Floats]:
        shares = margins / ratings
        return apart / ratings, correction * distance.between(shares, shares)

    (within,) = as_terms(distance.within())
    terms = as_terms(
        patterns.sizes * patterns.shared,
        scale_rows(within, ratio(1, patterns.sizes - 1)),
        distance.summary(scale_rows(patterns.votes, patterns.shared)),
    )
    return chance_corrected(terms, disagreement)


def ordinal_alpha(distance: Distance) -> Formula:
    """Krippendorff (2004): 1 - Do / De, where the distance is the squared gap between two labels' mid-ranks.

    Mid-ranks depend on the label counts, and so move with each resample.
    """
    patterns = distance.patterns
    correction = _without_replacement(patterns)
    clashes, first, second = patterns.clashes

    def disagreement(coincidences: Floats, margins: Floats) -> tuple[Floats, Floats]:
        ratings = margins.sum(axis=1, keepdims=True)
        shares = margins / ratings
        ranks = shares.cumsum(axis=1) - shares / 2
        ranks = (ranks - 0.5) / (ranks[:, -1:] - ranks[:, :1])
        apart = (coincidences * (ranks[:, first] - ranks[:, second]) ** 2).sum(axis=1, keepdims=True)
        return apart / ratings, correction * 2 * (shares * ranks**2).sum(axis=1, keepdims=True)

    terms = [scale_rows(clashes, ratio(1, patterns.sizes - 1)), scale_rows(patterns.votes, patterns.shared)]
    return chance_corrected(terms, disagreement)
