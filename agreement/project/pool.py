"""A table that holds each distinct row once, however many exports repeat it."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from agreement.core.arrays import Ints, Mask

_COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd")


@dataclass(frozen=True, eq=False)
class Pool:
    """Each column is a dictionary array, so a text is stored once too. Rows are only ever added at the end."""

    columns: Mapping[str, pa.DictionaryArray] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "Pool":
        table = pa.Table.from_pandas(frame, preserve_index=False)
        return cls({name: _encoded(table[name]) for name in table.column_names})

    @classmethod
    def of_bytes(cls, data: bytes) -> "Pool":
        table = pa.ipc.open_stream(data).read_all()
        table.validate(full=True)
        return cls({name: table[name].combine_chunks() for name in table.column_names})

    def to_bytes(self) -> bytes:
        table, sink = pa.table(dict(self.columns)), pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema, options=_COMPRESSED) as writer:
            writer.write_table(table)
        return bytes(sink.getvalue())

    def codes(self, name: str) -> Ints:
        return np.asarray(self.columns[name].indices)

    def distinct(self, name: str) -> "pd.Index[str]":
        texts: pd.Index[str] = pd.Index(self.columns[name].dictionary, dtype=str)
        return texts

    def values(self, name: str) -> Ints:
        """For a column of numbers."""
        return np.asarray(np.asarray(self.columns[name].dictionary)[self.codes(name)])

    def holds(self, name: str, texts: Iterable[str]) -> Mask:
        return np.asarray(self.distinct(name).isin(list(texts))[self.codes(name)])

    def texts(self, names: Iterable[str], rows: Ints) -> pd.DataFrame:
        taken = {name: self.columns[name].take(rows).dictionary_decode() for name in names}
        cells = {name: pd.array(column, dtype="str") for name, column in taken.items()}
        return pd.DataFrame(cells, pd.RangeIndex(len(rows)), copy=False)

    def extended(self, other: "Pool") -> tuple["Pool", Mask]:
        """With those rows of the other that are new; and which rows of the result the other holds.

        A column that only one of the two has is blank in the other.
        """
        names = dict.fromkeys([*self.columns, *other.columns])
        both = Pool({name: _joined([one._column(name) for one in (self, other) if len(one)]) for name in names})
        numbers = combinations([both.codes(name) for name in names])
        # They are numbered as they first appear, and this pool's own rows all differ, so those keep their places.
        is_first = numbers > np.maximum.accumulate(np.append(-1, numbers[:-1]))
        held = np.zeros(int(is_first.sum()), dtype=bool)
        held[numbers[len(self) :]] = True
        return Pool({name: column.filter(is_first) for name, column in both.columns.items()}), held

    def kept(self, rows: Mask) -> "Pool":
        """The texts of the other rows are gone too."""
        return Pool({name: _encoded(column.filter(rows).dictionary_decode()) for name, column in self.columns.items()})

    def _column(self, name: str) -> pa.DictionaryArray:
        if name in self.columns:
            return self.columns[name]
        return pa.DictionaryArray.from_arrays(np.zeros(len(self), np.int32), pa.array([""], pa.large_string()))


def _encoded(column: pa.Array | pa.ChunkedArray) -> pa.DictionaryArray:
    return compute.dictionary_encode(
        pa.chunked_array([column]) if isinstance(column, pa.Array) else column
    ).combine_chunks()


def _joined(columns: list[pa.DictionaryArray]) -> pa.DictionaryArray:
    return pa.chunked_array(columns).unify_dictionaries().combine_chunks()


def combinations(columns: list[Ints]) -> Ints:
    """A number for each distinct combination of codes, from 0 in the order in which they appear."""
    combined, size = np.zeros(len(columns[0]), dtype=np.int64), 1
    for codes in columns:
        if (width := int(codes.max(initial=0)) + 1) == 1:
            continue
        if size * width >= 2**62:
            combined, distinct = pd.factorize(combined)
            size = len(distinct)
        combined, size = combined * width + codes, size * width
    return pd.factorize(combined)[0]


def packed(rows: Mask) -> bytes:
    return zlib.compress(np.packbits(rows).tobytes())


def unpacked(data: bytes, size: int) -> Mask:
    """Rows that were added after it was packed are not among them."""
    return np.unpackbits(np.frombuffer(zlib.decompress(data), np.uint8), count=size).view(bool)
