"""Settles a question's scale: which labels there are, in what order, and what each is worth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from agreement.core.arrays import Ints
from agreement.core.errors import InputError
from agreement.core.kind import Kind, Scale
from agreement.core.phrases import quoted
from agreement.ingest.export.export import Remarks
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.columns import places_in
from agreement.ingest.values.labels import (
    as_numbers,
    exact_key,
    label_key,
    merged_spellings,
    natural_order,
    spelling_key,
)
from agreement.ingest.values.scores import is_score, rough_score, scores_of
from agreement.ingest.values.typed import TypedColumn
from agreement.kinds.scores import MOST_FRACTIONAL_SCORES, single_labels

MOST_LABELS = {"nominal": 10_000, "ordinal": 1000}
_COMMON_SCALES = [
    points.split(",")
    for points in (
        "strongly disagree,disagree,somewhat disagree,neutral,neither agree nor disagree,"
        "somewhat agree,agree,strongly agree",
        "none,very low,low,medium,mid,moderate,high,very high,critical",
        "very poor,very bad,poor,bad,fair,ok,average,good,very good,excellent",
        "none,mild,moderate,severe",
        "never,rarely,sometimes,often,usually,always",
    )
]
ORDERED_SCALES = ("ordinal", "interval", "ratio")
NUMBERS_AS_CODES = (
    "The labels are numbers, and were read as unordered codes. If they are ratings or scores, "
    "set the scale to ordinal or interval, so that near misses earn credit."
)


def settle_scale(
    uses: "pd.Series[int]",
    options: ReadOptions,
    on_offer: list[str],
    remarks: Remarks,
    typed: Sequence[TypedColumn],
    *,
    is_pulled: bool,
) -> tuple[Kind, Ints]:
    """`uses` counts each distinct answer. Gives the kind, and the place of each of those among its labels."""
    answers: list[str] = uses.index.tolist()
    declared = edited_order(options) if options.order else [label.strip() for label in on_offer]
    spellings = [*answers, *declared]
    numeric = _are_scores(spellings)
    scale = options.scale or ("ordinal" if options.order else "nominal")
    if numeric and not (options.scale or declared) and _are_measurements(spellings, typed):
        scale = "interval"
        remarks.warnings.append("The labels are many different decimals, and were read as scores on an interval scale.")
    if len(spellings) - len(declared) > 2 * (most := MOST_LABELS.get(scale, np.inf)):
        raise _too_many(len(spellings) - len(declared), scale)

    worth: dict[str, float] = {}
    if numeric and scale != "nominal":
        worth = dict(zip(spellings, scores_of(spellings, typed).tolist(), strict=True))

    def key(spelling: str) -> str:
        if worth:
            return repr(worth[spelling] if spelling in worth else rough_score(spelling))
        return label_key(spelling) if options.merge_spellings else exact_key(spelling)

    keys = {spelling: key(spelling) for spelling in spellings}
    merged = merged_spellings(uses, key, "label", remarks.notes)
    seen = list(dict.fromkeys(merged.values()))
    seen = sorted(seen, key=lambda label: float(key(label))) if worth else natural_order(seen)
    labels = declared or seen
    if len(labels) > most:
        raise _too_many(len(labels), scale)
    if scale != "nominal" and seen and not (numeric or declared):
        words = quoted(label for label in seen if not is_score(label))
        raise InputError(f"An ordered scale needs its labels in order. List them from low to high, or drop {words}.")

    codes = (
        _place_in_order(answers, declared, keys)
        if declared
        else places_in(labels, pd.Index([merged[one] for one in answers]))
    )
    values = np.array([float(key(label)) for label in labels]) if worth else None
    if numeric and scale == "nominal" and len(labels) > 2 and (is_pulled or not options.scale):
        remarks.warnings.append(NUMBERS_AS_CODES)
    # Numbers listed out of numeric order are codes, and score their position as words do.
    if values is not None and abs(np.sign(np.diff(values)).sum()) != len(values) - 1:
        values = None
    if scale == "ratio" and (values is None or values.min() < 0):
        raise InputError("A ratio scale needs numbers, none of them below zero. Choose ordinal or interval.")
    return single_labels(scale, labels, None if values is None else tuple(values.tolist())), codes


def edited_order(options: ReadOptions) -> list[str]:
    """The declared order after the renames and drops. A label that is merged or dropped leaves no empty point."""
    key = label_key if options.merge_spellings else exact_key
    renames = {key(old): new.strip() for old, new in (options.rename_labels or {}).items()}
    targets = set(map(key, renames.values()))
    # A name that is also the target of a rename stands for the renamed label.
    edits = {old: new for old, new in renames.items() if old not in targets}
    edits |= {key(label): "" for label in options.drop_labels or () if key(label) not in targets}
    typed = [str(label).strip() for label in options.order or ()]
    placed = {key(label) for label in typed if key(label) not in edits}
    order = []
    for label in typed:
        if key(label) not in edits:
            order.append(label)
        elif (new := edits[key(label)]) and key(new) not in placed:
            order.append(new)
            placed.add(key(new))
    return order


def _are_scores(spellings: list[str]) -> bool:
    if not spellings or not is_score(spellings[0]):
        return False
    is_plain = ~np.isnan(as_numbers(pd.Index(spellings, dtype=str)))
    return all(is_score(spellings[place]) for place in np.flatnonzero(~is_plain))


def _are_measurements(scores: list[str], typed: Sequence[TypedColumn]) -> bool:
    if len(scores) <= MOST_FRACTIONAL_SCORES:
        return False
    values = np.unique(scores_of(scores, typed))
    return bool(len(values) > MOST_FRACTIONAL_SCORES and np.mean(values % 1 != 0) > 0.5)


def usual_order(labels: list[str]) -> list[str]:
    """The labels from low to high, if they are points of a common rating scale. It is only ever suggested."""
    keys = {spelling_key(label).replace("_", " "): label for label in labels}
    scale = next((points for points in _COMMON_SCALES if len(keys) >= 3 and keys.keys() <= set(points)), [])
    return [keys[point] for point in scale if point in keys]


def _place_in_order(answers: list[str], order: list[str], keys: dict[str, str]) -> Ints:
    position = {keys[label]: index for index, label in enumerate(order)}
    if twice := [label for index, label in enumerate(order) if position[keys[label]] != index]:
        raise InputError(f"The order lists {quoted(twice)} more than once.")
    if "" in order:
        raise InputError("The order has an empty entry.")
    if unlisted := [label for label in answers if keys[label] not in position]:
        raise InputError(f"The order must list every label, and leaves out {quoted(natural_order(unlisted))}.")
    return np.array([position[keys[label]] for label in answers], dtype=np.int32)


def _too_many(labels: int, scale: Scale) -> InputError:
    return InputError(
        f"There are {labels:,} different labels, and the limit on a {scale} scale is {MOST_LABELS[scale]:,}. "
        "Check which column holds the label; for continuous scores, choose the interval scale."
    )
