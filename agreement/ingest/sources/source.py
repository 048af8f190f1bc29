"""A file's name and bytes, wherever they came from."""

import hashlib
import logging
import re
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import UnicodeDammit

from agreement.core.errors import InputError
from agreement.ingest.options import FilePath

MOST_MEGABYTES = 4000
# Where none of these fits, the library goes on to guess, and logs what the error below says better.
_KNOWN_ENCODINGS = ("utf", "windows-1252")
_WORD_BEYOND_ASCII = re.compile(r"(?<![A-Za-z])[^\x00-\x7f]++(?![A-Za-z])")
_CHARACTERS_LOOKED_AT = 100_000
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Digest:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Source:
    """`name` has the folders and archives that hold the file before it, separated by slashes."""

    name: str
    data: bytes = field(repr=False)

    @classmethod
    def from_path(cls, location: FilePath, name: str | None = None) -> "Source":
        path = Path(location)
        try:
            if path.stat().st_size > MOST_MEGABYTES * 2**20:
                raise InputError(f"{path} is over the limit of {MOST_MEGABYTES:,} MB. Split it into batches.")
            return cls((name or path.name).encode(errors="replace").decode(), path.read_bytes())
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error

    def digest(self) -> Digest:
        return Digest(self.name, len(self.data), hashlib.sha256(self.data).hexdigest())

    def text(self, encoding: str | None) -> str:
        if encoding:
            try:
                return self.data.decode(encoding).removeprefix("\ufeff")
            except (LookupError, ValueError) as error:
                raise InputError(f"It cannot be read in the encoding {encoding!r}: {error}.") from error
        decoded = UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"])
        is_guessed = not str(decoded.original_encoding).startswith(_KNOWN_ENCODINGS)
        text = decoded.unicode_markup or ""
        is_garbled = decoded.original_encoding == "windows-1252" and _is_another_script(text)
        if text and (is_guessed or is_garbled or decoded.contains_replacement_characters):
            raise InputError(
                "It is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or xlsx, or name its encoding."
            )
        return text


def _is_another_script(text: str) -> bool:
    """Western words have an accent here and there. Cyrillic or Japanese misread as Western is made of nothing else."""
    beginning = text[:_CHARACTERS_LOOKED_AT]
    in_whole_words = sum(len(word) for word in _WORD_BEYOND_ASCII.findall(beginning) if len(set(word)) > 2)
    return 2 * in_whole_words > sum(not character.isascii() for character in beginning)
