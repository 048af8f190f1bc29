"""What the Acceptance page judges: all that is loaded, or one vendor's delivery to a project."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from agreement.acceptance.evidence import Evidence, arguments_for
from agreement.ingest.clean.joining import BY_TEXT, NOT_JOINED
from agreement.ingest.sources.source import Source
from agreement.project.batch import Batch
from agreement.project.contract import Contract
from agreement.project.delivery import Delivery
from agreement.project.exports import SavedExport
from agreement.project.projects import Project
from agreement.project.scorecard import attempt_at
from agreement.project.session import Session
from agreement.project.vendors import Vendors

# So much of an export's id names it in a command or an address.
ID_LETTERS = 12


class Case(ABC):
    """`key` tells it from any other case."""

    key: str

    @property
    @abstractmethod
    def batch(self) -> Batch: ...

    @property
    @abstractmethod
    def question(self) -> str: ...

    @property
    @abstractmethod
    def contract(self) -> Contract: ...

    @abstractmethod
    def evidence(self) -> Evidence: ...

    @abstractmethod
    def use_sheet(self, sheet: Source | None) -> None: ...

    @abstractmethod
    def use_seed(self, seed: int) -> None: ...

    @abstractmethod
    def refresh(self) -> None:
        """Takes in what has been stored since. A click comes later than the page that it was made on."""

    @property
    @abstractmethod
    def needs_the_project(self) -> bool:
        """Whether the delivered files alone are not enough to judge it again."""

    def for_the_vendor(self) -> "Handover":
        batch, contract = self.batch, self.contract
        if self.needs_the_project:
            evidence = self.evidence()
            return Handover(batch, contract, lambda: evidence)
        if not contract.terms.gold and "gold" in batch.reading.companions:
            companions = batch.reading.companions.copy()
            del companions["gold"]
            batch = replace(batch, reading=replace(batch.reading, companions=companions))
        question = self.question
        return Handover(batch, contract, lambda: batch.evidence(question, contract))


@dataclass(frozen=True)
class Handover:
    """The evidence as the vendor gets it. It has the gold labels only if the verdict cannot be rerun without."""

    batch: Batch
    contract: Contract
    evidence: Callable[[], Evidence]

    def bundle(self, writers: Mapping[str, Callable[[Evidence], str]]) -> bytes:
        evidence = self.evidence()
        return self.contract.bundle(self.batch.reading, {ending: write(evidence) for ending, write in writers.items()})


class WholeCase(Case):
    """The loaded files, or a project that has no vendors."""

    def __init__(self, session: Session, batch: Batch, question: str) -> None:
        self._session, self._batch, self._question = session, batch, question
        self.key = f"{batch.id} {question}"

    @property
    def batch(self) -> Batch:
        return self._batch

    @property
    def question(self) -> str:
        return self._question

    @property
    def contract(self) -> Contract:
        return self._session.contract

    @property
    def needs_the_project(self) -> bool:
        exports = project.exports if (project := self._session.project) else ()
        return len(exports) > 1 or any(map(_has_new_ids, exports))

    def evidence(self) -> Evidence:
        evidence, project = self.batch.evidence(self.question, self.contract), self._session.project
        if project is None:
            return evidence
        question = self.question if len(self.batch.reading.questions) > 1 else None
        return _in_project(evidence, project, {"question": question})

    def refresh(self) -> None:
        self._session.keep_in_step()

    def use_sheet(self, sheet: Source | None) -> None:
        self._session.contract = replace(self.contract, sheet=sheet)

    def use_seed(self, seed: int) -> None:
        self._session.contract = replace(self.contract, seed=seed)


class DeliveryCase(Case):
    def __init__(self, vendors: Vendors, delivery: Delivery) -> None:
        self.vendors, self.delivery, self.key = vendors, delivery, delivery.id

    def refresh(self) -> None:
        self.delivery = self.vendors.refreshed(self.delivery)

    @property
    def batch(self) -> Batch:
        return self.vendors.batch(self.delivery)

    @property
    def question(self) -> str:
        return self.vendors.question(self.delivery)

    @property
    def contract(self) -> Contract:
        return self.vendors.contract(self.delivery)

    @property
    def needs_the_project(self) -> bool:
        return _has_new_ids(self.delivery.export)

    def evidence(self) -> Evidence:
        evidence = self.vendors.judge(self.delivery)
        self.refresh()
        history = attempt_at(self.vendors, self.delivery).cautions(evidence.verdict)
        evidence = replace(evidence, verdict=replace(evidence.verdict, history=history))
        return _in_project(evidence, self.vendors.project, {"delivery": self.delivery.id[:ID_LETTERS]})

    def use_sheet(self, sheet: Source | None) -> None:
        self.vendors.use_sheet(self.delivery, sheet)
        self.refresh()

    def use_seed(self, seed: int) -> None:
        self.vendors.use_seed(self.delivery, seed)
        self.refresh()


def _has_new_ids(export: SavedExport) -> bool:
    """A project names the items of an export that has no ids, and the audit's sample is drawn from those names."""
    return export.facts.joined_by in ((BY_TEXT,), (NOT_JOINED,))


def _in_project(evidence: Evidence, project: Project, options: Mapping[str, object]) -> Evidence:
    """With a command that names the project. One that is held only in memory has none, and keeps its files' names."""
    if project.database.path is None:
        return evidence
    where = {"project": project.name, "workspace": project.database.path}
    return replace(evidence, arguments=arguments_for([], {**where, **options}))
