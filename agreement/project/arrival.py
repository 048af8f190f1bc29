"""An export that has been dropped on a project, and waits for the click that adds it."""

import sqlite3
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.ingest.options import MAPPING, ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source
from agreement.project import project_options
from agreement.project.batch import Batch
from agreement.project.contract import Contract
from agreement.project.earlier_terms import carry_over
from agreement.project.incoming import Incoming, incoming
from agreement.project.previews import Preview
from agreement.project.projects import Project
from agreement.project.saved_batches import read_setup, write_setup
from agreement.project.saved_calibration import copy_calibration
from agreement.project.setup import Setup


@dataclass(frozen=True, eq=False)
class Arrival:
    """`stated` is from a settings file that came along, and `given` is what the visitor has said of this export.

    `origin` is the batch that it is, if it was opened alone first. Its decisions come along.
    """

    project: Project
    sources: tuple[Source, ...]
    stated: ReadOptions | None = None
    given: dict[str, Any] = field(default_factory=dict)
    day: date | None = None
    vendor: str = ""
    needs_tidy_labels: bool = True
    origin: Batch | None = None

    @classmethod
    def of_batch(cls, project: Project, batch: Batch) -> "Arrival":
        """A new project is read as the batch is. An existing one tries its own columns, and gains the batch's edits."""
        if project.saved is None:
            return cls(project, batch.reading.files.sources, stated=batch.options, origin=batch)
        edits = {name: getattr(batch.options, name) for name in project_options.CUMULATIVE}
        plain = cls(project, batch.reading.files.sources, given=edits, vendor=usual_vendor(project), origin=batch)
        if type(plain.outcome) is not InputError:
            return plain
        own = {role: getattr(batch.reading.mapping, role) for role in (*MAPPING, "sheets", "encoding")}
        return replace(plain, given=edits | {role: value for role, value in own.items() if value is not None})

    @cached_property
    def outcome(self) -> Preview | InputError:
        """What adding it would do, or why it does not fit."""
        try:
            setup = self.project.setup()
            options = project_options.for_an_export(self.stated or setup.options, self.given)
            return self.project.preview(
                Reading(Files.of_uploads(self.sources, options.encoding), options),
                day=self.day,
                vendor=self.vendor,
                companions=self.origin.reading.companions if self.origin else {},
                is_remapped=project_options.names_columns(self.given),
                needs_tidy_labels=self.needs_tidy_labels,
            )
        except InputError as error:
            return error

    def commit(self) -> Preview:
        if isinstance(preview := self.outcome, InputError):
            raise preview
        is_new = self.project.saved is None

        def bring_along(sql: sqlite3.Connection) -> None:
            if self.origin:
                _copy_decisions(sql, self.origin, preview)
            if self.origin and is_new:
                _copy_terms(sql, self.origin.id, self.project.id)
            if self.origin and preview.new:
                _keep_verdict(sql, self.origin, self.project.id, preview.new)

        self.project.commit(preview, bring_along, synthetic=bool(self.origin and self.origin.synthetic))
        return preview


def _copy_decisions(sql: sqlite3.Connection, origin: Batch, preview: Preview) -> None:
    """Those that are in force, each with its history. An item that the project has decided keeps its own."""
    new = preview.new or _as_added(origin, preview)
    project, ids = preview.after.files.project_id, new.new_ids
    taken = set(sql.execute("SELECT question, item FROM decisions WHERE batch = ?", [project]))
    rows = sql.execute("SELECT number, question, item, keyed_by FROM decisions WHERE batch = ? ORDER BY 1", [origin.id])

    def place_of(question: str, item: str) -> tuple[str, str]:
        return new.new_questions.get(question, question), ids.get(item, item)

    copy_calibration(sql, origin.id, project, place_of)
    for number, question, item, keyed_by in rows.fetchall():
        place = place_of(question, item)
        if keyed_by in origin.reading.id_columns and place not in taken:
            sql.execute(
                """INSERT INTO decisions (batch, question, item, keyed_by, label, reason, time, decided_by, basis, rule)
                SELECT ?, ?, ?, ?, label, reason, time, decided_by, basis, rule FROM decisions WHERE number = ?""",
                [project, *place, preview.after.id_columns[0], number],
            )


def _as_added(origin: Batch, preview: Preview) -> Incoming:
    """A batch that the project already has, for the ids that its items were given there."""
    holdings, reading = preview.after.files.holdings, origin.reading
    export = next(one for one in holdings.exports if one.id == origin.id)
    options = replace(reading.options, join=Setup(export.facts.settings).options.join)
    return incoming(Reading(reading.files, options), export.date, "", holdings.conventions, is_remapped=False)


def _copy_terms(sql: sqlite3.Connection, batch: str, project: str) -> None:
    old, new = read_setup(sql, batch), read_setup(sql, project)
    write_setup(sql, project, new, replace(new, attachments={**old.attachments, **new.attachments}, seed=old.seed))


def _keep_verdict(sql: sqlite3.Connection, origin: Batch, project: str, new: Incoming) -> None:
    contract = Contract.of(read_setup(sql, origin.id))
    if new.new_ids:  # the audit's sample was drawn from other ids
        contract = replace(contract, sheet=None)
    (question,) = sql.execute("SELECT question FROM batches WHERE id = ?", [origin.id]).fetchone()
    carry_over(sql, project, new.export, contract, new.new_questions.get(question, ""))


def usual_vendor(project: Project) -> str:
    """The one that all its exports are from, if there is one."""
    vendors = {one.vendor for one in project.exports}
    return vendors.pop() if len(vendors) == 1 else ""
