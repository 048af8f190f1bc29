"""Questions that were read and have no study: points, relations, free text and whatever was not understood."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from agreement.core.phrases import count, quote
from agreement.ingest.values.answers import AnswerType
from agreement.ingest.values.labels import natural_order

_REMEDIES: dict[AnswerType, str] = {
    "free text": " If they are labels after all, name the question.",
    "unplaced answers": " This export does not say which region or image each is about; Label Studio's full JSON does.",
}


@dataclass(frozen=True, kw_only=True)
class Unmeasured:
    """`per_annotator` counts the marks, or the typed answers."""

    name: str
    kind: AnswerType
    reason: str
    items: int = 0
    shared_items: int = 0
    per_annotator: Mapping[str, int] = field(default_factory=dict)
    labels: tuple[str, ...] = ()

    @classmethod
    def of(cls, question: str, kind: AnswerType, answers: pd.DataFrame) -> "Unmeasured":
        marks = [[{"label": ""}] if kind == "free text" else _marks(cell) for cell in answers["answer"]]
        given = answers.assign(marks=list(map(len, marks))).query("marks > 0")
        per_annotator = given.groupby("annotator")["marks"].sum()
        remedy = _REMEDIES.get(kind, "")
        return cls(
            name=question,
            kind=kind,
            reason=f"Its answers are {kind}, which are not measured.{remedy}",
            items=given["item"].nunique(),
            shared_items=int(given["item"].value_counts().ge(2).sum()),
            per_annotator={name: int(per_annotator[name]) for name in natural_order(list(per_annotator.index))},
            labels=tuple(sorted({mark["label"] for own in marks for mark in own} - {""})),
        )

    @property
    def size(self) -> str:
        people = count(len(self.per_annotator), "annotator")
        return f"{sum(self.per_annotator.values()):,} on {count(self.items, 'item')}, by {people}"

    def __str__(self) -> str:
        return f"{quote(self.name)}: {self.reason}" + (f" Read and kept: {self.size}." if self.items else "")


def _marks(cell: str) -> list[dict[str, str]]:
    """A question can mix regions with plain answers, which count as one mark."""
    try:
        marks = json.loads(cell)
    except (ValueError, RecursionError):
        marks = None
    are_marks = isinstance(marks, list) and all(
        isinstance(one, dict) and isinstance(one.get("label"), str) for one in marks
    )
    return marks if are_marks else [{"label": cell}]
