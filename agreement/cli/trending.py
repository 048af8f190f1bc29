"""The command that follows agreement over time."""

from typing import Annotated, Literal

import typer

from agreement.cli import databases
from agreement.cli.inputs import Input, with_input_or_table
from agreement.cli.output import FORMAT_HELP, Output, format_for, progress, refuse_overwriting, warn, write
from agreement.ingest.api import only_study
from agreement.measures.intervals import IntervalOptions
from agreement.report.trends import trend_json, trend_text
from agreement.review.analysis import Analysis
from agreement.review.trends.periods import By
from agreement.review.trends.trend import trend_of


@with_input_or_table
def trend(
    source: Input,
    by: Annotated[By, typer.Option(help="Weeks start on Monday, and days are in UTC.")] = "week",
    output_format: Annotated[Literal["text", "json"] | None, typer.Option("--format", help=FORMAT_HELP)] = None,
    output: Output = None,
    confidence: Annotated[float, typer.Option(help="The intervals' level.")] = IntervalOptions().confidence,
) -> None:
    """Print the headline for each week, and say whose agreement changed and since when."""
    options = IntervalOptions(confidence)
    refuse_overwriting(source.paths(source.reading.get("settings")), [output])
    with progress("Reading and measuring"):
        if source.sql is None:
            analysis = Analysis(only_study(source.open()), options)
        else:
            reading = databases.open_reading(source.sql, source.table, source.reading)
            analysis = reading.analysis(reading.only_question, options, source.period)
        result = trend_of(analysis, by)
    writer = trend_json if format_for(output_format, output, ("text", "json")) == "json" else trend_text
    write(writer(result, analysis).encode(), output)
    warn(analysis.study.warnings)
