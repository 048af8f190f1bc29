"""An export that has been read, in the form in which a project keeps it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints, Mask
from agreement.core.errors import InputError
from agreement.core.period import day_of
from agreement.core.phrases import quoted
from agreement.ingest.clean.joining import BY_TEXT, NOT_JOINED
from agreement.ingest.clean.merging import Merged
from agreement.ingest.export.export import PREDICTION
from agreement.ingest.layouts import raters_in_rows
from agreement.ingest.options import ROW_NUMBER
from agreement.ingest.reading import Reading
from agreement.ingest.settings import settings_text
from agreement.ingest.values.labels import respelled
from agreement.ingest.values.times import dates_of, readings_of
from agreement.project.exports import Facts, SavedExport
from agreement.project.pool import Pool, combinations
from agreement.project.refusals import OtherItemsError
from agreement.project.saved_batches import now

ANSWER_TEXTS = ("question", "item", "annotator", "answer", "left_out", "seconds", "gold")
# The items' own columns may be called anything but this.
ITEM_ID = "\0item"
NO_TIME = -1.0
# Rows that hold none of the person's submitted work.
_NOT_SUBMITTED = ("blank", "skipped", "draft", PREDICTION)
_DATE_IN_A_NAME = re.compile(r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)")


@dataclass(frozen=True, eq=False)
class Incoming:
    """Beside `ANSWER_TEXTS`, `answers` has three columns.

    `time` is in seconds since 1970. `turn` orders one person's repeated answers to an item. `is_gap` marks a row that
    only says that there is no answer here, and so must not replace one from another export.
    """

    export: SavedExport
    answers: Pool
    items: Pool
    # How the export's date was found, unless it was given.
    dated_by: str
    # The items' ids in the project, by their ids in the export, where the two differ.
    new_ids: "pd.Series[str] | None"
    new_questions: dict[str, str]


def incoming(
    reading: Reading, given_date: date | None, vendor: str, questions: Sequence[str], *, is_remapped: bool
) -> Incoming:
    """`questions` are the project's. With `is_remapped`, the user has named the column that answers its only one."""
    merged, notes = reading.merged, list[str]()
    if merged.export.labels is not None:
        raise InputError(f"{reading.files.name}: A table of counts has no items to follow. Open it as a single file.")
    answers = merged.answers.reindex(columns=list(ANSWER_TEXTS), fill_value="")
    asked = list(merged.by_question)
    spelled = list(questions) if is_remapped and len(asked) == len(questions) == 1 else respelled(asked, questions)
    if is_remapped and spelled != asked:
        notes.append(f"Its answers in {quoted(asked)} are taken as answers to the project's {quoted(spelled)}.")
    new_questions = dict(zip(asked, spelled, strict=True))
    if spelled != asked:
        answers["question"] = answers["question"].replace(new_questions)
    times = dates_of(merged.answers["time"], notes, merged.export.typed) if "time" in merged.answers else None
    day, dated_by = (given_date, "") if given_date else _date_of(reading, times)

    items = pd.concat([merged.texts, merged.fields], axis=1).rename(columns=str)
    items = items.loc[:, ~items.columns.duplicated()]
    shown = tuple(items.columns[: len(merged.texts.columns)])
    items = items.drop(columns=["batch file"], errors="ignore").assign(**{ITEM_ID: items.index})
    new_ids, joined_by = _new_ids(reading)
    if new_ids is not None:
        answers["item"] = answers["item"].map(new_ids).fillna("")
        items[ITEM_ID] = items[ITEM_ID].map(new_ids)

    texts = Pool.of_frame(answers.astype(str))
    is_gap = texts.holds("left_out", _NOT_SUBMITTED)
    if any(mapping.layout != "long" for mapping in merged.export.mappings):
        is_gap |= texts.holds("answer", [""])
    numbers = pd.DataFrame({"time": NO_TIME if times is None else np.nan_to_num(times, nan=NO_TIME), "is_gap": is_gap})
    numbers = numbers.assign(is_gap=is_gap.astype(np.int8), turn=_turns(merged, texts))
    pooled = Pool({**texts.columns, **Pool.of_frame(numbers).columns})
    facts = _facts(reading, shown, joined_by, int(are_ratings(pooled).sum()), new_questions, notes)
    files = reading.files
    export = SavedExport(id=files.fingerprint, name=files.name, date=day, vendor=vendor, added=now(), facts=facts)
    return Incoming(export, pooled, Pool.of_frame(items.fillna("").astype(str)), dated_by, new_ids, new_questions)


def are_ratings(answers: Pool) -> Mask:
    """The rows that hold a person's submitted answer."""
    return ~(answers.holds("left_out", _NOT_SUBMITTED) | answers.holds("answer", [""]))


def _date_of(reading: Reading, times: Floats | None) -> tuple[date, str]:
    if times is not None:
        return day_of(float(np.nanmax(times))), "the day of its last rating"
    for parts in _DATE_IN_A_NAME.findall(reading.files.name):
        with suppress(ValueError):
            return date(*map(int, parts)), "the date in its name"
    return date.today(), "today, since nothing in it gives a date"


def _new_ids(reading: Reading) -> tuple["pd.Series[str] | None", tuple[str, ...]]:
    """A row's number means nothing in the next export, so an item without an id goes by its content."""
    merged, options = reading.merged, reading.options
    ids = merged.fields.index.to_series().astype(str)
    if tuple(options.join or ()) == (NOT_JOINED,):
        return ids + f" ({reading.files.fingerprint[:8]})", (NOT_JOINED,)
    if options.item or options.join or ROW_NUMBER not in reading.id_columns or BY_TEXT in merged.joined_by:
        return None, merged.joined_by
    if all(one.layout == raters_in_rows.NAME and one.annotator for one in merged.export.mappings):
        return None, merged.joined_by  # its items are its columns, which have names
    if merged.content is None or merged.content.str.strip().eq("").any():
        raise OtherItemsError(
            f"{reading.files.name}: Its items have no ids or texts, by which a project tells what it already has. "
            f"Add an id column. If every export holds only new items, set `join` to {NOT_JOINED}."
        )
    texts = merged.content.str.normalize("NFC").str.replace(r"\s+", " ", regex=True).str.strip()
    copy = texts.groupby(texts.to_numpy()).cumcount()
    return texts.where(copy == 0, texts + " (" + (copy + 1).astype(str) + ")"), (BY_TEXT,)


def _turns(merged: Merged, answers: Pool) -> Ints:
    """From 0 for a person's first answer to an item: by the times where they settle it, and else by the rows."""
    keys = combinations([answers.codes(name) for name in ("question", "item", "annotator")])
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
    notes: list[str],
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
            dict.fromkeys([*headers, *content_columns, *reading.merged.fields.columns.drop("batch file", "ignore")])
        ),
        content_columns=content_columns,
        joined_by=joined_by,
        ratings=ratings,
        settings=settings_text(reading.options),
        kinds={spellings.get(name, name): kind for name, kind in export.kinds.items()},
        names_annotators=export.names_annotators,
        lists_only_marks=export.lists_only_marks,
        gold_is_an_answer=export.gold_is_an_answer,
        set_separator=export.set_separator,
        doubt=export.doubt,
        notes=tuple(dict.fromkeys(export.remarks.notes)),
        warnings=tuple(dict.fromkeys([*export.remarks.warnings, *notes])),
        warnings_on={spellings.get(name, name): own for name, own in export.warnings_on.items() if own},
    )
