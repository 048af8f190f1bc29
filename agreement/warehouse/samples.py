"""The few rows that come back whole, and are read as any DataFrame is."""

from dataclasses import replace
from typing import Any

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.study import Study
from agreement.ingest.layouts.ids import ids_of
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.databases import SqlTable
from agreement.ingest.values.labels import respelled
from agreement.warehouse.census import only_single_labels
from agreement.warehouse.columns import in_range, text_of
from agreement.warehouse.rows import Rows, dealt, keeps_its_order

_LOTS = 2**30
# A sample that comes out this many times too large is of a few huge items.
_TOO_LARGE = 20


def fetched(source: SqlTable, table: Any, most: int) -> Files:
    cells = {name: _plain(table[name]) for name in table.columns if not table[name].type().is_binary()}
    frame = source.fetch(table.select(**cells).limit(most))
    if frame.empty:
        raise InputError(f"{source.name}: It has no rows, or they are on very few items.")
    if not keeps_its_order(source):  # then the same rows must still give the same figures
        frame = frame.iloc[pd.util.hash_pandas_object(frame.astype(str), index=False).argsort()].reset_index(drop=True)
    return Files(
        source.name, (replace(Document.of_frame(source.name, frame), is_shuffled=not keeps_its_order(source)),)
    )


def _plain(cells: Any) -> Any:
    if cells.type().is_timestamp() or cells.type().is_date():
        return in_range(cells)
    return cells.cast("string") if cells.type().is_interval() else cells


def random_items(rows: Rows, wanted: int) -> Files:
    """About `wanted` of the rows that count, with all the others of their items."""
    table, columns, usable = rows.table, rows.columns, rows.n_rows - sum(rows.codes.study.excluded.values())
    table = table.filter(columns.has_item(table), dealt(columns.item(table), _LOTS) < _LOTS * wanted // usable)
    if usable < rows.n_rows / 2:  # most rows still wait for their label
        table = table.filter(text_of(table[columns.label]).isin(list(rows.codes.labels)))
    files = fetched(rows.source, table, _TOO_LARGE * wanted)
    if len(files.documents[0].table) == _TOO_LARGE * wanted:
        raise InputError(f"{rows.source.name}: Its rows are on very few items. Check the item column.")
    return files


def study_in(sample: Reading, whole: Study) -> Study:
    """It also shows what only single rows can, such as sets of labels, which must not be added up as labels."""
    export, name = sample.merged.export, next(iter(sample.merged.by_question))
    if export.kinds.get(name) or (study := sample.study(name)).kind.has_parts:
        raise InputError(f"{sample.files.name}: {only_single_labels(whole.name)}")
    stored = ids_of(sample.files.documents[0].table, str(sample.options.item))
    is_reshaped = study.provenance.showings is not None or not study.items.isin(stored).all()
    if is_reshaped or not export.mappings or study.ratings.is_anonymous:
        raise InputError(
            f"{sample.files.name}: Its other columns change what a row means, which a database cannot apply. "
            "Name every column of the item, or export it as a file."
        )
    names = tuple(respelled(study.annotators, whole.annotators))
    return replace(study, name=whole.name, ratings=replace(study.ratings, annotators=names))


def content_column(sample: Reading) -> str | None:
    """Not one that is the same all through, such as the column that names the question."""
    cells = sample.files.documents[0].table
    return next((name for name in sample.merged.content_columns if cells[name].astype(str).nunique() > 1), None)
