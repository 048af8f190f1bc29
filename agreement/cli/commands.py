"""The commands. Results go to standard output and notes to standard error; bad input exits with 2."""

import sys
import traceback
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from agreement.cli.options import with_flags
from agreement.cli.output import note
from agreement.core.errors import InputError
from agreement.core.machine import multiply_on_one_core, spare_the_modules, without_collection
from agreement.version import __version__

BAD_INPUT, OUR_FAULT = 2, 70
# The module that each command is in. Only the one that is run is imported.
_MODULES = {
    "dashboard": "opening",
    "report": "reporting",
    "trend": "trending",
    "consensus": "final_labels",
    "accept": "accepting",
    "sample": "accepting",
    "plan": "planning",
    "assign": "assigning",
    "more-votes": "assigning",
    "judge": "judging",
    "pull": "live",
    "push": "live",
    "project": "projects",
}


def _overview(show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """See whether a batch of labels can be trusted. With no command, opens the dashboard on FILE, if given."""
    if show_version:
        print(__version__)
        raise typer.Exit


def application(commands: Iterable[str] = _MODULES) -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, context_settings=settings)
    app.callback(invoke_without_command=True)(_overview)
    for name in commands:
        module = import_module(f"agreement.cli.{_MODULES[name]}")
        if name == "project":
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name.replace("-", "_")))
    return app


def main(arguments: list[str] | None = None) -> None:
    is_the_process = arguments is None
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in (*_MODULES, "-h", "--help", "--version"):
        arguments = ["dashboard", *arguments]
    with without_collection():
        app = application(arguments[:1] if arguments[0] in _MODULES else _MODULES)
    if is_the_process:
        spare_the_modules()
    multiply_on_one_core()
    try:
        app(arguments, prog_name="agreement")
    except InputError as error:
        note(f"Error: {with_flags(str(error))}")
        sys.exit(BAD_INPUT)
    except Exception:  # Python would exit with 1, which means that a delivery was rejected
        traceback.print_exc()
        sys.exit(OUR_FAULT)
