"""A code for each item, for where its id must not stand, as in an address, or would not survive, as in a sheet."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from agreement.review.basis import digest


def item_codes(items: "Sequence[str] | pd.Index[str]", scope: str) -> list[str]:
    """Sixteen hexadecimal digits each. The same id has another code in another `scope`."""
    return [f"{number:016x}" for number in _numbers(items, scope).tolist()]


def items_coded(codes: Sequence[str], items: "pd.Index[str]", scope: str) -> dict[str, str]:
    """The item that each code stands for. A code that fits none, or by chance several, is left out."""
    numbers = _numbers(items, scope)
    wanted = np.array([int(code, 16) for code in codes], dtype=np.uint64)
    found = pd.Series(items[np.isin(numbers, wanted)], numbers[np.isin(numbers, wanted)])
    found = found[~found.index.duplicated(keep=False)]
    return {f"{number:016x}": item for number, item in zip(found.index.tolist(), found, strict=True)}


def _numbers(items: "Sequence[str] | pd.Index[str]", scope: str) -> np.ndarray:
    # SipHash, which takes a million ids in one call. The frozen workbook in tests/stored holds pandas to it.
    return pd.util.hash_array(np.asarray(items, dtype=object), hash_key=digest(scope), categorize=False)
