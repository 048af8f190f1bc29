"""Tells `noise, staff`, which is two labels, from `Yes, clearly`, which is one."""

import pandas as pd

from agreement.core.phrases import quote
from agreement.ingest.export.export import Export
from agreement.ingest.layouts.doubting import doubt
from agreement.ingest.options import ReadOptions
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.labels import spelling_key
from agreement.ingest.values.lists import SEPARATORS, members, separator_in, with_bars

# Of the parts that follow a separator, the share that also stand first or alone. From LIKELY the cells are sets.
_POSSIBLE, _LIKELY, _CERTAIN = 0.3, 0.5, 0.6


def split_sets(export: Export, first_frame: int) -> None:
    """Rewrites the sets in the tables' answers with bars. Each question is judged once, over all the files."""
    answers = pd.concat(export.answer_frames[first_frame:], ignore_index=True)
    for question, cells in answers.groupby("question")["answer"]:
        options = export.options.for_question(str(question))
        if question in export.kinds or not (separator := _separator(list(cells.unique()), options, export)):
            continue
        for column in answers.columns.intersection(["answer", "gold"]):
            answers.loc[cells.index, column] = with_bars(answers.loc[cells.index, column].fillna(""), separator)
        export.set_separator = separator
        export.remarks.notes.append(f"In {quote(str(question))}, {quote(separator)} separates the labels of a set.")
    export.answer_frames[first_frame:] = [answers]
    for fields in export.item_frames:
        for name in fields.columns:
            if spelling_key(name) == spelling_key(export.options.gold_from or ""):
                fields[name] = with_bars(fields[name].fillna(""), export.set_separator)


def _separator(answers: list[str], options: ReadOptions, export: Export) -> str | None:
    given = options.label_separator
    separator = SEPARATORS[given] if given else separator_in(answers)
    if separator is None or separator == SET_SEPARATOR or not any(separator in answer for answer in answers):
        return None
    if given:
        return separator
    # A label that the user names with its separator is one label.
    named = (*(options.rename_labels or ()), *(options.drop_labels or ()))
    if options.order or options.scale not in (None, "nominal", "multilabel") or separator in "".join(named):
        return None
    lists = [list(map(spelling_key, members(answer.strip(), separator))) for answer in answers]
    later = {member for own in lists for member in own[1:] if member}
    share = len(later & {own[0] for own in lists if own}) / max(len(later), 1)
    if options.scale == "multilabel":
        return separator if share > 0 else None
    if _POSSIBLE <= share < _CERTAIN and not options.scale:
        _doubt(next(answer for answer in answers if separator in answer), separator, share >= _LIKELY, export)
    return separator if share >= _LIKELY else None


def _doubt(example: str, separator: str, is_split: bool, export: Export) -> None:
    name = next(name for name, mark in SEPARATORS.items() if mark == separator)
    readings = [("several labels", name), ("one label", "bar")]
    (used, _), (other, option) = readings = readings if is_split else readings[::-1]
    doubt(
        export,
        f"An answer such as {quote(example)} was read as {used}. It could also be {other}. "
        f"Choose that with --label-separator {option}.",
        {f"{words} in {quote(example)}": {"label_separator": own} for words, own in readings},
    )
