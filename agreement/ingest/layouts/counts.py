"""A square table of counts: rows are the first annotator's labels, columns the second's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints
from agreement.core.errors import InputError
from agreement.core.phrases import count, quote, quoted
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts.frequencies import FrequencyList, frequency_list, rows_of_counts
from agreement.ingest.layouts.profile import Table
from agreement.ingest.layouts.proposal import Proposal
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.grid import column_names
from agreement.ingest.values import headers
from agreement.ingest.values.labels import as_numbers, is_number, label_key, whole_number

NAME, TITLE = "table", "a table of counts"
ROLES: tuple[str, ...] = ()
MOST_ITEMS = 5_000_000
_MOST_CLASSES = 1000
_ANNOTATORS = ("first annotator", "second annotator")
_MARGINS = frozenset({"total", "totals", "sum", "all", "grand total"})
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,' \xa0\u202f][0-9]{3})+")
_TOO_MANY_LABELS = f"The table of counts has over {_MOST_CLASSES:,} labels, the limit. Save it with a row per rating."
_NEEDS_COUNTS = (
    "The table needs counts of items. Proportions and percentages hide how many items there were, "
    "so no interval can be worked out from them: multiply by the number of items."
)


def propose(table: Table, options: ReadOptions) -> Iterator[Proposal]:
    if reason := "same labels on both sides" if options.layout else _sign_of_counts(_cells(table)):
        yield Proposal(replace(options, layout="table"), {reason: True})


def _cells(table: Table) -> pd.DataFrame:
    """Without the names that are made up for a table that has none."""
    document = table.document
    return document.cells.iloc[1:] if document.header == () else document.cells


def _sign_of_counts(cells: pd.DataFrame) -> str | None:
    if frequency_list(cells):
        return "column of counts"
    if len(cells) > _MOST_CLASSES + 2:  # it is then refused, and must not pass for ratings instead
        is_square = list(cells.iloc[1:_MOST_CLASSES, 0]) == list(cells.iloc[0, 1:_MOST_CLASSES])
        return "same labels on both sides" if is_square and len(cells.columns) > _MOST_CLASSES else None
    if min(cells.shape) < 2:
        return None
    if _is_bare(cells):
        return "square of numbers"
    if _has_only_a_header(cells):
        roles: tuple[headers.Role, ...] = ("item", "annotator", "label")
        names_a_role = any(headers.mentions(role, name) for role in roles for name in cells.iloc[0])
        return None if names_a_role or not cells.iloc[0].is_unique else "square of numbers"
    rows, columns, body = _parts(cells)
    row_keys, column_keys = set(map(label_key, rows)) - _MARGINS, set(map(label_key, columns)) - _MARGINS
    # Items 1, 2, 3 under annotators 1, 2 are ratings: numbered sides must match exactly.
    match = row_keys == column_keys or (row_keys & column_keys and not all(map(is_number, row_keys)))
    if not match or len(rows) != len(set(map(label_key, rows))) or np.isnan(_numbers(body)).mean() > 0.5:
        return None
    return "same labels on both sides"


def _is_bare(cells: pd.DataFrame) -> bool:
    """Numbers alone, with no labels around them."""
    if len(cells) != len(cells.columns):
        return False
    return all(is_number(cell.rstrip("% ")) for _, column in cells.items() for cell in column.unique())


def _has_only_a_header(cells: pd.DataFrame) -> bool:
    return len(cells) == len(cells.columns) + 1 and _is_bare(cells.iloc[1:])


def _parts(cells: pd.DataFrame) -> tuple[list[str], list[str], pd.DataFrame]:
    """The row labels, the column labels and the cells between them."""
    if _has_only_a_header(cells):
        return list(cells.iloc[0]), list(cells.iloc[0]), cells.iloc[1:]
    return list(cells.iloc[1:, 0]), list(cells.iloc[0, 1:]), cells.iloc[1:, 1:]


def _numbers(body: pd.DataFrame) -> Floats:
    codes, texts = pd.factorize(body.to_numpy().ravel())
    return as_numbers(pd.Index(list(map(_plain_number, texts)), dtype=str))[codes].reshape(body.shape)


def _plain_number(cell: str) -> str:
    if cell in ("", "-", "\N{EN DASH}"):
        return "0"
    return re.sub("[^0-9]", "", cell) if _GROUPED.fullmatch(cell) else cell.rstrip("% ")


def read(table: Table, mapping: ReadOptions, export: Export) -> None:
    if not table.is_alone:
        raise InputError("A table of counts has no items to match with other files. Load it on its own.")
    cells = _cells(table)
    if listed := frequency_list(cells):
        _read_list(cells, listed, export)
        return
    remarks = export.remarks
    if max(cells.shape) > _MOST_CLASSES + 2:
        raise InputError(_TOO_MANY_LABELS)
    if _is_bare(cells):
        rows = columns = default_labels(len(cells))
        body = cells
        remarks.warnings.append("A square of numbers with no header was read as a table of counts.")
    else:
        rows, columns, body = _parts(cells)
        if _has_only_a_header(cells) and export.options.layout is None:
            remarks.warnings.append(
                "A square of numbers was read as a table of counts. If they are ratings, set the layout."
            )
    if not min(body.shape):
        raise InputError("A table of counts has labels down the side and across the top.")
    counts = _counts_in(body, remarks)
    if (
        export.options.layout is None
        and not _is_bare(cells)
        and _has_margins(counts)
        and label_key(rows[-1]) not in _MARGINS
    ):
        remarks.warnings.append(
            f"The row {quote(rows[-1])} and the column {quote(columns[-1])} were left out as totals."
        )
        counts, rows, columns = counts[:-1, :-1], rows[:-1], columns[:-1]
    counts, rows = _without_margin(counts, rows, remarks, "row")
    counts, columns = _without_margin(counts.T, columns, remarks, "column")
    square, labels = _square(counts.T, rows, columns, remarks)
    if len(square) > 1 and any((square.sum(axis=axis) == 100).all() for axis in (0, 1)):
        remarks.warnings.append("Every row or column adds up to 100. If these are percentages, the results are wrong.")
    given = np.divmod(_one_for_each_item(square.ravel(), remarks), len(labels))
    _add_ratings(dict(zip(_ANNOTATORS, given, strict=True)), labels, export)


def _read_list(cells: pd.DataFrame, listed: FrequencyList, export: Export) -> None:
    names, rows = column_names(cells), rows_of_counts(cells)
    if len(rows) < len(cells) - 1:
        export.remarks.notes.append("The last row holds the total, and was left out.")
    row_of_item = _one_for_each_item(_counts_in(rows.iloc[:, [listed.counts]], export.remarks).ravel(), export.remarks)
    typed = rows.iloc[:, listed.raters]
    spellings = pd.Series(typed.to_numpy().ravel()).drop_duplicates()
    labels = spellings[~spellings.map(label_key).duplicated()].tolist()
    places = {label_key(label): place for place, label in enumerate(labels)}
    codes = typed.map(lambda label: places[label_key(label)]).to_numpy()[row_of_item]
    annotators = _ANNOTATORS if len(listed.raters) == 2 else [names[place] for place in listed.raters]
    _add_ratings(dict(zip(annotators, codes.T, strict=True)), labels, export)
    if listed.strata:
        strata = rows.iloc[row_of_item, listed.strata].set_axis([names[place] for place in listed.strata], axis=1)
        export.item_frames.append(pd.concat({export.part: strata.set_axis(_item_ids(len(strata)))}, names=["part"]))
        export.remarks.notes.append(f"The counts were added up over {quoted(strata.columns)}.")


def _counts_in(body: pd.DataFrame, remarks: Remarks) -> Floats:
    counts, texts = _numbers(body), pd.unique(body.to_numpy().ravel())
    if len(bad := np.argwhere(np.isnan(counts))):
        row, column = bad[0]
        raise InputError(f"Row {body.index[row]} holds {quote(str(body.iat[row, column]))} where a count should be.")
    if any("%" in text for text in texts):
        raise InputError(_NEEDS_COUNTS)
    if dotted := next((text for text in texts if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text)), None):
        raise InputError(
            f"The point in {quote(dotted)} could mark decimals or thousands. Write counts as plain digits."
        )
    if blanks := int(body.eq("").to_numpy().sum()):
        remarks.warnings.append(f"{count(blanks, 'empty cell')} read as a count of 0.")
    return counts


def default_labels(size: int) -> list[str]:
    return [f"class {number}" for number in range(1, size + 1)]


def _has_margins(counts: Floats) -> bool:
    """Totals in any language are told by their arithmetic."""
    return min(counts.shape) > 2 and all(np.allclose(side[-1], side[:-1].sum(axis=0)) for side in (counts, counts.T))


def _without_margin(counts: Floats, labels: list[str], remarks: Remarks, side: str) -> tuple[Floats, list[str]]:
    if label_key(labels[-1]) in _MARGINS and len(labels) > 1:
        if np.allclose(counts[-1], counts[:-1].sum(axis=0)):
            remarks.notes.append(f"The {side} {quote(labels[-1])} was left out, as it holds totals.")
            return counts[:-1], labels[:-1]
        remarks.warnings.append(
            f"The {side} {quote(labels[-1])} is not the sum of the others, so it was read as a label."
        )
    return counts, labels


def _square(counts: Floats, rows: list[str], columns: list[str], remarks: Remarks) -> tuple[Floats, list[str]]:
    """Columns are matched to rows by label, never by position."""
    for side in (rows, columns):
        _check_labels(side)
    row_keys, column_keys = list(map(label_key, rows)), list(map(label_key, columns))
    if not (set(row_keys) <= set(column_keys) or set(row_keys) >= set(column_keys)):
        raise InputError(
            f"A table of counts needs the same labels on both sides. Its rows are {quoted(rows)}, "
            f"and its columns {quoted(columns)}."
        )
    labels, keys = (rows, row_keys) if len(rows) >= len(columns) else (columns, column_keys)
    if len(rows) != len(columns):
        remarks.warnings.append("The table is not square. Labels missing from one side were given counts of 0.")
    square = np.zeros((len(keys), len(keys)))
    square[np.ix_([keys.index(key) for key in row_keys], [keys.index(key) for key in column_keys])] = counts
    return square, labels


def _check_labels(labels: Sequence[str]) -> None:
    if "" in labels or len(set(map(label_key, labels))) < len(labels):
        raise InputError(f"Each row and column needs a label of its own; these are {quoted(labels)}.")


def _one_for_each_item(counts: Floats, remarks: Remarks) -> Ints:
    """Each count's position, as many times as it counts."""
    if not np.isfinite(counts).all() or (counts < 0).any():
        raise InputError("Every cell of the table must be a count: a whole number, 0 or more.")
    if (counts % 1).any():
        raise InputError(_NEEDS_COUNTS)
    if not 0 < counts.sum() <= MOST_ITEMS:
        raise InputError(f"The counts must add up to between 1 and {MOST_ITEMS:,} items.")
    if counts.sum() == 100:
        remarks.notes.append("The table adds up to 100, and was read as 100 items. Percentages give wrong intervals.")
    return np.repeat(np.arange(counts.size), counts.astype(np.int64))


def _add_ratings(given: Mapping[str, Ints], labels: Sequence[str], export: Export) -> None:
    """`given` has each annotator's label for every item, as its position in `labels`."""
    if len(labels) > _MOST_CLASSES:
        raise InputError(_TOO_MANY_LABELS)
    names = pd.Index([whole_number(label) for label in labels], dtype=str)
    for annotator, codes in given.items():
        about = {"part": export.part, "row": 0, "item": _item_ids(len(codes)), "question": "label"}
        export.answer_frames.append(pd.DataFrame({**about, "annotator": annotator, "answer": names.take(codes)}))
    export.labels = tuple(filter(None, names))


def _item_ids(items: int) -> "pd.Index[str]":
    return pd.RangeIndex(1, items + 1, name="item").astype(str)
