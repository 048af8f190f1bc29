"""One final label for each item, and where it came from."""

from collections.abc import Mapping
from typing import Literal, get_args

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask, Sparse, entry_rows, looked_up, renumbered
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.kind import NO_LABEL
from agreement.core.phrases import count, listing, quoted
from agreement.core.ratings import Ratings
from agreement.core.study import Study
from agreement.ingest.values.columns import places_in
from agreement.kinds.majority import TIE, majority
from agreement.measures import dawid_skene
from agreement.review.decisions import Decision, checked
from agreement.review.training import with_shares

ConsensusMethod = Literal["dawid-skene", "majority"]
SOURCES = ("unanimous", "single", "vote", "decided", "unresolved")
# One against one, an annotator can look the better by luck, so it takes more.
_ODDS, _ODDS_IN_A_PAIR = 4, 9
# The model takes votes to be independent, though people stumble on the same items. docs/methods.md has the check.
_LIKENESS = 0.5


class Consensus:
    def __init__(self, study: Study, method: ConsensusMethod | None = None) -> None:
        if method not in (None, *get_args(ConsensusMethod)):
            raise InputError(f"The method must be {listing(get_args(ConsensusMethod), joiner='or')}, not {method!r}.")
        self._extra_votes = study.with_every_vote.n_ratings - study.n_ratings
        study = study.with_every_vote
        self.study, self._ratings = study, study.ratings
        obstacle = _obstacle(study.ratings)
        if obstacle and method == "dawid-skene":
            raise InputError(f"{obstacle}. Use the majority.")
        self.weighs_votes = not obstacle and method != "majority"
        # Nobody expects weighed votes for an answer of several parts.
        why = f" {obstacle}." if obstacle and not method and not study.kind.has_parts else ""
        self.rule = (
            "Votes are weighed by each annotator's reliability (Dawid-Skene)."
            if self.weighs_votes
            else f"Each item gets {study.kind.wording.merged}.{why}"
        )

    @cached_property
    def _majority(self) -> Ints:
        return majority(self._ratings.votes)

    @cached_property
    def _chosen(self) -> tuple["pd.Index[str]", Floats]:
        """Each item's label or `NO_LABEL`, and a score that ranks the items from the least sure."""
        if not self.weighs_votes:
            return self.study.kind.final_labels(self._ratings), np.full(self.study.n_items, np.nan)
        codes, confidence = self._weighed()
        return pd.Index([*self.study.labels, NO_LABEL]).take(codes), confidence

    def _weighed(self) -> tuple[Ints, Floats]:
        ratings = self._ratings
        (fitted, odds), votes = dawid_skene.log_odds(ratings), ratings.votes
        # Only a label that somebody gave can win.
        rows, starts, (_, columns) = entry_rows(votes), votes.indptr[:-1], renumbered(votes.indices)
        held_out, plain = odds[rows, columns], self._majority
        best, commonest = _first_largest(fitted[rows, columns], votes), _first_largest(votes.data, votes)
        # Going beyond the plain count takes odds that hold without the item's own votes.
        best = np.where((plain != TIE) & (held_out[best] - held_out[commonest] < np.log(_ODDS)), commonest, best)
        lead = held_out[best] - np.maximum.reduceat(
            np.where(np.arange(votes.nnz) == best[rows], -np.inf, held_out), starts
        )
        needed = np.where(ratings.per_item == 2, _ODDS_IN_A_PAIR, _ODDS)
        chances = np.exp(odds / (1 + _LIKENESS * (ratings.per_item - 1))[:, None].astype(np.float32))
        confidence = (chances[rows[best], columns[best]] / chances.sum(axis=1)).astype(np.float64).round(3)
        tied = (plain == TIE) & (lead < np.log(needed))
        return np.where(tied, TIE, votes.indices[best]), np.where(tied, np.nan, confidence)

    def table(self, decisions: Mapping[str, Decision]) -> pd.DataFrame:
        """Decisions on items that the study lacks are passed over."""
        study, (labels, confidence) = self.study, self._chosen
        kinds = [labels == "", study.ratings.per_item == 1, np.diff(study.ratings.votes.indptr) == 1]
        table = pd.DataFrame(
            {
                "item": study.items,
                "label": labels,
                "source": pd.Index(SOURCES).take(np.select(kinds, [4, 1, 0], 2)),
                "confidence": confidence,
                "votes": 0,
                "ratings": study.ratings.per_item,
                "tied": self._ties,
                "reason": "",
                "question": study.name,
            }
        )
        ruled = table.index[table["item"].isin(list(decisions))]
        for column in ("label", "reason"):
            table.loc[ruled, column] = [getattr(decisions[item], column) for item in table["item"][ruled]]
        table.loc[ruled, "source"], table.loc[ruled, "confidence"] = "decided", np.nan
        final = places_in(study.labels, table["label"])
        votes = looked_up(study.ratings.votes, np.arange(study.n_items), np.maximum(final, 0)) * (final >= 0)
        table = table.assign(votes=votes.astype(np.int64), gold="" if study.gold is None else study.gold, decided_by="")
        table.loc[ruled, "decided_by"] = [decisions[item].decided_by for item in table["item"][ruled]]
        return table

    @cached_property
    def is_unresolved(self) -> Mask:
        """Before any decisions."""
        return self.table({})["source"].eq("unresolved").to_numpy()

    def remarks(self, table: pd.DataFrame) -> list[str]:
        """What the sources in `table` do not show."""
        study, label, plain = self.study, table["label"], self._majority
        overruled = (table["source"] == "vote") & (plain != TIE) & (places_in(study.labels, label) != plain)
        found = []
        if self.weighs_votes and overruled.any():
            found.append(f"On {count(int(overruled.sum()), 'item')} that overrules the plain majority.")
        if self._extra_votes:
            found.append(f"The votes include {count(self._extra_votes, 'extra one')} on disputed items.")
        if study.gold is not None and study.kind.answers_recur:
            wrong = int((study.item_details.has_gold & (label != "") & (label != study.gold)).sum())
            if wrong:
                found.append(f"Gold labels take no part, and differ from the final label on {count(wrong, 'item')}.")
        return found

    @cached_property
    def _ties(self) -> "pd.Series[str]":
        return self.study.kind.ties(self._ratings)


def _first_largest(values: Floats, votes: Sparse) -> Ints:
    """For each item, the place among the entries of `votes` of its largest value."""
    starts = votes.indptr[:-1]
    is_largest = values == np.maximum.reduceat(values, starts)[entry_rows(votes)]
    return np.minimum.reduceat(np.where(is_largest, np.arange(votes.nnz), votes.nnz), starts)


def _obstacle(ratings: Ratings) -> str | None:
    if ratings.kind.has_parts:
        return "Dawid-Skene needs one label for each answer"
    if not ratings.kind.has_classes:
        return "The scores are continuous"
    if ratings.is_anonymous:
        return "The files do not say who gave which vote"
    if len(ratings.annotators) < 3 or not ratings.n_shared_items:
        return "It takes three annotators who overlap to tell who is reliable"
    return "Dawid-Skene cannot fit this many labels" if dawid_skene.is_too_large(ratings) else None


def consensus(
    study: Study,
    *,
    method: ConsensusMethod | None = None,
    decisions: Mapping[str, str] | None = None,
    soft: bool = False,
) -> pd.DataFrame:
    """A row per item: item, label, source, confidence, votes, ratings, tied, reason, question, gold and decided_by.

    The source is `unanimous`, `single` (one rating), `vote`, `decided` (by `decisions`, from item to
    label) or `unresolved`, which has no label. The method is Dawid-Skene wherever it can be fitted.
    `confidence` only ranks the items, and is no probability. `soft` adds the content and each label's share.

    >>> from agreement import from_counts
    >>> consensus(from_counts([[2, 1], [0, 1]]))["source"].value_counts().to_dict()
    {'unanimous': 3, 'unresolved': 1}
    """
    if blank := [str(item) for item, label in (decisions or {}).items() if pd.isna(label) or not str(label).strip()]:
        raise InputError(f"The decision on {quoted(blank)} has no label.")
    made = checked((Decision(item=str(item), label=str(label)) for item, label in (decisions or {}).items()), study, {})
    if unknown := [item for item in made if item not in study.items]:
        raise InputError(f"There is no item {quoted(unknown)} to decide.")
    labels = Consensus(study, method).table(made)
    return with_shares(labels, study) if soft else labels
