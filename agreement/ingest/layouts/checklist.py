"""A row for each item, annotator and category, with a yes or a no. The categories with a yes make a set of labels."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.kind import NOTHING
from agreement.core.phrases import count, quote
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts import roles
from agreement.ingest.layouts.applying import add_answers
from agreement.ingest.layouts.columns import id_columns, named_columns
from agreement.ingest.layouts.ids import ids_of
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Answers, Proposal
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values import headers
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.column_values import NO, YES
from agreement.ingest.values.labels import NUMBER_GAPS, spelling_key
from agreement.ingest.values.names import meaning_of

NAME, TITLE = "checklist", "a yes or no for each category"
ROLES: tuple[str, ...] = ("item", "annotator", "label", "category")
_CATEGORY_WORDS = frozenset({"emotion", "topic", "theme", "kategorie", "categoría", "catégorie", "categoria"})
_ITEMS_SAMPLED, _MOST_CATEGORIES, _MOST_COLUMNS = 200, 200, 12


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    is_asked = bool(options.layout or options.category)
    free = table.without(*named_columns(options, table.names))
    annotator = options.annotator or roles.annotator_column(table, free) or _column_of_people(table, free)
    if annotator is None or len(table.names) < 4:
        return
    flags = [name for name in free if name != annotator and table[name].values.are_flags]
    label = options.label or next(iter(headers.named_as("label", flags) or flags), None)
    if label is None or not (is_asked or (table[label].values.are_flags and set(flags) <= {label})):
        return
    free = [name for name in free if name not in (annotator, label)]
    item = options.item or roles.repeating_item_column(table, free)
    item = item or next((name for name in free if not _is_headed(name)), None)
    if item is None or item == ROW_NUMBER:
        return
    keys = [*id_columns(item, table.names), annotator]
    rows = table.frame[table[keys[0]].cells.isin(table[keys[0]].cells.head(_ITEMS_SAMPLED))]
    candidates = [name for name in free if name != item and (is_asked or _could_be_categories(table, name))]
    full = (name for name in candidates if _is_full(rows, keys, name))
    if category := options.category or next(full, None):
        reasons = {"full checklist": True, "category header": _is_headed(category)}
        reasons["plain id split"] = not (_is_headed(category) or headers.is_plain_id(item))
        remarks = Remarks([f"Each person's answer is the set of {quote(category)} with a yes in {quote(label)}."])
        mapping = replace(options, layout="checklist", item=item, annotator=annotator, label=label, category=category)
        yield Proposal(mapping, reasons, remarks)


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    label, category = str(mapping.label), str(mapping.category)
    ticks = _ticks(table[label].cells, label)
    people, categories = (table[str(name)].cells for name in (mapping.annotator, category))
    rows = pd.DataFrame({"item": ids_of(table.frame, str(mapping.item)), "annotator": people, "category": categories})
    if (again := rows.duplicated()).any():
        raise InputError(f"Row {again.idxmax()} repeats an item, annotator and {quote(category)}. Keep one of the two.")
    answer = rows.groupby(["item", "annotator"], sort=False).ngroup()
    first = answer[~answer.duplicated()]
    chosen = (categories + SET_SEPARATOR)[ticks == "yes"].groupby(answer).sum().str.removesuffix(SET_SEPARATOR)
    # Where blanks stand for no, a person who ticked nothing has still answered.
    uses_no = ticks.eq("no").any()
    is_answered = ticks.ne("").groupby(answer).transform("any")[first.index] | (not uses_no)
    labels = first.map(chosen).fillna(NOTHING).astype(str).where(is_answered, "")
    if gaps := int(is_answered.sum()) * categories.nunique() - int(ticks.ne("").sum()):
        export.remarks.warnings.append(f"{count(gaps, 'blank or missing answer')} to a category read as no.")
    export.unused += [(export.part, row, "further_category") for row in answer.index.difference(first.index)]
    add_answers(table, mapping, [Answers(category, labels)], export)


def _column_of_people(table: Table, names: list[str]) -> str | None:
    for name in names[:_MOST_COLUMNS]:
        if headers.mentions_people(name) or meaning_of(list(table[name].values.shares)) in ("annotators", "people"):
            return name
    return None


def _is_headed(name: str) -> bool:
    return headers.mentions("label", name) or not _CATEGORY_WORDS.isdisjoint(headers.words(name))


def _could_be_categories(table: Table, name: str) -> bool:
    """A column of questions, rounds, systems or sentences says something else."""
    if _is_headed(name):
        return True
    is_other = headers.mentions("question", name) or headers.mentions("item", name) or headers.is_a_system(name)
    return not (is_other or headers.is_about_the_rating(name)) and table[name].values.are_words


def _is_full(rows: pd.DataFrame, keys: list[str], name: str) -> bool:
    """Nearly everyone has a row for each category on each of their items."""
    categories = rows[name].nunique()
    if not 2 <= categories <= _MOST_CATEGORIES or rows.duplicated([*keys, name]).mean() > 0.02:
        return False
    return len(rows) >= 0.9 * categories * rows.groupby(keys).ngroups


def _ticks(cells: "pd.Series[str]", name: str) -> "pd.Series[str]":
    """Each cell as yes, no or blank."""
    meanings = dict.fromkeys(YES, "yes") | dict.fromkeys(NO, "no") | dict.fromkeys(("", *NUMBER_GAPS), "")
    ticks = cells.map({cell: meanings.get(spelling_key(cell)) for cell in cells.unique()})
    if ticks.isna().any():
        row = ticks.index[ticks.isna()][0]
        raise InputError(f"Row {row} has {quote(cells[row])} under {quote(name)}, where a yes or a no should be.")
    return ticks.astype(str)
