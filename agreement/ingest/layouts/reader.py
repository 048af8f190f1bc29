"""Reads plain tables into the export."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pandas as pd

from agreement.core.errors import InputError, naming
from agreement.ingest.export.export import Export, Remarks
from agreement.ingest.layouts import counts, long, other_layouts, wide
from agreement.ingest.layouts.columns import Columns, match_names
from agreement.ingest.layouts.rows import add_table
from agreement.ingest.layouts.solo import SoloTables, has_one_label_each
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.document import Document
from agreement.ingest.values import headers
from agreement.ingest.values.labels import spelling_key


def read(documents: Sequence[Document], export: Export, *, beside_a_tool: bool) -> None:
    """Beside a tool's export, a table that holds no ratings is left out with a warning, and not refused."""
    options, tables = export.options, {}
    _refuse_columns_without_a_role(options)
    spellings: dict[str, str] = {}
    for document in documents:
        with _forgiving(document, export, beside_a_tool):
            if _is_counts(document, options):
                _read_counts(document, export, alone=len(documents) == 1 and not beside_a_tool)
                return
            # Files that spell a header differently still mean one column.
            names = [spellings.setdefault(spelling_key(name), name) for name in document.table.columns]
            tables[document] = (
                document.table.set_axis(names, axis=1) if len(set(names)) == len(names) else document.table
            )

    several = len(tables) > 1 or beside_a_tool or options.annotator_from in ("file", "folder")
    is_mapped = options.annotator or options.raters or options.layout == "wide"
    nameless = [
        document
        for document, table in tables.items()
        if not is_mapped and not long.annotator_column(table) and (several or has_one_label_each(table, options))
    ]
    solo = SoloTables([tables[one] for one in nameless], options) if nameless else None
    for document, table in tables.items():
        with _forgiving(document, export, beside_a_tool):
            own = match_names(options, list(table.columns))
            if solo and document in nameless and solo.fits(table):
                if beside_a_tool and not (own.label or headers.named_as("label", list(table.columns))):
                    raise InputError("It has no column of labels.")
                columns = solo.columns(table, own, export.remarks)
            else:
                columns = _guess(table, own, export.remarks)
            add_table(document, table, columns, export)


def _refuse_columns_without_a_role(options: ReadOptions) -> None:
    if options.layout == "wide" and (options.annotator or options.label):
        raise InputError("In the wide layout each annotator has a column. Name those with `raters` instead.")
    if options.layout == "table" and (options.item or options.annotator or options.label or options.raters):
        raise InputError("A table of counts has no item, annotator or label columns. Name none, or another layout.")


@contextmanager
def _forgiving(document: Document, export: Export, forgive: bool) -> Iterator[None]:
    export.part = export.part_of[document]
    try:
        with naming(document.name):
            yield
    except InputError as error:
        if not forgive:
            raise
        export.pass_over([document], "no_ratings_found")
        export.remarks.warnings.append(f"Left out: {error}")


def _is_counts(document: Document, options: ReadOptions) -> bool:
    guessing = not (options.maps_columns or options.item)
    return options.layout == "table" or (guessing and counts.looks_like_counts(document.cells))


def _read_counts(document: Document, export: Export, *, alone: bool) -> None:
    if not alone:
        raise InputError("A table of counts has no items to match with other files. Load it on its own.")
    counts.read_counts(document.cells, export)
    export.formats[export.part] = "a table of counts"


def _guess(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Columns:
    if options.layout == "wide" or options.raters:
        return wide.wide_columns(table, options, remarks)
    if not options.maps_columns:
        for layout in (other_layouts.name_and_label_pairs, other_layouts.row_per_annotator):
            if columns := layout(table, options, remarks):
                return columns
    if options.maps_columns or long.annotator_column(table):
        return long.long_columns(table, options, remarks)
    keys = long.keys_by_shape(table, options)
    is_long = keys and not wide.named_alike(table) and not wide.value_groups(table.drop(columns=list(keys)))
    return (long.long_columns if is_long else wide.wide_columns)(table, options, remarks)
