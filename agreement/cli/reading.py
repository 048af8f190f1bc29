"""The reading options, declared once for every command that takes files."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from agreement.readers.options import Layout
from agreement.study import Sampling, Scale

_OPTIONS: dict[str, tuple[Any, str | None, str]] = {
    "question": (str, "NAME", "The one question to read, of an export with several."),
    "layout": (Layout, None, "A row per rating, a column per annotator, or a square table of counts."),
    "item": (str, "COL", "The column of item ids."),
    "annotator": (str, "COL", "The column of annotators, in long form."),
    "label": (str, "COL", "The column of labels, in long form."),
    "raters": (str, "COL,COL", "The annotators' columns, in wide form."),
    "text": (str, "COL", "The column that shows an item's content."),
    "scale": (Scale, None, "Nominal, or ordinal if an order is given."),
    "order": (str, "LOW,...,HIGH", "The whole scale, unused points included."),
    "sampling": (Sampling, None, "How the items were chosen, to be stated in the report."),
    "sheet": (str, "NAME", "The sheet of a workbook."),
    "encoding": (str, "NAME", "For text that is not UTF-8, UTF-16 or Windows-1252."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which gets those that were given as its `reading` argument."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in _OPTIONS if (value := arguments.pop(name)) is not None}
        command(reading=given, **arguments)

    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "reading"]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                kind | None,
                typer.Option(f"--{name}", metavar=metavar, help=text, rich_help_panel="Reading (guessed if left out)"),
            ],
        )
        for name, (kind, metavar, text) in _OPTIONS.items()
    ]
    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return run
