"""A file's name and bytes, wherever they came from."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import charset_normalizer

from agreement.errors import InputError

MOST_MEGABYTES = 2000


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @classmethod
    def from_path(cls, location: str | os.PathLike[str]) -> "Source":
        path = Path(location)
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name one file inside it.")
        try:
            if path.stat().st_size > MOST_MEGABYTES * 2**20:
                raise InputError(f"{path} is over the limit of {MOST_MEGABYTES:,} MB. Split it into batches.")
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}.") from error

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    def text(self, encoding: str | None) -> str:
        if encoding:
            try:
                return self.data.decode(encoding).removeprefix("\ufeff")
            except (LookupError, ValueError) as error:
                raise InputError(f"It cannot be read in the encoding {encoding!r}: {error}.") from error
        match = charset_normalizer.from_bytes(self.data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if match is None:
            raise InputError(
                "It is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or xlsx, or name its encoding."
            )
        return str(match)
