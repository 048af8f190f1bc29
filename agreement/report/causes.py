"""The causes of disagreement, as the reports and the Causes page give them."""

from collections.abc import Iterable

import pandas as pd

from agreement.core.phrases import listing
from agreement.review.causes import TITLES, Cause, Causes
from agreement.review.causes.scheme import EASIER_QUESTION

NOTHING_FOUND = "No search found a cause beyond what luck explains."


def cause_table(found: Iterable[Cause]) -> pd.DataFrame:
    rows = [
        (TITLES[one.code], one.subject, one.size.title, one.size.value, one.size.low, one.size.high, one.size.items)
        for one in found
    ]
    return pd.DataFrame(rows, columns=["search", "cause", "measure", "value", "low", "high", "items"])


def remarks_on(causes: Causes) -> list[str]:
    """What a reader of the table of causes must also know."""
    remarks = [] if causes.found or len(causes.missing) == len(TITLES) else [NOTHING_FOUND]
    if causes.better_schemes:
        remarks.append(f"A rise is what another label scheme would give. {EASIER_QUESTION}")
    if causes.sampling:
        remarks.append(causes.sampling)
    for need in dict.fromkeys(causes.missing.values()):
        titles = [TITLES[code].lower() for code, other in causes.missing.items() if other == need]
        remarks.append(f"Not searched: {listing(titles)}. {need}")
    return remarks
