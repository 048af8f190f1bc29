"""Spans and boxes as ordinary studies of smaller units, so that the usual formulas measure them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, pairs_within
from agreement.core.study import Study
from agreement.kinds import Boxes, Regions, Spans
from agreement.kinds.boxes import intersection_over_union
from agreement.kinds.spans import TOKEN


@dataclass(frozen=True)
class Units:
    """`items` gives the item that holds each unit. `marked` counts the units on which anyone marked anything."""

    study: Study
    items: Ints
    marked: int

    @property
    def item_weight(self) -> float:
        return max(self.marked / len(np.unique(self.items)), 1)


def units_of(study: Study, name: str) -> Units:
    """Tokens, marked tokens, matched boxes or their overlaps; or else pairs of marks under the rule `name`."""
    kind = study.regions
    assert kind
    if isinstance(kind, Spans) and name.endswith("tokens"):
        return _tokens(study, kind, only_marked=name == "marked tokens")
    left, right = pairs_within(study.item_codes)
    first, second = study.label_codes[left], study.label_codes[right]
    if isinstance(kind, Boxes) and name == "overlaps":
        return _overlaps(kind, first, second, study.item_codes[left])
    rule = kind.loose if name in ("detections", "matches") else name
    pair, rows, columns = kind.cells(first, second, kind.pairing(rule, blind=name in ("boundaries", "detections")))
    keep = np.maximum(rows, columns) < len(kind.classes) - (name == "matches")
    return Units(
        _of_pairs(rows[keep], columns[keep], kind.classes), study.item_codes[left][pair[keep]], int(keep.sum())
    )


def _of_pairs(first: Ints, second: Ints, labels: tuple[str, ...], values: tuple[float, ...] | None = None) -> Study:
    return Study(
        name="",
        scale="interval" if values else "nominal",
        items=pd.Index(np.full(len(first), "")),
        annotators=("first", "second"),
        labels=labels,
        item_codes=np.repeat(np.arange(len(first)), 2),
        annotator_codes=np.tile([0, 1], len(first)),
        label_codes=np.column_stack([first, second]).ravel(),
        label_values=values,
    )


def _overlaps(kind: Regions, first: Ints, second: Ints, items: Ints) -> Units:
    found = [
        (item, *one[:4], *other[:4])
        for item, *answers in zip(items.tolist(), first.tolist(), second.tolist(), strict=True)
        for one, other in kind.matches(answers[0], answers[1], kind.loose)
        if one and other
    ]
    table = np.array(found, dtype=np.float64).reshape(-1, 9)
    values, codes = np.unique(intersection_over_union(table[:, 1:5], table[:, 5:]), return_inverse=True)
    study = _of_pairs(codes, codes, tuple(map(str, values)), tuple(values.tolist()))
    return Units(study, table[:, 0].astype(np.int64), len(codes))


def _tokens(study: Study, kind: Spans, *, only_marked: bool) -> Units:
    assert study.content is not None
    ends, outside, marked = np.cumsum(study.ratings_per_item), len(kind.classes) - 1, 0
    items, sizes, people, labels = [], [], [], []
    for item in np.flatnonzero(study.ratings_per_item > 1):
        ratings = slice(ends[item] - study.ratings_per_item[item], ends[item])
        starts = np.array([token.start() for token in TOKEN.finditer(study.content.iloc[item])], dtype=np.int64)
        classes = np.column_stack([kind.token_classes(answer, starts) for answer in study.label_codes[ratings]])
        is_marked = (classes != outside).any(axis=1)
        classes, marked = classes[is_marked | (not only_marked)], marked + int(is_marked.sum())
        items.append(np.full(len(classes), item))
        sizes.append(np.full(len(classes), classes.shape[1]))
        people.append(np.tile(study.annotator_codes[ratings], len(classes)))
        labels.append(classes.ravel())
    holders = np.concatenate(items)
    tokens = Study(
        name="",
        scale="nominal",
        items=pd.Index(np.full(len(holders), "")),
        annotators=study.annotators,
        labels=kind.classes,
        item_codes=np.repeat(np.arange(len(holders)), np.concatenate(sizes)),
        annotator_codes=np.concatenate(people),
        label_codes=np.concatenate(labels),
    )
    return Units(tokens, holders, marked)
