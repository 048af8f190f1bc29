"""Tables of ratings in long form (a row per rating) or wide form (a column per annotator)."""

from dataclasses import replace

import pandas as pd

from agreement.errors import InputError
from agreement.phrases import quote, quoted
from agreement.readers import headers
from agreement.readers.columns import Columns, map_columns, varies_within
from agreement.readers.options import ROW_NUMBER, ReadOptions
from agreement.readers.ratings import Ratings, Remarks

_SHORTEST_UNNAMED_CONTENT = 25
_MOST_QUESTIONS = 200


def read_table(table: pd.DataFrame, options: ReadOptions, remarks: Remarks) -> Ratings:
    columns = map_columns(table, options, remarks)
    mapping = columns.options
    ids = table.index.astype(str).to_series(index=table.index) if mapping.item == ROW_NUMBER else table[mapping.item]
    if mapping.raters:
        questions, used = {"label": _wide_answers(table, ids, list(mapping.raters))}, list(mapping.raters)
    else:
        questions, used = _long_answers(table, ids, columns, remarks)
    spare = table.drop(columns=[*used, mapping.item], errors="ignore")
    if mapping.text:
        spare[mapping.text] = table[mapping.text]
    item_data = _item_data(spare, ids, mapping.text, remarks)
    mapping = replace(mapping, text=mapping.text or content_column(item_data))
    return Ratings(f"a {mapping.layout} table", questions, item_data, mapping, remarks=remarks)


def _wide_answers(table: pd.DataFrame, ids: "pd.Series[str]", raters: list[str]) -> pd.DataFrame:
    return pd.concat(pd.DataFrame({"item": ids, "annotator": name, "answer": table[name]}) for name in raters)


def _long_answers(
    table: pd.DataFrame, ids: "pd.Series[str]", columns: Columns, remarks: Remarks
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """Each question's answers, and the columns that they came from."""
    keys = [str(columns.options.item), str(columns.options.annotator)]
    used = [*keys, *columns.labels]
    free = [name for name in table.columns if name not in used]
    rows = pd.DataFrame({"item": ids, "annotator": table[keys[1]]})
    if times := headers.named_as("time", free):
        rows["time"] = table[times[0]]
        used.append(times[0])
    _warn_of_status(table[free], remarks)
    questions = {name: rows.assign(answer=table[name]) for name in columns.labels}
    asked = next((name for name in headers.named_as("question", free) if varies_within(table, keys, name)), None)
    if asked is None:
        return questions, used
    if table[asked].nunique() > _MOST_QUESTIONS:
        raise InputError(f"{quote(asked)} names over {_MOST_QUESTIONS} questions, the limit. Check the item column.")
    remarks.notes.append(f"Each value of {quote(asked)} is a question of its own.")
    return {
        (f"{value}: {name}" if len(questions) > 1 else str(value) or "(blank)"): group
        for name, answers in questions.items()
        for value, group in answers.groupby(table[asked])
    }, [*used, asked]


def _warn_of_status(table: pd.DataFrame, remarks: Remarks) -> None:
    """A plain table gives no rule for such rows, so they count; but never silently."""
    marks = {"status", "reject", "rejected", "golden", "tainted", "skipped", "cancelled"}
    if suspect := [name for name in table if marks & set(headers.words(str(name))) and table[name].nunique() > 1]:
        remarks.warnings.append(
            f"Every row counts, whatever {quoted(map(str, suspect))} says. "
            "Remove rejected, skipped and control rows first."
        )


def _item_data(spare: pd.DataFrame, ids: "pd.Series[str]", text: str | None, remarks: Remarks) -> pd.DataFrame:
    """The columns that describe the item, as opposed to one rating of it."""
    by_item = spare.mask(spare == "").groupby(ids.rename(None))
    varying = [name for name in spare.columns if name != text and by_item[name].nunique().gt(1).any()]
    if varying:
        remarks.notes.append(f"Columns not used, which differ between rows of one item: {quoted(varying)}.")
    return by_item.first().drop(columns=varying)


def content_column(item_data: pd.DataFrame) -> str | None:
    """The column that shows what an item is: by its name, or else the longest if it reads like text."""
    if named := headers.named_as("text", list(item_data.columns)):
        return named[0]
    lengths = {name: item_data[name].head(1000).str.len().mean() for name in item_data.columns}
    return max(
        (name for name in lengths if lengths[name] >= _SHORTEST_UNNAMED_CONTENT), key=lengths.__getitem__, default=None
    )
