"""Simulated batches with texts and metadata, into which one cause of disagreement can be planted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from agreement import Study
from agreement.core.arrays import Floats, Ints, Mask
from agreement.core.items import Items
from agreement.core.ratings import Ratings
from agreement.kinds.scores import single_labels

HARD_WORD, HARD_SOURCE = "refund", "source 0"
_VOCABULARY, _SOURCES = 3000, 8


@dataclass(frozen=True)
class CauseTeam:
    """Each knows an item's label with a chance near `skill`, and otherwise guesses by the mix, or blindly.

    Skill and difficulty are always uneven. Some words and one column go with the true labels, as they do in life.
    """

    people: int
    ratings_per_item: int
    mix: tuple[float, ...]
    items: int = 1000
    skill: float = 0.85
    ordered: bool = False
    blind_guesses: bool = False
    # Each text stands for this many items, which share its true label and its difficulty.
    copies: int = 1

    def can_hold(self, cause: str) -> bool:
        if cause in ("merge_would_help", "looks_ordered"):
            return len(self.mix) > 2 and not self.ordered
        return cause != "camps" or self.people >= 4

    def sample(self, rng: np.random.Generator, cause: str | None = None) -> Study:
        """By the code of the finding that should follow. docs/causes.md says what is planted for each."""
        who = np.sort(rng.random((self.items, self.people)).argsort(axis=1)[:, : self.ratings_per_item], axis=1)
        original = np.arange(self.items) // self.copies
        truth = rng.choice(len(self.mix), (self.items, 1), p=self.mix)[original]
        sources, has_word = rng.integers(_SOURCES, size=self.items), rng.random(self.items)[original] < 0.08
        is_hard = has_word if cause == "hard_words" else (sources == 0) & (cause == "hard_slice")
        guesses = rng.choice(len(self.mix), who.shape, p=None if self.blind_guesses else self.mix)
        labels = np.where(rng.random(who.shape) < self._chances_of_knowing(rng, who, original), truth, guesses)
        is_lost = is_hard[:, None] & (rng.random(who.shape) < 0.8)
        labels = np.where(is_lost, rng.integers(len(self.mix), size=who.shape), labels)
        ratings = Ratings(
            kind=single_labels("ordinal" if self.ordered else "nominal", tuple("abcdefgh"[: len(self.mix)])),
            n_items=self.items,
            annotators=tuple(map(str, range(self.people))),
            item_codes=np.repeat(np.arange(self.items), self.ratings_per_item),
            annotator_codes=who.ravel(),
            label_codes=self._planted(rng, cause, who, labels).ravel(),
        )
        topics = np.where(rng.random(self.items) < 0.7, truth[:, 0], rng.integers(len(self.mix), size=self.items))
        metadata = pd.DataFrame({"source": [f"source {one}" for one in sources], "topic": list(map(str, topics))})
        texts = _texts(rng, truth[:, 0], has_word).take(original * self.copies).reset_index(drop=True)
        details = Items(pd.RangeIndex(self.items).astype(str), texts, None, metadata)
        return Study("simulated", ratings, details)

    def _chances_of_knowing(self, rng: np.random.Generator, who: Ints, original: Ints) -> Floats:
        skills, difficulties = rng.normal(0, 0.6, self.people), rng.normal(0, 1, (len(who), 1))[original]
        return np.asarray(expit(logit(self.skill) + skills[who] - difficulties))

    def _planted(self, rng: np.random.Generator, cause: str | None, who: Ints, labels: Ints) -> Ints:
        top, draws = len(self.mix) - 1, rng.random(who.shape)
        if cause == "camps":
            is_contested = rng.random((len(who), 1)) < 0.3
            return np.where(is_contested & (who % 2 == 1), (labels + (top + 1) // 2) % (top + 1), labels)
        if cause == "strictness" and self.ordered:
            return np.asarray(np.minimum(labels + ((who == 0) & (draws < 0.6)), top))
        if cause == "strictness":
            return np.where((who == 0) & (draws < 0.3), 1, labels)
        if cause == "merge_would_help":
            return np.where((labels < 2) & (draws < 0.2), 1 - labels, labels)
        if cause == "looks_ordered":
            return np.clip(labels + (draws < 0.2) - (draws > 0.8), 0, top)
        return labels


def _texts(rng: np.random.Generator, truth: Ints, has_word: Mask) -> "pd.Series[str]":
    frequencies = 1 / np.arange(1, _VOCABULARY + 1)
    words = rng.choice(_VOCABULARY, (len(truth), 30), p=frequencies / frequencies.sum())
    lengths, cues = rng.integers(5, 30, len(truth)), rng.integers(3, size=len(truth))
    texts = [
        " ".join([*(f"w{word}" for word in row[:length]), f"cue{label}x{cue}", HARD_WORD if is_held else ""]).strip()
        for row, length, label, cue, is_held in zip(words.tolist(), lengths, truth, cues, has_word, strict=True)
    ]
    return pd.Series(texts, dtype=str)
