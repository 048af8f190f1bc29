"""Times Agreement and its peers side by side on seeded data, with peak memory. It needs Linux and the benchmark extra.

python -m benchmarks.speed [PART...], where a part is a function in `PARTS`
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd

import agreement
from agreement.core.period import Period
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.databases import Address, open_table
from agreement.measures.dawid_skene import log_odds
from agreement.measures.intervals import IntervalOptions
from agreement.review.summary import summary_of
from agreement.warehouse.reading import TableReading
from benchmarks import datasets, in_browser, marked_exports

_RESAMPLES, _ITERATIONS = 2000, 20
_MARKED_ITEMS = 20_000
_LIBRARIES = "import bs4, msgspec, pandas, pydantic.types, rich.console, scipy.sparse, scipy.special, typer"


def _seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of several, since all noise is delay."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _process(*arguments: object, repeats: int = 2) -> tuple[float, float]:
    """The seconds and peak gigabytes of a whole Python process."""
    peaks = []

    def run() -> None:
        # A fork would be charged with this process's own memory.
        command = [sys.executable, "-c", _MEASURED, sys.executable, *map(str, arguments)]
        peaks.append(int(subprocess.check_output(command)) * 1024 / 1e9)

    return _seconds(run, repeats), max(peaks)


_MEASURED = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def _report(path: Path, repeats: int = 2) -> tuple[float, float]:
    return _process("-m", "agreement", "report", path, "--format", "json", repeats=repeats)


def _row(work: str, ours: tuple[float, float], peer: str, theirs: tuple[float, float]) -> str:
    both = (f"{seconds:.2f} s, {gigabytes:.2f} GB" for seconds, gigabytes in (ours, theirs))
    return f"{work}: {f'; {peer} '.join(both)}; {ours[0] / theirs[0]:.1f} times"


def _export(folder: Path, name: str, items: int, annotators: int = 500, classes: int = 20) -> Path:
    path = folder / name
    return path if path.exists() else datasets.save(datasets.ratings(items, 5, annotators, classes), path)


def kappa(folder: Path) -> Iterator[str]:
    import interrater
    from scipy.stats import bootstrap
    from sklearn.metrics import cohen_kappa_score

    frame = datasets.ratings(100_000, 2, 2, 10)
    study, wide = agreement.read(frame), frame.pivot(index="item", columns="annotator", values="label").astype(str)
    codes = tuple(pd.Categorical(wide[name]).codes for name in wide)
    semantics = interrater.RatingsSemantics(list(wide), interrater.UnorderedCategories(list(study.labels)))
    cleaned = interrater.RatingsCleaner(wide.reset_index(drop=True), semantics).ratings
    config = interrater.CohenKappaConfig(n_resamples=_RESAMPLES, random_state=0, ci_method="percentile")
    peers = {
        "SciPy around scikit-learn": lambda: bootstrap(
            codes,
            cohen_kappa_score,
            paired=True,
            vectorized=False,
            n_resamples=_RESAMPLES,
            batch=50,
            method="percentile",
        ),
        "interrater": lambda: interrater.CohenKappaAnalyzer(cleaned, config).estimate(),
    }
    ours = _seconds(lambda: agreement.cohen_kappa(study, resamples=_RESAMPLES), 5)
    for name, work in peers.items():
        theirs = _seconds(work)
        yield f"Cohen's kappa: {ours:.4f} s; {name} {theirs:.1f} s; {theirs / ours:,.0f} times faster"


def report(folder: Path) -> Iterator[str]:
    path = _export(folder, "5m.csv", 1_000_000)
    reading = _process("-c", f"import pandas; pandas.read_csv({str(path)!r}, dtype=str)")
    yield _row("5 million rows of CSV", _report(path), "read_csv", reading)
    yield _row("The same from Parquet", _report(_export(folder, "5m.parquet", 1_000_000)), "read_csv", reading)


def start(folder: Path) -> Iterator[str]:
    path = _export(folder, "1k.csv", 200, 20, 5)
    base = _process("-c", "import pandas", repeats=7)
    yield _row("1,000 rows", _report(path, 7), "import pandas", base)
    yield _row("Importing the libraries that it needs", _process("-c", _LIBRARIES, repeats=7), "import pandas", base)


_COUNT_OF_VOTES = """import duckdb, sys
votes = duckdb.read_parquet(sys.argv[1] + "/*.parquet").aggregate("item, label, count(*) AS votes")
votes.aggregate("count(*), sum(votes)").fetchall()"""


def engine(folder: Path) -> Iterator[str]:
    in_order = datasets.save_in_parts(folder / "parts", 50)
    tables = {
        "50 million through DuckDB": in_order,
        "The same, shuffled": datasets.save_shuffled(in_order, folder / "shuffled parts"),
        "The same, with times and repeats": datasets.save_with_repeats(in_order, folder / "repeated parts"),
    }
    for work, path in tables.items():
        yield _row(work, _on_duckdb(path, 2), "its count of votes", _process("-c", _COUNT_OF_VOTES, path))


def engine_fourfold(folder: Path) -> Iterator[str]:
    seconds, gigabytes = _on_duckdb(datasets.save_in_parts(folder / "more parts", 200))
    yield f"200 million through DuckDB: {seconds:.0f} s, {gigabytes:.2f} GB"


def _on_duckdb(path: Path, repeats: int = 1) -> tuple[float, float]:
    return _process("-m", "agreement", "report", "--sql", path, "--format", "json", repeats=repeats)


def returned(folder: Path) -> Iterator[str]:
    for items in (200_000, 1_000_000, 1_600_000):
        source = open_table(Address.of(str(_export(folder, f"{items}.parquet", items))), None)
        summary_of(TableReading(source, ReadOptions()).analysis("label", IntervalOptions(), Period()), "landis-koch")
        yield f"Returned by the engine on {5 * items:,} ratings: {source.bytes_returned / 1e6:.2f} MB"


def tenfold(folder: Path) -> Iterator[str]:
    base = _report(_export(folder, "5m.csv", 1_000_000))
    for name in ("50m.csv", "50m.parquet"):
        yield _row(name, _report(_export(folder, name, 10_000_000), repeats=1), "5 million rows", base)
        (folder / name).unlink()


def wide(folder: Path) -> Iterator[str]:
    base = _report(_export(folder, "1m.csv", 200_000))
    yield _row("1,000 classes", _report(_export(folder, "classes.csv", 200_000, classes=1000)), "20 classes", base)
    yield _row("10,000 annotators", _report(_export(folder, "crowd.csv", 200_000, 10_000)), "500 annotators", base)


def label_studio(folder: Path) -> Iterator[str]:
    path = datasets.save_label_studio(folder / "tasks.json", 200)
    yield _row(
        "200 MB of Label Studio",
        _report(path),
        "json.load",
        _process("-c", f"import json; json.load(open({str(path)!r}))"),
    )


def marks(folder: Path) -> Iterator[str]:
    for kind in ("spans", "segments", "boxes"):
        path = marked_exports.label_studio(folder / f"{kind}.json", kind, _MARKED_ITEMS)
        yield _row(f"Label Studio's {kind}", _report(path), "pandas and json.load", _parsing(path))
    path = marked_exports.coco(folder / "boxes", "boxes", _MARKED_ITEMS)
    yield _row("COCO's boxes", _report(path), "pandas and json.load", _parsing(*path.iterdir()))
    path = datasets.save_spans(folder / "spans.csv", _MARKED_ITEMS)
    yield _row(
        "A table of spans", _report(path), "read_csv", _process("-c", f"import pandas; pandas.read_csv({str(path)!r})")
    )


def _parsing(*paths: Path) -> tuple[float, float]:
    return _process("-c", f"import json, pandas; files = [json.load(open(one)) for one in {list(map(str, paths))}]")


def marks_tenfold(folder: Path) -> Iterator[str]:
    base, larger = (
        _report(marked_exports.coco(folder / "boxes", "boxes", size), 1) for size in (_MARKED_ITEMS, 10 * _MARKED_ITEMS)
    )
    yield _row("COCO's boxes on 200,000 images", larger, "20,000", base)


_BY_PYCOCOTOOLS = """import itertools, pathlib, sys
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
people = [COCO(path) for path in pathlib.Path(sys.argv[1]).iterdir()]
for annotation in (one for person in people for one in person.anns.values()):
    annotation["score"] = 1
for one, other in itertools.combinations(people, 2):
    evaluation = COCOeval(one, other, "segm")
    if sys.argv[2] == "at one threshold":
        evaluation.params.iouThrs, evaluation.params.areaRng = [0.5], [[0, 1e10]]
    evaluation.evaluate()"""


def polygons(folder: Path) -> Iterator[str]:
    path = marked_exports.coco(folder / "polygons", "masks", _MARKED_ITEMS)
    ours = _report(path, 1)
    for how in ("with its own settings", "at one threshold"):
        yield _row("COCO's polygons", ours, f"pycocotools {how}", _process("-c", _BY_PYCOCOTOOLS, path, how, repeats=1))


def sets(folder: Path) -> Iterator[str]:
    path = datasets.save(datasets.label_sets(1_000_000), folder / "sets.csv")
    reading = _process("-c", f"import pandas; pandas.read_csv({str(path)!r}, dtype=str)")
    yield _row("A million items of label sets", _report(path, 1), "read_csv", reading)


def dawid_skene(folder: Path) -> Iterator[str]:
    from crowdkit.aggregation import DawidSkene

    frame = datasets.ratings(100_000, 5, 500, 10).astype(str)
    study, renamed = agreement.read(frame), frame.rename(columns={"item": "task", "annotator": "worker"})
    ours = _seconds(lambda: log_odds(study.ratings, _ITERATIONS), 3)
    theirs = _seconds(lambda: DawidSkene(n_iter=_ITERATIONS, tol=float("-inf")).fit(renamed))
    yield f"Dawid-Skene: {ours:.2f} s; crowd-kit {theirs:.1f} s; {theirs / ours:.0f} times faster"


def uploads(folder: Path) -> Iterator[str]:
    sizes = in_browser.memory_over_uploads(_export(folder, "1m.csv", 200_000))
    yield "The server's GB after each upload: " + " ".join(f"{size:.2f}" for size in sizes)


PARTS = (
    kappa,
    report,
    start,
    engine,
    engine_fourfold,
    returned,
    tenfold,
    wide,
    label_studio,
    marks,
    marks_tenfold,
    polygons,
    sets,
    dawid_skene,
    in_browser.browser,
    uploads,
)

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    print(f"{os.cpu_count()} cores")
    # An installed package has its bytecode, whatever the environment says.
    compileall.compile_dir(Path(agreement.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            for line in parts[name](Path(scratch)):
                print(line, flush=True)
