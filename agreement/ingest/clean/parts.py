"""Codes sets, spans and boxes, each written one way so that equal answers are equal."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import pandas as pd

from agreement.core.arrays import Ints
from agreement.core.errors import InputError
from agreement.core.kind import NOTHING, Kind
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.clean.counted import Counted
from agreement.ingest.export.export import Remarks
from agreement.ingest.values import offsets
from agreement.ingest.values.answers import SET_SEPARATOR, Record, embedded
from agreement.ingest.values.labels import merged_spellings, rolled_up
from agreement.kinds.boxes import Boxes
from agreement.kinds.marks import Marks
from agreement.kinds.sets import LabelSets
from agreement.kinds.spans import TRIMMED, Spans

MOST_SETS, MOST_MARKS, MOST_CLASSES = 10_000, 3000, 10_000
_UNLABELLED = "(no label)"
_SAMPLED = 300


@dataclass(frozen=True)
class Coding:
    """`codes` has each answer's place among the kind's. `gold` has its labels, by item, written as the answers are."""

    kind: Kind
    codes: Ints
    gold: "pd.Series[str] | None"
    # What spans count into, where that is not all of the content.
    texts: "pd.Series[str] | None" = None


def label_editor(counted: Counted) -> Callable[[str], str]:
    """It renames a label and rolls it up, and gives "" for one that is dropped."""
    options, key = counted.options, counted.key
    edits = {key(old): new.strip() for old, new in (options.rename_labels or {}).items()}
    edits |= dict.fromkeys(map(key, options.drop_labels or ()), "")
    return lambda label: rolled_up(edits.get(key(label), label), options.depth)


def code_sets(counted: Counted, remarks: Remarks) -> Coding:
    uses = counted.answers["answer"].value_counts()
    sets = [_members(str(cell)) for cell in uses.index]
    spelled = _speller(
        counted, pd.Series(sets).repeat(uses.to_numpy().clip(0, 1000).tolist()).explode().dropna(), remarks
    )
    edited = label_editor(counted)

    def written(members: Iterable[str]) -> str:
        return LabelSets.written((spelled(label),) for label in members if label)

    answers = counted.answers["answer"].map(dict(zip(uses.index, map(written, sets), strict=True))).astype(str)
    if (different := answers.nunique()) > MOST_SETS:
        raise InputError(
            f"There are {different:,} different sets of labels, and the limit is {MOST_SETS:,}. Drop some labels."
        )
    gold = (
        None if counted.gold is None else counted.gold.map(lambda cell: cell and written(map(edited, _members(cell))))
    )
    return _coding(LabelSets, answers, gold)


def _members(cell: str) -> list[str]:
    listed = embedded(cell.strip())
    typed = map(str, listed) if isinstance(listed, list) else cell.split(SET_SEPARATOR)
    return [label for label in map(str.strip, typed) if label not in ("", NOTHING)]


def code_boxes(counted: Counted, remarks: Remarks) -> Coding:
    return _code_marks(counted, partial(Boxes, threshold=counted.options.iou), None, remarks)


def code_spans(counted: Counted, remarks: Remarks) -> Coding:
    rows = counted.answers
    gaps = rows["item"].nunique() * rows["annotator"].nunique() - len(rows)
    coding = _code_marks(counted, Spans, _texts_that_spans_fit(counted), remarks)
    if counted.merged.export.lists_only_marks and gaps:
        remarks.warnings.append(
            f"In {count(gaps, 'case')} an annotator has no row on a text, and is taken not to have seen it. If they "
            "saw it and marked nothing, agreement is overstated: add a row for them with no start or end."
        )
    return coding


def _code_marks(
    counted: Counted, make: Callable[[list[str]], Kind], texts: "pd.Series[str] | None", remarks: Remarks
) -> Coding:
    rows, kind, edited = counted.answers, cast(type[Marks], counted.kind), label_editor(counted)
    typed = [_marks(cell, kind, edited) for cell in rows["answer"]]
    marks = [[mark for mark in own if mark["label"]] for own in typed]
    if not any(marks):
        raise InputError(f"Nobody marked anything for the question {quote(counted.question)}.")
    spelled = _speller(counted, pd.Series([mark["label"] for own in marks for mark in own]), remarks)
    in_utf16 = {} if texts is None else _sources_in_utf16(counted, marks, texts, remarks)
    amiss = Counter({"have a dropped label": sum(map(len, typed)) - sum(map(len, marks))})

    def written(own: list[Record], item: str, is_in_utf16: bool) -> str:
        text = "" if texts is None else str(texts.get(item, ""))
        parts = []
        for mark in offsets.from_utf16(own, text) if is_in_utf16 else own:
            place, fault = kind.placed(mark, text)
            amiss[fault or ""] += 1
            if place and mark["label"]:
                parts.append((*place, spelled(mark["label"])))
        amiss["repeat another and count once"] += len(parts) - len(set(parts))
        return kind.written(parts)

    sources = (in_utf16.get(source, False) for source in zip(rows["part"], rows["annotator"], strict=True))
    answers = pd.Series(list(map(written, marks, rows["item"], sources)), rows.index, dtype=str)
    if amiss[TRIMMED]:
        remarks.notes.append(f"Spaces were trimmed from the edges of {count(amiss[TRIMMED], 'span')}.")
    if faults := [f"{number:,} {fault}" for fault, number in amiss.items() if number and fault not in ("", TRIMMED)]:
        remarks.warnings.append(f"Of the marks, {listing(faults)}.")
    if counted.gold is None:
        return _coding(make, answers, None, texts)
    usual = 2 * sum(in_utf16.values()) > len(in_utf16)
    gold = {
        item: written(_marks(cell, kind, edited), str(item), usual) if cell[:2] in ("[]", "[{") else ""
        for item, cell in counted.gold.items()
    }
    return _coding(make, answers, pd.Series(gold, dtype=str), texts)


def _coding(
    make: Callable[[list[str]], Kind],
    answers: "pd.Series[str]",
    gold: "pd.Series[str] | None",
    texts: "pd.Series[str] | None" = None,
) -> Coding:
    kind = make(sorted(set(answers)))
    if len(kind.class_labels) >= MOST_CLASSES:
        raise InputError(f"There are over {MOST_CLASSES:,} different labels, the limit. Check which column holds them.")
    codes = pd.Index(kind.answers).get_indexer(pd.Index(answers))
    return Coding(kind, codes, None if gold is None or gold.empty else gold, texts)


def _speller(counted: Counted, labels: "pd.Series[str]", remarks: Remarks) -> Callable[[str], str]:
    """It gives any label in its most used spelling."""
    merged = merged_spellings(labels.astype(str).value_counts(), counted.key, "label", remarks.notes)
    spellings = {counted.key(label): label for label in merged.values()}
    return lambda label: spellings.get(counted.key(label), label)


def _marks(cell: str, kind: type[Marks], edited: Callable[[str], str]) -> list[Record]:
    try:
        marks = json.loads(cell)
        if not all(math.isfinite(mark[side]) and abs(mark[side]) < 1e12 for mark in marks for side in kind.sides):
            raise ValueError
        labelled = [mark | {"label": edited(mark["label"].strip() or _UNLABELLED)} for mark in marks]
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise InputError(f"The answer {quote(cell)} is not a list of {kind.scale}. Export it again.") from error
    if len(marks) > MOST_MARKS:
        raise InputError(f"An answer has {len(marks):,} marks, and the limit is {MOST_MARKS:,}. Split the item.")
    return labelled


def _texts_that_spans_fit(counted: Counted) -> "pd.Series[str] | None":
    """Of several columns of content, the one that the offsets count into."""
    columns, rows = counted.merged.texts, counted.answers.head(_SAMPLED)
    if columns.columns.empty:
        return None
    sample = [(_marks(cell, Spans, str), item) for cell, item in zip(rows["answer"], rows["item"], strict=True)]
    fits = [sum(offsets.fit(own, cells.get(item, "")) for own, item in sample) for _, cells in columns.items()]
    return columns.iloc[:, fits.index(max(fits))]


def _sources_in_utf16(
    counted: Counted, marks: list[list[Record]], texts: "pd.Series[str]", remarks: Remarks
) -> dict[tuple[int, str], bool]:
    """By file and annotator, since a model's answers may be counted otherwise than the people's beside them."""
    rows, documents = counted.answers, counted.merged.export.documents
    own_texts = [str(texts.get(item, "")) for item in rows["item"]]

    def evidence(groups: dict[Any, Any]) -> dict[Any, bool | None]:
        return {
            group: offsets.counts_in_utf16([marks[at] for at in places], [own_texts[at] for at in places])
            for group, places in groups.items()
        }

    by_part, by_source = evidence(rows.groupby("part").indices), evidence(rows.groupby(["part", "annotator"]).indices)
    if twice := [documents[part].name for part, found in by_part.items() if found]:
        remarks.notes.append(f"In {quoted(twice)}, an emoji counts as two characters. The offsets were converted.")
    if unsure := [documents[part].name for part, found in by_part.items() if found is None]:
        remarks.warnings.append(
            f"Nothing in {quoted(unsure)} shows if an emoji counts as one character or two. It was taken as one."
        )
    return {source: bool(by_part[source[0]] if found is None else found) for source, found in by_source.items()}
