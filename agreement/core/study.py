"""One question: its ratings, its items and where they came from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from agreement.core.arrays import Ints, Mask
from agreement.core.caching import cached_property
from agreement.core.errors import codes_of
from agreement.core.items import Items
from agreement.core.kind import Headline, Kind, Scale
from agreement.core.phrases import listing, quote, quoted
from agreement.core.provenance import Provenance, Sampling
from agreement.core.ratings import Ratings


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The ratings given to one question. Made by `agreement.read` or `agreement.from_counts`.

    docs/reference.md lists the members that are public.
    """

    name: str
    ratings: Ratings
    item_details: Items
    provenance: Provenance = field(default_factory=Provenance)
    # If anyone changed an answer: the study by the other rule on repeats.
    by_other_repeat: "Study | None" = None
    # The answers to the export's control tasks, which count only against gold.
    control: "Study | None" = None
    # These ratings together with those of the models, which count in no figure of the team's.
    with_models: "Study | None" = None
    models: tuple[str, ...] = ()
    # These ratings together with the extra votes that were asked for on disputed items. It may have further items.
    with_chosen_votes: "Study | None" = None

    def __repr__(self) -> str:
        return (
            f"Study({self.name!r}, {self.scale}, items={self.n_items}, annotators={len(self.annotators)}, "
            f"labels={len(self.labels)}, ratings={self.n_ratings})"
        )

    @property
    def kind(self) -> Kind:
        return self.ratings.kind

    @property
    def scale(self) -> Scale:
        return self.kind.scale

    @property
    def items(self) -> "pd.Index[str]":
        return self.item_details.ids

    @property
    def annotators(self) -> tuple[str, ...]:
        return self.ratings.annotators

    @property
    def labels(self) -> tuple[str, ...]:
        return self.ratings.labels

    @property
    def n_items(self) -> int:
        return self.ratings.n_items

    @property
    def n_shared_items(self) -> int:
        return self.ratings.n_shared_items

    @property
    def n_ratings(self) -> int:
        return self.ratings.n_ratings

    @property
    def content(self) -> "pd.Series[str] | None":
        return self.item_details.content

    @property
    def gold(self) -> "pd.Series[str] | None":
        return self.item_details.gold

    @property
    def metadata(self) -> pd.DataFrame:
        return self.item_details.metadata

    @property
    def sampling(self) -> Sampling:
        return self.provenance.sampling

    @property
    def excluded(self) -> Mapping[str, int]:
        return self.provenance.excluded

    @property
    def notes(self) -> tuple[str, ...]:
        return self.provenance.notes

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.provenance.warnings

    @property
    def filters(self) -> tuple[str, ...]:
        return self.provenance.filters

    @cached_property
    def headline_choice(self) -> Headline:
        return self.kind.headline(self.ratings)

    @cached_property
    def gold_codes(self) -> Ints:
        """Each item's gold label; -1 where it has none, or one that is not among `labels`."""
        if self.gold is None:
            return np.full(self.n_items, -1)
        return pd.Index(self.labels).get_indexer(pd.Index(self.gold))

    @property
    def with_every_vote(self) -> "Study":
        """The same items with the chosen votes too, which count in final labels and in no agreement figure."""
        return self._with_every_vote or self

    @cached_property
    def _with_every_vote(self) -> "Study | None":
        wider = self.with_chosen_votes
        return wider and wider.keep_ratings(wider.shares_items_with(self)[wider.ratings.item_codes])

    def shares_items_with(self, other: "Study") -> Mask:
        """For each item, whether the other has it too. `isin` would make a Python object of every id."""
        return np.asarray(compute.is_in(*(pa.array(one.items, pa.large_string()) for one in (self, other))))

    def to_frame(self) -> pd.DataFrame:
        """The ratings in long form, with columns item, annotator and label. Unnamed annotators are only numbered."""
        return pd.DataFrame(
            {
                "item": self.items.take(self.ratings.item_codes),
                "annotator": pd.Index(self.annotators).take(self.ratings.annotator_codes),
                "label": pd.Index(self.labels).take(self.ratings.label_codes),
            }
        )

    def select(
        self, *, annotators: Collection[str] = (), metadata: Mapping[str, Collection[str]] | None = None
    ) -> "Study":
        """Only these annotators' ratings, on items with these metadata values. The labels stay whole."""
        annotators = names_in(annotators)
        metadata = {name: names_in(values) for name, values in (metadata or {}).items()}
        if annotators:
            self.ratings.require_names()
        codes_of(annotators, self.annotators, "annotator")
        if (part := self._part(annotators, metadata)) is self:
            return self
        filters = [f"{quote(column)} is {quoted(values, joiner='or')}" for column, values in metadata.items()]
        if annotators:
            filters.append(f"the annotator is {quoted(annotators, joiner='or')}")
        kept = f"Filtered to the {part.n_ratings:,} of {self.n_ratings:,} ratings where {listing(filters)}."
        control = self.control and self.control._part(annotators, metadata)
        judged = self.with_models and self.with_models._part(annotators and [*annotators, *self.models], metadata)
        # Skips are counted by person alone, so they are unknown for part of the items.
        skips = {name: number for name, number in self.provenance.skips.items() if name in annotators and not metadata}
        voted = self.with_chosen_votes and self.with_chosen_votes._part(annotators, metadata)
        part = replace(part, control=control, with_models=judged, with_chosen_votes=voted)
        is_part = self.provenance.is_part_of_the_team or 0 < len(set(annotators)) < len(self.annotators)
        return part.noting(filters=(*self.filters, kept), skips=skips, is_part_of_the_team=is_part)

    def _part(self, annotators: Collection[str], metadata: Mapping[str, Collection[str]]) -> "Study":
        chosen, ratings = pd.Index(self.annotators).isin(annotators or self.annotators), self.ratings
        return self.keep_ratings(
            self.item_details.having(metadata)[ratings.item_codes] & chosen[ratings.annotator_codes]
        )

    def keep_ratings(self, keep: Mask) -> "Study":
        if keep.all():
            return self
        return replace(
            self,
            ratings=self.ratings.kept(keep),
            item_details=self.item_details.taken(np.flatnonzero(self.ratings.items_holding(keep))),
            by_other_repeat=self.by_other_repeat and self.by_other_repeat.keep_ratings(keep),
        )

    def noting(self, **changes: Any) -> "Study":
        """With these changes to its provenance."""
        return replace(self, provenance=replace(self.provenance, **changes))


def names_in(given: Collection[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given))
