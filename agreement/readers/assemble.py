"""Turns one question's answers into a study, counting each answer that is left out."""

import warnings
from collections import Counter
from copy import deepcopy

import numpy as np
import pandas as pd

from agreement.errors import InputError
from agreement.phrases import count, listing, quote, quoted
from agreement.readers.labels import (
    NUMBER_GAPS,
    SET_SEPARATOR,
    as_numbers,
    merge_spellings,
    natural_order,
    spelling_key,
)
from agreement.readers.options import ReadOptions
from agreement.readers.ratings import Ratings, Remarks
from agreement.readers.scales import settle_scale
from agreement.study import Study

MOST_ANNOTATORS = 100_000


def assemble(ratings: Ratings, question: str, options: ReadOptions) -> Study:
    remarks = deepcopy(ratings.remarks)
    answers = ratings.questions[question].reset_index(drop=True)
    excluded: Counter[str] = Counter()

    def leave_out(reason: str, rows: "pd.Series[bool]") -> None:
        nonlocal answers
        if rows.any():
            excluded[reason] += int(rows.sum())
            answers = answers[~rows]

    if "left_out" in answers:
        for reason in sorted(set(answers["left_out"]) - {""}):
            leave_out(reason, answers["left_out"] == reason)
    leave_out("blank", answers["answer"] == "")
    if ratings.labels is None:
        leave_out("blank", answers["answer"].isin(_gap_markers(answers["answer"], options, remarks)))
    for column in ("item", "annotator"):
        leave_out(f"no_{column}", answers[column] == "")
        if lost := excluded.get(f"no_{column}"):
            remarks.warnings.append(f"{count(lost, 'rating')} left out for having no {column}.")
    if answers.empty:
        reasons = listing(f"{number:,} {reason.replace('_', ' ')}" for reason, number in excluded.items())
        raise InputError(f"The question {quote(question)} has no usable ratings ({reasons or 'none at all'}).")
    if answers["annotator"].nunique() > MOST_ANNOTATORS:
        raise InputError(f"There are over {MOST_ANNOTATORS:,} annotators, the limit. Check which column holds them.")

    names = merge_spellings(answers["annotator"], spelling_key, "annotator", remarks.notes)
    annotators = natural_order(list(names.unique()))
    items = pd.Series(answers["item"].unique(), dtype=str).sort_values()
    # Shorter ids first puts 2 before 10.
    item_ids = pd.Index(items.iloc[np.argsort(items.str.len().to_numpy(), kind="stable")])
    answers = answers.assign(
        item=item_ids.get_indexer(pd.Index(answers["item"])),
        annotator=pd.Index(annotators).get_indexer(pd.Index(names)),
    )
    leave_out("repeat", _superseded(answers, remarks))
    answers = answers.sort_values(["item", "annotator"])
    scale = settle_scale(answers["answer"], options, ratings.labels, remarks)
    if any(SET_SEPARATOR in label for label in scale.labels):
        remarks.warnings.append(
            "Some answers hold several labels. Each combination counts as one label, so a partial match earns "
            "no credit and agreement is understated."
        )

    item_data = ratings.item_data.reindex(item_ids).fillna("").reset_index(drop=True)
    text = ratings.mapping.text
    return Study(
        name=question,
        scale=scale.scale,
        items=item_ids,
        annotators=tuple(annotators),
        labels=scale.labels,
        item_codes=answers["item"].to_numpy(),
        annotator_codes=answers["annotator"].to_numpy(),
        label_codes=scale.codes.to_numpy(),
        label_values=scale.values,
        content=item_data.pop(text) if text else None,
        metadata=item_data,
        sampling=options.sampling,
        excluded=dict(sorted(excluded.items())),
        notes=tuple(remarks.notes),
        warnings=tuple(remarks.warnings),
    )


def _gap_markers(answers: "pd.Series[str]", options: ReadOptions, remarks: Remarks) -> list[str]:
    """`NA` and the like: missing among numbers or when a declared order omits them, otherwise labels."""
    distinct = pd.Index(answers.unique(), dtype=str)
    is_marker = distinct.str.lower().isin(NUMBER_GAPS)
    declared = {spelling_key(str(label)) for label in options.order or ()}
    markers = sorted(marker for marker in distinct[is_marker] if spelling_key(marker) not in declared)
    if not markers:
        return []
    if declared or not np.isnan(as_numbers(distinct[~is_marker])).any():
        remarks.notes.append(f"{quoted(markers)} read as no answer.")
        return markers
    remarks.warnings.append(f"{quoted(markers)} read as a label. If it means no answer, leave those cells blank.")
    return []


def _superseded(answers: pd.DataFrame, remarks: Remarks) -> "pd.Series[bool]":
    """All but the latest of one annotator's answers to one item."""
    key = ["item", "annotator"]
    repeats = answers[answers.duplicated(key, keep=False)]
    rule = "the one lowest in the file"
    if len(repeats) and "time" in repeats and (times := _times(repeats["time"])) is not None:
        repeats, rule = repeats.loc[times.sort_values(kind="stable").index], "the latest"
    superseded = repeats.duplicated(key, keep="last")
    if superseded.any():
        changed = int(repeats.drop_duplicates([*key, "answer"]).duplicated(key).sum())
        (remarks.warnings if changed else remarks.notes).append(
            f"{count(int(superseded.sum()), 'rating')} left out because the same annotator rated the item again "
            f"({changed:,} with another label); {rule} counts."
        )
    return superseded.reindex(answers.index, fill_value=False)


def _times(cells: "pd.Series[str]") -> "pd.Series[float] | pd.Series[pd.Timestamp] | None":
    """None unless every cell is a time. Dates that could be day-first or month-first must sort alike both ways."""
    if not np.isnan(numbers := as_numbers(pd.Index(cells))).any():
        return pd.Series(numbers, index=cells.index)
    iso = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
    if iso.notna().all():
        return iso
    with warnings.catch_warnings(action="ignore"):
        readings = [pd.to_datetime(cells, dayfirst=first, utc=True, errors="coerce") for first in (False, True)]
    readings = [times for times in readings if times.notna().all()]
    return readings[0] if readings and readings[0].rank().equals(readings[-1].rank()) else None
