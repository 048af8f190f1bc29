"""Items with their content and their votes: one alone, or a list of them a page at a time."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape

import streamlit as st

from agreement.core.arrays import Ints
from agreement.core.phrases import count, listing
from agreement.project.view import View
from agreement.report.colours import GREY
from agreement.review.disagreements import Disagreements, ItemVotes
from agreement.review.sections import other_fields, sections_of, without_hints
from agreement.ui import display, item_content, views
from agreement.ui.item_content import div
from agreement.ui.session import session
from agreement.ui.views.keys import colour_of, keys_of

_MOST_PREVIEWS, _MOST_WITH_MARKS = 4, 5
_MEDIA = re.compile(
    r"""https?://[^\s"'<>?]{1,2000}\.(?:(?P<image>jpe?g|png|gif|webp|bmp)|wav|mp3|ogg|flac|m4a)\b(?:\?[^\s"'<>]*)?""",
    re.IGNORECASE,
)
_STYLE = """
.item {border: 1px solid #8884; border-radius: .5rem; padding: .6rem .9rem}
.item div {overflow-wrap: anywhere}
.item .about {opacity: .75; font-size: .85rem}
.item a {color: inherit}
.item .body {max-height: 30rem; overflow-y: auto; scrollbar-color: #888 transparent}
/* The text fades at the foot while there is more to scroll to. */
.item .body {animation: more-below linear; animation-timeline: scroll(self)}
@keyframes more-below {0%, 99% {mask-image: linear-gradient(to top, transparent, #000 2.5rem)}}
.item details .content {font-size: .95rem}
.item img {max-height: 14rem; max-width: 100%; margin: 0 .5rem .5rem 0}
.item summary {cursor: pointer; opacity: .75; font-size: .85rem}
.item .votes {display: flex; flex-wrap: wrap; gap: .3rem 1.2rem; margin: .3rem 0 .1rem}
.item .vote {border-left: 5px solid; padding-left: .45rem; line-height: 1.3}
"""


def item_list(
    view: View,
    items: Ints,
    key: str,
    per_page: int = 20,
    among: Disagreements | None = None,
    decide: Callable[[str], None] | None = None,
) -> None:
    """`key` changes with the list, which returns it to its first page. `among` stands in for the view's items.

    With `decide`, each item has a button that calls it.
    """
    source = among or view.disagreements
    if view.study.scale in views.DRAWINGS:
        per_page = min(per_page, _MOST_WITH_MARKS)
    if not len(items):
        return
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        pages = -(-len(items) // per_page)
        page = st.pagination(pages, max_visible_pages=5, key=f"page {view.key} {key}") if pages > 1 else 1
        display.download(lambda: source.table(items), "items", f"The list of {count(len(items), 'item')}", key)
    shown = items[(page - 1) * per_page : page * per_page]
    add_style()
    for item in map(_with_its_gold, map(source.details, shown)):
        card = Card(view, item, list(item.votes))
        about = card.about(f"split {item.split:.0%}")
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            st.html(div("item", about + card.body(is_blind=False) + card.votes() + card.differences()))
            if decide and st.button("Decide", key=f"decide {key} {item.item}", type="tertiary"):
                decide(item.item)


def _with_its_gold(item: ItemVotes) -> ItemVotes:
    """Gold marks are drawn as one more answer."""
    if item.gold not in item.marks:
        return item
    return replace(item, votes=item.votes | {item.gold: [*item.votes.get(item.gold, ()), "(gold)"]})


def add_style() -> None:
    st.html(f"<style>{_STYLE}{item_content.STYLE}{views.STYLE}</style>")


@dataclass(frozen=True)
class Card:
    """The parts of one item's markup. `answers` is the order in which drawn answers are numbered."""

    view: View
    item: ItemVotes
    answers: Sequence[str]

    @property
    def title(self) -> str:
        """Empty for an item that is known by its text, which follows anyway."""
        item = self.item
        return "" if item.content.split()[:8] == item.item.split()[:8] else f"Item {item.item}"

    @property
    def keys(self) -> dict[str, str]:
        return keys_of(self.answers) if self.item.marks else {}

    def about(self, remark: str = "") -> str:
        """The line above it, with the link to its task."""
        parts = [escape(self.title), escape(remark)]
        if self.item.link:
            parts.append(f'<a href="{escape(self.item.link)}" target="_blank" rel="noreferrer">Open the task</a>')
        return div("about", " · ".join(filter(None, parts)))

    def body(self, *, is_blind: bool, after: str = "") -> str:
        """A blind one leaves out the fields that may tell how anyone voted. A long one scrolls."""
        item, state = self.item, session()
        columns = state.batch.reading.merged.content_columns if state.batch else ()
        sections = sections_of(item.content, columns, item.metadata)
        drawing = views.DRAWINGS.get(self.view.study.scale) if item.marks else None
        if drawing and drawing.shows_the_text:
            sections = []
        markup = item_content.sections(sections)
        if drawing:
            drawn = replace(item, votes={}) if is_blind else item
            markup += drawing.markup(drawn, self.keys, display.colours_of(self.view)) or self._in_words()
        if state.previews:
            markup += _previews(" ".join([item.item, item.content, *item.metadata.values()]))
        metadata = other_fields(item.metadata, sections)
        shown = without_hints(metadata, self.view.whole.kind.class_labels) if is_blind else metadata
        markup += item_content.fields(shown)
        if held_back := len(metadata) - len(shown):
            markup += div("about", f"{count(held_back, 'more field')} will be shown with the votes.")
        return f'<div class="body" tabindex="0">{markup}{after}</div>'

    def votes(self) -> str:
        """With the gold label, if there is one."""
        item, colours = self.item, display.colours_of(self.view)
        votes = [self._vote(answer, colours) for answer in self.answers]
        if item.gold and not item.marks:
            votes.append(div("about", escape(f"gold: {item.gold}")))
        return div("votes", "".join(votes))

    def differences(self, *, is_blind: bool = False, is_open: bool = False) -> str:
        """Blind ones name the answers by their numbers."""

        def numbers(answers: Sequence[str]) -> str:
            keys = sorted((self.keys[answer] for answer in answers if answer in self.keys), key=int)
            return f"answer{'s' if len(keys) > 1 else ''} {listing(keys, len(keys))}" if keys else "another answer"

        lines = [one.worded(numbers) for one in self.item.contrasts] if is_blind else self.item.differences
        if not lines:
            return ""
        summary = f"<summary>{count(len(lines), 'difference')}</summary>"
        text = div("content", escape("\n".join(lines)))
        return f"<details{' open' if is_open else ''}>{summary}{text}</details>"

    def _in_words(self) -> str:
        """For marks that have nothing to be drawn on."""
        kind, content = self.view.whole.kind, self.item.content
        return "".join(
            div("heading", f"Answer {key}") + div("content", escape(kind.spelled_out(answer, content)))
            for answer, key in self.keys.items()
        )

    def _vote(self, answer: str, colours: Mapping[str, str]) -> str:
        item, people = self.item, self.item.votes[answer]
        caption, colour = answer, colours.get(answer, GREY)
        if item.marks:
            key = self.keys.get(answer)
            caption = (f"Answer {key}" if key else "Not drawn") + f": {item.captions[answer]}"
            colour = colour_of(key) if key and views.DRAWINGS[self.view.study.scale].colours_answers else GREY
        label = f'<b dir="auto">{escape(caption)}</b>' + (f" &times;{len(people)}" if people[1:] else "")
        names = "" if item.is_anonymous else f'<span class="about">{escape(", ".join(people))}</span>'
        return f'<div class="vote" style="border-color: {colour}">{label} {names}</div>'


def _previews(text: str) -> str:
    found = {match[0]: match for match in _MEDIA.finditer(text)}
    return "".join(
        f'<img src="{escape(address)}" alt="The image could not be fetched." referrerpolicy="no-referrer">'
        if match["image"]
        else f'<audio controls preload="none" src="{escape(address)}"></audio>'
        for address, match in list(found.items())[:_MOST_PREVIEWS]
    )
