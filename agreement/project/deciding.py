"""The decisions on the question in view, and this tab's place among them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.layouts.chosen_lists import COLUMNS, MIXED_IN_GOLD
from agreement.ingest.parsers.files import Files
from agreement.ingest.values.labels import spelling_key
from agreement.project.batch import Batch
from agreement.project.database import StorageError
from agreement.project.repairs import repair_garbling
from agreement.project.saved_decisions import SavedDecisions
from agreement.review import opinions
from agreement.review.basis import Change, needing_another_look, with_basis
from agreement.review.decisions import Decision, as_read, as_stored, in_force, read_decisions
from agreement.review.disagreements import Disagreements, ItemVotes
from agreement.review.next_work.people import names_typed
from agreement.review.returned_sheets import read_returned


@dataclass
class Place:
    """Where this tab is in the queue."""

    # Decisions up to this one were there before the tab, and so may be its own from before a reload.
    inherited: int
    uploaded: list[int] = field(default_factory=list)
    undone: Decision | None = None
    skipped: list[str] = field(default_factory=list)
    made: list[int] = field(default_factory=list)
    # An item to show before the rest: one just undone, or one chosen to be decided again.
    first: str | None = None
    # The item on screen. It stays until this tab acts on it, whatever other tabs decide.
    shown: str | None = None
    # The item whose votes have been asked for.
    revealed: str | None = None

    def show(self, item: str | None) -> None:
        """With None, the first in the queue."""
        self.first, self.shown, self.revealed = item, None, None


@dataclass(frozen=True)
class Progress:
    """Of a queue of `total` items, those still `waiting` in their order, and the number skipped."""

    total: int
    waiting: "pd.Index[str]"
    skipped: int

    @property
    def done(self) -> int:
        return self.total - len(self.waiting) - self.skipped

    def __str__(self) -> str:
        skipped = f", {self.skipped:,} skipped" if self.skipped else ""
        return f"{self.done:,} of {count(self.total, 'item')} decided{skipped}."


class DecisionQueue:
    """`place` is None on a tab's first visit. What the visitor should be told is added to `notices`."""

    def __init__(
        self, batch: Batch, question: str, saved: SavedDecisions, place: Place | None, notices: list[str]
    ) -> None:
        self.batch, self.whole = batch, batch.study(question)
        self._store, self._notices = saved, notices
        if place is None:
            with suppress(StorageError):  # a workspace that cannot be written can still be looked at
                repair_garbling(saved, batch.reading, question)
        self.stored = saved.latest()
        self._opinions = as_read(saved.opinions(), batch.reading, question)
        self.decisions = opinions.seconded(in_force(self.stored, batch.reading, question), self._opinions)
        self.place = place or Place(max((one.number for one in self.stored.values()), default=0))

    def usual_decider(self) -> str:
        return self._store.decider()

    def remember_decider(self, name: str) -> None:
        with suppress(StorageError):  # the first decision will say why
            self._store.remember_decider(name)

    def decisions_now(self) -> dict[str, Decision]:
        """For a download, which may be asked for long after the page was drawn."""
        return self._afresh().decisions

    def _afresh(self) -> "DecisionQueue":
        return DecisionQueue(self.batch, self.whole.name, self._store, self.place, self._notices)

    @cached_property
    def changes(self) -> dict[str, Change]:
        """The decisions that need another look."""
        return needing_another_look(self.batch.reading, self.whole.name, self.decisions)

    @cached_property
    def conflicts(self) -> dict[str, list[Decision]]:
        return opinions.conflicts(self.decisions, self._opinions)

    @property
    def unsettled(self) -> list[str]:
        """The items with a conflict, and then those that need another look."""
        return list(dict.fromkeys([*self.conflicts, *self.changes]))

    def outstanding(self, items: "pd.Index[str]") -> str:
        """The unsettled items in a sentence, or "" if there are none. Those not among `items` are only counted."""
        conflicts, changes = (int(items.isin(list(found)).sum()) for found in (self.conflicts, self.changes))
        parts = []
        if conflicts:
            parts.append(f"{count(conflicts, 'item')} with a conflict")
        if changes:
            parts.append(f"{count(changes, 'decision')} for another look")
        if others := len(self.unsettled) - int(items.isin(self.unsettled).sum()):
            parts.append(f"{count(others, 'item')} outside the period or the filters")
        return f"Waiting for you: {listing(parts)}." if parts else ""

    def progress(self, items: "pd.Index[str]") -> Progress:
        """The unsettled come first, and do not count as done."""
        unsettled = items.isin(self.unsettled)
        remaining = items[unsettled].append(items[~unsettled & ~items.isin(list(self.decisions))])
        waiting = remaining[~remaining.isin(self.place.skipped)]
        return Progress(len(items), waiting, len(remaining) - len(waiting))

    def current(self, items: "pd.Index[str]", progress: Progress) -> ItemVotes | None:
        """The item to put on screen, with all its votes whatever the filters. One that was asked for may be any."""
        place, ids = self.place, self.whole.items
        if place.shown not in items:  # the filters have changed
            place.shown = None
        place.shown = next((item for item in (place.first, place.shown, *progress.waiting[:1]) if item in ids), None)
        if place.shown is None:
            return None
        voted = self.whole.with_every_vote
        alone = voted.keep_ratings(voted.ratings.item_codes == ids.get_loc(place.shown))
        return Disagreements(alone).details(0)

    @property
    def rules(self) -> list[str]:
        """The one that was used last comes first."""
        return list(dict.fromkeys(one.rule for one in reversed(self.decisions.values()) if one.rule))

    def attach_rule(self, rule: str, items: Iterable[str]) -> None:
        """To items that are decided already."""
        self._store.set_rule([self.decisions[item] for item in items if item in self.decisions], " ".join(rule.split()))

    def reword_rule(self, old: str, new: str) -> None:
        """With no words, the rule is removed and its decisions stand."""
        self._store.reword_rule(old, " ".join(new.split()))

    @cached_property
    def deciders(self) -> list[tuple[str, str]]:
        """The item and the name of everyone who has decided or reviewed one."""
        return [(item, name) for item, names in self._store.deciders() for name in (names, *names_typed(names))]

    @cached_property
    def mixed_in(self) -> pd.DataFrame:
        """The rows of the list of chosen ratings that are gold."""
        listed = self.batch.reading.merged.chosen
        return pd.DataFrame(columns=COLUMNS) if listed is None else listed[listed["chosen"] == MIXED_IN_GOLD]

    def opinions_on(self, item: str) -> list[Decision]:
        return opinions.by_item(one for one in self._opinions if one.item == item).get(item, [])

    def record(self, decisions: Iterable[Decision]) -> tuple[int, list[str]]:
        """Gives the number stored, and the items that stand decided otherwise."""
        own = {one.item: one for one in self._to_store(decisions)}
        stored, standing = self._store.record(own.values())
        self.place.made += [one.number for one in stored]
        self.place.shown = None
        return len(stored), [one.item for one in standing if one.label != own[one.item].label]

    def _to_store(self, decisions: Iterable[Decision]) -> list[Decision]:
        reading, question = self.batch.reading, self.whole.name
        # One that is not in force is no obstacle.
        astray = {item: one.number for item, one in self.stored.items() if item not in self.decisions}
        given = (replace(one, replaces=astray.get(one.item, one.replaces)) for one in decisions)
        return as_stored(with_basis(given, reading, question), reading, question)

    def take_decisions(self, files: Files) -> str:
        """From a table of item and label. Says what became of them."""
        if any(document.has("row", "item", "label", "sample") for document in files.documents):
            raise InputError(
                f"{files.name} is an audit sheet, and nothing was taken. Give it under “How many are wrong?”. To take "
                "its labels as decisions, delete its column sample."
            )
        decisions, notes = read_decisions(files, self.batch.reading, self.whole.name)
        stored, differing = self.record(decisions.values())
        self.place.uploaded = self.place.made[len(self.place.made) - stored :]
        if same := len(decisions) - stored - len(differing):
            notes.append(f"Already here: {same:,}.")
        if differing:
            named = f"{count(len(differing), 'item')}, {quoted(differing, 4)}"
            notes.append(f"Decided otherwise here, and left so: {named}.")
        return " ".join([f"Took {count(stored, 'decision')} from {quote(files.name)}.", *notes])

    def take_workbooks(self, files: Files) -> list[str]:
        """An undecided item is decided if its reviewers agree. Nothing is overwritten. Says what became of the rows."""
        reading, question, now = self.batch.reading, self.whole.name, self._afresh()
        returned = read_returned(files, reading, question, self.batch.id)
        known = {_said(one) for given in opinions.by_item(now._opinions).values() for one in given}
        new = [one for one in returned.opinions if _said(one) not in known]
        undecided = {one.item for one in returned.opinions} - set(now.decisions)
        agreed = [
            given[0]
            for item, given in opinions.by_item([*now._opinions, *new]).items()
            if item in undecided and len({one.label for one in given}) == 1
        ]
        decided, kept = self._store.record_returned(now._to_store(agreed), as_stored(new, reading, question))
        if decided or kept:
            self.place.uploaded = [one.number for one in (*decided, *kept)]
        self.place.show(None)
        reviewers = listing(dict.fromkeys(one.decided_by for one in returned.opinions))
        summary = f"Read {count(len(returned.opinions), 'answer')}{reviewers and f' by {reviewers}'}."
        summary += f" Newly decided: {count(len(decided), 'item')}."
        if before := len(returned.opinions) - len(new):
            summary += f" Already here: {count(before, 'answer')}."
        return [summary, *returned.notes]

    def confirm(self, item: str, reason: str, decided_by: str = "", rule: str | None = None) -> None:
        """Lets a decision stand, on the item as it is now."""
        earlier = self.decisions[item]
        self.decide(
            item, earlier.label, reason, decided_by or earlier.decided_by, earlier.rule if rule is None else rule
        )

    def decide(self, item: str, label: str, reason: str, decided_by: str = "", rule: str = "") -> None:
        seen = self.stored[item].number if item in self.stored else 0
        name, rule = (" ".join(text.split()) for text in (decided_by, rule))
        decision = Decision(item=item, label=label, reason=reason.strip(), decided_by=name, rule=rule, replaces=seen)
        try:
            _, differing = self.record([decision])
        except InputError as error:
            self._notices.append(f"That decision is not saved. {error}")
            return
        self.place.show(item if differing else None)
        if differing:
            self._notices.append(
                f"Another tab decided item {quote(item)} first. That stands unless you decide it again."
            )

    def skip(self, item: str) -> None:
        self.place.skipped.append(item)
        self.place.show(None)

    @property
    def last(self) -> Decision | None:
        own = set(self.place.made)
        latest = list(self.decisions.values())[::-1]
        return next((one for one in latest if one.number in own or one.number <= self.place.inherited), None)

    def undo(self, decision: Decision) -> None:
        try:
            if not self._store.undo(decision):
                self._notices.append("Another tab has changed that decision, so it is not undone.")
        except InputError as error:
            self._notices.append(str(error))
        self.place.show(decision.item)
        self.place.undone = decision

    def undo_upload(self) -> None:
        uploaded, self.place.uploaded = set(self.place.uploaded), []
        try:
            self._store.undo(*(one for one in self.stored.values() if one.number in uploaded))
            self._store.withdraw(one for one in self._opinions if one.number in uploaded)
        except InputError as error:
            self._notices.append(str(error))


def _said(opinion: Decision) -> tuple[str, str, str]:
    return opinion.item, spelling_key(opinion.decided_by), opinion.label
