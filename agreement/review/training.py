"""For whoever trains on the labels: each label's share of the votes, and the score that a person reaches."""

from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, entry_rows, ratio, scale_rows, sums
from agreement.core.errors import InputError
from agreement.core.estimate import Estimate
from agreement.core.ratings import Ratings
from agreement.core.study import Study
from agreement.measures.intervals import IntervalOptions
from agreement.measures.proportions import clustered_share

_MOST_CELLS = 100_000_000


def why_no_shares(study: Study) -> str | None:
    if not study.kind.is_picked_from_a_list:
        return "Shares of the votes need answers that are picked from a list of labels."
    if study.n_items * len(study.kind.class_labels) > _MOST_CELLS:
        return f"The items times the labels are over {_MOST_CELLS:,}, the limit for shares. Take a part at a time."
    return None


def with_shares(labels: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The final labels with `content`, and `p_<label>` for each label. The shares of a set's labels need not make 1."""
    study = study.with_every_vote
    if obstacle := why_no_shares(study):
        raise InputError(obstacle)
    ratings, classes = study.ratings, study.kind.class_labels
    shares = scale_rows(ratings.by_class.votes, 1 / ratings.per_item)[:, : len(classes)].toarray()
    content = pd.Series("", labels.index, dtype=str) if study.content is None else study.content
    columns = [f"p_{label}" for label in classes]
    return pd.concat([labels.assign(content=content), pd.DataFrame(shares, columns=columns)], axis=1)


def held_out_accuracy(study: Study, *, confidence: float = 0.95) -> Estimate:
    """How often one annotator gives the label that most of the others gave. It is a reference for a model's score.

    Where the others tie between t labels, matching one of them earns 1/t. Each shared item counts once.

    >>> from agreement import from_counts
    >>> held_out_accuracy(from_counts([[20, 5], [10, 15]])).value
    0.7
    """
    tail, ratings = (1 - IntervalOptions(confidence).confidence) / 2, study.ratings
    base = Estimate(
        name="held_out_accuracy", title="Held-out accuracy", items=ratings.n_shared_items, confidence=confidence
    )
    if study.kind.has_parts or not study.kind.has_classes:
        return replace(base, undefined="It needs one label for each answer, from a list.")
    if not ratings.n_shared_items:
        return replace(base, undefined="It needs items labelled by two or more people.")
    scores = _mean_credits(ratings)[ratings.per_item > 1]
    share = clustered_share(np.zeros(len(scores), dtype=np.int64), scores, np.ones(len(scores)), 1, tail)
    value, low, high = (round(float(part[0]), 12) for part in share)
    return replace(base, value=value, low=low, high=high)


def _mean_credits(ratings: Ratings) -> Floats:
    """Only a label that leads alone can lead without one of its votes, and it then ties with those one behind."""
    votes, rows = ratings.votes, entry_rows(ratings.votes)
    most = np.maximum.reduceat(votes.data, votes.indptr[:-1])
    leading, one_behind = (sums(rows, votes.data == most[rows] - gap) for gap in (0, 1))
    return ratio(most * (leading == 1), (1 + one_behind) * ratings.per_item)
