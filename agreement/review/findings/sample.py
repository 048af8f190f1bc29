"""Findings about whether there is enough to measure."""

import math
from collections.abc import Iterator

import numpy as np

from agreement.core.phrases import count, figure, level, quote, quoted, span
from agreement.review.analysis import Analysis
from agreement.review.findings.finding import Finding

FEWEST_ITEMS = 30
_WIDEST_USEFUL, _TARGET_WIDTH = 0.3, 0.2
_DOUBLE_LABEL = "Have a second person label at least 100 items, drawn at random, without seeing the first labels."


def doubtful_reading(analysis: Analysis) -> Iterator[Finding]:
    if doubt := analysis.study.provenance.doubt:
        yield Finding(
            code="doubtful_reading",
            title="The file could be read another way",
            evidence=doubt,
            action="Settle how it is read before you rely on any figure.",
        )


def no_overlap(analysis: Analysis) -> Iterator[Finding]:
    study = analysis.study
    if study.n_shared_items:
        return
    cause = "from one annotator" if len(study.annotators) == 1 else "on different items"
    load_the_rest = "If each annotator has a file, load them together. " if len(study.annotators) == 1 else ""
    yield Finding(
        code="no_overlap",
        title="No item was labelled by two people",
        evidence=f"The {count(study.n_ratings, 'rating')} here are all {cause}, so nothing can be compared.",
        action=load_the_rest + _DOUBLE_LABEL,
    )


def single_label(analysis: Analysis) -> Iterator[Finding]:
    study = analysis.study
    used = np.flatnonzero(study.ratings.compared_per_label)
    if len(used) == 1 and study.kind.answers_recur:
        label = study.labels[used[0]]
        yield Finding(
            code="single_label",
            title=f"Everyone gave {quote(label)} every time",
            evidence=f"Raw agreement is 100% on {count(study.n_shared_items, 'item')}, as it is when nobody looks.",
            action="Check that the right column was read, and add items that should get other labels.",
            labels=(label,),
        )


def small_sample(analysis: Analysis) -> Iterator[Finding]:
    headline = analysis.headline
    width = headline.high - headline.low
    if not headline.items or not (headline.items < FEWEST_ITEMS or width > _WIDEST_USEFUL):
        return
    evidence = f"The figure rests on {count(headline.items, 'item')}"
    action = f"Double-label at least {FEWEST_ITEMS} items, and better 100."
    if not headline.undefined:
        evidence += f", and its {level(headline.confidence)} interval runs from {span(headline.low, headline.high)}"
    if width > _TARGET_WIDTH and headline.items >= FEWEST_ITEMS:
        # An interval narrows with the square root of the item count.
        needed = headline.items * (width / _TARGET_WIDTH) ** 2
        rounded = int(round(needed, 1 - int(math.log10(needed))))
        action = f"Roughly {rounded:,} double-labelled items like these would narrow it to ±{_TARGET_WIDTH / 2:.2f}."
    yield Finding(code="small_sample", title="Too few items for a firm figure", evidence=f"{evidence}.", action=action)


def unchecked_annotators(analysis: Analysis) -> Iterator[Finding]:
    study = analysis.study
    unchecked = study.ratings.compared_per_annotator == 0
    if study.n_shared_items and unchecked.any() and not study.ratings.is_anonymous:
        names = tuple(study.annotators[code] for code in np.flatnonzero(unchecked))
        ratings = count(int(study.ratings.per_annotator[unchecked].sum()), "rating")
        yield Finding(
            code="unchecked_annotator",
            title=f"The figure says nothing about {count(len(names), 'annotator')}",
            evidence=f"Nobody else labelled any item that {quoted(names)} did ({ratings}).",
            action="Give some of those items to a second annotator.",
            annotators=names,
        )


def changed_answers(analysis: Analysis) -> Iterator[Finding]:
    if len({figure(estimate.value) for estimate in analysis.headline_by_repeats.values()}) < 2:
        return
    first, latest, rule = (
        analysis.headline_by_repeats["first"],
        analysis.headline_by_repeats["latest"],
        analysis.study.provenance.repeats,
    )
    yield Finding(
        code="changed_answers",
        title="Some annotators changed their answers, and it moves the figure",
        evidence=f"{first.title} is {first.with_interval} on first answers and {latest.with_interval} on the "
        f"latest. The {rule} ones count here.",
        action="If answers were changed after discussion, only the first ones are independent: judge by those.",
    )
