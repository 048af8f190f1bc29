"""A table in a database, in place of files."""

from typing import TYPE_CHECKING, Annotated

import typer

from agreement.ingest.options import ReadKeywords
from agreement.ingest.sources.databases import Address, open_table

if TYPE_CHECKING:
    from agreement.warehouse.reading import TableReading

_PANEL = "A database, in place of files"
_URLS = "A DuckDB file, a folder of Parquet, postgresql://USER@HOST/DATABASE or pyspark://."
Url = Annotated[str | None, typer.Option(metavar="URL", help=_URLS, rich_help_panel=_PANEL)]
TableName = Annotated[
    str | None, typer.Option(metavar="NAME", help="A table or view with a row per rating.", rich_help_panel=_PANEL)
]


def open_reading(url: str, table: str | None, keywords: ReadKeywords) -> "TableReading":
    source = open_table(Address.of(url), table)
    from agreement.warehouse.reading import TableReading  # it needs Ibis, whose lack the line above explains

    return TableReading.of(source, keywords)
