"""The visitor's session: the loaded batch, and a new upload that is still being mapped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from agreement.acceptance.terms import holds_terms, load_terms
from agreement.core.errors import InputError
from agreement.core.machine import release_memory
from agreement.core.period import Period
from agreement.core.phrases import quote
from agreement.ingest.api import open_reading
from agreement.ingest.layouts.selection import Role
from agreement.ingest.options import LabelOptions, ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.plausibility import reason_to_doubt
from agreement.ingest.reading import Reading
from agreement.ingest.settings import load_settings
from agreement.ingest.sources.source import Source
from agreement.measures.bands import BandsName
from agreement.project import startup
from agreement.project.arrival import Arrival
from agreement.project.batch import Batch
from agreement.project.calibration import Calibration
from agreement.project.companion_tables import with_more_chosen
from agreement.project.contract import Contract
from agreement.project.database import StorageError
from agreement.project.deciding import DecisionQueue, Place
from agreement.project.guideline import Guideline
from agreement.project.project_reading import ProjectReading
from agreement.project.projects import Project
from agreement.project.saved_batches import DeletedError, SavedBatch
from agreement.project.saved_projects import SavedProject, saved_projects
from agreement.project.status import Status
from agreement.project.store import Store
from agreement.project.view import Selection
from agreement.review.disagreements import ItemQuery

if TYPE_CHECKING:
    from agreement.project.connected import ConnectedTable


@dataclass
class Session:
    store: Store
    batch: Batch | None = None
    # In place of a batch, a table that stays in its database.
    table: "ConnectedTable | None" = None
    # An upload that cannot be read yet. It replaces `batch` only once it can, so a bad file loses nothing.
    draft: Batch | None = None
    draft_terms: Source | None = None
    # Why a draft that can be read still waits for the visitor's word.
    doubt: str | None = None
    # The draft is the loaded batch with files added, replaced or removed, and so keeps its terms and decisions.
    draft_is_an_edit: bool = False
    # Files that were just replaced by others of their name.
    replaced: tuple[Source, ...] = ()
    refusal: str | None = None
    selection: Selection | None = None
    period: Period = field(default_factory=Period)
    # An export that waits for the click that adds it to the project.
    arrival: Arrival | None = None
    bands: BandsName = "landis-koch"
    # Set by a finding's link, for its page to pick up.
    wanted_items: ItemQuery | None = None
    wanted_annotator: str | None = None
    uploads: int = 0
    previews: bool = False
    # How the batch before was read. A new upload starts afresh, and is offered these.
    earlier_options: ReadOptions | None = None
    # The name and the terms of the last batch that had any. They too are only offered.
    earlier_terms: tuple[str, Source] | None = None
    contract: Contract = field(default_factory=Contract)
    # Said once, at the top of the next page; and said on every page while work is not being saved.
    notices: list[str] = field(default_factory=list)
    unsaved: str | None = None
    # Images to draw boxes on, by file name. They are not stored.
    images: dict[str, bytes] = field(default_factory=dict)
    # The saved batch that this one is being compared with.
    other: tuple[tuple[str, int], Batch] | None = None
    # Where the visitor is in the queue of decisions, by batch and question.
    places: dict[tuple[str, str], Place] = field(default_factory=dict)
    starts_on_projects: bool = False
    # How each project stood when the Projects page last looked.
    statuses: dict[SavedProject, Status] = field(default_factory=dict)
    # The tokens that this visitor has typed, by address. They are never stored.
    tokens: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def on_data_page(self) -> Batch | None:
        return self.draft or self.batch

    @property
    def loaded(self) -> "Batch | ConnectedTable | None":
        return self.batch or self.table

    @property
    def project(self) -> Project | None:
        """None while single files are loaded."""
        return self.store.project_of(self.batch)

    def decision_queue(self, question: str) -> DecisionQueue:
        assert self.batch
        saved = self.store.decisions(self.batch, question)
        key = (self.batch.id, question)
        queue = DecisionQueue(self.batch, question, saved, self.places.get(key), self.notices)
        self.places[key] = queue.place
        return queue

    def guideline(self, queue: DecisionQueue) -> Guideline:
        return Guideline(queue, self.store.calibration(queue.batch, queue.whole.name), self.project)

    def calibration(self, queue: DecisionQueue) -> Calibration:
        return Calibration(queue, self.store.calibration(queue.batch, queue.whole.name))

    def load(self, read: Callable[[], Reading], *, synthetic: bool = False, edits: bool = False) -> None:
        edits = edits and (self.draft is None or self.draft_is_an_edit)
        self.dismiss()
        self.draft_is_an_edit = edits
        self.uploads += 1
        if self.batch:  # results refer to one another, so earlier batches go only when cycles are collected
            release_memory()
        if self.batch and not self.batch.synthetic:
            self.earlier_options = self.batch.options
        try:
            batch = Batch(read(), synthetic)
            if self._is_another(batch):
                recalled = self.store.recalled(batch)
                if recalled is not batch:
                    self.notices.append("These files were loaded before, and are read with the settings they had then.")
                batch = recalled
            if self.batch and self._is_another(batch) and batch.is_readable():
                self.doubt = reason_to_doubt(batch.reading)
            self._offer(batch)
        except InputError as error:
            self.refusal, self.draft_terms = str(error), None

    def upload(
        self, sources: Sequence[Source], options: ReadOptions, *, synthetic: bool = False, add: bool = False
    ) -> None:
        """A settings file among the uploads applies to the others or, on its own, to what is loaded."""
        stored = [source for source in sources if is_toml(source)]
        data, current = [source for source in sources if source not in stored], self.on_data_page
        terms = list(filter(holds_terms, stored))
        saved = [source for source in stored if source not in terms]
        present, names = current.reading.files.sources if add and current else (), {source.name for source in data}
        replaced = tuple(source for source in present if source.name in names)

        def read() -> Reading:
            if terms and not data:
                self.use_terms(terms[0])
            elif terms:
                load_terms(terms[0])
                self.draft_terms = terms[0]
            chosen = load_settings(saved[0]) if saved else options
            if data and not (add and current):
                return Reading(Files.of_uploads(data, chosen.encoding), chosen)
            if current is None:
                raise InputError(f"{stored[0].name} holds no ratings. Upload it together with an export.")
            chosen = chosen if saved else current.options
            chosen = replace(chosen, encoding=chosen.encoding or options.encoding or current.options.encoding)
            if not data:
                return current.with_options(chosen).reading
            kept = [source for source in current.reading.files.sources if source not in replaced]
            files = Files.of_uploads([*kept, *data], chosen.encoding)
            return replace(current.reading, files=files, options=chosen)

        self.load(read, synthetic=synthetic or bool(not data and current and current.synthetic), edits=add or not data)
        self.replaced = () if self.refusal else tuple(source for source in replaced if source not in data)

    def use_files(self, sources: Sequence[Source]) -> None:
        """Reads these in place of the files on the Data page, in the same way."""
        if current := self.on_data_page:
            reading = current.reading
            self.load(lambda: replace(reading, files=Files.of_uploads(sources, reading.options.encoding)), edits=True)

    def confirm(self) -> None:
        """The visitor vouches for the draft."""
        self.doubt = None
        if self.draft:
            self._offer(self.draft)

    def resume(self, wanted: str | None = None) -> None:
        """Opens the project or batch whose id starts so, or else the one that was used last."""
        saved = sorted(self.store.everything(), key=lambda one: one.used, reverse=True)
        found = [one for one in saved if wanted and one.id.startswith(wanted)]
        if wanted and saved and not found:
            self.notices.append("This page's address is for data that is not in this workspace.")
        self.open(next(iter(found or saved), None))

    def open(self, saved: SavedBatch | SavedProject | None) -> None:
        self._take(lambda: self.store.open(saved))

    def connect(self, table: "ConnectedTable") -> None:
        self.open(None)
        self.table, self.uploads = table, self.uploads + 1

    def open_project(self, project: Project, known: ProjectReading | None = None) -> None:
        self._take(lambda: self.store.open_project(project, known))

    def _take(self, opened: Callable[[], tuple[Batch | None, Contract]]) -> None:
        self.dismiss()
        self.images, self.period, self.table = {}, Period(), None
        self._remember_terms()
        try:
            self.batch, self.contract = opened()
        except InputError as error:
            self.notices.append(str(error))

    def delete(self, saved: SavedBatch | SavedProject) -> None:
        try:
            self.store.batches.delete(saved.id)
        except InputError as error:
            self.notices.append(str(error))
            return
        self.other = None
        if self.batch and self.batch.id == saved.id:
            self.open(None)
        self.notices.append(f"{quote(saved.name)} is deleted.")

    def keep_in_step(self) -> None:
        try:
            self._correct_the_key()
            self.batch, self.contract, notice = self.store.in_step(self.batch, self.contract)
        except DeletedError as error:
            self.open(None)
            notice = str(error)
        except InputError as error:
            notice = f"The last change is not saved. {error}"
        if notice and notice not in self.notices:
            self.notices.append(notice)

    def _correct_the_key(self) -> None:
        """Mixed-in gold follows its decision."""
        batch, question = self.batch, self.selection and self.selection.question
        if (
            batch
            and question
            and "chosen" in batch.reading.companions
            and question in batch.questions
            and batch.can_read(question)
        ):
            outdated = self.calibration(self.decision_queue(question)).outdated_key
            if len(outdated):
                self.add_chosen(outdated)

    def use_terms(self, source: Source) -> None:
        load_terms(source)
        self.contract = replace(self.contract, terms_file=source)

    def attach(self, role: Role, source: Source | None) -> None:
        """Gives the loaded batch a table of gold labels, of texts or of chosen ratings, or takes it away."""
        if self.batch:
            companions = {name: files for name, files in self.batch.reading.companions.items() if name != role}
            companions |= {role: Files.of_uploads([source], self.batch.options.encoding)} if source else {}
            changed = replace(self.batch, reading=replace(self.batch.reading, companions=companions))
            if changed.problem:
                raise InputError(changed.problem)
            self.batch = changed

    def add_chosen(self, listed: pd.DataFrame) -> None:
        """Keeps these ratings out of the agreement figures, once they arrive."""
        if self.batch:
            self.attach("chosen", with_more_chosen(self.batch.reading.companions.get("chosen"), listed).sources[0])

    def dismiss(self) -> None:
        self.draft = self.draft_terms = self.refusal = self.doubt = self.arrival = None
        self.replaced = ()

    def amend(self, **changes: Any) -> None:
        """Change how the batch on the Data page is read."""
        self.refusal = None
        if (current := self.on_data_page) is None:
            self.table = self.table and self.table.with_options(replace(self.table.options, **changes))
            return
        changed = current.with_options(replace(current.options, **changes))
        # Settings for a question that the files lack are pointed out until the visitor next sets something.
        if not changed.problem and (stale := set(current.options.questions) & set(changed.reading.stale_settings)):
            own = {name: labels for name, labels in changed.options.questions.items() if name not in stale}
            changed = changed.with_options(replace(changed.options, questions=own))
        if self.draft:
            self._offer(changed)
        else:
            self.batch = changed

    def amend_labels(self, question: str, **changes: Any) -> None:
        if batch := self.on_data_page or self.table:
            current = batch.options.for_question(question)
            own = {name: getattr(current, name) for name in vars(LabelOptions())} | changes
            self.amend(questions={**batch.options.questions, question: LabelOptions(**own)})

    def _remember_terms(self) -> None:
        if self.batch and self.contract.terms_file:
            self.earlier_terms = self.batch.name, self.contract.terms_file

    def _is_another(self, batch: Batch) -> bool:
        return (
            self.batch is None
            or self.batch.reading.files.sources != batch.reading.files.sources
            or (
                self.batch.reading.files is not batch.reading.files
                and self.batch.options.encoding == batch.options.encoding
            )
        )

    def _offer(self, batch: Batch) -> None:
        if self.doubt or not batch.is_readable():
            self.draft = batch
            return
        if self._is_another(batch):
            self.images, self.period = {}, Period()
            self._remember_terms()
            try:
                self.contract = self.store.add(batch, self.contract, self.batch, edited=self.draft_is_an_edit)
            except StorageError as error:
                self.store, self.unsaved = Store(None), str(error)
                self.contract = self.store.add(batch, self.contract, self.batch, edited=self.draft_is_an_edit)
        self.contract = replace(self.contract, terms_file=self.draft_terms or self.contract.terms_file)
        self.batch, self.table, self.draft, self.draft_terms = batch, None, None, None


def is_toml(source: Source) -> bool:
    return source.name.lower().endswith(".toml") and "/" not in source.name


def new_session(wanted: str | None = None) -> Session:
    """With what the command asked to open, or else what the address does, or else what was used last."""
    try:
        fresh = Session(Store(startup.workspace()))
    except StorageError as error:
        fresh = Session(Store(None), unsaved=str(error))
    if start := startup.requested():
        fresh.open(None)
        fresh.load(lambda: open_reading(*start))
        if fresh.batch and fresh.store.path:
            startup.fulfil()
    elif requested := startup.requested_project():
        fresh.resume(requested[0])
        fresh.period = requested[1]
        startup.fulfil()
    else:
        fresh.resume(wanted)
    fresh.starts_on_projects = not start and bool(saved_projects(fresh.store.database))
    return fresh
