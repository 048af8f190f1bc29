"""A table in a database that a visitor has connected. Nothing of it is stored. This module needs Ibis."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from uuid import uuid4

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.study import Study
from agreement.ingest.options import ReadOptions
from agreement.measures.confusion import Confusion
from agreement.project.view import Found, Selection, View
from agreement.review.disagreements import ItemQuery
from agreement.warehouse.analysis import TableAnalysis
from agreement.warehouse.disputed import MOST_FETCHED
from agreement.warehouse.question import Question
from agreement.warehouse.reading import TableReading

_VIEWS_KEPT = 8


class TableView(TableAnalysis, View):
    def __init__(self, whole: Question, selection: Selection) -> None:
        present = [name for name in selection.annotators if name in whole.study.annotators]
        super().__init__(whole.during(selection.period).by(present), selection.interval)
        self._begin(whole.study, selection.period)

    @cached_property
    def sample(self) -> View:
        return self._view_of(self.question.sample)

    @property
    def searches_at_once(self) -> bool:
        return True

    def found(self, query: ItemQuery) -> Found:
        """The engine finds the items by their labels and annotator, and the search looks among those."""
        if query.among:  # a cause, which was found in the sample
            return replace(self.sample.found(query), remark=self.sample.study.provenance.sampled)
        wanted: list[tuple[str | None, str | None]] = [(label, None) for label in query.labels if not query.or_labels]
        wanted += [(None, query.annotator)] if query.annotator else []
        fetched = self.most_disputed(wanted, include_agreed=query.include_agreed)
        view = self._view_of(fetched)
        return self._of_those(view.found(query) if fetched.n_items else Found(view, fetched.ratings.item_codes))

    def in_cell(self, confusion: Confusion, row: str, column: str) -> Found:
        fetched = self.most_disputed([(row, confusion.first), (column, confusion.second)], include_agreed=True)
        view = self._view_of(fetched)
        if not fetched.n_items:
            return Found(view, fetched.ratings.item_codes)
        return self._of_those(view.in_cell(view.confusion_of(confusion.first, confusion.second), row, column))

    def _of_those(self, found: Found) -> Found:
        remark = f"There may be more: only the {MOST_FETCHED:,} most split were fetched from the database."
        return replace(found, remark=remark if found.view.study.n_items == MOST_FETCHED else "")

    def _view_of(self, part: Study) -> View:
        view = View(part, Selection(part.name, interval=self.options))
        view.whole, view.key = self.whole if part.kind is self.whole.kind else part, f"{self.key} part"
        return view


@dataclass(frozen=True, eq=False)
class ConnectedTable:
    """As a `Batch`, it is made anew by any change of its options."""

    reading: TableReading
    # Where it is, without any password.
    place: str
    upload_id: str = field(default_factory=lambda: uuid4().hex)
    _names: dict[str, tuple[list[str], list[str]]] = field(default_factory=dict)
    _views: dict[Selection, View] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.reading.source.name

    @property
    def options(self) -> ReadOptions:
        return self.reading.given

    def with_options(self, options: ReadOptions) -> "ConnectedTable":
        return replace(self, reading=replace(self.reading, given=options))

    @cached_property
    def problem(self) -> str | None:
        """Why its questions cannot be listed, if they cannot."""
        try:
            return None if self.reading.questions else str(self.reading.first_rows.nothing_to_measure())
        except InputError as error:
            return str(error)

    @property
    def questions(self) -> list[str]:
        return [] if self.problem else self.reading.questions

    def study(self, question: str) -> Study:
        return self.reading.study(question)

    def names(self, question: str) -> tuple[list[str], list[str]]:
        """Its labels and annotators. While a scale lacks its order there is no study, so they are the last known."""
        with suppress(InputError):
            study = self.study(question)
            self._names[question] = list(study.kind.class_labels), list(study.annotators)
        return self._names.get(question, ([], []))

    def view(self, selection: Selection) -> View:
        view = self._views.pop(selection, None) or self._new_view(selection)
        self._views[selection] = view
        if len(self._views) > _VIEWS_KEPT:
            del self._views[next(iter(self._views))]
        return view

    def _new_view(self, selection: Selection) -> View:
        if self.reading.is_small:
            return View(self.study(selection.question), selection)
        return TableView(self.reading.question(selection.question), selection)
