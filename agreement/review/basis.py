"""What an item was when it was decided, so that a later export can be held against it.

A basis is a digest of the content and then one of each vote, with spaces between. The votes are taken as the files
spell them, so no renaming of labels or annotators changes it.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from agreement.core.phrases import count
from agreement.core.study import Study
from agreement.ingest.clean.chosen import CHOSEN_VOTE
from agreement.ingest.clean.counted import Counted
from agreement.ingest.reading import Reading
from agreement.ingest.values.labels import label_key, spelling_key
from agreement.review.decisions import Decision
from agreement.review.sections import sections_of

_NO_CONTENT = "-"


@dataclass(frozen=True)
class Change:
    """What has happened to an item since it was decided. A vote that someone altered is one lost and one new."""

    new_votes: int = 0
    lost_votes: int = 0
    content_changed: bool = False

    def __str__(self) -> str:
        parts = []
        if self.lost_votes:
            parts.append("its votes have changed")
        elif self.new_votes:
            parts.append(f"it has gained {count(self.new_votes, 'vote')}")
        if self.content_changed:
            parts.append("its content has changed")
        return " and ".join(parts)


@dataclass(frozen=True)
class _State:
    """An item as it is now, in digests."""

    content: str
    votes: frozenset[str]
    # With those that the files hold and a setting leaves out, such as a dropped annotator's.
    all_votes: frozenset[str]

    @property
    def basis(self) -> str:
        return " ".join([self.content, *sorted(self.votes)])

    def since(self, basis: str) -> Change:
        content, *votes = basis.split()
        return Change(
            new_votes=len(self.votes - set(votes)),
            lost_votes=len(set(votes) - self.all_votes),
            content_changed=content != self.content and _NO_CONTENT not in (content, self.content),
        )


# Every click on the Decide page asks after every decided item.
_KNOWN: WeakKeyDictionary[Counted, dict[str, _State]] = WeakKeyDictionary()


def needing_another_look(reading: Reading, question: str, decisions: Mapping[str, Decision]) -> dict[str, Change]:
    """The decided items whose votes or content have changed since. A decision without a basis is never among them."""
    bases = {item: decision.basis for item, decision in decisions.items() if decision.basis}
    changes = {item: state.since(bases[item]) for item, state in _states(bases, reading, question).items()}
    unchanged = Change()
    return {item: change for item, change in changes.items() if change != unchanged}


def with_basis(decisions: Iterable[Decision], reading: Reading, question: str) -> list[Decision]:
    """Each as made on its item as the reading has it."""
    given = list(decisions)
    states = _states([one.item for one in given], reading, question)
    return [replace(one, basis=states[one.item].basis if one.item in states else "") for one in given]


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]


def content_digests(items: list[str], study: Study, columns: tuple[str, ...]) -> dict[str, str]:
    """Of all that is shown as the item, whatever its spacing. An item that shows nothing has ""."""
    part = study.item_details.taken(study.items.get_indexer(pd.Index(items, dtype=str)))
    contents = [""] * len(items) if part.content is None else part.content.tolist()
    names, digests = list(part.metadata.columns), {}
    for item, content, values in zip(items, contents, part.metadata.to_numpy(), strict=True):
        sections = sections_of(content, columns, dict(zip(names, values, strict=True)))
        texts = sorted("".join(one.readable.split()) for one in sections if not one.is_rival)
        # Columns may change places between exports, but answer A must not become answer B.
        rivals = ["".join(one.readable.split()) for one in sections if one.is_rival]
        digests[item] = digest(*texts, *rivals) if sections else ""
    return digests


def _states(items: Collection[str], reading: Reading, question: str) -> dict[str, _State]:
    """For those of these items that the study has."""
    study, counted = reading.study(question), reading.counted(question)
    known = _KNOWN.setdefault(counted, {})
    if missing := [item for item in items if item not in known and item in study.items]:
        rows = counted.all_answers[counted.all_answers["item"].isin(missing)]
        # Merging two annotators makes a repeat of one's vote, and parting them again must not make it a new one.
        counts = rows.index.isin(counted.answers.index) | rows.index.isin(counted.left_out.get("repeat", []))
        counts |= rows.index.isin(counted.left_out.get(CHOSEN_VOTE, []))
        if study.item_details.clusters is not None:  # a region has no rows of its own in the files
            rows = study.to_frame().rename(columns={"label": "answer"}).query("item in @missing")
            counts = np.ones(len(rows), dtype=bool)
        votes = _votes(rows[counts], is_anonymous=study.ratings.is_anonymous)
        all_votes = votes if counts.all() else _votes(rows, is_anonymous=study.ratings.is_anonymous)
        for item, content in content_digests(missing, study, reading.merged.content_columns).items():
            known[item] = _State(content or _NO_CONTENT, frozenset(votes[item]), frozenset(all_votes[item]))
    return {item: known[item] for item in items if item in known}


def _votes(rows: pd.DataFrame, *, is_anonymous: bool) -> dict[str, set[str]]:
    labels = {answer: _answer_key(answer) for answer in rows["answer"].unique()}
    names = {name: spelling_key(name) for name in rows["annotator"].unique()}
    votes: dict[str, set[str]] = defaultdict(set)
    given: Counter[tuple[str, str]] = Counter()
    for item, annotator, answer in rows[["item", "annotator", "answer"]].to_numpy():
        label = labels[answer]
        given[item, label] += 1
        # Unnamed votes may be listed in any order, so they are only counted.
        votes[item].add(digest(str(given[item, label]) if is_anonymous else names[annotator], label))
    return votes


def _answer_key(answer: str) -> str:
    """The same for a list of marks in any order."""
    if answer.startswith("[{"):
        with suppress(ValueError):
            return " ".join(sorted({json.dumps(mark, sort_keys=True) for mark in json.loads(answer, parse_int=float)}))
    return label_key(answer)
