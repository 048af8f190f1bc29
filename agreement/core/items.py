"""What is known of the items themselves."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, Mask
from agreement.core.caching import cached_property
from agreement.core.errors import codes_of

_MOST_METADATA_VALUES = 5000


def page_id(task: str, page: str) -> str:
    """Each page, image or message of a task is an item of its own."""
    return f"{task}/{page}"


def task_of(item: str) -> str:
    """For a tool whose own ids have no slash."""
    return item.partition("/")[0]


def page_of(item: str) -> str:
    return item.partition("/")[2]


@dataclass(frozen=True, eq=False, repr=False)
class Items:
    """Each member has a row per item, in the order of `ids`. An item without a gold label has ""."""

    ids: "pd.Index[str]"
    content: "pd.Series[str] | None" = None
    gold: "pd.Series[str] | None" = None
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)

    @cached_property
    def has_gold(self) -> Mask:
        return np.zeros(len(self.ids), dtype=bool) if self.gold is None else self.gold.ne("").to_numpy()

    @cached_property
    def metadata_values(self) -> dict[str, list[str]]:
        """The values of each metadata column that sorts the items into groups."""
        distinct = {name: self.metadata[name].unique() for name in self.metadata.columns}
        most = min(_MOST_METADATA_VALUES, max(len(self.ids) - 1, 2))
        return {name: sorted(values) for name, values in distinct.items() if 1 < len(values) <= most}

    def having(self, metadata: Mapping[str, Collection[str]]) -> Mask:
        codes_of(metadata, tuple(self.metadata.columns), "metadata column")
        matching = np.ones(len(self.ids), dtype=bool)
        for column, values in metadata.items():
            matching &= self.metadata[column].isin(list(values)).to_numpy()
        return matching

    def taken(self, positions: Ints) -> "Items":
        return replace(
            self,
            ids=self.ids.take(positions),
            content=None if self.content is None else self.content.take(positions).reset_index(drop=True),
            gold=None if self.gold is None else self.gold.take(positions).reset_index(drop=True),
            metadata=self.metadata.reindex(positions).reset_index(drop=True),
        )
