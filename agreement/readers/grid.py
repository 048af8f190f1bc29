"""Finds the table in a grid of cells: its header, and which rows are data."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from agreement.readers.labels import as_numbers
from agreement.readers.reasons import Unused

_MOST_TITLE_ROWS = 20
_SUMMARY_ROW = re.compile(
    r"((grand )?totals?|sum|mean|average|avg|median|count|sd|std|st\.? ?dev|variance|min|max|kappa|(% )?agreement)\W*",
    re.IGNORECASE,
)


def trimmed(raw: pd.DataFrame) -> pd.DataFrame:
    """Without surrounding spaces, empty rows or empty columns."""
    cells = pd.DataFrame({name: _stripped(values) for name, values in raw.items()}, index=raw.index)
    filled = cells.ne("").to_numpy(dtype=bool)
    rows, columns = filled.any(axis=1), filled.any(axis=0)
    return cells if rows.all() and columns.all() else cells.iloc[np.flatnonzero(rows), np.flatnonzero(columns)]


def _stripped(cells: "pd.Series[str]") -> "pd.Series[str]":
    """The very same column if it needs no change, which spares a copy in memory."""
    stripped = cells.str.strip()
    return cells if stripped.eq(cells).all() else stripped


def without_title(cells: pd.DataFrame) -> pd.DataFrame:
    """The header is the first row about as full as the rows that follow; a title is sparser."""
    if cells.empty:
        return cells
    filled = cells.head(10 * _MOST_TITLE_ROWS).ne("").sum(axis=1)
    full_enough = filled.ge(max(2, 0.7 * filled.median())).to_numpy()
    start = int(full_enough[:_MOST_TITLE_ROWS].argmax())
    # The blank corner of a table of counts, or of a saved index, makes its header one cell short.
    if start and cells.iat[start - 1, 0] == "" and filled.iloc[start - 1] == filled.iloc[start] - 1 > 1:
        start -= 1
    rest = cells.iloc[start:]
    return rest.loc[:, rest.ne("").any(axis=0)] if start else cells


def rows_that_are_no_data(cells: pd.DataFrame) -> dict[int, Unused]:
    """The header, its repeats and any closing totals, each with what it is."""
    header, rows = cells.iloc[0], cells.iloc[1:]
    alike = rows[again] if (again := rows.iloc[:, 0] == header.iloc[0]).any() else rows.iloc[:0]
    found: dict[int, Unused] = dict.fromkeys(alike.index[alike.eq(header).all(axis=1)], "repeated_header")
    while len(rows) > 1 and _ends_in_a_summary(rows):
        found[rows.index[-1]], rows = "summary_row", rows.iloc[:-1]
    return found | {cells.index[0]: "header"}


def _ends_in_a_summary(rows: pd.DataFrame) -> bool:
    """It is named as one, or stands apart below the table and holds the columns' sums or means."""
    last, above = rows.iloc[-1], rows.iloc[:-1]
    if _SUMMARY_ROW.fullmatch(last.iloc[0]):
        return not above.iloc[:, 0].eq(last.iloc[0]).any()
    if rows.index[-1] == above.index[-1] + 1 or len(above) < 4 or above.index[-1] - above.index[0] >= len(above):
        return False
    filled = last.index[last != ""]
    numbers = np.column_stack([as_numbers(pd.Index(rows[column])) for column in filled])
    totals, counts = np.nansum(numbers[:-1], axis=0), np.isfinite(numbers[:-1]).sum(axis=0).clip(1)
    return len(filled) > 1 and any(np.allclose(numbers[-1], own, atol=0.051) for own in (totals, totals / counts))


def column_names(cells: pd.DataFrame) -> list[str]:
    """The header, with a position added to names that are blank or repeated."""
    header = list(cells.iloc[0])
    uses = Counter(header)
    return [
        name if name and uses[name] == 1 else f"{name} (column {int(position) + 1})".strip()
        for position, name in zip(cells.columns, header, strict=True)
    ]
