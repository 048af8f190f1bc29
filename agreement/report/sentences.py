"""Results put into sentences, for the reports and the dashboard."""

from collections.abc import Mapping, Sequence

import pandas as pd

from agreement.core.phrases import count, displayed, figure, level, listing, percent, quote, quoted
from agreement.core.study import Study
from agreement.ingest.values.labels import natural_order
from agreement.measures.bands import BandsName, bands_named
from agreement.measures.classes import ClassResult
from agreement.measures.confusion import Confusion
from agreement.measures.intervals import METHOD_TITLES, IntervalOptions
from agreement.review.advice import SAMPLING_STATEMENTS
from agreement.review.disagreements import ItemVotes
from agreement.review.gold import Gold
from agreement.review.summary import Summary


def size_of(study: Study) -> str:
    if study.kind:
        parts = study.regions.plural if study.regions else "ticks"
        return (
            f"{count(study.n_ratings, 'answer')} on {count(study.n_items, 'item')} by "
            f"{count(len(study.annotators), 'annotator')}, holding {study.in_classes.n_ratings:,} {parts} of "
            f"{count(len(study.kind.classes) - 1, 'label')}."
        )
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


def weakest_class(ranked: Sequence[ClassResult], *, exclusive: bool) -> str:
    """`ranked` holds the classes that have a value, the weakest first."""
    worst, best = ranked[0], ranked[-1]
    if len(ranked) == 2 and exclusive:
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
    if len(confusion.ranked_pairs) == 1 and not confusion.study.taken_from:
        return f"Every disagreement is between {quote(first)} and {quote(second)}."
    whole = confusion.study.taken_from
    if whole and whole.kind and second == whole.kind.absent:
        return f"Most often, one gave {quote(first)} and another nothing: {percent(share)} of the disagreements."
    return f"{quote(first)} and {quote(second)} are mixed up most: {percent(share)} of the disagreements."


def cells_of(study: Study) -> str:
    """What a confusion matrix counts, for sets, spans and boxes."""
    if study.regions:
        how = "overlap" if study.scale == "spans" else "match on place"
        return (
            f"Cells count pairs of {study.regions.plural} that {how}, "
            f"and under {quote(study.regions.absent)} those without a counterpart."
        )
    return (
        "Off the diagonal, cells count pairs of answers in which one label stands where the other answer has the other."
    )


def cell_of(confusion: Confusion, row: str, column: str, items: int) -> str:
    first = quote(confusion.first) if confusion.first else "one annotator"
    second = quote(confusion.second) if confusion.second else "another"
    return f"{count(items, 'item')} where {first} gave {quote(row)} and {second} gave {quote(column)}"


def who_stands_out(study: Study, flags: Mapping[str, Sequence[str]]) -> str:
    if flags:
        verb = "stands" if len(flags) == 1 else "stand"
        team = count(len(study.annotators), "annotator")
        return f"Of {team}, {len(flags):,} {verb} out by more than chance: {quoted(flags)}."
    if len(study.annotators) == 2:
        return "Each of two annotators is measured against the other, so it takes a third, or gold, to tell who is off."
    return (
        f"None of the {len(study.annotators):,} annotators stands out by more than chance. Someone always comes last, "
        "and a fault can go unseen in someone with few shared items."
    )


def against_gold(gold: Gold) -> str:
    accuracy = gold.accuracy
    if gold.study.regions:
        return f"On {count(accuracy.items, 'gold item')}, the mean F1 is {accuracy.with_interval}."
    return (
        f"Of {count(gold.study.n_ratings, 'rating')} on {count(accuracy.items, 'gold item')}, "
        f"{percent(accuracy.value)} are {'wholly ' * bool(gold.study.kind)}right "
        f"({level(accuracy.confidence)} interval "
        f"{percent(accuracy.low)} to {percent(accuracy.high)})."
    )


def votes_on(item: ItemVotes) -> str:
    ranked = sorted(item.votes.items(), key=lambda vote: (-len(vote[1]), vote[0]))
    lines = [f"{item.captions[label]}: {listing(natural_order(people), 8)}" for label, people in ranked]
    return "\n".join([*lines, *some_differences(item)])


def some_differences(item: ItemVotes, most: int = 8) -> list[str]:
    more = len(item.differences) - most
    return [*item.differences[:most], *[f"and {count(more, 'more difference')}"] * (more > 0)]


def sources_of(labels: pd.DataFrame) -> str:
    words = {"single": "from a single rating", "vote": "by vote"}
    parts = (
        f"{number:,} {words.get(str(source), source)}" for source, number in labels["source"].value_counts().items()
    )
    return f"Of {count(len(labels), 'item')}: {listing(parts)}."


def data_card(summary: Summary) -> str:
    """A paragraph for a data card or a paper. It names nobody."""
    study, headline, sizes = summary.study, summary.headline, summary.study.ratings_per_item
    each = f"{sizes.min():,}" if study.is_balanced else f"{sizes.min():,} to {sizes.max():,}"
    scale = "a continuous scale" if study.is_continuous else count(len(study.labels), f"{study.scale} label")
    if study.kind:
        scale = (
            f"{study.regions.plural if study.regions else 'sets'} with {count(len(study.kind.classes) - 1, 'label')}"
        )
    parts = [
        f"{count(len(study.annotators), 'annotator')} gave {count(study.n_ratings, 'rating')} to "
        f"{count(study.n_items, 'item')} ({each} per item), using {scale}.",
        *(["This is a filtered part of the batch."] if study.filters else []),
    ]
    parts += [summary.headline_reason] if study.kind else []
    if headline.undefined:
        parts.append(f"Agreement could not be measured. {headline.undefined}")
    else:
        raw = summary.analysis.raw_agreement
        parts.append(
            f"On the {count(headline.items, 'item')} with two or more ratings, {headline.title} was "
            f"{figure(headline.value)} ({headline.interval}; {METHOD_TITLES[summary.interval.method]}, "
            f"{summary.interval.resamples:,} resamples)"
            + ("." if raw.undefined else f", and raw agreement {percent(raw.value)}.")
        )
    if common := sorted(summary.classes, key=lambda one: -one.prevalence):
        parts.append(f"The label mix was {listing(f'{quote(one.label)} {percent(one.prevalence)}' for one in common)}.")
    measured = sorted(
        (one for one in summary.classes if not one.estimate.undefined), key=lambda one: one.estimate.value
    )
    if len(measured) > 2:
        lowest, highest = (
            f"{figure(one.estimate.value)} for {quote(one.label)}" for one in (measured[0], measured[-1])
        )
        parts.append(f"Agreement on single labels ran from {lowest} to {highest}.")
    parts += [against_gold(summary.analysis.graded)] if summary.analysis.graded else []
    parts += [SAMPLING_STATEMENTS[study.sampling]] if study.sampling != "unknown" else []
    return " ".join([*parts, *([left_out(study)] if study.excluded else [])])
