"""The Gamma draws that weight patterns in a resample. On a large study they are most of an interval's cost."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from agreement.core.arrays import Floats, sums

# From this shape on, Wilson and Hilferty's cube of a normal draw is within 0.0001 of Gamma at any quantile.
_NEARLY_NORMAL = 100
# By then a jump has under a thousandth of its size.
_FADED = 7


def gamma_weights(shapes: Floats, resamples: int, rng: np.random.Generator) -> Floats:
    """Resamples by shapes."""
    size = (resamples, len(shapes))
    if (shapes == 1).all():
        return rng.standard_exponential(size)
    if shapes.min() < _NEARLY_NORMAL:
        return rng.standard_gamma(shapes, size)
    # A normal draw is as likely as its negative, so half of them come free.
    half = -(-resamples // 2)
    root = np.empty((2 * half, len(shapes)))
    np.divide(rng.standard_normal(out=root[:half]), np.sqrt(9 * shapes), out=root[:half])
    np.negative(root[:half], out=root[half:])
    root += 1 - 1 / (9 * shapes)
    root *= root * root
    root *= shapes
    return root[:resamples]


def last_tiny_gamma_weights(sides: Floats, resamples: int, rng: np.random.Generator) -> tuple[Floats, ...]:
    """`tiny_gamma_weights` for each row of shapes, read-only. Draw nothing from `rng` afterwards.

    Questions with as many labels ask for the very same draws, so the latest few are kept.
    """
    return _drawn(_Request(sides.shape, sides.tobytes(), resamples, repr(rng.bit_generator.state), rng))


@dataclass(frozen=True)
class _Request:
    """Equal requests give equal draws."""

    size: tuple[int, ...]
    shapes: bytes
    resamples: int
    state: str
    rng: np.random.Generator = field(compare=False)


@lru_cache(maxsize=4)
def _drawn(request: _Request) -> tuple[Floats, ...]:
    sides = np.frombuffer(request.shapes).reshape(request.size)
    weights = tuple(tiny_gamma_weights(side, request.resamples, request.rng) for side in sides)
    for side in weights:
        side.flags.writeable = False
    return weights


def tiny_gamma_weights(shapes: Floats, resamples: int, rng: np.random.Generator) -> Floats:
    """As `gamma_weights`, for shapes so small that most draws are next to nothing.

    Gamma(a) is a sum of exponential jumps that arrive at rate a and fade as exp(-t), so only the early ones are drawn.
    """
    columns = np.repeat(np.arange(len(shapes)), rng.poisson(shapes * resamples * _FADED))
    jumps = rng.standard_exponential(len(columns)) * np.exp(-_FADED * rng.random(len(columns)))
    cells = rng.integers(resamples, size=len(columns)) * len(shapes) + columns
    return sums(cells, jumps, resamples * len(shapes)).reshape(resamples, len(shapes))
