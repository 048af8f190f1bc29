"""Rankings side by side, with one colour for each option."""

from collections.abc import Mapping
from html import escape

from agreement.core.phrases import shorten
from agreement.report.colours import GREY, translucent
from agreement.review.disagreements import ItemVotes

STYLE = """
.item .rankings {display: flex; gap: .8rem; overflow-x: auto; margin: .3rem 0 .5rem; font-size: .85rem}
.item .rankings > div {flex: 0 1 14rem; min-width: 7rem}
.item .rankings span {display: block; margin-top: 2px; padding: 0 .35rem; border-left: 4px solid}
"""


def markup(item: ItemVotes, keys: Mapping[str, str], colours: Mapping[str, str]) -> str:
    columns = []
    for answer, key in keys.items():
        options = []
        for place, option in item.marks[answer]:
            colour = colours.get(option, GREY)
            style = f"background: {translucent(colour, 0.25)}; border-color: {colour}"
            name = escape(shorten(option, 80))
            options.append(f'<span dir="auto" title="{escape(option)}" style="{style}">{place}. {name}</span>')
        columns.append(f"<div><b>Answer {key}</b>{''.join(options)}</div>")
    return f'<div class="rankings">{"".join(columns)}</div>'
