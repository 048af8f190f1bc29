"""The clauses that are settled by counting: size, overlap, labels and their mix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.acceptance.clause import Clause
from agreement.acceptance.terms import DeliveryTerms, DistributionTerms, Terms
from agreement.core.phrases import beside, count, level, listing, quote, quoted
from agreement.core.study import Study
from agreement.ingest.values.labels import respelled
from agreement.measures.proportions import exact_bounds


def delivery_clauses(study: Study, terms: DeliveryTerms) -> Iterator[Clause]:
    size = study.n_items
    if terms.items is not None:
        short = terms.items - size
        yield Clause(
            name="items",
            title="Items delivered",
            requirement=f"at least {terms.items:,}",
            outcome="fail" if short > 0 else "pass",
            reason=f"It is {count(short, 'labelled item')} short." if short > 0 else "Enough items have a label.",
            figure=f"{size:,}",
            limit=terms.items,
            value=size,
            items=size,
        )
    if (floor := terms.overlap_at_least) is not None:
        overlap = study.n_shared_items / size
        yield Clause(
            name="overlap",
            title="Overlap",
            requirement=f"at least {level(floor)}",
            outcome="pass" if overlap >= floor else "fail",
            reason=f"Two or more people labelled {study.n_shared_items:,} of {count(size, 'item')}.",
            figure=beside(overlap, floor, share=True),
            limit=floor,
            value=overlap,
            items=size,
        )
    if terms.labels is not None:
        strays = stray_labels(study, terms.labels)
        found = listing(f"{quote(str(label))} ({number:,})" for label, number in strays.items())
        yield Clause(
            name="labels",
            title="Labels",
            requirement=f"only {quoted(terms.labels)}",
            outcome="fail" if found else "pass",
            reason=f"Not in the terms: {found}." if found else "Every rating has an agreed label.",
            figure=f"{count(int(strays.sum()), 'rating')} outside",
            limit=0,
            value=int(strays.sum()),
            items=size,
        )


def stray_labels(study: Study, allowed: Sequence[str]) -> "pd.Series[int]":
    """How often each label that is not allowed was given, the commonest first."""
    classes = study.ratings.by_class
    agreed = respelled([*allowed, *([study.kind.absent] if study.kind.absent else [])], classes.labels)
    uses = pd.Series(classes.per_label, classes.labels).drop(agreed, errors="ignore")
    return uses[uses > 0].sort_values(ascending=False, kind="stable")


def label_mix(study: Study, terms: Terms) -> pd.DataFrame:
    """By label: its ratings, its share of the items and of the shared items, and the share in the terms.

    Each item weighs the same, so that a heavily re-labelled part does not tilt the mix.
    """
    shared, classes = study.ratings.per_item > 1, study.ratings.in_classes
    weights = 1 / classes.per_item[classes.item_codes]
    mix = pd.DataFrame({"ratings": classes.per_label}, index=pd.Index(classes.labels, name="label"))
    for name, counted in (("share", weights), ("share_of_shared", weights * shared[classes.item_codes])):
        totals = np.bincount(classes.label_codes, counted, len(classes.labels))
        mix[name] = (totals / (totals.sum() or np.nan)).round(12)
    if not terms.distribution:
        return mix.assign(expected=np.nan)
    shares = terms.distribution.shares
    expected = pd.Series(list(shares.values()), respelled(shares, classes.labels)).groupby(level=0, sort=False).sum()
    mix = mix.reindex(mix.index.union(expected.index, sort=False).rename("label"), fill_value=0)
    return mix.assign(expected=expected.reindex(mix.index, fill_value=0))


def distribution_clause(study: Study, mix: pd.DataFrame, terms: DistributionTerms) -> Clause:
    """It never fails a delivery, since the vendor does not choose what the items hold."""
    gaps = (mix["share"] - mix["expected"]).abs().round(10)
    worst = str(gaps.idxmax())
    clause = Clause(
        name="distribution",
        title="Label mix",
        requirement=f"within {terms.tolerance * 100:g} points",
        figure=f"{beside(gaps[worst], terms.tolerance, share=True).rstrip('%')} points off",
        limit=terms.tolerance,
        value=float(gaps[worst]),
        items=study.n_items,
    )

    def departure(label: str, column: str, among: str) -> str:
        found, expected = mix[column][label], mix["expected"][label]
        return f"{quote(label)} is {found:.1%} of {among}, where the terms expect {level(expected)}."

    if gaps[worst] > terms.tolerance:
        return clause.left_open(departure(worst, "share", "the delivery"))
    # Kappa rests on the shared items alone. They are a sample, so their mix is allowed its luck.
    shared = study.n_shared_items
    low, high = exact_bounds(mix["share_of_shared"].fillna(0) * shared, shared, 0.005 / len(mix))
    excess = np.maximum(low - mix["expected"], mix["expected"] - high)
    if excess.max() > terms.tolerance + 1e-9:
        reason = departure(mix.index[excess.argmax()], "share_of_shared", "the double-labelled items")
        return clause.left_open(f"{reason} They are not a random part of the delivery.")
    return replace(clause, outcome="pass", reason=f"The furthest: {departure(worst, 'share', 'the delivery')}")
