"""Operations on long columns of text, where pandas would turn each cell into a Python object."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.extensions import ExtensionArray
from pyarrow import compute

from agreement.core.arrays import Ints

Coded = tuple[Ints, "pd.Index[str]"]
_CHUNK = 2**17


def constant(text: str, index: "pd.Index[int]") -> "pd.Series[str]":
    return pd.Series(repeated(text, len(index)), index, copy=False)


def repeated(text: str, times: int) -> ExtensionArray:
    """Its chunks share their memory."""
    chunk = pa.repeat(pa.scalar(text, pa.large_string()), min(times, _CHUNK))
    return pd.array(pa.chunked_array([chunk] * (times // _CHUNK + 1))[:times], dtype="str")


def first_texts(cells: "pd.Series[str]", most: int) -> list[str]:
    """As `head` and `tolist`, which would take the cells out of Arrow one at a time."""
    texts: list[str] = np.asarray(cells.array[:most]).tolist()
    return texts


def coded(cells: "pd.Series[str]") -> Coded:
    """Each cell's place among the distinct texts, and those texts in the order in which they appear."""
    encoded = compute.dictionary_encode(pa.table({"cells": cells})["cells"]).combine_chunks()
    return np.asarray(encoded.indices), pd.Index(encoded.dictionary, dtype=str)


def places_in(known: "Sequence[str] | pd.Index[str]", cells: "pd.Series[str] | pd.Index[str]") -> Ints:
    """Each cell's position among the distinct `known`, or -1."""
    wanted, among = (pa.array(pd.Index(texts, dtype=str), pa.large_string()) for texts in (cells, known))
    return np.asarray(compute.index_in(wanted, among).fill_null(-1))


def looked_up_by_id(table: pd.DataFrame, ids: "pd.Index[str]") -> pd.DataFrame:
    """The row for each id, numbered from 0, and blank where there is none."""
    if table.columns.empty:
        return pd.DataFrame(index=pd.RangeIndex(len(ids)))
    return table.reset_index(drop=True).reindex(places_in(table.index, ids)).fillna("").reset_index(drop=True)
