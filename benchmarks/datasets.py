"""Seeded synthetic exports of any size."""

import json
import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet
from scipy.stats import mode

from benchmarks.marked_teams import marks_on_an_item, span_in

_TERMS = """agreement = { at_least = 0.6 }
classes = { at_least = 0.5 }
gold = { accuracy_at_least = 0.75 }
delivery = { overlap_at_least = 0.2 }
audit = { acceptable_error = 0.02, rejectable_error = 0.06 }
"""


def ratings(items: int, per_item: int, annotators: int, classes: int, first: int = 0) -> pd.DataFrame:
    """A long table of categoricals. People know an item's class 80% of the time, and otherwise guess."""
    rng, shape = np.random.default_rng(first), (items, per_item)
    steps = rng.integers(1, max(annotators // per_item, 1) + 1, shape)
    who = (rng.integers(annotators, size=(items, 1)) + steps.cumsum(axis=1)) % annotators
    labels = np.where(
        rng.random(shape) < 0.8, rng.integers(classes, size=(items, 1)), rng.integers(classes, size=shape)
    )
    columns = {
        "item": (np.repeat(np.arange(items), per_item), pd.RangeIndex(first, first + items)),
        "annotator": (who.ravel(), pd.RangeIndex(annotators)),
        "label": (labels.ravel(), pd.RangeIndex(classes)),
    }
    return pd.DataFrame(
        {
            name: pd.Categorical.from_codes(codes, f"{name}_" + numbers.astype(str))
            for name, (codes, numbers) in columns.items()
        }
    )


def save_delivery(folder: Path, items: int, weeks: int = 26) -> list[Path]:
    """An export that gives every page work, with its settings and terms.

    Five of 500 people rate each item, over many weeks. A model rates them all, and one item in 20 has a gold label.
    """
    rng, frame = np.random.default_rng(1), ratings(items, 6, 500, 20)
    item, is_model = frame["item"].cat.codes.to_numpy(), np.arange(len(frame)) % 6 == 0
    seconds = item / items * (7 * weeks - 1) * 86_400 + rng.integers(86_400, size=len(frame))
    commonest = mode(frame["label"].cat.codes.to_numpy().reshape(items, 6), axis=1).mode
    gold = np.where(item % 20 == 0, commonest[item], -1)
    frame = frame.assign(
        annotator=frame["annotator"].cat.add_categories("model").mask(is_model, "model"),
        gold=pd.Categorical.from_codes(gold, frame["label"].cat.categories),
        created_at=(np.datetime64("2026-01-05T00:00:00") + seconds.astype("timedelta64[s]")).astype(str),
    )
    settings, terms = folder / "settings.toml", folder / "terms.toml"
    settings.write_text('format_version = 1\nmodels = ["model"]\n', encoding="utf-8")
    terms.write_text(_TERMS, encoding="utf-8")
    return [save(frame, folder / "delivery.csv"), settings, terms]


def save_in_parts(folder: Path, millions: int) -> Path:
    """A folder of Parquet files, each of 5 million ratings on items of its own."""
    folder.mkdir(exist_ok=True)
    for part in range(millions // 5):
        if not (path := folder / f"{part}.parquet").exists():
            save(ratings(1_000_000, 5, 500, 20, first=part * 1_000_000), path)
    return folder


def save_shuffled(parts: Path, folder: Path) -> Path:
    """The same rows in no order, so that no part of the file can be skipped."""
    return _rewritten(parts, folder, "FROM parts ORDER BY hash(item, annotator)")


def save_with_repeats(parts: Path, folder: Path) -> Path:
    """The same rows with times, and one in ten thousand given again later."""
    query = """
        SELECT *, TIMESTAMP '2026-01-01' + to_seconds(3 * item[6:]::BIGINT) AS created_at FROM parts
        UNION ALL
        SELECT item, annotator, 'label_1', TIMESTAMP '2026-12-20' FROM parts WHERE hash(item, annotator) % 10000 = 0
    """
    return _rewritten(parts, folder, query)


def _rewritten(parts: Path, folder: Path, query: str) -> Path:
    folder.mkdir(exist_ok=True)
    if not (path := folder / "0.parquet").exists():
        with duckdb.connect(config={"memory_limit": "4GB"}) as engine:
            engine.read_parquet(str(parts / "*.parquet")).query("parts", query).to_parquet(str(path))
    return folder


def label_sets(items: int, labels: int = 30, most: int = 4) -> pd.DataFrame:
    """Three people an item. Each has its true ticks, and every one of them may be swapped for another."""
    frame, rng = ratings(items, 3, 50, 2), np.random.default_rng(1)
    ticks = np.repeat(rng.integers(labels, size=(items, most)), 3, axis=0)
    ticks = np.where(rng.random(ticks.shape) < 0.2, rng.integers(labels, size=ticks.shape), ticks)
    ticks = np.where(np.arange(most) <= np.repeat(rng.integers(most, size=(items, 1)), 3, axis=0), ticks, ticks[:, :1])
    distinct, codes = np.unique(np.sort(ticks, axis=1), axis=0, return_inverse=True)
    written = ["|".join(f"topic {label}" for label in dict.fromkeys(own)) for own in distinct.tolist()]
    return frame.assign(label=pd.Categorical(written).take(codes))


def save_spans(path: Path, items: int) -> Path:
    rng = np.random.default_rng(0)
    rows = [
        (item, f"annotator_{person}", label, start, end)
        for item in range(items)
        for person, own in enumerate(marks_on_an_item(span_in, 8, (0.2,) * 5, 0.15, 3, rng))
        for start, end, label in own
    ]
    pd.DataFrame(rows, columns=["item", "annotator", "label", "start", "end"]).to_csv(path, index=False)
    return path


def save(frame: pd.DataFrame, path: Path) -> Path:
    table = pa.Table.from_pandas(frame, preserve_index=False).cast(pa.schema(dict.fromkeys(frame, pa.large_string())))
    if path.suffix == ".parquet":
        parquet.write_table(table, path)
    else:
        csv.write_csv(table, path, csv.WriteOptions(quoting_style="none", quoting_header="none"))
    return path


def save_label_studio(path: Path, megabytes: int) -> Path:
    """Tasks with three annotations each, and the fields that Label Studio writes."""
    rng, size = np.random.default_rng(0), 0
    tasks: list[str] = []
    words = re.findall("[a-z]+", "my order never came and the invoice was late so please refund it")
    while size < megabytes * 10**6:
        number, truth = len(tasks) + 1, int(rng.integers(10))
        stamp = f"2026-03-{2 + number % 5:02}T{number % 24:02}:{number % 60:02}:00.{number % 10**6:06}Z"
        annotations: list[object] = [
            {
                "id": 3 * number + seat,
                "completed_by": (number + 7 * seat) % 40 + 1,
                "result": [
                    {
                        "id": f"{number:08x}{seat}",
                        "type": "choices",
                        "value": {"choices": [f"topic {truth if rng.random() < 0.8 else rng.integers(10)}"]},
                        "origin": "manual",
                        "to_name": "text",
                        "from_name": "topic",
                    }
                ],
                "was_cancelled": False,
                "ground_truth": False,
                "created_at": stamp,
                "updated_at": stamp,
                "draft_created_at": None,
                "lead_time": round(rng.lognormal(3, 0.5), 3),
                "prediction": {},
                "result_count": 1,
                "unique_id": f"{number:032x}{seat}",
                "task": number,
                "project": 1,
                "updated_by": (number + 7 * seat) % 40 + 1,
                "parent_prediction": None,
                "parent_annotation": None,
            }
            for seat in range(3)
        ]
        data = {"text": " ".join(rng.choice(words, 30))}
        task = {"id": number, "annotations": annotations, "drafts": [], "predictions": [], "data": data, "meta": {}}
        tasks.append(json.dumps(task | {"created_at": stamp, "updated_at": stamp, "project": 1}))
        size += len(tasks[-1]) + 1
    path.write_text(f"[{','.join(tasks)}]", encoding="utf-8")
    return path
