"""Sets, spans and boxes, each written one way so that equal answers are equal."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from agreement.core.arrays import Ints
from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.clean.counting import Sifted
from agreement.ingest.export.export import Remarks
from agreement.ingest.values import offsets
from agreement.ingest.values.answers import SET_SEPARATOR, Record, embedded
from agreement.ingest.values.labels import merged_spellings, rolled_up
from agreement.kinds import NOTHING, Boxes, Kind, LabelSets, Regions, Spans
from agreement.kinds.kind import Part
from agreement.kinds.spans import without_edge_spaces

MOST_SETS, MOST_MARKS, MOST_CLASSES = 10_000, 3000, 10_000
_UNLABELLED = "(no label)"
_SAMPLED = 300


def kind_of(sifted: Sifted, answers: Iterable[str]) -> Kind:
    labels = sorted(set(answers))
    if sifted.compound == "multilabel" and len(labels) > MOST_SETS:
        raise InputError(
            f"There are {len(labels):,} different sets of labels, and the limit is {MOST_SETS:,}. Drop some labels."
        )
    kind = (
        Boxes(labels, sifted.options.iou)
        if sifted.compound == "boxes"
        else Spans(labels)
        if sifted.compound == "spans"
        else LabelSets(labels)
    )
    if len(kind.classes) > MOST_CLASSES:
        raise InputError(f"There are over {MOST_CLASSES:,} different labels, the limit. Check which column holds them.")
    return kind


class Writer:
    """Rewrites one question's answers, and its gold in the same way."""

    def __init__(self, sifted: Sifted, remarks: Remarks) -> None:
        self._sifted, self._remarks, options = sifted, remarks, sifted.options
        self._edits = {sifted.key(old): new.strip() for old, new in (options.rename_labels or {}).items()}
        self._edits |= dict.fromkeys(map(sifted.key, options.drop_labels or ()), "")
        self._spellings: dict[str, str] = {}
        self._in_utf16: dict[tuple[int, str], bool] = {}
        self._lost: Counter[str] = Counter()
        self._trimmed = 0

    def answers(self, rows: pd.DataFrame) -> "pd.Series[str]":
        if self._sifted.compound == "multilabel":
            uses = rows["answer"].value_counts()
            sets = [self._members(str(cell)) for cell in uses.index]
            self._settle_spellings(pd.Series(sets).repeat(uses.to_numpy().clip(0, 1000).tolist()).explode().dropna())
            return rows["answer"].map(dict(zip(uses.index, map(self._set, sets), strict=True))).astype(str)
        marks = list(map(self._marks, rows["answer"]))
        self._settle_spellings(pd.Series([mark["label"] for own in marks for mark in own]))
        if self.texts is not None:
            self._settle_counting(rows, marks)
        places = zip(marks, rows["item"], zip(rows["part"], rows["annotator"], strict=True), strict=True)
        written = pd.Series(
            [self._regions(own, item, self._in_utf16.get(source, False)) for own, item, source in places],
            rows.index,
            dtype=str,
        )
        if not self._spellings:
            raise InputError(f"Nobody marked anything for the question {quote(self._sifted.question)}.")
        if self._trimmed:
            self._remarks.notes.append(f"Spaces were trimmed from the edges of {count(self._trimmed, 'span')}.")
        if self._lost:
            self._remarks.warnings.append(
                f"Of the marks, {listing(f'{number:,} {what}' for what, number in self._lost.items())}."
            )
        return written

    def gold(self, cells: "pd.Series[str]") -> "pd.Series[str]":
        """By item."""
        if self._sifted.compound == "multilabel":
            return cells.map(lambda cell: cell and self._set(self._members(cell, edit=True))).astype(str)
        usual = 2 * sum(self._in_utf16.values()) > len(self._in_utf16)
        written = [
            self._regions(self._marks(cell), str(item), usual) if cell[:2] in ("[]", "[{") else ""
            for item, cell in cells.items()
        ]
        return pd.Series(written, cells.index, dtype=str)

    @cached_property
    def texts(self) -> "pd.Series[str] | None":
        """Of several columns of content, the one that the spans fit."""
        columns, rows = self._sifted.ratings.texts, self._sifted.answers.head(_SAMPLED)
        if self._sifted.compound != "spans" or columns.columns.empty:
            return None
        sample = [
            (self._marks(cell, quietly=True), item) for cell, item in zip(rows["answer"], rows["item"], strict=True)
        ]
        fits = [sum(offsets.fit(own, cells.get(item, "")) for own, item in sample) for _, cells in columns.items()]
        return columns.iloc[:, fits.index(max(fits))]

    def _label(self, typed: str) -> str:
        """Empty if it is dropped."""
        return rolled_up(self._edits.get(self._sifted.key(typed), typed), self._sifted.options.depth)

    def _members(self, cell: str, *, edit: bool = False) -> list[str]:
        listed = embedded(cell.strip())
        typed = map(str, listed) if isinstance(listed, list) else cell.split(SET_SEPARATOR)
        members = (self._label(one.strip()) if edit else one.strip() for one in typed)
        return [one for one in members if one not in ("", NOTHING)]

    def _settle_spellings(self, labels: "pd.Series[str]") -> None:
        merged = merged_spellings(labels.astype(str).value_counts(), self._sifted.key, "label", self._remarks.notes)
        self._spellings = {self._sifted.key(label): label for label in merged.values()}

    def _spelled(self, label: str) -> str:
        return self._spellings.get(self._sifted.key(label), label)

    def _set(self, members: list[str]) -> str:
        return LabelSets.written((self._spelled(one),) for one in members)

    def _marks(self, cell: str, *, quietly: bool = False) -> list[Record]:
        try:
            marks = json.loads(cell)
            sides = ("start", "end") if self._sifted.compound == "spans" else ("x", "y", "width", "height")
            if not all(math.isfinite(mark[side]) and abs(mark[side]) < 1e12 for mark in marks for side in sides):
                raise ValueError
            labelled = [mark | {"label": self._label(mark["label"].strip() or _UNLABELLED)} for mark in marks]
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise InputError(
                f"The answer {quote(cell)} is not a list of {self._sifted.compound}. Export it again."
            ) from error
        if len(marks) > MOST_MARKS:
            raise InputError(f"An answer has {len(marks):,} marks, and the limit is {MOST_MARKS:,}. Split the item.")
        kept = [mark for mark in labelled if mark["label"]]
        self._lost += Counter({"have a dropped label": (len(marks) - len(kept)) * (not quietly)})
        return kept

    def _settle_counting(self, rows: pd.DataFrame, marks: list[list[Record]]) -> None:
        texts, documents = list(map(self._text, rows["item"])), self._sifted.ratings.export.documents

        def verdict(chosen: Ints) -> bool | None:
            return offsets.counts_in_utf16([marks[at] for at in chosen], [texts[at] for at in chosen])

        # A model's answers may be counted otherwise than the people's in the same file.
        sources: dict[Any, Any] = rows.groupby(["part", "annotator"]).indices
        parts: dict[Any, Any] = rows.groupby("part").indices
        own = {source: verdict(places) for source, places in sources.items()}
        verdicts = {part: verdict(places) for part, places in parts.items()}
        self._in_utf16 = {
            source: bool(verdicts[source[0]] if found is None else found) for source, found in own.items()
        }
        if twice := [documents[part].name for part, found in verdicts.items() if found]:
            self._remarks.notes.append(
                f"In {quoted(twice)}, an emoji counts as two characters. The offsets were converted."
            )
        if unsure := [documents[part].name for part, found in verdicts.items() if found is None]:
            self._remarks.warnings.append(
                f"Nothing in {quoted(unsure)} shows if an emoji counts as one character or two. It was taken as one."
            )

    def _text(self, item: str) -> str:
        return "" if self.texts is None else str(self.texts.get(item, ""))

    def _regions(self, marks: list[Record], item: str, in_utf16: bool) -> str:
        text = self._text(item)
        marks = offsets.from_utf16(marks, text) if in_utf16 else marks
        parts = [found for mark in marks if (found := self._span(mark, text) if "start" in mark else self._box(mark))]
        self._lost += Counter({"repeat another and count once": len(parts) - len(set(parts))})
        return Regions.written(parts)

    def _span(self, mark: Record, text: str) -> Part | None:
        start, end = mark["start"], mark["end"]
        if not 0 <= start < end:
            self._lost["have no length and are left out"] += 1
            return None
        # Texts are kept without their trailing blanks.
        if text and (end > len(text) + 2 or ("text" in mark and _bare(mark["text"]) != _bare(text[start:end]))):
            self._lost["do not fit the text, so figures on tokens may be off"] += 1
        elif text:
            start, end = without_edge_spaces(start, end, text[start:end])
        elif len(mark.get("text", "")) == end - start:
            start, end = without_edge_spaces(start, end, mark["text"])
        if (start, end) != (mark["start"], mark["end"]):
            self._trimmed += 1
        return start, end, self._spelled(mark["label"])

    def _box(self, mark: Record) -> Part | None:
        x, y, width, height = (mark[side] for side in ("x", "y", "width", "height"))
        if not (width and height):
            self._lost["have no area and are left out"] += 1
            return None
        self._lost += Counter({"are rotated, and were read as upright": "turn" in mark})
        # A box may be drawn from any corner.
        sides = (min(x, x + width), min(y, y + height), abs(width), abs(height))
        return (*(round(side, 9) for side in sides), self._spelled(mark["label"]))


def _bare(text: str) -> str:
    return "".join(text.replace("\\n", "").split())


def unseen_texts(sifted: Sifted, items: int, annotators: int) -> list[str]:
    gaps = items * annotators - len(sifted.answers)
    if not (sifted.compound == "spans" and sifted.ratings.export.lists_only_marks and gaps):
        return []
    return [
        f"In {count(gaps, 'case')} an annotator has no row on a text, and is taken not to have seen it. If they saw it "
        "and marked nothing, agreement is overstated: add a row for them with no start or end."
    ]
