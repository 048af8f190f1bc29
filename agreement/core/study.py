"""One question's ratings, integer-coded and immutable."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, Sparse, by_sorted_rows, ranges, renumbered
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import listing, quote, quoted
from agreement.kinds import Kind, Regions

Scale = Literal["nominal", "ordinal", "interval", "ratio", "multilabel", "spans", "boxes"]
Sampling = Literal["unknown", "all", "random", "enriched"]
Repeats = Literal["latest", "first"]

# Past these numbers of distinct scores, an exact match between two annotators means little.
_MOST_WHOLE_SCORES = 201
MOST_FRACTIONAL_SCORES = 21
_SCORE_RANGES = 10
_MOST_METADATA_VALUES = 5000


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The ratings given to one question. Made by `agreement.read` or `agreement.from_counts`.

    The three code arrays hold one entry per rating, sorted by item and then annotator, and index
    `items`, `annotators` and `labels`. Every item and annotator has a rating; a label may have none.
    docs/reference.md lists the members that are public.
    """

    name: str
    scale: Scale
    items: "pd.Index[str]"
    annotators: tuple[str, ...]
    labels: tuple[str, ...]
    item_codes: Ints
    annotator_codes: Ints
    label_codes: Ints
    # What each label is worth, where the scale is ordered and the labels are numbers.
    label_values: tuple[float, ...] | None = None
    # For sets, spans and boxes. `labels` are then whole answers, and `in_classes` takes them apart.
    kind: Kind | None = None
    taken_from: "Study | None" = None
    # For each rating, when it was given (seconds since 1970, UTC) and how long it took; NaN where unknown.
    times: Floats | None = None
    seconds: Floats | None = None
    # The ratings that the tool marks as the gold, and that so cannot be scored against it.
    is_gold: Mask | None = None
    skips: Mapping[str, int] = field(default_factory=dict)
    # These have a row per item, in the order of `items`. An item without a gold label has "".
    content: "pd.Series[str] | None" = None
    gold: "pd.Series[str] | None" = None
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)
    # The ids in the table of gold labels that are no item's.
    unmatched_gold: tuple[str, ...] = ()
    sampling: Sampling = "unknown"
    # It was read from a table of counts, whose items have no ids and no order.
    is_tally: bool = False
    names_annotators: bool = True
    doubt: str | None = None
    # Which of an annotator's answers to one item counts and, if any were changed, the study by the other rule.
    repeats: Repeats = "latest"
    by_other_repeat: "Study | None" = None
    # The answers to the export's control tasks, which count only against gold.
    control: "Study | None" = None
    # These ratings together with those of the models, which count in no figure of the team's.
    with_models: "Study | None" = None
    models: tuple[str, ...] = ()
    excluded: Mapping[str, int] = field(default_factory=dict)
    # The labels that the user renamed or merged, for tables that still use the old names.
    renames: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # What `select` has left out, in words, so that no report on a part passes for the whole.
    filters: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for codes in (self.item_codes, self.annotator_codes, self.label_codes):
            codes.flags.writeable = False

    def __repr__(self) -> str:
        return (
            f"Study({self.name!r}, {self.scale}, items={self.n_items}, annotators={len(self.annotators)}, "
            f"labels={len(self.labels)}, ratings={self.n_ratings})"
        )

    @property
    def n_items(self) -> int:
        return len(self.items)

    @property
    def n_ratings(self) -> int:
        return len(self.item_codes)

    @cached_property
    def n_shared_items(self) -> int:
        """Items with two or more ratings: the only ones on which annotators can be compared."""
        return int((self.ratings_per_item >= 2).sum())

    @cached_property
    def ratings_per_item(self) -> Ints:
        return np.bincount(self.item_codes, minlength=self.n_items)

    @cached_property
    def compared(self) -> Mask:
        """The ratings that are on shared items."""
        return self.ratings_per_item[self.item_codes] >= 2

    @cached_property
    def is_empty(self) -> Mask:
        """The ratings that mark no span or box."""
        empty = [not parts for parts in self.regions.parts] if self.regions else [False] * len(self.labels)
        return np.array(empty, dtype=bool)[self.label_codes]

    @cached_property
    def informative(self) -> Mask:
        """The compared ratings, but for items on which nobody marked anything: F1 gives no credit for those."""
        return self.compared & self.items_holding(~self.is_empty)[self.item_codes] if self.regions else self.compared

    @cached_property
    def ratings_per_label(self) -> Ints:
        return np.bincount(self.label_codes, minlength=len(self.labels))

    @cached_property
    def votes(self) -> Sparse:
        """Items by labels: how many annotators gave each."""
        return by_sorted_rows(self.ratings_per_item, self.label_codes, len(self.labels))

    @cached_property
    def item_times(self) -> Floats:
        """When each item got its last rating; NaN where unknown."""
        if self.times is None or not self.n_items:
            return np.full(self.n_items, np.nan)
        return np.asarray(np.fmax.reduceat(self.times, np.cumsum(self.ratings_per_item) - self.ratings_per_item))

    @cached_property
    def gold_codes(self) -> Ints:
        """Each item's gold label; -1 where it has none, or one that is not among `labels`."""
        return (
            np.full(self.n_items, -1) if self.gold is None else pd.Index(self.labels).get_indexer(pd.Index(self.gold))
        )

    @cached_property
    def has_gold(self) -> Mask:
        return np.zeros(self.n_items, dtype=bool) if self.gold is None else self.gold.ne("").to_numpy()

    @property
    def scores(self) -> Floats:
        """Numeric labels score their own value, others their position."""
        return np.array(self.label_values or range(1, len(self.labels) + 1), dtype=np.float64)

    @property
    def is_ordered(self) -> bool:
        return self.scale in ("ordinal", "interval", "ratio")

    @property
    def regions(self) -> Regions | None:
        return self.kind if isinstance(self.kind, Regions) else None

    @property
    def is_complete(self) -> bool:
        return self.n_ratings == self.n_items * len(self.annotators)

    @property
    def is_balanced(self) -> bool:
        """Every item has the same number of ratings, from whoever."""
        return bool(self.n_items and np.ptp(self.ratings_per_item) == 0)

    @cached_property
    def is_continuous(self) -> bool:
        """The scores are measurements, too fine to treat as classes."""
        most = MOST_FRACTIONAL_SCORES if (self.scores % 1).any() else _MOST_WHOLE_SCORES
        return self.scale in ("interval", "ratio") and len(self.labels) > most

    def to_frame(self) -> pd.DataFrame:
        """The ratings in long form, with columns item, annotator and label."""
        return pd.DataFrame(
            {
                "item": self.items.take(self.item_codes),
                "annotator": pd.Index(self.annotators).take(self.annotator_codes),
                "label": pd.Index(self.labels).take(self.label_codes),
            }
        )

    def select(
        self, *, annotators: Collection[str] = (), metadata: Mapping[str, Collection[str]] | None = None
    ) -> "Study":
        """Only these annotators' ratings, on items with these metadata values. The labels stay whole."""
        annotators, metadata = (
            names_in(annotators),
            {name: names_in(values) for name, values in (metadata or {}).items()},
        )
        keep = self.items_with(metadata)[self.item_codes]
        filters = [f"{quote(column)} is {quoted(values, joiner='or')}" for column, values in metadata.items()]
        if annotators:
            keep &= np.isin(self.annotator_codes, codes_of(annotators, self.annotators, "annotator"))
            filters.append(f"the annotator is {quoted(annotators, joiner='or')}")
        if keep.all():
            return self
        kept = f"Filtered to the {keep.sum():,} of {self.n_ratings:,} ratings where {listing(filters)}."
        control = self.control and self.control._part(annotators, metadata)
        judged = self.with_models and self.with_models._part(annotators and [*annotators, *self.models], metadata)
        # Skips are counted by person alone, so they are unknown for part of the items.
        skips = {} if metadata else {name: number for name, number in self.skips.items() if name in annotators}
        return replace(
            self.keep_ratings(keep), filters=(*self.filters, kept), control=control, with_models=judged, skips=skips
        )

    def _part(self, annotators: Collection[str], metadata: Mapping[str, Collection[str]]) -> "Study":
        chosen = pd.Index(self.annotators).isin(annotators or self.annotators)
        return self.keep_ratings(self.items_with(metadata)[self.item_codes] & chosen[self.annotator_codes])

    @cached_property
    def metadata_values(self) -> dict[str, list[str]]:
        """The values of each metadata column that sorts the items into groups."""
        distinct = {name: self.metadata[name].unique() for name in self.metadata.columns}
        most = min(_MOST_METADATA_VALUES, max(self.n_items - 1, 2))
        return {name: sorted(values) for name, values in distinct.items() if 1 < len(values) <= most}

    def items_with(self, metadata: Mapping[str, Collection[str]]) -> Mask:
        codes_of(metadata, tuple(self.metadata.columns), "metadata column")
        matching = np.ones(self.n_items, dtype=bool)
        for column, values in metadata.items():
            matching &= self.metadata[column].isin(list(values)).to_numpy()
        return matching

    def items_holding(self, ratings: Mask) -> Mask:
        """The items that have any of these ratings."""
        return np.bincount(self.item_codes[ratings], minlength=self.n_items) > 0

    def ratings_from(self, annotator: str) -> Mask:
        return np.asarray(self.annotator_codes == codes_of([annotator], self.annotators, "annotator")[0])

    def keep_ratings(self, keep: Mask) -> "Study":
        if keep.all():
            return self
        items, item_codes = renumbered(self.item_codes[keep])
        annotators, annotator_codes = renumbered(self.annotator_codes[keep])
        return replace(
            self,
            items=self.items.take(items),
            annotators=tuple(self.annotators[code] for code in annotators),
            item_codes=item_codes,
            annotator_codes=annotator_codes,
            label_codes=self.label_codes[keep],
            times=None if self.times is None else self.times[keep],
            is_gold=None if self.is_gold is None else self.is_gold[keep],
            seconds=None if self.seconds is None else self.seconds[keep],
            content=None if self.content is None else self.content.take(items).reset_index(drop=True),
            gold=None if self.gold is None else self.gold.take(items).reset_index(drop=True),
            by_other_repeat=self.by_other_repeat and self.by_other_repeat.keep_ratings(keep),
            metadata=self.metadata.reindex(items).reset_index(drop=True),
        )

    @cached_property
    def in_classes(self) -> "Study":
        """For counting and charting: continuous scores in equal ranges, and other answers as a rating for each part."""
        if self.kind:
            return self._taken_apart(self.kind)
        if not self.is_continuous:
            return self
        edges = np.linspace(self.scores.min(), self.scores.max(), _SCORE_RANGES + 1)
        decimals = max(0, 1 - int(np.floor(np.log10(edges[1] - edges[0]))))
        edges = edges.round(decimals)
        return replace(
            self,
            scale="ordinal",
            labels=tuple(f"{low:.{decimals}f} to {high:.{decimals}f}" for low, high in pairwise(edges)),
            label_codes=np.digitize(self.scores, edges[1:-1])[self.label_codes],
            label_values=None,
        )

    def _taken_apart(self, kind: Kind) -> "Study":
        members, sizes = kind.members, np.diff(kind.members.indptr)[self.label_codes]
        entries = ranges(members.indptr[self.label_codes], sizes)
        copies = members.data[entries].astype(np.int64)
        ratings = np.repeat(np.repeat(np.arange(self.n_ratings), sizes), copies)
        return Study(
            name=self.name,
            scale="nominal",
            items=self.items,
            annotators=self.annotators,
            labels=kind.classes,
            item_codes=self.item_codes[ratings],
            annotator_codes=self.annotator_codes[ratings],
            label_codes=np.repeat(members.indices[entries], copies),
            taken_from=self,
        )

    @property
    def by_class(self) -> "Study":
        """As `in_classes`, but scores are not grouped into ranges."""
        return self.in_classes if self.kind else self

    @property
    def class_labels(self) -> tuple[str, ...]:
        """The labels that answers are made of."""
        return self.kind.classes[:-1] if self.kind else self.labels

    def cells(self, first: Ints, second: Ints, *, strict: bool = False) -> tuple[Ints, Ints, Ints]:
        """For pairs of labels: the pair, and the two classes, of each cell of the confusion matrix that they add to."""
        if self.kind:
            marks = self.regions if strict else None
            return self.kind.cells(first, second, marks.pairing(marks.strict) if marks else None)
        classes = np.arange(len(self.labels))
        classes[self.label_codes] = self.in_classes.label_codes
        return np.arange(len(first)), classes[first], classes[second]


def names_in(given: Collection[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given))


def codes_of(names: Collection[str], known: tuple[str, ...], kind: str) -> list[int]:
    """The position of each name among `known`."""
    if unknown := [str(name) for name in names if name not in known]:
        raise InputError(f"There is no {kind} {quoted(unknown)}. There are: {quoted(known, 12) or 'none'}.")
    return [known.index(name) for name in names]
