"""Which of an item's fields show it, and what identifies it where ids cannot be trusted."""

import re
from collections.abc import Iterable
from typing import Literal

import pandas as pd

from agreement.core.items import IMAGE_SIZE, LENGTH
from agreement.ingest.values import headers

_FILE = r"(?i)\.(jpe?g|png|gif|webp|bmp|tiff?|svg|dcm|wav|mp3|ogg|flac|m4a|mp4|webm|mov|avi|txt|pdf|html?)(\?\S*)?$"
_UPLOAD_PREFIX = r"^[0-9a-f]{8}-"
_GARBLED = "[\\s\"'?\x80-\u03ff\u2000-\u22ff\ufffd]"
_SHORTEST_PROSE = 25
_MOST_SHOWN = 3


def content_columns(fields: pd.DataFrame) -> list[str]:
    """Text by its name or because it reads like prose, and the first column of files."""
    filled = {name: cells for name in fields.columns if len(cells := fields[name][fields[name] != ""].head(500))}
    names = list(filled)
    named = [name for name in names if _is_named_text(name) and not _holds_files(filled[name])]
    full = [name for name in names if fields[name].ne("").mean() >= 0.5]
    prose = [name for name in full if _is_prose(filled[name])]
    # `comment` is the item where there is nothing else, and an annotator's aside where there is.
    texts = [name for name in (*named, *prose) if not headers.is_no_rating(name)] or [
        name for name in named if name in full
    ]
    texts = list(dict.fromkeys(texts))[:_MOST_SHOWN]
    return [*(name for name in names if name in texts), *file_columns(fields[full])[:1]]


def file_columns(fields: pd.DataFrame) -> list[str]:
    return [name for name in fields.columns if _holds_files(fields[name][fields[name] != ""].head(500))]


def are_files(value: object) -> bool:
    """Whether a field lists files or addresses."""
    if not (isinstance(value, list) and value):
        return False
    return all(isinstance(one, str) and (re.search(_FILE, one) or "://" in one) for one in value)


def _is_named_text(name: str) -> bool:
    return bool(headers.named_as("text", [re.sub(r"[\W_]*\d+$", "", name)]))


def _is_prose(cells: "pd.Series[str]") -> bool:
    words = cells.str.contains(r"\s|[^\x00-\x7f]") & ~cells.str.match(r"[\[{]") & ~cells.str.contains("###|://")
    return bool(cells.str.len().mean() >= _SHORTEST_PROSE and words.mean() > 0.5 and not _holds_files(cells))


def _holds_files(cells: "pd.Series[str]") -> bool:
    return bool((cells.str.count(_FILE).gt(0) & ~cells.str.contains("\n")).mean() >= 0.9)


def shown(fields: pd.DataFrame, names: list[str]) -> "pd.Series[str]":
    """These fields as one text. Several are each headed by their name."""
    if len(names) == 1:
        return fields[names[0]]
    text = pd.Series("", index=fields.index, dtype=str)
    for name in names:
        text += (f"{name}: " + fields[name] + "\n").where(fields[name] != "", "")
    return text.str.rstrip("\n")


def identity_of(fields: pd.DataFrame) -> tuple[Literal["file name", "text"] | None, "pd.Series[str]"]:
    """What the items show, in a form that is the same in every annotator's copy. The index starts with the part."""
    fields = fields.drop(columns=[IMAGE_SIZE, LENGTH], errors="ignore")
    names = content_columns(fields) or [name for name in fields.columns if _tells_items_apart(fields[name], name)]
    files = file_columns(fields[names])
    texts = [name for name in names if name not in files]
    # A column of reasons reads like content too, but no two people's match.
    recurring = {name: int(fields[name][fields[name] != ""].duplicated().sum()) for name in texts}
    keys = text_key(fields, [name for name in texts if recurring[name] >= 0.2 * max(recurring.values())])
    if files:
        keys = (file_names(fields[files[0]]) + " " + keys).str.strip()
    if not names or keys.eq("").mean() > 0.5:
        return None, keys
    # One sentence may be several items, each with its own target.
    for name in (name for name in fields.columns if name not in names and not headers.is_no_rating(name)):
        finer = keys + " · " + fields[name]
        if _copies(finer) < _copies(keys) and _matches(finer) >= 0.9 * _matches(keys):
            keys = finer.where(keys != "", "")
    return "file name" if files else "text", keys


def _tells_items_apart(cells: "pd.Series[str]", name: str) -> bool:
    """Short phrases or addresses that hardly repeat within a file. Numbers and dates may be anyone's own."""
    if headers.is_no_rating(name) or cells.eq("").mean() > 0.2 or cells.str.fullmatch(r"[\d\W_TZ]*").mean() > 0.5:
        return False
    return _copies(cells) < 0.2 * len(cells) and cells.nunique() > 3


def _copies(keys: "pd.Series[str]") -> int:
    """How many keys repeat one in the same part."""
    return int(pd.DataFrame({"part": _parts(keys), "key": keys}).duplicated().sum())


def _matches(keys: "pd.Series[str]") -> int:
    """How many keys repeat one in another part."""
    return int(keys.duplicated().sum()) - _copies(keys)


def text_key(fields: pd.DataFrame, names: list[str]) -> "pd.Series[str]":
    """These fields as one line, spelled alike in all copies of an item."""
    text = pd.Series("", index=fields.index, dtype=str)
    for name in names:
        text += " " + fields[name]
    text = text.str.normalize("NFC").str.replace(r"\s+", " ", regex=True).str.strip()
    # Spreadsheets garble accents, dashes and quotes on saving, so those are ignored in mostly plain text,
    # except where that would confuse two items of one file.
    letters = text.str.replace(_GARBLED, "", regex=True)
    variants = pd.DataFrame({"part": _parts(text), "letters": letters, "text": text}).drop_duplicates()
    confusing = variants.loc[variants.duplicated(["part", "letters"]), "letters"]
    loose = letters.where((2 * letters.str.len() > text.str.len()) & ~letters.isin(confusing), " " + text)
    return text.groupby(loose.to_numpy()).transform("first")


def _parts(cells: "pd.Series[str]") -> "pd.Index[int] | int":
    return cells.index.get_level_values(0) if cells.index.nlevels > 1 else 0


def file_name_of(cells: Iterable[str]) -> str | None:
    """Of the first that names a file. An address loses its folders, and a path keeps them."""
    path = next((cell for cell in cells if "\n" not in cell and re.search(_FILE, cell)), None)
    if path is None or not ("://" in path or path.startswith("/data/")):
        return path
    return re.sub(_UPLOAD_PREFIX, "", re.sub(r"\?\S*$", "", path).rpartition("/")[2])


def file_names(paths: "pd.Series[str]") -> "pd.Series[str]":
    """Without folders and upload prefixes, unless it is the folders that tell the files apart."""
    whole = paths.str.replace(r"\?\S*$", "", regex=True).str.replace("\\", "/")
    bare = whole.str.replace(r"^.*/", "", regex=True).str.replace(_UPLOAD_PREFIX, "", regex=True)
    distinct = pd.DataFrame({"part": _parts(paths), "whole": whole, "bare": bare}).drop_duplicates()
    ambiguous = distinct.duplicated(["part", "bare"]).any() and not whole.str.contains("/upload/").any()
    return whole if ambiguous else bare
