"""The public coefficients. Each takes a study and gives an `Estimate`.

All take the interval keywords `confidence` (0.95), `method` ("smoothed", "strict", "percentile" or "bca"),
`resamples` (2000) and `seed` (0). A coefficient that does not apply, or whose chance agreement
is 100%, has a NaN value and the reason in `undefined`. docs/methods.md has the formulas.
"""

from typing import Literal, Unpack, get_args

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.estimate import Estimate
from agreement.core.study import Study
from agreement.measures.classes import class_results, class_table
from agreement.measures.confusion import Confusion
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalKeywords, IntervalOptions

Weights = Literal["linear", "quadratic"]
Level = Literal["nominal", "ordinal", "interval", "ratio", "masi", "jaccard"]


def coefficient(study: Study, name: str, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """Any coefficient, by its name in the JSON report.

    >>> from agreement import from_counts
    >>> coefficient(from_counts([[20, 5], [10, 15]]), "bias_index").value
    0.1
    """
    return Estimator(study, IntervalOptions(**interval)).estimate(name)


def _weighted(name: str, weights: Weights | None) -> str:
    if weights not in (None, *get_args(Weights)):
        raise InputError(f"The weights must be linear or quadratic, not {weights!r}.")
    return f"{name}_{weights}" if weights else name


def percent_agreement(study: Study, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """The share of matching pairs of ratings, from 0 to 1, averaged over items rated twice or more."""
    return coefficient(study, "percent_agreement", **interval)


def cohen_kappa(study: Study, *, weights: Weights | None = None, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """(observed - chance) / (1 - chance) for two annotators, on the items that both rated (Cohen, 1960).

    Chance comes from each annotator's own label mix. Weights need an ordered scale, and span
    all of it, unused points included (Cohen, 1968).

    >>> from agreement import from_counts
    >>> result = cohen_kappa(from_counts([[20, 5], [10, 15]]))
    >>> result.value, result.observed, result.chance
    (0.4, 0.7, 0.5)
    """
    return coefficient(study, _weighted("cohen_kappa", weights), **interval)


def scott_pi(study: Study, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """As `cohen_kappa`, with chance from the two annotators' pooled label mix (Scott, 1955)."""
    return coefficient(study, "scott_pi", **interval)


def fleiss_kappa(study: Study, *, weights: Weights | None = None, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """Kappa for any number of annotators, with chance from their pooled label mix (Fleiss, 1971).

    Gaps follow Gwet: an item rated once counts towards the label mix and not towards agreement.
    """
    return coefficient(study, _weighted("fleiss_kappa", weights), **interval)


def conger_kappa(study: Study, *, weights: Weights | None = None, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """As `fleiss_kappa`, with chance from each annotator's own mix over all they rated (Conger, 1980)."""
    return coefficient(study, _weighted("conger_kappa", weights), **interval)


def light_kappa(study: Study, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """The plain mean of Cohen's kappa over all pairs, each on its own shared items (Light, 1971).

    Undefined if any pair has no kappa.
    """
    return coefficient(study, "light_kappa", **interval)


def krippendorff_alpha(study: Study, *, level: Level | None = None, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """1 - observed / expected disagreement, at `level` or else the study's scale: MASI for sets, tokens for spans.

    Takes any number of annotators and any gaps. Items rated once are left out altogether.
    """
    return coefficient(study, study.kind.alpha(level), **interval)


def gwet_ac1(study: Study, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """Gwet's (2008) coefficient, whose chance term shrinks as one label dominates. Unused labels count."""
    return coefficient(study, "gwet_ac1", **interval)


def gwet_ac2(study: Study, *, weights: Weights = "quadratic", **interval: Unpack[IntervalKeywords]) -> Estimate:
    """`gwet_ac1` with weights, for an ordered scale."""
    return coefficient(study, _weighted("gwet_ac2", weights), **interval)


def brennan_prediger(study: Study, *, weights: Weights | None = None, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """Kappa with chance as a uniform guess among all labels (Brennan and Prediger, 1981). For two, PABAK."""
    return coefficient(study, _weighted("brennan_prediger", weights), **interval)


def icc(
    study: Study, *, model: Literal[1, 2, 3] = 2, averaged: bool = False, **interval: Unpack[IntervalKeywords]
) -> Estimate:
    """ICC(model, 1), or ICC(model, k) if `averaged` (Shrout and Fleiss, 1979).

    Model 1 needs the same number of ratings on each item; 2 and 3 need everyone to rate everything.
    """
    return coefficient(study, f"icc_{model}_{'k' if averaged else 1}", **interval)


def cronbach_alpha(study: Study, **interval: Unpack[IntervalKeywords]) -> Estimate:
    """Whether annotators' scores rise and fall together, which is not agreement. Equals ICC(3,k)."""
    return coefficient(study, "cronbach_alpha", **interval)


def per_class(study: Study, *, by: str | None = None, **interval: Unpack[IntervalKeywords]) -> pd.DataFrame:
    """Each label in use against the rest, in the headline's family or `by` a coefficient, indexed by label.

    The columns are value, low, high, prevalence, items, specific_agreement, confused_with,
    coefficient and undefined. `ClassResult` says what they mean.

    >>> from agreement import from_counts
    >>> per_class(from_counts([[20, 5], [10, 15]], ["yes", "no"]))["prevalence"].to_dict()
    {'yes': 0.55, 'no': 0.45}
    """
    estimator = Estimator(study, IntervalOptions(**interval))
    return class_table(
        class_results(estimator, Confusion(study.ratings.in_classes), by or study.headline_choice.class_family)
    )


def confusion_matrix(study: Study, first: str | None = None, second: str | None = None) -> pd.DataFrame:
    """Pairs of ratings by label: `first` in the rows, and `second` or else everyone else in the columns.

    With nobody named, all pairs are pooled and each counts once from each side.
    """
    return Confusion(study.ratings.by_class, first, second).to_frame()
