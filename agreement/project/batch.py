"""What one visitor has loaded."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from uuid import uuid4

import pandas as pd

from agreement.acceptance.evidence import Evidence
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.study import Study
from agreement.ingest.clean.assemble import assemble
from agreement.ingest.clean.counting import count_answers
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.reading import Reading
from agreement.ingest.tools import format_of
from agreement.measures.bands import BandsName
from agreement.project.contract import Contract
from agreement.project.project_reading import ProjectReading
from agreement.project.view import Selection, View
from agreement.review.summary import question_table

_VIEWS_KEPT = 4
_MOST_TABLES_SHOWN = 200
_SYNTHETIC = "This is a synthetic example: its texts, annotators and labels were generated."


@dataclass(frozen=True, eq=False)
class Batch:
    """Results live on the batch, and every upload or new mapping makes a new one, so none can go stale."""

    reading: Reading
    synthetic: bool = False
    upload_id: str = field(default_factory=lambda: uuid4().hex)
    _views: dict[Selection, View] = field(default_factory=dict, init=False)
    _labels: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False)
    _evidence: dict[tuple[str, Contract], Evidence] = field(default_factory=dict, init=False)
    _summaries: dict[object, pd.DataFrame] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.reading.files.name

    @property
    def id(self) -> str:
        return self.reading.files.fingerprint

    @property
    def options(self) -> ReadOptions:
        return self.reading.options

    def with_options(self, options: ReadOptions) -> "Batch":
        return replace(self, reading=replace(self.reading.in_encoding(options.encoding), options=options))

    @cached_property
    def problem(self) -> str | None:
        """Why the files cannot be read into answers, if they cannot."""
        try:
            _ = self.reading.questions
        except InputError as error:
            return str(error)
        return None

    @property
    def questions(self) -> list[str]:
        """The question named in the options comes first."""
        return [] if self.problem else sorted(self.reading.questions, key=lambda name: name != self.reading.named)

    @cached_property
    def tables(self) -> list[Document]:
        """The chosen documents that can be seen as rows and columns."""
        documents, sheets, found = self.reading.files.documents, self.options.sheets, []
        if isinstance(self.reading, ProjectReading):  # a project keeps ratings, not files
            return []
        if not self.problem:
            export = self.reading.merged.export
            documents = tuple(export.documents[part] for part in sorted(export.formats))
        elif self.options.header_row is not None:
            documents = tuple(replace(one, header=self.options.header_rows) for one in documents)
        for document in documents[:_MOST_TABLES_SHOWN]:
            chosen = not (sheets and document.sheet) or document.sheet in (sheets or ())
            if chosen and (document.raw is not None or not format_of(document)):
                with suppress(InputError):
                    _ = document.table
                    found.append(document)
        return found

    def can_read(self, question: str) -> bool:
        with suppress(InputError):
            return bool(self.study(question))
        return False

    def is_readable(self) -> bool:
        return any(map(self.can_read, self.questions))

    def study(self, question: str) -> Study:
        study = self.reading.study(question)
        return study.noting(notes=(_SYNTHETIC, *study.notes)) if self.synthetic else study

    def labels(self, question: str, *, edited: bool) -> tuple[str, ...]:
        """The labels in the files, before or after renaming, and whatever scale is declared."""
        current = self.options.for_question(question)
        options = replace(current, scale=None, order=None)
        options = options if edited else replace(options, rename_labels=None, drop_labels=None, depth=None)
        if (key := f"{edited} {question}") not in self._labels:
            self._labels[key] = ()
            with suppress(InputError):
                same = options == current
                study = (
                    self.study(question) if same else assemble(count_answers(self.reading.merged, question, options))
                )
                self._labels[key] = study.kind.class_labels
        return self._labels[key]

    def view(self, selection: Selection) -> View:
        view = self._views.pop(selection, None) or View(self.study(selection.question), selection)
        self._views[selection] = view
        if len(self._views) > _VIEWS_KEPT:
            del self._views[next(iter(self._views))]
        return view

    def evidence(self, question: str, contract: Contract) -> Evidence:
        if (key := (question, contract)) not in self._evidence:
            self._evidence.clear()
            self._evidence[key] = contract.evidence(self.reading, self.study(question))
        return self._evidence[key]

    def all_questions(self, selection: Selection, bands: BandsName) -> pd.DataFrame:
        """Each question's headline under the same filters."""
        if (key := (replace(selection, question=""), bands)) not in self._summaries:
            views = []
            for question in self.reading.questions:
                with suppress(InputError):  # picking that question shows why
                    views.append(View(self.study(question), selection))
            self._summaries.clear()
            self._summaries[key] = question_table(views, bands)
        return self._summaries[key]
