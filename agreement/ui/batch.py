"""What one visitor has loaded, and the results worked out from it so far."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from uuid import uuid4

from agreement.errors import InputError
from agreement.measures.intervals import IntervalOptions
from agreement.readers.document import Document
from agreement.readers.options import ReadOptions
from agreement.readers.ratings import Ratings
from agreement.readers.source import Source
from agreement.report.colours import label_colours
from agreement.review.analysis import Analysis
from agreement.review.findings import Finding, findings_of
from agreement.study import Study

_VIEWS_KEPT = 4
_SYNTHETIC = "This is a synthetic example: its texts, annotators and labels were generated."


@dataclass(frozen=True)
class Selection:
    """What the sidebar has chosen."""

    question: str
    annotators: tuple[str, ...] = ()
    metadata: tuple[tuple[str, tuple[str, ...]], ...] = ()
    interval: IntervalOptions = field(default_factory=IntervalOptions)


class View(Analysis):
    """The filtered study. Colours come from the whole one, so that a filter never repaints a label."""

    def __init__(self, whole: Study, selection: Selection) -> None:
        part = whole.select(annotators=selection.annotators, metadata=dict(selection.metadata))
        super().__init__(part, selection.interval)
        self.colours = label_colours(whole.in_classes)
        # Widgets whose choices depend on the data are keyed by this, and start afresh with it.
        self.key = uuid4().hex

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return findings_of(self)


@dataclass(frozen=True, eq=False)
class Batch:
    """Results live on the batch, and every upload or new mapping makes a new one, so none can go stale."""

    source: Source
    document: Document
    options: ReadOptions
    synthetic: bool = False
    # The scale and order given to single questions, in place of those in `options`.
    scales: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    upload_id: str = field(default_factory=lambda: uuid4().hex)
    _studies: dict[str, Study] = field(default_factory=dict, init=False)
    _labels: dict[str, tuple[str, ...]] = field(default_factory=dict, init=False)
    _views: dict[Selection, View] = field(default_factory=dict, init=False)

    @classmethod
    def open(cls, source: Source, options: ReadOptions, *, synthetic: bool = False) -> "Batch":
        return cls(source, Document.open(source, options), options, synthetic)

    @cached_property
    def ratings(self) -> Ratings:
        return self.document.ratings(self.options)

    @property
    def questions(self) -> list[str]:
        """The question named in the options comes first."""
        return list(
            dict.fromkeys([*self.document.questions(self.ratings, self.options.question), *self.ratings.questions])
        )

    @cached_property
    def problem(self) -> str | None:
        """Why the columns cannot be mapped, if they cannot."""
        try:
            _ = self.questions
        except InputError as error:
            return str(error)
        return None

    def is_readable(self) -> bool:
        for question in [] if self.problem else self.questions:
            with suppress(InputError):
                return bool(self.study(question))
        return False

    def options_for(self, question: str) -> ReadOptions:
        return replace(self.options, **self.scales.get(question, {}))

    def study(self, question: str) -> Study:
        if question not in self._studies:
            study = self.document.study(self.ratings, question, self.options_for(question))
            self._studies[question] = replace(study, notes=(_SYNTHETIC, *study.notes)) if self.synthetic else study
        return self._studies[question]

    def labels(self, question: str) -> tuple[str, ...]:
        """The labels in the file, which are needed to put them in order."""
        options = replace(self.options, scale="nominal", order=None)
        if question not in self._labels:
            self._labels[question] = self.document.study(self.ratings, question, options).labels
        return self._labels[question]

    def view(self, selection: Selection) -> View:
        view = self._views.pop(selection, None) or View(self.study(selection.question), selection)
        self._views[selection] = view
        if len(self._views) > _VIEWS_KEPT:
            del self._views[next(iter(self._views))]
        return view
