"""Which reading options a project keeps, and which belong to a single export."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from agreement.core.errors import InputError
from agreement.ingest.options import MAPPING, ReadOptions
from agreement.ingest.reading import Reading
from agreement.ingest.settings import overridden

# Given with a later export, these describe that export alone.
_OF_ONE_EXPORT = (*MAPPING, "sheets", "encoding")
# These act while a file is read, and so cannot change what a project already holds.
_OF_FILES = (*_OF_ONE_EXPORT, "join", "annotator_from", "label_separator", "pool_grids")
# Next week's sheet may have another annotator's column, or its header in another row.
_GUESSED_AFRESH = ("raters", "header_row")


def first_options(reading: Reading) -> ReadOptions:
    """What a new project keeps: the options given, and the layout and columns that were guessed."""
    return replace(reading.mapping, **{role: getattr(reading.options, role) for role in _GUESSED_AFRESH})


def names_columns(given: Mapping[str, Any]) -> bool:
    return any(given.get(role) is not None for role in MAPPING if role != "header_row")


def for_an_export(saved: ReadOptions, given: dict[str, Any]) -> ReadOptions:
    """Naming any column sets the project's mapping aside, since a half of each would fit neither."""
    return overridden(replace(saved, **dict.fromkeys(MAPPING)) if names_columns(given) else saved, given)  # type: ignore[arg-type]


def kept_after(saved: ReadOptions, used: ReadOptions) -> ReadOptions:
    return replace(used, **{name: getattr(saved, name) for name in _OF_ONE_EXPORT})


def for_measuring(saved: ReadOptions, given: dict[str, Any]) -> ReadOptions:
    if too_late := [name for name in _OF_FILES if given.get(name) is not None]:
        raise InputError(f"`{too_late[0]}` says how to read a file. Give it when you add an export to the project.")
    return overridden(saved, given)
