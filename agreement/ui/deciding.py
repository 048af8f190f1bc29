"""The queue in which a lead decides disputed items, one at a time."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from agreement.core.arrays import Ints
from agreement.core.kind import NOTHING
from agreement.core.phrases import count, listing, quote, shortened
from agreement.ingest.values.answers import label_set
from agreement.ingest.values.labels import is_number
from agreement.project.deciding import DecisionQueue
from agreement.project.view import View
from agreement.review.disagreements import ItemVotes
from agreement.ui.items import cards
from agreement.ui.session import session
from agreement.ui.text import plain

# Without S and U, which skip and undo, and C and R, which are Streamlit's.
_DIGITS, _LETTERS = "1234567890", "QWETYIOPADFGHJKLZXVB"


def draw(view: View, items: Ints) -> None:
    queue, ids = session().decision_queue(view.study.name), view.study.items
    place, names = queue.place, ids.take(items)
    undecided = ~names.isin(list(queue.decisions))
    waiting = items[undecided & ~names.isin(place.skipped)]
    skipped = int(undecided.sum()) - len(waiting)
    done = len(items) - int(undecided.sum())
    st.progress(
        done / max(len(items), 1),
        f"{done:,} of {count(len(items), 'item')} decided" + (f", {skipped:,} skipped" if skipped else ""),
    )
    if place.shown not in names:  # the filters have changed
        place.shown = None
    current = next((item for item in (place.first, place.shown, *ids.take(waiting[:1])) if item in ids), None)
    place.shown = current
    with st.container():
        if current is not None:
            _item(view, queue, view.disagreements.details(int(ids.get_indexer(pd.Index([current]))[0])))
        elif skipped:
            st.button("Go through the skipped items", on_click=place.skipped.clear, type="primary")
        else:
            st.success("Nothing here is left to decide. The result is under Final labels.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if last := queue.last:
            st.button(
                "Undo",
                key=f"undo {last.number}",
                on_click=queue.undo,
                args=(last,),
                shortcut="U",
                icon=":material/undo:",
            )
            how = f" as {quote(last.label)}" if view.study.kind.answers_recur else ""
            st.caption(plain(f"Item {quote(last.item)} was decided{how}."))
    st.caption(
        "Decisions change the final labels, and never an agreement figure. "
        + (
            "Each is saved at once."
            if session().store.path
            else "They are not stored: download them under Final labels."
        )
    )


def _item(view: View, queue: DecisionQueue, item: ItemVotes) -> None:
    cards(view, [item])
    earlier = queue.decisions.get(item.item)
    with st.container():
        if earlier and queue.place.first != item.item:
            said = f"Another tab has decided this item as {quote(earlier.label)}. Skip it, or decide it again."
            st.warning(plain(said))
        elif earlier:
            st.caption(plain(f"It stands decided as {quote(earlier.label)}."))
    # With the item in every key, a click that comes late cannot fall on the next one.
    reason_key = f"reason {queue.batch.id} {view.study.name} {item.item}"
    # Nor can it replace a decision that was not yet on screen.
    key = f"{reason_key} {earlier and earlier.number}"
    drafted = queue.place.undone if queue.place.undone and queue.place.undone.item == item.item else earlier
    st.text_input(
        "Reason",
        drafted.reason if drafted else "",
        placeholder="Reason (optional). Then click a label, or press Tab and its key",
        key=reason_key,
        label_visibility="collapsed",
    )

    def decide(label: str) -> None:
        queue.decide(item.item, label, st.session_state.get(reason_key, ""))

    labels = view.study.labels
    offered = _keys_for(
        labels if len(labels) <= len(_LETTERS) and not view.study.kind.has_parts else list(item.votes),
        by_place=bool(item.marks),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        captions = shortened([f"As {listing(item.votes[one], 2)}" if item.marks else one for one in offered], 72)
        for caption, (label, shortcut) in zip(captions, offered.items(), strict=True):
            st.button(
                plain(caption),
                key=f"label {key} {shortcut}",
                on_click=decide,
                args=(label,),
                shortcut=shortcut,
            )
        if not item.marks and (view.study.kind.has_parts or len(offered) < len(labels)):
            _another(view, f"another {key}", decide)
        st.button("Skip", key=f"skip {key}", on_click=queue.skip, args=(item.item,), shortcut="S", type="tertiary")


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

    if view.study.kind.has_parts:
        ticked = st.multiselect(
            "Another set",
            view.study.ratings.class_labels,
            placeholder="Another set",
            key=key,
            label_visibility="collapsed",
            select_all=False,
            width=320,
        )
        label = label_set(ticked) or NOTHING
        st.button("Take these" if ticked else "No label applies", key=f"take {key}", on_click=decide, args=(label,))
    elif not view.study.kind.has_classes:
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
