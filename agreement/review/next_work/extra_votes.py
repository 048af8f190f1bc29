"""The disputed items on which one more vote would help most, each with someone who can give it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints, Sparse, entry_rows, tally
from agreement.core.errors import InputError
from agreement.core.phrases import count
from agreement.core.study import Study
from agreement.ingest.layouts.chosen_lists import EXTRA_VOTE, FORMAT_VERSION
from agreement.kinds.majority import leaders
from agreement.review.next_work.people import MOST_PEOPLE, Annotators, People

USUAL_NUMBER, MOST_VOTES = 100, 20_000


@dataclass(frozen=True, kw_only=True, eq=False)
class ExtraVotes:
    """`rows` is also the list for the reading option `chosen`.

    `candidates` counts the undecided items that are tied or led by one vote, and `unplaced` those of them that were
    passed over because nobody was free who had not voted on them.
    """

    rows: pd.DataFrame
    candidates: int
    unplaced: int

    def __str__(self) -> str:
        if not self.candidates:
            return "No undecided item is tied or led by a single vote, so one more vote would change nothing."
        lacking = (
            f" On {self.unplaced:,}, everyone who is free has voted, so name someone new." if self.unplaced else ""
        )
        return (
            f"Listed: {len(self.rows):,} of the {count(self.candidates, 'item')} that one vote could change.{lacking}"
        )


def extra_votes(
    study: Study, annotators: Annotators | None = None, *, most: int = USUAL_NUMBER, settled: Collection[str] = ()
) -> ExtraVotes:
    """Ties come first, since a vote settles them. Then come items led by one vote, the fewest votes first.

    `annotators` are as for `assign`, and by default the study's. Items in `settled`, and gold ones, are left out.
    """
    if not 1 <= most <= MOST_VOTES:
        raise InputError(f"The number of extra votes is from 1 to {MOST_VOTES:,}, not {most:,}.")
    study.ratings.require_names()
    if not study.kind.is_picked_from_a_list:
        raise InputError("Extra votes settle a vote between labels. Here the answers are merged in another way.")
    if study.provenance.is_part_of_the_team:
        raise InputError("Extra votes need all of each item's votes. Give the study without a filter on annotators.")
    voted = study.with_every_vote
    people = People.of(annotators or _busiest(voted))
    ranked = _most_helped(voted)
    ranked = ranked[~(voted.items.isin(list(settled)) | voted.item_details.has_gold)[ranked]]
    items, voters, unplaced = _placed(ranked, _who_voted(voted, people), people.capacity, most)
    rows = pd.DataFrame(
        {
            "item": study.items.take(items),
            "annotator": pd.Index(people.names).take(voters),
            "chosen": EXTRA_VOTE,
            "question": study.name,
            "ratings": study.ratings.per_item[items],
            "format_version": FORMAT_VERSION,
        }
    )
    return ExtraVotes(rows=rows, candidates=len(ranked), unplaced=unplaced)


def _busiest(study: Study) -> list[str]:
    codes = np.argsort(-np.bincount(study.ratings.annotator_codes), kind="stable")[:MOST_PEOPLE]
    return [study.annotators[code] for code in codes]


def _most_helped(study: Study) -> Ints:
    ratings = study.ratings
    lead = _smallest_lead_of_a_tick(study) if study.kind.has_parts else _lead(ratings.votes)
    is_close = (np.diff(ratings.votes.indptr) > 1) & (lead <= 1)
    # Random among equals, so that the list does not favour the first ids.
    order = np.lexsort((np.random.default_rng(0).random(study.n_items), ratings.per_item, lead))
    return order[is_close[order]]


def _lead(votes: Sparse) -> Ints:
    """Each item's largest number of votes, less the next largest."""
    rows, starts = entry_rows(votes), votes.indptr[:-1]
    largest = np.maximum.reduceat(votes.data, starts)
    next_largest = np.maximum.reduceat(np.where(votes.data < largest[rows], votes.data, 0), starts)
    return np.where(np.bincount(leaders(votes)[0]) > 1, 0, largest - next_largest).astype(np.int64)


def _smallest_lead_of_a_tick(study: Study) -> Ints:
    """Sets are voted on label by label."""
    ticks, sizes = study.ratings.by_class.votes, study.ratings.per_item
    rows, lead = entry_rows(ticks), sizes.astype(np.int64)
    np.minimum.at(lead, rows, np.abs(2 * ticks.data - sizes[rows]).astype(np.int64))
    return lead


def _who_voted(study: Study, people: People) -> Sparse:
    places = people.places_of(study.annotators)[study.ratings.annotator_codes]
    return tally(study.ratings.item_codes[places >= 0], places[places >= 0], (study.n_items, len(people)))


def _placed(ranked: Ints, voted: Sparse, capacity: Ints, most: int) -> tuple[Ints, Ints, int]:
    """Each item in turn goes to whoever has the most room, of those who have not voted on it."""
    is_open = np.diff(voted.indptr)[ranked] < len(capacity)
    loads, unplaced = np.zeros_like(capacity), int((~is_open).sum())
    items, voters = list[int](), list[int]()
    for item in ranked[is_open][:MOST_VOTES].tolist():
        if len(items) == most or (loads == capacity).all():
            break
        fullness = np.where(loads < capacity, (loads + 1) / capacity, np.inf)
        fullness[voted.indices[voted.indptr[item] : voted.indptr[item + 1]]] = np.inf
        voter = int(fullness.argmin())
        if np.isinf(fullness[voter]):
            unplaced += 1
            continue
        items.append(item)
        voters.append(voter)
        loads[voter] += 1
    return np.array(items, dtype=np.int64), np.array(voters, dtype=np.int64), unplaced
