"""Sections and tables laid out as plain text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table

_WIDTH = 100
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def laid_out(parts: Iterable[RenderableType]) -> str:
    page = io.StringIO()
    console = Console(file=page, width=_WIDTH, markup=False, emoji=False, highlight=False, color_system=None)
    for part in parts:
        console.print(part)
    return printable("\n".join(line.rstrip() for line in page.getvalue().strip().split("\n"))) + "\n"


def printable(text: str) -> str:
    """Without the control characters through which a label could drive a terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def section(title: str, parts: Iterable[RenderableType]) -> Iterator[RenderableType]:
    if body := [Padding(part, (0, 0, 0, 2)) for part in parts]:
        yield f"\n{title}"
        yield from body


def columns(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    return table
