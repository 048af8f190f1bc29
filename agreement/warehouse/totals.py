"""The ratings of a table in a database, known only by their totals."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Sparse, sums, tally
from agreement.core.caching import cached_property, once
from agreement.core.errors import InputError
from agreement.core.kind import Kind
from agreement.core.period import Period, seconds_at
from agreement.core.ratings import Ratings
from agreement.warehouse.reduction import MEETINGS, PEOPLE, VOTES, Table

_SINGLE_RATINGS = ("item_codes", "annotator_codes", "label_codes")


class Sums:
    """Each table is fetched when it is first asked for."""

    def __init__(self, fetch: Callable[[Table], pd.DataFrame], known: dict[Table, pd.DataFrame] | None = None) -> None:
        self._fetch, self._known = fetch, known or {}

    def __getitem__(self, table: Table) -> pd.DataFrame:
        return once(self._known, table, lambda: self._fetch(table))

    @cached_property
    def annotators(self) -> Ints:
        """The codes of those who have a rating here."""
        return self[PEOPLE]["annotator"].to_numpy()

    def by_place(self, table: Table) -> pd.DataFrame:
        """With the annotators numbered among those who are here."""
        return self[table].assign(annotator=np.searchsorted(self.annotators, self[table]["annotator"]))


class Totals(Ratings):
    """Whatever asks it for single ratings is refused, so a sample can never pass for the whole."""

    sums: Sums
    days: Period

    def __init__(self, kind: Kind, everyone: tuple[str, ...], sums: Sums, days: Period) -> None:
        names = tuple(everyone[code] for code in sums.annotators)
        vars(self).update(kind=kind, n_items=items_in(sums[VOTES]), annotators=names, sums=sums, days=days)

    def __getattr__(self, name: str) -> NoReturn:
        if name in _SINGLE_RATINGS:
            raise InputError("This needs single ratings, and these stay in the database. Export them as a file.")
        raise AttributeError(name)

    @property
    def n_ratings(self) -> int:
        return int(self.per_label.sum())

    @cached_property
    def n_shared_items(self) -> int:
        return items_in(self._shared)

    @property
    def n_disputed(self) -> int:
        return self.n_shared_items - int(self._shared["unanimous"].sum())

    @cached_property
    def per_label(self) -> Ints:
        return self._by_label(self.sums[VOTES], "votes")

    @cached_property
    def compared_per_label(self) -> Ints:
        return self._by_label(self._shared, "votes")

    @property
    def items_per_label(self) -> Ints:
        return self._by_label(self._shared, "number")

    @property
    def pairs_per_label(self) -> Floats:
        shared = self._shared
        return sums(shared["label"].to_numpy(), (shared["votes"] * (shared["size"] - 1)).to_numpy(), len(self.labels))

    @cached_property
    def per_annotator(self) -> Ints:
        return self.sums[PEOPLE]["number"].to_numpy()

    @cached_property
    def compared_per_annotator(self) -> Ints:
        given = self._given[self._given["size"] > 1]
        return sums(given["annotator"].to_numpy(), given["number"].to_numpy(), len(self.annotators)).astype(np.int64)

    @cached_property
    def label_counts(self) -> Sparse:
        people, labels, number = self._given[["annotator", "own", "number"]].to_numpy().T
        return tally(people, labels, (len(self.annotators), len(self.labels)), number)

    @cached_property
    def size_range(self) -> tuple[int, int]:
        sizes = self.sums[VOTES]["size"]
        return (int(sizes.min()), int(sizes.max())) if len(sizes) else (0, 0)

    @cached_property
    def time_range(self) -> tuple[float, float] | None:
        return (seconds_at(self.days.start), seconds_at(self.days.end)) if self.days.start and self.days.end else None

    @cached_property
    def classes(self) -> Ratings:
        """A rating with each label, whose code is that label's class. Only continuous scores share classes."""
        each = np.arange(len(self.labels))
        return Ratings(self.kind, len(each), ("",), each, np.zeros_like(each), each).coarse

    @cached_property
    def to_classes(self) -> Sparse:
        return self.classes.votes

    @cached_property
    def coarse(self) -> Ratings:
        if self.kind.has_classes:
            return self
        coarse = Totals(self.classes.kind, (), _NOTHING, self.days)
        per_label = (self.per_label @ self.to_classes).astype(np.int64)
        vars(coarse).update(
            annotators=self.annotators, per_label=per_label, label_counts=self.label_counts @ self.to_classes
        )
        return coarse

    @property
    def _shared(self) -> pd.DataFrame:
        return self.sums[VOTES][self.sums[VOTES]["size"] > 1]

    @cached_property
    def _given(self) -> pd.DataFrame:
        """Every rating meets its own label once."""
        meetings = self.sums.by_place(MEETINGS)
        return meetings[meetings["own"] == meetings["other"]]

    def _by_label(self, votes: pd.DataFrame, amount: str) -> Ints:
        return sums(votes["label"].to_numpy(), votes[amount].to_numpy(), len(self.labels)).astype(np.int64)


def items_in(votes: pd.DataFrame) -> int:
    """How many items these rows of `VOTES` are on."""
    by_size = votes.groupby("size")["votes"].sum()
    return int((by_size // by_size.index).sum())


def _no_rows(table: Table) -> pd.DataFrame:
    return pd.DataFrame(columns=[*table.keys, *table.sums], dtype=np.int64)


_NOTHING = Sums(_no_rows)
