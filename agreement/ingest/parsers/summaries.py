"""Rows of totals, means and the like under a table. Their values tell them, since a person may be called Max."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats
from agreement.ingest.values.labels import as_numbers
from agreement.ingest.values.scores import is_score, rough_score

_STATISTICS: dict[str, tuple[Callable[[Floats], object], ...]] = {
    r"(grand )?totals?|sum": (np.sum,),
    r"mean|average|avg": (np.mean,),
    r"median": (np.median,),
    r"count": (len,),
    r"sd|std|st\.? ?dev": (np.std, partial(np.std, ddof=1)),
    r"variance": (np.var, partial(np.var, ddof=1)),
    r"min": (np.min,),
    r"max": (np.max,),
    r"kappa|(% )?agreement": (),
}
_NAMED = {re.compile(rf"(?i)({name})\W*"): statistics for name, statistics in _STATISTICS.items()}
_MOST_SUMMARIES, _MOST_UNDER_OTHER_NAMES, _ROWS_LOOKED_AT = 20, 3, 200


def closing_summaries(rows: pd.DataFrame) -> list[int]:
    """The numbers of the last rows that sum up those above them."""
    found: list[int] = []
    named = 0
    while named < min(len(rows) - 1, _MOST_SUMMARIES) and _statistics_named(rows.iat[-1 - named, 0]) is not None:
        named += 1
    for number in rows.index[len(rows) - named :]:
        above = rows.loc[:number].iloc[:-1].drop(index=found)
        if _is_summary(rows.loc[[number]].iloc[0], above):
            found.append(number)
    rest = rows.drop(index=found) if found else rows
    if len(rest) > 1 and _stands_apart_with_totals(rest):
        return [*found, rest.index[-1]]
    return found + _under_other_names(rest)


def _statistics_named(name: object) -> tuple[Callable[[Floats], object], ...] | None:
    return next((statistics for pattern, statistics in _NAMED.items() if pattern.fullmatch(str(name))), None)


def _is_summary(row: "pd.Series[str]", above: pd.DataFrame) -> bool:
    """It holds the statistic that it is named for, or else nothing that could be ratings."""
    if above.iloc[:, 0].eq(row.iloc[0]).any():
        return False
    filled = {column: cell for column, cell in row.iloc[1:].items() if cell}
    statistics = _statistics_named(row.iloc[0]) or ()
    if any(all(_shows(statistic, cell, above[column]) for column, cell in filled.items()) for statistic in statistics):
        return True
    could_be_ratings = [_could_be_a_rating(cell, above.iloc[:, 1:], column) for column, cell in filled.items()]
    return 2 * sum(could_be_ratings) < max(len(filled), 1)


def _shows(statistic: Callable[[Floats], object], cell: str, column: "pd.Series[str]") -> bool:
    """Whether the cell is this statistic of the column, rounded as the cell is."""
    numbers = _numbers_in(column)
    if len(numbers) < 2:
        return False
    decimals = re.search(r"[.,]([0-9]+)\D*$", cell)
    # A whole number is not taken for a rounded mean, since every rating is one.
    rounding = 0.51 * 10.0 ** -len(decimals[1]) if decimals else 1e-9
    return bool(abs(rough_score(cell) - np.float64(statistic(numbers))) <= rounding)  # type: ignore[arg-type]


def _could_be_a_rating(cell: str, body: pd.DataFrame, column: object) -> bool:
    own = body[column]
    score, numbers = rough_score(cell), _numbers_in(own)
    if np.isnan(score):
        return bool(own.eq(cell).any() or body.head(_ROWS_LOOKED_AT).eq(cell).any(axis=None))
    if not len(numbers):
        return False
    # With few rows one column says little about the scale.
    numbers = np.append(numbers, _numbers_in(pd.Series(body.head(_ROWS_LOOKED_AT).to_numpy().ravel())))
    margin = np.ptp(numbers) / 2
    is_in_range = numbers.min() - margin <= score <= numbers.max() + margin
    return bool(is_in_range and (score % 1 == 0 or (numbers % 1).any()))


def _numbers_in(cells: "pd.Series[str]") -> Floats:
    codes, distinct = pd.factorize(cells)
    numbers = np.array([rough_score(cell) for cell in distinct])[codes]
    return np.asarray(numbers[~np.isnan(numbers)])


def _stands_apart_with_totals(rows: pd.DataFrame) -> bool:
    """In any language: an empty row comes before it, and it holds the columns' sums or means."""
    above = rows.index[:-1]
    if rows.index[-1] == above[-1] + 1 or len(above) < 4 or above[-1] - above[0] >= len(above):
        return False
    last = rows.iloc[-1]
    filled = last.index[last != ""]
    numbers = np.column_stack([as_numbers(pd.Index(rows[column])) for column in filled])
    totals, counts = np.nansum(numbers[:-1], axis=0), np.isfinite(numbers[:-1]).sum(axis=0).clip(1)
    return len(filled) > 1 and any(np.allclose(numbers[-1], own, atol=0.051) for own in (totals, totals / counts))


def _under_other_names(rows: pd.DataFrame) -> list[int]:
    """In any language: the last rows hold the sums or means of two or more columns, as no rating would by chance."""
    # A row of a wide table is slow to take, so each is taken once.
    last = [row for _, row in rows.tail(_MOST_UNDER_OTHER_NAMES).iterrows()]
    for number in range(1, min(_MOST_UNDER_OTHER_NAMES, len(rows) - 3) + 1):
        if all(_has_sums_or_means(row, rows, number) for row in last[-number:]):
            return list(rows.index[-number:])
    return []


def _has_sums_or_means(row: "pd.Series[str]", rows: pd.DataFrame, closing: int) -> bool:
    """Of all but the `closing` last rows."""
    scores = {column: cell for column, cell in row.iloc[1:].items() if is_score(cell)}
    # The first few columns settle nearly every table, however wide.
    first = list(scores.items())[:3]
    if len(scores) < 2 or all(
        _is_like(cell, rows[column].iloc[:-closing].head(_ROWS_LOOKED_AT)) for column, cell in first
    ):
        return False
    return any(
        all(_shows(statistic, cell, rows[column].iloc[:-closing]) for column, cell in scores.items())
        for statistic in (np.sum, np.mean)
    )


def _is_like(cell: str, column: "pd.Series[str]") -> bool:
    """It is within the column's range, and has no more decimals."""
    score, numbers = rough_score(cell), _numbers_in(column)
    if not len(numbers):
        return True
    decimals = next((places for places in range(6) if np.allclose(numbers, numbers.round(places), rtol=0)), 6)
    return bool(numbers.min() <= score <= numbers.max() and np.isclose(score, round(score, decimals), rtol=0))
