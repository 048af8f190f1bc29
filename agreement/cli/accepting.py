"""The commands that take a buyer from terms to a verdict."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from agreement.acceptance.evidence import Evidence, arguments_for, digests_of
from agreement.acceptance.filled_sheet import holds_answers
from agreement.acceptance.sample import audit_plan, audit_sheet, labels_on_offer
from agreement.acceptance.terms import load_terms, read_terms
from agreement.acceptance.verdict import VerdictName, verdict_on
from agreement.cli.inputs import Input, with_input
from agreement.cli.output import (
    FORMAT_HELP,
    Output,
    format_for,
    note,
    progress,
    refuse_overwriting,
    table_bytes,
    warn,
    write,
)
from agreement.core.errors import InputError
from agreement.core.phrases import quoted
from agreement.ingest.api import only_study
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.report.plans import audit_rule
from agreement.report.verdicts import VERDICT_WRITERS, VerdictFormat

_EXIT_STATUS: dict[VerdictName, int] = {"accept": 0, "reject": 1, "inconclusive": 3}
TermsFile = Annotated[Path, typer.Option(metavar="TERMS.toml", help="What the delivery must meet.")]


@with_input
def accept(
    source: Input,
    terms: TermsFile,
    audit: Annotated[Path | None, typer.Option(metavar="SHEET", help="The sheet from `sample`, filled in.")] = None,
    output_format: Annotated[VerdictFormat | None, typer.Option("--format", help=FORMAT_HELP)] = None,
    output: Output = None,
    seed: Annotated[int, typer.Option(help="For the bootstrap. A sheet carries its own.")] = 0,
) -> None:
    """Judge a delivery by its terms. Exits with 0 to accept, 1 to reject and 3 if inconclusive."""
    output_format, settings = format_for(output_format, output, VERDICT_WRITERS), source.reading.get("settings")
    refuse_overwriting(source.paths(settings, terms, audit), [output])
    stated = Source.from_path(terms)
    agreed, sheet = load_terms(stated), Files.of_paths([audit], None) if audit else None
    with progress("Reading and judging"):
        opened = source.open()
        verdict = verdict_on(only_study(opened), agreed, sheet, seed)
    saved = Source.from_path(settings) if settings else None
    others = {
        "terms": [stated.digest()],
        "audit": sheet.digests if sheet else (),
        "settings": [saved.digest()] if saved else [],
    }
    options = {"terms": terms, "audit": audit, "settings": settings, **source.reading, "seed": seed}
    arguments = arguments_for(list(map(str, source.files)), source.project_options | options)
    evidence = Evidence(
        verdict, opened.files.name, digests_of(opened, others), arguments, saved.text(None) if saved else None
    )
    write(VERDICT_WRITERS[output_format](evidence).encode(), output)
    if output or output_format != "text" or not sys.stdout.isatty():
        warn(verdict.cautions)
        note(str(verdict))
    raise typer.Exit(_EXIT_STATUS[verdict.verdict])


@with_input
def sample(
    source: Input,
    terms: TermsFile,
    output: Annotated[Path | None, typer.Option(metavar="SHEET", help="A .csv, or an .xlsx with a drop-down.")] = None,
    seed: Annotated[int, typer.Option(help="Choose it after the delivery has arrived.")] = 0,
) -> None:
    """Draw the audit's random sample, as a sheet without the vendor's labels."""
    refuse_overwriting(source.paths(source.reading.get("settings"), terms), [output])
    if output and _is_filled_in(output):
        raise InputError(f"{output} already has labels, which would be lost. Choose another path, or delete it.")
    with progress("Reading and drawing"):
        agreed, study = read_terms(terms), only_study(source.open())
        sheet, labels = audit_sheet(study, agreed, seed=seed), labels_on_offer(study, agreed)
    write(table_bytes(sheet, "audit", output, labels), output)
    warn(study.warnings)
    if study.content is None:
        warn(["The items have no content, so the sheet shows only their ids. Give it with --texts or --content."])
    note(f"{audit_rule(audit_plan(study, agreed))} Fill the label column from {quoted(labels, 12, 'or')}.")
    note("Then give the sheet to `agreement accept` as --audit, with the same files and options.")


def _is_filled_in(path: Path) -> bool:
    with suppress(InputError):
        return path.is_file() and holds_answers(Files.of_paths([path], None))
    return False
