"""Results put into sentences, for the reports and the dashboard."""

from collections.abc import Sequence

from agreement.measures.bands import BandsName, bands_named
from agreement.measures.classes import ClassResult
from agreement.measures.confusion import Confusion
from agreement.measures.intervals import METHOD_TITLES, IntervalOptions
from agreement.phrases import count, displayed, figure, level, listing, percent, quote
from agreement.study import Study


def size_of(study: Study) -> str:
    return (
        f"{count(study.n_ratings, 'rating')} of {count(study.n_items, 'item')} by "
        f"{count(len(study.annotators), 'annotator')}, with {count(len(study.labels), f'{study.scale} label')}."
    )


def left_out(study: Study) -> str:
    reasons = listing((f"{number:,} {reason.replace('_', ' ')}" for reason, number in study.excluded.items()), 20)
    return f"Answers left out: {reasons}." if reasons else "No answer was left out."


def method_of(options: IntervalOptions) -> str:
    return (
        f"Intervals are {level(options.confidence)}, by the {METHOD_TITLES[options.method]} over items "
        f"({options.resamples:,} resamples, seed {options.seed})."
    )


def convention(name: BandsName) -> str:
    bands = bands_named(name)
    return f"The {bands.title} bands are a convention, not a test: {bands}."


def weakest_class(ranked: Sequence[ClassResult]) -> str:
    """`ranked` holds the classes that have a value, the weakest first."""
    worst, best = ranked[0], ranked[-1]
    if len(ranked) == 2:
        return f"With two labels, each is the mirror of the other: both score {worst.estimate.with_interval}."
    rival = f", most often mixed up with {quote(worst.confused_with)}" if worst.confused_with else ""
    luck = " Their intervals overlap, so the gap may be luck." if worst.estimate.high >= best.estimate.low else ""
    if displayed(worst.estimate.value) == displayed(best.estimate.value):
        return f"Every class scores {figure(worst.estimate.value)}."
    return (
        f"The weakest class is {quote(worst.label)} at {worst.estimate.with_interval}{rival}. "
        f"The strongest is {quote(best.label)} at {best.estimate.with_interval}.{luck}"
    )


def worst_confusion(confusion: Confusion) -> str:
    if confusion.ranked_pairs.empty:
        return "There is no disagreement here." if confusion.counts.nnz else "They have no item in common."
    first, second, _, share = confusion.ranked_pairs.iloc[0]
    return f"{quote(first)} and {quote(second)} are mixed up most: {percent(share)} of the disagreements."


def cell_of(confusion: Confusion, row: str, column: str, items: int) -> str:
    first = quote(confusion.first) if confusion.first else "one annotator"
    second = quote(confusion.second) if confusion.second else "another"
    return f"{count(items, 'item')} where {first} gave {quote(row)} and {second} gave {quote(column)}"
