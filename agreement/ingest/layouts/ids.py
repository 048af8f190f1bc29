"""The item id of each row of a plain table."""

from functools import reduce

import pandas as pd

from agreement.core.phrases import count
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts.columns import id_columns
from agreement.ingest.layouts.profile import Table
from agreement.ingest.options import ROW_NUMBER
from agreement.ingest.values import headers

_ROWS_SAMPLED = 20_000


def repeating_rows(table: Table, item: str, annotator: str) -> pd.DataFrame | None:
    """The rows of the first items, if people often rate one again and a further column might say why."""
    others = [name for name in table.without(item, annotator) if not table[name].values.are_times]
    if headers.named_as("question", others) or len(others) < 2:
        return None
    rows = table.frame
    if len(rows) > _ROWS_SAMPLED:
        rows = rows[rows[item].isin(rows[item].head(_ROWS_SAMPLED // 10))]
    return rows[[item, annotator, *others]] if rows.duplicated([item, annotator]).mean() >= 0.2 else None


def part_of_item(rows: pd.DataFrame, labels: list[str]) -> str | None:
    """A column of the repeating rows that makes sense of them, as a sentence does within its document."""
    item, annotator, *others = rows.columns
    if rows.duplicated([item, annotator]).mean() < 0.25:
        return None
    for name in others:
        if name in labels or headers.is_about_the_rating(name) or rows.duplicated([item, annotator, name]).any():
            continue
        # Everyone meets the same sentences of a document, while their labels differ.
        if rows.duplicated([item, name], keep=False).mean() > 0.9:
            return name
    return None


def ids_of(table: pd.DataFrame, item: str, header_row: int = 0) -> "pd.Series[str]":
    if item == ROW_NUMBER:
        return pd.Series(table.index - header_row, index=table.index).astype(str)
    parts = (_tidy(table[name]) for name in id_columns(item, list(table.columns)))
    return reduce(lambda first, second: first + " / " + second, parts)


def _tidy(cells: "pd.Series[str]") -> "pd.Series[str]":
    ids = cells if cells.str.isascii().all() else cells.str.replace("\xa0", " ")
    # A script that met a blank id writes all the others as decimals.
    decimal = all(some.str.fullmatch(r"([0-9]+\.0)?").all() for some in (ids.head(100), ids))
    return ids.str.removesuffix(".0") if decimal else ids


def filled_down(ids: "pd.Series[str]", annotators: "pd.Series[str]", remarks: Remarks) -> "pd.Series[str]":
    """Merged cells leave an item's id in its first row only."""
    blank = ids == ""
    if blank.mean() < 0.25 or blank.iloc[0]:
        return ids
    filled = ids.mask(blank).ffill()
    if (filled + "\n" + annotators).duplicated().any():
        return ids
    remarks.warnings.append(
        f"As with merged cells, the id above was given to {count(int(blank.sum()), 'row')} with none."
    )
    return filled
