"""Dawid and Skene's (1979) model: each annotator has their own chance of each answer, given the true label."""

import numpy as np

from agreement.core.arrays import Floats, Ints, entry_rows, looked_up, ranges, renumbered, sums, tally
from agreement.core.ratings import Ratings

# Imaginary items keep a few ratings from making a table extreme: so many for a person's accuracy, and so many
# of each class for each way of getting it wrong.
_PRIOR_FOR_ACCURACY, _PRIOR_PER_MISTAKE = 6.0, 2.0
_MOST_ITERATIONS = 50
_MOST_CELLS, _MOST_ENTRIES_AT_ONCE = 100_000_000, 500_000
_LEAST_CHANCE = 1e-12  # single precision can subtract a hair too much


def is_too_large(ratings: Ratings) -> bool:
    labels = int(np.count_nonzero(ratings.per_label))
    return max(ratings.n_items, 4 * min(len(ratings.annotators) * labels, ratings.n_ratings)) * labels > _MOST_CELLS


def log_odds(ratings: Ratings, iterations: int | None = None) -> tuple[Floats, Floats]:
    """Items by labels in use: the log of each label's odds as fitted, and with the item left out of the fit."""
    used, given = renumbered(ratings.label_codes)
    tables = _Tables(ratings.annotator_codes, given, len(used))
    answers = tally(ratings.item_codes, tables.rows, (ratings.n_items, len(tables.person))).astype(np.float32)
    truth = (ratings.votes[:, used].astype(np.float32).toarray() / ratings.per_item[:, None]).astype(np.float32)
    # A small study can creep for many rounds before it finds its answer. A large one does not.
    settled = np.clip(ratings.n_ratings * 1e-9, 1e-5, 1e-3)
    before: Floats = np.zeros(1, np.float32)
    for rounds_left in reversed(range(iterations or _MOST_ITERATIONS)):
        tables.fit(counts := answers.T @ truth)
        odds = answers @ np.log(tables.chances)
        odds += np.log((np.ones(len(truth), np.float32) @ truth + 1) / (len(truth) + len(used)))
        odds -= _row_maxima(odds)[:, None]
        if not rounds_left or (iterations is None and np.abs(counts - before).sum() < settled * ratings.n_ratings):
            break
        truth, before = np.exp(odds, out=truth), counts
        truth /= (truth @ np.ones(len(used), np.float32))[:, None]
    held_out, (_, labels) = odds.copy(), renumbered(ratings.votes.indices)
    rivals, items = np.diff(ratings.votes.indptr)[ratings.item_codes], entry_rows(ratings.votes)
    disputed = np.flatnonzero(rivals > 1)
    changes = (
        _without_own_votes(tables, truth, ratings, labels, part, rivals[part])
        for part in np.array_split(disputed, rivals.sum() // _MOST_ENTRIES_AT_ONCE + 1)
    )
    held_out[items, labels] += sum(changes)
    return odds, held_out - _row_maxima(held_out)[:, None]


class _Tables:
    """A row for each answer that each annotator gave, and a column for each true label."""

    def __init__(self, annotators: Ints, answers: Ints, size: int) -> None:
        cells, self.rows = renumbered(annotators.astype(np.int64) * size + answers)
        self.person, self.answer = np.divmod(cells, size)
        self.prior = _PRIOR_PER_MISTAKE * max(size - 1, 1)
        self._right = np.arange(len(cells)), self.answer
        self._by_person, self._by_answer = (
            tally(group, np.arange(len(cells)), (group.max() + 1, len(cells))).astype(np.float32)
            for group in (self.person, self.answer)
        )

    def fit(self, counts: Floats) -> None:
        """Imaginary items have the person's accuracy and the team's kind of mistakes."""
        right = np.eye(counts.shape[1], dtype=np.float32)
        team, totals = self._by_answer @ counts + 1 + right * len(right), self._by_person @ counts
        self.counts, self.totals, self.mistakes = counts, totals + self.prior, team * (1 - right)
        self.hits = self._by_person @ counts[self._right] + _PRIOR_FOR_ACCURACY * team.trace() / team.sum()
        self.ratings = totals.sum(axis=1) + _PRIOR_FOR_ACCURACY
        accuracy = (self.hits / self.ratings)[self.person]
        imagined = (self.mistakes / self.mistakes.sum(axis=0).clip(1))[self.answer] * (1 - accuracy[:, None])
        imagined[self._right] = accuracy
        self.chances = ((counts + self.prior * imagined) / self.totals[self.person]).clip(_LEAST_CHANCE)


def _without_own_votes(
    tables: _Tables, truth: Floats, ratings: Ratings, labels: Ints, disputed: Ints, rivals: Ints
) -> Floats:
    """For each label given to an item, how its log odds change once the tables forget these ratings.

    A mistake seen only once looks like a habit, so a disputed item would confirm whichever label it leans to.
    """
    votes = ratings.votes
    # An entry for each of these ratings, and each of the `rivals` given to its item.
    rating, entry = np.repeat(disputed, rivals), ranges(votes.indptr[ratings.item_codes[disputed]], rivals)
    item, row, label = ratings.item_codes[rating], tables.rows[rating], labels[entry]
    person, answer, own = tables.person[row], tables.answer[row], truth[item, label]

    accuracy = (tables.hits[person] - truth[item, answer]) / (tables.ratings[person] - 1)
    this_mistake = tables.mistakes[answer, label] - own * looked_up(votes, item, ratings.label_codes[rating])
    any_mistake = tables.mistakes.sum(axis=0)[label] - own * (ratings.per_item[item] - votes.data[entry])
    imagined = np.where(answer == label, accuracy, (1 - accuracy) * this_mistake / any_mistake)
    seen = (tables.counts[row, label] - own).clip(0)
    chance = (seen + tables.prior * imagined) / (tables.totals[person, label] - own)
    return sums(entry, np.log(chance.clip(_LEAST_CHANCE) / tables.chances[row, label]), votes.nnz)


def _row_maxima(table: Floats) -> Floats:
    """`max(axis=1)` is slow on short rows."""
    return np.maximum.reduceat(table.ravel(), np.arange(0, table.size, table.shape[1]))
