"""What is known of the items themselves."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, Mask
from agreement.core.caching import cached_property
from agreement.core.errors import codes_of

_MOST_METADATA_VALUES = 5000
# The fields in which readers give a recording's length, and an image's size in pixels, such as 640x480.
LENGTH, IMAGE_SIZE = "recording length", "size in pixels"


def size_in(field: str) -> tuple[int, int] | None:
    size = re.fullmatch(r"([1-9][0-9]{0,8})x([1-9][0-9]{0,8})", field)
    return (int(size[1]), int(size[2])) if size else None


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
    # Where the items are regions: the image, text or recording of each, whose regions are resampled together.
    clusters: Ints | None = None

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
            clusters=None if self.clusters is None else self.clusters[positions],
        )
