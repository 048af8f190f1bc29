"""New items dealt among people, with a random overlap and with gold mixed in."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints
from agreement.core.errors import InputError
from agreement.core.phrases import count, quoted
from agreement.ingest.layouts.chosen_lists import FORMAT_VERSION, MIXED_IN_GOLD
from agreement.measures.intervals import IntervalOptions
from agreement.review.next_work.people import Annotators, People
from agreement.review.next_work.shares import apportioned, pairings

USUAL_GOLD_SHARE = 0.05
MOST_GOLD_SHARE = 0.5
# With fewer shared items, a person cannot be compared with the rest.
ENOUGH_SHARED = 20


@dataclass(frozen=True, kw_only=True, eq=False)
class WorkPlan:
    """`rows` has an item and an annotator in each, and does not tell which items are gold or shared.

    `key` lists the gold among them, for the reading option `chosen`. `loads` has each annotator's items, and how many
    of those are shared and gold. `left_over` are the items that nobody had the capacity for.
    """

    rows: pd.DataFrame
    key: pd.DataFrame
    loads: pd.DataFrame
    left_over: tuple[str, ...]
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        items, shared, gold = self.loads[["items", "shared", "gold"]].sum().tolist()
        fewest, most = self.loads["items"].min(), self.loads["items"].max()
        each = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
        mixed_in = f", and {gold:,} answers on gold are mixed in" if gold else ""
        return (
            f"The plan has {count(items - shared // 2 - gold, 'new item')}, of which {shared // 2:,} go to two people"
            f"{mixed_in}. That is {each} for each of {count(len(self.loads), 'annotator')}."
        )


@dataclass(frozen=True)
class _Sizes:
    """By person: the new items, how many of those are shared, and the gold on top."""

    new: Ints
    shared: Ints
    gold: Ints


def assign(
    items: Iterable[object],
    annotators: Annotators,
    *,
    overlap: float,
    gold: Mapping[str, str] | None = None,
    gold_share: float = USUAL_GOLD_SHARE,
    seen: Mapping[str, Collection[str]] | None = None,
    seed: int = 0,
) -> WorkPlan:
    """Deal the items among the annotators, who are names, or names with the most items that each can take.

    A random share `overlap` of the items goes to two people. Of `gold`, which maps items to labels, each person gets
    about `gold_share` on top of their new items, but none that `seen` lists under their name.

    >>> assign(range(10), ["ana", "bo", "cy"], overlap=0.2).loads["items"].tolist()
    [4, 4, 4]
    """
    people, gold = People.of(annotators), {str(item): str(label) for item, label in (gold or {}).items()}
    _check(people, overlap, gold_share, seed)
    listed = pd.Index(list(map(str, items)), dtype=str)
    new = listed.unique().difference(pd.Index(list(gold), dtype=str), sort=False)
    if new.empty:
        raise InputError("There are no new items to deal.")
    rng = np.random.default_rng(seed)
    # Whoever is named first would otherwise get every remainder, and the same partners each week.
    seats = rng.permutation(len(people))
    unseen = _unseen_gold(rng.permutation(np.array(sorted(gold), dtype=object)), people, seen or {})
    on_offer = np.array([len(unseen[seat]) for seat in seats])

    def sizes_for(number: int) -> _Sizes | None:
        return _sizes(number, round(overlap * number), people.capacity[seats], on_offer, gold_share)

    fitting = len(new)
    if sizes_for(fitting) is None:
        fitting = bisect_left(range(len(new)), True, lo=1, key=lambda number: sizes_for(number) is None) - 1
    sizes = sizes_for(fitting)
    assert sizes

    loads = pd.DataFrame({"items": sizes.new + sizes.gold, "shared": sizes.shared, "gold": sizes.gold}, seats)
    loads = loads.sort_index().set_axis(pd.Index(people.names, name="annotator"))
    mixed_in = [(item, seat) for seat, number in enumerate(loads["gold"]) for item in unseen[seat][:number]]
    key = pd.DataFrame(mixed_in, columns=["item", "annotator"]).astype({"item": str, "annotator": np.int64})
    rows = pd.concat([_dealt(new.take(rng.permutation(fitting)), sizes, seats), key])
    rows = rows.take(rng.permutation(len(rows))).sort_values("annotator", kind="stable", ignore_index=True)
    names = pd.Index(people.names, dtype=str)
    rows, key = (table.assign(annotator=names.take(table["annotator"].to_numpy())) for table in (rows, key))
    warnings = (*_about_the_items(listed, new, fitting), *_about_the_loads(loads, people, overlap, bool(gold)))
    return WorkPlan(
        rows=rows,
        key=key.assign(chosen=MIXED_IN_GOLD, gold=key["item"].map(gold).astype(str), format_version=FORMAT_VERSION),
        loads=loads,
        left_over=tuple(new[fitting:]),
        warnings=warnings,
    )


def _check(people: People, overlap: float, gold_share: float, seed: int) -> None:
    IntervalOptions(seed=seed)
    if not 0 <= overlap <= 1:
        raise InputError(f"The overlap is a share from 0 to 1, such as 0.2, not {overlap:g}.")
    if not 0 <= gold_share <= MOST_GOLD_SHARE:
        raise InputError(f"The share of gold is from 0 to {MOST_GOLD_SHARE}, such as 0.05, not {gold_share:g}.")
    if overlap and len(people) < 2:
        raise InputError("An overlap takes two annotators or more.")


def _unseen_gold(gold: np.ndarray, people: People, seen: Mapping[str, Collection[str]]) -> list[list[str]]:
    """All in one order, so that as far as can be everyone gets the same gold."""
    known: list[set[str]] = [set() for _ in people.names]
    for place, items in zip(people.places_of(list(seen)), seen.values(), strict=True):
        if place >= 0:
            known[place] |= set(items)
    everything = gold.tolist()
    return [[item for item in everything if item not in own] if own else everything for own in known]


def _sizes(items: int, shared: int, capacity: Ints, gold_on_offer: Ints, gold_share: float) -> _Sizes | None:
    """None if the work is more than the people can take."""
    work, nothing = items + shared, np.zeros_like(capacity)
    due = work * capacity / capacity.sum()
    gold = np.minimum(np.minimum(np.ceil((gold_share * due).round(9)), np.floor(due)), gold_on_offer).astype(np.int64)
    most = np.minimum(capacity, items + gold)
    if (most < gold).any() or most.sum() < work + gold.sum():
        return None
    new = apportioned(work + int(gold.sum()), capacity, gold, most) - gold
    most_shared = np.minimum(new, shared)
    # Someone with a small load still needs enough shared items to be compared.
    least_shared = np.minimum(most_shared, min(ENOUGH_SHARED, 2 * shared // len(capacity)))
    return _Sizes(new, apportioned(2 * shared, capacity, least_shared, most_shared) if shared else nothing, gold)


def _dealt(shuffled: "pd.Index[str]", sizes: _Sizes, seats: Ints) -> pd.DataFrame:
    first, second = pairings(sizes.shared)
    alone = np.repeat(np.arange(len(seats)), sizes.new - sizes.shared)
    items = shuffled[: len(first)].append(shuffled)
    return pd.DataFrame({"item": items, "annotator": seats[np.concatenate([first, second, alone])]})


def _about_the_items(listed: "pd.Index[str]", new: "pd.Index[str]", fitting: int) -> Iterator[str]:
    if repeated := int(listed.duplicated().sum()):
        yield f"Counted once: {count(repeated, 'repeated item')}, such as {quoted(listed[listed.duplicated()][:1])}."
    if gold := listed.nunique() - len(new):
        yield f"Taken as gold, and not as new work: {count(gold, 'item')} on both lists."
    if fitting < len(new):
        yield f"The capacity covers only the first {fitting:,} of {count(len(new), 'item')}. The rest are not dealt."


def _about_the_loads(loads: pd.DataFrame, people: People, overlap: float, has_gold: bool) -> Iterator[str]:
    due = loads["items"].sum() * people.capacity / people.capacity.sum()
    if (loads["items"] - due).abs().max() > 1:
        new = loads["items"] - loads["gold"]
        yield f"Getting every item, and so less than their share: {quoted(loads.index[new == new.max()])}."
    if overlap and loads["shared"].sum() // 2 < len(loads) - 1:
        yield f"It takes {count(len(loads) - 1, 'shared item')} to link everyone. Raise the overlap."
    elif overlap and len(few := loads.index[loads["shared"] < ENOUGH_SHARED]):
        yield f"Sharing fewer than {ENOUGH_SHARED} items, and so hard to compare with the rest: {quoted(few)}."
    if has_gold and len(without := loads.index[loads["gold"] == 0]):
        yield f"Getting no gold, because they have seen it all or their share is too small: {quoted(without)}."
