"""The command that holds models to the humans."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from agreement.cli.inputs import Input, with_input
from agreement.cli.output import (
    FORMAT_HELP,
    Output,
    format_for,
    note,
    progress,
    refuse_overwriting,
    refuse_writing_twice,
    table_bytes,
    warn,
    write,
)
from agreement.core.errors import InputError, codes_of
from agreement.core.phrases import quoted
from agreement.ingest.api import only_question
from agreement.ingest.values.labels import respelled
from agreement.measures.intervals import IntervalOptions
from agreement.report.judgements import differences_table, judges_json, judges_text
from agreement.review.analysis import Analysis
from agreement.review.judges import EPSILONS, Panel, known_models
from agreement.review.next_work.people import names_typed


@with_input
def judge(
    source: Input,
    judges: Annotated[
        list[str] | None, typer.Option("--judge", metavar="NAME", help="Repeatable. By default every model.")
    ] = None,
    humans: Annotated[str | None, typer.Option(metavar="A,B", help="By default everyone who is not a model.")] = None,
    epsilon: Annotated[
        float, typer.Option(help="0.2 for experts, 0.15 for skilled annotators, 0.1 for a crowd.")
    ] = EPSILONS["skilled"],
    compare: Annotated[
        str | None, typer.Option(metavar="A,B", help="Two models to compare. If there are just two, those.")
    ] = None,
    differences: Annotated[
        Path | None, typer.Option(metavar="ITEMS.csv", help="Write where each departs from a firm human majority.")
    ] = None,
    output_format: Annotated[Literal["text", "json"] | None, typer.Option("--format", help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Test whether a model can stand in for the annotators."""
    refuse_overwriting(source.paths(source.reading.get("settings")), [output, differences])
    refuse_writing_twice(output, differences)
    two = names_typed(compare or "")
    if compare is not None and len(two) != 2:
        raise InputError("--compare takes two models, with a comma between them.")
    with progress("Reading and testing"):
        opened = source.open()
        question, named = only_question(opened), [name.strip() for given in judges or () for name in given.split(",")]
        models = [*(opened.options.models or ()), *named, *two]
        if humans:
            everyone = tuple(opened.counted(question).answers["annotator"].unique())
            chosen = codes_of(respelled(map(str.strip, humans.split(",")), everyone), everyone, "annotator")
            models += [name for code, name in enumerate(everyone) if code not in chosen]
        study = replace(opened, options=replace(opened.options, models=models)).study(question)
        wanted, options = known_models(named, study), IntervalOptions()
        panel = Panel(study, epsilon, options.confidence)
        judged = panel.ranked(wanted)
        pair = known_models(two, study) or list(dict.fromkeys(wanted or study.models))
        comparison = panel.compare(*pair) if len(pair) == 2 else None
    writer = judges_json if format_for(output_format, output, ("text", "json")) == "json" else judges_text
    write(writer(judged, Analysis(study, options), comparison).encode(), output)
    if differences:
        write(table_bytes(differences_table(judged), "differences", differences), differences)
    warn(study.warnings)
    note(f"The humans are {quoted(study.annotators, 12)}.")
