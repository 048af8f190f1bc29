"""Ratings against gold labels, control tasks included."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, Sparse, entry_rows, looked_up, sums, tally
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import count, quoted
from agreement.core.study import Study
from agreement.ingest.values.labels import respelled
from agreement.measures.estimates import Estimate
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
        if self._whole.is_continuous:
            return "Accuracy needs exact matches, and these scores are continuous."
        if not self._whole.kind and all((part.gold_codes < 0).all() for part in self._parts):
            return (
                f"No annotator uses any of the gold labels, {quoted(self.unused_labels)}. Spell or rename them alike."
            )
        return None

    @property
    def unused_labels(self) -> list[str]:
        """Gold labels that are not among the annotators', which is often a spelling."""
        known = {label.casefold() for part in (self._whole, *self._parts) for label in part.in_classes.labels}
        return [label for label in self.classes if label.casefold() not in known]

    @property
    def unmatched(self) -> str | None:
        """A sentence on the gold labels that found no item, if there are any."""
        if not (ids := self._whole.unmatched_gold):
            return None
        whose = "is for an item" if len(ids) == 1 else "are for items"
        return f"{count(len(ids), 'gold label')} {whose} that this batch lacks: {quoted(ids)}. Check the ids."

    @property
    def classes(self) -> tuple[str, ...]:
        return self.study.in_classes.labels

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
        items = np.concatenate([part.item_codes + start for part, start in zip(parts, starts, strict=False)])
        who = np.concatenate([people.get_indexer(pd.Index(part.annotators))[part.annotator_codes] for part in parts])
        what = [labels.get_indexer(pd.Index(some))[part.label_codes] for part, some in zip(parts, given, strict=True)]
        order = np.argsort(items * len(people) + who, kind="stable")
        contents = [pd.Series([""] * part.n_items) if part.content is None else part.content for part in parts]
        return Study(
            name=self._whole.name,
            scale=self._whole.scale if self._whole.kind else "nominal",
            kind=self._whole.kind and self._whole.kind.with_answers(list(labels)),
            items=parts[0].items.append([part.items for part in parts[1:]]),
            annotators=tuple(people),
            labels=tuple(labels),
            item_codes=items[order],
            annotator_codes=who[order],
            label_codes=np.concatenate(what)[order],
            content=pd.concat(contents, ignore_index=True),
            gold=gold,
            metadata=pd.concat([part.metadata for part in parts], ignore_index=True).fillna(""),
        )

    @cached_property
    def credits(self) -> Floats:
        """For each rating, 1 if it is right. Spans and boxes earn their F1 against the gold."""
        study, gold = self.study, self.study.gold_codes[self.study.item_codes]
        return study.kind.credits(study.label_codes, gold) if study.kind else (study.label_codes == gold) * 1.0

    @cached_property
    def _right_votes(self) -> Floats:
        return sums(self.study.item_codes, self.credits)

    @cached_property
    def _cells(self) -> tuple[Ints, Ints, Ints]:
        """The item, gold class and given class of each."""
        study = self.study
        rating, gold, given = study.cells(study.gold_codes[study.item_codes], study.label_codes)
        return study.item_codes[rating], gold, given

    @cached_property
    def accuracy(self) -> Estimate:
        """Of all ratings. The interval allows for people stumbling on the same items."""
        study, everyone = self.study, np.zeros(self.study.n_items, dtype=np.int64)
        share = clustered_share(everyone, self._right_votes, study.ratings_per_item * 1.0, 1, self._tail)
        value, low, high = (round(float(part[0]), 12) for part in share)
        base = Estimate(name="accuracy", title="Accuracy", items=study.n_items, confidence=self._confidence)
        return replace(base, value=value, low=low, high=high)

    @cached_property
    def per_annotator(self) -> pd.DataFrame:
        """By annotator: accuracy, low, high and items."""
        study = self.study
        items = np.bincount(study.annotator_codes)
        right = sums(study.annotator_codes, self.credits)
        low, high = exact_bounds(right, items, self._tail)
        columns = {"accuracy": right / items, "low": low, "high": high, "items": items}
        return pd.DataFrame(columns, pd.Index(study.annotators, name="annotator")).round(12)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """By label: precision and recall over all ratings, each with its _low and _high, and gold items."""
        study, shape = self.study, (self.study.n_items, len(self.classes))
        rating, gold, given = study.cells(study.gold_codes[study.item_codes], study.label_codes, strict=True)
        right = tally(study.item_codes[rating], gold, shape, gold == given)
        truths = replace(study, label_codes=study.gold_codes[study.item_codes]).in_classes.votes
        shares = {
            name: clustered_share(
                tried.indices, looked_up(right, entry_rows(tried), tried.indices), tried.data, shape[1], self._tail
            )
            for name, tried in (("precision", study.in_classes.votes), ("recall", truths))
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
            (study.ratings_per_item > 1)
            & (np.diff(study.votes.indptr) == 1)
            & (self._right_votes < study.ratings_per_item)
        )

    @cached_property
    def shared_mistakes(self) -> pd.DataFrame:
        """For each item on which everyone agreed and was wrong: item, gold, label and ratings."""
        study, items, labels = self.study, self.all_wrong, pd.Index(self.study.labels)
        return pd.DataFrame(
            {
                "item": study.items.take(items),
                "gold": labels.take(study.gold_codes[items]),
                "label": labels.take(study.votes.indices[study.votes.indptr[items]]),
                "ratings": study.ratings_per_item[items],
            }
        )


def _scored(study: Study) -> Study:
    """The ratings on gold items, but for the gold itself, and for marking nothing where the gold marks nothing."""
    keep = study.has_gold[study.item_codes] & (True if study.is_gold is None else ~study.is_gold)
    if study.regions:
        keep &= ~(study.is_empty & (study.gold_codes[study.item_codes] == study.label_codes))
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
