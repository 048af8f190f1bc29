"""A list of items, each with its content and every vote, a page at a time."""

import re
from collections.abc import Iterable, Mapping
from html import escape

import streamlit as st

from agreement.core.arrays import Ints
from agreement.core.kind import Scale
from agreement.core.phrases import count, shorten
from agreement.project.view import View
from agreement.report.colours import GREY
from agreement.review.disagreements import Disagreements, ItemQuery, ItemVotes
from agreement.ui import display, marks
from agreement.ui.session import session

FILTER_KEYS = {name: f"items {name}" for name in vars(ItemQuery())}
_LONGEST_IN_SIGHT = 600
_MOST_PREVIEWS, _MOST_WITH_MARKS = 4, 5
_MEDIA = re.compile(
    r"""https?://[^\s"'<>?]{1,2000}\.(?:(?P<image>jpe?g|png|gif|webp|bmp)|wav|mp3|ogg|flac|m4a)\b(?:\?[^\s"'<>]*)?""",
    re.IGNORECASE,
)
_STYLE = """
.item {border: 1px solid #8884; border-radius: .5rem; padding: .6rem .9rem; margin-bottom: .5rem}
.item div {overflow-wrap: anywhere}
.item .about {opacity: .7; font-size: .85rem}
.item .content {white-space: pre-wrap; margin: .15rem 0 .4rem}
.item img {max-height: 14rem; max-width: 100%; margin: 0 .5rem .5rem 0}
.item summary {cursor: pointer; opacity: .7; font-size: .85rem; margin-bottom: .4rem}
.item .votes {display: flex; flex-wrap: wrap; gap: .3rem 1.2rem}
.item .vote {border-left: 5px solid; padding-left: .45rem; line-height: 1.3}
"""


def item_list(view: View, items: Ints, key: str, per_page: int = 20, among: Disagreements | None = None) -> None:
    """`key` changes with the list, which returns it to its first page. `among` stands in for the view's items."""
    source = among or view.disagreements
    if view.study.scale in marks.DRAWINGS:
        per_page = min(per_page, _MOST_WITH_MARKS)
    if not len(items):
        return
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        pages = -(-len(items) // per_page)
        page = st.pagination(pages, max_visible_pages=5, key=f"page {view.key} {key}") if pages > 1 else 1
        display.download(lambda: source.table(items), "items", f"Download {count(len(items), 'item')}", key)
    shown = items[(page - 1) * per_page : page * per_page]
    cards(view, [source.details(item) for item in shown])


def cards(view: View, items: Iterable[ItemVotes]) -> None:
    colours = display.colours_of(view)
    st.html(f"<style>{_STYLE}{marks.STYLE}</style>" + "".join(_card(item, colours, view.study.scale) for item in items))


def _card(item: ItemVotes, colours: Mapping[str, str], scale: Scale) -> str:
    about = [f"Item {shorten(item.item, 120)}", f"split {item.split:.0%}"]
    if item.content.split()[:8] == item.item.split()[:8]:  # matched by its text, which follows anyway
        about = about[1:]
    about += [f"gold: {item.gold}"] if item.gold and not item.marks else []
    about += [f"{shorten(name, 30)}: {shorten(value, 40)}" for name, value in list(item.metadata.items())[:6]]
    content = _div("content", escape(item.content[:_LONGEST_IN_SIGHT]))
    if rest := item.content[_LONGEST_IN_SIGHT:]:
        content += f"<details><summary>Show the rest</summary>{_div('content', escape(rest))}</details>"
    votes = [
        _vote(label, people, colours.get(label, GREY), named=not item.is_anonymous)
        for label, people in item.votes.items()
    ]
    if item.marks:
        drawing = marks.DRAWINGS[scale]
        content = ("" if drawing.shows_the_text else content) + drawing.markup(item, colours)
        keys = marks.keys_of(item)
        votes = [
            _vote(
                f"{keys.get(label, 'Not drawn')}: {item.captions[label]}",
                people,
                marks.colour_of(keys[label]) if label in keys and drawing.colours_answers else GREY,
                named=not item.is_anonymous,
            )
            for label, people in item.votes.items()
        ]
    if session().previews:
        content += _previews(" ".join([item.item, item.content, *item.metadata.values()]))
    differences = ""
    if item.differences:
        lines = _div("content", escape("\n".join(item.differences)))
        differences = f"<details><summary>{count(len(item.differences), 'difference')}</summary>{lines}</details>"
    return _div(
        "item", _div("about", escape(" · ".join(about))) + content + _div("votes", "".join(votes)) + differences
    )


def _previews(text: str) -> str:
    found = {match[0]: match for match in _MEDIA.finditer(text)}
    return "".join(
        f'<img src="{escape(address)}" alt="The image could not be fetched." referrerpolicy="no-referrer">'
        if match["image"]
        else f'<audio controls preload="none" src="{escape(address)}"></audio>'
        for address, match in list(found.items())[:_MOST_PREVIEWS]
    )


def _vote(label: str, people: list[str], colour: str, *, named: bool = True) -> str:
    times = f" &times;{len(people)}" if people[1:] else ""
    names = f'<span class="about">{escape(", ".join(people))}</span>' if named else ""
    return f'<div class="vote" style="border-color: {colour}"><b dir="auto">{escape(label)}</b>{times} {names}</div>'


def _div(kind: str, markup: str) -> str:
    # Content may run right to left.
    return f'<div class="{kind}" dir="{"auto" if kind == "content" else "ltr"}">{markup}</div>'


def preset(query: ItemQuery, tab: str) -> None:
    """Sets the Disagreements page's filters and tab, before they are drawn."""
    wanted = vars(query) | {"labels": list(query.labels), "or_labels": list(query.or_labels)}
    st.session_state.update({FILTER_KEYS[name]: value for name, value in wanted.items()} | {"items tab": tab})
