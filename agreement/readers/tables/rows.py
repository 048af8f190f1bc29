"""Turns a table whose columns are settled into answers and item fields."""

import json

import pandas as pd

from agreement.errors import InputError
from agreement.phrases import quote, quoted
from agreement.readers.answers import span
from agreement.readers.document import Document
from agreement.readers.export import MOST_QUESTIONS, Export, Remarks
from agreement.readers.labels import spelling_key
from agreement.readers.options import ROW_NUMBER
from agreement.readers.tables import headers
from agreement.readers.tables.columns import Columns
from agreement.readers.tables.values import varies_within

_TITLES = {"long": "a long table", "wide": "a wide table"}
_STATUS_WORDS = frozenset({"status", "reject", "rejected", "tainted", "skipped", "cancelled"})


def add_table(document: Document, table: pd.DataFrame, columns: Columns, export: Export) -> None:
    mapping = columns.options

    def typed(name: str) -> "pd.Series[str]":
        return document.as_typed(list(table.columns).index(name))

    positions = pd.Series(table.index - document.cells.index[0], index=table.index)
    ids = positions.astype(str) if mapping.item == ROW_NUMBER else table[str(mapping.item)].str.replace("\xa0", " ")
    rows = pd.DataFrame({"part": export.part, "row": table.index, "item": ids})
    rows["annotator"] = typed(mapping.annotator) if mapping.annotator else ""
    spare = [
        name
        for name in table.columns
        if name not in (mapping.item, mapping.annotator, *(one.name for one in columns.answers))
    ]
    roles: tuple[headers.Role, ...] = ("time", "seconds", "gold")
    for role in roles:
        if (found := headers.named_as(role, spare)) and (
            role != "gold" or len({one.question for one in columns.answers}) == 1
        ):
            rows[role] = table[found[0]]
            spare.remove(found[0])
    if suspect := [name for name in spare if _STATUS_WORDS & set(headers.words(name)) and table[name].nunique() > 1]:
        # A plain table gives no rule for such rows, so they count; but never silently.
        export.remarks.warnings.append(
            f"Every row counts, whatever {quoted(suspect)} says. Remove rejected, skipped and control rows first."
        )

    asked = (
        _question_column(table[spare], ids + "\n" + rows["annotator"], export.remarks)
        if mapping.layout == "long"
        else None
    )
    offsets = _span_columns(table[spare]) if mapping.layout == "long" else []
    for column in columns.answers:
        answers = rows.assign(answer=typed(column.name), question=column.question)
        if column.annotator:
            answers["annotator"] = column.annotator
        if asked:
            answers["question"] = table[asked].replace("", "(blank)") + (
                f": {column.question}" if columns.answers[1:] else ""
            )
        export.answer_frames.append(_as_spans(answers, table[offsets], export) if offsets else answers)

    described = [
        name for name in table.columns if (name in spare and name not in (asked, *offsets)) or name == mapping.text
    ]
    export.item_frames.append(_item_fields(table[described], ids, export))
    export.formats[export.part] = (
        _TITLES[str(mapping.layout)] if mapping.annotator or mapping.layout == "wide" else "a table per annotator"
    )
    export.mappings.append(mapping)


def _question_column(spare: pd.DataFrame, ratings: "pd.Series[str]", remarks: Remarks) -> str | None:
    asked = next(
        (name for name in headers.named_as("question", list(spare.columns)) if varies_within(ratings, spare[name])),
        None,
    )
    if asked:
        if spare[asked].nunique() > MOST_QUESTIONS:
            raise InputError(
                f"{quote(asked)} names over {MOST_QUESTIONS:,} questions, the limit. Check the item column."
            )
        remarks.notes.append(f"Each value of {quote(asked)} is a question of its own.")
    return asked


def _span_columns(spare: pd.DataFrame) -> list[str]:
    names = {spelling_key(name).removesuffix("_offset"): name for name in spare.columns}
    offsets = [
        names[side]
        for side in ("start", "end")
        if side in names and spare[names[side]].str.fullmatch("[0-9]{0,9}").all()
    ]
    return offsets if len(offsets) == 2 else []


def _as_spans(answers: pd.DataFrame, offsets: pd.DataFrame, export: Export) -> pd.DataFrame:
    """All of an annotator's rows on an item make one answer."""
    key = ["item", "annotator", "question"]
    marks = [
        json.dumps(span(label, int(start), int(end)), ensure_ascii=False) if start and end else ""
        for label, (start, end) in zip(answers["answer"], offsets.to_numpy(), strict=True)
    ]
    joined = (
        answers.assign(answer=marks).groupby(key)["answer"].transform(lambda own: f"[{', '.join(filter(None, own))}]")
    )
    further = answers.duplicated(key)
    export.unused += [(export.part, row, "span listed with the item's first") for row in answers["row"][further]]
    export.kinds |= dict.fromkeys(answers["question"].unique(), "spans")
    return answers.assign(answer=joined)[~further]


def _item_fields(spare: pd.DataFrame, ids: "pd.Series[str]", export: Export) -> pd.DataFrame:
    """The columns that describe the item, as opposed to one rating of it."""
    content = (export.options.text, *headers.named_as("text", list(spare.columns))[:1])
    varying = [
        name
        for name in spare.columns
        if varies_within(ids, spare[name]) and (name not in content or headers.is_no_rating(name))
    ]
    if varying:
        export.remarks.notes.append(f"Columns not used, which differ between rows of one item: {quoted(varying)}.")
    kept = spare.drop(columns=varying)
    fields = kept.mask(kept == "").groupby(ids.rename("item"), sort=False).first()
    return pd.concat({export.part: fields}, names=["part"])
