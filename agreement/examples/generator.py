"""Makes a synthetic export from a description of its items and its team."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

_CHOICE = re.compile(r"\{([^{}]*)\}")
_START, _GOLD_SHARE = pd.Timestamp("2026-03-02 09:00"), 0.25


@dataclass(frozen=True)
class Kind:
    """A kind of item: how common it is, how annotators vote on it, and texts with `{this|that}` choices."""

    weight: float
    votes: Mapping[str, float]
    texts: tuple[str, ...]
    # By default the first of the votes.
    gold: str = ""


@dataclass(frozen=True, kw_only=True)
class Example:
    file_name: str
    title: str
    hint: str
    kinds: tuple[Kind, ...]
    items: int
    annotators: int
    ratings_per_item: int
    metadata: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # For an annotator's number, the labels that they give in place of the ones they mean.
    habits: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    order: tuple[str, ...] | None = None
    # The share of items that get more than one rating.
    overlap: float = 1
    # With days, ratings have times and a few items gold. For an annotator's number, the share that they guess.
    days: int = 0
    guessing: Mapping[int, float] = field(default_factory=dict)
    # Models rate every item. For each one's name, the share that it guesses.
    models: Mapping[str, float] = field(default_factory=dict)

    def csv(self, seed: int = 0) -> bytes:
        rng = np.random.default_rng(seed)

        def pick(options: list[str] | tuple[str, ...]) -> str:
            return options[rng.integers(len(options))]

        weights = np.array([kind.weight for kind in self.kinds])
        rows = []
        for number, which in enumerate(rng.choice(len(weights), self.items, p=weights / weights.sum()), 1):
            kind = self.kinds[which]
            about = {"text": _CHOICE.sub(lambda choice: pick(choice[1].split("|")), pick(kind.texts))}
            about |= {name: pick(values) for name, values in self.metadata.items()}
            size = self.ratings_per_item if self.overlap == 1 or rng.random() < self.overlap else 1
            if self.days:
                about["time"] = str(
                    _START + pd.Timedelta(days=number * self.days // (self.items + 1), seconds=12 * number)
                )
                about["gold"] = (kind.gold or next(iter(kind.votes))) * (rng.random() < _GOLD_SHARE)
            for person in sorted(rng.choice(self.annotators, size, replace=False) + 1):
                label = str(rng.choice(list(kind.votes), p=list(kind.votes.values())))
                label = self.habits.get(person, {}).get(label, label)
                if person in self.guessing and rng.random() < self.guessing[person]:
                    label = pick([next(iter(other.votes)) for other in self.kinds])
                if self.days:
                    about["seconds"] = f"{rng.lognormal(3.1, 0.4) * (1 - self.guessing.get(person, 0)) ** 2:.1f}"
                rows.append({"item": number, "annotator": f"annotator_{person}", "label": label, **about})
            for model, guessed in self.models.items():
                answered = self.kinds[rng.integers(len(self.kinds))] if rng.random() < guessed else kind
                rows.append({"item": number, "annotator": model, "label": next(iter(answered.votes)), **about})
        return pd.DataFrame(rows).to_csv(index=False).encode()
