"""Groups of people who agree among themselves and differ from each other.

Unequal skill alone cannot make them. If errors are independent, the kappa between two groups is the geometric
mean of their own kappas, and so is never below both.
"""

from dataclasses import dataclass
from functools import partial
from itertools import combinations, combinations_with_replacement, permutations

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, pairs_within, ratio, tally
from agreement.core.estimate import Estimate
from agreement.core.kind import NO_LABEL, Kind
from agreement.core.phrases import listing, quoted
from agreement.core.ratings import NOBODY_IS_NAMED, Ratings
from agreement.core.study import Study
from agreement.measures.comparisons import Comparisons
from agreement.measures.contrasts import Contrast, kappa_contrast
from agreement.review.causes.cause import SEARCH_RISK, CannotSearchError, Cause, random_items
from agreement.review.causes.grouping import NO_CAMP, PairTable, likeliest_camps

FEWEST_ITEMS, _FEWEST_PEOPLE = 20, 4
_MOST_PEOPLE, _MOST_PAIRS, _FEWEST_SAMPLED = 300, 500_000, 100
_SMALLEST_GAP, _SHARE_IN_CAMPS = 0.1, 0.5


@dataclass(frozen=True)
class Parting:
    """The commonest way in which two camps differ. `share` is of all the differences between them."""

    camps: tuple[int, int]
    labels: tuple[str, str]
    share: float
    reverse_share: float


@dataclass(frozen=True, kw_only=True)
class Camps:
    """The largest comes first. `kappas` is by the places of two camps, or of one camp twice."""

    groups: tuple[tuple[str, ...], ...]
    kappas: dict[tuple[int, int], Estimate]
    parting: Parting | None
    cause: Cause

    def camp_of(self, name: str) -> tuple[str, ...]:
        return next((group for group in self.groups if name in group), ())


@dataclass(frozen=True)
class _Pairs:
    """Every two ratings of one item. `people` and `labels` have a row for each side."""

    kind: Kind
    n_people: int
    items: Ints
    people: Ints
    labels: Ints
    apart: Floats
    chance: Floats

    @classmethod
    def of(cls, ratings: Ratings) -> "_Pairs":
        sides, kind = np.array(pairs_within(ratings.item_codes)), ratings.kind
        sides = sides[:, ~ratings.earns_nothing[sides].all(axis=0)]
        people, labels, mixes = ratings.annotator_codes[sides], ratings.label_codes[sides], ratings.label_counts
        chance = sum(kind.chance_distances(mixes, people[side], labels[1 - side]) for side in (0, 1)) / np.float64(2)
        items = ratings.item_codes[sides[0]]
        return cls(kind, len(ratings.annotators), items, people, labels, kind.distances(*labels), np.asarray(chance))

    def only(self, keep: Mask) -> "_Pairs":
        arrays = (self.items, self.people, self.labels, self.apart, self.chance)
        return _Pairs(self.kind, self.n_people, *(array[..., keep] for array in arrays))  # type: ignore[arg-type]

    def table(self) -> PairTable:
        shape = (self.n_people, self.n_people)
        halves = (tally(self.people[0], self.people[1], shape, by).toarray() for by in (1, self.apart, self.chance))
        return PairTable(*(half + half.T for half in halves))

    def between(self, camps: Ints, first: int, second: int) -> tuple[Ints, Ints, Ints]:
        """The item, the first camp's label and the second's. Within one camp a pair counts from both sides."""
        one, other = camps[self.people]
        forward, backward = (one == first) & (other == second), (one == second) & (other == first)
        labels = np.concatenate([self.labels[:, forward], self.labels[::-1, backward]], axis=1)
        return np.concatenate([self.items[forward], self.items[backward]]), labels[0], labels[1]

    def contrast(self, camps: Ints, weights: dict[tuple[int, int], float]) -> Contrast:
        cells = [self.between(camps, *cell) for cell in weights]
        items, own, other = map(np.concatenate, zip(*cells, strict=True))
        groups = np.repeat(np.arange(len(cells)), [len(cell[0]) for cell in cells])
        compared = Comparisons(self.kind, len(cells), groups, own, np.arange(len(own)), other, np.ones(len(own)))
        return kappa_contrast(compared, items, list(weights.values()))


def camps_in(study: Study, confidence: float) -> Camps | None:
    ratings = _comparable(study.ratings)
    pairs = _Pairs.of(ratings)
    camps = likeliest_camps(pairs.table())
    if camps is None or np.mean(camps != NO_CAMP) < _SHARE_IN_CAMPS:
        return None
    if not all(lead.value >= _SMALLEST_GAP for lead in _leads(pairs, camps)) or not _is_confirmed(pairs):
        return None
    return _described(pairs, _largest_first(camps), ratings, confidence)


def _comparable(ratings: Ratings) -> Ratings:
    if ratings.is_anonymous:
        raise CannotSearchError(NOBODY_IS_NAMED)
    busiest = np.argsort(-ratings.compared_per_annotator, kind="stable")[:_MOST_PEOPLE]
    keep = np.isin(np.arange(len(ratings.annotators)), busiest)[ratings.annotator_codes]
    sizes = np.bincount(ratings.item_codes[keep], minlength=ratings.n_items)
    pairs = sizes * (sizes - 1) / 2
    # Where a crowd labels every item, the usual number of pairs would leave too few items.
    budget = max(_MOST_PAIRS, _FEWEST_SAMPLED * float(ratio(pairs.sum(), np.count_nonzero(pairs))))
    keep &= ((sizes > 1) & random_items(pairs, budget))[ratings.item_codes]
    people = np.flatnonzero(np.bincount(ratings.annotator_codes[keep]) >= FEWEST_ITEMS)
    if len(people) < _FEWEST_PEOPLE:
        raise CannotSearchError(
            f"This needs {_FEWEST_PEOPLE} people who each share {FEWEST_ITEMS} items or more, "
            f"and the number who do is {len(people)}."
        )
    keep[keep] = np.isin(ratings.annotator_codes[keep], people)
    return ratings.kept(keep)


def _leads(pairs: _Pairs, camps: Ints) -> list[Contrast]:
    """For each two camps, either way round: the first one's own kappa less that between them."""
    leads = []
    for own, other in permutations(range(camps.max() + 1), 2):
        # Camps may meet only on harder items, so where it can be, the comparison is made on the same ones.
        both = np.intersect1d(pairs.between(camps, own, own)[0], pairs.between(camps, own, other)[0])
        alike = pairs.only(np.isin(pairs.items, both)) if len(both) >= FEWEST_ITEMS else pairs
        leads.append(alike.contrast(camps, {(own, own): 1, (own, other): -1}))
    return leads


def _is_confirmed(pairs: _Pairs) -> bool:
    """Camps are drawn on half of the items and tested on the others, which corrects for the search."""
    in_first = (np.random.default_rng(0).permutation(pairs.items.max() + 1) % 2 == 0)[pairs.items]
    for searched in (in_first, ~in_first):
        camps = likeliest_camps(pairs.only(searched).table())
        if camps is not None and all(lead.p_value < SEARCH_RISK for lead in _leads(pairs.only(~searched), camps)):
            return True
    return False


def _largest_first(camps: Ints) -> Ints:
    order = sorted(range(camps.max() + 1), key=lambda camp: (-np.sum(camps == camp), np.argmax(camps == camp)))
    return np.where(camps == NO_CAMP, NO_CAMP, np.argsort(order)[camps])


def _described(pairs: _Pairs, camps: Ints, ratings: Ratings, confidence: float) -> Camps:
    places, title = range(camps.max() + 1), ratings.kind.wording.figure_title
    groups = tuple(tuple(ratings.annotators[code] for code in np.flatnonzero(camps == camp)) for camp in places)
    kappas = {
        (one, other): pairs.contrast(camps, {(one, other): 1}).estimate("kappa", title, confidence, (-1, 1))
        for one, other in combinations_with_replacement(places, 2)
    }
    across = list(combinations(places, 2))
    weights = {(camp, camp): 1 / len(groups) for camp in places} | dict.fromkeys(across, -1 / len(across))
    cause = Cause(
        code="camps",
        subject=listing(map(quoted, groups), joiner="against"),
        size=pairs.contrast(camps, weights).estimate("gap", f"{title} within the camps less that between", confidence),
        find=partial(_items_where_they_part, groups),
        facts={"groups": groups},
    )
    furthest = min(across, key=lambda two: kappas[two].value)
    return Camps(groups=groups, kappas=kappas, parting=_parting(pairs, camps, furthest, ratings), cause=cause)


def _parting(pairs: _Pairs, camps: Ints, two: tuple[int, int], ratings: Ratings) -> Parting | None:
    _, rows, columns = pairs.kind.cells(*pairs.between(camps, *two)[1:])
    differs = rows != columns
    if not differs.any():
        return None
    labels = ratings.in_classes.labels
    shares = tally(rows[differs], columns[differs], (len(labels), len(labels))) / differs.sum()
    row, column = divmod(int(shares.argmax()), len(labels))
    return Parting(two, (labels[row], labels[column]), float(shares[row, column]), float(shares[column, row]))


def _items_where_they_part(groups: tuple[tuple[str, ...], ...], study: Study) -> Mask:
    """Those on which two camps, each by its own vote, give different labels."""
    ratings, votes = study.ratings.coarse, []
    for group in groups:
        own = np.isin(ratings.annotators, group)[ratings.annotator_codes]
        labels = ratings.kind.final_labels(ratings.kept(own))
        votes.append(pd.Series(labels, np.flatnonzero(ratings.items_holding(own))))
    given = pd.concat(votes)
    distinct = given[given != NO_LABEL].groupby(level=0).nunique()
    return distinct.reindex(range(study.n_items), fill_value=0).to_numpy() > 1
