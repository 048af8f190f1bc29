"""Delimited text, workbooks and DataFrames as grids of text cells."""

import csv
import io
import re
import statistics
import zipfile
from collections import Counter
from itertools import islice

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from agreement.errors import InputError
from agreement.phrases import count, quote, quoted
from agreement.readers.ratings import Remarks

MOST_UNPACKED_MEGABYTES = 4000
_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 120_000, 200
_EXTRA_CELLS_ADVICE = "A separator inside a cell needs quotes around the cell; saving from a spreadsheet adds them."


def from_text(text: str) -> pd.DataFrame:
    """The grid is indexed by row number, from 1, as a spreadsheet would show it."""
    if "\0" in text:
        raise InputError("It is not a text file, or it is damaged. Export it again as CSV, TSV, xlsx or JSON.")
    text = text.replace("\r\r\n", "\n")
    separators = _SEPARATORS
    if declared := re.match(r'"?sep=([^"\r\n])"?[^\r\n]*[\r\n]+', text, re.IGNORECASE):
        separators, text = declared[1], text[declared.end() :]
    samples = {separator: _sample(text, separator) for separator in separators}
    separator = max(separators, key=lambda candidate: _regularity(samples[candidate]))
    widths = [len(row) for row in samples[separator]]
    try:
        cells = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            names=range(max(widths, default=1) or 1),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise InputError(f"Row {line[1]} has more cells than the header. {_EXTRA_CELLS_ADVICE}") from error
        row = re.search(r"starting at row (\d+)", str(error))
        place = f" in row {int(row[1]) + 1}" if row else ""
        raise InputError(
            f"A quote opens{place} and never closes; the file may be cut short. Export it again."
        ) from error
    cells = _tidy(cells)
    _refuse_overflow(cells, widths)
    return cells


def _sample(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="")
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), _SAMPLE_ROWS))


def _regularity(rows: list[list[str]]) -> int:
    """How many rows a separator splits into one same number of cells."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _refuse_overflow(cells: pd.DataFrame, widths: list[int]) -> None:
    """A row that runs past the regular rows above it has had a cell split, which shifts the rest."""
    usual = statistics.mode([width for width in widths if width > 1] or [1])
    regular_from = widths.index(usual) + 1 if usual in widths else 1
    widest_above = max(widths[:regular_from], default=1)
    beyond = cells[[column for column in cells.columns if int(column) >= widest_above]].ne("").any(axis=1)
    if beyond.any():
        raise InputError(f"Row {beyond.idxmax()} has more cells than the header. {_EXTRA_CELLS_ADVICE}")


def from_workbook(data: bytes) -> dict[str, pd.DataFrame]:
    """The sheets that hold anything, by name."""
    try:
        if data.startswith(b"PK"):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > MOST_UNPACKED_MEGABYTES * 2**20:
                raise InputError(f"It unpacks to over the limit of {MOST_UNPACKED_MEGABYTES:,} MB. Save it as CSV.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        rows = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(
            "It is not a workbook that can be opened: it may be damaged, protected by a password, or a zip of "
            "other files. Save it again as xlsx or CSV."
        ) from error
    sheets = {name: _tidy(pd.DataFrame(cells, dtype=object).map(_cell_text)) for name, cells in rows.items()}
    return {name: cells for name, cells in sheets.items() if not cells.empty}


def pick_sheet(sheets: dict[str, pd.DataFrame], wanted: str | None, remarks: Remarks) -> str:
    if not sheets:
        raise InputError("The workbook is empty.")
    if wanted is not None and wanted not in sheets:
        raise InputError(f"There is no sheet {quote(wanted)} with anything on it. There are: {quoted(sheets, 12)}.")
    name = wanted or max(sheets, key=lambda candidate: sheets[candidate].ne("").to_numpy().sum())
    if others := [other for other in sheets if other != name]:
        (remarks.notes if wanted else remarks.warnings).append(
            f"Only the sheet {quote(name)} was read, leaving {count(len(others), 'sheet')}: {quoted(others)}."
        )
    return name


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame as a CSV of it would look: the header first, and the index where it means something."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    columns = {}
    for position, (name, values) in enumerate(frame.items()):
        codes, distinct = pd.factorize(values.map(str, na_action="ignore") if values.dtype == object else values)
        # The header is the last entry but one, and a missing value's code of -1 takes the last.
        texts = pd.Series([*map(_cell_text, distinct), _cell_text(name), ""], dtype=str)
        columns[position] = pd.concat([texts.iloc[-2:-1], texts.take(codes)], ignore_index=True)
    return _tidy(pd.DataFrame(columns))


def _cell_text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _tidy(cells: pd.DataFrame) -> pd.DataFrame:
    """Without surrounding spaces, empty rows or empty columns."""
    cells = pd.DataFrame({name: values.astype(str).fillna("").str.strip() for name, values in cells.items()})
    cells.index = pd.RangeIndex(1, len(cells) + 1)
    filled = cells.ne("")
    return cells.loc[filled.any(axis=1), filled.any(axis=0)]
