"""What the user can say about a file. Whatever is left out is guessed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from agreement.errors import InputError
from agreement.phrases import listing
from agreement.study import Sampling, Scale

Layout = Literal["long", "wide", "table"]
# The value of `item` which says that no column holds ids.
ROW_NUMBER = "(row number)"


class ReadKeywords(TypedDict, total=False):
    question: str | None
    layout: Layout | None
    item: str | None
    annotator: str | None
    label: str | None
    raters: Sequence[str] | None
    text: str | None
    scale: Scale | None
    order: Sequence[str | float] | None
    sampling: Sampling
    sheet: str | None
    encoding: str | None


@dataclass(frozen=True)
class ReadOptions:
    question: str | None = None
    layout: Layout | None = None
    item: str | None = None
    annotator: str | None = None
    label: str | None = None
    raters: Sequence[str] | None = None
    text: str | None = None
    scale: Scale | None = None
    order: Sequence[str | float] | None = None
    sampling: Sampling = "unknown"
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, kind in (("layout", Layout), ("scale", Scale), ("sampling", Sampling)):
            if (value := getattr(self, name)) not in (None, *get_args(kind)):
                raise InputError(f"The {name} cannot be {value!r}. The choices are {listing(get_args(kind))}.")
        for name in ("raters", "order"):
            if (names := getattr(self, name)) is not None:
                parts = [part.strip() for part in names.split(",")] if isinstance(names, str) else names
                object.__setattr__(self, name, tuple(map(str, parts)))
        if self.raters and (self.annotator or self.label or self.layout == "long"):
            raise InputError("Name either rater columns (wide form) or annotator and label columns (long form).")
