"""Input past a stated limit is refused before it is read."""

import gzip
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from writers import zipped

import agreement
from agreement.ingest.sources import unpacking


@pytest.mark.parametrize("title", ["", "A title\n\n"])
def test_too_many_columns_with_long_names(save, title):
    header = ",".join(f"annotator_{number}" for number in range(20_001))
    with pytest.raises(agreement.InputError, match="over 20,000 columns"):
        agreement.read(save(f"{title}{header}\n" + ",".join("x" * 20_001)))


def test_a_header_longer_than_the_sample_is_read_whole(save):
    names = [f"rater {number} {'.' * 2000}" for number in range(70)]
    frame = pd.DataFrame(np.random.default_rng(0).choice(["x", "y"], (4, 70)), columns=names)
    assert agreement.read(save(frame.to_csv(index=False))).n_ratings == 280


@pytest.mark.parametrize("size", [1001, 1005])
def test_too_many_labels_in_a_table_of_counts(save, size):
    labels = [f"c{number}" for number in range(size)]
    with pytest.raises(agreement.InputError, match="over 1,000 labels"):
        agreement.read(save(pd.DataFrame(np.eye(size, dtype=int), labels, labels).to_csv()))


MEGABYTE = b"x,y\n" * 2**18
ARCHIVES = {
    "several gzips": lambda: {f"{number}.csv.gz": gzip.compress(MEGABYTE * 15) for number in range(3)},
    "a gzip that understates its size": lambda: {"a.csv.gz": gzip.compress(MEGABYTE) * 50},
    "gzips in a zip": lambda: {"a.zip": zipped({f"{n}.csv.gz": gzip.compress(MEGABYTE * 15) for n in range(3)})},
    "several zips": lambda: {f"{number}.zip": zipped({"a.csv": MEGABYTE * 15}) for number in range(3)},
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_archives_past_the_limit_are_not_held_in_memory(folder, monkeypatch, kind):
    monkeypatch.setattr(unpacking, "MOST_MEMBER_MEGABYTES", 20)
    monkeypatch.setattr(unpacking, "MOST_UNPACKED_MEGABYTES", 40)
    path = folder(ARCHIVES[kind]())
    tracemalloc.start()
    with pytest.raises(agreement.InputError, match="the limit"):
        agreement.read(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10 * len(MEGABYTE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n%\xe2\xe3\x81", "a PDF"),
        (b"\x89PNG\r\n", "an image"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
    ],
    ids=["PDF", "image", "Word"],
)
def test_another_kind_of_file_is_named(save, content, cause):
    with pytest.raises(agreement.InputError, match=cause):
        agreement.read(save(content))


def test_the_command_names_its_own_flags(command, save):
    export = save("item,annotator,question,label\n1,a,p,x\n1,a,q,x\n1,b,p,x\n1,b,q,y\n")
    assert "Name one with --question." in command("consensus", export)[2]
    assert "(--acceptable) must be below" in command("plan", "--lot", 9, "--acceptable", 0.2, "--rejectable", 0.1)[2]
    assert "--power plays no part" in command("plan", "--kappa", 0.5, "--within", 0.1, "--power", 0.9)[2]
    assert "--scale says how to read a file" in command("--scale", "ordinal", "--no-workspace")[2]
