"""Each label against all the others."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.estimate import Estimate
from agreement.measures.confusion import Confusion
from agreement.measures.estimates import Estimator


@dataclass(frozen=True, kw_only=True)
class ClassResult:
    """One label's agreement.

    `prevalence` is its share of all ratings, and `items` counts the shared items on which anyone
    gave it. `specific_agreement` is how often a second rating matches, given that the first is
    this label. `confused_with` is the other label that it meets most often.
    """

    label: str
    estimate: Estimate
    prevalence: float
    items: int
    specific_agreement: float
    confused_with: str | None


def class_results(estimator: Estimator, pooled: Confusion, family: str) -> tuple[ClassResult, ...]:
    """The labels in use, in scale order. Continuous scores have no classes."""
    study = estimator.study
    if not study.kind.has_classes:
        return ()
    estimates, rivals = estimator.per_class(family), pooled.closest_rivals()
    classes = study.ratings.in_classes
    pairs, items = classes.pairs_per_label, classes.items_per_label
    specific = pooled.matches() / np.where(pairs > 0, pairs, np.nan)
    # A label in a set is given by a share of the answers, and those shares add up to over 1.
    total = study.kind.number_given(study.ratings)
    return tuple(
        ClassResult(
            label=label,
            estimate=estimates[label],
            prevalence=float(classes.per_label[code] / total),
            items=int(items[code]),
            specific_agreement=float(specific[code]),
            confused_with=rivals.get(label),
        )
        for code, label in enumerate(classes.labels)
        if label in estimates
    )


def class_table(results: Iterable[ClassResult]) -> pd.DataFrame:
    own = ["prevalence", "items", "specific_agreement", "confused_with"]
    rows = [{**vars(result.estimate), **vars(result), "coefficient": result.estimate.name} for result in results]
    columns = ["label", "value", "low", "high", *own, "coefficient", "undefined"]
    return pd.DataFrame(rows, columns=columns).set_index("label")
