"""The final labels as every writer takes them."""

import io
import json
import math
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.items import IMAGE_SIZE, LENGTH, size_in
from agreement.core.kind import NO_LABEL, NOTHING, Part, Scale
from agreement.core.phrases import count, quote
from agreement.core.study import Study
from agreement.ingest.clean.merging import BATCH_FILE, Merged
from agreement.ingest.values.answers import SET_SEPARATOR


@dataclass(frozen=True, kw_only=True)
class FinalItem:
    """`parts` are the marks of its label, or its options with their places."""

    id: str
    label: str
    parts: tuple[Part, ...]
    content: str
    fields: dict[str, str]
    # The image's width and height, and the recording's length.
    size: tuple[int, int] | None
    length: float | None

    @property
    def labels(self) -> list[str]:
        return [] if self.label == NOTHING else self.label.split(SET_SEPARATOR)

    def required_size(self) -> tuple[int, int]:
        if self.size is None:
            raise InputError(f"This format needs each image's size, and the export gives none for {quote(self.id)}.")
        return self.size


@dataclass(frozen=True, kw_only=True)
class Final:
    """`items` are those that have a final label. A writer adds to `lost` whatever its format cannot hold."""

    question: str
    scale: Scale
    classes: list[str]
    items: list[FinalItem]
    content_column: str
    # Label Studio's type of result and the name of what it is about, where the export gave them.
    control: tuple[str, str]
    lost: Counter[str] = field(default_factory=Counter)

    @property
    def cautions(self) -> list[str]:
        return [f"{what}: {number:,}." for what, number in self.lost.items() if number]


def final_of(labels: pd.DataFrame, study: Study, merged: Merged) -> Final:
    resolved = labels[labels["label"] != NO_LABEL]
    kind = study.kind.with_answers(list(resolved["label"].unique()))
    parts = {answer: kind.marks(code) or () for code, answer in enumerate(kind.answers)}
    fields = pd.concat([merged.texts, merged.fields], axis=1).drop(columns=BATCH_FILE, errors="ignore")
    fields = fields.loc[:, ~fields.columns.duplicated()].reindex(resolved["item"]).fillna("")
    contents = pd.Series("", study.items) if study.content is None else study.content.set_axis(study.items)
    items = []
    for item, label, cells in zip(resolved["item"], resolved["label"], fields.to_numpy().tolist(), strict=True):
        own = {str(name): cell for name, cell in zip(fields.columns, cells, strict=True) if cell}
        size = size_in(own.pop(IMAGE_SIZE, ""))
        length = float(pd.to_numeric(own.pop(LENGTH, ""), errors="coerce"))
        items.append(
            FinalItem(
                id=item,
                label=label,
                parts=parts[label],
                content=contents[item],
                fields=own,
                size=size,
                length=length if math.isfinite(length) else None,
            )
        )
    if not items:
        raise InputError(f"None of the {count(len(labels), 'item')} has a final label yet. Decide some first.")
    return Final(
        question=study.name,
        scale=study.scale,
        classes=list(dict.fromkeys([*study.kind.class_labels, *kind.class_labels])),
        items=items,
        content_column=next(iter(merged.content_columns), "text"),
        control=merged.export.controls.get(study.name, ("", "")),
        lost=Counter({"Unresolved items, which are left out": len(labels) - len(resolved)}),
    )


def json_bytes(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode() + b"\n"


def file_stems(names: Iterable[str]) -> list[str]:
    """An id may hold anything, and must neither leave its folder nor take another's name."""
    stems: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^\w .()+,@-]", "_", re.sub(r"\.[A-Za-z]\w{1,3}$", "", name)).strip(". ")[:150] or "item"
        stem = f"{stem} ({len(stems)})" if stem.casefold() in stems else stem
        stems[stem.casefold()] = stem
    return list(stems.values())


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, data in files:
            opened.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
