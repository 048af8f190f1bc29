"""Which of the tables that were loaded hold ratings, and which are gold labels, texts or something else."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from agreement.core.errors import InputError, naming
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.values import headers
from agreement.ingest.values.labels import spelling_key

Role = Literal["gold", "text", "chosen"]


def chosen_sheets(documents: Sequence[Document], export: Export) -> list[Document]:
    """Of each workbook, the sheets asked for, or else the largest set that share a header."""
    wanted, titles = export.options.sheets, [one.sheet for one in documents if one.sheet]
    known = list(dict.fromkeys([*titles, *(one.only_sheet for one in documents if one.only_sheet)]))
    if known and (unknown := [name for name in wanted or () if name not in known]):
        raise InputError(f"There is no sheet {quoted(unknown)} with anything on it. There are: {quoted(known, 12)}.")
    if wanted and not known:
        export.remarks.warnings.append(f"The choice of sheets, {quoted(wanted)}, was not used: there is no workbook.")
    if titles and wanted == ():
        raise InputError("No sheet is chosen. Choose one or more.")
    left = []
    for file in dict.fromkeys(one.file for one in documents if one.sheet):
        sheets = [one for one in documents if one.file == file]
        groups = ([other for other in sheets if _share_a_header(one, other)] for one in sheets)
        kept = [one for one in sheets if one.sheet in wanted] if wanted else max(groups, key=_weight)
        left += [one for one in sheets if one not in kept and (wanted or not companion_role(one, sheets))]
    if left:
        export.pass_over(left, "sheet_not_chosen")
        names = quoted(str(one.sheet) for one in left)
        (export.remarks.notes if wanted else export.remarks.warnings).append(
            f"{count(len(left), 'sheet')} not read: {names}."
        )
    return [one for one in documents if one not in left]


def _share_a_header(one: Document, other: Document) -> bool:
    names = [set(sheet.cells.iloc[0].str.lower()) - {""} for sheet in (one, other)]
    same_shape = len(one.cells.columns) == len(other.cells.columns) and len(names[0] ^ names[1]) <= 2
    return len(names[0] & names[1]) >= 0.6 * len(names[0] | names[1]) or (same_shape and bool(names[0] & names[1]))


def _weight(sheets: list[Document]) -> int:
    return sum(int(sheet.cells.ne("").to_numpy().sum()) for sheet in sheets)


def without_verdicts(documents: Sequence[Document], export: Export) -> list[Document]:
    """A file or sheet called `final` only looks like another annotator."""
    verdicts = [
        one for one in documents if headers.is_only_a_verdict(one.path[-1]) and not companion_role(one, documents)
    ]
    if not verdicts or len(documents) - len(verdicts) < 2 or export.options.sheets or export.options.annotator_from:
        return list(documents)
    export.pass_over(verdicts, "not_an_annotator")
    export.remarks.warnings.append(
        f"Left out as a verdict, not one person's work: {quoted(one.name for one in verdicts)}."
    )
    return [one for one in documents if one not in verdicts]


def companion_role(document: Document, among: Sequence[Document]) -> Role | None:
    """Beside the ratings, a table named gold holds gold labels, and one of ids and texts holds the content."""

    def is_gold(one: Document) -> bool:
        return not {"gold", "truth"}.isdisjoint(headers.words(one.path[-1]))

    names = list(document.fields)
    if len(among) < 2 or headers.named_as("annotator", names):
        return None
    if is_gold(document) and not all(map(is_gold, among)):
        return "gold"
    texts = headers.named_as("text", names)
    is_lookup = len(names) == 2 and texts and headers.named_as("item", [name for name in names if name != texts[0]])
    return "text" if is_lookup else None


def companion(document: Document, role: Literal["gold", "text"]) -> "pd.Series[str]":
    """Its values by item id."""
    with naming(document.name):
        names = list(document.table.columns)
        # Our own final labels have a column for gold, which is mostly empty.
        stated = [name for name in headers.named_as(role, names) if document.table[name].ne("").any()]
        value = next(iter(stated or headers.named_as("label", names)), names[-1])
        others = [name for name in names if name != value]
        item = next(iter(headers.named_as("item", others)), others[0])
        rows = document.table.loc[document.table[value] != "", [item, value]]
        rows = rows[~pd.DataFrame({"item": rows[item], "value": rows[value].map(spelling_key)}).duplicated()]
        if len(twice := rows[rows.duplicated(item)]):
            raise InputError(
                f"Row {twice.index[0]} gives the item {quote(twice[item].iloc[0])} a second {role}. Keep one."
            )
        typed = document.as_typed(names.index(value)).str.rstrip() if role == "text" else rows[value]
        return typed[rows.index].set_axis(pd.Index(rows[item]))
