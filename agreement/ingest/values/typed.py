"""The numbers, times and durations of a DataFrame or a Parquet file, which are never parsed from text.

Every cell has a text, since ids and labels are names. The value that a typed column held travels beside it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats
from agreement.ingest.values.columns import places_in

ValueType = Literal["number", "time", "duration"]
_EPOCH = pd.Timestamp(0, tz="UTC")


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """A column's distinct values and their texts. Times are in seconds since 1970, and durations in seconds."""

    value_type: ValueType
    texts: "pd.Index[str]"
    values: Floats

    @classmethod
    def of(cls, distinct: "pd.Index[Any]", texts: "pd.Series[str]") -> "TypedColumn | None":
        if isinstance(distinct, pd.DatetimeIndex):
            return cls(
                "time", pd.Index(texts), (pd.to_datetime(distinct, utc=True) - _EPOCH).total_seconds().to_numpy()
            )
        if isinstance(distinct, pd.TimedeltaIndex):
            return cls("duration", pd.Index(texts), distinct.total_seconds().to_numpy())
        # A float32 is left to its text, which gives the 0.1 that was meant and not 0.10000000149.
        if pd.api.types.is_integer_dtype(distinct) or str(distinct.dtype).lower() == "float64":
            return cls("number", pd.Index(texts), distinct.to_numpy(np.float64))
        return None


def typed_values(
    columns: Iterable[TypedColumn], value_type: ValueType, cells: "Sequence[str] | pd.Series[str]"
) -> Floats | None:
    """Each cell's own value, with NaN for a blank. None unless all of them come from typed columns."""
    if not (own := [column for column in columns if column.value_type == value_type]):
        return None
    texts = pd.Index(cells, dtype=str)
    values = np.full(len(texts), np.nan)
    for column in own:
        places = places_in(column.texts, texts)
        values[places >= 0] = column.values[places[places >= 0]]
    return values if np.array_equal(np.isfinite(values), texts != "") else None
