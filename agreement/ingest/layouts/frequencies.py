"""A list of counts: each row has some annotators' labels, and the number of items that got just those.

Further columns, such as a site, sort the items into strata.
"""

import math
from dataclasses import dataclass

import pandas as pd

from agreement.ingest.values import headers
from agreement.ingest.values.labels import label_key

_MOST_COLUMNS, _FEWEST_ROWS_FOR_IDS = 30, 5
_FEWEST_COMBINATIONS, _MOST_COMBINATIONS, _NEARLY_EVERY = 8, 100_000, 0.75
# Sites may be numbered just as the labels are.
_STRATA = frozenset({"site", "centre", "center", "clinic", "hospital", "stratum", "group", "batch", "wave", "region"})


@dataclass(frozen=True)
class FrequencyList:
    """Columns are given by their position."""

    counts: int
    raters: list[int]
    strata: list[int]


def frequency_list(cells: pd.DataFrame) -> FrequencyList | None:
    """`cells` begin with the header."""
    if len(cells) < 2 or not 3 <= len(cells.columns) <= _MOST_COLUMNS:
        return None
    names, rows = list(cells.iloc[0]), rows_of_counts(cells)
    counts = next((place for place in reversed(range(len(names))) if headers.is_frequency(names[place])), None)
    if counts is None and _ends_in_counts(names, rows):
        counts = len(names) - 1
    if counts is None or rows.iloc[:, counts].str.match(r"[0-9.]|$").mean() < 0.5:
        return None
    # R writes its row numbers first, under no name.
    others = [place for place, name in enumerate(names) if place != counts and (name or place)]
    labels = {place: set(map(label_key, rows.iloc[:, place].unique())) for place in others}
    raters = _sharing_labels(labels, names)
    strata = [place for place in others if place not in raters]
    if len(raters) < 2 or rows.iloc[:, others].duplicated().any():
        return None
    # An id or a text tells single items apart, and then the count is something else, such as of words.
    if any(len(labels[place]) > max(len(rows) / 2, 1) or headers.is_plain_id(names[place]) for place in strata):
        return None
    if len(rows) > _FEWEST_ROWS_FOR_IDS and sum(len(labels[place]) == len(rows) for place in raters) == 1:
        return None
    if any(headers.named_as("annotator", [names[place]]) for place in strata):
        return None
    return FrequencyList(counts, raters, strata)


def rows_of_counts(cells: pd.DataFrame) -> pd.DataFrame:
    """Without the header, and without a last row that only holds a name and the total."""
    rows = cells.iloc[1:]
    if not 2 < len(rows) <= _MOST_COMBINATIONS or rows.iloc[-1].ne("").sum() > 2:
        return rows
    numbers = rows.apply(pd.to_numeric, errors="coerce")
    return rows.iloc[:-1] if numbers.iloc[:-1].sum().eq(numbers.iloc[-1]).any() else rows


def _ends_in_counts(names: list[str], rows: pd.DataFrame) -> bool:
    """Whatever the header: before the last column, nearly every combination stands once, as real items' never do."""
    if not _FEWEST_COMBINATIONS <= len(rows) <= _MOST_COMBINATIONS or headers.mentions("annotator", names[-1]):
        return False
    last, others = rows.iloc[:, -1], rows.iloc[:, int(not names[0]) : -1]
    if len(rows) < _NEARLY_EVERY * math.prod(others.nunique().tolist()) or not last.str.fullmatch("[0-9]+").all():
        return False
    is_another_rating = last.isin(others.to_numpy().ravel()).all()
    return not is_another_rating and not headers.named_as("item", names[-1:])


def _sharing_labels(labels: dict[int, set[str]], names: list[str]) -> list[int]:
    """The columns headed as annotators or, failing those, the most that draw on the same labels."""
    named = [place for place in labels if headers.mentions("annotator", names[place])]
    candidates = (
        named if len(named) > 1 else [place for place in labels if _STRATA.isdisjoint(headers.words(names[place]))]
    )
    groups = ([other for other in candidates if labels[place] & labels[other]] for place in candidates)
    return max(groups, key=len, default=[])
