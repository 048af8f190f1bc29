"""Times, and which of an annotator's answers to one item counts."""

import warnings
from contextlib import suppress
from datetime import datetime

import numpy as np
import pandas as pd

from agreement.readers.labels import as_numbers

KEY = ["item", "annotator"]


def repeated(answers: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The answers that share an item and annotator, oldest first, and whether times rather than rows say so."""
    repeats = answers[answers.duplicated(KEY, keep=False)]
    if len(repeats) and "time" in repeats and (times := _times(repeats["time"], answers["time"])) is not None:
        return repeats.loc[times.sort_values(kind="stable").index], True
    return repeats, False


def _times(cells: "pd.Series[str]", column: "pd.Series[str]") -> "pd.Series[float] | pd.Series[pd.Timestamp] | None":
    """None unless every cell is a time. Where the column leaves day and month open, both must sort alike."""
    if not np.isnan(numbers := as_numbers(pd.Index(cells))).any():
        return pd.Series(numbers, index=cells.index)
    iso = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
    if iso.notna().all():
        return iso
    leading = column.drop_duplicates().str.extract(r"^(\d\d?)\D(\d\d?)\D").astype(float).max()
    orders = [True] if leading[0] > 12 else [False] if leading[1] > 12 else [False, True]
    with warnings.catch_warnings(action="ignore"):
        readings = [
            pd.to_datetime(cells, dayfirst=first, format="mixed", utc=True, errors="coerce") for first in orders
        ]
    readings = [times for times in readings if times.notna().all()]
    return readings[0] if readings and readings[0].rank().equals(readings[-1].rank()) else None


def seconds_between(start: object, end: object) -> str:
    """For two ISO times; otherwise blank."""
    with suppress(ValueError, TypeError):
        return f"{(datetime.fromisoformat(str(end)) - datetime.fromisoformat(str(start))).total_seconds():g}"
    return ""
