"""Turns a table whose columns are settled into answers and item fields."""

import json

import pandas as pd

from agreement.errors import InputError
from agreement.phrases import quote, quoted
from agreement.readers.answers import span
from agreement.readers.columns import constant
from agreement.readers.document import Document
from agreement.readers.export import MOST_QUESTIONS, Export, Remarks
from agreement.readers.labels import spelling_key, whole_number
from agreement.readers.tables import headers
from agreement.readers.tables.columns import Columns
from agreement.readers.tables.ids import filled_down, ids_of
from agreement.readers.tables.values import Values, varies_within

_STATUS_WORDS = frozenset({"status", "reject", "rejected", "tainted", "skipped", "cancelled"})


def add_table(document: Document, table: pd.DataFrame, columns: Columns, export: Export) -> None:
    mapping = columns.options

    def typed(name: str) -> "pd.Series[str]":
        return document.as_typed(list(table.columns).index(name))

    item, names = str(mapping.item), list(table.columns)
    ids = ids_of(table, item, document.cells.index[0])
    people = typed(mapping.annotator) if mapping.annotator else pd.Series("", index=table.index, dtype=str)
    if mapping.annotator:
        ids = filled_down(ids, people, export.remarks)
    rows = pd.DataFrame({"part": export.part, "row": table.index, "item": ids, "annotator": people})
    # The columns of an id that takes several are worth filtering by.
    taken = {item, mapping.annotator, *(name for one in columns.answers for name in (one.name, one.annotator_column))}
    spare = [name for name in names if name not in taken]
    about_ratings = _rating_columns(table[spare], one_question=len({one.question for one in columns.answers}) == 1)
    rows = rows.assign(**{role: table[name] for role, name in about_ratings.items()})
    # A date that never differs within an item describes the item as well.
    spare = [
        name
        for name in spare
        if name not in about_ratings.values()
        or (name == about_ratings.get("time") and not varies_within(ids, table[name]))
    ]
    if suspect := [name for name in spare if _STATUS_WORDS & set(headers.words(name)) and table[name].nunique() > 1]:
        # A plain table gives no rule for such rows, so they count; but never silently.
        export.remarks.warnings.append(
            f"Every row counts, whatever {quoted(suspect)} says. Remove rejected, skipped and control rows first."
        )

    asked = _question_column(table[spare], ids, people, export.remarks)
    offsets = _span_columns(table[spare]) if mapping.layout == "long" else []
    if mapping.layout == "long":
        _warn_of_other_labels(table[spare], table[columns.answers[0].name], export.remarks)
    for column in columns.answers:
        answers = rows.assign(answer=typed(column.name), question=constant(column.question, rows.index))
        if column.annotator or column.annotator_column:
            answers["annotator"] = column.annotator or typed(str(column.annotator_column))
        if column.item:
            answers["item"] = column.item
        if asked:
            answers["question"] = table[asked].replace("", "(blank)") + (
                f": {column.question}" if len({one.question for one in columns.answers}) > 1 else ""
            )
        export.answer_frames.append(_as_spans(answers, table[offsets], export) if offsets else answers)

    described = [
        name for name in table.columns if (name in spare and name not in (asked, *offsets)) or name == mapping.content
    ]
    if described and not columns.answers[0].item:
        # Spans count from the very start of a text, blank or not.
        untrimmed = {name: typed(name).str.rstrip() for name in headers.named_as("text", described) if offsets}
        export.item_frames.append(_item_fields(table[described].assign(**untrimmed), ids, export))
    is_solo = mapping.layout == "long" and not mapping.annotator
    export.formats[export.part] = "a table per annotator" if is_solo else f"a {mapping.layout or 'plain'} table"
    export.mappings.append(mapping)


def _warn_of_other_labels(spare: pd.DataFrame, labels: "pd.Series[str]", remarks: Remarks) -> None:
    """A second opinion or a correction may sit beside the column that was read."""
    if spare.columns.empty:
        return
    values = Values(labels)
    names = (name for name in spare.columns if not values.numbers or headers.mentions("label", name))
    if alike := [name for name in names if not headers.is_verdict(name) and values.like(Values(spare[name]))]:
        remarks.warnings.append(f"Not read, though holding the same kind of label: {quoted(alike)}.")


def _rating_columns(spare: pd.DataFrame, *, one_question: bool) -> dict[str, str]:
    """The columns that hold each rating's time, the seconds spent on it and its gold label."""
    roles: tuple[headers.Role, ...] = ("time", "seconds", "gold") if one_question else ("time", "seconds")
    found: dict[str, str] = {role: name for role in roles for name in headers.named_as(role, list(spare.columns))[:1]}
    if headers.words(found.get("time", "")) == ["time"] and 0 < max(Values(spare[found["time"]]).numbers or [0]) < 1e8:
        found.setdefault("seconds", found.pop("time"))
    return found


def _question_column(
    spare: pd.DataFrame, ids: "pd.Series[str]", people: "pd.Series[str]", remarks: Remarks
) -> str | None:
    asked = next(
        (
            name
            for name in headers.named_as("question", list(spare.columns))
            if varies_within(ids + "\n" + people, spare[name])
        ),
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
    """`start` and `end`, if they mostly hold offsets, and not times. Then all of them must."""
    names = {spelling_key(name).removesuffix("_offset"): name for name in spare.columns}
    if not {"start", "end"} <= names.keys():
        return []
    offsets = spare[[names["start"], names["end"]]]
    fits = offsets.apply(lambda cells: cells.str.fullmatch(r"[0-9]{1,9}([.,]0)?"))
    if not (odd := offsets.ne("") & ~fits).any(axis=None):
        return list(offsets.columns)
    has_fractions = odd & offsets.apply(lambda cells: cells.str.fullmatch(r"[0-9]+[.,][0-9]{1,2}"))
    if fits.sum().sum() <= odd.sum().sum() or has_fractions.any(axis=None):
        return []
    row = odd.any(axis=1).idxmax()
    raise InputError(
        f"Row {row} has {quote(offsets.loc[row][odd.loc[row]].iloc[0])} as a span's start or end. Write offsets as "
        "plain whole numbers, or rename the columns if they are not offsets."
    )


def _as_spans(answers: pd.DataFrame, offsets: pd.DataFrame, export: Export) -> pd.DataFrame:
    """All of an annotator's rows on an item make one answer."""
    key = ["item", "annotator", "question"]
    marks = [
        json.dumps(span(label, int(whole_number(start)), int(whole_number(end))), ensure_ascii=False)
        if start and end
        else ""
        for label, (start, end) in zip(answers["answer"], offsets.to_numpy(), strict=True)
    ]
    joined = (
        answers.assign(answer=marks).groupby(key)["answer"].transform(lambda own: f"[{', '.join(filter(None, own))}]")
    )
    further = answers.duplicated(key)
    export.unused += [(export.part, row, "further_span") for row in answers["row"][further]]
    export.lists_only_marks = True
    export.kinds |= dict.fromkeys(answers["question"].unique(), "spans")
    return answers.assign(answer=joined)[~further]


def _item_fields(spare: pd.DataFrame, ids: "pd.Series[str]", export: Export) -> pd.DataFrame:
    """The columns that describe the item, as opposed to one rating of it."""
    content = (export.options.content, *headers.named_as("text", list(spare.columns))[:1])
    varying = [
        name
        for name in spare.columns
        if varies_within(ids, spare[name]) and (name not in content or headers.is_no_rating(name))
    ]
    if varying:
        export.remarks.notes.append(f"Columns not used, which differ between rows of one item: {quoted(varying)}.")
    for name in spare.columns.intersection([name for name in content if name and name not in varying]):
        if varies_within(ids, spare[name]) and spare[name].groupby(ids).nunique().gt(1).mean() > 0.2:
            export.remarks.warnings.append(
                f"Rows with one id often differ in {quote(name)}. If they are different items, change the item column."
            )
    kept = spare.drop(columns=varying)
    fields = kept.mask(kept == "").groupby(ids.rename("item"), sort=False).first()
    return pd.concat({export.part: fields}, names=["part"])
