"""Reads each table with no options, and compares the result with what was written."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

import agreement
from benchmarks.table_corpus import lookalikes, ratings
from benchmarks.table_corpus.teams import pick

TABLES = 360
# Every sixth table holds no ratings.
_EVERY = 6
Verdict = Literal["right", "wrong", "refused"]


@dataclass(frozen=True)
class Outcome:
    name: str
    holds_ratings: bool
    verdict: Verdict
    is_doubted: bool


@dataclass(frozen=True)
class Score:
    tables: int
    right: int
    silently_wrong: int
    # Of the tables of ratings that were read rightly: all, and those doubted all the same.
    right_ratings: int
    needless_doubts: int

    @classmethod
    def of(cls, outcomes: list[Outcome]) -> "Score":
        right = [one for one in outcomes if one.verdict == "right"]
        silent = [one for one in outcomes if one.verdict == "wrong" and not one.is_doubted]
        rated = [one for one in right if one.holds_ratings]
        return cls(len(outcomes), len(right), len(silent), len(rated), sum(one.is_doubted for one in rated))


def synthetic(folder: Path, seeds: Iterable[int]) -> Iterator[Outcome]:
    for seed in seeds:
        rng, (turn, place) = np.random.default_rng(seed), divmod(seed, _EVERY)
        if place == 0:
            writer = lookalikes.WRITERS[turn % len(lookalikes.WRITERS)]
            yield _on_lookalike(_saved(writer(rng), folder / f"{writer.__name__}-{seed}.csv", rng))
        else:
            layout = ratings.WRITERS[(seed - turn) % len(ratings.WRITERS)]
            known = layout(rng)
            yield _on_ratings(_saved(known.rows, folder / f"{layout.__name__}-{seed}.csv", rng), known)


def real(shared: Path) -> Iterator[Outcome]:
    """The plain tables among the real data sets, against their rows or their recorded counts."""
    for path in sorted(shared.glob("reference/*.csv")):
        frame = pd.read_csv(path, dtype=str, keep_default_na=False)
        if list(frame.columns) == ["item", "annotator", "label"]:
            frame = frame.drop_duplicates(["item", "annotator"], keep="last")
            answers = [list(own) for _, own in frame.groupby("item")["label"]]
            yield _on_ratings(path, ratings.Known([], [answers], frame["annotator"].nunique()))
    listed = shared / "exports" / "expected.json"
    for entry in json.loads(listed.read_text(encoding="utf-8")) if listed.exists() else ():
        if entry["format"] == "spreadsheet":
            studies, right = _read(shared / "exports" / entry["path"]), entry["questions"][0]
            sizes = [(study.n_items, len(study.annotators), study.n_ratings) for study in studies]
            is_right = (right["n_items"], right["n_annotators"], right["n_ratings"]) in sizes
            yield Outcome(
                entry["path"], True, "right" if is_right else "wrong", any(one.provenance.doubt for one in studies)
            )


def _saved(rows: ratings.Rows, path: Path, rng: np.random.Generator) -> Path:
    with path.open("w", newline="", encoding=pick(rng, ["utf-8", "utf-8-sig"])) as file:
        writer = csv.writer(file, delimiter=pick(rng, [",", ",", ";", "\t"]))
        if rng.random() < 0.1:
            writer.writerows([["Exported in March", *[""] * (len(rows[0]) - 1)], []])
        writer.writerows(rows)
    return path


def _read(path: Path) -> list[agreement.Study]:
    try:
        return list(agreement.read_questions(path).values())
    except agreement.InputError:
        return []


def _on_lookalike(path: Path) -> Outcome:
    """Refusing it is right, and so is doubting it or finding nobody to compare."""
    studies = _read(path)
    misleads = any(study.n_shared_items and not study.provenance.doubt for study in studies)
    return Outcome(path.name, False, "wrong" if misleads else "right", any(study.provenance.doubt for study in studies))


def _on_ratings(path: Path, known: ratings.Known) -> Outcome:
    """Right means the same labels on the same items for each question, and as many annotators."""
    if not (studies := _read(path)):
        return Outcome(path.name, True, "refused", False)
    found = [[list(own) for _, own in study.to_frame().astype(str).groupby("item")["label"]] for study in studies]
    people = {len(study.annotators) if (not study.ratings.is_anonymous) else None for study in studies}
    is_right = sorted(map(_patterns, found)) == sorted(map(_patterns, known.answers)) and people == {known.annotators}
    return Outcome(path.name, True, "right" if is_right else "wrong", any(study.provenance.doubt for study in studies))


def _patterns(items: ratings.Rows) -> list[tuple[tuple[str, ...], int]]:
    return sorted(Counter(tuple(sorted(filter(None, labels))) for labels in items).items())
