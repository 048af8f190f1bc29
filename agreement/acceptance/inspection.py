"""The audit of marks and rankings. Nobody could type those again, so the auditor says whether each is right."""

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.core.study import Study
from agreement.ingest.values.labels import spelling_key

RIGHT, WRONG = "right", "wrong"
_SPELLINGS = dict.fromkeys((RIGHT, "correct", "ok", "yes", "y", "true", "pass"), RIGHT)
_SPELLINGS |= dict.fromkeys((WRONG, "incorrect", "no", "n", "false", "fail"), WRONG)


def is_inspected(study: Study) -> bool:
    return not study.kind.answers_recur


def verdicts_in(cells: "pd.Series[str]", no_answers: frozenset[str]) -> "pd.Series[str]":
    """Each as `RIGHT`, `WRONG` or blank."""
    verdicts = cells.map(spelling_key).map(dict.fromkeys(no_answers, "") | _SPELLINGS)
    if len(odd := cells[verdicts.isna()]):
        typed = " To audit by typing rankings, set the scale to nominal." if ">" in odd.iloc[0] else ""
        raise InputError(f"Row {odd.index[0]} has {quote(odd.iloc[0])}. Write {RIGHT} or {WRONG}, or nothing.{typed}")
    return verdicts.astype(str)
