"""Which reading options a project keeps, and which belong to a single export."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from agreement.core.errors import InputError
from agreement.core.phrases import listing
from agreement.ingest.clean.joining import NOT_JOINED
from agreement.ingest.options import MAPPING, LabelOptions, ReadOptions
from agreement.ingest.reading import Reading
from agreement.ingest.settings import overridden
from agreement.project.exports import SavedExport
from agreement.project.setup import Setup

# Given with a later export, these describe that export alone.
_OF_ONE_EXPORT = (*MAPPING, "sheets", "encoding")
# These act while a file is read, and so cannot change what a project already holds.
_OF_FILES = (*_OF_ONE_EXPORT, "join", "annotator_from", "label_separator", "pool_grids")
# Next week's sheet may have another annotator's column, or its header in another row.
_GUESSED_AFRESH = ("raters", "header_row")
CUMULATIVE = ("rename_labels", "drop_labels", "rename_annotators", "drop_annotators", "models")
_Options = TypeVar("_Options", bound=LabelOptions)


def first_options(reading: Reading) -> ReadOptions:
    """What a new project keeps: the options given, and the layout and columns that were guessed."""
    return replace(reading.mapping, **{role: getattr(reading.options, role) for role in _GUESSED_AFRESH})


def names_columns(given: Mapping[str, Any]) -> bool:
    return any(given.get(role) is not None for role in MAPPING if role != "header_row")


def for_an_export(saved: ReadOptions, given: dict[str, Any]) -> ReadOptions:
    """Renames, drops and models add to the project's, whose earlier exports still need theirs."""
    if names_columns(given):  # a half of each mapping would fit neither
        saved = replace(saved, **dict.fromkeys(MAPPING))  # type: ignore[arg-type]
    further = {name: given[name] for name in CUMULATIVE if given.get(name) is not None}
    options = overridden(saved, {name: value for name, value in given.items() if name not in further})
    stated = ReadOptions(**further)
    questions = {name: _extended(own, stated, _stated_in(own)) for name, own in options.questions.items()}
    return replace(_extended(options, stated, further), questions=questions)


def _stated_in(own: LabelOptions) -> list[str]:
    """Those that a question has in place of the project's."""
    return [name for name, value in vars(own).items() if name in CUMULATIVE and value is not None]


def _extended(options: _Options, further: ReadOptions, names: Iterable[str]) -> _Options:
    changes: dict[str, Any] = {}
    for name in names:
        old, new = getattr(options, name) or (), getattr(further, name)
        if isinstance(new, Mapping):
            changes[name] = {**dict(old), **new}
        elif new is not None:
            changes[name] = tuple(dict.fromkeys([*old, *new]))
    return replace(options, **changes)


def changes_to(saved: ReadOptions, kept: ReadOptions) -> list[str]:
    """A notice, if options that came with an export will hold for the whole project."""
    names = [f"`{name}`" for name, value in vars(kept).items() if value != getattr(saved, name)]
    return [f"This changes the settings of the whole project: {listing(names, 12)}."] if names else []


def kept_after(saved: ReadOptions, used: ReadOptions) -> ReadOptions:
    return replace(used, **{name: getattr(saved, name) for name in _OF_ONE_EXPORT})


def kept_without(saved: ReadOptions, rest: Sequence[SavedExport]) -> ReadOptions:
    """Once no export is left whose items are kept apart, the next ones are matched again."""
    if tuple(saved.join or ()) != (NOT_JOINED,) or any(NOT_JOINED in one.facts.joined_by for one in rest):
        return saved
    return replace(saved, join=Setup(rest[-1].facts.settings).options.join if rest else None)


def for_measuring(saved: ReadOptions, given: dict[str, Any]) -> ReadOptions:
    if too_late := [name for name in _OF_FILES if given.get(name) is not None]:
        raise InputError(f"`{too_late[0]}` says how to read a file. Give it when you add an export to the project.")
    return overridden(saved, given)
