"""The ids by which a project knows an export's items."""

import re

import pandas as pd

from agreement.core.phrases import count, quote
from agreement.ingest.clean.joining import BY_TEXT, NOT_JOINED
from agreement.ingest.layouts import raters_in_rows
from agreement.ingest.options import ROW_NUMBER
from agreement.ingest.reading import Reading
from agreement.project.refusals import OtherItemsError

_PADDED_NUMBER = r"^0*([0-9]+)(?:\.0)?$"


def ids_in_project(
    reading: Reading, known: "pd.Index[str]", notices: list[str]
) -> tuple["pd.Series[str] | None", tuple[str, ...]]:
    """By the export's own ids, or None if they serve as they are; and what the items are told apart by.

    A row's number means nothing in the next export, so an item without an id goes by its content.
    """
    merged, options = reading.merged, reading.options
    ids = merged.fields.index.to_series().astype(str)
    if tuple(options.join or ()) == (NOT_JOINED,):
        return ids + f" ({reading.files.fingerprint[:8]})", (NOT_JOINED,)
    if options.item or options.join or ROW_NUMBER not in reading.id_columns or BY_TEXT in merged.joined_by:
        return _spelled_as_known(ids, known, notices), merged.joined_by
    if all(one.layout == raters_in_rows.NAME and one.annotator for one in merged.export.mappings):
        return None, merged.joined_by  # its items are its columns, which have names
    if merged.content is None or merged.content.str.strip().eq("").any():
        raise OtherItemsError(
            f"{reading.files.name}: Its items have no ids or texts, by which a project tells what it already has. "
            f"Add an id column. If every export holds only new items, set `join` to {NOT_JOINED}."
        )
    texts = merged.content.str.normalize("NFC").str.replace(r"\s+", " ", regex=True).str.strip()
    copy = texts.groupby(texts.to_numpy()).cumcount()
    return texts.where(copy == 0, texts + " (" + (copy + 1).astype(str) + ")"), (BY_TEXT,)


def by_plain_id(ids: "pd.Series[str]", reading: Reading) -> dict[str, str]:
    """Items that are kept apart have their file's name before the id, which a table of gold or decisions lacks."""
    if reading.merged.joined_by != (NOT_JOINED,):
        return {}
    prefixes = "|".join(re.escape(f"{document.name}: ") for document in reading.merged.export.documents)
    plain = ids.set_axis(ids.index.str.replace(re.compile(f"^(?:{prefixes})"), "", regex=True))
    plain = plain[~plain.index.duplicated(keep=False)]
    return dict(zip(plain.index, plain, strict=True))


def _spelled_as_known(ids: "pd.Series[str]", known: "pd.Index[str]", notices: list[str]) -> "pd.Series[str] | None":
    """A spreadsheet saves the id 007 as 7. Where either side has both spellings, they are different items."""
    own, theirs = _by_number(pd.Index(ids)), _by_number(known)
    meant = theirs.reindex(own.index)
    is_respelled = meant.notna() & (meant != own)
    if not is_respelled.any():
        return None
    spellings = meant[is_respelled].set_axis(pd.Index(own[is_respelled]))
    notices.append(
        f"Taken as the project's, from which they differ only by zeros: {count(len(spellings), 'id')}, "
        f"such as {quote(spellings.index[0])} for {quote(spellings.iloc[0])}."
    )
    return ids.map(spellings).fillna(ids)


def _by_number(ids: "pd.Index[str]") -> "pd.Series[str]":
    """The ids that are whole numbers, by their plainest spelling, if no other id has that too."""
    numeric = pd.Series(ids[ids.str.fullmatch(_PADDED_NUMBER)], dtype=str)
    numbers = pd.Index(numeric.str.replace(_PADDED_NUMBER, r"\1", regex=True))
    return numeric.set_axis(numbers)[~numbers.duplicated(keep=False)]
