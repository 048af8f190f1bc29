"""The command that measures a batch."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from agreement.cli import databases
from agreement.cli.inputs import Input, with_input_or_table
from agreement.cli.output import (
    FORMAT_HELP,
    Output,
    format_for,
    inputs_of,
    note,
    progress,
    refuse_overwriting,
    warn,
    write,
)
from agreement.core.errors import InputError
from agreement.core.machine import release_memory
from agreement.ingest.settings import settings_text
from agreement.measures.bands import BandsName
from agreement.measures.intervals import IntervalOptions, Method
from agreement.report.as_csv import csv_bytes
from agreement.report.reviews import REPORT_WRITERS, Origin, ReportFormat, key_table, report_on
from agreement.review.analysis import Analysis

_DEFAULT = IntervalOptions()


@with_input_or_table
def report(
    source: Input,
    output_format: Annotated[ReportFormat | None, typer.Option("--format", help=FORMAT_HELP)] = None,
    output: Output = None,
    ledger: Annotated[Path | None, typer.Option(help="Write a CSV of every row, used or left out.")] = None,
    save_settings: Annotated[Path | None, typer.Option(help="Write the mapping as a settings file.")] = None,
    confidence: Annotated[float, typer.Option(help="The intervals' level.")] = _DEFAULT.confidence,
    method: Annotated[Method, typer.Option(help="The kind of bootstrap.")] = _DEFAULT.method,
    resamples: int = _DEFAULT.resamples,
    seed: int = _DEFAULT.seed,
    bands: Annotated[BandsName, typer.Option(help="The convention for naming values.")] = "landis-koch",
    pseudonymise: Annotated[
        bool, typer.Option("--pseudonymise", "--pseudonymize", help="Number the annotators.")
    ] = False,
    key: Annotated[Path | None, typer.Option(help="With --pseudonymise, write a CSV of who is who.")] = None,
) -> None:
    """Print the headline, findings, classes, annotators and every coefficient, for each question."""
    options = IntervalOptions(confidence, method, resamples, seed)
    output_format = format_for(output_format, output, REPORT_WRITERS)
    if output_format == "xlsx" and not output and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown here. Name a file with --output.")
    if key and not pseudonymise:
        raise InputError("There is a key only with --pseudonymise.")
    refuse_overwriting(source.paths(), [output, ledger, save_settings, key])
    refuse_overwriting(inputs_of([], {}, source.reading.get("settings")), [output, ledger, key])
    with progress("Reading"):
        if source.sql is None:
            opened = source.open()
            studies, unmeasured = opened.outcome
            analyses, mapping = [Analysis(study, options) for study in studies.values()], opened.mapping
        else:
            table = databases.open_reading(source.sql, source.table, source.reading)
            if not table.is_small and (ledger or pseudonymise):
                raise InputError("--ledger and --pseudonymise need every row, and these stay in the database.")
            opened, unmeasured = table.first_rows, tuple(table.first_rows.unmeasured if table.is_small else ())
            analyses = [table.analysis(name, options, source.period) for name in table.questions]
            if not analyses:
                raise opened.nothing_to_measure()
            mapping = opened.mapping if table.is_small else table.options
    # A text report on the screen holds all this already.
    if output or pseudonymise or output_format != "text" or not sys.stdout.isatty():
        warn(warning for one in analyses for warning in one.study.warnings)
        for question in unmeasured:
            note(f"Not measured: {question}")
    if ledger:
        write(csv_bytes(opened.ledger), ledger)
    if save_settings:
        write(settings_text(mapping).encode(), save_settings)
    if key:
        write(csv_bytes(key_table([one.study for one in analyses])), key)
    # The files take as much memory as measuring them does, so they go first.
    origin = Origin.of(opened.files)
    del opened
    release_memory()
    with progress("Measuring"):
        result = REPORT_WRITERS[output_format](
            report_on(origin, analyses, bands, unmeasured, pseudonymise=pseudonymise)
        )
    write(result, output)
