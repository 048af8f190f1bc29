"""Dawid and Skene's (1979) model: each annotator has their own chance of each answer, given the true label."""

import numpy as np

from agreement.arrays import Floats, ratio, renumbered, tally
from agreement.study import Study

# An annotator's table starts from this many imaginary items of each class, so that few ratings cannot make it extreme.
_PRIOR_ITEMS = 2.0
_MOST_ITERATIONS = 50
_MOST_CELLS = 100_000_000


def is_too_large(study: Study) -> bool:
    labels = int(np.count_nonzero(study.ratings_per_label))
    return max(study.n_items * labels, 4 * len(study.annotators) * labels**2) > _MOST_CELLS


def log_odds(study: Study, iterations: int | None = None) -> Floats:
    """Items by labels in use: the log of each label's odds against the item's likeliest."""
    used, given = renumbered(study.label_codes)
    size, people = len(used), len(study.annotators)
    cells = study.annotator_codes.astype(np.int64) * size + given
    answers = tally(study.item_codes, cells, (study.n_items, people * size)).astype(np.float32)
    truth = (study.votes[:, used].astype(np.float32).toarray() / study.ratings_per_item[:, None]).astype(np.float32)
    # A small study can creep for many rounds before it finds its answer. A large one does not.
    settled = np.clip(study.n_ratings * 1e-9, 1e-5, 1e-3)
    before: Floats = np.zeros(1)
    for _ in range(iterations or _MOST_ITERATIONS):
        counts = (answers.T @ truth).reshape(people, size, size).astype(np.float64)
        mix = (np.ones(len(truth), np.float32) @ truth + 1) / (len(truth) + size)
        odds = answers @ np.log(_chances(counts)).reshape(-1, size).astype(np.float32)
        odds += np.log(mix)
        odds -= _row_maxima(odds)[:, None]
        if iterations is None and np.abs(counts - before).sum() < settled * study.n_ratings:
            break
        truth, before = np.exp(odds, out=truth), counts
        truth /= (truth @ np.ones(size, np.float32))[:, None]
    return np.asarray(odds)


def _chances(counts: Floats) -> Floats:
    """By annotator, answer and truth. Imaginary items have the person's accuracy and the team's kind of mistakes."""
    right = np.eye(counts.shape[1])
    team = counts.sum(axis=0) + 1 / len(right) + right
    hits, ratings = np.einsum("akk->a", counts), counts.sum(axis=(1, 2))
    accuracy = ((hits + _PRIOR_ITEMS * team.trace() / team.sum()) / (ratings + _PRIOR_ITEMS))[:, None, None]
    mistakes = ratio(team * (1 - right), (team * (1 - right)).sum(axis=0))
    smoothed = counts + _PRIOR_ITEMS * (accuracy * right + (1 - accuracy) * mistakes)
    return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))


def _row_maxima(table: Floats) -> Floats:
    """`max(axis=1)` is slow on short rows."""
    return np.maximum.reduceat(table.ravel(), np.arange(0, table.size, table.shape[1]))
