"""Items ranked by how split their annotators are."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, ranges, ratio
from agreement.core.caching import cached_property
from agreement.core.errors import codes_of
from agreement.core.items import task_of
from agreement.core.kind import Difference, Part
from agreement.core.phrases import count, listing, natural_key
from agreement.core.study import Study, names_in
from agreement.kinds.majority import majority
from agreement.measures.confusion import Confusion

_MOST_ANNOTATOR_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class ItemSet:
    """Some items by their ids, and what to call them."""

    title: str
    ids: "pd.Index[str]" = field(repr=False)


@dataclass(frozen=True)
class ItemQuery:
    """Disputed items given all of `labels`, on which `annotator` is not with the single most common label.

    With `include_agreed`, any item, and any that `annotator` rated.
    """

    labels: tuple[str, ...] = ()
    annotator: str | None = None
    search: str = ""
    include_agreed: bool = False
    # For marks: missed, boundary or label.
    fault: str | None = None
    # A second pair of classes, whose items are found as well.
    or_labels: tuple[str, ...] = ()
    among: ItemSet | None = None


@dataclass(frozen=True)
class ItemVotes:
    item: str
    content: str
    gold: str
    split: float
    # Who gave each label, the most common label first.
    votes: dict[str, list[str]]
    metadata: dict[str, str]
    # What each label is called, its marks if it has any, and how the answers differ.
    captions: dict[str, str]
    marks: dict[str, tuple[Part, ...]]
    contrasts: list[Difference]
    is_anonymous: bool = False
    # The address of its task, if the project is pulled from a tool.
    link: str = ""

    @property
    def differences(self) -> list[str]:
        """In words, each saying whose marks they are."""

        def whose(answers: Sequence[str]) -> str:
            people = self._giving(answers)
            if self.is_anonymous:
                return count(len(people), "annotator")
            # The answers are numbered too.
            return listing(f"annotator {name}" if name.isdigit() else name for name in sorted(people, key=natural_key))

        return [one.worded(whose) for one in self.contrasts]

    def differences_for(self, reader: str) -> list[str]:
        """For one of the annotators to read, so they name nobody."""

        def whose(answers: Sequence[str]) -> str:
            people = self._giving(answers)
            others = len(people) - (reader in people)
            return listing(filter(None, ["you" if reader in people else "", count(others, "other") if others else ""]))

        return [one.worded(whose) for one in self.contrasts]

    @property
    def blind_order(self) -> list[str]:
        """The answers that have marks, in an order that says nothing of who gave them or how many did."""
        return sorted(self.marks, key=lambda answer: hashlib.sha256(f"{self.item} {answer}".encode()).digest())

    def _giving(self, answers: Sequence[str]) -> list[str]:
        return [name for answer in answers for name in self.votes[answer]]


class Disagreements:
    """Methods take and give positions in `study.items`."""

    def __init__(self, study: Study) -> None:
        self.study = study

    @cached_property
    def split(self) -> Floats:
        """How far apart an item's ratings are on average, from 0 to 1. The kind's wording says how it is measured."""
        ratings = self.study.ratings
        return ratio(ratings.kind.total_gaps(ratings), ratings.per_item * (ratings.per_item - 1)).round(12) + 0.0

    @cached_property
    def disputed(self) -> Mask:
        """Two answers of several parts can be written differently and still match in every part."""
        return self.split > 0 if self.study.kind.has_parts else np.diff(self.study.ratings.votes.indptr) > 1

    @property
    def n_disputed(self) -> int:
        return int(self.disputed.sum())

    @cached_property
    def _faults(self) -> pd.DataFrame:
        kind = self.study.kind
        return pd.DataFrame(kind.fault_counts(self.study.ratings), columns=list(kind.faults))

    @property
    def fault_counts(self) -> dict[str, int]:
        return {fault: int(self._faults[fault].sum()) for fault in self.study.kind.faults}

    def ranked(self, keep: Mask) -> Ints:
        """The most split first; among equals, the one with more ratings."""
        return self._order[keep[self._order]]

    @cached_property
    def _order(self) -> Ints:
        return np.lexsort((-self.study.ratings.per_item, -self.split))

    def find(self, query: ItemQuery) -> Ints:
        study = self.study
        keep = (self.disputed | query.include_agreed) & self._given(query.labels, query.or_labels)
        if query.among:
            keep &= study.items.isin(query.among.ids)
        if query.fault in study.kind.faults:
            keep &= self._faults[query.fault].to_numpy() > 0
        if query.annotator is not None:
            own = study.ratings.given_by(query.annotator)
            keep &= study.ratings.items_holding(own if query.include_agreed else own & ~self._with_the_majority)
        if words := query.search.strip():
            texts = [pd.Series(study.items), *([] if study.content is None else [study.content])]
            keep &= np.any([text.str.contains(words, case=False, regex=False) for text in texts], axis=0)
        return self.ranked(keep)

    def _given(self, labels: tuple[str, ...], or_labels: tuple[str, ...] = ()) -> Mask:
        """A pair of classes finds the items of its cell in the confusion matrix."""
        if or_labels:
            return self._given(or_labels) | self._given(labels) if labels else self._given(or_labels)
        study, classes = self.study, self.study.ratings.in_classes
        codes = codes_of(labels, classes.labels, "label")
        if study.kind.has_parts and len(set(codes)) == len(codes) == 2:
            return self._confusion.items_in(*labels)
        keep = np.ones(study.n_items, dtype=bool)
        for code in codes:
            if classes.labels[code] != study.kind.absent:
                keep &= classes.items_holding(classes.label_codes == code)
        return keep

    @cached_property
    def _confusion(self) -> Confusion:
        return Confusion(self.study.ratings.in_classes)

    @cached_property
    def _with_the_majority(self) -> Mask:
        """For each rating, whether its label has more votes on the item than any other."""
        return np.asarray(
            majority(self.study.ratings.votes)[self.study.ratings.item_codes] == self.study.ratings.label_codes
        )

    def details(self, item: int) -> ItemVotes:
        study = self.study
        votes: dict[str, list[str]] = {}
        codes = {}
        for rating in range(*np.searchsorted(study.ratings.item_codes, [item, item + 1])):
            label = study.labels[study.ratings.label_codes[rating]]
            codes[label] = int(study.ratings.label_codes[rating])
            votes.setdefault(label, []).append(study.annotators[study.ratings.annotator_codes[rating]])
        content, kind = "" if study.content is None else study.content.iloc[item], study.kind
        shown = codes | ({study.labels[gold]: gold} if (gold := int(study.gold_codes[item])) >= 0 else {})
        return ItemVotes(
            item=study.items[item],
            content=content,
            captions={label: kind.caption(code) for label, code in shown.items()},
            marks={label: marks for label, code in shown.items() if (marks := kind.marks(code)) is not None},
            contrasts=kind.differences(codes.values(), content),
            is_anonymous=study.ratings.is_anonymous,
            link=self._link_to(study.items[item]),
            gold="" if study.gold is None else study.gold.iloc[item],
            split=float(self.split[item]),
            votes=dict(sorted(votes.items(), key=lambda vote: -len(vote[1]))),
            metadata={name: value for name in study.metadata.columns if (value := study.metadata[name].iloc[item])},
        )

    def _link_to(self, item: str) -> str:
        start = self.study.provenance.task_link
        return start and start + task_of(item)

    def most_split(self, most: int) -> list[ItemVotes]:
        return [self.details(item) for item in self.ranked(self.disputed)[:most]]

    def table(self, items: Ints) -> pd.DataFrame:
        """A row per item: id, split, content, every vote, and metadata. A small team gets a column each."""
        study, sizes = self.study, self.study.ratings.per_item[items]
        ratings = ranges(np.searchsorted(study.ratings.item_codes, items), sizes)
        who, labels = (
            study.ratings.annotator_codes[ratings],
            np.array(study.labels, dtype=object)[study.ratings.label_codes[ratings]],
        )
        front = pd.DataFrame({"item": study.items.take(items), "split": self.split[items]})
        if study.content is not None:
            front["content"] = study.content.take(items).to_numpy()
        if study.gold is not None:
            front["gold"] = study.gold.take(items).to_numpy()
        if study.provenance.task_link:
            front["link"] = list(map(self._link_to, front["item"]))
        if study.ratings.is_anonymous and len(study.labels) <= _MOST_ANNOTATOR_COLUMNS:
            counts = study.ratings.votes[items].toarray().astype(np.int64)
            votes = pd.DataFrame(counts, columns=[f"votes for {label}" for label in study.labels])
        elif study.ratings.is_anonymous:
            given = ([study.labels[answer] for answer in study.ratings.answers_to(item)] for item in items)
            votes = pd.DataFrame({"votes": pd.Series(list(map("\n".join, given)), dtype=str)})
        elif len(study.annotators) <= _MOST_ANNOTATOR_COLUMNS:
            cells = np.full((len(items), len(study.annotators)), "", dtype=object)
            cells[np.repeat(np.arange(len(items)), sizes), who] = labels
            votes = pd.DataFrame(cells, columns=list(study.annotators), dtype=str)
        else:
            each = np.array(study.annotators, dtype=object)[who] + ": " + labels + "\n"
            joined = np.add.reduceat(each, np.cumsum(sizes) - sizes)
            votes = pd.Series(joined, dtype=str).str.rstrip("\n").to_frame("votes")
        return pd.concat([front, votes, study.metadata.reindex(items).reset_index(drop=True)], axis=1)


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
