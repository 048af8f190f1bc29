"""The item id of each row of a plain table."""

from functools import reduce

import pandas as pd

from agreement.core.phrases import count, quote
from agreement.ingest.export.export import Remarks
from agreement.ingest.layouts.columns import id_columns
from agreement.ingest.options import ROW_NUMBER
from agreement.ingest.values import headers
from agreement.ingest.values.column_values import Values


def completed(table: pd.DataFrame, item: str, annotator: str, remarks: Remarks) -> str:
    """The item column, with a second where only both make sense of the repeats, as a document and its sentence."""
    others = [name for name in table.columns.drop([item, annotator]) if not Values(table[name]).are_times]
    if headers.is_plain_id(item) or headers.named_as("question", others) or len(others) < 2:
        return item
    if table.duplicated([item, annotator]).mean() < 0.25:
        return item
    for name in others:
        is_key = not table.duplicated([item, annotator, name]).any() and table.duplicated([item, name]).any()
        # Everyone meets the same sentences of a document, while their labels differ.
        in_common = is_key and table.duplicated([item, name], keep=False).mean() > 0.9
        if in_common and not headers.is_about_the_rating(name):
            remarks.warnings.append(
                f"Annotators rate one {quote(item)} several times, so each {quote(name)} within it was taken to be "
                "an item. If those rows are repeats, name the item column."
            )
            return f"{item},{name}"
    return item


def ids_of(table: pd.DataFrame, item: str, header_row: int) -> "pd.Series[str]":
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
