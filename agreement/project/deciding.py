"""The decisions on the question in view, and this tab's place among them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.project.batch import Batch
from agreement.project.database import StorageError
from agreement.project.repairs import repair_garbling
from agreement.project.saved_decisions import SavedDecisions
from agreement.review.decisions import Decision, as_stored, in_force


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
        self.decisions = in_force(self.stored, batch.reading, question)
        self.place = place or Place(max((one.number for one in self.stored.values()), default=0))

    def decisions_now(self) -> dict[str, Decision]:
        """For a download, which may be asked for long after the page was drawn."""
        return in_force(self._store.latest(), self.batch.reading, self.whole.name)

    def record(self, decisions: Iterable[Decision]) -> tuple[int, list[str]]:
        """Gives the number stored, and the items that stand decided otherwise."""
        # One that is not in force is no obstacle.
        astray = {item: one.number for item, one in self.stored.items() if item not in self.decisions}
        given = (replace(one, replaces=astray.get(one.item, one.replaces)) for one in decisions)
        own = {one.item: one for one in as_stored(given, self.batch.reading, self.whole.name)}
        stored, standing = self._store.record(own.values())
        self.place.made += [one.number for one in stored]
        self.place.shown = None
        return len(stored), [one.item for one in standing if one.label != own[one.item].label]

    def decide(self, item: str, label: str, reason: str) -> None:
        seen = self.stored[item].number if item in self.stored else 0
        try:
            _, differing = self.record([Decision(item=item, label=label, reason=reason.strip(), replaces=seen)])
        except InputError as error:
            self._notices.append(f"That decision is not saved. {error}")
            return
        self.place.first = item if differing else None
        if differing:
            self._notices.append(
                f"Another tab decided item {quote(item)} first. That stands unless you decide it again."
            )

    def skip(self, item: str) -> None:
        self.place.skipped.append(item)
        self.place.first = self.place.shown = None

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
        self.place.first, self.place.undone = decision.item, decision

    def undo_upload(self) -> None:
        uploaded, self.place.uploaded = set(self.place.uploaded), []
        try:
            self._store.undo(*(one for one in self.stored.values() if one.number in uploaded))
        except InputError as error:
            self._notices.append(str(error))
