"""A file opened but not yet interpreted, so that a mapping can be changed without parsing it again."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from agreement.errors import InputError
from agreement.phrases import quote, quoted
from agreement.readers import cells, counts, label_studio
from agreement.readers.assemble import assemble
from agreement.readers.labels import spelling_key
from agreement.readers.options import ReadOptions
from agreement.readers.ratings import Ratings, Remarks
from agreement.readers.source import Source
from agreement.readers.spreadsheet import read_table
from agreement.readers.table import column_names, with_header, without_title
from agreement.study import Study

_JSON_START = re.compile(r'\s*(\[\s*([\[{\]]|$)|\{\s*["}])')


@dataclass(frozen=True, eq=False)
class Document:
    """Holds either a grid of `cells`, from its header down, or Label Studio `tasks`."""

    name: str
    cells: pd.DataFrame | None = None
    tasks: list[Any] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    remarks: Remarks = field(default_factory=Remarks)

    @classmethod
    def open(cls, source: Source | pd.DataFrame, options: ReadOptions) -> "Document":
        if isinstance(source, pd.DataFrame):
            if source.empty:
                raise InputError("The DataFrame is empty.")
            return cls("The DataFrame", cells.from_frame(source))
        remarks = Remarks()
        with _naming(source.name):
            if source.is_workbook:
                sheets = cells.from_workbook(source.data)
                sheet = cells.pick_sheet(sheets, options.sheet, remarks)
                grid = without_title(sheets[sheet], remarks)
                return cls(source.name, grid, sheets=tuple(sheets), sheet=sheet, remarks=remarks)
            text = source.text(options.encoding)
            if not text.strip():
                raise InputError("It is empty. Export it again.")
            if _JSON_START.match(text):
                return cls(source.name, tasks=_tasks(text))
            return cls(source.name, without_title(cells.from_text(text), remarks), remarks=remarks)

    @property
    def columns(self) -> list[str]:
        return [] if self.cells is None else column_names(self.cells)

    def preview(self, rows: int) -> pd.DataFrame:
        if self.cells is None:
            return pd.DataFrame()
        return self.cells.iloc[1 : rows + 1].set_axis(self.columns, axis=1)

    def ratings(self, options: ReadOptions) -> Ratings:
        remarks = deepcopy(self.remarks)
        names_columns = options.item or options.annotator or options.label or options.raters
        with _naming(self.name):
            if self.cells is None:
                if names_columns or options.layout:
                    raise InputError("A Label Studio export has no columns to map. Choose a question instead.")
                return label_studio.read_tasks(self.tasks, options, remarks)
            if options.layout == "table" or (
                not (options.layout or names_columns) and counts.looks_like_counts(self.cells)
            ):
                return counts.read_counts(self.cells, options, remarks)
            return read_table(with_header(self.cells, remarks), options, remarks)

    def study(self, ratings: Ratings, question: str, options: ReadOptions) -> Study:
        with _naming(self.name):
            return assemble(ratings, question, options)

    def questions(self, ratings: Ratings, wanted: str | None) -> list[str]:
        """All the questions, or the one asked for."""
        names = list(ratings.questions)
        if wanted is None:
            return names
        matching = [name for name in names if spelling_key(name) == spelling_key(wanted)]
        if not matching:
            raise InputError(f"{self.name}: There is no question {quote(wanted)}. There are: {quoted(names, 30)}.")
        return [wanted] if wanted in matching else matching[:1]


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _tasks(text: str) -> list[Any]:
    unknown = (
        "The only JSON that can be read is Label Studio's full export (JSON, not JSON-MIN). "
        "From other tools, save a table with columns for item, annotator and label."
    )
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise InputError(unknown) from error
        raise InputError(
            f"Its JSON breaks off or is damaged at line {error.lineno}, column {error.colno}. Export it again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError("Its JSON is nested too deeply, or holds a number too long, to be an export.") from error
    tasks = document if isinstance(document, list) else [document]
    if not label_studio.recognises(tasks):
        raise InputError(unknown if tasks else "It holds no tasks. Export it again.")
    return tasks
