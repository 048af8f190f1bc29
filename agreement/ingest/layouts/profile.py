"""What is known of a table's columns. Each fact is worked out once, and from a sample where that will do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats
from agreement.core.caching import cached_property, once
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import Values
from agreement.ingest.values.labels import as_number, is_number

_Result = TypeVar("_Result")
_SAMPLED_ROWS, _SAMPLED_CELLS = 2000, 60_000
_STATISTICS: dict[str, Any] = {"max": np.fmax.reduce, "min": np.fmin.reduce, "sum": np.nansum, "total": np.nansum}


class Column:
    def __init__(self, cells: "pd.Series[str]") -> None:
        self.cells = cells

    @cached_property
    def values(self) -> Values:
        return Values(self.cells)

    @cached_property
    def distinct(self) -> int:
        """This one takes the whole column."""
        return self.cells.nunique()

    @cached_property
    def hardly_repeats(self) -> bool:
        head = self.cells.head(_SAMPLED_ROWS)
        return 2 * head.nunique() >= len(head) and self.distinct >= 0.9 * len(self.cells)

    @cached_property
    def counts_up(self) -> bool:
        """As the numbers of the rows do."""
        numbers = self.values.numbers
        return len(numbers) >= max(5, min(len(self.cells), _SAMPLED_ROWS)) and bool((np.diff(numbers) > 0).all())

    @cached_property
    def numbers(self) -> Floats:
        """Of the first rows. NaN for a cell that holds none."""
        cells = self.cells.array[:_SAMPLED_ROWS].tolist()
        known = {cell: as_number(cell) if is_number(cell) else np.nan for cell in set(cells)}
        return np.array([known[cell] for cell in cells])


class Columns:
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.names: list[str] = list(frame.columns)
        self._positions = {name: position for position, name in enumerate(self.names)}
        self._columns: dict[str, Column] = {}
        self._groups: dict[tuple[str, ...], list[list[str]]] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = Column(self.frame[name])
        return self._columns[name]

    def __len__(self) -> int:
        return len(self.frame)

    def without(self, *taken: str | None) -> list[str]:
        left_out = set(taken)
        return [name for name in self.names if name not in left_out]

    def sample(self, names: Sequence[str]) -> pd.DataFrame:
        """The first rows of these columns: fewer rows where there are many columns."""
        return self.frame[list(names)].head(min(_SAMPLED_ROWS, _SAMPLED_CELLS // max(len(names), 1)))

    def like(self, name: str, among: Iterable[str]) -> list[str]:
        return [other for other in among if self[name].values.like(self[other].values)]

    def could_be_ratings(self, name: str) -> bool:
        """A column called Max, Sum or Total may be a person's, so its values decide."""
        is_aside = self.is_a_total(name) if name.casefold() in _STATISTICS else headers.is_no_rating(name)
        return not is_aside and self[name].values.could_be_labels

    def groups(self, names: Sequence[str]) -> list[list[str]]:
        """The sets of two or more of these columns that draw on the same labels, the largest first."""
        if tuple(names) not in self._groups:
            groups: list[list[str]] = []
            for name in sorted(filter(self.could_be_ratings, names), key=lambda one: -len(self[one].values.shares)):
                home = next((group for group in groups if self.like(group[0], [name])), None)
                if home is None:
                    groups.append([name])
                else:
                    home.append(name)
            in_order = (sorted(group, key=self._positions.__getitem__) for group in groups if len(group) > 1)
            self._groups[tuple(names)] = sorted(in_order, key=len, reverse=True)
        return self._groups[tuple(names)]

    def is_a_total(self, name: str) -> bool:
        if name.casefold() not in _STATISTICS:
            return False
        others = [other for other in self.names if other.casefold() not in _STATISTICS]
        groups = self.groups(others)
        for group in groups:
            # The first column may be ids that happen to lie on the scale.
            for parts in (group, group[1:]) if group[0] == self.names[0] and len(group) > 2 else (group,):
                statistic = _STATISTICS[name.casefold()]([self[part].numbers for part in parts], axis=0)
                if np.isclose(statistic, self[name].numbers).mean() >= 0.95:
                    return True
        # A sum of something else is no rating either, and it shows in values that nobody gave.
        labels = {label for group in groups for part in group for label in self[part].values.shares}
        return headers.is_no_rating(name) and not labels >= self[name].values.shares.keys()


class Table(Columns):
    """A document's columns, under their names as the files loaded with it spell them."""

    def __init__(self, document: Document, names: list[str], loaded: "Loaded") -> None:
        super().__init__(document.table.set_axis(names, axis=1))
        self.document, self.loaded = document, loaded

    @property
    def is_alone(self) -> bool:
        return len(self.loaded.tables) == 1 and not self.loaded.beside_a_tool

    def typed(self, name: str) -> "pd.Series[str]":
        return self.document.as_typed(self._positions[name])


@dataclass
class Loaded:
    """The tables that were loaded together."""

    beside_a_tool: bool
    tables: list[Table] = field(default_factory=list)
    _shared: dict[object, Any] = field(default_factory=dict)

    def shared(self, compare: Callable[[list[Table], ReadOptions], _Result], options: ReadOptions) -> _Result:
        """A comparison between all the tables, made once however many of them ask."""
        result: _Result = once(self._shared, compare, lambda: compare(self.tables, options))
        return result
