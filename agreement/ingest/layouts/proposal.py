"""What a layout gives: proposals for how to read a table, and the answers under one of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import pandas as pd

from agreement.core.errors import InputError
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.weights import REASONS
from agreement.ingest.options import ReadOptions

MOST_RATINGS = 50_000_000


@dataclass(frozen=True)
class Proposal:
    """`mapping` is the options with the guesses filled in. `remarks` are made only if it is chosen."""

    mapping: ReadOptions
    # Keys of `REASONS`, each with whether it holds.
    reasons: Mapping[str, object]
    remarks: Remarks = field(default_factory=Remarks)

    @property
    def score(self) -> int:
        return sum(REASONS[name].weight for name, holds in self.reasons.items() if holds)

    @property
    def reasons_against(self) -> list[str]:
        return [REASONS[name].words for name, holds in self.reasons.items() if holds and REASONS[name].weight <= 0]


@dataclass(frozen=True)
class Answers:
    """Labels, indexed by the row that each comes from. By default the mapping says whose they are, and on what."""

    question: str
    labels: "pd.Series[str]"
    annotators: "pd.Series[str] | str | None" = None
    item: str | None = None
    # Columns that these use up, beyond those in the mapping.
    columns: tuple[str, ...] = ()
    # The table does not say who gave them.
    is_unsigned: bool = False


class Layout(Protocol):
    # Its value of the option `layout`, its description, and the options for columns that it can obey.
    NAME: str
    TITLE: str
    ROLES: tuple[str, ...]

    def propose(self, table: Table, options: ReadOptions) -> Iterator[Proposal]:
        """Only mappings that obey the options. An `InputError` says why there are none."""

    def read(self, table: Table, mapping: ReadOptions, export: Export) -> None: ...


def refuse_too_many(ratings: float) -> None:
    if ratings > MOST_RATINGS:
        raise InputError(f"It comes to over {MOST_RATINGS:,} ratings, the limit. Load a part of it.")
