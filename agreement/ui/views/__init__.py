"""How each kind that has marks is drawn on an item's card. A new one is a module and an entry in `DRAWINGS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from agreement.core.kind import Scale
from agreement.review.disagreements import ItemVotes
from agreement.ui.views import rankings, scenes, spans, timeline

STYLE = "".join(view.STYLE for view in (spans, scenes, timeline, rankings))


@dataclass(frozen=True)
class Drawing:
    # From an item, its answers' keys and the labels' colours. Where the item has no votes, nobody may be named.
    markup: Callable[[ItemVotes, Mapping[str, str], Mapping[str, str]], str]
    shows_the_text: bool = False
    colours_answers: bool = False
    is_on_an_image: bool = False


DRAWINGS: Mapping[Scale, Drawing] = {
    "spans": Drawing(spans.markup, shows_the_text=True),
    "boxes": Drawing(scenes.boxes, colours_answers=True, is_on_an_image=True),
    "masks": Drawing(scenes.outlines, colours_answers=True, is_on_an_image=True),
    "segments": Drawing(timeline.markup),
    "rankings": Drawing(rankings.markup),
}
