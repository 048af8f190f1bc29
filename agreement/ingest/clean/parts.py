"""Codes sets of labels, and holds what the coding of all answers of several parts shares."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints
from agreement.core.errors import InputError
from agreement.core.kind import NOTHING, Kind
from agreement.ingest.clean.counted import Counted
from agreement.ingest.export.export import Remarks
from agreement.ingest.values.answers import SET_SEPARATOR, embedded
from agreement.ingest.values.labels import merged_spellings, rolled_up
from agreement.kinds.sets import LabelSets

MOST_CLASSES = 10_000


@dataclass(frozen=True)
class Coding:
    """`codes` has each answer's place among the kind's. `gold` has its labels, by item, written as the answers are."""

    kind: Kind
    codes: Ints
    gold: "pd.Series[str] | None"
    # What spans count into, where that is not all of the content.
    texts: "pd.Series[str] | None" = None


def label_editor(counted: Counted) -> Callable[[str], str]:
    """It renames a label and rolls it up, and gives "" for one that is dropped."""
    options, key = counted.options, counted.key
    edits = {key(old): new.strip() for old, new in (options.rename_labels or {}).items()}
    edits |= dict.fromkeys(map(key, options.drop_labels or ()), "")
    return lambda label: rolled_up(edits.get(key(label), label), options.depth)


def code_sets(counted: Counted, remarks: Remarks) -> Coding:
    given, cells = counted.coded("answer")
    sets, uses = list(map(_members, cells.tolist())), Counter[str]()
    for members, number in zip(sets, np.bincount(given).tolist(), strict=True):
        for label in members:
            uses[label] += number
    spelled = cache(speller(counted, uses, remarks))
    edited = label_editor(counted)

    def written(members: Iterable[str]) -> str:
        return LabelSets.written((spelled(label),) for label in members if label)

    gold = (
        None if counted.gold is None else counted.gold.map(lambda cell: cell and written(map(edited, _members(cell))))
    )
    coding = coding_of(LabelSets, pd.Series(list(map(written, sets)), dtype=str), gold)
    return replace(coding, codes=coding.codes[given])


def _members(cell: str) -> list[str]:
    listed = embedded(cell.strip())
    typed = map(str, listed) if isinstance(listed, list) else cell.split(SET_SEPARATOR)
    return [label for label in map(str.strip, typed) if label not in ("", NOTHING)]


def coding_of(
    make: Callable[[list[str]], Kind],
    answers: "pd.Series[str]",
    gold: "pd.Series[str] | None",
    texts: "pd.Series[str] | None" = None,
) -> Coding:
    codes, distinct = pd.factorize(answers, sort=True)
    kind = make(distinct.tolist())
    if len(kind.class_labels) >= MOST_CLASSES:
        raise InputError(f"There are over {MOST_CLASSES:,} different labels, the limit. Check which column holds them.")
    return Coding(kind, codes, None if gold is None or gold.empty else gold, texts)


def speller(counted: Counted, uses: Counter[str], remarks: Remarks) -> Callable[[str], str]:
    """It gives any label in its most used spelling."""
    merged = merged_spellings(pd.Series(dict(uses.most_common())).astype(int), counted.key, "label", remarks.notes)
    spellings = {counted.key(label): label for label in merged.values()}
    return lambda label: spellings.get(counted.key(label), label)
