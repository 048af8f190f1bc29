"""Finds the table in a grid of cells: its header, and which rows are data."""

from collections import Counter

import pandas as pd

from agreement.errors import InputError
from agreement.phrases import count, quote
from agreement.readers.ratings import Remarks

_MOST_TITLE_ROWS = 20
_SUMMARY_ROW = r"(?i)(grand )?(totals?|sum|mean|average|count)\s*:?"


def without_title(cells: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """The header is the first row about as full as the rows that follow; a title is sparser."""
    if cells.empty:
        raise InputError("It is empty. Export it again.")
    filled = cells.head(10 * _MOST_TITLE_ROWS).ne("").sum(axis=1)
    full_enough = filled.ge(max(2, 0.7 * filled.median())).to_numpy()
    start = int(full_enough[:_MOST_TITLE_ROWS].argmax())
    # The blank corner of a table of counts, or of a saved index, makes its header one cell short.
    if start and cells.iat[start - 1, 0] == "" and filled.iloc[start - 1] == filled.iloc[start] - 1 > 1:
        start -= 1
    if not start:
        return cells
    title = " ".join(cells.iloc[0]).strip()
    remarks.notes.append(f"{count(start, 'row')} above the header left out, starting {quote(title)}.")
    rest = cells.iloc[start:]
    return rest.loc[:, rest.ne("").any(axis=0)]


def with_header(cells: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """The rows of data, under unique column names."""
    header, rows = cells.iloc[0], cells.iloc[1:]
    if len(header) < 2:
        raise InputError(
            "It has one column. Ratings need columns for item, annotator and label, or a column per annotator, "
            "separated by commas, semicolons, tabs or bars."
        )
    repeated = rows.eq(header).all(axis=1)
    if repeated.any():
        remarks.notes.append(f"{count(int(repeated.sum()), 'row')} repeating the header left out.")
        rows = rows[~repeated]
    if len(rows) > 1 and rows.iloc[-1:, 0].str.fullmatch(_SUMMARY_ROW).all() and _is_new(rows):
        remarks.warnings.append(f"The last row, {quote(str(rows.iat[-1, 0]))}, was left out as a summary.")
        rows = rows.iloc[:-1]
    if rows.empty:
        raise InputError("It has a header and no rows under it. Export it again.")
    return rows.set_axis(column_names(cells), axis=1)


def _is_new(rows: pd.DataFrame) -> bool:
    return not rows.iloc[:-1, 0].eq(str(rows.iat[-1, 0])).any()


def column_names(cells: pd.DataFrame) -> list[str]:
    header = list(cells.iloc[0])
    uses = Counter(header)
    return [
        name if name and uses[name] == 1 else f"{name} (column {position})".strip()
        for position, name in enumerate(header, 1)
    ]
