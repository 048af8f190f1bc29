"""Folders, zips and gzips as the files inside them. Nothing is written to disk."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path

from agreement.core.errors import InputError
from agreement.ingest.options import FilePath
from agreement.ingest.sources.data_files import data_files
from agreement.ingest.sources.source import Source

MOST_MEMBER_MEGABYTES, MOST_UNPACKED_MEGABYTES = 2000, 4000
MOST_FILES = 200_000
MOST_NESTING = 3
_GZIP, _MOST_COMPRESSION, _PIECE_BYTES = b"\x1f\x8b", 1100, 2**20
_ARCHIVE = re.compile(r"\.(zip|gz|xlsx|xlsm|ods)$", re.I)
# What operating systems and office programs leave beside real files.
_LITTER = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class Unpacker:
    """Counts files and bytes across everything that is loaded together."""

    def __init__(self) -> None:
        self.passed_over: list[str] = []
        self._files = self._bytes = 0
        self._is_dry_run = False

    def paths(self, locations: Iterable[FilePath]) -> list[Source]:
        """Names start below the folder that all the paths share."""
        paths = list(dict.fromkeys(Path(location).absolute() for location in locations))
        root = os.path.commonpath([path.parent for path in paths]) if len({path.anchor for path in paths}) == 1 else ""
        found = []
        for path in paths:
            name = (path.relative_to(root) if root else path).as_posix()
            inside = {name: path}
            if path.is_dir():
                files = {file.relative_to(path).as_posix(): file for file in self._walk(path)}
                inside = {f"{name}/{own}": files[own] for own in self._wanted(name, files)}
            for name, file in inside.items():
                found.append(Source.from_path(file, name))
                self._count(name, 0, len(found[-1].data))
        return found

    def _walk(self, folder: Path) -> Iterator[Path]:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            self._count(folder.name, len(names), 0)
            yield from (file for name in names if (file := Path(parent, name)).is_file())

    def refuse_past_the_limits(self, sources: Iterable[Source]) -> None:
        """A dry run that keeps nothing, so that too much is refused before any of it fills memory."""
        trial = copy(self)
        trial.passed_over, trial._is_dry_run = [], True
        for source in sorted(sources, key=lambda source: source.data.startswith(_GZIP)):
            for _ in trial.unpack(source):
                pass

    def unpack(self, source: Source, depth: int = 0) -> Iterator[Source]:
        try:
            members = self._members(source)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{source.name}: It cannot be unpacked: it may be cut short, damaged or protected by a password. "
                "Download or save it again."
            ) from error
        if members is None:
            yield source
            return
        if depth == MOST_NESTING:
            raise InputError(f"{source.name}: Archives are nested over {MOST_NESTING} deep, the limit. Unpack them.")
        for member in members:
            yield from self.unpack(member, depth + 1)

    def _members(self, source: Source) -> list[Source] | None:
        if source.data.startswith(_GZIP):
            return self._gunzipped(source)
        if not source.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return None
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        entries = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist() if not entry.is_dir()}
        self._count(source.name, len(entries), 0)
        is_workbook = not entries.keys().isdisjoint({"[Content_Types].xml", "content.xml"})
        wanted = list(entries) if is_workbook else self._wanted(source.name, entries)
        self._count(source.name, 0, sum(entries[name].file_size for name in wanted))
        if is_workbook:
            return None
        self._refuse_large(source.name, max(entries[name].file_size for name in wanted))
        if self._is_dry_run:
            wanted = list(filter(_ARCHIVE.search, wanted))
        # Reading by the stated size keeps a member that understates it from filling memory.
        return [
            Source(f"{source.name}/{name}", archive.open(entries[name]).read(entries[name].file_size + 1))
            for name in wanted
        ]

    def _gunzipped(self, source: Source) -> list[Source]:
        """The size that a gzip states can be wrong, so it only refuses early, and the real one is counted."""
        name, stated = re.sub(r"(?i)\.gz$", "", source.name), int.from_bytes(source.data[-4:], "little")
        if stated < _MOST_COMPRESSION * len(source.data):
            self._refuse_large(source.name, stated)
            self._refuse_total(source.name, self._bytes + stated)
        stream = gzip.GzipFile(fileobj=io.BytesIO(source.data))
        if self._is_dry_run and not _ARCHIVE.search(name):
            # Unpacking twice is worth it only for what could be past the limit.
            size = 0
            while len(source.data) * _MOST_COMPRESSION > _PIECE_BYTES and (piece := stream.read(_PIECE_BYTES)):
                size += len(piece)
                self._refuse_large(source.name, size)
                self._count(source.name, 0, len(piece))
            return []
        data = stream.read(MOST_MEMBER_MEGABYTES * 2**20 + 1)
        self._refuse_large(source.name, len(data))
        self._count(source.name, 0, len(data))
        return [Source(name, data)]

    def _wanted(self, holder: str, names: Iterable[str]) -> list[str]:
        wanted = self.data_files(names, f"{holder}/")
        if not wanted:
            raise InputError(
                f"{holder} holds no CSV, spreadsheet, JSON, XML or Parquet file. Choose the export itself."
            )
        return wanted

    def data_files(self, names: Iterable[str], prefix: str = "") -> list[str]:
        """Of a folder's files, those that could hold ratings."""
        files = sorted(name for name in names if not _LITTER.search(name))
        wanted = data_files(files)
        self.passed_over += [prefix + name for name in sorted(set(files) - set(wanted))]
        return wanted

    def _count(self, name: str, files: int, size: int) -> None:
        self._files += files
        self._bytes += size
        if self._files > MOST_FILES:
            raise InputError(f"{name} holds over {MOST_FILES:,} files, the limit. Load it in batches.")
        self._refuse_total(name, self._bytes)

    def _refuse_total(self, name: str, size: int) -> None:
        if size > MOST_UNPACKED_MEGABYTES * 2**20:
            raise InputError(f"{name} unpacks to over {MOST_UNPACKED_MEGABYTES:,} MB, the limit. Load it in batches.")

    def _refuse_large(self, name: str, size: int) -> None:
        if size > MOST_MEMBER_MEGABYTES * 2**20:
            raise InputError(
                f"{name} holds a file of over {MOST_MEMBER_MEGABYTES:,} MB, the limit. Split it into batches."
            )
