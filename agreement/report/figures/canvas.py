"""What every figure starts from.

Axes are positions with escaped tick text, so a label is never read as a number, a date or markup.
"""

import html
from collections.abc import Sequence
from textwrap import wrap
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike, NDArray

from agreement.core.phrases import shorten, shortened

Figure: TypeAlias = go.Figure
MARGIN = {"l": 8, "r": 16, "t": 8, "b": 8}


def safe(name: str, width: int = 120) -> str:
    return html.escape(shorten(name, width), quote=False)


def ticks(names: Sequence[str], width: int, *, downwards: bool = False, lines: int = 1) -> dict[str, Any]:
    wrapped = (wrap(name, width) if lines > 1 else [name] for name in shortened(names, width * lines - 2 * (lines - 1)))
    ends = [-0.5, len(names) - 0.5]
    return {
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": ["<br>".join(map(safe, parts)) for parts in wrapped],
        "range": ends[::-1] if downwards else ends,
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }


def text_array(cells: ArrayLike) -> NDArray[np.object_]:
    """Plotly checks each member of a list, and takes an array whole."""
    return np.asarray(cells, dtype=object)


def canvas(height: int, **layout: Any) -> Figure:
    defaults = {"margin": MARGIN, "showlegend": False, "dragmode": False}
    return go.Figure(layout={"height": height, **defaults, **layout})
