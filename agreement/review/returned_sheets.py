"""Reads reviewers' workbooks back, after a person and a spreadsheet program have been at them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from agreement.core.errors import InputError, naming
from agreement.core.kind import NOTHING
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.values.answers import label_set
from agreement.ingest.values.labels import as_number, is_number, respelled, spelling_key, whole_number
from agreement.review.assignments import TAKEN_BY, WORKBOOK_VERSION, RowCheck, column_key, short_digest
from agreement.review.basis import content_digests
from agreement.review.decisions import Decision, ids_as_in
from agreement.review.item_codes import items_coded

_COLUMNS = ["item", "label", "reason", "reviewer", "question", "check", "workbook_version"]
_MOST_ROWS_NAMED = 5


@dataclass(frozen=True)
class Returned:
    """An opinion for each usable row, and a sentence for each kind of row that was not."""

    opinions: list[Decision]
    notes: list[str]


class _UnusableError(Exception):
    """One row cannot be used. The message follows "3 rows"."""


def read_returned(files: Files, reading: Reading, question: str, batch_id: str, *, is_a_quiz: bool = False) -> Returned:
    """A file that cannot be trusted refuses the whole upload. A single bad row is passed over and named."""
    sheets = [one for one in files.documents if one.raw is not None and one.has("item", "label")]
    if lacking := {one.file for one in files.documents} - {one.file for one in sheets}:
        raise InputError(f"{min(lacking)}: It has no table with the columns item and label, as a workbook has.")
    opinions, notes = [], []
    for document in sheets:
        with naming(document.file):
            if document.has(TAKEN_BY) and not is_a_quiz:
                raise InputError("It is a quiz. Give it under Calibration, on the Guideline page.")
            if document.has("reviewer") and is_a_quiz:
                raise InputError("It is a reviewer's workbook. Give it under Reviewers, on the Decide page.")
            sheet = _Sheet(document, reading, question)
            opinions += sheet.opinions()
            notes += [f"{document.file}: {note}" for note in sheet.notes(batch_id)]
    given = defaultdict(list)
    for one in opinions:
        given[one.item, spelling_key(one.decided_by)].append(one)
    wavering = [own[0] for own in given.values() if len({one.label for one in own}) > 1]
    if wavering:
        named = listing((f"{quote(one.item)} by {one.decided_by}" for one in wavering), _MOST_ROWS_NAMED)
        notes.append(f"Passed over: {count(len(wavering), 'item')} to which one reviewer gave two labels: {named}.")
    steady = [own for own in given.values() if len({one.label for one in own}) == 1]
    if repeated := sum(len(own) - 1 for own in steady):
        notes.append(f"Counted once: {count(repeated, 'repeated row')}.")
    return Returned([own[0] for own in steady], notes)


class _Sheet:
    def __init__(self, document: Document, reading: Reading, question: str) -> None:
        self._study = study = reading.study(question)
        self._table = table = _table(document)
        if table.empty:
            raise InputError("It has a header and no rows. Ask for the file again.")
        if other := [name for name in table["question"].unique() if name and not _is_same(name, study.name)]:
            raise InputError(f"It is on the question {quote(other[0])}. Choose that one in the sidebar first.")
        self._checks = {row: check for row, cell in table["check"].items() if (check := RowCheck.parse(cell))}
        self._items = dict(self._matched())
        if not self._items:
            raise InputError("None of its items is in this batch. Open the batch that it was made from.")
        self._contents = content_digests(list(set(self._items.values())), study, reading.merged.content_columns)
        self._reviewers = _reviewers(table["reviewer"])
        self._passed_over: dict[str, list[str]] = defaultdict(list)
        self._meanings: dict[str, str | None] = {}

    def opinions(self) -> list[Decision]:
        found = []
        filled = self._table[self._table["label"] != ""]
        for row, cell, reason in zip(filled.index, filled["label"], filled["reason"], strict=True):
            try:
                item = self._item(row)
                label = self._label(cell, row)
            except _UnusableError as why:
                self._passed_over[str(why)].append(f"row {row} ({quote(cell)})")
                continue
            found.append(Decision(item=item, label=label, reason=reason, decided_by=self._reviewers[row]))
        return found

    def notes(self, batch_id: str) -> Iterator[str]:
        if blank := int(self._table["label"].eq("").sum()):
            yield f"Left undecided: {blank:,} of {count(len(self._table), 'row')}."
        for why, rows in self._passed_over.items():
            yield f"Passed over: {count(len(rows), 'row')} {why}: {listing(rows, _MOST_ROWS_NAMED)}."
        if any(check.batch != short_digest(batch_id) for check in self._checks.values()):
            yield "It was made from another batch, or before this one's files changed. Check that it belongs here."

    def _matched(self) -> Iterator[tuple[object, str]]:
        """Each row's item: by its check or, where that has been deleted, by its id."""
        study, cells = self._study, self._table["item"]
        coded = items_coded([check.item for check in self._checks.values()], study.items, study.name)
        unchecked = cells[~cells.index.isin(list(self._checks))]
        yield from ((row, item) for row, item in ids_as_in(study, unchecked).items() if item in study.items)
        for row, cell in cells.items():
            if row not in self._checks or (item := coded.get(self._checks[row].item)) is None:
                continue
            if cell in study.items and not _is_same(cell, item):
                raise InputError(
                    f"Row {row} has the item {quote(cell)} beside the check of {quote(item)}. Some columns were "
                    "probably sorted without the others, so no label can be trusted. Ask for the file again."
                )
            yield row, item

    def _item(self, row: object) -> str:
        if (item := self._items.get(row)) is None:
            raise _UnusableError("on items that this batch lacks")
        then = self._checks[row].content if row in self._checks else ""
        if then and self._contents[item] not in ("", then):
            raise _UnusableError("on items whose content has changed since the workbook was made")
        return item

    def _label(self, cell: str, row: object) -> str:
        kind = self._study.kind
        if not kind.answers_recur:
            return self._numbered_answer(cell, row)
        if cell not in self._meanings:
            self._meanings[cell] = self._meaning(cell)
        if label := self._meanings[cell]:
            return label
        wanted = f"among {quoted(kind.class_labels)}" if kind.has_classes else "a score"
        raise _UnusableError(f"whose label is not {wanted}")

    def _meaning(self, cell: str) -> str | None:
        kind = self._study.kind
        if kind.has_parts:
            return self._set(cell)
        if (label := self._known(cell)) or kind.has_classes or not is_number(cell):
            return label or self._grade_nobody_gave(cell)
        return f"{as_number(cell):.12g}"

    def _grade_nobody_gave(self, cell: str) -> str | None:
        """Such as 3 on a scale where only 1, 2, 4 and 5 were given."""
        values = self._study.kind.values
        fits = values and is_number(cell) and min(values) < as_number(cell) < max(values) and not as_number(cell) % 1
        return f"{as_number(cell):.12g}" if fits else None

    def _known(self, typed: str) -> str | None:
        """A workbook made before labels were renamed has the old names. A name that is still in use stands."""
        labels, renames = self._study.kind.class_labels, self._study.provenance.renames
        renamed = renames.get(respelled([typed], list(renames))[0], typed)
        return next((label for label in respelled([typed, renamed], labels) if label in labels), None)

    def _set(self, cell: str) -> str | None:
        # A label may itself hold a comma, so the bar is tried first.
        for separators in (r"\|", r"[|;\n]", r"[|;,\n]"):
            members = [self._known(one.strip()) for one in re.split(separators, cell) if one.strip()]
            if members and all(members):
                return label_set(filter(None, members))
        return NOTHING if spelling_key(cell).strip("()") == NOTHING.strip("()") else None

    def _numbered_answer(self, cell: str, row: object) -> str:
        offered = self._checks[row].answers if row in self._checks else ()
        numbered = {str(number): answer for number, answer in enumerate(offered, 1)}
        chosen = numbered.get(whole_number(cell.lower().removeprefix("answer").strip()))
        if chosen is None:
            raise _UnusableError("whose label is not the number of one of its answers")
        study = self._study
        (place,) = study.items.get_indexer(pd.Index([self._items[row]]))
        for answer in study.ratings.answers_to(int(place)):
            if short_digest(study.labels[answer]) == chosen:
                return study.labels[answer]
        raise _UnusableError("whose answer has changed since the workbook was made")


def _table(document: Document) -> pd.DataFrame:
    # Not `document.table`, which would take an item called Total for a summary row.
    cells = document.cells
    table = cells.iloc[1:].set_axis([column_key(name) for name in cells.iloc[0]], axis=1)
    table = table.rename(columns={TAKEN_BY: "reviewer"})
    if twice := [name for name in table.columns[table.columns.duplicated()] if name in ("item", "label")]:
        raise InputError(f"It has two columns called {twice[0]}. Delete or rename one.")
    table = table.loc[:, ~table.columns.duplicated()].reindex(columns=_COLUMNS, fill_value="")
    is_header = table["item"].str.lower().eq("item") & table["label"].str.lower().eq("label")
    table = table[~is_header & table[["item", "label", "check"]].ne("").any(axis=1)]
    # Dragging a cell down counts it up, so the lowest version stands.
    versions = [as_number(cell) for cell in table["workbook_version"].unique() if is_number(cell)]
    if min(versions, default=WORKBOOK_VERSION) != WORKBOOK_VERSION:
        raise InputError(f"Its workbook_version is not {WORKBOOK_VERSION}. If a newer Agreement made it, upgrade.")
    return table


def _reviewers(cells: "pd.Series[str]") -> dict[object, str]:
    """By row. A sheet with a single name is all that person's."""
    names = {spelling_key(name): name for name in cells.unique()[::-1] if name}
    if len(names) == 1:
        return dict.fromkeys(cells.index, names.popitem()[1])
    if cells.eq("").any():
        raise InputError(
            f"Row {cells.index[cells == ''][0]} names nobody. Put a name in the column reviewer, or {TAKEN_BY}."
        )
    return {row: names[spelling_key(name)] for row, name in cells.items()}


def _is_same(cell: str, written: str) -> bool:
    """Spreadsheets drop leading zeros and keep only fifteen digits."""
    if is_number(cell) and is_number(written):
        return math.isclose(as_number(cell), as_number(written), rel_tol=1e-14)
    return spelling_key(cell) == spelling_key(written)
