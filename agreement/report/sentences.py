"""Sentences that the text report and the dashboard both use."""

from agreement.measures.bands import BandsName, bands_named
from agreement.measures.intervals import METHOD_TITLES, IntervalOptions
from agreement.phrases import count, level, listing
from agreement.study import Study


def size_of(study: Study) -> str:
    return (
        f"{count(study.n_ratings, 'rating')} of {count(study.n_items, 'item')} by "
        f"{count(len(study.annotators), 'annotator')}, with {count(len(study.labels), f'{study.scale} label')}."
    )


def left_out(study: Study) -> str:
    reasons = listing(
        (f"{number:,} {reason.replace('_', ' ')}" for reason, number in study.excluded.items()), 20
    )
    return f"Answers left out: {reasons}." if reasons else "No answer was left out."


def method_of(options: IntervalOptions) -> str:
    return (
        f"Intervals are {level(options.confidence)}, by the {METHOD_TITLES[options.method]} over items "
        f"({options.resamples:,} resamples, seed {options.seed})."
    )


def convention(name: BandsName) -> str:
    bands = bands_named(name)
    return f"The {bands.title} bands are a convention, not a test: {bands}."
