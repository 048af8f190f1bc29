"""Finds the table in a grid of cells: its header, and which rows are data."""

from collections import Counter

import pandas as pd

_MOST_TITLE_ROWS = 20
_SUMMARY_ROW = r"(?i)(grand )?(totals?|sum|mean|average|count)\s*:?"


def trimmed(raw: pd.DataFrame) -> pd.DataFrame:
    """Without surrounding spaces, empty rows or empty columns."""
    cells = pd.DataFrame({name: values.str.strip() for name, values in raw.items()}, index=raw.index)
    filled = cells.ne("")
    return cells.loc[filled.any(axis=1), filled.any(axis=0)]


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


def rows_that_are_no_data(cells: pd.DataFrame) -> dict[int, str]:
    """The header, its repeats and a closing total, each with what it is."""
    header, rows = cells.iloc[0], cells.iloc[1:]
    found = {cells.index[0]: "header"} | dict.fromkeys(rows.index[rows.eq(header).all(axis=1)], "repeated header")
    first_column = rows.iloc[:, 0]
    is_total = len(rows) > 1 and first_column.iloc[-1:].str.fullmatch(_SUMMARY_ROW).all()
    if is_total and first_column.eq(first_column.iloc[-1]).sum() == 1:
        found.setdefault(rows.index[-1], "summary row")
    return found


def column_names(cells: pd.DataFrame) -> list[str]:
    """The header, with a position added to names that are blank or repeated."""
    header = list(cells.iloc[0])
    uses = Counter(header)
    return [
        name if name and uses[name] == 1 else f"{name} (column {int(position) + 1})".strip()
        for position, name in zip(cells.columns, header, strict=True)
    ]
