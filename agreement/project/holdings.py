"""All that a project's exports hold, and which of it stands where they differ."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask
from agreement.core.caching import cached_property, once
from agreement.core.period import seconds_at
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.labels import label_key, spelling_key, whole_number
from agreement.project.exports import SavedExport
from agreement.project.incoming import ITEM_ID, NO_TIME, Conventions, Incoming, are_ratings
from agreement.project.pool import Pool, combinations, packed, unpacked


@dataclass(frozen=True, eq=False)
class Standing:
    """The rows of the pool of answers that stand, each with the place of the export that it is from, and its time."""

    rows: Ints
    places: Ints
    times: Floats
    # How many of them are dated by an export; and how many ratings were once given another answer.
    dated_by_export: int
    changed: int


@dataclass(frozen=True, eq=False)
class Holdings:
    """The exports are in order of time. `edition` changes whenever one is added or removed."""

    exports: tuple[SavedExport, ...] = ()
    answers: Pool = field(default_factory=Pool)
    items: Pool = field(default_factory=Pool)
    edition: int = 0
    _keys: dict[tuple[str, ...], Ints] = field(default_factory=dict, init=False)

    @property
    def questions(self) -> list[str]:
        return list(self.answers.distinct("question")) if self.exports else []

    @property
    def content_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for one in self.exports for name in one.facts.content_columns))

    @property
    def conventions(self) -> Conventions:
        if not self.exports:
            return Conventions()
        orders = {one.facts.day_first for one in self.exports} - {None}
        return Conventions(
            questions=self.questions,
            ids=self.items.distinct(ITEM_ID),
            content_columns=self.content_columns,
            day_first=orders.pop() if len(orders) == 1 else None,
        )

    def adding(self, new: Incoming) -> "Holdings":
        answers, own_answers = self.answers.extended(new.answers)
        items, own_items = self.items.extended(new.items)
        export = replace(new.export, answers=packed(own_answers), items=packed(own_items))
        exports = sorted([*self.exports, export], key=lambda one: one.place_in_time)
        return Holdings(tuple(exports), answers, items, self.edition)

    def only(self, ids: Collection[str]) -> "Holdings":
        """With these exports, and no trace of the others."""
        exports = [one for one in self.exports if one.id in ids]
        if not exports:
            return Holdings(edition=self.edition)
        answers, own_answers = _narrowed(self.answers, [one.answers for one in exports])
        items, own_items = _narrowed(self.items, [one.items for one in exports])
        known = {name for one in exports for name in one.facts.columns}
        items = Pool({name: column for name, column in items.columns.items() if name == ITEM_ID or name in known})
        exports = [
            replace(one, answers=own_answers[place], items=own_items[place]) for place, one in enumerate(exports)
        ]
        return Holdings(tuple(exports), answers, items, self.edition)

    def rows_of(self, export: SavedExport) -> Mask:
        return unpacked(export.answers, len(self.answers))

    def keys(self, options: ReadOptions) -> Ints:
        """For each row, the rating that it is a version of. Unnamed votes on an item are replaced all together."""
        people = list(map(person_key(options), self.answers.distinct("annotator")))
        return once(self._keys, tuple(people), lambda: self._keyed(people))

    def _keyed(self, people: list[str]) -> Ints:
        columns = [self.answers.codes("question"), self.answers.codes("item")]
        if self.exports[0].facts.names_annotators:
            columns.append(self._recoded("annotator", people))
        return combinations(columns)

    def are_ratings(self, options: ReadOptions) -> Mask:
        return are_ratings(self.answers, with_blanks=options.blank_label is not None)

    def are_gaps(self, options: ReadOptions) -> Mask:
        """The rows that only say that there is no answer here. A row whose label was emptied is not one."""
        return np.asarray(self.answers.values("is_gap").astype(bool) & ~self.are_ratings(options))

    def last_turns(self, keys: Ints, rows: Mask) -> Mask:
        """`rows` without the answers that the same person went on to replace within one export."""
        turns = self.answers.values("turn")
        return np.asarray(rows & (turns == _largest(keys, turns * rows)[keys])) if turns.any() else rows

    def says_the_same(self, keys: Ints, rows: Mask, others: Mask) -> Mask:
        """Which of `rows` give a rating the answer that one of `others` gives it, whatever the spelling."""
        same, in_doubt = rows & others, rows & ~others
        # Nearly all rows are their own match or have none, so only the rest are compared.
        in_doubt &= among(keys, others)
        if in_doubt.any():
            compared = np.flatnonzero(in_doubt | (others & among(keys, in_doubt)))
            answers = self._recoded("answer", list(map(label_key, self.answers.distinct("answer"))))
            columns = (keys, answers, self.answers.codes("left_out"))
            versions = combinations([column[compared] for column in columns])
            same[compared] |= in_doubt[compared] & among(versions, others[compared])
        return np.asarray(same)

    def standing(self, options: ReadOptions) -> Standing:
        """Each rating is as the latest export that has it says. A gap there does not replace an answer."""
        keys, is_rating, (_, last) = self.keys(options), self.are_ratings(options), self._first_and_last
        is_answer = ~self.are_gaps(options)
        has_answer = among(keys, is_answer)
        is_candidate = is_answer | ~has_answer
        stands = is_candidate & (last == _largest(keys, np.where(is_candidate, last, -1))[keys])
        if options.repeats == "first":
            stands |= is_rating & self._are_earlier_than(keys, stands)
        rows = np.flatnonzero(stands)
        rows = rows[np.argsort(self.answers.values("turn")[rows], kind="stable")]
        times, is_undated = self._times(keys, rows, is_rating)
        return Standing(rows, last[rows], times, int((is_undated & is_rating[rows]).sum()), self._changed(keys, rows))

    def _are_earlier_than(self, keys: Ints, rows: Mask) -> Mask:
        """The versions that were given before all those of their rating in `rows`, by their own times."""
        times = self.answers.values("time").astype(np.float64)
        return np.asarray((times != NO_TIME) & (times < _smallest(keys, np.where(rows, times, np.inf))[keys]))

    def _times(self, keys: Ints, rows: Ints, is_rating: Mask) -> tuple[Floats, Mask]:
        """With a mask of those that have only the date of the first export that held the rating."""
        own, (first, _) = self.answers.values("time").astype(np.float64), self._first_and_last
        # A copy that was saved from a spreadsheet may have lost the times that an earlier export gave.
        times = np.where(own[rows] == NO_TIME, _largest(keys, own)[keys[rows]], own[rows])
        is_undated = times == NO_TIME
        is_dating = is_rating | ~among(keys, is_rating)
        earliest = _smallest(keys, np.where(is_dating, first, len(self.exports)))
        export_times = np.array([seconds_at(one.date) for one in self.exports])
        times[is_undated] = export_times[earliest[keys[rows][is_undated]]]
        return times, is_undated

    def latest_filled(self, name: str, keys: Ints, rows: Ints) -> Ints:
        """`rows`, but where one is blank in this column, the latest version of its rating that is not."""
        is_filled, (_, last) = ~self.answers.holds(name, [""]), self._first_and_last
        versions = np.flatnonzero(is_filled)
        versions = versions[np.argsort(last[versions], kind="stable")]
        latest = np.full(keys.max() + 1, -1)
        np.maximum.at(latest, keys[versions], np.arange(len(versions)))
        chosen = latest[keys[rows]]
        return np.where(is_filled[rows] | (chosen < 0), rows, versions[chosen])

    def _changed(self, keys: Ints, rows: Ints) -> int:
        stands = np.zeros(len(keys), dtype=bool)
        stands[rows] = True
        is_replaced = are_ratings(self.answers) & ~stands
        return len(np.unique(keys[is_replaced & ~self.says_the_same(keys, is_replaced, stands)]))

    @cached_property
    def item_fields(self) -> pd.DataFrame:
        """By id, what the latest export says of each item. Where that is blank, an earlier one fills it in."""
        _, last = _first_and_last([one.items for one in self.exports], len(self.items))
        return self._fields_by(np.argsort(last, kind="stable"))

    @cached_property
    def first_item_fields(self) -> pd.DataFrame:
        """The same by the earliest export."""
        first, _ = _first_and_last([one.items for one in self.exports], len(self.items))
        return self._fields_by(np.argsort(-first, kind="stable"))

    def _fields_by(self, order: Ints) -> pd.DataFrame:
        """Of an item's rows, the last in this order counts."""
        ids, size, fields = self.items.codes(ITEM_ID), len(self.items.distinct(ITEM_ID)), {}
        for name in self.items.columns:
            is_filled = ~self.items.holds(name, [""])
            chosen = np.zeros(size, dtype=np.int64)
            np.maximum.at(chosen, ids[order], np.arange(len(order)) + len(order) * is_filled[order])
            fields[name] = self.items.texts([name], order[chosen % len(order)])[name]
        return pd.DataFrame(fields).set_index(ITEM_ID).rename_axis(None)

    @cached_property
    def _first_and_last(self) -> tuple[Ints, Ints]:
        return _first_and_last([one.answers for one in self.exports], len(self.answers))

    def _recoded(self, name: str, keys: list[str]) -> Ints:
        """A column's codes, shared by the distinct texts that have the same one of `keys`."""
        codes, _ = pd.factorize(np.array(keys, dtype=object))
        return np.asarray(codes[self.answers.codes(name)])


def person_key(options: ReadOptions) -> Callable[[str], str]:
    """It is the same for one person, however their name is spelled or was renamed."""
    key = spelling_key if options.merge_spellings else whole_number
    renames = {key(old): key(new) for old, new in (options.rename_annotators or {}).items() if new.strip()}
    return lambda name: renames.get(key(name), key(name))


def among(keys: Ints, rows: Mask) -> Mask:
    """For each row, whether one of `rows` has its key."""
    is_held = np.zeros(len(keys), dtype=bool)
    is_held[keys[rows]] = True
    return is_held[keys]


def _first_and_last(memberships: list[bytes], size: int) -> tuple[Ints, Ints]:
    """For each row, the places of the first and the last export that hold it."""
    first, last = np.full(size, -1, dtype=np.int32), np.full(size, -1, dtype=np.int32)
    for place, membership in enumerate(memberships):
        held = unpacked(membership, size)
        np.putmask(first, held & (last < 0), place)
        np.putmask(last, held, place)
    return first, last


def _largest(keys: Ints, values: Ints | Floats) -> Ints:
    largest = np.full(keys.max() + 1, values.min())
    np.maximum.at(largest, keys, values)
    return largest


def _smallest(keys: Ints, values: Ints | Floats) -> Ints:
    return -_largest(keys, -values)


def _narrowed(pool: Pool, memberships: list[bytes]) -> tuple[Pool, list[bytes]]:
    is_held = _first_and_last(memberships, len(pool))[1] >= 0
    return pool.kept(is_held), [packed(unpacked(one, len(pool))[is_held]) for one in memberships]
