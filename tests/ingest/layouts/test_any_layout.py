"""A study reads back the same however it was written, and damage never raises anything but our own error."""

import gzip
import json
from collections import Counter, defaultdict

import numpy as np
import pytest
from writers import WRITERS, synthetic_rows, zipped

import agreement
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source

layouts = pytest.mark.parametrize("layout", WRITERS)


def votes(ratings):
    """Who said what on each item, whatever the items are called."""
    by_item = defaultdict(set)
    for item, annotator, label in ratings:
        by_item[item].add((annotator, label.replace('"', "")))  # Rayyan's notes cannot hold a quote
    return Counter(map(frozenset, by_item.values()))


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


@layouts
@pytest.mark.parametrize("seed", range(2))
def test_a_study_reads_back_the_same(layout, seed, folder):
    rows = synthetic_rows(seed)
    path = folder(WRITERS[layout](rows))
    study = agreement.read(path)
    assert votes(study.to_frame().itertuples(index=False)) == votes((row[0], *row[2:]) for row in rows)
    assert (agreement.ledger(path)["status"] == "used").sum() == len(rows)


@pytest.mark.parametrize("layout", ["long csv", "xlsx", "parquet", "prodigy", "label studio"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"x/a.csv": data, "x/photo.png": b"\0"})])
def test_the_format_is_told_from_the_content(layout, pack, save):
    rows = synthetic_rows(0)
    (content,) = WRITERS[layout](rows).values()
    assert agreement.read(save(pack(as_bytes(content)), "download")).n_ratings == len(rows)


def read_or_refuse(files):
    """Gives whether there was a result."""
    try:
        reading = Reading(Files.of_uploads([Source(name, data) for name, data in files.items()]), ReadOptions())
        _ = reading.outcome, reading.ledger
    except agreement.InputError as error:
        assert str(error).endswith(".")  # noqa: PT017
        return False
    return True


def damaged(data, rng):
    start = rng.integers(len(data))
    end = start + rng.integers(1, 40)
    noise = bytes(rng.choice(list(b'",\n\t{}[]:<>0 \\\xff\x00'), rng.integers(1, 4)).tolist())
    return [data[:start], data[:start] + data[end:], data[:start] + noise + data[start + len(noise) :]][rng.integers(3)]


@layouts
@pytest.mark.slow
def test_damaged_bytes(layout):
    rng = np.random.default_rng(0)
    files = {name: as_bytes(content) for name, content in WRITERS[layout](synthetic_rows(0, items=8)).items()}
    assert read_or_refuse(files)
    for _ in range(12):
        name = rng.choice(list(files))
        read_or_refuse(files | {name: damaged(files[name], rng)})


def mutated(value, rng):
    """The JSON with one value, somewhere inside, replaced by one of another type."""
    if isinstance(value, dict | list) and value and rng.random() < 0.8:
        key = rng.choice(list(value)) if isinstance(value, dict) else rng.integers(len(value))
        value[key] = mutated(value[key], rng)
        return value
    return [None, 7, "", "x", [], {}, [[1]], {"a": None}, True, 1e999][rng.integers(10)]


@pytest.mark.parametrize(
    "layout", [name for name in WRITERS if all("json" in file for file in WRITERS[name](synthetic_rows(0)))]
)
def test_json_of_the_wrong_shape(layout):
    rng = np.random.default_rng(0)
    files = WRITERS[layout](synthetic_rows(0, items=5))
    outcomes = []
    for _ in range(20):
        name = rng.choice(list(files))
        values = [json.loads(line) for line in files[name].splitlines()]
        position = rng.integers(len(values))
        values[position] = mutated(values[position], rng)
        changed = files | {name: "\n".join(map(json.dumps, values))}
        outcomes.append(read_or_refuse({file: as_bytes(content) for file, content in changed.items()}))
    assert any(outcomes)
