"""A project as it would be with one more export. Nothing is saved here."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, replace

from agreement.core.errors import InputError
from agreement.ingest.layouts.selection import Role
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.project import project_options
from agreement.project.addition import Addition, addition_of, duplicate
from agreement.project.companion_tables import extended_tables
from agreement.project.incoming import Incoming, incoming
from agreement.project.misfits import refuse_misfit
from agreement.project.project_reading import ProjectFiles, ProjectReading
from agreement.project.setup import Setup

_NO_LONGER_JUDGED_WHOLE = (
    "The project has been judged as a whole, and from now on only vendors' deliveries are. To keep an earlier export's "
    "verdict, give it its vendor on the Data page or with the command “project edit”."
)


@dataclass(frozen=True, eq=False)
class Preview:
    """An export that is ready to be added: what that would do, and the project as it would then be."""

    addition: Addition
    after: ProjectReading
    # The setup that it was worked out under, and what it adds. The latter is None if it adds nothing.
    setup: Setup
    new: Incoming | None


def preview_of(
    before: ProjectReading,
    setup: Setup,
    reading: Reading,
    *,
    day: datetime.date | None,
    vendor: str,
    companions: dict[Role, Files],
    is_remapped: bool,
    needs_tidy_labels: bool,
) -> Preview:
    holdings = before.files.holdings
    if known := next((one for one in holdings.exports if one.id == reading.files.fingerprint), None):
        after, notices = _with_settings(before, reading, companions, {})
        if after.options != before.options or companions:
            _ = after.outcome
        return Preview(_noting(duplicate(known, day, vendor), notices), after, setup, None)

    new = incoming(reading, day, vendor, holdings.conventions, is_remapped=is_remapped)
    after, notices = _with_settings(before, reading, companions, new.new_ids)
    after = replace(after, files=ProjectFiles.of(before.files.project_id, before.files.name, holdings.adding(new)))
    if vendor and "terms" in setup.attachments and {one.vendor for one in holdings.exports} == {""}:
        notices.append(_NO_LONGER_JUDGED_WHOLE)
    return Preview(_noting(_fitting(before, after, new, needs_tidy_labels), notices), after, setup, new)


def _with_settings(
    before: ProjectReading, reading: Reading, companions: dict[Role, Files], ids: Mapping[str, str]
) -> tuple[ProjectReading, list[str]]:
    """With the options and tables that came with the export, and what to tell of them."""
    tables, notices = extended_tables(before.companions, companions, ids)
    if before.files.holdings.exports:
        options = project_options.kept_after(before.options, reading.options)
        notices += project_options.changes_to(before.options, options)
    else:
        options = project_options.first_options(reading)
    return replace(before, options=options, companions=tables), notices


def _noting(addition: Addition, notices: list[str]) -> Addition:
    return replace(addition, notices=(*addition.notices, *notices))


def _fitting(before: ProjectReading, after: ProjectReading, new: Incoming, needs_tidy_labels: bool) -> Addition:
    try:
        refuse_misfit(before.files.holdings, new)
        return addition_of(before, after, new, needs_tidy_labels=needs_tidy_labels)
    except InputError as error:
        verdict = "does not fit the project" if before.files.holdings.exports else "cannot start a project"
        # Its type tells the dashboard which remedy to offer.
        raise type(error)(f"{new.export.name} {verdict}: {error}") from error
