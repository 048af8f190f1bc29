"""Data that several test modules share."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import agreement
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Source

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real data sets in ../shared are not here")


def shared_entries(folder):
    path = SHARED / folder / "expected.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else []


def synthetic_ratings(seed, *, items=60, raters=3, labels=4, gaps=0.0, skill=0.7, mix=None):
    """A long table whose labels are the numbers from 1, as text."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(labels, items, p=mix)
    given = np.where(rng.random((raters, items)) < skill, truth, rng.choice(labels, (raters, items), p=mix))
    rater, item = np.nonzero(rng.random(given.shape) >= gaps)
    return pd.DataFrame(
        {
            "item": [f"i{number}" for number in item],
            "annotator": [f"r{number}" for number in rater],
            "label": (given[rater, item] + 1).astype(str),
        }
    )


def study_of(columns, **options):
    """A study from each annotator's labels, given as a list or as a string of letters. A dot is a gap."""
    rows = [
        (item, annotator, label)
        for annotator, labels in columns.items()
        for item, label in enumerate(labels)
        if label != "."
    ]
    return agreement.read(pd.DataFrame(rows, columns=["item", "annotator", "label"]), **options)


def ratings_of(study):
    return sorted(study.to_frame().itertuples(index=False, name=None))


def codes(study):
    return [finding.code for finding in agreement.summarize(study, resamples=400).findings]


def synthetic_spans(seed, *, items=30, raters=3):
    """A table of spans on texts of twelve words. Someone who marked nothing has a row without offsets."""
    rng, rows = np.random.default_rng(seed), []
    for item in range(items):
        truth = {word: rng.choice(["x", "y"]) for word in range(0, 12, 2) if rng.random() < 0.4}
        for rater in range(raters):
            marks = [
                (label if rng.random() < 0.9 else "x", 5 * word, 5 * word + (4 if rng.random() < 0.9 else 9))
                for word, label in truth.items()
                if rng.random() < 0.85
            ]
            rows += [(item, f"r{rater}", *mark, " ".join(["word"] * 12)) for mark in marks or [(None,) * 3]]
    return pd.DataFrame(rows, columns=["item", "annotator", "label", "start", "end", "text"])


def reading_of(frame, **options):
    """The frame as it is read from an uploaded CSV file."""
    upload = Source("export.csv", frame.to_csv(index=False).encode())
    return Reading(Files.of_uploads([upload]), ReadOptions(**options))
