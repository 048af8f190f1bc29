"""What a column's cells say about its role."""

import pandas as pd

from agreement.readers.labels import NUMBER_GAPS, as_numbers, spelling_key

_LONGEST_LABEL = 80


class Values:
    """What one column holds."""

    def __init__(self, cells: "pd.Series[str]") -> None:
        counts = cells[cells != ""].head(5000).map(spelling_key).value_counts(sort=False)
        self.shares = counts / counts.sum()
        numbers = as_numbers(pd.Index([key for key in counts.index if key not in NUMBER_GAPS], dtype=str))
        self.numbers = pd.Series(numbers) if len(numbers) and pd.notna(numbers).all() else None
        self._all_different = len(counts) > 30 and len(counts) > 0.9 * counts.sum()

    @property
    def could_be_labels(self) -> bool:
        if self.shares.empty or pd.Series(self.shares.index).str.len().median() > _LONGEST_LABEL:
            return False
        return self.numbers is not None or not self._all_different

    def like(self, other: "Values") -> bool:
        if self.numbers is not None and other.numbers is not None:
            (low, high), (other_low, other_high) = ((side.min(), side.max()) for side in (self.numbers, other.numbers))
            whole = max(high, other_high) - min(low, other_low)
            if min(high, other_high) - max(low, other_low) >= 0.4 * whole:
                return True
            if whole > 10 and self.numbers.nunique() > 1 < other.numbers.nunique():
                return False
        common = self.shares.index.intersection(other.shares.index)
        return bool(max(self.shares[common].sum(), other.shares[common].sum()) >= 0.5)


def varies_within(groups: "pd.Series[str]", cells: "pd.Series[str]") -> bool:
    filled = pd.DataFrame({"group": groups, "cell": cells})[cells != ""]
    variants = filled.drop_duplicates()
    variants = variants[variants["group"].isin(variants["group"][variants.duplicated("group")].head(500))]
    return bool(variants.assign(cell=variants["cell"].map(spelling_key)).drop_duplicates().duplicated("group").any())


def are_free_text(answers: "pd.Series[str]") -> bool:
    """Long answers that seldom repeat were typed. Sets and taxonomy paths are long too, and were chosen."""
    given = answers[answers != ""].head(5000)
    if len(given) < 6 or given.str.contains(r"\|| > ").mean() > 0.2:
        return False
    least_distinct = 0.6 if len(given) >= 20 else 0.9
    return bool(given.nunique() > least_distinct * len(given) and given.str.len().quantile(0.75) > 20)
