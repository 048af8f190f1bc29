"""How numbers and names are written in messages, so that every output words them alike."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import zip_longest

_NARROWEST = 12


def displayed(value: float) -> float:
    """The value at the two decimals shown. Bands and advice use it, so they match what is read."""
    if not math.isfinite(value):
        return value
    return float(Decimal(f"{value:.10f}").quantize(Decimal("0.01"), ROUND_HALF_UP)) + 0.0


def figure(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{displayed(value):.2f}"


def span(low: float, high: float) -> str:
    return "undefined" if math.isnan(low) else f"{figure(low)} to {figure(high)}"


def percent(share: float) -> str:
    """A whole percentage, with a decimal where rounding would claim none or all."""
    if math.isnan(share):
        return "undefined"
    if 0 < share < 0.01:
        return f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    if 0.99 < share < 1:
        return f"{share:.1%}" if share <= 0.999 else "over 99.9%"
    return f"{share:.0%}"


def level(confidence: float) -> str:
    return f"{confidence * 100:g}%"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def so_far(doing: str, done: int, total: int) -> str:
    return f"{doing}: {done:,} of {total:,}" if total else doing


def shorten(text: str, width: int) -> str:
    """The end is kept too, since long names often differ only there."""
    line, tail = " ".join(text.split()), width // 4
    return line if len(line) <= width else f"{line[: width - tail - 1]}…{line[-tail:]}"


def shortened(names: Sequence[str], width: int) -> list[str]:
    """Names that would shorten alike keep the part where they differ instead of their end."""
    short = [shorten(name, width) for name in names]
    alike = defaultdict(list)
    for place, name in enumerate(short):
        alike[name].append(place)
    for places in alike.values():
        whole = [" ".join(names[place].split()) for place in places]
        if len(set(whole)) > 1 and width >= _NARROWEST:
            head = width // 3
            fork = next(at for at, letters in enumerate(zip_longest(*whole)) if len(set(letters)) > 1)
            start = max(whole[0].rfind(" ", 0, fork) + 1, fork - 4, head)
            for place, rest in zip(places, shortened([one[start:] for one in whole], width - head - 1), strict=True):
                short[place] = f"{whole[0][:head]}…{rest}"
    return short


def quote(name: str) -> str:
    return f"“{shorten(name, 80)}”"


def listing(parts: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    shown = list(parts)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(names: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    return listing(map(quote, names), most, joiner)


def beside(value: float, limit: float, *, share: bool = False) -> str:
    """With as many decimals as it takes to show on which side of `limit` the value lies."""
    if math.isnan(value):
        return "undefined"
    forms = [f".{digits}%" for digits in range(1, 9)] if share else [f".{digits}f" for digits in range(3, 11)]
    form = next((one for one in forms if value == limit or format(value, one) != format(limit, one)), forms[0])
    return format(value, form)


def roughly(number: float) -> int:
    """Rounded up to two significant digits."""
    step = 10 ** max(len(str(math.ceil(number))) - 2, 0)
    return int(math.ceil(number / step) * step)


def duration(seconds: float) -> str:
    if seconds >= 120:
        return f"{seconds / 60:,.0f} minutes"
    return f"{seconds:.2g} seconds" if seconds < 10 else f"{seconds:.0f} seconds"


def natural_key(name: str) -> tuple[str, str]:
    """Sorts `rater2` before `rater10`."""
    return re.sub("[0-9]+", lambda run: run[0].zfill(20), name.casefold()), name
