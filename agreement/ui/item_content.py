"""An item's own texts as markup: fields under their names, conversations as turns, and answers side by side."""

from collections.abc import Mapping, Sequence
from html import escape

from agreement.review.sections import Section, Turn, shared_turns

_LONGEST_IN_A_LINE, _MOST_IN_A_LINE = 80, 6
STYLE = """
.item .content {white-space: pre-wrap; margin: .15rem 0 .4rem}
.item .heading {font-size: .8rem; font-weight: 600; opacity: .8}
.item .turn {margin: .25rem 1.5rem .25rem 0; padding: .3rem .6rem; border-radius: .5rem; background: #8882}
.item .turn.reply {margin: .25rem 0 .25rem 1.5rem; background: #0072B222}
.item .turn .content {margin: 0}
.item .rivals {display: grid; grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)); gap: .6rem; margin: .4rem 0}
.item .rival {border: 1px solid #8884; border-radius: .5rem; padding: .4rem .7rem; min-width: 0}
"""


def sections(given: Sequence[Section]) -> str:
    """A text that stands alone needs no heading."""
    rivals = [one for one in given if one.is_rival]
    opening = shared_turns(rivals)
    markup = "".join(_section(one, is_headed=len(given) > 1) for one in given if not one.is_rival)
    if not rivals:
        return markup
    beside = "".join(div("rival", _section(one, is_headed=True, start=len(opening))) for one in rivals)
    return markup + _turns(opening, 0) + div("rivals", beside)


def fields(metadata: Mapping[str, str]) -> str:
    """The first few short ones in a line, and the others whole, behind a click."""
    short = [name for name, value in metadata.items() if len(name + value) <= _LONGEST_IN_A_LINE][:_MOST_IN_A_LINE]
    rest = {name: value for name, value in metadata.items() if name not in short}
    line = div("about", escape(" · ".join(f"{name}: {metadata[name]}" for name in short))) if short else ""
    if not rest:
        return line
    whole = "".join(_section(Section(name, value), is_headed=True) for name, value in rest.items())
    return f"{line}<details><summary>{escape(', '.join(rest))}</summary>{whole}</details>"


def div(kind: str, markup: str) -> str:
    # Content may run right to left.
    return f'<div class="{kind}" dir="{"auto" if kind == "content" else "ltr"}">{markup}</div>'


def _section(section: Section, *, is_headed: bool, start: int = 0) -> str:
    heading = div("heading", escape(_in_words(section.name))) if is_headed and section.name else ""
    turns = section.turns
    return heading + (_turns(turns, start) if turns else div("content", escape(section.text)))


def _turns(turns: Sequence[Turn], start: int) -> str:
    """Whoever opens the conversation stands to the left, and those who reply to the right."""
    opener = next((turn.speaker for turn in turns if turn.speaker.casefold() not in ("", "system")), "")
    bubbles = []
    for turn in turns[start:]:
        is_reply = turn.speaker.casefold() not in ("", "system", opener.casefold())
        speaker = div("heading", escape(_in_words(turn.speaker)))
        bubbles.append(div("turn reply" if is_reply else "turn", speaker + div("content", escape(turn.text))))
    return "".join(bubbles)


def _in_words(name: str) -> str:
    """`response_a` as Response A."""
    words = name.replace("_", " ").split()
    text = " ".join(word.upper() if len(word) == 1 and word is words[-1] else word for word in words)
    return text[:1].upper() + text[1:]
