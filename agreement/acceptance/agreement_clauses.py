"""The clauses on agreement, overall and per class."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from agreement.acceptance.clause import Clause, against_floor, lot_size
from agreement.acceptance.terms import Terms, agreed_labels
from agreement.core.estimate import Estimate
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.ingest.values.labels import respelled
from agreement.measures.catalogue import lookup
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions

_DRAWS_IN_THE_TAIL = 100


def bound_options(terms: Terms, seed: int) -> IntervalOptions:
    """Two one-sided bounds at 95% are the ends of a 90% interval."""
    tail = 1 - terms.confidence
    resamples = min(max(2000, round(_DRAWS_IN_THE_TAIL / tail)), 20_000)
    return IntervalOptions(round(1 - 2 * tail, 9), "strict", resamples, seed)


def agreement_clauses(study: Study, terms: Terms, seed: int) -> Iterator[Clause]:
    headline, lot = study.headline_choice, lot_size(study, terms)
    grown = cache(partial(Estimator, study, bound_options(terms, seed)))
    per_class = cache(lambda growth: grown(growth).per_class(headline.class_family))

    if terms.agreement:
        name = terms.agreement.coefficient or headline.name
        clause = _unjudged(name, terms.agreement.at_least)
        clause = _judged(clause, terms, lot, lambda growth: grown(growth).estimate(name))
        if study.n_shared_items and name != headline.name and lookup(name).why_not(study):
            clause = clause.left_open(f"{clause.reason} The terms could name {headline.name}, which fits.")
        yield clause
    if not terms.classes:
        return
    clause = replace(_unjudged(headline.class_family, terms.classes.at_least), name="class")
    if not study.kind.has_classes:
        yield replace(clause, title="Every class").left_open("The labels are continuous scores, with no classes.")
        return
    named = respelled(terms.classes.only or agreed_labels(terms), study.ratings.in_classes.labels)
    for label in named if terms.classes.only else dict.fromkeys([*per_class(1), *named]):
        own = replace(clause, title=f"Class {quote(label)}", label=label)
        if label in per_class(1):
            yield _judged(own, terms, lot, lambda growth, label=label: per_class(growth)[label])  # type: ignore[misc]
        else:
            yield own.left_open("Nobody gave this label, so there is no evidence on it.")


def _unjudged(coefficient: str, floor: float) -> Clause:
    shown = f"{floor:.2f}" if round(floor, 2) == floor else f"{floor:g}"
    title = lookup(coefficient).title
    return Clause(name="agreement", title=title, requirement=f"at least {shown}", coefficient=coefficient, limit=floor)


def _judged(clause: Clause, terms: Terms, lot: int | None, estimate_at: Callable[[float], Estimate]) -> Clause:
    estimate = estimate_at(1)
    clause = replace(clause, value=estimate.value, items=estimate.items)
    if estimate.undefined:
        return replace(clause, figure="undefined").left_open(estimate.undefined)
    return against_floor(
        clause, terms, lambda growth: (estimate_at(growth).low, estimate_at(growth).high), "double-labelled item", lot
    )
