"""The queue in which a lead decides disputed items, one at a time."""

from dataclasses import replace
from html import escape

import pandas as pd
import streamlit as st

from agreement.core.phrases import count, listing, quote, shorten
from agreement.project.deciding import DecisionQueue, Progress
from agreement.project.view import View
from agreement.review.decisions import Decision
from agreement.review.disagreements import ItemVotes
from agreement.ui import final_labels, item_address, item_filters, items, label_buttons
from agreement.ui.item_content import div
from agreement.ui.item_filters import EVERYTHING, TIES, UNSETTLED
from agreement.ui.session import session
from agreement.ui.text import plain

_NAME = "decider"
_PAGE = "[data-testid=stMainBlockContainer]"
_ROWS = f"{_PAGE} > [data-testid=stVerticalBlock]"
_STYLE = f"""
{_PAGE} {{padding: 3.6rem 2.5rem .6rem}}
[data-testid=stMain] div:has(> .st-key-export) {{right: 2.5rem}}
{_PAGE} h1 {{padding: 0}}
{_ROWS} {{gap: .6rem}}
{_PAGE} [role=tabpanel] {{display: none}}
@media (max-width: 1150px) {{
    .st-key-heading {{flex-wrap: wrap; row-gap: .4rem}}
    .st-key-heading > :has(.st-key-progress) {{min-width: 20rem}}
}}
"""
# The page is as high as the window, and only the item gives way: it scrolls, and the buttons stay in sight.
_ONE_SCREEN = f"""
{_ROWS} {{max-height: calc(100vh - 4.2rem)}}
{_ROWS} > * {{flex-shrink: 0}}
{_ROWS} > :has(.item.alone) {{flex: 0 1 auto; min-height: 7rem}}
{_ROWS} > :has(.item.alone), {_ROWS} > * :has(.item.alone), .item.alone {{display: flex; flex-direction: column}}
{_ROWS} > * :has(.item.alone), .item.alone {{flex: 1 1 auto; min-height: 0}}
.item.alone .body {{max-height: none; font-size: 1.05rem}}
.item.ballot {{max-height: 8rem; overflow-y: auto}}
{_PAGE} [data-testid=stAlertContainer] {{padding: .45rem .8rem}}
"""


def add_style(*, fits_the_screen: bool) -> None:
    st.html(f"<style>{_STYLE}{_ONE_SCREEN if fits_the_screen else ''}</style>")


def ask_name(queue: DecisionQueue) -> None:
    """Once it is given, the field gives way to a button, so that the next key is a label's and not a letter of it."""
    if _NAME not in st.session_state:
        st.session_state[_NAME] = queue.usual_decider()

    def take(name: str) -> None:
        st.session_state[_NAME] = " ".join(name.split())
        queue.remember_decider(st.session_state[_NAME])

    if name := st.session_state[_NAME]:
        caption = plain(f"Deciding as {shorten(name, 24)}")
        st.button(caption, on_click=take, args=("",), icon=":material/edit:", type="tertiary", key="change name")
    else:
        st.text_input(
            "Your name",
            placeholder="Your name, for the record",
            max_chars=100,
            key="your name",
            on_change=lambda: take(st.session_state["your name"]),
            label_visibility="collapsed",
            icon=":material/person:",
            width=230,
        )


def chosen_items(view: View, queue: DecisionQueue) -> "pd.Index[str]":
    """Draws the filters. An unsettled item is in the queue even if nobody disputes it."""
    number = item_filters.number_set()
    caption = f"{count(number, 'filter')} set" if number else "Filters"
    with st.popover(
        caption, icon=":material/filter_alt:", type="primary" if number else "secondary", key="item filters"
    ):
        part = st.radio("Queue", [EVERYTHING, TIES, UNSETTLED], key=item_filters.PART_KEY, persist_state="session")
        query = item_filters.draw(view, in_a_row=False)
        st.button("Clear the filters", on_click=item_filters.start_afresh, args=(queue, EVERYTHING), type="tertiary")
    ids, found = view.study.items, view.disagreements.find(query)
    consensus = final_labels.chosen(view)
    if part == TIES:
        return ids.take(found[consensus.is_unresolved[found]])
    if consensus.weighs_votes:
        view.look_ahead(lambda: consensus.is_unresolved)
    unsettled = ids[:0]
    if queue.unsettled:
        wider = ids.take(view.disagreements.find(replace(query, include_agreed=True)))
        unsettled = wider[wider.isin(queue.unsettled)]
    return unsettled if part == UNSETTLED else unsettled.append(ids.take(found)).unique()


def draw(view: View, queue: DecisionQueue, item: ItemVotes | None, progress: Progress) -> None:
    if item is not None:
        _item(view, queue, item)
        return
    if progress.skipped:
        st.button("Go through the skipped items", on_click=queue.place.skipped.clear, type="primary")
    elif not view.study.n_shared_items:
        st.info("This page needs items labelled by two or more people, and there are none.")
    else:
        rest = " The filters leave out those that still wait." if queue.unsettled else ""
        st.success(f"Nothing here is left to decide.{rest} The result is under Final labels.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if item_filters.number_set():
            st.button("Go on with the whole queue", on_click=item_filters.start_afresh, args=(queue, EVERYTHING))
        _undo(queue)


def _item(view: View, queue: DecisionQueue, item: ItemVotes) -> None:
    is_blind, earlier = queue.place.revealed != item.item, queue.decisions.get(item.item)
    card = items.Card(view, item, item.blind_order or list(item.votes))
    # With the item in every key, a click that comes late cannot fall on the next one.
    own = f"{queue.batch.id} {view.study.name} {item.item}"
    # Nor can it replace a decision that was not yet on screen.
    key = f"{own} {earlier and earlier.number}"

    def record() -> tuple[str, str, str]:
        return (
            st.session_state.get(f"reason {own}", ""),
            st.session_state[_NAME],
            st.session_state.get(f"rule {own}") or "",
        )

    def decide(label: str) -> None:
        queue.decide(item.item, label, *record())

    def keep() -> None:
        queue.confirm(item.item, *record())

    items.add_style()
    # A container of its own for each item, so that the next one starts at its top.
    with st.container(key=f"item {item_address.code_of(queue, item.item)}"):
        body = card.body(is_blind=is_blind, after=card.differences(is_blind=is_blind, is_open=True))
        st.html(div("item alone", card.about() + body))
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            _standing(queue, card)
            if earlier and item.item in queue.unsettled:
                st.button("Keep the decision", key=f"keep {key}", on_click=keep, shortcut="K")
        drafted = queue.place.undone if queue.place.undone and queue.place.undone.item == item.item else earlier
        _reason_and_rule(queue, drafted, own)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if item.marks:
                label_buttons.for_marks(card.keys, key, decide)
            else:
                label_buttons.for_labels(queue.whole.kind, [] if is_blind else list(item.votes), key, decide)
        _other_actions(queue, item.item, key)
        if not is_blind:
            st.html(div("item ballot", card.votes() + _opinions(queue, card)))


def _reason_and_rule(queue: DecisionQueue, drafted: Decision | None, key: str) -> None:
    rule = drafted.rule if drafted else ""
    rules = list(dict.fromkeys([rule, *queue.rules] if rule else queue.rules))
    # The reason comes last, since Tab must lead from it to the labels.
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        st.selectbox(
            "Rule",
            rules,
            None,
            placeholder=f"Rule (optional): {'choose one, or ' if rules else ''}write one and press Enter",
            accept_new_options=True,
            key=_prefilled(f"rule {key}", rule),
            label_visibility="collapsed",
        )
        st.text_input(
            "Reason",
            drafted.reason if drafted else "",
            placeholder="Reason (optional). Then click a label, or press Tab and its key",
            key=f"reason {key}",
            label_visibility="collapsed",
        )


def _prefilled(key: str, value: str) -> str:
    """A list can be cleared only if it is drawn without a default."""
    if value and key not in st.session_state:
        st.session_state[key] = value
    return key


def _other_actions(queue: DecisionQueue, item: str, key: str) -> None:
    is_blind = queue.place.revealed != item
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            "Show the votes" if is_blind else "Hide the votes",
            key=f"votes {key}",
            on_click=setattr,
            args=(queue.place, "revealed", item if is_blind else None),
            shortcut="V",
            icon=":material/visibility:",
            type="tertiary",
        )
        st.button(
            "Skip",
            key=f"skip {key}",
            on_click=queue.skip,
            args=(item,),
            shortcut="S",
            icon=":material/skip_next:",
            type="tertiary",
        )
        _undo(queue)
        item_address.offer()


def _undo(queue: DecisionQueue) -> None:
    said = "Decisions change the final labels, and never an agreement figure."
    if last := queue.last:
        st.button(
            "Undo",
            key=f"undo {last.number}",
            on_click=queue.undo,
            args=(last,),
            shortcut="U",
            icon=":material/undo:",
            type="tertiary",
        )
        how = f" as {quote(last.label)}" if queue.whole.kind.answers_recur else ""
        said = f"Item {quote(last.item)} was decided{how}{_by(last)}."
    if not session().store.path:
        said += " Nothing is stored: download the decisions under Final labels."
    st.caption(plain(said), width="stretch")


def _standing(queue: DecisionQueue, card: items.Card) -> None:
    """What has been said of this item already, if anything."""
    item = card.item.item
    earlier, said = queue.decisions.get(item), []
    if earlier:
        said.append(f"It stands decided as {_called(earlier.label, card)}{_by(earlier)}.")
    if item in queue.changes:
        said = ["For another look.", *said, f"Since then, {queue.changes[item]}."]
    if item in queue.conflicts:
        sides = [_opinion(one, card) for one in queue.conflicts[item] if one is not earlier]
        said = ["Conflict.", *said, f"{listing(sides)}."]
    if item in queue.unsettled:
        st.warning(plain(" ".join(said)))
    elif earlier and queue.place.first != item:
        st.warning(
            plain(f"Another tab has decided this item as {_called(earlier.label, card)}. Skip it, or decide it again.")
        )
    elif earlier:
        st.info(plain(said[0]))


def _opinions(queue: DecisionQueue, card: items.Card) -> str:
    given = [_opinion(one, card) for one in queue.opinions_on(card.item.item)]
    return div("about", escape(f"Among the reviewers, {listing(given, len(given))}.")) if given else ""


def _opinion(opinion: Decision, card: items.Card) -> str:
    reason = f" ({opinion.reason})" if opinion.reason else ""
    return f"{opinion.decided_by} chose {_called(opinion.label, card)}{reason}"


def _called(label: str, card: items.Card) -> str:
    if not card.item.marks:
        return quote(label)
    return f"answer {card.keys[label]}" if label in card.keys else "an answer that is not drawn here"


def _by(decision: Decision) -> str:
    return f" by {decision.decided_by}" if decision.decided_by else ""
