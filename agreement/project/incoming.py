"""An export that has been read, in the form in which a project keeps it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask
from agreement.core.errors import InputError
from agreement.core.phrases import quoted
from agreement.ingest.clean.merging import BATCH_FILE, Merged
from agreement.ingest.export.export import PREDICTION
from agreement.ingest.reading import Reading
from agreement.ingest.settings import settings_text
from agreement.ingest.values.labels import respelled
from agreement.ingest.values.times import readings_of
from agreement.project.export_dates import Dating, dating_of
from agreement.project.exports import Facts, SavedExport
from agreement.project.item_ids import by_plain_id, ids_in_project
from agreement.project.pool import Pool, combinations
from agreement.project.saved_batches import now

ANSWER_TEXTS = ("question", "item", "annotator", "answer", "left_out", "seconds", "gold")
# Only shuffled choices have this one.
SHOWN = "shown"
# The items' own columns may be called anything but this.
ITEM_ID = "\0item"
NO_TIME = -1.0
# Rows that hold none of the person's submitted work.
_NOT_SUBMITTED = ("blank", "skipped", "draft", PREDICTION)


@dataclass(frozen=True, eq=False, kw_only=True)
class Conventions:
    """How the project's exports spell things, which a new one is brought into line with."""

    questions: Sequence[str] = ()
    ids: "pd.Index[str]" = field(default_factory=lambda: pd.Index([], dtype=str))
    content_columns: tuple[str, ...] = ()
    day_first: bool | None = None


@dataclass(frozen=True, eq=False)
class Incoming:
    """Beside `ANSWER_TEXTS`, `answers` has three columns.

    `time` is in seconds since 1970. `turn` orders one person's repeated answers to an item. `is_gap` marks a row that
    only says that there is no answer here, and so must not replace one from another export.
    """

    export: SavedExport
    answers: Pool
    items: Pool
    # The items' ids and the questions' names in the project, by those in the export, where they may differ.
    new_ids: Mapping[str, str]
    new_questions: Mapping[str, str]
    # What was assumed in bringing it into line.
    notices: tuple[str, ...]


def incoming(reading: Reading, day: date | None, vendor: str, known: Conventions, *, is_remapped: bool) -> Incoming:
    """With `is_remapped`, the user has named the column that answers the project's only question."""
    merged, notices = reading.merged, list[str]()
    if merged.export.labels is not None:
        raise InputError(f"{reading.files.name}: A table of counts has no items to follow. Open it as a single file.")
    dating = dating_of(reading, day, known.day_first)
    if dating.source and dating.times is None:
        notices.append(f"Its ratings have no times, so new ones are dated {dating.day}: {dating.source}.")

    answers = merged.answers.reindex(
        columns=[*ANSWER_TEXTS, *merged.answers.columns.intersection([SHOWN])], fill_value=""
    )
    questions = _questions(list(merged.by_question), known.questions, is_remapped, notices)
    if any(own != theirs for own, theirs in questions.items()):
        answers["question"] = answers["question"].replace(questions)
    items, shown = _items(merged, known.content_columns, notices)
    ids, joined_by = ids_in_project(reading, known.ids, notices)
    if ids is not None:
        answers["item"] = answers["item"].map(ids).fillna("")
        items[ITEM_ID] = items[ITEM_ID].map(ids)

    pooled = _pooled(merged, answers, dating.times)
    facts = _facts(reading, shown, joined_by, _count_ratings(pooled), questions, dating)
    files = reading.files
    export = SavedExport(
        id=files.fingerprint, name=files.name, date=dating.day, vendor=vendor, added=now(), facts=facts
    )
    new_ids = {} if ids is None else by_plain_id(ids, reading) | dict(zip(ids.index, ids, strict=True))
    return Incoming(export, pooled, Pool.of_frame(items.fillna("").astype(str)), new_ids, questions, tuple(notices))


def are_ratings(answers: Pool, *, with_blanks: bool = False) -> Mask:
    """The rows that hold a person's submitted answer. `with_blanks` is for when a blank has been given a meaning."""
    if with_blanks:
        return ~answers.holds("left_out", set(_NOT_SUBMITTED) - {"blank"})
    return ~(answers.holds("left_out", _NOT_SUBMITTED) | answers.holds("answer", [""]))


def _questions(asked: list[str], known: Sequence[str], is_remapped: bool, notices: list[str]) -> dict[str, str]:
    spelled = list(known) if is_remapped and len(asked) == len(known) == 1 else respelled(asked, known)
    if is_remapped and spelled != asked:
        notices.append(f"Its answers in {quoted(asked)} are taken as answers to the project's {quoted(spelled)}.")
    return dict(zip(asked, spelled, strict=True))


def _items(merged: Merged, known: tuple[str, ...], notices: list[str]) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """With the names of the columns that hold the content. A renamed one gets its old name back."""
    items = pd.concat([merged.texts, merged.fields], axis=1).rename(columns=str)
    items = items.loc[:, ~items.columns.duplicated()]
    shown = tuple(items.columns[: len(merged.texts.columns)])
    if len(shown) == len(known) == 1 and known[0] not in items:
        notices.append(f"Its column {quoted(shown)} is taken as the project's {quoted(known)}.")
        items, shown = items.rename(columns={shown[0]: known[0]}), known
    return items.drop(columns=[BATCH_FILE], errors="ignore").assign(**{ITEM_ID: items.index}), shown


def _pooled(merged: Merged, answers: pd.DataFrame, times: Floats | None) -> Pool:
    texts = Pool.of_frame(answers.astype(str))
    is_gap = texts.holds("left_out", _NOT_SUBMITTED)
    if any(mapping.layout != "long" for mapping in merged.export.mappings):
        is_gap |= texts.holds("answer", [""])
    numbers = {
        "time": NO_TIME if times is None else np.nan_to_num(times, nan=NO_TIME),
        "is_gap": is_gap.astype(np.int8),
        "turn": _turns(merged, texts),
    }
    return Pool({**texts.columns, **Pool.of_frame(pd.DataFrame(numbers)).columns})


def _count_ratings(answers: Pool) -> int:
    """A person's repeated answers to an item are one rating."""
    is_rating = are_ratings(answers)
    if not answers.values("turn").any():
        return int(is_rating.sum())
    return len(np.unique(_rating_keys(answers)[is_rating]))


def _rating_keys(answers: Pool) -> Ints:
    return combinations([answers.codes(name) for name in ("question", "item", "annotator")])


def _turns(merged: Merged, answers: Pool) -> Ints:
    """From 0 for a person's first answer to an item: by the times where they settle it, and else by the rows."""
    keys = _rating_keys(answers)
    turns = np.zeros(len(keys), dtype=np.int32)
    repeated = np.flatnonzero(np.bincount(keys)[keys] > 1)
    if len(repeated) and "time" in merged.answers:
        column = merged.answers["time"]
        readings = [pd.Series(times) for times in readings_of(column.iloc[repeated], column)]
        if readings[0].notna().all() and readings[0].rank().equals(readings[-1].rank()):
            repeated = repeated[np.argsort(readings[0].to_numpy(), kind="stable")]
    turns[repeated] = pd.Series(repeated).groupby(keys[repeated]).cumcount()
    return turns


def _facts(
    reading: Reading,
    content_columns: tuple[str, ...],
    joined_by: tuple[str, ...],
    ratings: int,
    spellings: dict[str, str],
    dating: Dating,
) -> Facts:
    export = reading.merged.export
    documents = [export.documents[part] for part in export.formats]
    is_plain = len(export.mappings) == len(export.formats)
    headers = (name for document in documents if is_plain for name in document.table.columns)
    return Facts(
        digests=reading.files.digests,
        documents=tuple(document.name for document in export.documents),
        formats=tuple(dict.fromkeys(export.formats.values())),
        layouts=tuple(mapping.layout for mapping in export.mappings),
        columns=tuple(
            dict.fromkeys([*headers, *content_columns, *reading.merged.fields.columns.drop(BATCH_FILE, "ignore")])
        ),
        content_columns=content_columns,
        joined_by=joined_by,
        ratings=ratings,
        settings=settings_text(reading.options),
        last_rated=dating.last_rated,
        day_first=dating.day_first,
        kinds={spellings.get(name, name): kind for name, kind in export.kinds.items()},
        controls={spellings.get(name, name): tags for name, tags in export.controls.items()},
        names_annotators=export.names_annotators,
        lists_only_marks=export.lists_only_marks,
        gold_is_an_answer=export.gold_is_an_answer,
        set_separator=export.set_separator,
        doubt=export.doubt,
        notes=tuple(dict.fromkeys(export.remarks.notes)),
        warnings=tuple(dict.fromkeys([*export.remarks.warnings, *dating.warnings])),
        warnings_on={spellings.get(name, name): own for name, own in export.warnings_on.items() if own},
    )
