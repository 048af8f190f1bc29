"""Findings about the labels: skew, a weak class, a blurred boundary, a rule that everyone misreads."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import bdtrc, ndtri, pdtrc

from agreement.core.arrays import Ints, entry_rows
from agreement.core.errors import codes_of
from agreement.core.kind import Kind
from agreement.core.phrases import count, displayed, listing, percent, quote, quoted
from agreement.measures.bands import WELL_POSED
from agreement.measures.estimates import Estimator
from agreement.review.analysis import Analysis
from agreement.review.causes.scheme import EASIER_QUESTION
from agreement.review.findings.finding import PER_CHECK_RISK, Finding

_HIGH_RAW, _DOMINANT, _PARADOX_GAP = 0.75, 0.7, 0.3
_FEWEST_SHARED_MISTAKES, _NOTABLE_MISTAKES, _USUAL_MISTAKE = 3, 0.02, 0.15
_FEWEST_DIFFERENCES, _NEAR_PERFECT = 30, 0.8
_FAULTS = {
    "missed": (
        "The commonest difference is whether to mark at all",
        "Say in the guideline what counts, with examples that do not.",
    ),
    "boundary": (
        "The commonest difference is where a mark starts or ends",
        "Write rules for its edges, such as articles in a text, pauses in speech or the hidden parts of an object.",
    ),
    "label": (
        "The commonest difference is which label a mark gets",
        "Sharpen the labels that Confusion shows mixed up.",
    ),
}
_WEAK_CLASS_GAP, _WEAK_CLASS_RISK = 0.1, 0.05
_TWO_BOUNDARIES = 0.75


def prevalence_paradox(analysis: Analysis) -> Iterator[Finding]:
    study, overall, raw = analysis.study, analysis.unweighted, analysis.raw_agreement.value
    if study.kind.has_parts or not (
        raw >= _HIGH_RAW and displayed(overall.value) <= WELL_POSED and raw - overall.value >= _PARADOX_GAP
    ):
        return
    uses = study.ratings.compared_per_label
    label, share = study.labels[uses.argmax()], uses.max() / uses.sum()
    if share >= _DOMINANT:
        yield Finding(
            code="prevalence_paradox",
            title=f"Raw agreement of {percent(raw)} flatters this batch",
            evidence=f"{quote(label)} is {percent(share)} of the ratings compared, so chance alone would give "
            f"{percent(overall.chance)}. That leaves {overall}.",
            action="Judge the batch by its rarer labels: they are where people differ.",
            labels=(label,),
        )


def weak_class(analysis: Analysis) -> Iterator[Finding]:
    overall = analysis.unweighted
    # Among many classes some interval falls short by luck, so its upper arm is stretched for the comparisons made.
    comparisons = max(math.comb(len(analysis.classes), 2), 1)
    stretch = ndtri(_WEAK_CLASS_RISK / comparisons) / ndtri((1 - overall.confidence) / 2)
    weak = [
        result
        for result in analysis.classes
        if displayed(result.estimate.value) < WELL_POSED
        and stretch * (result.estimate.high - result.estimate.value) < overall.value - result.estimate.value
        and result.estimate.value <= overall.value - _WEAK_CLASS_GAP
    ]
    if not weak:
        return
    worst, *others = sorted(weak, key=lambda result: result.estimate.high)
    labels = tuple(result.label for result in (worst, *others))
    rival = f" It is most often mixed up with {quote(worst.confused_with)}." if worst.confused_with else ""
    exact = " on exact matches" if analysis.study.kind.is_ordered else ""
    also = f" Also weak: {quoted(labels[1:])}." if others else ""
    yield Finding(
        code="weak_class",
        title=f"The total hides a weak class, {quote(worst.label)}"
        if analysis.headline.value >= WELL_POSED
        else f"{quote(worst.label)} is a weak class",
        evidence=f"It scores {worst.estimate.with_interval} and was given on {count(worst.items, 'item')}; "
        f"all classes together score {overall.with_interval}{exact}.{rival}{also}",
        action="Sharpen its definition, with examples of what does and does not belong.",
        labels=labels,
    )


def class_boundary(analysis: Analysis, merged_elsewhere: Collection[tuple[str, ...]] = ()) -> Iterator[Finding]:
    study, pairs = analysis.study, analysis.confusion.ranked_pairs
    mix = study.ratings.per_label / max(study.n_ratings, 1)
    if study.kind.has_parts:
        yield from _replacement(analysis, study.kind)
        return
    if not study.kind.has_classes or np.count_nonzero(mix) < 3 or pairs.empty:
        return
    leading = pairs.head(1 if pairs["share"].iloc[0] > 0.5 or study.kind.is_ordered else 2)
    share, names = leading["share"].sum(), leading[["first", "second"]].to_numpy().tolist()
    ones, others = np.array([codes_of(pair, study.labels, "label") for pair in names]).T
    if share <= (0.5, _TWO_BOUNDARIES)[len(leading) - 1] or len({*ones, *others}) < 2 * len(leading):
        return
    # Two common labels hold most disagreements even when mistakes fall at random.
    by_chance = 2 * mix[ones] @ mix[others] / (1 - mix @ mix)
    disputed = int(analysis.disagreements.disputed.sum())
    if bdtrc(round(share * disputed) - 1, disputed, by_chance) > PER_CHECK_RISK / len(pairs):
        return
    items = int(np.any([analysis.confusion.items_in(*pair) for pair in names], axis=0).sum())
    holds = "This one boundary holds" if len(leading) == 1 else "These two boundaries hold"
    is_told = len(leading) == 1 and tuple(names[0]) in merged_elsewhere
    gain = "" if is_told or study.kind.is_ordered else _if_merged(analysis, ones, others)
    yield Finding(
        code="class_boundary",
        title=f"Most disagreement is between {', or between '.join(map(quoted, names))}",
        evidence=f"{holds} {percent(share)} of all disagreements, on {count(items, 'item')}.{gain}",
        action="Write a rule that tells the two apart, or merge them.",
        labels=tuple(label for pair in names for label in pair),
    )


def _replacement(analysis: Analysis, kind: Kind) -> Iterator[Finding]:
    pairs = analysis.confusion.ranked_pairs
    if len(kind.class_labels) < 3 or pairs["disagreements"].sum() < _FEWEST_DIFFERENCES:
        return
    first, second, _, share = pairs.iloc[0]
    if share > 0.5 and second != kind.absent:
        yield Finding(
            code="class_boundary",
            title=f"Most disagreement is between {quote(first)} and {quote(second)}",
            evidence=f"One stands in the other's place in {percent(share)} of all differences.",
            action="Write a rule that tells the two apart, or merge them.",
            labels=(first, second),
        )


def usual_fault(analysis: Analysis) -> Iterator[Finding]:
    faults = analysis.disagreements.fault_counts
    if (total := sum(faults.values())) >= _FEWEST_DIFFERENCES and analysis.headline.value < _NEAR_PERFECT:
        fault = max(faults, key=faults.__getitem__)
        title, action = _FAULTS[fault]
        shares = listing(f"{percent(number / total)} {name}" for name, number in faults.items() if number)
        yield Finding(
            code=f"{fault}_marks",
            title=title,
            evidence=f"Of {count(total, 'difference')} between two annotators: {shares}.",
            action=action,
        )


def shared_mistake(analysis: Analysis) -> Iterator[Finding]:
    gold = analysis.gold
    if gold.obstacle or analysis.study.kind.has_parts or len(gold.all_wrong) < _FEWEST_SHARED_MISTAKES:
        return
    study, rows = gold.study, entry_rows(gold.counts)
    # Independent slips also coincide now and then, at the rate of each kind of slip to the power of the ratings.
    slip = gold.counts.data / gold.counts.sum(axis=1)[rows] * (rows != gold.counts.indices)
    by_chance = sum(
        np.bincount(study.gold_codes[study.ratings.per_item == size], minlength=len(study.labels))[rows] @ slip**size
        for size in np.unique(study.ratings.per_item[study.ratings.per_item > 1])
    )
    kinds = gold.shared_mistakes.groupby(["gold", "label"]).size().sort_values(ascending=False, kind="stable")
    right, given = kinds.index[0]
    is_significant = pdtrc(len(gold.all_wrong) - 1, by_chance) < PER_CHECK_RISK
    # A slip this common is a misreading too, however well its own rate predicts it.
    of_class = np.sum((study.gold_codes == study.labels.index(right)) & (study.ratings.per_item > 1))
    is_usual = kinds.iloc[0] >= max(_FEWEST_SHARED_MISTAKES, _USUAL_MISTAKE * of_class)
    if is_usual or (is_significant and len(gold.all_wrong) >= _NOTABLE_MISTAKES * study.n_shared_items):
        yield Finding(
            code="shared_mistake",
            title=f"Everyone agreed and was wrong on {count(len(gold.all_wrong), 'gold item')}",
            evidence=f"Of {count(study.n_shared_items, 'gold item')} with two or more ratings, {kinds.iloc[0]:,} got "
            f"{quote(given)} from everyone where the gold is {quote(right)}. Agreement figures cannot show this.",
            action="Either the guideline is misread alike by all, or the gold is wrong. Read those items.",
            labels=(right, given),
        )


def _if_merged(analysis: Analysis, ones: Ints, others: Ints) -> str:
    study, codes = analysis.study, np.arange(len(analysis.study.labels))
    codes[others] = ones
    merged = replace(study, ratings=replace(study.ratings, label_codes=codes[study.ratings.label_codes]))
    figure = Estimator(merged, analysis.options).estimate(analysis.choice.class_family)
    were = "they" if len(ones) == 1 else "each pair"
    would_be = f" Were {were} one label, {figure.title} would be {figure.with_interval}. {EASIER_QUESTION}"
    return "" if figure.undefined else would_be
