"""The table that every format is read into, before it is split into studies."""

from dataclasses import dataclass, field

import pandas as pd

from agreement.readers.options import ReadOptions


@dataclass
class Remarks:
    """What was done in reading. A warning is a guess or a loss that could change the result."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Ratings:
    """`questions` maps each question to its answers, in file order and all as text.

    The columns are item, annotator and answer; optionally time, and left_out with the reason
    where the format says that an answer does not count.
    """

    format: str
    questions: dict[str, pd.DataFrame]
    # Indexed by item id. `mapping.text` names the column of content; the others are metadata.
    item_data: pd.DataFrame = field(default_factory=pd.DataFrame)
    # The options with every guess filled in.
    mapping: ReadOptions = field(default_factory=ReadOptions)
    # All the labels on offer, where the file lists them.
    labels: tuple[str, ...] | None = None
    remarks: Remarks = field(default_factory=Remarks)
