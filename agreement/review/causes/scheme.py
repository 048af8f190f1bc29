"""What the figure would be under another label scheme. None of it is ever applied."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtri

from agreement.core.arrays import Floats, Ints, Mask, ratio
from agreement.core.estimate import Estimate
from agreement.core.kind import Kind
from agreement.core.phrases import listing, quote, quoted
from agreement.core.study import Study
from agreement.ingest.clean.scales import usual_order
from agreement.ingest.values.labels import are_numbers, as_number
from agreement.kinds.scores import single_labels
from agreement.measures.confusion import Confusion
from agreement.measures.contrasts import Contrast, jackknife_contrast
from agreement.measures.estimates import Estimator
from agreement.measures.proportions import exact_bounds
from agreement.review.causes.cause import SEARCH_RISK, CannotSearchError, Cause, random_items

EASIER_QUESTION = "That figure answers an easier question, and no label gets better by it."
FEWEST_ITEMS = 30
_MOST_MERGES, _MOST_LABELS_TO_ORDER, _BLOCKS = 3, 12, 100
_SMALLEST_MERGE_GAIN, _SMALLEST_ORDER_GAIN = 0.05, 0.1
# Two labels worth merging are mixed up this many times as often as the rarer is with any other.
_TWINS_LEAD = 1.25
# Neighbours on a scale are mixed up at least this many times as readily as labels further apart.
_NEIGHBOURS_LEAD = 1.5
# And no two of them less readily than this share of what is usual for neighbours.
_WEAKEST_LINK = 0.25
_MOST_ITEMS_TO_REMATCH = 2000


@dataclass(frozen=True, kw_only=True)
class WhatIf:
    """The headline under another scheme. The cause's size is the gain, on the same items."""

    labels: tuple[str, ...]
    now: Estimate
    figure: Estimate
    cause: Cause
    is_found: bool


def merges(estimator: Estimator, *, only_promising: bool = False) -> tuple[WhatIf, ...]:
    """For the pairs of labels that are mixed up most, the largest gain first.

    Each costs a bootstrap, so `only_promising` passes over those that could not be a finding.
    """
    study = estimator.study
    _require_labels(estimator)
    if study.kind.is_ordered:
        raise CannotSearchError("The scale is ordered, so neighbouring labels already earn each other partial credit.")
    if not study.kind.answers_recur:  # marks are matched again for each merge
        keep = random_items(np.ones(study.n_items), _MOST_ITEMS_TO_REMATCH)[study.ratings.item_codes]
        estimator = estimator if keep.all() else Estimator(study.keep_ratings(keep), estimator.options)
    pairs = Confusion(study.ratings.in_classes).ranked_pairs
    pairs = pairs[pairs["second"] != study.kind.absent]
    found, uses = [], dict(zip(study.kind.class_labels, study.ratings.by_class.per_label, strict=False))
    for first, second, share in pairs[["first", "second", "share"]].head(_MOST_MERGES).to_numpy().tolist():
        is_promising = (
            _could_gain_enough(estimator, share)
            and _stands_out(pairs, share, min(first, second, key=uses.__getitem__))
            and _is_beyond_guessing(study, first, second, share / pairs["share"].sum())
        )
        if only_promising and not is_promising:
            continue
        figure, gain = _under(_merged(estimator.study, first, second), estimator)
        is_found = is_promising and gain.value >= _SMALLEST_MERGE_GAIN and gain.p_value < SEARCH_RISK / len(pairs)
        subject, find = f"{quoted([first, second])} as one label", partial(_between, ((first, second),))
        cause = _cause("merge_would_help", subject, (first, second), figure, gain, find)
        now = estimator.estimate(study.headline_choice.name)
        found.append(WhatIf(labels=(first, second), now=now, figure=figure, cause=cause, is_found=is_found))
    return tuple(sorted((one for one in found if not one.figure.undefined), key=lambda one: -one.cause.size.value))


def ordering(estimator: Estimator) -> WhatIf | None:
    """In the order that the labels' names give. Failing that, in one that the confusions show beyond doubt."""
    study = estimator.study
    _require_labels(estimator)
    if study.kind.is_ordered:
        raise CannotSearchError("The scale is ordered already.")
    if study.kind.has_parts:
        raise CannotSearchError("This needs one label for each answer.")
    used = [study.labels[code] for code in np.flatnonzero(study.ratings.per_label)]
    is_numeric = are_numbers(used) and len(set(map(as_number, used))) == len(used)
    named = sorted(used, key=as_number) if is_numeric else usual_order(used)
    if len(used) > (100 if named else _MOST_LABELS_TO_ORDER):
        raise CannotSearchError(f"There are {len(used):,} labels, which is too many for a scale.")
    pairs = Confusion(study.ratings).to_frame(named or used).to_numpy(dtype=np.float64)
    order = named or [used[place] for place in _along_first_axis(pairs)]
    places = [(named or used).index(label) for label in order]
    is_a_chain = _neighbours_meet_most(pairs[np.ix_(places, places)], is_named=bool(named))
    if not (named or is_a_chain):
        return None
    kind = single_labels("ordinal", order, tuple(map(as_number, order)) if is_numeric else None)
    figure, gain = _under(_recoded(study, kind, pd.Index(order).get_indexer(pd.Index(study.labels))), estimator)
    orders_tried = 1 if named else math.factorial(len(order)) / 2
    is_found = is_a_chain and gain.value >= _SMALLEST_ORDER_GAIN and gain.p_value < SEARCH_RISK / orders_tried
    if figure.undefined or not (named or is_found):
        return None
    subject = f"the order {listing(map(quote, order), 12, 'then')}"
    find = partial(_between, tuple(pairwise(order)))
    cause = _cause("looks_ordered", subject, tuple(order), figure, gain, find)
    now = estimator.estimate(study.headline_choice.name)
    return WhatIf(labels=tuple(order), now=now, figure=figure, cause=cause, is_found=is_found)


def _require_labels(estimator: Estimator) -> None:
    study = estimator.study
    if np.count_nonzero(study.ratings.by_class.per_label[: len(study.kind.class_labels)]) < 3:
        raise CannotSearchError("This needs three labels or more.")
    if study.n_shared_items < FEWEST_ITEMS or estimator.estimate(study.headline_choice.name).undefined:
        raise CannotSearchError(f"This needs a figure from {FEWEST_ITEMS} shared items or more.")


def _could_gain_enough(estimator: Estimator, share: float) -> bool:
    """A merge takes away the pair's `share` of the disagreement, and no more. Items of unequal size need leeway."""
    room = 1 - estimator.estimate(estimator.study.headline_choice.name).value
    return estimator.study.kind.has_parts or bool(share * room >= _SMALLEST_MERGE_GAIN / 2)


def _is_beyond_guessing(study: Study, first: str, second: str, share: float) -> bool:
    """Merging two rare labels raises kappa by itself. So their `share` of the mix-ups must exceed what guesses give."""
    labels = study.kind.class_labels
    uses = study.ratings.by_class.per_label[: len(labels)]
    mix = uses / uses.sum()
    one, other = mix[labels.index(first)], mix[labels.index(second)]
    by_the_mix, blindly = 2 * one * other / (1 - mix @ mix), (one + other) / (np.count_nonzero(mix) - 1)
    disputed = np.count_nonzero(np.diff(study.ratings.votes.indptr) > 1)
    return bool(exact_bounds(share * disputed, disputed, SEARCH_RISK)[0] > max(by_the_mix, blindly))


def _stands_out(pairs: pd.DataFrame, share: float, rarer: str) -> bool:
    """A weak label that is mixed up with several others alike has no twin to merge with."""
    close = pairs.iloc[np.flatnonzero(pairs["share"].to_numpy() > share / _TWINS_LEAD)]
    return [*close["first"], *close["second"]].count(rarer) == 1


def _merged(study: Study, kept: str, gone: str) -> Study:
    answers = [study.kind.relabelled(one, lambda label: kept if label == gone else label) for one in study.labels]
    codes, distinct = pd.factorize(pd.Index(answers))
    return _recoded(study, study.kind.with_answers(list(distinct)), codes)


def _recoded(study: Study, kind: Kind, codes: Ints) -> Study:
    ratings = replace(study.ratings, kind=kind, label_codes=codes[study.ratings.label_codes])
    return Study(study.name, ratings, study.item_details)


def _under(other: Study, estimator: Estimator) -> tuple[Estimate, Contrast]:
    """The other study's headline, and its lead over the present one."""
    study, sides = estimator.study, (Estimator(other, estimator.options), estimator)
    shared_first = np.lexsort((np.random.default_rng(0).random(study.n_items), study.ratings.per_item < 2))
    size = min(_BLOCKS, study.n_shared_items)
    blocks = np.argsort(shared_first) % size
    then, now = (side.estimate(side.study.headline_choice.name) for side in sides)
    without = [side.without_each_group(side.study.headline_choice.name, blocks, size) for side in sides]
    return then, jackknife_contrast(then.value - now.value, without[0] - without[1], study.n_shared_items)


def _cause(
    code: str, subject: str, labels: tuple[str, ...], figure: Estimate, gain: Contrast, find: "partial[Mask]"
) -> Cause:
    would_be = {"coefficient": figure.name, "value": figure.value, "low": figure.low, "high": figure.high}
    size = gain.estimate("gain", "Rise in the headline figure", figure.confidence)
    return Cause(code=code, subject=subject, size=size, find=find, facts={"labels": labels, "would_be": would_be})


def _between(pairs: tuple[tuple[str, str], ...], study: Study) -> Mask:
    confusion = Confusion(study.ratings.in_classes)
    return np.asarray(np.any([confusion.items_in(*pair) for pair in pairs], axis=0))


def _along_first_axis(pairs: Floats) -> Ints:
    """The order of correspondence analysis, which recovers a scale from its confusion matrix (Hill, 1974)."""
    totals = pairs.sum(axis=1)
    scale = ratio(1, np.sqrt(totals))
    centred = (pairs - np.outer(totals, totals) / totals.sum()) * scale[:, None] * scale
    order = np.argsort(np.linalg.eigh(centred).eigenvectors[:, -1] * scale, kind="stable")
    # The confusions cannot tell which end is the low one.
    return order if order[0] < order[-1] else order[::-1]


def _neighbours_meet_most(pairs: Floats, *, is_named: bool) -> bool:
    """One blurred boundary also gains from an order, so the confusions must run along the whole of it."""
    totals, places = pairs.sum(axis=1), np.arange(len(pairs))
    by_chance, is_far = np.outer(totals, totals) / totals.sum(), np.abs(places[:, None] - places) > 1
    met, due = pairs.diagonal(1), by_chance.diagonal(1)
    far_rate, near_rate = ratio(pairs[is_far].sum(), by_chance[is_far].sum()), ratio(met.sum(), due.sum())
    if_far, luck = due * far_rate, -ndtri(0.05) * np.sqrt(met + due * far_rate + 1)
    is_broken = met + luck < np.maximum(_NEIGHBOURS_LEAD * if_far, _WEAKEST_LINK * near_rate * due)
    is_shown = met - luck > if_far
    return bool(near_rate >= _NEIGHBOURS_LEAD * far_rate and not is_broken.any() and (is_named or is_shown.all()))
