"""Dawid and Skene's (1979) model: each annotator has their own chance of each answer, given the true label."""

import numpy as np

from agreement.core.arrays import Floats, Ints, entry_rows, looked_up, ranges, renumbered, sums, tally
from agreement.core.study import Study

# Imaginary items keep a few ratings from making a table extreme: so many for a person's accuracy, and so many
# of each class for each way of getting it wrong.
_PRIOR_FOR_ACCURACY, _PRIOR_PER_MISTAKE = 6.0, 2.0
_MOST_ITERATIONS = 50
_MOST_CELLS, _MOST_ENTRIES_AT_ONCE = 100_000_000, 500_000
_LEAST_CHANCE = 1e-12  # single precision can subtract a hair too much


def is_too_large(study: Study) -> bool:
    labels = int(np.count_nonzero(study.ratings_per_label))
    return max(study.n_items, 4 * min(len(study.annotators) * labels, study.n_ratings)) * labels > _MOST_CELLS


def log_odds(study: Study, iterations: int | None = None) -> tuple[Floats, Floats]:
    """Items by labels in use: the log of each label's odds as fitted, and with the item left out of the fit."""
    used, given = renumbered(study.label_codes)
    tables = _Tables(study.annotator_codes, given, len(used))
    answers = tally(study.item_codes, tables.rows, (study.n_items, len(tables.person))).astype(np.float32)
    truth = (study.votes[:, used].astype(np.float32).toarray() / study.ratings_per_item[:, None]).astype(np.float32)
    # A small study can creep for many rounds before it finds its answer. A large one does not.
    settled = np.clip(study.n_ratings * 1e-9, 1e-5, 1e-3)
    before: Floats = np.zeros(1, np.float32)
    for rounds_left in reversed(range(iterations or _MOST_ITERATIONS)):
        tables.fit(counts := answers.T @ truth)
        odds = answers @ np.log(tables.chances)
        odds += np.log((np.ones(len(truth), np.float32) @ truth + 1) / (len(truth) + len(used)))
        odds -= _row_maxima(odds)[:, None]
        if not rounds_left or (iterations is None and np.abs(counts - before).sum() < settled * study.n_ratings):
            break
        truth, before = np.exp(odds, out=truth), counts
        truth /= (truth @ np.ones(len(used), np.float32))[:, None]
    held_out, (_, labels) = odds.copy(), renumbered(study.votes.indices)
    rivals, items = np.diff(study.votes.indptr)[study.item_codes], entry_rows(study.votes)
    disputed = np.flatnonzero(rivals > 1)
    changes = (
        _without_own_votes(tables, truth, study, labels, part, rivals[part])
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
    tables: _Tables, truth: Floats, study: Study, labels: Ints, ratings: Ints, rivals: Ints
) -> Floats:
    """For each label given to an item, how its log odds change once the tables forget these ratings.

    A mistake seen only once looks like a habit, so a disputed item would confirm whichever label it leans to.
    """
    votes = study.votes
    # An entry for each of these ratings, and each of the `rivals` given to its item.
    rating, entry = np.repeat(ratings, rivals), ranges(votes.indptr[study.item_codes[ratings]], rivals)
    item, row, label = study.item_codes[rating], tables.rows[rating], labels[entry]
    person, answer, own = tables.person[row], tables.answer[row], truth[item, label]

    accuracy = (tables.hits[person] - truth[item, answer]) / (tables.ratings[person] - 1)
    this_mistake = tables.mistakes[answer, label] - own * looked_up(votes, item, study.label_codes[rating])
    any_mistake = tables.mistakes.sum(axis=0)[label] - own * (study.ratings_per_item[item] - votes.data[entry])
    imagined = np.where(answer == label, accuracy, (1 - accuracy) * this_mistake / any_mistake)
    seen = (tables.counts[row, label] - own).clip(0)
    chance = (seen + tables.prior * imagined) / (tables.totals[person, label] - own)
    return sums(entry, np.log(chance.clip(_LEAST_CHANCE) / tables.chances[row, label]), votes.nnz)


def _row_maxima(table: Floats) -> Floats:
    """`max(axis=1)` is slow on short rows."""
    return np.maximum.reduceat(table.ravel(), np.arange(0, table.size, table.shape[1]))
