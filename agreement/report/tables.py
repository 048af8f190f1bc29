"""Results laid out as tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Sparse
from agreement.core.estimate import Estimate
from agreement.core.phrases import count
from agreement.core.ratings import Ratings
from agreement.core.study import Study
from agreement.measures.bands import BandsName, band_in
from agreement.measures.catalogue import lookup
from agreement.measures.confusion import shared_item_counts
from agreement.review.gold import Gold

if TYPE_CHECKING:
    from agreement.acceptance.clause import Clause


def coefficient_table(study: Study, estimates: Iterable[Estimate], bands: BandsName) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "coefficient": estimate.title,
            **{name: getattr(estimate, name) for name in ("value", "low", "high")},
            "band": band_in(study, estimate, bands) or "",
            **{name: getattr(estimate, name) for name in ("items", "observed", "chance", "standard_error")},
            "meaning": estimate.undefined or lookup(estimate.name).meaning,
        }
        for estimate in estimates
    )


def clause_table(clauses: Iterable["Clause"]) -> pd.DataFrame:
    return pd.DataFrame(map(vars, clauses)).drop(columns=["figure", "bounds"])


def by_reason(not_applicable: Mapping[str, str]) -> dict[str, list[str]]:
    """The titles of the coefficients that each reason rules out."""
    titles = defaultdict(list)
    for name, reason in not_applicable.items():
        titles[reason].append(lookup(name).title)
    return titles


def label_count_table(ratings: Ratings, most_annotators: int, most_labels: int) -> pd.DataFrame:
    """The busiest annotators by the most used labels, in their usual order. Other labels make one column."""
    counts = ratings.label_counts
    people = _largest(counts.sum(axis=1), most_annotators)
    return mix_table(counts[people], [ratings.annotators[code] for code in people], ratings, most_labels)


def mix_table(counts: Sparse, names: Sequence[str], ratings: Ratings, most_labels: int) -> pd.DataFrame:
    labels = _largest(ratings.per_label, most_labels)
    table = pd.DataFrame(
        counts[:, labels].toarray().astype(np.int64), list(names), [ratings.labels[code] for code in labels]
    )
    if others := int(np.count_nonzero(ratings.per_label)) - len(labels):
        table[f"({count(others, 'other label')})"] = counts.sum(axis=1).astype(np.int64) - table.sum(axis=1)
    return table


def overlap_table(study: Study, most_annotators: int) -> pd.DataFrame:
    """The items shared by each pair of the busiest annotators."""
    people = _largest(np.bincount(study.ratings.annotator_codes), most_annotators)
    names = [study.annotators[code] for code in people]
    part = study.keep_ratings(np.isin(study.ratings.annotator_codes, people))
    return pd.DataFrame(shared_item_counts(part.ratings).toarray(), index=names, columns=names)


def cell_table(cells: Sparse, rows: Sequence[str], columns: Sequence[str], header: Sequence[str]) -> pd.DataFrame:
    """A sparse table of counts with a row for each cell that is not 0, which stays small at any size."""
    entries = cells.sorted_indices().tocoo()
    parts = (pd.Index(rows).take(entries.row), pd.Index(columns).take(entries.col), entries.data.astype(np.int64))
    return pd.DataFrame(dict(zip(header, parts, strict=True)))


def _largest(amounts: Floats | Ints, most: int) -> Ints:
    """The positions of up to `most` amounts above 0, in their own order."""
    ranked = np.argsort(-amounts, kind="stable")[:most]
    return np.sort(ranked[amounts[ranked] > 0])


def gold_by_annotator(gold: Gold) -> pd.DataFrame:
    """By the upper limit, since the lowest figures mostly rest on few items."""
    return gold.per_annotator.sort_values(["high", "annotator"]).reset_index()


def most_informative(team: pd.DataFrame, most: int) -> pd.DataFrame:
    """Of a crowd, the flagged and then the busiest, in the order given: the lowest figures mostly rest on few items."""
    ranked = team.assign(flagged=team["flags"] != "").sort_values(["flagged", "items"], ascending=False, kind="stable")
    return team[team.index.isin(ranked.index[:most])]
