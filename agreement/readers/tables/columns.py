"""The roles of one table's columns."""

from dataclasses import dataclass, replace

from agreement.errors import InputError
from agreement.phrases import quote, quoted
from agreement.readers.labels import spelling_key
from agreement.readers.options import ROW_NUMBER, ReadOptions

ADVICE = (
    "Name the item, annotator and label columns, or the rater columns if each annotator has one. "
    "If each has a file, load all the files together."
)


@dataclass(frozen=True)
class AnswerColumn:
    name: str
    question: str
    # Set in wide form, where the column is one annotator's.
    annotator: str | None = None


@dataclass(frozen=True)
class Columns:
    """`options` is the mapping with its guesses filled in."""

    options: ReadOptions
    answers: tuple[AnswerColumn, ...]


def match_names(options: ReadOptions, names: list[str]) -> ReadOptions:
    """The options with each column spelled as in the file."""
    by_key = {spelling_key(name): name for name in names}

    def find(wanted: str) -> str:
        if wanted in (*names, ROW_NUMBER):
            return wanted
        if (name := by_key.get(spelling_key(wanted))) is None:
            raise InputError(f"There is no column {quote(wanted)}. The columns are {quoted(names, 30)}.")
        return name

    item, annotator, label = (name and find(name) for name in (options.item, options.annotator, options.label))
    raters = options.raters and tuple(map(find, options.raters))
    roles = [name for name in (item, annotator, label, *(raters or ())) if name]
    if twice := {name for name in roles if roles.count(name) > 1}:
        raise InputError(f"The column {quoted(sorted(twice))} is given two roles. Each needs its own column.")
    if ROW_NUMBER in (annotator, label, *(raters or ())):
        raise InputError("Only the item can be the row number.")
    return replace(options, item=item, annotator=annotator, label=label, raters=raters)
