"""The one table that every format is read into."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from agreement.errors import InputError
from agreement.readers.answers import Answer, FreeText, Kind, Record, Regions, as_text
from agreement.readers.document import Document
from agreement.readers.options import ReadOptions
from agreement.readers.reasons import Unused

# An answer's key is its question or, in a grid, its question and the row of the grid.
Answers = Mapping[str, Answer] | Mapping[tuple[str, str], Answer] | Mapping[str | tuple[str, str], Answer]
CONTROL_TASK, PREDICTION = "control_task", "model_prediction"
MOST_QUESTIONS = 1000
_LONGEST_NAME = 15
_COLUMNS = ["part", "row", "item", "annotator", "time", "seconds", "left_out", "question", "answer", "gold"]


@dataclass
class Remarks:
    """What was done in reading. A warning is a guess or a loss that could change the result."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Export:
    """Collects the answers of all documents. A `part` is a document's place in `documents`.

    A format walks its records and adds what each holds. A plain table adds whole frames, with
    the columns part, row, item, annotator, question and answer, and any of the others.
    """

    def __init__(self, documents: Sequence[Document], options: ReadOptions) -> None:
        self.documents = documents
        self.options = options
        self.remarks = Remarks()
        self.part_of = {document: part for part, document in enumerate(documents)}
        self.formats: dict[int, str] = {}
        # For each plain table, the options with its guessed columns filled in.
        self.mappings: list[ReadOptions] = []
        # All the labels on offer, where a file lists them.
        self.labels: tuple[str, ...] | None = None
        self.kinds: dict[str, Kind] = {}
        # A table of spans has no row for a text that someone read and left unmarked.
        self.lists_only_marks = False
        # The gold is one of the answers, ticked as such.
        self.gold_is_an_answer = False
        # Part, row and reason, for rows that hold no answer. Row 0 stands for a whole document.
        self.unused: list[tuple[int, int, Unused]] = []
        self.answer_frames: list[pd.DataFrame] = []
        self.item_frames: list[pd.DataFrame] = []
        self.part = self.row = 0
        self._rows: list[tuple[Any, ...]] = []
        self._submissions: list[tuple[tuple[Any, ...], list[str]]] = []
        self._questions: dict[str, None] = {}
        self._items: dict[tuple[int, str], dict[str, str]] = {}

    @property
    def document(self) -> Document:
        return self.documents[self.part]

    def walk(self, documents: Iterable[Document], *spellings: str) -> Iterator[Record]:
        """Each record in turn, keeping the place for the ledger and for errors."""
        for document in documents:
            self.part, self.row = self.part_of[document], 0
            for self.row, record in document.rows(spellings):
                yield record

    def describe(self, item: object, fields: Mapping[str, object]) -> None:
        known = self._items.setdefault((self.part, _name(item)), {})
        for name, value in fields.items():
            if not known.get(name):
                # Spans count from the very start of a text, blank or not.
                text = as_text(value).rstrip()
                known[name] = text if len(text) > _LONGEST_NAME or name.lower() == "text" else text.lstrip()

    def add(
        self,
        item: object,
        annotator: object,
        answers: Answers,
        *,
        left_out: str = "",
        time: object = "",
        seconds: object = "",
        gold: Mapping[str, Answer] | None = None,
        partial: bool = False,
    ) -> None:
        """One submission. Unless it is `partial`, the questions that it lacks count as left blank."""
        item, about = _name(item), (as_text(annotator), as_text(time), as_text(seconds), left_out)
        asked = []
        for key, answer in answers.items():
            question, own_item = self._placed(key, item)
            asked.append(question)
            if question not in self._questions or type(answer) is not str:
                self._note_kind(question, answer)
            right = _cell(gold.get(question, "")) if gold else ""
            self._rows.append((self.part, self.row, own_item, *about, question, _cell(answer), right))
        if not partial and left_out != PREDICTION:
            self._submissions.append(((self.part, self.row, item, *about), asked))

    def skip(self, reason: Unused) -> None:
        self.unused.append((self.part, self.row, reason))

    def pass_over(self, documents: Iterable[Document], reason: Unused) -> None:
        self.unused += [(self.part_of[document], 0, reason) for document in documents]

    def _placed(self, key: str | tuple[str, str], item: str) -> tuple[str, str]:
        if not isinstance(key, tuple):
            return as_text(key), item
        question, line = map(as_text, key)
        if not self.options.pool_grids:
            return f"{question}: {line}", item
        own = f"{item}/{line}"
        self._items[self.part, own] = {
            **self._items.get((self.part, item), {}),
            **self._items.get((self.part, own), {}),
        }
        return question, own

    def _note_kind(self, question: str, answer: Answer) -> None:
        self._questions[question] = None
        if len(self._questions) > MOST_QUESTIONS:
            raise InputError(f"It has over {MOST_QUESTIONS:,} questions, the limit. Export fewer.")
        if isinstance(answer, Regions):
            if kind := answer.kind:
                self.kinds[question] = kind if self.kinds.get(question, kind) == kind else "regions"
        elif isinstance(answer, FreeText):
            self.kinds.setdefault(question, "free text")

    def close_format(self) -> None:
        """Ends one format's records. Marking nothing is an answer; choosing nothing is a blank."""
        empty = {name: "" if self.kinds.get(name, "free text") == "free text" else "[]" for name in self._questions}
        for submission, asked in self._submissions:
            if lacking := empty.keys() - asked:
                self._rows += [(*submission, name, empty[name], "") for name in empty if name in lacking]
            if not empty:
                self.unused.append((submission[0], submission[1], "not_annotated"))
        if self._rows:
            frame = pd.DataFrame(self._rows, columns=_COLUMNS).sort_values(["part", "row"], kind="stable")
            regions = frame["question"].map(empty) == "[]"
            # An empty list says nothing of its kind, so it takes the question's.
            frame.loc[frame["answer"].isin(["", "[]"]), "answer"] = regions.map({True: "[]", False: ""})
            self.answer_frames.append(frame)
        if self._items:
            places = pd.MultiIndex.from_tuples(self._items, names=["part", "item"])
            self.item_frames.append(pd.DataFrame(list(self._items.values()), index=places, dtype=str))
        self._rows, self._submissions, self._questions, self._items = [], [], {}, {}


def _name(item: object) -> str:
    return as_text(item).strip()


def _cell(answer: Answer) -> str:
    return as_text(json.dumps(answer, ensure_ascii=False) if isinstance(answer, Regions) else answer)
