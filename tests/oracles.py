"""Every coefficient from its textbook definition, item by item, sharing no code with the product.

A table is items by annotators, and holds each label's score or NaN. `scale` lists the scores on offer.
"""

import warnings
from itertools import combinations, permutations

import krippendorff
import numpy as np
from sklearn.metrics import cohen_kappa_score


def credit(scale, weights):
    gaps = np.abs(np.subtract.outer(scale, scale)) / np.ptp(scale)
    return {None: np.eye(len(scale)), "linear": 1 - gaps, "quadratic": 1 - gaps**2}[weights]


def places(ratings, scale):
    return np.searchsorted(scale, ratings[~np.isnan(ratings)])


def shares(ratings, scale):
    return np.bincount(places(ratings, scale), minlength=len(scale)) / (~np.isnan(ratings)).sum()


def observed(table, scale, weights=None):
    earned = credit(scale, weights)
    items = [given for given in (places(row, scale) for row in table) if len(given) > 1]
    return np.mean([np.mean([earned[pair] for pair in permutations(given, 2)]) for given in items])


def corrected(agreement, chance):
    return (agreement - chance) / (1 - chance) if 1 - chance > 1e-12 else np.nan


def prevalence(table, scale):
    return np.mean([shares(row, scale) for row in table], axis=0)


def fleiss(table, scale, weights=None):
    mix = prevalence(table, scale)
    return corrected(observed(table, scale, weights), mix @ credit(scale, weights) @ mix)


def gwet(table, scale, weights=None):
    mix, size = prevalence(table, scale), len(scale)
    chance = credit(scale, weights).sum() / (size * (size - 1)) * (mix * (1 - mix)).sum()
    return corrected(observed(table, scale, weights), chance)


def brennan_prediger(table, scale, weights=None):
    return corrected(observed(table, scale, weights), credit(scale, weights).mean())


def conger(table, scale, weights=None):
    mixes, earned = [shares(column, scale) for column in table.T], credit(scale, weights)
    chance = np.mean([one @ earned @ other for one, other in combinations(mixes, 2)])
    return corrected(observed(table, scale, weights), chance)


def both_rated(pair):
    return pair[~np.isnan(pair).any(axis=1)]


def cohen(table, scale, weights=None):
    first, second = np.searchsorted(scale, both_rated(table)).T
    with warnings.catch_warnings(action="ignore"):
        return cohen_kappa_score(first, second, labels=np.arange(len(scale)), weights=weights)


def scott(table, scale):
    return fleiss(both_rated(table), scale)


def light(table, scale):
    pairs = (both_rated(table[:, pair]) for pair in combinations(range(table.shape[1]), 2))
    return np.mean([conger(pair, scale) for pair in pairs])


def alpha(table, _, level):
    shared = table[(~np.isnan(table)).sum(axis=1) > 1]
    if np.nanmin(shared) == np.nanmax(shared):
        return np.nan
    return krippendorff.alpha(shared.T, level_of_measurement=level)


def icc(table, _, model, averaged):
    """Shrout and Fleiss (1979), from the mean squares of an analysis of variance."""
    table = np.array([row[~np.isnan(row)] for row in table])
    (n, k), grand = table.shape, table.mean()
    items, judges = table.mean(axis=1, keepdims=True), table.mean(axis=0)
    between = k * ((items - grand) ** 2).sum() / (n - 1)
    within = ((table - items) ** 2).sum() / (n * (k - 1))
    residual = ((table - items - judges + grand) ** 2).sum() / ((n - 1) * (k - 1))
    error = within if model == 1 else residual
    bias = (n * ((judges - grand) ** 2).sum() / (k - 1) - residual) / n if model == 2 else 0
    total = between + bias if averaged else between + (k - 1) * error + k * bias
    return (between - error) / total if abs(total) > 1e-9 else np.nan


def cronbach(table, _):
    k, total = table.shape[1], table.sum(axis=1).var()
    return k / (k - 1) * (1 - table.var(axis=0).sum() / total) if total > 1e-9 else np.nan


def two_by_two(table, scale, cells):
    first, second = (both_rated(table) == scale[0]).T
    counts = {"a": first & second, "b": first & ~second, "c": ~first & second, "d": ~first & ~second}
    return abs(counts[cells[0]].mean() - counts[cells[1]].mean())


def weighted(name, function, weighted_name=None):
    forms = {f"{weighted_name or name}_{weights}": (function, weights) for weights in ("linear", "quadratic")}
    return {name: (function,), **forms}


# By name: the function, and its further arguments.
ORACLES = {
    "percent_agreement": (observed,),
    **weighted("cohen_kappa", cohen),
    "scott_pi": (scott,),
    **weighted("fleiss_kappa", fleiss),
    **weighted("conger_kappa", conger),
    "light_kappa": (light,),
    **weighted("gwet_ac1", gwet, "gwet_ac2"),
    **weighted("brennan_prediger", brennan_prediger),
    **{f"krippendorff_alpha_{level}": (alpha, level) for level in ("nominal", "ordinal", "interval", "ratio")},
    **{f"icc_{model}_{size}": (icc, model, size == "k") for model in (1, 2, 3) for size in "1k"},
    "cronbach_alpha": (cronbach,),
    "prevalence_index": (two_by_two, "ad"),
    "bias_index": (two_by_two, "bc"),
}


def expected(name, table, scale):
    function, *arguments = ORACLES[name]
    return function(table, scale, *arguments)
