"""Guesses which rows are the header, by how far each looks like the rows below it."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import get_args

import numpy as np

from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.grid import are_distinct_names, is_survey_filler, joined_names
from agreement.ingest.values import headers
from agreement.ingest.values.labels import NUMBER_GAPS, as_number, is_number

# Row numbers. None stands for the first full row, and no rows for a table without a header.
Header = tuple[int, ...] | None
Rows = list[list[str]]
_ROWS_SEEN, _COLUMNS_SEEN, _MOST_HEADER_ROWS = 100, 60, 3
# The share of a column's cells that must be alike for it to have a pattern.
_MOSTLY = 0.8


@dataclass(frozen=True)
class _Fit:
    """How many cells of a row follow their column's pattern, and how many break it."""

    follow: int
    differ: int


def likely_headers(document: Document) -> list[Header]:
    """The likeliest, and a second if the rows leave it open."""
    head = document.filled.loc[: document.cells.index[:_ROWS_SEEN][-1], document.cells.columns[:_COLUMNS_SEEN]]
    rows: Rows = head.to_numpy().tolist()
    numbers: list[int] = head.index.tolist()
    usual = numbers.index(document.cells.index[0])
    as_usual = (numbers[usual],)

    last, body = usual, rows[usual + _MOST_HEADER_ROWS :]
    while last + 1 < min(usual + _MOST_HEADER_ROWS, len(rows)):
        if not _continues_header(rows[last], rows[last + 1], body):
            break
        last += 1

    if last == usual and not document.is_frame and _is_data(rows[usual], rows[usual + 1 :]):
        if usual and _is_names(rows[usual - 1], rows[usual:]):
            return [tuple(numbers[_top_of_header(rows, usual - 1) : usual])]
        return [(), as_usual] if _could_be_names(rows[usual]) else [()]

    if last == usual:
        named = list(filter(None, rows[usual]))
        top = _top_of_header(rows, usual) if len(set(named)) < len(named) else usual
        return [tuple(numbers[top : usual + 1]) if top < usual else None]
    if are_distinct_names(rows[last]) and _is_title(rows[usual], rows[last]):
        return [(numbers[last],)]
    several = tuple(numbers[usual : last + 1])
    # Two unusual labels under a complete header may be no more than that.
    is_open = are_distinct_names(rows[usual]) and last == usual + 1 and _fit(rows[last], body).differ < 3
    return [as_usual, several] if is_open else [several]


def _top_of_header(rows: Rows, last: int) -> int:
    """Rows above belong to the header if it takes them to tell the columns apart."""
    tops = range(last, max(last - _MOST_HEADER_ROWS, -1), -1)
    return next((top for top in tops if are_distinct_names(joined_names(rows[top : last + 1]))), last)


def _is_data(row: list[str], below: Rows) -> bool:
    # A header may come again further down.
    below = [other for other in below if other != row]
    fit = _fit(row, below)
    is_numbering = len(row) > 4 and _counts_up(row[1:])
    has_blank_corner = not row[0] and all(other[0] for other in below)
    names_a_role = any(_names_a_role(cell) and all(cell not in other for other in below) for cell in row)
    return fit.follow >= max(2, 10 * fit.differ) and not (is_numbering or has_blank_corner or names_a_role)


def _is_names(row: list[str], below: Rows) -> bool:
    if any(cell.startswith('{"ImportId"') for cell in row):
        return True
    # A row of numbers, however unusual, is data.
    if 3 * sum(map(is_number, row)) > sum(map(bool, row)):
        return False
    fit = _fit(row, below)
    return len(below) > 1 and fit.differ >= max(2, 10 * fit.follow)


def _continues_header(above: list[str], row: list[str], below: Rows) -> bool:
    # Under a complete header, a row that repeats itself is an item on which people agree.
    if are_distinct_names(above) and not any(map(is_survey_filler, row)) and 2 * len(set(row[1:])) <= len(row[1:]):
        return False
    if _is_names(row, below):
        return True
    # In `id, tone, , topic, ` over `, 1, 2, 1, 2` the row has no id, and the one above leaves columns unnamed.
    has_no_id = bool(above[0] and below) and not row[0] and all(other[0] for other in below)
    return has_no_id and not all(above) and are_distinct_names(joined_names([above, row]))


def _could_be_names(row: list[str]) -> bool:
    """Annotators may be called 1, 2, 3 or A, B, C, as the labels are."""
    return _counts_up(row) or (are_distinct_names(row) and all(len(cell) == 1 and cell.isalpha() for cell in row))


def _is_title(row: list[str], below: list[str]) -> bool:
    """Whether a row says something about the file, where it might have named groups of columns."""
    if any(cell.endswith(":") for cell in row):
        return True
    if any(map(_names_a_role, row)):
        return False
    return any(map(_names_a_role, below)) or any(re.fullmatch(r"[\d\W]+", cell) for cell in row)


def _names_a_role(cell: str) -> bool:
    return any(headers.named_as(role, [cell]) for role in get_args(headers.Role))


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(start + step) for step in range(len(cells))] for start in (0, 1))


def _fit(row: list[str], below: Rows) -> _Fit:
    uses = Counter(cell.casefold() for other in below for cell in other)
    columns = ([other[place] for other in below if _is_filled(other[place])] for place in range(len(row)))
    verdicts = [_follows(cell, column, uses) for cell, column in zip(row, columns, strict=True)]
    return _Fit(verdicts.count(True), verdicts.count(False))


def _follows(cell: str, column: list[str], uses: Counter[str]) -> bool | None:
    """None where the cell is blank, or the column has no pattern to follow."""
    if not (column and _is_filled(cell)):
        return None
    numbers = [as_number(other) for other in column if is_number(other)]
    if len(numbers) >= _MOSTLY * len(column):
        margin = max(np.ptp(numbers), 1)
        if not is_number(cell):
            return cell in column
        return bool(uses[cell] or min(numbers) - margin <= as_number(cell) <= max(numbers) + margin)
    if uses[cell.casefold()]:
        return True
    shape, alike = Counter(map(_shape, column)).most_common(1)[0]
    if "0" in shape and alike >= _MOSTLY * len(column):
        return _shape(cell) == shape
    repeated = sum(uses[other.casefold()] > 1 for other in column)
    return False if repeated >= _MOSTLY * len(column) else None


def _is_filled(cell: str) -> bool:
    return bool(cell) and cell.casefold() not in NUMBER_GAPS


def _shape(cell: str) -> str:
    """`img_007.png` and `img_12.png` have one shape."""
    return re.sub("[0-9]+", "0", cell[:80])[:30]
