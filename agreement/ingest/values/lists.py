"""Several values in one cell: `a|b`, `a, b`, `a; b`, or a list as Python or JSON writes it."""

import re
from collections.abc import Sequence

import pandas as pd

from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.scores import is_score

SEPARATORS = {"bar": SET_SEPARATOR, "semicolon": ";", "comma": ","}
_BRACKETED_MEMBER = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,'"]+)""")


def separator_in(cells: Sequence[str]) -> str | None:
    """The comma in `1,5` or `1,234` separates nothing."""
    for separator in SEPARATORS.values():
        if not all(is_score(cell) for cell in cells if separator in cell):
            return separator
    return "," if any(map(_is_bracketed, cells)) else None


def members(cell: str, separator: str) -> list[str]:
    """In order, with repeats and blanks."""
    if _is_bracketed(cell):
        return ["".join(found) for found in _BRACKETED_MEMBER.findall(cell[1:-1])]
    return [member.strip() for member in cell.split(separator)] if cell else []


def with_bars(cells: "pd.Series[str]", separator: str | None) -> "pd.Series[str]":
    """The cells with their members separated as in any set of labels."""
    if separator is None:
        return cells
    rewritten = {cell: SET_SEPARATOR.join(filter(None, members(cell.strip(), separator))) for cell in cells.unique()}
    return cells.map(rewritten).astype(str)


def _is_bracketed(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]") and "[" not in cell[1:] and "{" not in cell
