"""The roles of one table's columns."""

from dataclasses import dataclass, replace

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values.labels import spelling_key

ADVICE = (
    "Name the item, annotator and label columns, or the rater columns if each annotator has one. "
    "If each has a file, load all the files together."
)


@dataclass(frozen=True)
class AnswerColumn:
    name: str
    question: str
    # For a column that is one annotator's, whose annotators have a column of their own, or that is one item's.
    annotator: str | None = None
    annotator_column: str | None = None
    item: str | None = None


@dataclass(frozen=True)
class Columns:
    """`options` is the mapping with its guesses filled in."""

    options: ReadOptions
    answers: tuple[AnswerColumn, ...]


def id_columns(item: str | None, names: list[str]) -> list[str]:
    """An item can be named as several columns, separated by commas."""
    return [] if item is None else [item] if item in names or "," not in item else list(map(str.strip, item.split(",")))


def match_names(options: ReadOptions, names: list[str]) -> ReadOptions:
    """The options with each column spelled as in the file."""
    by_key = {spelling_key(name): name for name in names}

    def find(wanted: str) -> str:
        if wanted in (*names, ROW_NUMBER):
            return wanted
        if (name := by_key.get(spelling_key(wanted))) is None:
            raise InputError(f"There is no column {quote(wanted)}. The columns are {quoted(names, 30)}.")
        return name

    keys = list(map(find, id_columns(options.item, names)))
    item, (annotator, label) = (
        ",".join(keys) or None,
        (name and find(name) for name in (options.annotator, options.label)),
    )
    raters = options.raters and tuple(map(find, options.raters))
    roles = [name for name in (*keys, annotator, label, *(raters or ())) if name]
    if twice := {name for name in roles if roles.count(name) > 1}:
        raise InputError(f"The column {quoted(sorted(twice))} is given two roles. Each needs its own column.")
    if ROW_NUMBER in (annotator, label, *(raters or ()), *keys * (len(keys) > 1)):
        raise InputError("The row number can only be the item, and on its own.")
    return replace(options, item=item, annotator=annotator, label=label, raters=raters)
