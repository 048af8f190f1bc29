"""Tells which kind of answer a question has."""

from dataclasses import replace

import msgspec
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.kind import Kind
from agreement.core.phrases import quote
from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.edits import rolled_up
from agreement.ingest.values.answers import SET_SEPARATOR, kind_of
from agreement.kinds.choices import Choices
from agreement.kinds.marked import MARKS
from agreement.kinds.rankings import Rankings
from agreement.kinds.sets import LabelSets


def settle_kind(counted: Counted) -> Counted:
    declared, read = counted.options.scale, counted.merged.export.kinds.get(counted.question)
    if read == "region attributes":
        return replace(counted, kind=_kind_of_regions(counted))
    # Whole seconds look like offsets.
    if (read, declared) == ("spans", "segments"):
        return replace(counted, kind=MARKS[declared])
    if read in MARKS:
        return replace(counted, kind=MARKS[read])
    if "rankings" in (read, declared) or counted.kind is Rankings:
        # Exact matches of whole rankings, as a nominal scale counts them, need no kind of their own.
        return counted if declared == "nominal" else replace(counted, kind=Rankings)
    return settle_labels(counted)


def settle_labels(counted: Counted) -> Counted:
    options = counted.options
    if options.scale in MARKS:
        how = (
            f" A table of {options.scale} needs the columns start and end."
            if "start" in MARKS[options.scale].keys
            else ""
        )
        raise InputError(f"The answers to {quote(counted.question)} are not {options.scale}.{how}")
    is_declared = options.scale or options.order
    are_sets = options.scale == LabelSets.scale if is_declared else _hold_several_labels(counted)
    return replace(counted, kind=LabelSets if are_sets else Choices)


def _kind_of_regions(counted: Counted) -> type[Kind]:
    cells = counted.answers["answer"]
    marked = cells[cells.str.startswith("[{")]
    if marked.str.contains('"kind":"segments"', regex=False).any():
        return MARKS["segments"]
    return MARKS[kind_of(msgspec.json.decode(marked.iloc[0])[0]) if len(marked) else "spans"]


def _hold_several_labels(counted: Counted) -> bool:
    if not counted.coded("answer")[1].str.contains(SET_SEPARATOR, regex=False).any():
        return False
    given = pd.Series(counted.answers["answer"][counted.answers["left_out"] == ""].unique(), dtype=str)
    return bool(rolled_up(given, counted.options.depth).str.contains(SET_SEPARATOR, regex=False).any())
