"""The most disputed items, which are fetched only when they are asked for."""

from collections.abc import Sequence
from typing import Any

import ibis
import numpy as np
import pandas as pd
from ibis import _

from agreement.core.items import Items
from agreement.core.ratings import Ratings
from agreement.core.study import Study
from agreement.ingest.values.answers import as_answer
from agreement.warehouse.reduction import Parts
from agreement.warehouse.rows import Rows, Slice

MOST_FETCHED = 1000
# Labels as codes, of which an item must have one; and the annotator who gave it, if that matters.
Given = tuple[Sequence[int], int | None]


def most_disputed(rows: Rows, whole: Study, wanted: Sequence[Given] = (), *, include_agreed: bool = False) -> Study:
    """The items with all that is `wanted`, as a study of their own."""
    kind = whole.kind

    def ranked(one: Slice) -> Any:
        parts = Parts(one, 1, None, len(kind.answers), is_ordered=kind.is_ordered)
        items = _splits(parts, kind.scores if kind.is_ordered else None)
        items = items if include_agreed else items.filter(items.split > 0)
        for labels, annotator in wanted:
            giving = [_.label.isin(list(labels)), *([] if annotator is None else [_.annotator == annotator])]
            items = items.join(parts.ratings.filter(*giving).select("item").distinct(), "item")
        return _first(items.select("item", "split", "size"))

    candidates = pd.concat([rows.source.fetch(ranked(one)) for one in rows.slices()])
    ids = _first_of_all(candidates)["item"].tolist()
    found = rows.source.fetch(rows.of_items(ids)) if ids else pd.DataFrame(columns=["item", "annotator", "label"])
    return _as_study(found, whole, rows.codes.study.annotators)


def _splits(parts: Parts, scores: Any) -> Any:
    """As `Disagreements.split`."""
    items = parts.votes.group_by("item", "size").agg(gaps=(_.votes.cast("float64") * (_["size"] - _.votes)).sum())
    if scores is not None:
        places = ibis.literal(((scores - scores[0]) / (np.ptp(scores) or 1)).tolist(), "array<float64>")
        clashes = parts.clashes
        apart = 2 * clashes.pairs * (places[clashes["first"]] - places[clashes.second]).abs()
        items = items.drop("gaps").left_join(clashes.group_by("item").agg(gaps=apart.sum()), "item")
    pairs = _["size"].cast("float64") * (_["size"] - 1)
    return items.filter(_["size"] > 1).mutate(split=(_.gaps.fill_null(0) / pairs * 1e9).round(0))


def _first(items: Any) -> Any:
    ids = items.item.cast("string")
    return items.order_by(ibis.desc("split"), ibis.desc("size"), ids.length(), ids).limit(MOST_FETCHED)


def _first_of_all(candidates: pd.DataFrame) -> pd.DataFrame:
    """In the order of `_first`, so that ties do not go to the earlier slice."""
    ids = candidates["item"].astype(str)
    ranked = candidates.assign(length=ids.str.len(), text=ids)
    return ranked.sort_values(["split", "size", "length", "text"], ascending=[False, False, True, True])[:MOST_FETCHED]


def _as_study(found: pd.DataFrame, whole: Study, everyone: tuple[str, ...]) -> Study:
    found = found.assign(item=found["item"].map(as_answer).astype(str))
    found = found.assign(length=found["item"].str.len()).sort_values(["length", "item", "annotator"])
    item_codes, ids = pd.factorize(found["item"])
    people, annotator_codes = np.unique(found["annotator"].to_numpy(np.int64), return_inverse=True)
    names = tuple(everyone[code] for code in people)
    ratings = Ratings(whole.kind, len(ids), names, item_codes, annotator_codes, found["label"].to_numpy(np.int64))
    content = found.groupby(item_codes)["content"].max() if "content" in found else None
    return Study(
        whole.name, ratings, Items(ids, content, metadata=pd.DataFrame(index=range(len(ids)))), whole.provenance
    )
