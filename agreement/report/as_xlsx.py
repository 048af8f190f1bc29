"""Tables as a workbook in which text is always text."""

import io
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import pandas as pd

from agreement.core.errors import InputError

MOST_ROWS = 1_048_575
_LONGEST_CELL = 32_767
_WIDEST_COLUMN, _LABEL_COLUMN = 70, 24
_CHOICES = "choices"


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame], *, labels: Sequence[str] = ()) -> bytes:
    """With `labels`, the first sheet's label column offers them in a drop-down."""
    import xlsxwriter  # slow to import, and most commands write no workbook

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # A fixed date keeps the bytes the same for the same tables.
        book.set_properties({"created": datetime(2000, 1, 1)})
        pages = [_sheet(book, name, table) for name, table in sheets.items()]
        if labels:
            _sheet(book, _CHOICES, pd.DataFrame({_CHOICES: labels})).hide()
            _offer(pages[0], next(iter(sheets.values())), labels)
    return file.getvalue()


def _sheet(book: Any, name: str, table: pd.DataFrame) -> Any:
    if len(table) > MOST_ROWS:
        raise InputError(f"A sheet holds at most {MOST_ROWS:,} rows, and this has {len(table):,}. Use CSV.")
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    # In a cell of type text, a typed 007 or 1-2 stays as typed.
    text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
    whole, decimal = (book.add_format({"num_format": form, "valign": "top"}) for form in ("0", "0.000"))
    for column, (title, cells) in enumerate(table.items()):
        _write_text(sheet, 0, column, str(title), bold)
        numeric = pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells)
        for row, cell in enumerate(cells, 1):
            if pd.isna(cell):
                continue
            if numeric:
                sheet.write_number(row, column, cell, decimal if pd.api.types.is_float_dtype(cells) else whole)
            else:
                _write_text(sheet, row, column, str(cell), text)
        longest = 8 if numeric else max(map(len, map(str, cells.head(500))), default=0) or _LABEL_COLUMN
        sheet.set_column(column, column, min(max(longest, len(str(title))) + 2, _WIDEST_COLUMN))
    sheet.freeze_panes(1, 0)
    return sheet


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    # A spreadsheet counts an emoji as two characters.
    if len(text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        text = text.encode("utf-16-le")[: 2 * _LONGEST_CELL - 40].decode("utf-16-le", "ignore") + " [cut short]"
    if not text:
        sheet.write_blank(row, column, None, style)
    elif text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _offer(sheet: Any, table: pd.DataFrame, labels: Sequence[str]) -> None:
    column = list(table.columns).index("label")
    rule = {"validate": "list", "source": f"={_CHOICES}!$A$2:$A${len(labels) + 1}", "error_type": "warning"}
    sheet.data_validation(1, column, len(table), column, {**rule, "error_message": "This is not one of the labels."})
