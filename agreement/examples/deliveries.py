"""Two synthetic vendors over four weeks. One slips in the third, is rejected, and delivers that lot again."""

import io
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from agreement.examples.batches import EXAMPLES

NAME = "Example: two vendors"
TERMS = {
    "Vendor A": "[audit]\nacceptable_error = 0.02\nrejectable_error = 0.06\n",
    "Vendor B": "[gold]\naccuracy_at_least = 0.85\n\n[audit]\nacceptable_error = 0.02\nrejectable_error = 0.08\n",
}
_FIRST_DAY, _ITEMS, _GOLD_ITEMS, _LABELLED_TWICE, _TEAM = date(2026, 3, 2), 600, 80, 120, 4
# The vendor, the lot, the days since the first delivery, and the share of wrong labels.
_SCHEDULE = (
    ("Vendor A", 1, 0, 0.012),
    ("Vendor B", 2, 2, 0.015),
    ("Vendor A", 3, 11, 0.008),
    ("Vendor B", 4, 16, 0.13),
    ("Vendor B", 4, 22, 0.012),
    ("Vendor A", 5, 24, 0.01),
)


@dataclass(frozen=True, eq=False)
class ExampleDelivery:
    """`truth` has the right label by item, for the synthetic auditor."""

    vendor: str
    day: date
    name: str
    content: bytes
    truth: "pd.Series[str]"

    @property
    def gold(self) -> "pd.Series[str]":
        return self.truth.iloc[:: _ITEMS // _GOLD_ITEMS]


def deliveries() -> list[ExampleDelivery]:
    tickets, found = _tickets(), []
    for number, (vendor, lot, days, error) in enumerate(_SCHEDULE):
        items = tickets.sample(_ITEMS, replace=True, random_state=lot, ignore_index=True)
        items["item"] = [f"{lot}-{place:03}" for place in range(_ITEMS)]
        day, letter = _FIRST_DAY + timedelta(days=days), vendor[-1].lower()
        ratings = _labelled(items, error, letter, np.random.default_rng(number))
        name, truth = f"synthetic-vendor-{letter}-{day}.csv", items.set_index("item")["label"]
        found.append(ExampleDelivery(vendor, day, name, ratings.to_csv(index=False).encode(), truth))
    return found


def _tickets() -> pd.DataFrame:
    """Texts whose topic is plain, each with that topic as its label."""
    plain = [kind for kind in EXAMPLES[0].kinds if max(kind.votes.values()) > 0.9]
    kinds = tuple(replace(kind, votes={next(iter(kind.votes)): 1}) for kind in plain)
    example = replace(EXAMPLES[0], kinds=kinds, items=200, ratings_per_item=1)
    return pd.read_csv(io.BytesIO(example.csv()), usecols=["text", "label"])


def _labelled(items: pd.DataFrame, error: float, team: str, rng: np.random.Generator) -> pd.DataFrame:
    """Some items are labelled twice. On half of the wrong ones among those, the second person is right."""
    codes, labels = pd.factorize(items["label"])
    is_wrong = rng.permutation(len(items)) < round(error * len(items))
    given = (codes + is_wrong * rng.integers(1, len(labels), len(items))) % len(labels)
    again = np.where(rng.random(len(items)) < 0.5, codes, given)
    # Whoever labelled an item reworks it, so that a redelivery replaces every rating of the attempt before.
    first = np.arange(len(items)) % _TEAM
    names = np.array([f"{team}_{person + 1}" for person in range(_TEAM)])
    ratings = [
        items.assign(annotator=names[first], label=labels.take(given)),
        items.assign(annotator=names[(first + 1) % _TEAM], label=labels.take(again)).head(_LABELLED_TWICE),
    ]
    return pd.concat(ratings).sort_index(kind="stable")[["item", "annotator", "label", "text"]]
