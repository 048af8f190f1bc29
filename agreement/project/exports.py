"""What a project remembers of each export, beside its rows."""

import datetime
import math
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from agreement.core.phrases import quote
from agreement.ingest.options import Layout
from agreement.ingest.sources.source import Digest
from agreement.ingest.values.answers import AnswerType


@dataclass(frozen=True, kw_only=True)
class Facts:
    """How an export was read. It is stored as JSON, so a new member needs a default."""

    digests: tuple[Digest, ...]
    documents: tuple[str, ...]
    formats: tuple[str, ...]
    # One for each plain table.
    layouts: tuple[Layout | None, ...]
    columns: tuple[str, ...]
    content_columns: tuple[str, ...]
    joined_by: tuple[str, ...]
    ratings: int
    # The text of the settings that it was read with.
    settings: str = ""
    # The time of its last rating, in seconds since 1970; and whether its dates showed that the day comes first.
    last_rated: float | None = None
    day_first: bool | None = None
    # The rest are the members of these names in `ingest.export.Export`.
    kinds: dict[str, AnswerType] = field(default_factory=dict)
    controls: dict[str, tuple[str, str]] = field(default_factory=dict)
    names_annotators: bool = True
    lists_only_marks: bool = False
    gold_is_an_answer: bool = False
    set_separator: str | None = None
    doubt: str | None = None
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    warnings_on: dict[str, list[str]] = field(default_factory=dict)
    question_order: tuple[str, ...] = ()
    task_link: Annotated[str, Field(pattern="^(https?://.+)?$")] = ""


@dataclass(frozen=True, kw_only=True)
class SavedExport:
    """`id` is a digest of the files. `answers` and `items` say which rows of the project's pools it holds."""

    id: str
    name: str
    date: datetime.date
    vendor: str
    added: str
    facts: Facts
    answers: bytes = field(default=b"", repr=False)
    items: bytes = field(default=b"", repr=False)

    def __str__(self) -> str:
        return f"{quote(self.name)}, dated {self.date}" + (f", from {quote(self.vendor)}" if self.vendor else "")

    @property
    def place_in_time(self) -> tuple[datetime.date, float, str]:
        """Within a day, by the last rating, and where that cannot tell, as they were added. Deliveries always are."""
        last_rated = math.inf if self.vendor or self.facts.last_rated is None else self.facts.last_rated
        return self.date, last_rated, self.added
