"""Tells which kind of answer a question has."""

from dataclasses import replace

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.kind import Kind
from agreement.core.phrases import quote
from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.edits import rolled_up
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.kinds.boxes import Boxes
from agreement.kinds.choices import Choices
from agreement.kinds.sets import LabelSets
from agreement.kinds.spans import Spans

# The kinds that only a reader can tell, by the name that it and the `scale` option give them.
MARKS: dict[str | None, type[Kind]] = {"spans": Spans, "boxes": Boxes}


def settle_kind(counted: Counted) -> Counted:
    options = counted.options
    if marks := MARKS.get(counted.merged.export.kinds.get(counted.question)):
        return replace(counted, kind=marks)
    if options.scale in MARKS:
        how = " A table of spans needs the columns start and end." if MARKS[options.scale] is Spans else ""
        raise InputError(f"The answers to {quote(counted.question)} are not {options.scale}.{how}")
    is_declared = options.scale or options.order
    are_sets = options.scale == LabelSets.scale if is_declared else _hold_several_labels(counted)
    return replace(counted, kind=LabelSets if are_sets else Choices)


def _hold_several_labels(counted: Counted) -> bool:
    if not counted.coded("answer")[1].str.contains(SET_SEPARATOR, regex=False).any():
        return False
    given = pd.Series(counted.answers["answer"][counted.answers["left_out"] == ""].unique(), dtype=str)
    return bool(rolled_up(given, counted.options.depth).str.contains(SET_SEPARATOR, regex=False).any())
