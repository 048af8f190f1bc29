"""Matches the columns that the options name to those of a table."""

from dataclasses import replace
from typing import Any

from agreement.core.errors import InputError
from agreement.core.phrases import quote, quoted
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.ingest.values.labels import spelling_key

ADVICE = (
    "Name the item, annotator and label columns, or the rater columns if each annotator has one. "
    "If each has a file, load all the files together."
)


def id_columns(item: str | None, names: list[str]) -> list[str]:
    """An item can be named as several columns, separated by commas."""
    return [] if item is None else [item] if item in names or "," not in item else list(map(str.strip, item.split(",")))


def named_columns(options: ReadOptions, names: list[str]) -> list[str]:
    """Those that the options give a role."""
    single = filter(None, (options.annotator, options.category))
    return [*id_columns(options.item, names), *single, *options.answer_columns]


def answering(mapping: ReadOptions, labels: list[str]) -> ReadOptions:
    """The mapping with these columns of answers, each a question."""
    if len(labels) == 1:
        return replace(mapping, label=labels[0], label_columns=None)
    return replace(mapping, label=None, label_columns=labels)


def match_names(options: ReadOptions, names: list[str]) -> ReadOptions:
    """The options with each column spelled as in the file."""
    known = {spelling_key(name): name for name in names} | {name: name for name in (*names, ROW_NUMBER)}

    def find(wanted: str) -> str:
        if (name := known.get(wanted) or known.get(spelling_key(wanted))) is None:
            raise InputError(f"There is no column {quote(wanted)}. The columns are {quoted(names, 30)}.")
        return name

    keys = list(map(find, id_columns(options.item, names)))
    found: dict[str, Any] = {"item": ",".join(keys) or None}
    found |= {role: find(name) for role in ("annotator", "label", "category") if (name := getattr(options, role))}
    found |= {role: list(map(find, own)) for role in ("raters", "label_columns") if (own := getattr(options, role))}
    matched = replace(options, **found)
    roles = named_columns(matched, names)
    if len(set(roles)) < len(roles):
        twice = sorted({name for name in roles if roles.count(name) > 1})
        raise InputError(f"The column {quoted(twice)} is given two roles. Each needs its own column.")
    if ROW_NUMBER in roles and keys != [ROW_NUMBER]:
        raise InputError("The row number can only be the item, and on its own.")
    return matched
