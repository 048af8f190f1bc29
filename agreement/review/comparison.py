"""The difference in agreement between two batches."""

import math
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import pandas as pd

from agreement.core.arrays import sums
from agreement.core.errors import InputError
from agreement.core.estimate import Estimate
from agreement.core.kind import NOMINAL_ALPHA
from agreement.core.phrases import figure, percent, quote, span
from agreement.core.study import Study
from agreement.ingest.values.labels import respelled
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalKeywords, IntervalOptions
from agreement.measures.mixes import mix_shift

_MOVED_SHARE, _CHANCE_FACTOR, _MIX_RISK = 0.1, 1.25, 0.05
_ITEMS_SAMPLED = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    """`difference` is the second minus the first. `warning` says why the two cannot be compared, if so.

    `per_class` has first, second, difference, low and high by label. `label_mix` has each label's
    share of the shared items in the first and the second.
    """

    first: Estimate
    second: Estimate
    difference: Estimate
    per_class: pd.DataFrame
    label_mix: pd.DataFrame
    warning: str | None

    def __str__(self) -> str:
        change = self.difference
        if change.undefined:
            return f"The two cannot be compared. {change.undefined}"
        course = f"from {figure(self.first.value)} to {figure(self.second.value)}"
        size = f"a change of {figure(change.value)} ({span(change.low, change.high)})"
        if self.warning:
            return f"{self.first.title} went {course}, {size}, but they are not like for like."
        if change.low <= 0 <= change.high:
            return f"{self.first.title} went {course}, {size}. That is within luck."
        return f"{self.first.title} {'rose' if change.value > 0 else 'fell'} {course}, {size}. That is more than luck."


def comparison_of(first: Estimator, second: Estimator, like: Study | None = None) -> Comparison:
    """Two parts of the study `like` are measured by its headline."""
    studies = (first.study, second.study)
    if any(study.kind.has_parts for study in studies) and len({study.scale for study in studies}) > 1:
        raise InputError(
            f"One is read as {studies[0].scale} and the other as {studies[1].scale}. Read both alike to compare them."
        )
    name, family = _common_coefficient(*((like, like) if like else studies))
    # The same label may be spelled in another case in another export.
    earlier, current = (study.kind.class_labels for study in studies)
    own = [label for label in current if label not in earlier]
    meant = respelled(own, [label for label in earlier if label not in current])
    renames = {old: new for old, new in zip(own, meant, strict=True) if meant.count(new) == 1}
    classes = [{} if not one.study.kind.has_classes else one.per_class(family) for one in (first, second)]
    later = {renames.get(label, label): estimate for label, estimate in classes[1].items()}
    rows = {
        label: (estimate.value, later[label].value, *_difference(estimate, later[label]))
        for label, estimate in classes[0].items()
        if label in later
    }
    per_class = pd.DataFrame.from_dict(rows, "index", columns=["first", "second", "difference", "low", "high"])
    mix = pd.concat({"first": _mix(first.study), "second": _mix(second.study).rename(renames)}, axis=1).fillna(0)
    before, after = first.estimate(name), second.estimate(name)
    value, low, high = _difference(before, after)
    difference = Estimate(
        name=name, title=f"Change in {before.title}", items=before.items + after.items, confidence=before.confidence
    )
    return Comparison(
        first=before,
        second=after,
        difference=replace(difference, value=value, low=low, high=high, undefined=before.undefined or after.undefined),
        per_class=per_class.rename_axis("label"),
        label_mix=(mix / mix.sum()).rename_axis("label"),
        warning=None if math.isnan(value) else _warning(studies, mix),
    )


def _common_coefficient(first: Study, second: Study) -> tuple[str, str]:
    """The overall one, and the one for classes. Alpha fits any design."""
    one, other = first.headline_choice, second.headline_choice
    family = one.class_family if one.class_family == other.class_family else NOMINAL_ALPHA
    return one.name if one.name == other.name else first.kind.alpha_beside(second.kind), family


def _difference(first: Estimate, second: Estimate) -> tuple[float, float, float]:
    """Zou and Donner's (2008) rule joins two intervals, and keeps their smoothing and their lopsidedness."""
    value = second.value - first.value
    low = value - math.hypot(second.value - second.low, first.high - first.value)
    high = value + math.hypot(second.high - second.value, first.value - first.low)
    return round(value, 12), round(low, 12), round(high, 12)


def _mix(study: Study) -> "pd.Series[float]":
    """Shared items by label, each split among its ratings."""
    classes, sizes = study.ratings.by_class, study.ratings.per_item
    weights = ((sizes > 1) / sizes)[classes.item_codes]
    return pd.Series(sums(classes.label_codes, weights, len(classes.labels)), classes.labels)


def _warning(studies: tuple[Study, Study], mix: pd.DataFrame) -> str | None:
    if studies[0].kind.is_ordered != studies[1].kind.is_ordered:
        return "One is read on an ordered scale and the other is not, so both are measured on exact matches here."
    if len({study.kind.wording.unit for study in studies}) > 1:
        return "Their marks are matched at different thresholds."
    if _repeats(*sorted(studies, key=lambda study: study.n_ratings)):
        return "One holds the ratings of the other, as a running export does, so the change looks smaller than it is."
    if any(not study.kind.has_classes for study in studies):
        return _on_spread(studies)
    if not (mix > 0).all(axis=1).any():
        return "They have no label in common, so they seem to be different tasks."
    moved, p_value = mix_shift(*mix.to_numpy().T)
    shares = mix / mix.sum()
    room = 1 - (shares**2).sum()
    if p_value >= _MIX_RISK or (round(moved, 12) < _MOVED_SHARE and room.max() < _CHANCE_FACTOR * room.min()):
        return None
    label = str((shares["second"] - shares["first"]).abs().idxmax())
    return (
        f"The label mix moved: {quote(label)} went from {percent(shares['first'][label])} to "
        f"{percent(shares['second'][label])}. Kappa changes with the mix even when the work is the same, "
        "so do not read this as better or worse work."
    )


def _repeats(smaller: Study, larger: Study) -> bool:
    """Ids alone prove nothing, since each export may count from 1."""
    items = smaller.items[:: max(1, smaller.n_items // _ITEMS_SAMPLED)]
    one, other = (
        study.keep_ratings(study.items.isin(items)[study.ratings.item_codes]).to_frame() for study in (smaller, larger)
    )
    return len(one.merge(other)) >= 0.99 * len(one)


def _on_spread(studies: tuple[Study, Study]) -> str | None:
    spreads = [np.var(study.kind.scores[study.ratings.label_codes[study.ratings.compared]]) for study in studies]
    # The log of a variance has a standard error of about sqrt(2 / items).
    by_chance = np.exp(2 * np.sqrt(sum(2 / study.n_shared_items for study in studies)))
    if max(spreads) < max(_CHANCE_FACTOR, by_chance) * min(spreads):
        return None
    return "The scores are spread more widely in one than in the other, which moves the figure by itself."


def compare(first: Study, second: Study, **interval: Unpack[IntervalKeywords]) -> Comparison:
    """The change from one batch to another, by a coefficient that fits both. They are taken to be independent.

    >>> from agreement import from_counts
    >>> compare(from_counts([[35, 15], [15, 35]]), from_counts([[45, 5], [5, 45]])).difference.value
    0.4
    """
    options = IntervalOptions(**interval)
    return comparison_of(Estimator(first, options), Estimator(second, options))
