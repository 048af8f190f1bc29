"""The queue in which a lead decides disputed items, one at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd
import streamlit as st

from agreement.arrays import Ints
from agreement.errors import InputError
from agreement.phrases import count, listing, quote, shorten
from agreement.readers.labels import is_number
from agreement.review.decisions import Ruling, as_stored, in_force
from agreement.review.disagreements import ItemVotes
from agreement.ui.batch import Batch, View
from agreement.ui.items import cards
from agreement.ui.session import session
from agreement.ui.text import plain

# Without S and U, which skip and undo, and C and R, which are Streamlit's.
_DIGITS, _LETTERS = "1234567890", "QWETYIOPADFGHJKLZXVB"


@dataclass
class _Place:
    """Where this tab is in the queue."""

    # Decisions up to this one were there before the tab, and so may be its own from before a reload.
    inherited: int
    uploaded: list[int] = field(default_factory=list)
    undone: Ruling | None = None
    skipped: list[str] = field(default_factory=list)
    made: list[int] = field(default_factory=list)
    # An item to show before the rest: one just undone, or one chosen to be decided again.
    first: str | None = None


class Desk:
    """The decisions on the question in view."""

    def __init__(self, view: View) -> None:
        self._state = session()
        assert self._state.batch
        self.batch: Batch = self._state.batch
        self.whole = self.batch.study(view.study.name)
        self._store = self._state.keeper.rulings(self.batch, self.whole.name)
        self.stored = self._store.latest()
        self.rulings = in_force(self.stored, self.batch.reading, self.whole.name)
        self.place: _Place = st.session_state.setdefault(
            f"place {self.batch.id} {self.whole.name}",
            _Place(max((one.number for one in self.stored.values()), default=0)),
        )

    def record(self, rulings: Iterable[Ruling]) -> tuple[int, list[str]]:
        """Gives the number stored, and the items that stand decided otherwise."""
        # One that is not in force is no obstacle.
        astray = {item: one.number for item, one in self.stored.items() if item not in self.rulings}
        given = (replace(one, replaces=astray.get(one.item, one.replaces)) for one in rulings)
        own = {one.item: one for one in as_stored(given, self.batch.reading, self.whole.name)}
        stored, standing = self._store.record(own.values())
        self.place.made += [one.number for one in stored]
        return len(stored), [one.item for one in standing if one.label != own[one.item].label]

    def decide(self, item: str, label: str, reason: str) -> None:
        seen = self.stored[item].number if item in self.stored else 0
        try:
            _, differing = self.record([Ruling(item=item, label=label, reason=reason.strip(), replaces=seen)])
        except InputError as error:
            self._state.notices.append(f"That decision is not saved. {error}")
            return
        self.place.first = item if differing else None
        if differing:
            self._state.notices.append(
                f"Another tab decided item {quote(item)} first. That stands unless you decide it again."
            )

    def skip(self, item: str) -> None:
        self.place.skipped.append(item)
        self.place.first = None

    @property
    def last(self) -> Ruling | None:
        own = set(self.place.made)
        latest = list(self.rulings.values())[::-1]
        return next((one for one in latest if one.number in own or one.number <= self.place.inherited), None)

    def undo(self, ruling: Ruling) -> None:
        try:
            if not self._store.undo(ruling):
                self._state.notices.append("Another tab has changed that decision, so it is not undone.")
        except InputError as error:
            self._state.notices.append(str(error))
        self.place.first, self.place.undone = ruling.item, ruling

    def undo_upload(self) -> None:
        uploaded, self.place.uploaded = set(self.place.uploaded), []
        try:
            self._store.undo(*(one for one in self.stored.values() if one.number in uploaded))
        except InputError as error:
            self._state.notices.append(str(error))


def queue(view: View, items: Ints) -> None:
    desk, ids = Desk(view), view.study.items
    place, names = desk.place, ids.take(items)
    undecided = ~names.isin(list(desk.rulings))
    waiting = items[undecided & ~names.isin(place.skipped)]
    skipped = int(undecided.sum()) - len(waiting)
    done = len(items) - int(undecided.sum())
    st.progress(
        done / max(len(items), 1),
        f"{done:,} of {count(len(items), 'item')} decided" + f", {skipped:,} skipped" * bool(skipped),
    )
    current = ids.get_indexer(pd.Index([place.first])) if place.first in ids else waiting[:1]
    with st.container():
        if len(current):
            _item(view, desk, view.disagreements.details(int(current[0])))
        elif skipped:
            st.button("Go through the skipped items", on_click=place.skipped.clear, type="primary")
        else:
            st.success("Nothing here is left to decide. The result is under Final labels.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if last := desk.last:
            st.button(
                "Undo",
                key=f"undo {last.number}",
                on_click=desk.undo,
                args=(last,),
                shortcut="U",
                icon=":material/undo:",
            )
            st.caption(
                plain(f"Item {quote(last.item)} was decided{'' if view.study.regions else f' as {quote(last.label)}'}.")
            )
    st.caption(
        "Decisions change the final labels, and never an agreement figure. "
        + (
            "Each is saved at once."
            if session().keeper.path
            else "They are not stored: download them under Final labels."
        )
    )


def _item(view: View, desk: Desk, item: ItemVotes) -> None:
    cards(view, [item])
    earlier = desk.rulings.get(item.item)
    if earlier:
        st.caption(plain(f"It stands decided as {quote(earlier.label)}."))
    # With the item in every key, a click that comes late cannot fall on the next one.
    key = f"{desk.batch.id} {view.study.name} {item.item} {earlier and earlier.number}"
    drafted = desk.place.undone if desk.place.undone and desk.place.undone.item == item.item else earlier
    st.text_input(
        "Reason",
        drafted.reason if drafted else "",
        placeholder="Reason (optional). Then click a label, or press Tab and its key",
        key=f"reason {key}",
        label_visibility="collapsed",
    )

    def decide(label: str) -> None:
        desk.decide(item.item, label, st.session_state.get(f"reason {key}", ""))

    labels = view.study.labels
    offered = _keys_for(
        labels if len(labels) <= len(_LETTERS) and not view.study.kind else list(item.votes), by_place=bool(item.marks)
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, shortcut in offered.items():
            st.button(
                plain(shorten(f"As {listing(item.votes[label], 2)}" if item.marks else label, 40)),
                key=f"label {key} {shortcut}",
                on_click=decide,
                args=(label,),
                shortcut=shortcut,
            )
        if not item.marks and (view.study.kind or len(offered) < len(labels)):
            _another(view, f"another {key}", decide)
        st.button("Skip", key=f"skip {key}", on_click=desk.skip, args=(item.item,), shortcut="S", type="tertiary")


def _keys_for(labels: Sequence[str], *, by_place: bool) -> dict[str, str]:
    """A digit must never give a label that is another number."""
    if set(labels) <= set(_DIGITS):
        return {label: label for label in labels}
    keys = (
        _LETTERS
        if not by_place and any(label[:1].isdigit() or is_number(label) for label in labels)
        else _DIGITS + _LETTERS
    )
    return dict(zip(labels, keys, strict=False))


def _another(view: View, key: str, decide: Callable[[str], None]) -> None:
    def chosen() -> None:
        if (value := st.session_state[key]) is not None:
            decide(value if isinstance(value, str) else f"{value:.12g}")

    if kind := view.study.kind:
        ticked = st.multiselect(
            "Another set",
            kind.classes[:-1],
            placeholder="Another set",
            key=key,
            label_visibility="collapsed",
            select_all=False,
            width=320,
        )
        label = kind.written((name,) for name in ticked)
        st.button("Take these" if ticked else "No label applies", key=f"take {key}", on_click=decide, args=(label,))
    elif view.study.is_continuous:
        st.number_input(
            "Another score",
            value=None,
            placeholder="Another score",
            format="%g",
            key=key,
            on_change=chosen,
            label_visibility="collapsed",
            width=220,
        )
    else:
        st.selectbox(
            "Another label",
            view.study.labels,
            None,
            placeholder="Another label",
            key=key,
            on_change=chosen,
            label_visibility="collapsed",
            width=260,
        )
