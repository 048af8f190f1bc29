"""The commands. Results go to standard output and notes to standard error; bad input exits with 2."""

import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

import typer

from agreement.cli.options import with_reading_options
from agreement.errors import InputError
from agreement.measures.bands import BandsName
from agreement.measures.intervals import IntervalOptions, Method
from agreement.readers.api import open_reading
from agreement.readers.options import ReadKeywords
from agreement.readers.settings import settings_text
from agreement.report.as_csv import csv_bytes
from agreement.report.as_json import json_report
from agreement.report.as_text import printable, text_report
from agreement.review.analysis import Analysis
from agreement.review.summary import summary_of

BAD_INPUT = 2
_DEFAULT = IntervalOptions()

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


@app.callback(invoke_without_command=True)
def _overview(show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """See whether a batch of labels can be trusted. With no command, opens the dashboard on FILE, if given."""
    if show_version:
        print(version("agreement-dashboard"))
        raise typer.Exit


@app.command()
@with_reading_options
def dashboard(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", help="Files, folders or archives.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first free from 8501.")] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    *,
    reading: ReadKeywords,
) -> None:
    """Open the dashboard. The word `dashboard` can be left out."""
    from agreement.cli.launcher import launch  # Streamlit is slow to import, and only this command needs it

    launch(files or [], reading, port, browser)


@app.command()
@with_reading_options
def report(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or archives.")],
    output_format: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
    output: Annotated[Path | None, typer.Option(help="Write here instead of to standard output.")] = None,
    ledger: Annotated[Path | None, typer.Option(help="Write a CSV of every row, used or left out.")] = None,
    save_settings: Annotated[Path | None, typer.Option(help="Write the mapping as a settings file.")] = None,
    confidence: Annotated[float, typer.Option(help="The intervals' level.")] = _DEFAULT.confidence,
    method: Annotated[Method, typer.Option(help="The kind of bootstrap.")] = _DEFAULT.method,
    resamples: int = _DEFAULT.resamples,
    seed: int = _DEFAULT.seed,
    bands: Annotated[BandsName, typer.Option(help="The convention for naming values.")] = "landis-koch",
    *,
    reading: ReadKeywords,
) -> None:
    """Print the headline, findings, classes and every coefficient, for each question."""
    options = IntervalOptions(confidence, method, resamples, seed)
    extra = [Path(path) for path in (reading.get("gold"), reading.get("texts")) if path]
    _refuse_overwriting([*files, *extra], [output, ledger, save_settings])
    _refuse_overwriting([Path(path) for path in [reading.get("settings")] if path], [output, ledger])
    opened = open_reading(files, reading)
    studies, unmeasured = opened.outcome
    summaries = [summary_of(Analysis(study, options), bands) for study in studies.values()]
    # A text report on the screen holds all this already.
    if output or output_format != "text" or not sys.stdout.isatty():
        for warning in dict.fromkeys(warning for study in studies.values() for warning in study.warnings):
            print(f"Warning: {printable(warning)}", file=sys.stderr)
        for question in unmeasured:
            print(f"Not measured: {printable(str(question))}", file=sys.stderr)
    if ledger:
        _write(csv_bytes(opened.ledger), ledger)
    if save_settings:
        _write(settings_text(opened.mapping).encode(), save_settings)
    _write((json_report if output_format == "json" else text_report)(summaries, unmeasured).encode(), output)


def _refuse_overwriting(inputs: list[Path], outputs: list[Path | None]) -> None:
    for output in filter(None, outputs):
        # A table written into a folder of exports would be read as one of them next time.
        matters = output.is_file() or output.suffix.lower() in (".csv", ".json")
        if matters and any(output.resolve().is_relative_to(given.resolve()) for given in inputs):
            raise InputError(f"{output} would be written over or among the input. Choose another path.")


def _write(result: bytes, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(result)
        return
    try:
        output.write_bytes(result)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}.") from error


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    commands = [command.callback.__name__ for command in app.registered_commands if command.callback]
    if not arguments or arguments[0] not in (*commands, "-h", "--help", "--version"):
        arguments = ["dashboard", *arguments]
    try:
        app(arguments, prog_name="agreement")
    except InputError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(BAD_INPUT)
