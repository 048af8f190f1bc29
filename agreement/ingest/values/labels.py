"""Turns labels and names as typed into the distinct ones that were meant."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats
from agreement.core.phrases import listing, natural_key, quote
from agreement.ingest.values.answers import PATH_SEPARATOR, SET_SEPARATOR
from agreement.ingest.values.garbling import ungarbled

# Among numbers, these mean that there is no answer.
NUMBER_GAPS = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "none", "null", "nil", "-", "--", ".", "?"})
_NUMBER = r"[-+]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?0?[0-9]{1,2})?"
_FIGURE = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[+<>≤≥=±#%$(\N{MINUS SIGN}]|(?<!\w)[-.](?=[0-9])|-$")
_WHOLE_WITH_DECIMALS = re.compile(r"([-+]?[0-9]+)[.,](?:0{1,2}|0{4,})")


def spelling_key(text: str) -> str:
    """The same for spellings that differ only in case, spaces, Unicode form, garbling or a trailing `.0`."""
    return whole_number(" ".join(unicodedata.normalize("NFKC", ungarbled(text)).split())).casefold()


def label_key(label: str) -> str:
    """As `spelling_key`, and the same for a set of labels in any order."""
    return SET_SEPARATOR.join(sorted(map(spelling_key, label.split(SET_SEPARATOR))))


def exact_key(label: str) -> str:
    """For when spellings are kept apart: only `3.0` is still `3`, and a set still has no order."""
    return SET_SEPARATOR.join(sorted(map(whole_number, label.split(SET_SEPARATOR))))


def rolled_up(label: str, depth: int | None) -> str:
    """A path through a taxonomy, cut at `depth`."""
    return PATH_SEPARATOR.join(label.split(PATH_SEPARATOR)[:depth])


def whole_number(text: str) -> str:
    """`3.0` as `3`. `3,000` stays, since it may be three thousand."""
    match = _WHOLE_WITH_DECIMALS.fullmatch(text)
    return match[1] if match else text


def as_numbers(texts: "pd.Index[str]") -> Floats:
    """NaN for a text that is not a number. A comma is a decimal mark."""
    series = pd.Series(texts, dtype=str).str.strip().str.replace("\N{MINUS SIGN}", "-")
    numeric = series.where(series.str.fullmatch(_NUMBER) & (series.str.len() < 50))
    return numeric.str.replace(",", ".").astype(np.float64).to_numpy()


def is_number(text: str) -> bool:
    return len(text) < 50 and re.fullmatch(_NUMBER, text.strip().replace("\N{MINUS SIGN}", "-")) is not None


def as_number(text: str) -> float:
    return float(text.replace("\N{MINUS SIGN}", "-").replace(",", ".")) + 0.0


def are_numbers(texts: list[str]) -> bool:
    return all(map(is_number, texts))


def have_the_same_figures(one: str, other: str) -> bool:
    """Whether two labels hold the same numbers and signs, in which any difference is meant."""
    return _FIGURE.findall(one) == _FIGURE.findall(other)


def natural_order(names: list[str]) -> list[str]:
    """Numbers by value, and `rater2` before `rater10`."""
    # The first name usually settles it, which spares a pass through pandas.
    if names and is_number(names[0].strip()):
        numbers = as_numbers(pd.Index(names, dtype=str))
        if not np.isnan(numbers).any():
            return [name for _, name in sorted(zip(numbers, names, strict=True))]
    return sorted(names, key=natural_key)


def respelled(typed: Iterable[str], known: Sequence[str]) -> list[str]:
    """Each in the spelling of the one known label that it can mean, or else as typed."""
    exact = set(known)
    loose: dict[object, str | None] = {}
    for label in known:
        loose[_loose_key(label)] = None if _loose_key(label) in loose else label
    return [label if label in exact else loose.get(_loose_key(label)) or label for label in typed]


def _loose_key(label: str) -> object:
    # A spreadsheet saves +1, 01 and 1.0 alike.
    return as_number(label) if is_number(label) else label_key(label)


def merged_spellings(
    uses: "pd.Series[int]", key: Callable[[str], Hashable], kind: str, notes: list[str]
) -> dict[str, str]:
    """For each text in the index, the most used spelling of its key. The merges are added to `notes`."""
    spellings = defaultdict(list)
    for _, spelling in sorted(zip(-uses.to_numpy(), uses.index, strict=True)):
        spellings[key(spelling)].append(spelling)
    kept: dict[str, str] = {}
    merges = []
    for own_key, group in spellings.items():
        tidy = exact_key(group[0].strip())
        kept |= dict.fromkeys(group, tidy if key(tidy) == own_key else group[0])
        if len(group) > 1:
            others = (f"“{one}”" if one != one.strip() else quote(one) for one in group if one != kept[one])
            merges.append(f"{listing(others, 4)} into {quote(kept[group[0]])}")
    if merges:
        notes.append(f"Spellings of one {kind} were merged: {listing(merges, 20)}.")
    return kept
