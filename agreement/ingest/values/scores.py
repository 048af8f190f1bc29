"""Scores as a spreadsheet shows them: `1,234.5`, `1.234,5`, `1 234,5`, `(12.5)`, `$12.50` or `12.5%`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats
from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.values.labels import as_number, as_numbers, is_number
from agreement.ingest.values.typed import TypedColumn, typed_values

_LONGEST = 50
_MINUS_SIGNS = ("-", "\N{MINUS SIGN}", "\N{EN DASH}")
_SIGN = f"[{''.join(_MINUS_SIGNS)}+]"
_UNIT = r"(?i:[A-Z]{0,2}\$|[€£¥₹₽₩₺₪%]|kr\.?|zł|Kč|Ft|CHF|USD|EUR|GBP|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN)"
# The Accounting format puts the unit outside the brackets of a negative amount.
_UNIT_OUTSIDE = re.compile(rf"({_UNIT})\s*\((.*)\)")
_SHOWN = re.compile(
    rf"(?P<open>\()?(?P<sign>{_SIGN})?(?P<before>{_UNIT}\s*)?(?P<inner_sign>{_SIGN})?"
    rf"(?P<digits>[0-9.,][0-9.,'\N{{RIGHT SINGLE QUOTATION MARK}}\s]*?)\s?(?P<after>{_UNIT})?(?(open)\))"
)
# Groups are of three digits, but in India all before the last are of two.
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<group>\D)(?:(?:[0-9]{3}(?P=group))*|(?:[0-9]{2}(?P=group))+)[0-9]{3})"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<fraction>[0-9]+))?"
)
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_FEWEST_TO_DOUBT = 3


@dataclass(frozen=True)
class _Score:
    """`value` takes the mark in `1,234` for a decimal one. That mark is then `open_mark`."""

    value: float
    unit: str = ""
    group_mark: str = ""
    decimal_mark: str = ""
    open_mark: str = ""


def is_score(text: str) -> bool:
    return is_number(text) or _parsed(text) is not None


def rough_score(text: str) -> float:
    """For telling what a column holds. `1,234` may come out a thousand times too small."""
    score = _parsed(text)
    return score.value if score else np.nan


def scores_of(texts: Sequence[str], typed: Sequence[TypedColumn] = ()) -> Floats:
    """The values of one question's scores. The others settle what `1,234` is, or else `InputError` is raised."""
    if (known := typed_values(typed, "number", texts)) is not None:
        return known + 0.0  # -0.0 is the score 0
    column = pd.Index(texts, dtype=str)
    plain = as_numbers(column)
    if not (np.isnan(plain).any() or column.str.contains(r"[1-9][0-9]{0,2}[.,][0-9]{3}\s*$").any()):
        return plain
    scores = {text: score for text in texts if (score := _parsed(text))}
    units = sorted({score.unit for score in scores.values()} - {""})
    bare = [text for text, score in scores.items() if score.value and not score.unit]
    if len(units) > 1 or (units == ["%"] and bare):
        raise InputError(f"The scores are in different units: {quoted([*units, *bare[:1]])}. Write them all alike.")
    thousands = [mark for mark in ".," if _marks_thousands(mark, scores)]
    values = (scores[text].value * (1000 if scores[text].open_mark in thousands else 1) for text in texts)
    return np.array([float(f"{value:.15g}") + 0.0 for value in values])


def _marks_thousands(mark: str, scores: dict[str, _Score]) -> bool:
    open_cases = [text for text, score in scores.items() if score.open_mark == mark]
    if not open_cases:
        return False
    groups = any(score.group_mark == mark for score in scores.values())
    decimal_marks = {score.decimal_mark for score in scores.values()} - {""}
    if groups != (mark in decimal_marks):
        return groups
    # A point is a decimal one unless something speaks against it, as 987 does beside 1.234 and 2.345.
    has_hundreds = any(abs(score.value) >= 100 and not score.open_mark for score in scores.values())
    if mark == "." and not (decimal_marks or (has_hundreds and len(open_cases) >= _FEWEST_TO_DOUBT)):
        return False
    raise InputError(
        f"The {'point' if mark == '.' else 'comma'} in {quote(open_cases[0])} could mark decimals or thousands. "
        "Save the scores without thousands separators, and with a decimal point."
    )


def _parsed(text: str) -> _Score | None:
    shown = _SHOWN.fullmatch(_UNIT_OUTSIDE.sub(r"(\1\2)", text.strip())) if len(text) < _LONGEST else None
    if shown is None:
        return _Score(as_number(text)) if is_number(text) else None
    signs = [mark for mark in shown.group("open", "sign", "inner_sign") if mark]
    if len(signs) > 1 or (shown["before"] and shown["after"]):
        return None
    sign = -1 if signs and signs != ["+"] else 1
    digits, unit = shown["digits"], (shown["before"] or shown["after"] or "").strip()
    if either_way := _EITHER_WAY.fullmatch(digits):
        return _Score(sign * as_number(digits), unit, open_mark=either_way[1])
    if is_number(digits):
        return _Score(sign * as_number(digits), unit, decimal_mark=digits.strip("0123456789"))
    if grouped := _GROUPED.fullmatch(digits):
        value = float(f"{grouped['whole'].replace(grouped['group'], '')}.{grouped['fraction'] or 0}")
        return _Score(sign * value, unit, grouped["group"], grouped["mark"] or "")
    return None
