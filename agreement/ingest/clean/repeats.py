"""Which of an annotator's answers to one item counts."""

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints
from agreement.ingest.values.times import readings_of

KEY = ["item", "annotator"]
_NO_TIMES = "with no usable times"
_OPEN_DATES = "with no usable times, since day and month cannot be told apart (write dates as 2025-03-04)"


def repeated(answers: pd.DataFrame, items: Ints, people: Ints) -> tuple[pd.DataFrame, str | None]:
    """The answers that share an item and annotator, oldest first; and why rows and not times say so, if they do."""
    keys = np.left_shift(items, 32, dtype=np.int64) + people
    ordered = np.sort(keys)
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    repeats = answers[np.isin(keys, twice)] if len(twice) else answers.iloc[:0]
    if repeats.empty or "time" not in repeats:
        return repeats, _NO_TIMES
    readings = (pd.Series(times, repeats.index) for times in readings_of(repeats["time"], answers["time"]))
    whole = [times for times in readings if times.notna().all()]
    # Where day and month are open, both readings must sort alike.
    if whole and whole[0].rank().equals(whole[-1].rank()):
        return repeats.loc[whole[0].sort_values(kind="stable").index], None
    return repeats, _OPEN_DATES if whole else _NO_TIMES
