"""Items ranked by how split their annotators are."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, Sparse, entry_rows, pairs_within, ranges, ratio, tally
from agreement.core.caching import cached_property
from agreement.core.study import Study, codes_of, names_in
from agreement.kinds import FAULTS, Regions
from agreement.kinds.kind import Part
from agreement.measures.confusion import Confusion
from agreement.measures.majority import Majority

_MOST_ANNOTATOR_COLUMNS = 30
_MOST_ANSWERS_COMPARED = 8


@dataclass(frozen=True)
class ItemQuery:
    """Disputed items given all of `labels`, on which `annotator` is not with the single most common label.

    With `include_agreed`, any item, and any that `annotator` rated.
    """

    labels: tuple[str, ...] = ()
    annotator: str | None = None
    search: str = ""
    include_agreed: bool = False
    # For spans and boxes: missed, boundary or label.
    fault: str | None = None
    # A second pair of classes, whose items are found as well.
    or_labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class ItemVotes:
    item: str
    content: str
    gold: str
    split: float
    # Who gave each label, the most common label first.
    votes: dict[str, list[str]]
    metadata: dict[str, str]
    # What each label is called, and for spans and boxes its marks, and how the answers differ.
    captions: dict[str, str]
    marks: dict[str, tuple[Part, ...]]
    differences: list[str]


class Disagreements:
    """Methods take and give positions in `study.items`."""

    def __init__(self, study: Study) -> None:
        self.study = study

    @cached_property
    def split(self) -> Floats:
        """The share of an item's pairs of ratings that differ; if ordered, their mean gap on a scale of 1."""
        study, votes = self.study, self.study.votes
        sizes, rows = study.ratings_per_item, entry_rows(votes)
        if study.kind:
            left, right = pairs_within(rows)
            weights = 2 * votes.data[left] * votes.data[right]
            rows, apart = rows[left], weights * study.kind.distances(votes.indices[left], votes.indices[right])
        elif study.is_ordered:
            # Within an item the entries run along the scale, so each rating is above `below` others.
            below = np.cumsum(votes.data) - votes.data - (np.cumsum(sizes) - sizes)[rows]
            scores = ratio(study.scores - study.scores[0], study.scores[-1] - study.scores[0])
            apart = 2 * votes.data * scores[votes.indices] * (2 * below + votes.data - sizes[rows])
        else:
            apart = votes.data * (sizes[rows] - votes.data)
        return ratio(np.bincount(rows, apart, study.n_items), sizes * (sizes - 1)).round(12) + 0.0

    @cached_property
    def disputed(self) -> Mask:
        return self.split > 0 if self.study.kind else np.diff(self.study.votes.indptr) > 1

    @cached_property
    def _faults(self) -> Sparse:
        """Items by kinds of fault, over all pairs of annotators."""
        study, kind = self.study, self.study.regions
        assert kind
        left, right = pairs_within(study.item_codes)
        pair, faults, _ = kind.cells(
            study.label_codes[left],
            study.label_codes[right],
            lambda one, other: ((FAULTS.index(fault), 0) for fault, _ in kind.faults(one, other)),
        )
        return tally(study.item_codes[left][pair], faults, (study.n_items, len(FAULTS)))

    @property
    def fault_counts(self) -> dict[str, int]:
        if not self.study.regions:
            return {}
        counts = dict(zip(FAULTS, map(int, self._faults.sum(axis=0)), strict=True))
        return {fault: number for fault, number in counts.items() if fault != "boundary" or self.study.scale == "spans"}

    def ranked(self, keep: Mask) -> Ints:
        """The most split first; among equals, the one with more ratings."""
        return self._order[keep[self._order]]

    @cached_property
    def _order(self) -> Ints:
        return np.lexsort((-self.study.ratings_per_item, -self.split))

    def find(self, query: ItemQuery) -> Ints:
        study = self.study
        keep = (self.disputed | query.include_agreed) & self._given(query.labels, query.or_labels)
        if query.fault and study.regions:
            keep &= self._faults[:, [FAULTS.index(query.fault)]].toarray()[:, 0] > 0
        if query.annotator is not None:
            own = study.ratings_from(query.annotator)
            keep &= study.items_holding(own if query.include_agreed else own & ~self._with_the_majority)
        if words := query.search.strip():
            texts = [pd.Series(study.items), *([] if study.content is None else [study.content])]
            keep &= np.any([text.str.contains(words, case=False, regex=False) for text in texts], axis=0)
        return self.ranked(keep)

    def _given(self, labels: tuple[str, ...], or_labels: tuple[str, ...] = ()) -> Mask:
        """A pair of classes finds the items of its cell in the confusion matrix."""
        if or_labels:
            return self._given(or_labels) | self._given(labels) if labels else self._given(or_labels)
        study, classes = self.study, self.study.in_classes
        codes = codes_of(labels, classes.labels, "label")
        if study.kind and len(set(codes)) == len(codes) == 2:
            return self._confusion.items_in(*labels)
        keep = np.ones(study.n_items, dtype=bool)
        for code in codes:
            if not (study.kind and classes.labels[code] == study.kind.absent):
                keep &= classes.items_holding(classes.label_codes == code)
        return keep

    @cached_property
    def _confusion(self) -> Confusion:
        return Confusion(self.study.in_classes)

    @cached_property
    def _with_the_majority(self) -> Mask:
        """For each rating, whether its label has more votes on the item than any other."""
        return np.asarray(Majority(self.study).codes[self.study.item_codes] == self.study.label_codes)

    def details(self, item: int) -> ItemVotes:
        study = self.study
        votes: dict[str, list[str]] = {}
        codes = {}
        for rating in range(*np.searchsorted(study.item_codes, [item, item + 1])):
            label = study.labels[study.label_codes[rating]]
            codes[label] = int(study.label_codes[rating])
            votes.setdefault(label, []).append(study.annotators[study.annotator_codes[rating]])
        content, kind = "" if study.content is None else study.content.iloc[item], study.regions
        return ItemVotes(
            item=study.items[item],
            content=content,
            captions={label: kind.caption(code) if kind else label for label, code in codes.items()},
            marks={label: kind.parts[code] for label, code in codes.items()} if kind else {},
            differences=_differences(kind, sorted(codes.values()), content) if kind else [],
            gold="" if study.gold is None else study.gold.iloc[item],
            split=float(self.split[item]),
            votes=dict(sorted(votes.items(), key=lambda vote: -len(vote[1]))),
            metadata={name: value for name in study.metadata.columns if (value := study.metadata[name].iloc[item])},
        )

    def most_split(self, most: int) -> list[ItemVotes]:
        return [self.details(item) for item in self.ranked(self.disputed)[:most]]

    def table(self, items: Ints) -> pd.DataFrame:
        """A row per item: id, split, content, every vote, and metadata. A small team gets a column each."""
        study, sizes = self.study, self.study.ratings_per_item[items]
        ratings = ranges(np.searchsorted(study.item_codes, items), sizes)
        who, labels = (study.annotator_codes[ratings], np.array(study.labels, dtype=object)[study.label_codes[ratings]])
        front = pd.DataFrame({"item": study.items.take(items), "split": self.split[items]})
        if study.content is not None:
            front["content"] = study.content.take(items).to_numpy()
        if study.gold is not None:
            front["gold"] = study.gold.take(items).to_numpy()
        if len(study.annotators) <= _MOST_ANNOTATOR_COLUMNS:
            cells = np.full((len(items), len(study.annotators)), "", dtype=object)
            cells[np.repeat(np.arange(len(items)), sizes), who] = labels
            votes = pd.DataFrame(cells, columns=list(study.annotators), dtype=str)
        else:
            each = np.array(study.annotators, dtype=object)[who] + ": " + labels + "\n"
            joined = np.add.reduceat(each, np.cumsum(sizes) - sizes)
            votes = pd.Series(joined, dtype=str).str.rstrip("\n").to_frame("votes")
        return pd.concat([front, votes, study.metadata.reindex(items).reset_index(drop=True)], axis=1)


def _differences(kind: Regions, answers: list[int], content: str) -> list[str]:
    found = {
        (tuple(sorted(filter(None, match))), fault)
        for pair in combinations(answers[:_MOST_ANSWERS_COMPARED], 2)
        for fault, match in kind.faults(*pair)
    }
    return [f"{fault}: {' or '.join(kind.shown(mark, content) for mark in marks)}" for marks, fault in sorted(found)]


def disagreements(
    study: Study, *, labels: Collection[str] = (), annotator: str | None = None, search: str = ""
) -> pd.DataFrame:
    """The disputed items, the most split first, with their content, every vote and their metadata.

    Keeps the items that were given all of `labels` (in sets and marks, two must stand in each other's place),
    those on which `annotator` is not with the
    single most common label, and those whose id or content holds `search`. A small team gets
    a column for each annotator, under their name even if another column has it; a crowd gets one, `votes`.
    """
    items = Disagreements(study)
    return items.table(items.find(ItemQuery(tuple(names_in(labels)), annotator, search)))
