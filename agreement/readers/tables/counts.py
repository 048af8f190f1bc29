"""A square table of counts: rows are the first annotator's labels, columns the second's."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from agreement.arrays import Floats
from agreement.errors import InputError
from agreement.phrases import count, quote, quoted
from agreement.readers.export import Export, Remarks
from agreement.readers.labels import as_numbers, label_key, whole_number
from agreement.readers.tables import headers

MOST_ITEMS = 5_000_000
_MOST_CLASSES = 1000
_ANNOTATORS = ("first annotator", "second annotator")
_MARGINS = frozenset({"total", "totals", "sum", "all", "grand total"})
_FREQUENCIES = frozenset({"count", "counts", "n", "freq", "frequency", "items"})
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,' \xa0\u202f][0-9]{3})+")
_NEEDS_COUNTS = (
    "The table needs counts of items. Proportions and percentages hide how many items there were, "
    "so no interval can be worked out from them: multiply by the number of items."
)


def looks_like_counts(cells: pd.DataFrame) -> bool:
    if _is_frequency_list(cells):
        return True
    if not 2 <= len(cells) <= _MOST_CLASSES + 2 or len(cells.columns) < 2:
        return False
    if _is_bare(cells):
        return True
    if _has_only_a_header(cells):
        roles: tuple[headers.Role, ...] = ("item", "annotator", "label")
        return not any(headers.mentions(role, name) for role in roles for name in cells.iloc[0])
    rows, columns, body = _parts(cells)
    row_keys, column_keys = set(map(label_key, rows)), set(map(label_key, columns))
    if len(rows) != len(row_keys) or np.isnan(_numbers(body)).mean() > 0.5:
        return False
    # Items 1, 2, 3 under annotators 1, 2 are ratings: numbered sides must match exactly.
    numbered = not np.isnan(as_numbers(pd.Index(sorted(row_keys - _MARGINS), dtype=str))).any()
    return row_keys - _MARGINS == column_keys - _MARGINS or (not numbered and bool(row_keys & column_keys - _MARGINS))


def _is_frequency_list(cells: pd.DataFrame) -> bool:
    """Two annotators' labels, and the number of items that got that pair."""
    if len(cells.columns) != 3 or label_key(str(cells.iat[0, 2])) not in _FREQUENCIES or len(cells) < 2:
        return False
    first, second = (set(cells.iloc[1:, side].map(label_key)) for side in (0, 1))
    return bool(first & second) and not cells.iloc[1:, :2].duplicated().any()


def _crossed(cells: pd.DataFrame) -> pd.DataFrame:
    """A frequency list as a square table with its labels around it."""
    listed = {(label_key(one), label_key(other)): number for one, other, number in cells.iloc[1:].to_numpy()}
    labels = {label_key(label): label for label in cells.iloc[1:, :2].to_numpy().ravel()[::-1]}
    if len(labels) > _MOST_CLASSES or len(listed) < len(cells) - 1:
        raise InputError(f"A list of counts names each pair of labels once, with at most {_MOST_CLASSES:,} labels.")
    keys = list(labels)[::-1]
    rows = [[labels[one], *(listed.get((one, other), "0") for other in keys)] for one in keys]
    return pd.DataFrame([["", *map(labels.get, keys)], *rows], dtype=str)


def _is_bare(cells: pd.DataFrame) -> bool:
    """Numbers alone, with no labels around them."""
    numbers = as_numbers(pd.Index(cells.to_numpy().ravel(), dtype=str).str.rstrip("% "))
    return len(cells) == len(cells.columns) and not np.isnan(numbers).any()


def _has_only_a_header(cells: pd.DataFrame) -> bool:
    return len(cells) == len(cells.columns) + 1 and _is_bare(cells.iloc[1:])


def _parts(cells: pd.DataFrame) -> tuple[list[str], list[str], pd.DataFrame]:
    """The row labels, the column labels and the cells between them."""
    if _has_only_a_header(cells):
        return list(cells.iloc[0]), list(cells.iloc[0]), cells.iloc[1:]
    return list(cells.iloc[1:, 0]), list(cells.iloc[0, 1:]), cells.iloc[1:, 1:]


def _numbers(body: pd.DataFrame) -> Floats:
    texts = [_plain_number(cell) for cell in body.to_numpy().ravel()]
    return as_numbers(pd.Index(texts, dtype=str)).reshape(body.shape)


def _plain_number(cell: str) -> str:
    if cell in ("", "-", "\N{EN DASH}"):
        return "0"
    return re.sub("[^0-9]", "", cell) if _GROUPED.fullmatch(cell) else cell.rstrip("% ")


def read_counts(cells: pd.DataFrame, export: Export) -> None:
    remarks, cells = export.remarks, _crossed(cells) if _is_frequency_list(cells) else cells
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
    if not 0 < min(body.shape) <= max(body.shape) <= _MOST_CLASSES + 1:
        raise InputError(f"A table of counts has labels down the side and across the top, at most {_MOST_CLASSES:,}.")
    counts = _numbers(body)
    if len(bad := np.argwhere(np.isnan(counts))):
        row, column = bad[0]
        raise InputError(f"Row {body.index[row]} holds {quote(str(body.iat[row, column]))} where a count should be.")
    if any("%" in cell for cell in body.to_numpy().ravel()):
        raise InputError(_NEEDS_COUNTS)
    if dotted := next(
        (cell for cell in body.to_numpy().ravel() if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", cell)), None
    ):
        raise InputError(
            f"The point in {quote(dotted)} could mark decimals or thousands. Write counts as plain digits."
        )
    if blanks := int(body.eq("").to_numpy().sum()):
        remarks.warnings.append(f"{count(blanks, 'empty cell')} read as a count of 0.")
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
    _add_ratings(*_square(counts.T, rows, columns, remarks), export)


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


def _add_ratings(counts: Floats, labels: Sequence[str], export: Export) -> None:
    remarks = export.remarks
    if not np.isfinite(counts).all() or (counts < 0).any():
        raise InputError("Every cell of the table must be a count: a whole number, 0 or more.")
    if (counts % 1).any():
        raise InputError(_NEEDS_COUNTS)
    if not 0 < counts.sum() <= MOST_ITEMS:
        raise InputError(f"The counts must add up to between 1 and {MOST_ITEMS:,} items.")
    if len(counts) > 1 and any((counts.sum(axis=axis) == 100).all() for axis in (0, 1)):
        remarks.warnings.append("Every row or column adds up to 100. If these are percentages, the results are wrong.")
    elif counts.sum() == 100:
        remarks.notes.append("The table adds up to 100, and was read as 100 items. Percentages give wrong intervals.")
    cells = np.repeat(np.arange(counts.size), counts.astype(np.int64).ravel())
    names = pd.Index([whole_number(label) for label in labels], dtype=str)
    items = pd.RangeIndex(1, len(cells) + 1).astype(str)
    about = {"part": export.part, "row": 0, "item": items, "question": "label"}
    export.answer_frames += [
        pd.DataFrame({**about, "annotator": annotator, "answer": names.take(codes)})
        for annotator, codes in zip(_ANNOTATORS, np.divmod(cells, len(names)), strict=True)
    ]
    export.mappings.append(replace(export.options, layout="table"))
    export.labels = tuple(names)
