"""What the user can say about the files. Whatever is left out is guessed."""

import os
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
Layout = Literal["long", "wide", "table"]
AnnotatorFrom = Literal["column", "file", "folder"]
# The value of `item` which says that no column holds ids.
ROW_NUMBER = "(row number)"


class ReadKeywords(TypedDict, total=False):
    settings: FilePath | None
    gold: FilePath | pd.DataFrame | None
    gold_from: str | None
    texts: FilePath | pd.DataFrame | None
    question: str | None
    layout: Layout | None
    item: str | None
    annotator: str | None
    label: str | None
    raters: Sequence[str] | None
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
        for name, kind in (choices | {"annotator_from": AnnotatorFrom}).items():
            if (value := getattr(self, name)) not in (None, *get_args(kind)):
                raise InputError(f"The {name} cannot be {value!r}. The choices are {listing(get_args(kind))}.")
        for name in ("raters", "order", "sheets", "join", "drop_labels", "drop_annotators", "models"):
            if (names := getattr(self, name)) is not None:
                # A label or a person to drop may have a comma in their name.
                if isinstance(names, str):
                    names = [names] if name.startswith("drop") else [part.strip() for part in names.split(",")]
                object.__setattr__(self, name, tuple(map(str, names)))
        for name in ("question", "item", "annotator", "label", "content"):
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"Give the {name} as one name in text, not {value!r}.")
        for name in ("rename_labels", "rename_annotators"):
            if (renames := getattr(self, name)) is not None:
                object.__setattr__(self, name, {str(old): str(new) for old, new in renames.items()})
        if not 0 < self.iou <= 1:
            raise InputError(f"The IoU threshold must be above 0 and at most 1, such as 0.5, not {self.iou}.")
        if self.depth is not None and self.depth < 1:
            raise InputError("The depth of a taxonomy is counted from 1.")
        if self.raters and (self.annotator or self.label or self.layout == "long"):
            raise InputError("Name either rater columns (wide form) or annotator and label columns (long form).")

    @property
    def maps_columns(self) -> bool:
        """Whether the user has described a plain table."""
        return bool(self.layout or self.annotator or self.label or self.raters)

    def for_question(self, question: str) -> "ReadOptions":
        own = vars(self.questions.get(question) or self.questions.get(garbled(question), LabelOptions()))
        return replace(self, **{name: value for name, value in own.items() if value is not None})
