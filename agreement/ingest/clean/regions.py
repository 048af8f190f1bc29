"""Turns what was said about marks into ordinary ratings, with an item for each region that several people marked."""

from collections import Counter
from dataclasses import replace
from functools import reduce
from itertools import chain
from typing import cast

import numpy as np
import pandas as pd
from scipy import sparse

from agreement.core.arrays import Ints, pairs_within
from agreement.core.errors import InputError
from agreement.core.items import page_id
from agreement.core.kind import Part
from agreement.core.machine import without_collection
from agreement.core.phrases import count, quote
from agreement.ingest.clean import blanks, edits, shapes
from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.marks import UNLABELLED, maker_of, marks_in
from agreement.ingest.values.regions import DAMAGE
from agreement.kinds.marks import LOOSE, Marks

UNMATCHED = "unmatched_region"
# These stand for the gold among an item's annotators, and for the field that names a region's label.
_GOLD, _LABEL_FIELD = "", "region label"
_STEPS = (
    shapes.settle_labels,
    blanks.give_blanks_their_label,
    blanks.leave_out_blanks,
    edits.edit_labels,
)


def on_matched_regions(counted: Counted) -> Counted:
    """Any other question passes unchanged."""
    if counted.merged.export.kinds.get(counted.question) != "region attributes" or counted.answers.empty:
        return counted
    rows = pd.concat([counted.answers, _gold_rows(counted)], ignore_index=True)
    marks, kind = _marks_in_regions(counted, rows.sort_values("item", kind="stable"))
    is_gold = rows["annotator"].to_numpy()[marks["row"]] == _GOLD
    marks, gold = marks[~is_gold], marks[is_gold]
    is_matched = marks.duplicated("region", keep=False)
    unmatched, marks = marks[~is_matched & marks["value"].ne("")], marks[is_matched]
    if marks["value"].eq("").all():
        raise InputError(f"No region that has a {quote(counted.question)} was marked by two people.")
    regions = _named(marks.sort_values("row", kind="stable").drop_duplicates("region"), rows, kind, counted)
    answers = rows.take(marks["row"]).assign(
        item=regions["id"][marks["region"]].to_numpy(), answer=marks["value"].to_numpy()
    )
    gold = gold[gold["region"].isin(regions.index)]
    spread = replace(
        counted,
        answers=answers.reset_index(drop=True),
        regions=regions.set_index("id"),
        gold=None if counted.gold is None else gold["value"].set_axis(pd.Index(regions["id"][gold["region"]])),
        left_out={**counted.left_out, **({UNMATCHED: pd.RangeIndex(len(unmatched))} if len(unmatched) else {})},
        other_repeats=None,
        known_codes={},
    )
    remark = (
        f"This attribute is measured on the {count(len(regions), 'region')} that two or more people marked. "
        f"Left unmatched, having been marked by one person alone: {len(unmatched):,}."
    )
    return reduce(
        lambda counted, step: step(counted), _STEPS, spread.warning(remark) if len(unmatched) else spread.noting(remark)
    )


def _gold_rows(counted: Counted) -> pd.DataFrame:
    gold = pd.Series(dtype=str) if counted.gold is None else counted.gold
    gold = gold[gold.str.startswith("[{") & gold.str.contains('"value":') & ~gold.str.contains(f'"{DAMAGE}":')]
    rows = counted.answers.drop_duplicates("item")
    rows = rows[rows["item"].isin(gold.index)]
    return rows.assign(annotator=_GOLD, answer=rows["item"].map(gold).astype(str))


@without_collection()
def _marks_in_regions(counted: Counted, rows: pd.DataFrame) -> tuple[pd.DataFrame, Marks]:
    """For each mark: its row, its part, its value and its region. The rows are in order of their items."""
    sort = cast(type[Marks], counted.kind)
    given = marks_in(rows["answer"].tolist(), rows["item"].tolist(), sort)
    places = iter(sort.placed(every := list(chain.from_iterable(given)), [""] * len(every))[0])
    values: list[dict[Part, str]] = [
        {(*place, mark["label"].strip() or UNLABELLED): mark["value"] for mark in own if (place := next(places))}
        for own in given
    ]
    kind = maker_of(counted)([sort.written(own) for own in values])
    owners, _ = kind.table.marks_of(np.arange(len(rows)))
    first, second = pairs_within(pd.factorize(rows["item"])[0])
    found = kind.matcher.matches(first, second, LOOSE)
    closest_first = np.argsort(-found.overlap, kind="stable")
    columns = {
        "row": rows.index.to_numpy()[owners],
        "part": pd.Series(kind.every_mark, dtype=object),
        "value": pd.Series([own[part] for own in values for part in sort.in_order(own)], dtype=str),
        "region": _regions(owners, found.left[closest_first], found.right[closest_first]),
    }
    return pd.DataFrame(columns), kind


def _regions(owners: Ints, left: Ints, right: Ints) -> Ints:
    """Marks that match, directly or through others, are one region. Nobody may have two marks in one."""
    from scipy.sparse.csgraph import connected_components  # slow to import

    _, regions = connected_components(sparse.coo_array((np.ones(len(left)), (left, right)), (len(owners),) * 2))
    has_two = pd.DataFrame({"region": regions, "owner": owners}).duplicated().to_numpy()
    is_tangled = np.isin(regions, regions[has_two])
    # A tangle is built up afresh from its closest matches.
    groups = {mark: [mark] for mark in np.flatnonzero(is_tangled).tolist()}
    for one, other in zip(left[is_tangled[left]].tolist(), right[is_tangled[left]].tolist(), strict=True):
        if set(owners[groups[one]]).isdisjoint(owners[groups[other]]):
            joined = groups[one] + groups[other]
            groups |= dict.fromkeys(joined, joined)
    regions = regions.astype(np.int64)
    regions[list(groups)] = [len(owners) + min(group) for group in groups.values()]
    return regions


def _named(first_marks: pd.DataFrame, rows: pd.DataFrame, kind: Marks, counted: Counted) -> pd.DataFrame:
    """By region: its id, its item and its label. It is named after the first mark that was read."""
    items, content = rows["item"].to_numpy()[first_marks["row"]], counted.merged.content
    texts = [""] * len(items) if content is None else content.reindex(items).fillna("").tolist()
    ids, seen = [], Counter[str]()
    for item, part, text in zip(items, first_marks["part"], texts, strict=True):
        name = page_id(item, kind.shown(part, text))
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    columns = {"id": ids, "item": items, _LABEL_FIELD: [part[-1] for part in first_marks["part"]]}
    return pd.DataFrame(columns, pd.Index(first_marks["region"]), dtype=str)
