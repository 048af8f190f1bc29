"""Weeks of a team's work, with each person's skill given week by week."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

MONDAY = date(2026, 1, 5)
MIX = [0.5, 0.3, 0.2]
STEADY = [0.8] * 8
DECLINING = [0.8] * 4 + [0.35] * 4


def week(number):
    return MONDAY + timedelta(weeks=number)


def weekly_ratings(skills, *, seed=0, items=150, per_item=3, ease=None):
    """A skill is the chance of knowing an item, or None for a week away. `ease` scales everyone's in each week."""
    rng, frames = np.random.default_rng(seed), []
    for number, known in enumerate(zip(*skills.values(), strict=True)):
        present = {name: skill for name, skill in zip(skills, known, strict=True) if skill is not None}
        size = items[number] if isinstance(items, list) else items
        who = rng.random((size, len(present))).argsort(axis=1)[:, :per_item]
        knows = rng.random(who.shape) < np.array(list(present.values()))[who] * (ease[number] if ease else 1)
        labels = np.where(knows, rng.choice(3, (size, 1), p=MIX), rng.choice(3, who.shape, p=MIX))
        columns = {
            "item": np.repeat([f"w{number}-{item}" for item in range(size)], who.shape[1]),
            "annotator": np.array(list(present))[who.ravel()],
            "label": np.array(["allow", "review", "remove"])[labels.ravel()],
            "created_at": str(week(number)),
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames, ignore_index=True)


def team(**others):
    return {"ana": STEADY, "bo": STEADY, "cy": STEADY, "di": STEADY} | others
