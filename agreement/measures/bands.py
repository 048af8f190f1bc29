"""Conventional words for ranges of agreement."""

import math
from dataclasses import dataclass
from typing import Literal

from agreement.core.errors import InputError
from agreement.core.estimate import Estimate
from agreement.core.phrases import displayed, listing
from agreement.core.study import Study
from agreement.measures.catalogue import lookup

BandsName = Literal["landis-koch", "four-step", "krippendorff"]
# Advice and findings turn on these, whichever convention names the value.
NEEDS_FIXING, WELL_POSED = 0.4, 0.6


@dataclass(frozen=True)
class Bands:
    title: str
    # Each word with the lowest value, as displayed, that earns it.
    floors: tuple[tuple[float, str], ...]

    def of(self, value: float) -> str | None:
        return next((word for floor, word in reversed(self.floors) if displayed(value) >= floor), None)

    def __str__(self) -> str:
        (_, lowest), *rest = self.floors
        return ", ".join([f"{lowest} below {rest[0][0]:.2f}", *(f"{word} from {floor:.2f}" for floor, word in rest)])


BANDS: dict[BandsName, Bands] = {
    "landis-koch": Bands(
        "Landis-Koch",
        (
            (-math.inf, "poor"),
            (0, "slight"),
            (0.21, "fair"),
            (0.41, "moderate"),
            (0.61, "substantial"),
            (0.81, "almost perfect"),
        ),
    ),
    "four-step": Bands(
        "0.4 / 0.6 / 0.8", ((-math.inf, "poor"), (0.4, "moderate"), (0.61, "substantial"), (0.81, "strong"))
    ),
    "krippendorff": Bands("Krippendorff", ((-math.inf, "unreliable"), (0.667, "tentative"), (0.8, "reliable"))),
}


def band_of(estimate: Estimate, bands: BandsName) -> str | None:
    """None if the value is undefined, or is not chance-corrected agreement."""
    return bands_named(bands).of(estimate.value) if lookup(estimate.name).banded else None


def bands_for(study: Study, name: BandsName) -> Bands:
    """A project's target takes the place of the convention."""
    if (target := study.provenance.target) is None:
        return bands_named(name)
    return Bands("target", ((-math.inf, "below the target"), (target, "meets the target")))


def band_in(study: Study, estimate: Estimate, name: BandsName) -> str | None:
    """A target is for the headline figure alone."""
    if study.provenance.target is None:
        return band_of(estimate, name)
    return bands_for(study, name).of(estimate.value) if estimate.name == study.headline_choice.name else None


def bands_named(name: BandsName) -> Bands:
    if name not in BANDS:
        raise InputError(f"The bands cannot be {name!r}. The choices are {listing(BANDS)}.")
    return BANDS[name]
