"""What `accept` and `sample` judge in a project, and by what: that which is stored, under the options given."""

from dataclasses import dataclass, replace
from pathlib import Path

from agreement.acceptance.evidence import Evidence, arguments_for
from agreement.acceptance.sample import audit_plan
from agreement.cli.inputs import Input
from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.core.study import Study
from agreement.ingest.api import companions_in, only_question, stated_options
from agreement.ingest.sources.source import Source
from agreement.project import project_options
from agreement.project.batch import Batch
from agreement.project.cases import ID_LETTERS, DeliveryCase
from agreement.project.contract import Contract
from agreement.project.delivery import Delivery
from agreement.project.export_names import export_meant_by
from agreement.project.projects import Project
from agreement.project.saved_batches import Batches
from agreement.project.scorecard import attempt_at
from agreement.project.vendors import Vendors


@dataclass(frozen=True)
class Given:
    """The options that stand in for what is stored."""

    terms: Path | None
    audit: Path | None
    seed: int | None

    def over(self, stored: Contract) -> Contract:
        contract = replace(stored, terms_file=Source.from_path(self.terms)) if self.terms else stored
        # An audit that was drawn for another plan says nothing under this one.
        kept = stored.sheet if contract.terms.audit == stored.terms.audit else None
        sheet = Source.from_path(self.audit) if self.audit else kept
        return replace(contract, sheet=sheet, seed=stored.seed if self.seed is None else self.seed)


class Subject:
    """A vendor's delivery or, in a project without vendors, all of the project."""

    def __init__(self, project: Project, source: Input, given: Given, vendor: str | None, named: str | None) -> None:
        project.require()
        self._project, self._source, self._given, self._vendors = project, source, given, Vendors(project)
        self.delivery = _chosen(self._vendors, source, vendor, named)
        if self.delivery:
            stored, self._batch = self._vendors.contract(self.delivery), self._delivered(self.delivery)
        else:
            stored, self._batch = Contract.of(project.setup()), _whole(project, source)
        # The stored audit is of the whole project, and not of a period.
        self.contract = given.over(replace(stored, sheet=None) if source.period and not self.delivery else stored)
        if self.contract.terms_file is None:
            owner = f"The vendor {quote(self.delivery.vendor)}" if self.delivery else "The project"
            raise InputError(f"{owner} has no terms. Give them with --terms, or set them on the Acceptance page.")

    @property
    def study(self) -> Study:
        """A period is judged as the whole delivery, and says so in a note."""
        if self.delivery and "question" not in self._source.reading:
            return self._batch.study(self._vendors.question(self.delivery))
        study = self._batch.study(only_question(self._batch.reading))
        return study.noting(filters=(), notes=(*study.filters, *study.notes))

    def evidence(self) -> Evidence:
        source, study, delivery = self._source, self.study, self.delivery
        if delivery and not source.reading and self._given == Given(None, None, None):
            return DeliveryCase(self._vendors, delivery).evidence()
        if self._given.audit:
            audit_plan(study, self.contract.terms)
        evidence = self.contract.evidence(self._batch.reading, study)
        where = source.project_options
        if delivery:
            where = {**where, "from": None, "to": None, "delivery": delivery.id[:ID_LETTERS]}
            history = attempt_at(self._vendors, delivery).cautions(evidence.verdict)
            evidence = replace(evidence, verdict=replace(evidence.verdict, history=history))
        return replace(evidence, arguments=arguments_for([], {**where, **vars(self._given), **source.reading}))

    def saved(self) -> "Subject":
        """Keeps the terms, the sheet and the seed that were given, if they fit. Gives the subject as it then is."""
        source, delivery = self._source, self.delivery
        if set(source.reading) - {"question"} or (source.period and not delivery):
            raise InputError("--save keeps terms and audits, and no period or reading options. Leave those out.")
        question = self.evidence().verdict.study.name
        if delivery:
            self._save_with(delivery, question if len(self._batch.reading.questions) > 1 else "")
        else:
            self._save_with_the_project()
        stored = replace(source, reading={}) if delivery else source
        return Subject(self._project, stored, Given(None, None, None), None, delivery.id if delivery else None)

    def _save_with(self, delivery: Delivery, question: str) -> None:
        given, contract, vendors = self._given, self.contract, self._vendors
        if given.audit and delivery.saved.grounds and contract.terms != delivery.saved.grounds.terms:
            raise InputError("This delivery keeps the terms of its verdict, so an audit under others cannot be saved.")
        with self._project.database.transaction():
            if given.terms and contract.terms_file:
                vendors.use_terms(delivery.vendor, contract.terms_file, question)
            if given.audit:
                vendors.use_sheet(delivery, contract.sheet)
            if given.seed is not None:
                vendors.use_seed(delivery, given.seed)

    def _save_with_the_project(self) -> None:
        before, contract = self._project.setup(), self.contract
        files = {"terms": contract.terms_file, "sheet": contract.sheet}
        attachments = {**before.attachments, **{role: (one,) for role, one in files.items() if one}}
        after = replace(before, attachments=attachments, seed=contract.seed)
        Batches(self._project.database).reconciled(self._project.id, before, after)

    def _delivered(self, delivery: Delivery) -> Batch:
        batch, keywords = self._vendors.batch(delivery), self._source.reading
        if not keywords:
            return batch
        stated, given = stated_options(keywords)
        options = project_options.for_measuring(stated or batch.options, given)
        companions = batch.reading.companions | companions_in(keywords, options.encoding)
        return replace(batch, reading=replace(batch.reading, options=options, companions=companions))


def _whole(project: Project, source: Input) -> Batch:
    saved = project.saved
    return Batch(source.open(), bool(saved and saved.synthetic))


def _chosen(vendors: Vendors, source: Input, vendor: str | None, named: str | None) -> Delivery | None:
    """The latest that fits all that was said."""
    everything, project = vendors.deliveries(), quote(vendors.project.name)
    if not everything and (vendor is not None or named is not None):
        raise InputError(f"The project {project} has no deliveries. Add an export with --vendor to make it one.")
    if not everything:
        return None
    if not (deliveries := vendors.deliveries(vendor)):
        known = quoted(dict.fromkeys(one.vendor for one in everything), 12)
        raise InputError(f"The project {project} has no vendor {quote(str(vendor))}. It has {known}.")
    start, end = source.period.start, source.period.end
    deliveries = [
        one for one in deliveries if (start or one.export.date) <= one.export.date <= (end or one.export.date)
    ]
    if not deliveries:
        raise InputError(f"No delivery is dated {source.period}.")
    if named is None:
        return deliveries[-1]
    export = export_meant_by(named, [one.export for one in deliveries])
    return next(one for one in deliveries if one.id == export.id)
