"""The ways in which tools pack a mask, each unpacked to the lengths of its runs of pixels, the first of them off.

Each raises `ValueError` for bytes that are no mask.
"""

import base64
import io
from collections.abc import Sequence

import numpy as np

from agreement.core.arrays import Ints, Mask

_MOST_SHIFT = 60
_CHANNELS = 4


def of_pixels(pixels: Mask) -> list[int]:
    return _merged(pixels.ravel(), np.ones(pixels.size, dtype=np.int64))


def of_coco(counts: str) -> list[int]:
    """A letter holds five bits, the lowest first, and a sixth that says if more follow.

    From the fourth on, a number is the difference from the last run of its sort.
    """
    runs: list[int] = []
    number = shift = 0
    for letter in counts:
        if not 0 <= (bits := ord(letter) - 48) < 64 or shift > _MOST_SHIFT:
            raise ValueError(letter)
        number, shift = number | (bits & 31) << shift, shift + 5
        if not bits & 32:
            signed = number - (1 << shift) if bits & 16 else number
            runs.append(signed + runs[-2] if len(runs) > 2 else signed)
            number = shift = 0
    if shift:
        raise ValueError(counts)
    return runs


def of_label_studio(packed: Sequence[int]) -> list[int]:
    """Its brush packs red, green, blue and alpha, as stretches of one value and stretches spelled out.

    Soft edges are cut at half of the strongest alpha.
    """
    bits = format(int.from_bytes(b"\x01" + bytes(packed)), "b")[1:]
    total, word = int(bits[:32], 2), int(bits[32:37], 2) + 1
    widths = [int(bits[at : at + 4], 2) + 1 for at in range(37, 53, 4)]
    values, lengths, done, at = [], [], 0, 53
    while done < total:
        is_one_value, width = bits[at : at + 1] == "1", widths[int(bits[at + 1 : at + 3], 2)]
        length, at = int(bits[at + 3 : at + 3 + width], 2) + 1, at + 3 + width
        for _ in range(1 if is_one_value else length):
            values.append(int(bits[at : at + word], 2))
            lengths.append(length if is_one_value else 1)
            at += word
        done += length
    pixels = np.diff(np.cumsum(lengths, dtype=np.int64).clip(0, total) // _CHANNELS, prepend=0)
    alphas = np.array(values, dtype=np.int64)[pixels > 0]
    return _merged(2 * alphas > alphas.max(initial=0), pixels[pixels > 0])


def for_label_studio(runs: Sequence[int]) -> list[int]:
    """Packed as `of_label_studio` reads it, in stretches of one value with 16 bits for their length."""
    longest, bits = (
        2**16,
        [f"{_CHANNELS * sum(runs):032b}{8 - 1:05b}", *(f"{width - 1:04b}" for width in (3, 4, 8, 16))],
    )
    for place, run in enumerate(runs):
        whole, rest = divmod(_CHANNELS * run, longest)
        bits += [f"111{length - 1:016b}{255 * (place % 2):08b}" for length in [*[longest] * whole, rest] if length]
    packed = "".join(bits)
    size = -(-len(packed) // 8)
    return list(int(packed.ljust(8 * size, "0"), 2).to_bytes(size))


def of_picture(encoded: str) -> tuple[list[int], tuple[int, int]]:
    """From a PNG in base 64, with its width and height. What is opaque is on or, if all is, what is not black."""
    from PIL import Image  # slow to import

    try:
        image = Image.open(io.BytesIO(base64.b64decode(encoded.rpartition(",")[2])), formats=["PNG"])
        colours = np.asarray(image.convert("RGBA"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError from error
    alphas = colours[..., 3]
    return of_pixels(np.where(alphas.all(), colours[..., :3].any(axis=2), alphas > alphas.max() // 2)), image.size


def _merged(is_on: Mask, lengths: Ints) -> list[int]:
    turns = np.flatnonzero(np.diff(is_on, prepend=False))
    starts = np.cumsum(lengths) - lengths
    return list(map(int, np.diff(starts[turns], prepend=0, append=lengths.sum())))
