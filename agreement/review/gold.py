"""Ratings against gold labels, control tasks included."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, Sparse, entry_rows, looked_up, sums, tally
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.estimate import Estimate
from agreement.core.items import Items
from agreement.core.phrases import count, quoted
from agreement.core.ratings import Ratings
from agreement.core.study import Study
from agreement.ingest.values.labels import respelled
from agreement.measures.intervals import IntervalOptions
from agreement.measures.proportions import clustered_share, exact_bounds


class Gold:
    """Nothing but `obstacle` can be asked for while there is one."""

    def __init__(self, study: Study, confidence: float) -> None:
        self._whole, self._confidence, self._tail = study, confidence, (1 - confidence) / 2
        self._parts = [
            scored
            for part in (study, study.control)
            if part and part.gold is not None and (scored := _scored(part)).n_ratings
        ]

    @property
    def exists(self) -> bool:
        return bool(self._parts)

    @cached_property
    def obstacle(self) -> str | None:
        if not self.exists:
            return "No item has a gold label."
        if not self._whole.kind.has_classes:
            return "Accuracy needs exact matches, and these scores are continuous."
        if not self._whole.kind.has_parts and all((part.gold_codes < 0).all() for part in self._parts):
            return (
                f"No annotator uses any of the gold labels, {quoted(self.unused_labels)}. Spell or rename them alike."
            )
        return None

    @property
    def unused_labels(self) -> list[str]:
        """Gold labels that are not among the annotators', which is often a spelling."""
        known = {label.casefold() for part in (self._whole, *self._parts) for label in part.ratings.in_classes.labels}
        return [label for label in self.classes if label.casefold() not in known]

    @property
    def unmatched(self) -> str | None:
        """A sentence on the gold labels that found no item, if there are any."""
        if not (ids := self._whole.provenance.unmatched_gold):
            return None
        whose = "is for an item" if len(ids) == 1 else "are for items"
        return f"{count(len(ids), 'gold label')} {whose} that this batch lacks: {quoted(ids)}. Check the ids."

    @property
    def sampled(self) -> str:
        return self._whole.provenance.sampled

    @property
    def classes(self) -> tuple[str, ...]:
        return self.study.ratings.in_classes.labels

    @cached_property
    def study(self) -> Study:
        """The items that have gold, with every gold label among the labels."""
        parts = self._parts
        golds = [part.gold for part in parts if part.gold is not None]
        # Control tasks are read apart from the rest, and so may be spelled in another case.
        gold = pd.concat(golds, ignore_index=True)
        given = [respelled(part.labels, self._whole.labels) for part in parts]
        known = list(dict.fromkeys([*self._whole.labels, *(one for some in given for one in some)]))
        gold = gold.map(dict(zip(gold.unique(), respelled(gold.unique(), known), strict=True)))
        labels = pd.Index([*known, *sorted(gold.unique())]).unique()
        people = pd.Index([name for part in parts for name in part.annotators]).unique()
        starts = np.cumsum([0, *(part.n_items for part in parts)])
        items = np.concatenate([part.ratings.item_codes + start for part, start in zip(parts, starts, strict=False)])
        who = np.concatenate(
            [people.get_indexer(pd.Index(part.annotators))[part.ratings.annotator_codes] for part in parts]
        )
        what = [
            labels.get_indexer(pd.Index(some))[part.ratings.label_codes]
            for part, some in zip(parts, given, strict=True)
        ]
        order = np.argsort(items * len(people) + who, kind="stable")
        contents = [pd.Series([""] * part.n_items) if part.content is None else part.content for part in parts]
        ratings = Ratings(
            kind=self._whole.kind.with_answers(list(labels)),
            n_items=int(starts[-1]),
            annotators=tuple(people),
            item_codes=items[order],
            annotator_codes=who[order],
            label_codes=np.concatenate(what)[order],
            is_anonymous=self._whole.ratings.is_anonymous,
        )
        details = Items(
            ids=parts[0].items.append([part.items for part in parts[1:]]),
            content=pd.concat(contents, ignore_index=True),
            gold=gold,
            metadata=pd.concat([part.metadata for part in parts], ignore_index=True).fillna(""),
        )
        return Study(self._whole.name, ratings, details)

    @cached_property
    def credits(self) -> Floats:
        """For each rating, 1 if it is right. Spans and boxes earn their F1 against the gold."""
        study, gold = self.study, self.study.gold_codes[self.study.ratings.item_codes]
        return study.kind.credits(study.ratings.label_codes, gold)

    @cached_property
    def _right_votes(self) -> Floats:
        return sums(self.study.ratings.item_codes, self.credits)

    @cached_property
    def _cells(self) -> tuple[Ints, Ints, Ints]:
        """The item, gold class and given class of each."""
        study = self.study
        rating, gold, given = study.kind.cells(study.gold_codes[study.ratings.item_codes], study.ratings.label_codes)
        return study.ratings.item_codes[rating], gold, given

    @cached_property
    def accuracy(self) -> Estimate:
        """Of all ratings. The interval allows for people stumbling on the same items."""
        study, everyone = self.study, np.zeros(self.study.n_items, dtype=np.int64)
        share = clustered_share(everyone, self._right_votes, study.ratings.per_item * 1.0, 1, self._tail)
        value, low, high = (round(float(part[0]), 12) for part in share)
        base = Estimate(name="accuracy", title="Accuracy", items=study.n_items, confidence=self._confidence)
        return replace(base, value=value, low=low, high=high)

    @cached_property
    def per_annotator(self) -> pd.DataFrame:
        """By annotator: accuracy, low, high and items."""
        study = self.study
        items = np.bincount(study.ratings.annotator_codes)
        right = sums(study.ratings.annotator_codes, self.credits)
        low, high = exact_bounds(right, items, self._tail)
        columns = {"accuracy": right / items, "low": low, "high": high, "items": items}
        table = pd.DataFrame(columns, pd.Index(study.annotators, name="annotator")).round(12)
        return table.head(0) if study.ratings.is_anonymous else table

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """By label: precision and recall over all ratings, each with its _low and _high, and gold items."""
        study, shape = self.study, (self.study.n_items, len(self.classes))
        rating, gold, given = study.kind.cells(
            study.gold_codes[study.ratings.item_codes], study.ratings.label_codes, strict=True
        )
        right = tally(study.ratings.item_codes[rating], gold, shape, gold == given)
        truths = replace(study.ratings, label_codes=study.gold_codes[study.ratings.item_codes]).in_classes.votes
        shares = {
            name: clustered_share(
                tried.indices, looked_up(right, entry_rows(tried), tried.indices), tried.data, shape[1], self._tail
            )
            for name, tried in (("precision", study.ratings.in_classes.votes), ("recall", truths))
        }
        columns = {
            name + end: part for name in shares for end, part in zip(("", "_low", "_high"), shares[name], strict=True)
        }
        table = pd.DataFrame(columns, pd.Index(self.classes, name="label")).round(12)
        return table.assign(items=np.bincount(truths.indices, minlength=shape[1])).dropna(
            how="all", subset=list(shares)
        )

    @cached_property
    def counts(self) -> Sparse:
        """Gold labels by given labels: ratings."""
        return tally(*self._cells[1:], (len(self.classes), len(self.classes)))

    def confusion_among(self, labels: list[str]) -> pd.DataFrame:
        codes = pd.Index(self.classes).get_indexer(pd.Index(labels))
        return pd.DataFrame(self.counts[codes][:, codes].toarray().astype(np.int64), labels, labels)

    def items_in(self, gold: str, given: str) -> Mask:
        items, rows, columns = self._cells
        found = items[(rows == self.classes.index(gold)) & (columns == self.classes.index(given))]
        return np.bincount(found, minlength=self.study.n_items) > 0

    @cached_property
    def all_wrong(self) -> Ints:
        """The items on which two or more people gave one and the same wrong label."""
        study = self.study
        return np.flatnonzero(
            (study.ratings.per_item > 1)
            & (np.diff(study.ratings.votes.indptr) == 1)
            & (self._right_votes < study.ratings.per_item)
        )

    @cached_property
    def shared_mistakes(self) -> pd.DataFrame:
        """For each item on which everyone agreed and was wrong: item, gold, label and ratings."""
        study, items, labels = self.study, self.all_wrong, pd.Index(self.study.labels)
        return pd.DataFrame(
            {
                "item": study.items.take(items),
                "gold": labels.take(study.gold_codes[items]),
                "label": labels.take(study.ratings.votes.indices[study.ratings.votes.indptr[items]]),
                "ratings": study.ratings.per_item[items],
            }
        )


def _scored(study: Study) -> Study:
    """The ratings on gold items, but for the gold itself, and for marking nothing where the gold marks nothing."""
    keep = study.item_details.has_gold[study.ratings.item_codes] & (
        True if study.ratings.is_gold is None else ~study.ratings.is_gold
    )
    keep &= ~(study.ratings.earns_nothing & (study.gold_codes[study.ratings.item_codes] == study.ratings.label_codes))
    return study.keep_ratings(keep)


@dataclass(frozen=True, kw_only=True, eq=False)
class GoldResult:
    """`confusion` counts ratings by gold label, in the rows, and given label."""

    accuracy: Estimate
    per_annotator: pd.DataFrame
    per_class: pd.DataFrame
    confusion: pd.DataFrame
    shared_mistakes: pd.DataFrame


def against_gold(study: Study, *, confidence: float = 0.95) -> GoldResult:
    """The ratings against the study's gold labels. Raises `InputError` if it has none that can be used."""
    gold = Gold(study, IntervalOptions(confidence).confidence)
    if gold.obstacle:
        raise InputError(gold.obstacle)
    return GoldResult(
        accuracy=gold.accuracy,
        per_annotator=gold.per_annotator,
        per_class=gold.per_class,
        confusion=gold.confusion_among(list(gold.classes)),
        shared_mistakes=gold.shared_mistakes,
    )
