"""Raven's selection tables: a file for each recording and person, with a row for each sound that was marked."""

import re
from collections.abc import Sequence

from agreement.core.errors import InputError
from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.recordings import Tier, Work, add_works
from agreement.ingest.values import headers
from agreement.ingest.values.answers import Record, Regions, as_text
from agreement.ingest.values.regions import segment

TITLE = "Raven selection tables"
_SELECTION, _START, _END, _FILE, _PATH = _USUAL = (
    "Selection",
    "Begin Time (s)",
    "End Time (s)",
    "Begin File",
    "Begin Path",
)
# Raven's own columns say where a selection is, or measure it in some unit.
_OWN_COLUMN = re.compile(r"(?i)selection|view|channel|(begin|end) .*|.*\((s|hz|db|u|bits|samples|frames)\b.*\)")
_NUMBER = re.compile(r"[-+0-9.,]*")
_ENDING = re.compile(r"(?i)\.Table\.[0-9]+\.selections$|\.selections$")


def recognises(document: Document) -> bool:
    """One that names its annotators or items was put together from several, and is a plain table."""
    names = list(document.fields)
    is_joined = headers.named_as("annotator", names) or headers.named_as("item", names)
    return document.raw is not None and document.has(_SELECTION, _START, _END) and not is_joined


def read(documents: Sequence[Document], export: Export) -> None:
    tables = {one: _selections(one, export) for one in documents}
    questions = _label_columns([row for rows in tables.values() for row in rows.values()])
    works = {}
    for document, rows in tables.items():
        export.part = export.part_of[document]
        # A table with no rows says that nothing was heard, whatever columns it has.
        asked = [name for name in questions if not rows or name.lower() in document.fields]
        tiers = [Tier(name, _marks(rows, name)) for name in (asked if questions else ["selections"])]
        name = _ENDING.sub("", document.path[-1])
        works[export.part] = Work(tiers, media=_media(rows), name=name, row=min(rows, default=1))
    add_works(works, export)
    export.remarks.notes.append("Selections are compared in time, and not by frequency or channel.")


def _selections(document: Document, export: Export) -> dict[int, Record]:
    """By row. A selection is listed again for each view, such as the waveform and the spectrogram."""
    if len(document.cells) < 2:
        return {}
    rows = dict(document.rows(_USUAL))
    export.unused += [(export.part_of[document], number, "further_span") for number in list(rows)[1:]]
    firsts: dict[tuple[str, ...], int] = {}
    for number, row in rows.items():
        firsts.setdefault((row[_SELECTION], row[_START], row[_END]), number)
    return {number: rows[number] for number in firsts.values()}


def _label_columns(rows: Sequence[Record]) -> list[str]:
    """People add these themselves, under any name."""
    added = [name for name in dict.fromkeys(name for row in rows for name in row) if not _OWN_COLUMN.fullmatch(name)]
    filled = [name for name in added if not headers.is_no_rating(name) and any(row.get(name) for row in rows)]
    worded = [name for name in filled if not all(_NUMBER.fullmatch(row.get(name, "")) for row in rows)]
    return [name for name in filled if name in worded or headers.mentions("label", name)]


def _marks(rows: dict[int, Record], column: str) -> Regions:
    return Regions(
        segment(as_text(row.get(column)), row[_START].replace(",", "."), row[_END].replace(",", "."))
        for row in rows.values()
    )


def _media(rows: dict[int, Record]) -> str:
    paths = (row.get(_FILE) or row.get(_PATH, "") for row in rows.values())
    names = sorted({re.sub(r"^.*[/\\]|\.\w+$", "", path) for path in paths} - {""})
    if len(names) > 1:
        raise InputError(f"It covers several recordings, {quoted(names, 3)}. Name the item and label columns.")
    return names[0] if names else ""
