"""How a study came to be: what was left out, changed or guessed on the way from the files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

Sampling = Literal["unknown", "all", "random", "enriched"]
Repeats = Literal["latest", "first"]


@dataclass(frozen=True, kw_only=True)
class Provenance:
    sampling: Sampling = "unknown"
    # It was read from a table of counts, whose items have no ids and no order.
    is_tally: bool = False
    # Which of an annotator's answers to one item counts.
    repeats: Repeats = "latest"
    # The answers left out, by reason; and the skips among them, by annotator.
    excluded: Mapping[str, int] = field(default_factory=dict)
    skips: Mapping[str, int] = field(default_factory=dict)
    # The labels that the user renamed or merged, for tables that still use the old names.
    renames: Mapping[str, str] = field(default_factory=dict)
    # The ids in the table of gold labels that are no item's.
    unmatched_gold: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # Where a table could as well be read another way: that, in words.
    doubt: str | None = None
    # What `select` has left out, in words, so that no report on a part passes for the whole.
    filters: tuple[str, ...] = ()
    # Those filters leave out some annotators, and so some of an item's votes.
    is_part_of_the_team: bool = False
    # For a project that is pulled: the address that a task's id is put after, to open it in its tool.
    task_link: str = ""
    # For a choice between two that were shuffled, without its ties: item, annotator, is_reversed and chose_first.
    showings: pd.DataFrame | None = field(default=None, compare=False)
    # The headline figure that its project is to reach.
    target: float | None = None
    # For a sample of a table in a database: the sentence that stands beside each of its figures.
    sampled: str = ""
