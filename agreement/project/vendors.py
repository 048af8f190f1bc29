"""A project's vendors: their terms, and the judging of each delivery on its own."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from agreement.acceptance.evidence import Evidence
from agreement.acceptance.record import Record
from agreement.acceptance.terms import load_terms
from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.core.study import Study
from agreement.ingest.api import only_question
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.source import Source
from agreement.ingest.values.labels import spelling_key
from agreement.project import saved_deliveries
from agreement.project.batch import Batch
from agreement.project.contract import Contract
from agreement.project.database import StorageError
from agreement.project.delivery import Delivery
from agreement.project.exports import SavedExport
from agreement.project.project_options import kept_after
from agreement.project.project_reading import ProjectFiles, ProjectReading
from agreement.project.projects import Project
from agreement.project.redeliveries import Repeat, repeats_among
from agreement.project.saved_batches import DeletedError
from agreement.project.saved_deliveries import Grounds, SavedDelivery
from agreement.project.setup import COMPANIONS, Setup, companions_of

_SEED_DIGITS = 7


@dataclass(frozen=True, eq=False)
class DeliveryReading(ProjectReading):
    def study(self, question: str) -> Study:
        """The project's gold is for all its deliveries. Naming what this one lacks would tell the vendor of it."""
        return super().study(question).noting(unmatched_gold=())


class Vendors:
    """Each call reads the workspace afresh. Only the delivery that was last opened is held in memory."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._opened: tuple[object, Batch] | None = None
        self._repeats: dict[str, tuple[list[str], dict[str, Repeat]]] = {}

    def deliveries(self, vendor: str | None = None) -> list[Delivery]:
        """In order of time."""
        project = self.project
        with project.database.transaction(writes=False) as sql:
            if not (exports := [one for one in project.exports if one.vendor]):
                return []
            setup, saved = project.setup(), saved_deliveries.read_deliveries(sql, project.id)
            agreed = saved_deliveries.read_vendor_terms(sql, project.id)
        gold = setup.attachments.get("gold", ())
        today = {key: Grounds(terms, question, setup.settings, gold) for key, (terms, question) in agreed.items()}
        return [
            Delivery(one, saved.get(one.id, SavedDelivery()), today.get(spelling_key(one.vendor)))
            for one in exports
            if vendor is None or spelling_key(one.vendor) == spelling_key(vendor)
        ]

    def refreshed(self, delivery: Delivery) -> Delivery:
        if found := [one for one in self.deliveries(delivery.vendor) if one.id == delivery.id]:
            return found[0]
        raise DeletedError("delivery")

    def repeats(self, vendor: str) -> dict[str, Repeat]:
        exports = [one for one in self.project.exports if one.vendor == vendor]
        ids = [one.id for one in exports]
        if len(ids) < 2:
            return {}
        if vendor not in self._repeats or self._repeats[vendor][0] != ids:
            self._repeats[vendor] = ids, repeats_among(self.project.holdings(), exports)
        return self._repeats[vendor][1]

    # Judging

    def batch(self, delivery: Delivery) -> Batch:
        """The delivery alone, with the settings and the gold that it is judged by."""
        setup, grounds, saved = self.project.setup(), delivery.grounds, self.project.saved
        if grounds:
            setup = Setup(grounds.settings, {**setup.attachments, "gold": grounds.gold})
        key = (delivery.id, setup.settings, *(setup.attachments.get(role) or None for role in COMPANIONS))
        if self._opened is None or self._opened[0] != key:
            files = ProjectFiles.of(self.project.id, delivery.export.name, self.project.holdings().only([delivery.id]))
            reading = DeliveryReading(files, _as_read(setup.options, delivery.export), companions_of(setup))
            self._opened = key, Batch(reading, bool(saved and saved.synthetic))
        return self._opened[1]

    def question(self, delivery: Delivery) -> str:
        """The one that its terms are for."""
        reading, question = self.batch(delivery).reading, delivery.grounds and delivery.grounds.question
        if question and question not in reading.questions:
            raise InputError(
                f"The terms are for the question {quote(question)}, and {quote(delivery.export.name)} answers only "
                f"{quoted(reading.questions)}."
            )
        return question or only_question(reading)

    def contract(self, delivery: Delivery) -> Contract:
        terms_file = delivery.grounds.terms_file if delivery.grounds else None
        return Contract(terms_file, delivery.saved.sheet, self._seed(delivery))

    def judge(self, delivery: Delivery) -> Evidence:
        """The verdict is recorded. With an acceptance or a rejection, so is what it was judged by."""
        if delivery.grounds is None:
            raise InputError(f"{quote(delivery.vendor)} has no terms yet.")
        contract = self.contract(delivery)
        evidence = self.batch(delivery).evidence(self.question(delivery), contract)
        if delivery.record is None or (delivery.saved.grounds is None and delivery.record.verdict != "inconclusive"):
            with suppress(StorageError):  # a workspace that cannot be written can still be looked at
                self._record(delivery, contract.seed, Record.of(evidence.verdict))
        return evidence

    def judged(self, delivery: Delivery) -> Delivery:
        """With its record, if it can be judged. `judge` says why one cannot."""
        if delivery.record:
            return delivery
        with suppress(InputError):
            self.judge(delivery)
        return self.refreshed(delivery)

    def _record(self, delivery: Delivery, seed: int, record: Record) -> None:
        with self.project.database.transaction() as sql:
            # Another tab may have changed the audit or the terms while this was being judged.
            current = self.refreshed(delivery)
            if current.basis(self._seed(current)) != delivery.basis(seed):
                return
            saved_deliveries.write_seed(sql, self.project.id, delivery.id, seed)
            if current.record is None:
                saved_deliveries.write_verdict(sql, self.project.id, delivery.id, delivery.basis(seed), record)
            if record.verdict != "inconclusive":
                saved_deliveries.write_grounds(sql, self.project.id, delivery.id, delivery.grounds)

    def _seed(self, delivery: Delivery) -> int:
        """A redelivery gets a seed of its own, and so a fresh sample even if none of its labels has changed."""
        if delivery.saved.seed is not None:
            return delivery.saved.seed
        return int(delivery.id[:_SEED_DIGITS], 16) if delivery.id in self.repeats(delivery.vendor) else 0

    # Changing

    def use_terms(self, vendor: str, terms: Source, question: str = "") -> None:
        """They apply to each of its deliveries that has not yet been accepted or rejected."""
        load_terms(terms)
        self.project.require()
        with self.project.database.transaction() as sql:
            saved_deliveries.write_vendor_terms(sql, self.project.id, vendor, terms, question)

    def use_sheet(self, delivery: Delivery, sheet: Source | None) -> None:
        with self._changing(delivery) as sql:
            saved_deliveries.write_sheet(sql, self.project.id, delivery.id, sheet)

    def use_seed(self, delivery: Delivery, seed: int) -> None:
        with self.project.database.transaction() as sql:
            saved_deliveries.write_seed(sql, self.project.id, delivery.id, seed)

    def reopen(self, delivery: Delivery) -> None:
        """Has it judged by today's terms, gold and settings. Its earlier verdict stays on record."""
        with self._changing(delivery) as sql:
            saved_deliveries.write_grounds(sql, self.project.id, delivery.id, None)

    @contextmanager
    def _changing(self, delivery: Delivery) -> Iterator[sqlite3.Connection]:
        with self.project.database.transaction() as sql:
            saved_deliveries.write_seed(sql, self.project.id, delivery.id, self._seed(self.refreshed(delivery)))
            yield sql


def _as_read(options: ReadOptions, export: SavedExport) -> ReadOptions:
    """With the export's own mapping in place of the project's, so that its file can be judged again by these."""
    content = options.content if options.content in export.facts.columns else None
    return kept_after(Setup(export.facts.settings).options, replace(options, content=content))
