"""Finds the table in a grid of cells: its header, and which rows are data."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from agreement.core.arrays import Mask
from agreement.core.errors import InputError
from agreement.ingest.parsers.summaries import closing_summaries
from agreement.ingest.values.labels import is_number
from agreement.ingest.values.reasons import Unused

_MOST_TITLE_ROWS = 20
# What SurveyMonkey and Qualtrics write under a question.
_SURVEY_FILLER = re.compile(r'(Open-Ended )?Response|\{"ImportId".*')


def padded_columns(raw: pd.DataFrame) -> set[Hashable]:
    """Those with spaces around any cell."""
    return {name for name, values in raw.items() if any(map(_is_padded, pa.chunked_array(pa.array(values)).chunks))}


def _is_padded(cells: Any) -> bool:
    # Nearly every cell starts and ends with a visible ASCII character, which its bytes show much more quickly.
    if cells.type == pa.large_string() and cells.buffers()[2]:
        bounds = np.frombuffer(cells.buffers()[1], np.int64)[cells.offset : cells.offset + len(cells) + 1]
        text = np.frombuffer(cells.buffers()[2], np.int8)
        if min(text.take(ends, mode="clip").min(initial=127) for ends in (bounds[:-1], bounds[1:] - 1)) > ord(" "):
            return False
    return compute.all(compute.equal(compute.utf8_trim_whitespace(cells), cells)).as_py() is False


def trimmed(raw: pd.DataFrame, padded: Collection[Hashable]) -> pd.DataFrame:
    """Without empty rows, empty columns, or the spaces in the `padded` columns. The others are not copied."""
    cells = raw
    if len(padded):
        cells = pd.DataFrame({name: values.str.strip() if name in padded else values for name, values in raw.items()})
    filled = _are_filled(cells)
    rows, columns = filled.any(axis=1), filled.any(axis=0)
    return cells if rows.all() and columns.all() else cells.iloc[np.flatnonzero(rows), np.flatnonzero(columns)]


def _are_filled(cells: pd.DataFrame) -> Mask:
    """As `cells != ""`, on which pandas spends several times as long for each of what may be thousands of columns."""
    filled, blank = np.empty(cells.shape, dtype=bool, order="F"), pa.scalar("", pa.large_string())
    for position, (_, values) in enumerate(cells.items()):
        filled[:, position] = compute.not_equal(pa.array(values.array, pa.large_string()), blank).fill_null(True)
    return filled


def without_title(cells: pd.DataFrame) -> pd.DataFrame:
    """The header is the first row about as full as the rows that follow; a title is sparser."""
    if cells.empty:
        return cells
    filled = _are_filled(cells.head(10 * _MOST_TITLE_ROWS)).sum(axis=1)
    full_enough = filled >= max(2, 0.7 * float(np.median(filled)))
    start = int(full_enough[:_MOST_TITLE_ROWS].argmax())
    # The blank corner of a table of counts, or of a saved index, makes its header one cell short.
    if start and cells.iat[start - 1, 0] == "" and filled[start - 1] == filled[start] - 1 > 1:
        start -= 1
    rest = cells.iloc[start:]
    return rest.loc[:, rest.ne("").any(axis=0)] if start else cells


def under_header(filled: pd.DataFrame, rows: Sequence[int]) -> pd.DataFrame:
    """The cells below these rows, under one row of names. With no rows, the columns are numbered."""
    if absent := [row for row in rows if row not in filled.index]:
        raise InputError(f"Row {absent[0]} is empty or past the end, so it cannot be the header. Choose another.")
    if not rows:
        body = _without_title_above_data(filled)
        names = [f"column {int(position) + 1}" for position in body.columns]
        return pd.concat([pd.DataFrame([names], [body.index[0] - 1], body.columns, dtype=str), body])
    names = joined_names(filled.loc[list(rows)].to_numpy().tolist())
    cells = pd.concat([pd.DataFrame([names], [rows[-1]], filled.columns, dtype=str), filled.loc[rows[-1] + 1 :]])
    return cells.loc[:, cells.ne("").any(axis=0)]


def joined_names(rows: list[list[str]]) -> list[str]:
    """One name a column, from as few of the header's rows as tell the columns apart."""
    if len(rows) == 1 or are_distinct_names(rows[0]):
        return rows[0]
    rows = [["" if is_survey_filler(cell) else cell for cell in row] for row in rows]
    lowest = [next(filter(None, reversed(column)), "") for column in zip(*rows, strict=True)]
    if are_distinct_names(lowest):
        return lowest
    # A merged cell keeps its text in its first column only.
    spread = [pd.Series(row).replace("", None).ffill().fillna("").tolist() for row in rows[:-1]]
    return [" ".join(dict.fromkeys(filter(None, column))) for column in zip(*spread, rows[-1], strict=True)]


def is_survey_filler(cell: str) -> bool:
    return bool(_SURVEY_FILLER.fullmatch(cell))


def _without_title_above_data(filled: pd.DataFrame) -> pd.DataFrame:
    """With no header, a sparse first row is a title only if it holds words that the table lacks."""
    body = without_title(filled)
    known = set(body.head(10 * _MOST_TITLE_ROWS).to_numpy().ravel()) | {""}
    above = filled.loc[: body.index[0]].iloc[:-1]
    titles = [
        number for number, *row in above.itertuples() if not all(cell in known or is_number(cell) for cell in row)
    ]
    rest = filled.loc[titles[-1] + 1 :] if titles else filled
    return rest.loc[:, rest.ne("").any(axis=0)]


def are_distinct_names(names: list[str]) -> bool:
    """The first may be blank, as over a saved index."""
    return all(names[1:]) and len(set(names)) == len(names)


def rows_that_are_no_data(cells: pd.DataFrame) -> dict[int, Unused]:
    """The header, its repeats and any closing totals, each with what it is."""
    header, rows = cells.iloc[0], cells.iloc[1:]
    found: dict[int, Unused] = {}
    if (again := rows.iloc[:, 0] == header.iloc[0]).any():
        alike = rows[again]
        found = dict.fromkeys(alike.index[alike.eq(header).all(axis=1)], "repeated_header")
    found |= dict.fromkeys(closing_summaries(rows), "summary_row")
    return found | {cells.index[0]: "header"}


def column_names(cells: pd.DataFrame) -> list[str]:
    """The header, with a position added to names that are blank or repeated."""
    header = list(cells.iloc[0])
    uses = Counter(header)
    return [
        name if name and uses[name] == 1 else f"{name} (column {int(position) + 1})".strip()
        for position, name in zip(cells.columns, header, strict=True)
    ]
