"""Pages that need nothing beside them: no script, font or image is fetched."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from agreement.core import phrases
from agreement.measures.confusion import Confusion
from agreement.report import causes, sentences, tables
from agreement.report.colours import BLUE, ORANGE, translucent
from agreement.review.findings import flags_of
from agreement.version import __version__

if TYPE_CHECKING:
    from jinja2 import Environment

_MOST_LABELS_IN_A_MATRIX = 14


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(version=__version__, **values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("agreement.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"sentences": sentences, "tables": tables, "causes": causes}
    environment.globals |= {"flags_of": flags_of, "shaded": _shaded}
    environment.filters |= {
        name: getattr(phrases, name) for name in ("figure", "percent", "level", "quote", "shorten", "duration")
    }
    environment.filters |= {"counted": phrases.count, "number": "{:,}".format, "tenths": "{:.1%}".format}
    return environment


def _shaded(confusion: Confusion) -> dict[str, list[tuple[int, str]]]:
    """By row label, each cell's count and colour, for as many of the most confused labels as fit a page."""
    labels = confusion.most_confused_labels(_MOST_LABELS_IN_A_MATRIX)
    cells, diagonal = confusion.to_frame(labels).to_numpy(), np.eye(len(labels), dtype=bool)
    depth = cells / np.maximum(np.where(diagonal, cells[diagonal].max(), cells[~diagonal].max(initial=0)), 1)
    return {
        label: [
            (int(number), translucent(BLUE if row == column else ORANGE, round(0.55 * depth[row, column], 2)))
            for column, number in enumerate(cells[row])
        ]
        for row, label in enumerate(labels)
    }
