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


def team_of(study: Study) -> str:
    return "unnamed annotators" if study.ratings.is_anonymous else count(len(study.annotators), "annotator")


def size_of(study: Study) -> str:
    kind, items = study.kind, count(study.n_items, "item")
    if kind.has_parts:
        parts = "ticks" if kind.answers_recur else kind.wording.given
        return (
            f"{count(study.n_ratings, 'answer')} on {items} by {team_of(study)}, "
            f"holding {study.ratings.in_classes.n_ratings:,} {parts} of {count(len(kind.class_labels), 'label')}."
        )
    labels = count(len(study.labels), f"{study.scale} label")
    return f"{count(study.n_ratings, 'rating')} of {items} by {team_of(study)}, with {labels}."


def left_out(study: Study) -> str:
    reasons = listing((f"{number:,} {reason.replace('_', ' ')}" for reason, number in study.excluded.items()), 20)
    return f"Answers left out: {reasons}." if reasons else "No answer was left out."


def method_of(options: IntervalOptions) -> str:
    return (
        f"Intervals are {level(options.confidence)}, by the {METHOD_TITLES[options.method]} over items "
        f"({options.resamples:,} resamples, seed {options.seed})."
    )


def convention(study: Study, name: BandsName) -> str:
    if (target := study.provenance.target) is not None:
        return f"The project's target is {figure(target)}."
    bands = bands_named(name)
    return f"The {bands.title} bands are a convention, not a test: {bands}."


def weakest_class(ranked: Sequence[ClassResult], *, exclusive: bool) -> str:
    """`ranked` holds the classes that have a value, the weakest first."""
    worst, best = ranked[0], ranked[-1]
    if len(ranked) == 2 and exclusive:
        return f"With two labels, each is the mirror of the other: both score {worst.estimate.with_interval}."
    rival = f", most often mixed up with {quote(worst.confused_with)}" if worst.confused_with else ""
    caveat = " Their intervals overlap, so the gap may be luck." if worst.estimate.high >= best.estimate.low else ""
    if displayed(worst.estimate.value) == displayed(best.estimate.value):
        return f"Every class scores {figure(worst.estimate.value)}."
    return (
        f"The weakest class is {quote(worst.label)} at {worst.estimate.with_interval}{rival}. "
        f"The strongest is {quote(best.label)} at {best.estimate.with_interval}.{caveat}"
    )


def worst_confusion(confusion: Confusion) -> str:
    if confusion.ranked_pairs.empty:
        return "There is no disagreement here." if confusion.counts.nnz else "They have no item in common."
    first, second, _, share = confusion.ranked_pairs.iloc[0]
    if len(confusion.ranked_pairs) == 1 and not confusion.ratings.taken_from:
        return f"Every disagreement is between {quote(first)} and {quote(second)}."
    whole = confusion.ratings.taken_from
    if whole and second == whole.kind.absent:
        return f"Most often, one gave {quote(first)} and another nothing: {percent(share)} of the disagreements."
    return f"{quote(first)} and {quote(second)} are mixed up most: {percent(share)} of the disagreements."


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
    if not gold.study.kind.answers_recur:
        name = gold.study.kind.wording.gold_figure
        return f"On {count(accuracy.items, 'gold item')}, the {name[0].lower()}{name[1:]} is {accuracy.with_interval}."
    return (
        f"Of {count(gold.study.n_ratings, 'rating')} on {count(accuracy.items, 'gold item')}, "
        f"{percent(accuracy.value)} are {gold.study.kind.wording.right} "
        f"({level(accuracy.confidence)} interval "
        f"{percent(accuracy.low)} to {percent(accuracy.high)}). {gold.sampled}"
    ).rstrip()


def votes_on(item: ItemVotes) -> str:
    ranked = sorted(item.votes.items(), key=lambda vote: (-len(vote[1]), vote[0]))
    lines = [f"{item.captions[label]}: {_voters(item, people)}" for label, people in ranked]
    return "\n".join([*lines, *some_differences(item.differences)])


def _voters(item: ItemVotes, people: list[str]) -> str:
    return count(len(people), "vote") if item.is_anonymous else listing(natural_order(people), 8)


def some_differences(differences: list[str], most: int = 8) -> list[str]:
    more = len(differences) - most
    if more <= 0:
        return differences
    return [*differences[:most], f"and {count(more, 'more difference')}"]


def sources_of(labels: pd.DataFrame) -> str:
    words = {"single": "from a single rating", "vote": "by vote"}
    parts = (
        f"{number:,} {words.get(str(source), source)}" for source, number in labels["source"].value_counts().items()
    )
    return f"Of {count(len(labels), 'item')}: {listing(parts)}."


def data_card(summary: Summary) -> str:
    """A paragraph for a data card or a paper. It names nobody."""
    study, headline, (fewest, most) = summary.study, summary.headline, summary.study.ratings.size_range
    each = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    parts = [
        f"{team_of(study).capitalize()} gave {count(study.n_ratings, 'rating')} to "
        f"{count(study.n_items, 'item')} ({each} per item), using {study.kind.described()}.",
        *(["This is a filtered part of the batch."] if study.filters else []),
    ]
    parts += [summary.headline_reason] if study.kind.wording.unit else []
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
