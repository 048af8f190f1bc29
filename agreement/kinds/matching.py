"""Matches the marks of two answers one to one, for any number of pairs of answers at once."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from threading import RLock

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.core.arrays import Floats, Ints, Mask, chunks, ranges
from agreement.core.caching import cached_property

_MOST_CANDIDATES_AT_ONCE = 2_000_000
# How much two marks overlap, from their numbers. It may be 0 for any that no rule would match.
Overlap = Callable[[Ints, Ints], Floats]
# What matching two marks is worth, from their overlap and whether they have one label. 0 forbids it.
Rule = Callable[[Floats, Mask], Floats]


@dataclass(frozen=True, eq=False)
class MarkTable:
    """The marks of all answers, numbered answer by answer. Each reaches from `low` to `high` along some axis."""

    sizes: Ints
    classes: Ints
    low: Floats
    high: Floats

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def marks_of(self, answers: Ints) -> tuple[Ints, Ints]:
        """For each of their marks: its answer's place in `answers`, and its own number."""
        sizes = self.sizes[answers]
        return np.repeat(np.arange(len(answers)), sizes), ranges(self.starts[answers], sizes)

    def places_among(self, answers: Ints, holders: Ints, marks: Ints) -> Ints:
        """Where these marks stand in the lists that `marks_of` gives."""
        sizes = self.sizes[answers]
        return np.asarray((np.cumsum(sizes) - sizes - self.starts[answers])[holders] + marks)

    def near(self, marks: Ints, answers: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Each mark's place in `marks`, beside every mark of its answer in `answers` that it may overlap."""
        order, lows, reach, band = self._along_the_axis
        begin = reach.searchsorted(answers * band + self.low[marks], "left")
        numbers = (lows.searchsorted(answers * band + self.high[marks], "right") - begin).clip(0)
        for some in chunks(numbers, _MOST_CANDIDATES_AT_ONCE):
            yield np.repeat(np.arange(some.start, some.stop), numbers[some]), order[ranges(begin[some], numbers[some])]

    @cached_property
    def _along_the_axis(self) -> tuple[Ints, Floats, Floats, float]:
        """With each answer in a band of its own: the marks in order, their lows, and the highest high so far."""
        band = 2.0 * float(self.high.max(initial=0) - self.low.min(initial=0)) + 1
        offsets = np.repeat(np.arange(len(self.sizes)), self.sizes) * band
        order = np.argsort(offsets + self.low, kind="stable")
        return order, (offsets + self.low)[order], np.maximum.accumulate((offsets + self.high)[order]), band


@dataclass(frozen=True, eq=False)
class Matches:
    """Each has the place of its `pair` of answers, a mark of either, and their overlap. -1 is no mark."""

    pair: Ints
    left: Ints
    right: Ints
    overlap: Floats

    @classmethod
    def joined(cls, parts: list["Matches"]) -> "Matches":
        return cls(*(np.concatenate(columns) for columns in zip(*(vars(one).values() for one in parts), strict=True)))

    def taken(self, which: Mask | Ints) -> "Matches":
        return Matches(self.pair[which], self.left[which], self.right[which], self.overlap[which])


class Matcher:
    """It remembers each pair of answers, since most figures ask after the same ones."""

    def __init__(self, table: MarkTable, overlap: Overlap, rules: Mapping[str, Rule]) -> None:
        self._table, self._overlap, self._rules = table, overlap, rules
        none = np.arange(0)
        self._known = pd.Index(none)
        self._found = dict.fromkeys(rules, Matches(none, none, none, np.zeros(0)))
        self._numbers = dict.fromkeys(rules, none)
        self._lock = RLock()

    def numbers(self, first: Ints, second: Ints, rule: str) -> Ints:
        """How many matches each pair of answers has."""
        with self._lock:
            places = self._places(first, second)
            return self._numbers[rule][places]

    def matches(self, first: Ints, second: Ints, rule: str) -> Matches:
        with self._lock:
            places = self._places(first, second)
            found, numbers = self._found[rule], self._numbers[rule]
        pair = np.repeat(np.arange(len(places)), numbers[places])
        own = ranges((np.cumsum(numbers) - numbers)[places], numbers[places])
        left, right, is_reversed = found.left[own], found.right[own], (first > second)[pair]
        return Matches(pair, np.where(is_reversed, right, left), np.where(is_reversed, left, right), found.overlap[own])

    def with_the_missed(self, first: Ints, second: Ints, rule: str) -> Matches:
        """Every mark of both answers, with its counterpart or with none."""
        found = self.matches(first, second, rule)
        pair, marks = self._unmatched(first, found.pair, found.left)
        only_left = Matches(pair, marks, np.full(len(pair), -1), np.zeros(len(pair)))
        pair, marks = self._unmatched(second, found.pair, found.right)
        only_right = Matches(pair, np.full(len(pair), -1), marks, np.zeros(len(pair)))
        return Matches.joined([found, only_left, only_right])

    def _unmatched(self, answers: Ints, pair: Ints, matched: Ints) -> tuple[Ints, Ints]:
        holders, marks = self._table.marks_of(answers)
        is_alone = np.ones(len(marks), dtype=bool)
        is_alone[self._table.places_among(answers, pair, matched)] = False
        return holders[is_alone], marks[is_alone]

    def _places(self, first: Ints, second: Ints) -> Ints:
        """A pair is always matched with its lower answer first, so that a tie falls the same way from either side."""
        size = len(self._table.sizes)
        keys = np.minimum(first, second).astype(np.int64) * size + np.maximum(first, second)
        places = self._known.get_indexer(pd.Index(keys))
        if (places >= 0).all():
            return places
        new = pd.Index(keys[places < 0]).unique().sort_values()
        self._learn(*np.divmod(new.to_numpy(), size))
        self._known = self._known.append(new)
        return self._known.get_indexer(pd.Index(keys))

    def _learn(self, first: Ints, second: Ints) -> None:
        table, possible = self._table, self._overlapping(first, second)
        rows = table.places_among(first, possible.pair, possible.left)
        columns = table.places_among(second, possible.pair, possible.right)
        same_label = table.classes[possible.left] == table.classes[possible.right]
        for name, rule in self._rules.items():
            chosen = possible.taken(assigned(rows, columns, rule(possible.overlap, same_label)))
            self._found[name] = Matches.joined([self._found[name], chosen])
            self._numbers[name] = np.append(self._numbers[name], np.bincount(chosen.pair, minlength=len(first)))

    def _overlapping(self, first: Ints, second: Ints) -> Matches:
        """In order of their pairs."""
        holders, marks = self._table.marks_of(first)
        is_itself = (first == second)[holders]
        parts = [Matches(holders, marks, marks, np.ones(len(marks))).taken(is_itself)]
        holders, marks = holders[~is_itself], marks[~is_itself]
        for places, others in self._table.near(marks, second[holders]):
            overlap = self._overlap(marks[places], others)
            parts.append(Matches(holders[places], marks[places], others, overlap).taken(overlap > 0))
        joined = Matches.joined(parts)
        return joined.taken(np.argsort(joined.pair, kind="stable"))


def assigned(rows: Ints, columns: Ints, worth: Floats) -> Mask:
    """The entries of a sparse matrix that are worth most together, with no two in a row or a column."""
    chosen, entries = np.zeros(len(worth), dtype=bool), np.flatnonzero(worth > 0)
    if not len(entries):
        return chosen
    # An entry worth more than its two best rivals together is in every best choice. That settles nearly all.
    rivals = _best_rival(rows[entries], worth[entries]) + _best_rival(columns[entries], worth[entries])
    chosen[entries[worth[entries] > rivals]] = True
    for side in (rows, columns):
        is_taken = np.bincount(side[chosen], minlength=side.max() + 1) > 0
        entries = entries[~is_taken[side[entries]]]
    if len(entries):
        chosen[entries[_hungarian(rows[entries], columns[entries], worth[entries])]] = True
    return chosen


def _best_rival(lines: Ints, worth: Floats) -> Floats:
    """For each entry, the most that another in its line is worth."""
    best, second = np.zeros((2, lines.max() + 1))
    np.maximum.at(best, lines, worth)
    is_best = worth == best[lines]
    is_alone_best = is_best & (np.bincount(lines, is_best)[lines] == 1)
    np.maximum.at(second, lines[~is_alone_best], worth[~is_alone_best])
    return np.asarray(np.where(is_alone_best, second[lines], best[lines]))


def _hungarian(rows: Ints, columns: Ints, worth: Floats) -> Ints:
    """The places of the best entries, worked out for each cluster of entries that are each other's rivals."""
    # These are slow to import, and most studies never need them.
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse.csgraph import connected_components

    (_, rows), (_, columns) = (np.unique(side, return_inverse=True) for side in (rows, columns))
    n_rows, size = rows.max() + 1, rows.max() + columns.max() + 2
    _, cluster_of = connected_components(sparse.coo_array((worth, (rows, n_rows + columns)), (size, size)))
    rows_within, columns_within = (
        pd.Series(own).groupby(own).cumcount().to_numpy()[side]
        for own, side in ((cluster_of[:n_rows], rows), (cluster_of[n_rows:], columns))
    )
    heights, widths = np.bincount(cluster_of[:n_rows]), np.bincount(cluster_of[n_rows:])
    order, sizes = np.argsort(cluster_of[rows], kind="stable"), np.bincount(cluster_of[rows])
    # The last place stands for no entry.
    worth, best = np.append(worth, 0), []
    for entries, height, width in zip(np.split(order, np.cumsum(sizes)[:-1]), heights, widths, strict=True):
        places = np.full((height, width), -1)
        places[rows_within[entries], columns_within[entries]] = entries
        best.append(places[linear_sum_assignment(worth[places], maximize=True)])
    found = np.concatenate(best)
    return np.asarray(found[found >= 0])
