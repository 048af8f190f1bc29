"""Results laid out as tables, and any table as a CSV that is safe to open in a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from agreement.measures.bands import BandsName, band_of
from agreement.measures.catalogue import lookup
from agreement.measures.estimates import Estimate

# Text that a spreadsheet would run, unless it is a plain signed number.
_FORMULA_START = r"\s*[=+\-@]"
_SIGNED_NUMBER = r"[+-][0-9]+([.,][0-9]+)?"


def coefficient_table(estimates: Iterable[Estimate], bands: BandsName) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "coefficient": estimate.title,
            **{name: getattr(estimate, name) for name in ("value", "low", "high")},
            "band": band_of(estimate, bands) or "",
            **{name: getattr(estimate, name) for name in ("items", "observed", "chance", "standard_error")},
            "meaning": estimate.undefined or lookup(estimate.name).meaning,
        }
        for estimate in estimates
    )


def by_reason(not_applicable: Mapping[str, str]) -> dict[str, list[str]]:
    """The titles of the coefficients that each reason rules out."""
    titles = defaultdict(list)
    for name, reason in not_applicable.items():
        titles[reason].append(lookup(name).title)
    return titles


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. The index is not written."""
    columns = [_inert(table.iloc[:, position]) for position in range(table.shape[1])]
    header = list(_inert(pd.Series(table.columns, dtype=str)))
    return pd.concat(columns, axis=1).to_csv(index=False, header=header).encode("utf-8-sig")


def _inert(cells: "pd.Series[str]") -> "pd.Series[str]":
    if isinstance(cells.dtype, np.dtype) and cells.dtype != object:
        return cells
    text = cells.astype(str).fillna("")
    return text.mask(text.str.match(_FORMULA_START) & ~text.str.fullmatch(_SIGNED_NUMBER), "'" + text)
