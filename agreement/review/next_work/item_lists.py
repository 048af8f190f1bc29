"""A table of items to be labelled."""

import pandas as pd

from agreement.core.errors import InputError, naming
from agreement.core.phrases import count, quoted
from agreement.ingest.parsers.files import Files
from agreement.ingest.values import headers


def items_in(files: Files) -> tuple[list[str], list[str]]:
    """The ids, and a sentence on any rows that gave none."""
    with naming(files.name):
        if len(files.documents) != 1 or files.documents[0].xml is not None:
            raise InputError("The items must be one table, with a column called item.")
        document = files.documents[0]
        # Not `document.table`, which would take an item called Total for a summary row.
        table = document.table if document.raw is None else _under_its_header(document.cells)
        if not (columns := headers.named_as("item", list(table.columns))):
            raise InputError(f"It needs a column called item, or id. It has {quoted(table.columns, 12)}.")
    ids = table[columns[0]]
    blank = int(ids.eq("").sum())
    return ids[ids != ""].tolist(), [f"Passed over: {count(blank, 'row')} without an id."] if blank else []


def _under_its_header(cells: pd.DataFrame) -> pd.DataFrame:
    table = cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1)
    return table.loc[:, ~table.columns.duplicated()]
