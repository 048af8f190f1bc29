"""Any table as a CSV that is safe to open in a spreadsheet."""

import numpy as np
import pandas as pd

# Text that a spreadsheet would run, unless it is a plain signed number. Text that only looks guarded
# is guarded too, so that taking one apostrophe off on reading restores every cell.
_FORMULA_START = r"'*\s*[=+\-@]"
_SIGNED_NUMBER = r"[+-][0-9]+([.,][0-9]+)?"


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. The index is not written."""
    columns = [_inert(table.iloc[:, position]) for position in range(table.shape[1])]
    header = list(_inert(pd.Series(table.columns, dtype=str)))
    return pd.concat(columns, axis=1).to_csv(index=False, header=header).encode("utf-8-sig")


def guarded_cells(table: pd.DataFrame) -> int:
    """How many cells `csv_bytes` puts an apostrophe before."""
    return sum(int(_looks_like_a_formula(cells).sum()) for _, cells in table.items() if cells.dtype == "str")


def _inert(cells: "pd.Series[str]") -> "pd.Series[str]":
    if isinstance(cells.dtype, np.dtype) and cells.dtype != object:
        return cells
    text = cells.astype(str).fillna("")
    return text.mask(_looks_like_a_formula(text), "'" + text)


def _looks_like_a_formula(text: "pd.Series[str]") -> "pd.Series[bool]":
    return text.str.match(_FORMULA_START) & ~text.str.fullmatch(_SIGNED_NUMBER)
