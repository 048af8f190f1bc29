"""Turns a table whose columns are settled into answers and item fields."""

from collections import Counter
from collections.abc import Callable, Iterator

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.export.export import MOST_QUESTIONS, Export, Remarks
from agreement.ingest.layouts.columns import Columns
from agreement.ingest.layouts.frequencies import is_frequency
from agreement.ingest.layouts.ids import filled_down, ids_of
from agreement.ingest.layouts.stretches import as_spans, stretches_in
from agreement.ingest.options import ROW_NUMBER
from agreement.ingest.parsers.document import Document
from agreement.ingest.values import headers
from agreement.ingest.values.answers import Aside, plain_answer
from agreement.ingest.values.column_values import Values, varies_within
from agreement.ingest.values.columns import constant

_SAMPLED = 500
_STATUS_WORDS = frozenset({"status", "reject", "rejected", "tainted", "skipped", "cancelled"})


def add_table(document: Document, table: pd.DataFrame, columns: Columns, export: Export) -> None:
    mapping = columns.options

    positions = {name: position for position, name in enumerate(table.columns)}

    def typed(name: str) -> "pd.Series[str]":
        return document.as_typed(positions[name])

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
    offsets: list[str] = []
    if mapping.layout == "long":
        _warn_of_other_labels(table[spare], table[columns.answers[0].name], export.remarks)
        raters = rows[["item", "annotator"]].assign(question=table[asked] if asked else "")
        own_options = export.options.for_question(columns.answers[0].question)
        if stretches := stretches_in(table[spare], raters, own_options, export.remarks):
            offsets = stretches.columns if stretches.are_spans else []
            if stretches.are_items:
                ids = rows["item"] = ids + " / " + ids_of(table, ",".join(stretches.columns), 0)
    elif frequencies := list(filter(is_frequency, spare)) if item == ROW_NUMBER else []:
        export.remarks.warnings.append(
            f"Each row counts as one item, whatever {quoted(frequencies)} says. If that is a number of items, list "
            "each combination of labels once, and name no columns."
        )
    for answers in _answers(rows, columns, typed, table[asked] if asked else None):
        _name_unrecognised(answers, export)
        export.answer_frames.append(as_spans(answers, table[offsets], export) if offsets else answers)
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


def _answers(
    rows: pd.DataFrame, columns: Columns, typed: Callable[[str], "pd.Series[str]"], asked: "pd.Series[str] | None"
) -> Iterator[pd.DataFrame]:
    """A frame for each column of answers. `asked` names each row's question, if a column does."""
    has_several_questions = len({one.question for one in columns.answers}) > 1
    shared = {str(name): cells.array for name, cells in rows.items()}
    for column in columns.answers:
        own = {"answer": typed(column.name).array, "question": constant(column.question, rows.index).array}
        if column.annotator:
            own["annotator"] = constant(column.annotator, rows.index).array
        elif column.annotator_column:
            own["annotator"] = typed(column.annotator_column).array
        if column.item:
            own["item"] = constant(column.item, rows.index).array
        if asked is not None:
            ending = f": {column.question}" if has_several_questions else ""
            own["question"] = (asked.replace("", "(blank)") + ending).array
        yield pd.DataFrame(shared | own, rows.index, copy=False)


def _name_unrecognised(answers: pd.DataFrame, export: Export) -> None:
    """JSON objects in the cells, such as spans or boxes from an unknown tool, must not pass for labels."""
    first = answers.head(_SAMPLED) if len(answers) > _SAMPLED else answers
    cells = [(question, cell) for question, cell in zip(first["question"], first["answer"], strict=True) if cell]
    shaped = Counter(question for question, cell in cells if isinstance(plain_answer(cell), Aside))
    given = Counter(question for question, cell in cells if cell != "[]")
    export.kinds |= {question: "unrecognised values" for question in shaped if 2 * shaped[question] > given[question]}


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
