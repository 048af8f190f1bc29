"""The headline coefficient on part of a batch."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from agreement.core.arrays import Mask
from agreement.core.errors import InputError, codes_of
from agreement.core.estimate import Estimate
from agreement.core.phrases import quote, quoted
from agreement.core.study import Study, names_in
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalKeywords, IntervalOptions


@dataclass(frozen=True, kw_only=True)
class Subset:
    """`rule` says in words which items were kept: `estimate.items` of the batch's `out_of` shared items."""

    rule: str
    estimate: Estimate
    out_of: int


def within_classes(study: Study, labels: Collection[str], **interval: Unpack[IntervalKeywords]) -> Subset:
    """The headline on the items whose ratings all lie in these classes."""
    classes, labels = study.ratings.by_class, names_in(labels)
    outside = ~np.isin(classes.label_codes, codes_of(labels, classes.labels, "label"))
    rule = f"Only items whose ratings all lie in {quoted(labels, 12)}."
    return _subset(study, ~classes.items_holding(outside), rule, IntervalOptions(**interval))


def without_dominant(study: Study, **interval: Unpack[IntervalKeywords]) -> Subset:
    """The headline on all items but those that everyone put in the most common class."""
    if not study.kind.answers_recur:
        raise InputError(f"An item with {study.scale} has no one class. Use `within_classes`.")
    dominant = int(study.ratings.per_label.argmax())
    rule = f"All items but those that everyone labelled {quote(study.labels[dominant])}, the most common label."
    return _subset(
        study, study.ratings.items_holding(study.ratings.label_codes != dominant), rule, IntervalOptions(**interval)
    )


def _subset(study: Study, keep: Mask, rule: str, options: IntervalOptions) -> Subset:
    part = study.keep_ratings(keep[study.ratings.item_codes])
    estimate = Estimator(part, options).estimate(study.headline_choice.name)
    return Subset(rule=rule, estimate=estimate, out_of=study.n_shared_items)
