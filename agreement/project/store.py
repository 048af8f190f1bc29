"""What a tab has loaded, kept in step with the workspace."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from agreement.ingest.clean.joining import NOT_JOINED
from agreement.ingest.options import MAPPING, ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.settings import settings_text
from agreement.project.batch import Batch
from agreement.project.contract import Contract
from agreement.project.database import Database, StorageError
from agreement.project.label_audits import SavedLabelAudit
from agreement.project.project_reading import ProjectReading
from agreement.project.projects import Project
from agreement.project.saved_batches import NO_BATCH, Batches, DeletedError, SavedBatch
from agreement.project.saved_calibration import SavedCalibration
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.saved_projects import SavedProject, saved_projects
from agreement.project.setup import COMPANIONS, Setup, companions_of, merged

_KEPT_IN_MEMORY = 3


class Store:
    """Without a path, nothing is stored, and the last few batches are held for this visit only."""

    def __init__(self, path: Path | None) -> None:
        self.path, self.database = path, Database(path)
        self.batches = Batches(self.database)
        # The project that was opened last, which keeps its ratings at hand.
        self._project: Project | None = None
        self._opened: SavedProject | None = None
        # The tab's setup when it was last in step, from which its changes are told.
        self._base = Setup()

    def decisions(self, batch: Batch, question: str) -> SavedDecisions:
        return SavedDecisions(self.database, batch.id, question)

    def calibration(self, batch: Batch, question: str) -> SavedCalibration:
        return SavedCalibration(self.database, batch.id, question)

    def label_audit(self, batch: Batch, question: str) -> SavedLabelAudit:
        return SavedLabelAudit(self.database, batch.id, question)

    def saved(self, batch_id: str) -> SavedBatch | None:
        return next((one for one in self.batches.listed() if one.id == batch_id), None)

    def everything(self) -> list[SavedBatch | SavedProject]:
        return [*saved_projects(self.database), *self.batches.listed()]

    def project_of(self, batch: Batch | None) -> Project | None:
        return self._project if batch and self._project and batch.id == self._project.id else None

    def recalled(self, batch: Batch) -> Batch:
        """Files that were loaded before get their settings back, under any that are given now."""
        if not self.saved(batch.id):
            return batch
        both, _ = merged(Setup(), _setup_of(batch, Contract()), self.batches.setup(batch.id))
        return self._as_first_read(_set_up(batch, both))

    def add(self, batch: Batch, contract: Contract, before: Batch | None, *, edited: bool = False) -> Contract:
        """With `edited`, the batch is `before` with some files added, replaced or removed.

        It takes the terms in hand only if they were written for it: before any batch, or for the one it comes from.
        """
        own = Contract.of(self.batches.setup(batch.id)) if self.saved(batch.id) else Contract()
        origin = _growth(before, batch, edited)
        inherited = contract.terms_file if before is None or origin else None
        contract = replace(own, terms_file=own.terms_file or inherited)
        self._base = self.batches.add(
            batch.reading.files,
            _setup_of(batch, contract),
            synthetic=batch.synthetic,
            grown_from=origin,
        )
        self._as_first_read(batch)
        if self.path is None:
            for old in sorted(self.batches.listed(), key=lambda one: one.used)[:-_KEPT_IN_MEMORY]:
                if not old.decisions:
                    self.batches.delete(old.id)
        return contract

    def read(self, saved: SavedBatch) -> tuple[Batch, Setup]:
        setup = self.batches.setup(saved.id)
        files = Files.of_sources(self.batches.sources(saved.id), setup.options.encoding)
        return self._as_first_read(_set_up(Batch(Reading(files, setup.options), saved.synthetic), setup)), setup

    def _as_first_read(self, batch: Batch) -> Batch:
        """A later release may guess a table's layout otherwise, and must not change a saved batch's figures so."""
        if self.project_of(batch) or batch.problem:
            return batch
        chosen, guessed = _mapping_text(batch.options), _mapping_text(batch.reading.mapping)
        if (first := self.batches.first_guess(batch.id, chosen, guessed)) == guessed:
            return batch
        mapping = Setup(first).options
        as_before = batch.with_options(replace(batch.options, **{role: getattr(mapping, role) for role in MAPPING}))
        return as_before if as_before.is_readable() else batch

    def open(self, saved: SavedBatch | SavedProject | None) -> tuple[Batch | None, Contract]:
        if isinstance(saved, SavedProject):
            return self.open_project(Project(self.database, saved.name))
        batch, self._base = self.read(saved) if saved else (None, self.batches.setup(NO_BATCH))
        self._project = None
        if saved:
            self.batches.mark_used(saved.id)
        return batch, Contract.of(self._base)

    def open_project(self, project: Project, known: ProjectReading | None = None) -> tuple[Batch, Contract]:
        """`known` is the project as it was just worked out, which saves doing so again."""
        with self.database.transaction(writes=False):
            reading, setup, saved = project.reading(), project.setup(), project.saved
        assert saved
        if (
            known
            and known.files.holdings.exports == reading.files.holdings.exports
            and known.options == reading.options
        ):
            reading = known
        self._project, self._base, self._opened = project, setup, saved
        with suppress(StorageError):  # a workspace that cannot be written can still be looked at
            self.batches.mark_used(project.id)
        return Batch(reading, saved.synthetic), Contract.of(setup)

    def in_step(self, batch: Batch | None, contract: Contract) -> tuple[Batch | None, Contract, str | None]:
        """Saves this tab's changes and takes in those of others, saying so."""
        if (project := self.project_of(batch)) and project.saved is None:
            raise DeletedError("project")
        batch, contract, notice = self._setup_in_step(batch, contract)
        if project and (now := project.saved) and (then := self._opened):
            if now.edition != then.edition:
                notice = "The project's exports were changed elsewhere, and it is shown as it is now."
            if (now.edition, now.name, now.target) != (then.edition, then.name, then.target):
                batch, contract = self.open_project(project)
        return batch, contract, notice

    def _setup_in_step(self, batch: Batch | None, contract: Contract) -> tuple[Batch | None, Contract, str | None]:
        own = _setup_of(batch, contract)
        has_new_settings = own.settings != self._base.settings
        self._base, clash = self.batches.reconciled(batch.id if batch else NO_BATCH, self._base, own)
        if batch and has_new_settings:
            self._as_first_read(batch)
        if self._base == own:
            return batch, contract, None
        batch, contract = batch and _set_up(batch, self._base), Contract.of(self._base)
        # The same settings can be written in another order.
        self._base = replace(_setup_of(batch, contract), revision=self._base.revision)
        if clash:
            return batch, contract, "Another tab changed the same setting first, and its choice stands."
        return (
            batch,
            contract,
            None if self._base == own else "Settings or terms changed in another tab apply here now.",
        )


def _mapping_text(options: ReadOptions) -> str:
    return settings_text(ReadOptions(**{role: getattr(options, role) for role in (*MAPPING, "sheets", "encoding")}))


def _growth(before: Batch | None, batch: Batch, edited: bool) -> tuple[str, str] | None:
    if before is None or isinstance(before.reading, ProjectReading) or before.problem:
        return None
    if not (edited or set(before.reading.files.digests) < set(batch.reading.files.digests)):
        return None
    # Files that are not joined put their names before their ids.
    was_apart, is_apart = (one.reading.merged.joined_by == (NOT_JOINED,) for one in (before, batch))
    return before.id, (f"{before.reading.files.documents[0].name}: " if is_apart and not was_apart else "")


def _setup_of(batch: Batch | None, contract: Contract) -> Setup:
    files = {"terms": contract.terms_file, "sheet": contract.sheet}
    attachments = {role: one.sources for role, one in batch.reading.companions.items()} if batch else {}
    return Setup(
        settings_text(batch.options) if batch else "",
        {
            **{str(role): one for role, one in attachments.items()},
            **{role: (one,) for role, one in files.items() if one},
        },
        contract.seed,
    )


def _set_up(batch: Batch, setup: Setup) -> Batch:
    options = setup.options
    sources = {role: setup.attachments[role] for role in COMPANIONS if role in setup.attachments}
    if options == batch.options and sources == {role: one.sources for role, one in batch.reading.companions.items()}:
        return batch
    batch = batch.with_options(options)
    return replace(batch, reading=replace(batch.reading, companions=companions_of(setup)))
