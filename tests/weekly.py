"""Synthetic weekly exports, and what a project that holds them should contain."""

import numpy as np
import pandas as pd

FIRST_MONDAY = pd.Timestamp("2025-01-06")


def weekly_ratings(seed=0, *, weeks=4, items=30):
    """A long table. Three of four people rate each item, all within its week."""
    rng, size = np.random.default_rng(seed), weeks * items
    item = np.repeat(np.arange(size), 3)
    people = rng.permuted(np.tile(np.arange(4), (size, 1)), axis=1)[:, :3].ravel()
    labels = np.where(rng.random(3 * size) < 0.75, rng.integers(3, size=size)[item], rng.integers(3, size=3 * size))
    seconds = item // items * 7 * 86_400 + rng.integers(5 * 86_400, size=3 * size)
    return pd.DataFrame(
        {
            "item": [f"t{number}" for number in item],
            "annotator": [f"annotator {number}" for number in people],
            "label": np.array(["billing", "bug", "praise"])[labels],
            "created_at": (FIRST_MONDAY + pd.to_timedelta(seconds, "s")).astype(str),
            "text": [f"The synthetic message with the number {number}." for number in item],
            "week": item // items,
        }
    )


def export_of(ratings, weeks, *, timed=True):
    """The CSV of these weeks."""
    return (
        ratings[ratings["week"].isin(weeks)]
        .drop(columns=["week"] + ([] if timed else ["created_at"]))
        .to_csv(index=False)
    )


def triples(ratings):
    return sorted(ratings[["item", "annotator", "label"]].itertuples(index=False, name=None))


def held(study):
    return triples(study.to_frame())
