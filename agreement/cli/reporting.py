"""The commands that measure a batch."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from agreement.cli.options import InputFiles, with_reading_options
from agreement.cli.output import FORMAT_HELP, Output, format_for, inputs_of, note, refuse_overwriting, warn, write
from agreement.measures.bands import BandsName
from agreement.measures.intervals import IntervalOptions, Method
from agreement.readers.api import open_reading
from agreement.readers.options import ReadKeywords
from agreement.readers.settings import settings_text
from agreement.report.as_csv import csv_bytes
from agreement.report.as_json import json_report
from agreement.report.as_text import text_report
from agreement.review.analysis import Analysis
from agreement.review.summary import summary_of

_DEFAULT = IntervalOptions()


@with_reading_options
def report(
    files: InputFiles,
    output_format: Annotated[Literal["text", "json"] | None, typer.Option("--format", help=FORMAT_HELP)] = None,
    output: Output = None,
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
    output_format = format_for(output_format, output, ("text", "json"))
    refuse_overwriting(inputs_of(files, reading), [output, ledger, save_settings])
    refuse_overwriting(inputs_of([], {}, reading.get("settings")), [output, ledger])
    opened = open_reading(files, reading)
    studies, unmeasured = opened.outcome
    summaries = [summary_of(Analysis(study, options), bands) for study in studies.values()]
    # A text report on the screen holds all this already.
    if output or output_format != "text" or not sys.stdout.isatty():
        warn(warning for study in studies.values() for warning in study.warnings)
        for question in unmeasured:
            note(f"Not measured: {question}")
    if ledger:
        write(csv_bytes(opened.ledger), ledger)
    if save_settings:
        write(settings_text(opened.mapping).encode(), save_settings)
    write((json_report if output_format == "json" else text_report)(summaries, unmeasured).encode(), output)
