"""What the user can say about the files. Whatever is left out is guessed."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypedDict, get_args

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.kind import Scale
from agreement.core.phrases import listing
from agreement.core.provenance import Repeats, Sampling
from agreement.ingest.values.garbling import garbled

FilePath = str | os.PathLike[str]
Layout = Literal["long", "wide", "table", "raters-in-rows", "pairs", "checklist", "votes", "lists", "anonymous"]
LabelSeparator = Literal["comma", "semicolon", "bar"]
AnnotatorFrom = Literal["column", "file", "folder", "tier"]
# The value of `item` which says that no column holds ids.
ROW_NUMBER = "(row number)"
# The options that give columns a role. With `layout` and `header_row` they are a table's mapping.
COLUMN_ROLES = ("item", "annotator", "label", "raters", "label_columns", "category")
MAPPING = ("layout", "header_row", *COLUMN_ROLES)
_NAME_LISTS = ("raters", "label_columns", "order", "sheets", "join", "drop_labels", "drop_annotators", "models")


class ReadKeywords(TypedDict, total=False):
    settings: FilePath | None
    gold: FilePath | pd.DataFrame | None
    gold_from: str | None
    texts: FilePath | pd.DataFrame | None
    chosen: FilePath | pd.DataFrame | None
    question: str | None
    layout: Layout | None
    item: str | None
    annotator: str | None
    label: str | None
    raters: Sequence[str] | None
    label_columns: Sequence[str] | None
    category: str | None
    header_row: int | str | Sequence[int] | None
    label_separator: LabelSeparator | None
    content: str | None
    sheets: Sequence[str] | None
    encoding: str | None
    join: Sequence[str] | None
    annotator_from: AnnotatorFrom | None
    scale: Scale | None
    order: Sequence[str | float] | None
    rename_labels: Mapping[str, str] | None
    drop_labels: Sequence[str] | None
    rename_annotators: Mapping[str, str] | None
    drop_annotators: Sequence[str] | None
    repeats: Repeats
    merge_spellings: bool
    na_is_missing: bool
    blank_label: str | None
    keep_control_tasks: bool
    pool_grids: bool
    sampling: Sampling
    depth: int | None
    iou: float
    models: Sequence[str] | None


@dataclass(frozen=True, kw_only=True)
class LabelOptions:
    """The options that can differ from question to question."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    scale: Scale | None = None
    order: Sequence[str | float] | None = None
    rename_labels: Mapping[str, str] | None = None
    drop_labels: Sequence[str] | None = None


@dataclass(frozen=True, kw_only=True)
class ReadOptions(LabelOptions):
    question: str | None = None
    layout: Layout | None = None
    item: str | None = None
    annotator: str | None = None
    label: str | None = None
    raters: Sequence[str] | None = None
    label_columns: Sequence[str] | None = None
    category: str | None = None
    # Kept as a tuple of row numbers, which is empty for a table with no header.
    header_row: int | str | Sequence[int] | None = None
    label_separator: LabelSeparator | None = None
    content: str | None = None
    gold_from: str | None = None
    sheets: Sequence[str] | None = None
    encoding: str | None = None
    join: Sequence[str] | None = None
    annotator_from: AnnotatorFrom | None = None
    rename_annotators: Mapping[str, str] | None = None
    drop_annotators: Sequence[str] | None = None
    repeats: Repeats = "latest"
    merge_spellings: bool = True
    na_is_missing: bool = False
    blank_label: str | None = None
    keep_control_tasks: bool = False
    pool_grids: bool = True
    sampling: Sampling = "unknown"
    depth: int | None = None
    iou: float = 0.5
    models: Sequence[str] | None = None
    # For these questions, each in place of the same option above.
    questions: Mapping[str, LabelOptions] = field(default_factory=dict)

    def __post_init__(self) -> None:
        choices: dict[str, Any] = {"layout": Layout, "scale": Scale, "sampling": Sampling, "repeats": Repeats}
        choices |= {"annotator_from": AnnotatorFrom, "label_separator": LabelSeparator}
        for name, kind in choices.items():
            if (value := getattr(self, name)) not in (None, *get_args(kind)):
                raise InputError(f"The {name} cannot be {value!r}. The choices are {listing(get_args(kind), 12)}.")
        for name in _NAME_LISTS:
            if (names := getattr(self, name)) is not None:
                # A label or a person to drop may have a comma in their name.
                if isinstance(names, str):
                    names = [names] if name.startswith("drop") else [part.strip() for part in names.split(",")]
                object.__setattr__(self, name, tuple(map(str, names)))
        for name in ("question", "item", "annotator", "label", "category", "content"):
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"Give the {name} as one name in text, not {value!r}.")
        for name in ("rename_labels", "rename_annotators"):
            if (renames := getattr(self, name)) is not None:
                object.__setattr__(self, name, {str(old): str(new) for old, new in renames.items()})
        if self.header_row is not None:
            object.__setattr__(self, "header_row", _row_numbers(self.header_row))
        if not 0 < self.iou <= 1:
            raise InputError(f"The IoU threshold must be above 0 and at most 1, such as 0.5, not {self.iou}.")
        if self.depth is not None and self.depth < 1:
            raise InputError("The depth of a taxonomy is counted from 1.")
        if self.raters and (self.annotator or self.label or self.layout == "long"):
            raise InputError("Name either rater columns (wide form) or annotator and label columns (long form).")
        if self.label_columns and (self.label or self.raters):
            raise InputError("Name the columns of answers once: with `label`, `label_columns` or `raters`.")

    @property
    def maps_columns(self) -> bool:
        """Whether the user has described a plain table."""
        return bool(self.layout or self.annotator or self.label or self.raters or self.label_columns or self.category)

    @property
    def header_rows(self) -> tuple[int, ...] | None:
        return None if self.header_row is None else _row_numbers(self.header_row)

    @property
    def answer_columns(self) -> list[str]:
        """The columns that are named as holding answers, by whichever option."""
        return [self.label] if self.label else list(self.raters or self.label_columns or ())

    def for_question(self, question: str) -> "ReadOptions":
        own = vars(self.questions.get(question) or self.questions.get(garbled(question), LabelOptions()))
        return replace(self, **{name: value for name, value in own.items() if value is not None})


def _row_numbers(given: object) -> tuple[int, ...]:
    listed = given if isinstance(given, list | tuple | range) else str(given).split(",")
    parts = [str(part).strip().lower() for part in listed]
    if parts in (["none"], ["0"]):
        return ()
    if not all(re.fullmatch("[1-9][0-9]{0,8}", part) for part in parts):
        raise InputError(f"The header row is a row's number from 1, several such as 1,2, or none. It is not {given!r}.")
    return tuple(sorted(set(map(int, parts))))
