"""The command that writes the final labels, and says how far they can be trusted."""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from agreement.acceptance import label_errors
from agreement.cli.inputs import Input, with_input
from agreement.cli.output import note, progress, refuse_overwriting, refuse_writing_twice, table_bytes, warn, write
from agreement.core.errors import InputError
from agreement.core.phrases import count
from agreement.core.study import Study
from agreement.ingest.api import only_study
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.report import imports, sentences, training_files
from agreement.review.basis import needing_another_look
from agreement.review.consensus import Consensus, ConsensusMethod
from agreement.review.decisions import Decision, read_decisions, unfamiliar_labels
from agreement.review.training import held_out_accuracy, with_shares

DecisionsFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Items and labels that overrule votes.")]
_PANEL = "The final labels' error rate"


@with_input
def consensus(
    source: Input,
    output: Annotated[
        Path | None, typer.Option(metavar="LABELS.csv", help="A .csv, .xlsx, .jsonl or .parquet.")
    ] = None,
    method: Annotated[
        ConsensusMethod | None, typer.Option(help="By default Dawid-Skene, where it can be fitted.")
    ] = None,
    decisions: DecisionsFile = None,
    soft: Annotated[bool, typer.Option("--soft", help="Add the content, and each label's share of the votes.")] = False,
    tool: Annotated[
        imports.FormatName | None,
        typer.Option("--for", help="Write them as this tool imports them, and not as a table."),
    ] = None,
    draw_audit: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="Write a blind sheet of random items.", rich_help_panel=_PANEL)
    ] = None,
    audit_size: Annotated[
        int, typer.Option(metavar="N", help="The items on that sheet.", rich_help_panel=_PANEL)
    ] = label_errors.USUAL_AUDIT_SIZE,
    audit: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="That sheet, filled in.", rich_help_panel=_PANEL)
    ] = None,
) -> None:
    """Write one final label for each item, with where it came from."""
    inputs = source.paths(source.reading.get("settings"), decisions, audit)
    refuse_overwriting(inputs, [output, draw_audit])
    refuse_writing_twice(output, draw_audit)
    if tool and (soft or not output):
        raise InputError(
            f"--for writes a file of its own, so give --output labels.{imports.FORMATS[tool].ending} and no --soft."
        )
    with progress("Reading and weighing the votes"):
        opened = source.open()
        study = only_study(opened)
        made, notes = decisions_of(source, opened, study.name, decisions)
        if stale := needing_another_look(opened, study.name, made):
            notes.append(f"Used, though the item has changed since: {count(len(stale), 'decision')}.")
        notes += unfamiliar_labels(made, study)
        chosen = Consensus(study, method)
        labels = chosen.table(made)
        table = with_shares(labels, study) if soft else labels
        errors = _errors(labels, study, audit)
    if draw_audit:
        sheet = label_errors.audit_sheet_for(labels, study, audit_size)
        write(table_bytes(sheet, "audit", draw_audit, label_errors.choices_for(study)), draw_audit)
    ending = output.suffix.lower().lstrip(".") if output else "csv"
    writer = training_files.TRAINING_WRITERS.get(ending)
    if tool:
        data, cautions = imports.importable(tool, labels, study, opened.merged)
        write(data, output)
        notes += cautions
    else:
        write(writer(table) if writer else table_bytes(table, "labels", output), output)

    warn([*study.warnings, *notes])
    if soft and study.content is None:
        warn(["The items have no content, so that column is empty. Give it with --texts or --content."])
    if soft and ending == "csv":
        warn(training_files.about_guards(table))
    note(" ".join([sentences.sources_of(labels), chosen.rule, *chosen.remarks(labels)]))
    if chosen.weighs_votes:
        note(training_files.RANKING)
    if soft:
        note(training_files.reference_score(held_out_accuracy(study)))
    if errors:
        note(" ".join([str(errors), *errors.cautions]))
    if draw_audit:
        note(f"Have someone fill in the column label of {draw_audit}, and run this again with --audit {draw_audit}.")
    elif soft and not errors and not label_errors.why_no_check(study):
        note(f"{training_files.NO_ERROR_RATE} To draw one, add --draw-audit SHEET.xlsx.")


def decisions_of(
    source: Input, opened: Reading, question: str, path: Path | None
) -> tuple[dict[str, Decision], list[str]]:
    """The project's and those in the file, and what to tell of the file."""
    made, notes = read_decisions(Files.of_paths([path], None), opened, question) if path else ({}, [])
    return (source.project.decisions(opened, question) if source.project else {}) | made, notes


def _errors(labels: pd.DataFrame, study: Study, audit: Path | None) -> label_errors.LabelErrors | None:
    if audit:
        return label_errors.errors_in_audit(labels, study, Files.of_paths([audit], None))
    return label_errors.errors_on_gold(labels, study)
