"""The commands that take a buyer from terms to a verdict."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from agreement.acceptance.evidence import Evidence, arguments_for, digests_of
from agreement.acceptance.filled_sheet import holds_answers
from agreement.acceptance.rework import rework_for
from agreement.acceptance.sample import audit_plan, audit_sheet, labels_on_offer
from agreement.acceptance.terms import load_terms, read_terms
from agreement.acceptance.verdict import Verdict, VerdictName, verdict_on
from agreement.cli.contracts import Given, Subject
from agreement.cli.inputs import PROJECT_PANEL, Input, with_input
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
from agreement.core.phrases import listing, quote, quoted
from agreement.ingest.api import only_study
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.report.plans import audit_rule
from agreement.report.verdicts import VERDICT_WRITERS, VerdictFormat

_EXIT_STATUS: dict[VerdictName, int] = {"accept": 0, "reject": 1, "inconclusive": 3}
TermsFile = Annotated[
    Path | None, typer.Option(metavar="TERMS.toml", help="What the delivery must meet. A project has its own.")
]
Vendor = Annotated[
    str | None, typer.Option(metavar="NAME", help="This vendor's latest delivery.", rich_help_panel=PROJECT_PANEL)
]
DeliveryName = Annotated[
    str | None,
    typer.Option(metavar="EXPORT", help="Its name, date or id. By default the latest.", rich_help_panel=PROJECT_PANEL),
]
Save = Annotated[
    bool, typer.Option("--save", help="Keep the --terms, --audit and --seed given.", rich_help_panel=PROJECT_PANEL)
]


@with_input
def accept(
    source: Input,
    terms: TermsFile = None,
    audit: Annotated[Path | None, typer.Option(metavar="SHEET", help="The sheet from `sample`, filled in.")] = None,
    output_format: Annotated[VerdictFormat | None, typer.Option("--format", help=FORMAT_HELP)] = None,
    output: Output = None,
    rework: Annotated[
        Path | None, typer.Option(metavar="LIST", help="On a rejection, a .csv or .xlsx of items for the vendor.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="For the bootstrap, by default 0. A sheet carries its own.")] = None,
    vendor: Vendor = None,
    delivery: DeliveryName = None,
    save: Save = False,
) -> None:
    """Judge a delivery by its terms. Exits with 0 to accept, 1 to reject and 3 if inconclusive."""
    output_format, given = format_for(output_format, output, VERDICT_WRITERS), Given(terms, audit, seed)
    refuse_overwriting(source.paths(source.reading.get("settings"), terms, audit), [output, rework])
    if output and rework and output.resolve() == rework.resolve():
        raise InputError("--output and --rework name the same file. Give each its own.")
    with progress("Reading and judging"):
        subject = _subject(source, given, vendor, delivery, save=save)
        evidence = subject.evidence() if subject else _on_files(source, given)
    verdict = evidence.verdict
    if subject:
        _say_what(subject)
    if rework:
        _write_rework(verdict, rework)
    write(VERDICT_WRITERS[output_format](evidence).encode(), output)
    if output or output_format != "text" or not sys.stdout.isatty():
        warn(verdict.cautions)
        note(str(verdict))
    raise typer.Exit(_EXIT_STATUS[verdict.verdict])


@with_input
def sample(
    source: Input,
    terms: TermsFile = None,
    output: Annotated[Path | None, typer.Option(metavar="SHEET", help="A .csv, or an .xlsx with a drop-down.")] = None,
    seed: Annotated[int | None, typer.Option(help="Choose it after the delivery has arrived. By default 0.")] = None,
    vendor: Vendor = None,
    delivery: DeliveryName = None,
) -> None:
    """Draw the audit's random sample, as a sheet without the vendor's labels."""
    refuse_overwriting(source.paths(source.reading.get("settings"), terms), [output])
    if output and _is_filled_in(output):
        raise InputError(f"{output} already has labels, which would be lost. Choose another path, or delete it.")
    with progress("Reading and drawing"):
        if subject := _subject(source, Given(terms, None, seed), vendor, delivery):
            agreed, study, seed = subject.contract.terms, subject.study, subject.contract.seed
        else:
            agreed, study = read_terms(_required(terms)), only_study(source.open())
        sheet, labels = audit_sheet(study, agreed, seed=seed or 0), labels_on_offer(study, agreed)
    write(table_bytes(sheet, "audit", output, labels), output)
    if subject:
        _say_what(subject)
    warn(study.warnings)
    if study.content is None:
        warn(["The items have no content, so the sheet shows only their ids. Give it with --texts or --content."])
    note(f"{audit_rule(audit_plan(study, agreed))} Fill the label column from {quoted(labels, 12, 'or')}.")
    note("Then give the sheet to `agreement accept` as --audit, with the same files and options.")


def _subject(
    source: Input, given: Given, vendor: str | None, delivery: str | None, *, save: bool = False
) -> Subject | None:
    """None for files."""
    if source.project is None:
        if vendor is not None or delivery is not None or save:
            raise InputError("--vendor, --delivery and --save are for a project. Name one with --project.")
        return None
    subject = Subject(source.project, source, given, vendor, delivery)
    return subject.saved() if save else subject


def _say_what(subject: Subject) -> None:
    if delivery := subject.delivery:
        note(f"The delivery is {quote(delivery.export.name)} of {delivery.export.date}, from {quote(delivery.vendor)}.")
        if changed := delivery.changed_since:
            note(f"Its stored verdict keeps {listing(changed)} of that time. The Acceptance page can judge it afresh.")


def _on_files(source: Input, given: Given) -> Evidence:
    settings, seed = source.reading.get("settings"), given.seed or 0
    stated = Source.from_path(_required(given.terms))
    agreed, sheet = load_terms(stated), Files.of_paths([given.audit], None) if given.audit else None
    opened = source.open()
    verdict = verdict_on(only_study(opened), agreed, sheet, seed)
    saved = Source.from_path(settings) if settings else None
    others = {
        "terms": [stated.digest()],
        "audit": sheet.digests if sheet else (),
        "settings": [saved.digest()] if saved else [],
    }
    options = {"terms": given.terms, "audit": given.audit, "settings": settings, **source.reading, "seed": seed}
    arguments = arguments_for(list(map(str, source.files)), options)
    return Evidence(
        verdict, opened.files.name, digests_of(opened, others), arguments, saved.text(None) if saved else None
    )


def _required(terms: Path | None) -> Path:
    if terms is None:
        raise InputError("Missing option --terms, the file that says what the delivery must meet.")
    return terms


def _write_rework(verdict: Verdict, path: Path) -> None:
    if verdict.verdict != "reject":
        note(f"The delivery is not rejected, so {path} was not written.")
        return
    rework = rework_for(verdict)
    write(table_bytes(rework.items, "rework", path), path)
    note(f"Wrote the rework list to {path}. {rework.advice}")


def _is_filled_in(path: Path) -> bool:
    with suppress(InputError):
        return path.is_file() and holds_answers(Files.of_paths([path], None))
    return False
