"""The reading options, declared once for every command that takes files."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from agreement.core.errors import InputError
from agreement.core.kind import Scale
from agreement.core.phrases import listing
from agreement.core.provenance import Repeats, Sampling
from agreement.ingest.options import AnnotatorFrom, LabelSeparator, Layout

InputFiles = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or archives.")]
# By help panel and then by name: the type, the placeholder and the help.
_OPTIONS: dict[str, dict[str, tuple[Any, str | None, str]]] = {
    "Files": {
        "settings": (Path, "FILE", "Saved reading options. Those given here win."),
        "gold": (Path, "FILE", "A table of item and label, or an export with the right marks."),
        "gold_from": (str, "NAME", "Or else the column, or the annotator, that gives the gold labels."),
        "texts": (Path, "FILE", "A table of item and text."),
        "chosen": (Path, "FILE", "A list of extra votes or mixed-in gold, to keep out of the agreement figures."),
        "question": (str, "NAME", "One question, of an export with several."),
        "sheets": (str, "NAME,NAME", "The sheets to read."),
        "encoding": (str, "NAME", "For text that is not UTF-8, UTF-16 or Windows-1252."),
        "join": (str, "KEY", "What matches items: id, filename, text, none, or COL,COL."),
        "annotator_from": (AnnotatorFrom, None, "What names the annotators."),
        "sampling": (Sampling, None, "How the items were chosen, to be stated in the report."),
    },
    "Columns of a plain table (guessed if left out)": {
        "layout": (Layout, "NAME", f"How the table is laid out: {listing(get_args(Layout), 12, 'or')}."),
        "header_row": (str, "N", "The row that names the columns, N,N if it takes several, or none."),
        "item": (str, "COL", "The item ids, or COL,COL if it takes two."),
        "annotator": (str, "COL", "The annotators, in long form."),
        "label": (str, "COL", "The labels, in long form."),
        "raters": (str, "COL,COL", "The annotators' columns, in wide form."),
        "label_columns": (str, "COL,COL", "Several columns of answers: questions, classes of votes, or items."),
        "category": (str, "COL", "The categories that a checklist says yes or no to."),
        "label_separator": (LabelSeparator, None, "What separates several labels in a cell. With bar, only | does."),
        "content": (str, "COL", "What shows an item's content."),
    },
    "Labels and ratings": {
        "scale": (Scale, None, "By default nominal, ordinal with an order, or what the answers are."),
        "order": (str, "LOW,...,HIGH", "The whole scale, unused points included."),
        "depth": (int, "N", "Roll paths such as a > b > c up to this level."),
        "iou": (float, "SHARE", "The overlap at which two boxes, masks or segments match. By default 0.5."),
        "models": (str, "NAME,NAME", "Annotators that are models, and stay out of the team's figures."),
        "rename_labels": (list[str], "OLD=NEW", "Rename a label, or merge it into another. Repeatable."),
        "drop_labels": (list[str], "LABEL", "Leave out the ratings with this label. Repeatable."),
        "rename_annotators": (list[str], "OLD=NEW", "Rename an annotator, or merge two. Repeatable."),
        "drop_annotators": (list[str], "NAME", "Leave out an annotator. Repeatable."),
        "repeats": (Repeats, None, "Which of a person's answers to one item counts. By default the latest."),
        "merge_spellings": (bool, None, "Merge names that differ only in case or spaces. On by default."),
        "na_is_missing": (bool, None, "Read NA, None and the like as no answer, also among words."),
        "blank_label": (str, "LABEL", "What a blank means, as on a sheet of ticks. By default it is missing."),
        "keep_control_tasks": (bool, None, "Count control tasks as ordinary items."),
        "pool_grids": (bool, None, "Read each row of a grid as an item, not a question. On by default."),
    },
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which gets those that were given as its `reading` argument."""
    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "reading"]
    added = [_parameter(panel, name, *option) for panel in _OPTIONS for name, option in _OPTIONS[panel].items()]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {one.name: value for one in added if (value := arguments.pop(one.name)) not in (None, [])}
        given |= {name: _renames(given[name]) for name in given if name.startswith("rename")}
        command(reading=given, **arguments)

    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return run


def with_flags(message: str) -> str:
    """Messages name a reading option in backticks, as Python spells it. Here it is a flag."""
    for name in (name for panel in _OPTIONS.values() for name in panel):
        message = message.replace(f"`{name}`", f"--{name.replace('_', '-')}")
    return message


def _parameter(panel: str, name: str, kind: Any, placeholder: str | None, text: str) -> inspect.Parameter:
    flag = name.replace("_", "-")
    flags = f"--{flag}/--no-{flag}" if kind is bool else f"--{flag}"
    option = typer.Option(flags, metavar=placeholder, help=text, rich_help_panel=panel, show_default=False)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def _renames(pairs: list[str]) -> dict[str, str]:
    if malformed := [pair for pair in pairs if not all(pair.partition("="))]:
        raise InputError(f"A rename is written OLD=NEW, not {malformed[0]!r}.")
    return dict(pair.split("=", 1) for pair in pairs)
