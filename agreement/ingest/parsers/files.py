"""Everything that was loaded together, opened."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import listing
from agreement.ingest.options import FilePath
from agreement.ingest.parsers.document import Document, open_documents
from agreement.ingest.parsers.file_groups import grouped
from agreement.ingest.sources.source import Digest, Source
from agreement.ingest.sources.unpacking import Unpacker
from agreement.ingest.values.labels import natural_order
from agreement.ingest.values.reasons import Unused


@dataclass(frozen=True, eq=False)
class Files:
    name: str
    documents: tuple[Document, ...]
    # Files of a folder or archive that were not opened, with the reason.
    passed_over: tuple[tuple[str, Unused], ...] = ()
    # The files as they were given: an archive is one, and a folder one for each file.
    sources: tuple[Source, ...] = ()

    @cached_property
    def digests(self) -> tuple[Digest, ...]:
        return tuple(source.digest() for source in self.sources)

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same contents, whatever their names or order."""
        return hashlib.sha256("".join(sorted(digest.sha256 for digest in self.digests)).encode()).hexdigest()

    def with_sources(self) -> "Files":
        """A DataFrame has no bytes by which to be known again or stored, so it is given a CSV of its cells."""
        if self.sources or (raw := self.documents[0].raw) is None:
            return self
        return replace(self, sources=(Source(f"{self.name}.csv", raw.to_csv(index=False, header=False).encode()),))

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "Files":
        if frame.empty:
            raise InputError("The DataFrame is empty.")
        return cls("The DataFrame", (Document.of_frame("The DataFrame", frame),))

    @classmethod
    def of_paths(cls, paths: Sequence[FilePath], encoding: str | None) -> "Files":
        if not paths:
            raise InputError("No file was named.")
        unpacker = Unpacker()
        return cls._opened(unpacker.paths(paths), unpacker, encoding)

    @classmethod
    def of_table(cls, table: FilePath | pd.DataFrame, encoding: str | None = None) -> "Files":
        return cls.of_frame(table) if isinstance(table, pd.DataFrame) else cls.of_paths([table], encoding)

    @classmethod
    def of_uploads(cls, sources: Sequence[Source], encoding: str | None = None) -> "Files":
        """A browser gives the folders of files only when a whole folder was chosen."""
        unpacker = Unpacker()
        wanted = set(unpacker.data_files(source.name for source in sources if "/" in source.name))
        kept = [source for source in sources if "/" not in source.name or source.name in wanted]
        if not kept:
            raise InputError("The folder holds no CSV, spreadsheet, JSON, XML or Parquet file. Choose the export.")
        return cls._opened(list(_told_apart(kept)), unpacker, encoding)

    @classmethod
    def of_sources(cls, sources: Sequence[Source], encoding: str | None) -> "Files":
        """Opens the `sources` of other `Files` again."""
        return cls._opened(list(sources), Unpacker(), encoding)

    @classmethod
    def _opened(cls, given: list[Source], unpacker: Unpacker, encoding: str | None) -> "Files":
        unpacker.refuse_past_the_limits(given)
        unpacked = [member for source in given for member in unpacker.unpack(source)]
        sources = {source.name: source for source in _told_apart(unpacked)}
        groups = grouped(sources, encoding)
        sources = {name: source for name, source in sources.items() if name not in groups.taken}
        # In an archive or folder, a member who did nothing may still get a file.
        idle = [name for name, source in sources.items() if "/" in name and source.data.strip() in (b"", b"[]")]
        idle = idle if len(idle) < len(sources) + len(groups.documents) else []
        names = natural_order(list(sources.keys() - set(idle)))
        documents = (document for name in names for document in open_documents(sources[name], encoding))
        not_data = (*unpacker.passed_over, *groups.left_over)
        return cls(
            _summary_name(source.name for source in given),
            (*groups.documents, *documents),
            (*((name, "not_a_data_file") for name in not_data), *((name, "empty_file") for name in idle)),
            tuple(given),
        )


def _told_apart(sources: Iterable[Source]) -> Iterable[Source]:
    """Several people's files often have one name."""
    seen: Counter[str] = Counter()
    for source in sources:
        seen[source.name] += 1
        copy = f" ({seen[source.name]})" if seen[source.name] > 1 else ""
        yield Source(_with_suffix(source.name, copy), source.data)


def _with_suffix(name: str, suffix: str) -> str:
    return re.sub(r"(\.\w+)?$", rf"{suffix}\1", name, count=1)


def _summary_name(files: Iterable[str]) -> str:
    return listing(natural_order(list({file.split("/")[0] for file in files})), 3)
