"""Synthetic teams that tick sets, mark things and rank. Each item has some true objects, which people see or miss."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from agreement import Study
from agreement.core.arrays import ranges
from agreement.core.estimate import Estimate
from agreement.core.items import LENGTH, Items
from agreement.core.kind import Kind, Part
from agreement.core.ratings import Ratings
from agreement.kinds.boxes import Boxes
from agreement.kinds.masks import Masks
from agreement.kinds.rankings import Rankings
from agreement.kinds.segments import Segments
from agreement.kinds.sets import LabelSets
from agreement.kinds.spans import Spans
from agreement.measures.estimates import Estimator
from agreement.measures.intervals import IntervalOptions

# Each object has a slot of its own: so many characters, seconds or pixels.
SLOT, SLOTS = 20, 12
TEXT = "word " * (SLOT * SLOTS // 5)
_POPULATION = 2000


def span_in(slot: int, shift: float, rng: np.random.Generator) -> tuple[int, int]:
    return slot * SLOT, slot * SLOT + (9 if abs(shift) < 2 else 14)


def segment_in(slot: int, shift: float, rng: np.random.Generator) -> tuple[float, float]:
    start = slot * SLOT + 4 + min(max(shift, -4), 4)
    return round(start, 3), round(start + 4 + 2 * (slot % 4) + abs(rng.normal(0, 0.3)), 3)


def box_in(slot: int, shift: float, rng: np.random.Generator) -> tuple[float, ...]:
    left, top = slot % 4 * SLOT + 4 + shift, slot // 4 * SLOT + 4 + rng.normal(0, 0.3)
    return round(left, 2), round(top, 2), 8.0 + slot % 3, 10.0


def outline_in(slot: int, shift: float, rng: np.random.Generator, corners: int = 6) -> list[float]:
    left, top, width, height = box_in(slot, shift, rng)
    angles = [2 * math.pi * corner / corners for corner in range(corners)]
    points = [(left + width * (1 + math.cos(one)) / 2, top + height * (1 + math.sin(one)) / 2) for one in angles]
    return [round(number, 2) for point in points for number in point]


def _text_of_outline(slot: int, shift: float, rng: np.random.Generator) -> tuple[str]:
    ring = outline_in(slot, shift, rng)
    points = [f"{x} {y}" for x, y in zip(ring[::2], ring[1::2], strict=True)]
    return (f"POLYGON (({', '.join([*points, points[0]])}))",)


PLACES: dict[str, Callable[[int, float, np.random.Generator], Part]] = {
    "spans": span_in,
    "segments": segment_in,
    "boxes": box_in,
    "masks": _text_of_outline,
}
_KINDS: dict[str, Callable[[list[str]], Kind]] = {
    "sets": LabelSets,
    "spans": Spans,
    "segments": lambda answers: Segments(answers, 0.5),
    "boxes": lambda answers: Boxes(answers, 0.5),
    "masks": lambda answers: Masks(answers, 0.5),
    "rankings": Rankings,
}
_FIGURES = {
    "sets": ("krippendorff_alpha_masi",),
    "spans": ("span_f1_exact", "token_fleiss_kappa"),
    "segments": ("segment_f1", "time_kappa", "median_boundary_offset"),
    "boxes": ("box_f1", "mean_iou"),
    "masks": ("mask_f1", "mean_dice"),
    "rankings": ("kendall_tau", "top_choice_agreement"),
}
KINDS = tuple(_KINDS)


def marks_on_an_item(
    place: Callable[[int, float, np.random.Generator], Part],
    objects: int,
    mix: tuple[float, ...],
    slips: float,
    raters: int,
    rng: np.random.Generator,
) -> list[list[Part]]:
    """A third of the slips are misses, a third other labels, and a third marks that are far off."""
    slots, labels = rng.permutation(SLOTS)[:objects].tolist(), rng.choice(len(mix), objects, p=mix).tolist()
    answers = []
    for _ in range(raters):
        marks = []
        for slot, label, luck, shift in zip(
            slots, labels, rng.random(objects), rng.normal(0, 0.5, objects), strict=True
        ):
            slip = int(3 * luck / slips) if luck < slips else None
            given = rng.choice(len(mix), p=mix) if slip == 1 else label
            if slip != 0:
                marks.append((*place(slot, 4.0 if slip == 2 else float(shift), rng), f"label {given}"))
        answers.append(marks)
    return answers


@dataclass(frozen=True)
class MarkingTeam:
    """Where it is `clustered`, the number of marks varies widely, and all the slips fall on a quarter of the items.

    Batches are drawn from one fixed population of items, so the truth is exactly that population's figure.
    """

    kind: str
    slips: float
    raters: int
    mix: tuple[float, ...]
    clustered: bool = False

    def _answers(self, rng: np.random.Generator) -> list[str]:
        slips = self.slips * (4 * (rng.random() < 0.25) if self.clustered else 1)
        if self.kind == "sets":
            chances = np.array(self.mix)
            true = rng.random(len(chances)) < chances
            ticks = (
                np.where(rng.random(len(true)) < slips, rng.random(len(true)) < chances, true)
                for _ in range(self.raters)
            )
            return [LabelSets.written((f"label {code}",) for code in np.flatnonzero(own)) for own in ticks]
        if self.kind == "rankings":
            quality = np.log(self.mix) + rng.gumbel(size=len(self.mix))
            seen = (np.round(-3 * (quality + rng.normal(0, 5 * slips, len(quality)))) for _ in range(self.raters))
            return [Rankings.written((place, f"label {code}") for code, place in enumerate(own)) for own in seen]
        objects = min(rng.geometric(0.3) - 1 if self.clustered else rng.poisson(3), SLOTS)
        return list(map(Spans.written, marks_on_an_item(PLACES[self.kind], objects, self.mix, slips, self.raters, rng)))

    @cached_property
    def _population(self) -> Study:
        rng = np.random.default_rng(0)
        codes, answers = pd.factorize(
            pd.Series([one for _ in range(_POPULATION) for one in self._answers(rng)]), sort=True
        )
        return self._study(_KINDS[self.kind](list(answers)), codes)

    def _study(self, kind: Kind, codes: np.ndarray) -> Study:
        size = len(codes) // self.raters
        items, people = np.indices((size, self.raters)).reshape(2, -1)
        details = Items(
            pd.RangeIndex(size).astype(str),
            pd.Series([TEXT] * size),
            metadata=pd.DataFrame({LENGTH: [SLOT * SLOTS] * size}),
        )
        return Study(
            "question", Ratings(kind, size, tuple(map(str, range(self.raters))), items, people, codes), details
        )

    def sample(self, items: int, rng: np.random.Generator) -> Study:
        whole, starts = self._population, self.raters * rng.integers(_POPULATION, size=items)
        codes = whole.ratings.label_codes[ranges(starts, np.full(items, self.raters))]
        if self.kind != "sets":
            return self._study(whole.kind, codes)
        # The imaginary items are made of the sets in use, as they are in a file.
        used, codes = np.unique(codes, return_inverse=True)
        return self._study(LabelSets([whole.labels[code] for code in used]), codes)

    def measured(self, estimator: Estimator) -> Iterator[tuple[str | None, Estimate]]:
        yield from ((None, estimator.estimate(name)) for name in _FIGURES[self.kind])
        yield from estimator.per_class(estimator.study.headline_choice.class_family).items()

    @cached_property
    def _truths(self) -> dict[tuple[str, str | None], float]:
        figures = self.measured(Estimator(self._population, IntervalOptions(resamples=100)))
        return {(estimate.name, label): estimate.value for label, estimate in figures}

    def truth(self, name: str, label: str | None) -> float:
        return self._truths[name, label]
