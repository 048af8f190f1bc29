"""Codes spans, boxes, masks and segments, each answer written one way so that equal answers are equal."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, compress, pairwise
from typing import Any, cast

import msgspec
import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.kind import NOTHING
from agreement.core.machine import without_collection
from agreement.core.phrases import count, listing, quote, quoted
from agreement.ingest.clean.counted import Counted
from agreement.ingest.clean.parts import Coding, coding_of, label_editor, speller
from agreement.ingest.export.export import Remarks
from agreement.ingest.values import offsets
from agreement.ingest.values.answers import Record
from agreement.ingest.values.column_values import are_free_text
from agreement.ingest.values.regions import DAMAGE
from agreement.kinds.marks import Marks
from agreement.kinds.overlapping import Overlapping
from agreement.kinds.segments import Segments
from agreement.kinds.spans import TRIMMED, Spans

UNLABELLED, _TYPED = "(no label)", "(typed text)"
_IS_DAMAGED = f'"{DAMAGE}":'
_SAMPLED, _MOST_NAMED = 300, 5


def leave_out_damaged(counted: Counted) -> Counted:
    """The whole answer goes, since without one of its marks it would differ from the others for no fault of its own."""
    if not issubclass(counted.kind, Marks):
        return counted
    is_damaged = counted.answers["answer"].str.contains(_IS_DAMAGED, regex=False)
    if not is_damaged.any():
        return counted
    rows = counted.answers.loc[is_damaged, ["item", "annotator", "answer"]]
    cases = [
        f"on {quote(item)} by {quote(annotator)}, {_damage_in(cell)}"
        for item, annotator, cell in rows.head(_MOST_NAMED).to_numpy()
    ]
    more = ". The ledger lists the rest" if len(rows) > _MOST_NAMED else ""
    warning = f"{count(len(rows), 'answer')} left out as damaged: {'; '.join(cases)}{more}."
    return counted.leaving_out("damaged", is_damaged).warning(warning)


def _damage_in(cell: str) -> str:
    return str(next(mark[DAMAGE] for mark in msgspec.json.decode(cell) if DAMAGE in mark))


def maker_of(counted: Counted) -> Callable[[Sequence[str]], Marks]:
    kind = cast(type[Marks], counted.kind)
    if issubclass(kind, Overlapping):
        overlapping = kind
        return lambda answers: overlapping(answers, counted.options.iou)
    return kind


@without_collection()
def code_marks(counted: Counted, remarks: Remarks) -> Coding:
    rows, kind = counted.answers, cast(type[Marks], counted.kind)
    marks = marks_in(rows["answer"].tolist(), rows["item"].tolist(), kind)
    texts = _texts_that_spans_fit(counted, marks) if kind is Spans else None
    own_texts = _texts_of(rows["item"], texts)
    in_utf16 = {} if texts is None else _sources_in_utf16(counted, marks, own_texts, remarks)
    if any(in_utf16.values()):
        sources = (in_utf16[source] for source in zip(rows["part"], rows["annotator"], strict=True))
        marks = [
            offsets.from_utf16(own, text) if twice else own
            for own, text, twice in zip(marks, own_texts, sources, strict=True)
        ]
    relabelled = _relabeller(counted, Counter(mark["label"] for own in marks for mark in own), remarks)
    answers, amiss = _written(kind, marks, own_texts, relabelled)
    if trimmed := amiss.pop(TRIMMED, 0):
        remarks.notes.append(f"Spaces were trimmed from the edges of {count(trimmed, 'span')}.")
    if faults := [f"{number:,} {fault}" for fault, number in amiss.items() if number]:
        remarks.warnings.append(f"Of the marks, {listing(faults)}.")
    gaps = rows["item"].nunique() * rows["annotator"].nunique() - len(rows)
    if counted.merged.export.lists_only_marks and gaps:
        remarks.warnings.append(
            f"In {count(gaps, 'case')} an annotator has no row on {'a text' if kind is Spans else 'an item'}, and is "
            "taken not to have seen it. If they saw it and marked nothing, agreement is overstated: add a row for "
            "them with no start or end."
        )
    gold = _gold(counted, texts, relabelled, remarks, in_utf16=2 * sum(in_utf16.values()) > len(in_utf16))
    return coding_of(maker_of(counted), pd.Series(answers, rows.index, dtype=str), gold, texts)


def marks_in(cells: Sequence[str], items: Sequence[str], kind: type[Marks]) -> list[list[Record]]:
    answers = []
    for cell, item in zip(cells, items, strict=True):
        try:
            marks = msgspec.json.decode(cell)
        except ValueError:
            marks = None
        if type(marks) is not list or (marks and not (type(marks[0]) is dict and kind.is_one(marks[0]))):
            raise InputError(f"The answer {quote(cell)} is not a list of {kind.scale}. Export it again.")
        if len(marks) > kind.most_marks:
            raise InputError(
                f"An answer on {quote(item)} has {len(marks):,} marks, and the limit is {kind.most_marks:,}. "
                "Split the item."
            )
        answers.append(marks)
    return answers


def _written(
    kind: type[Marks], answers: list[list[Record]], texts: Sequence[str], relabelled: Callable[[str], str]
) -> tuple[list[str], Counter[str]]:
    """With what was amiss in their marks."""
    marks, owners = list(chain.from_iterable(answers)), np.repeat(np.arange(len(answers)), list(map(len, answers)))
    new_labels = {label: relabelled(label) for label in {mark["label"] for mark in marks}}
    labels = [new_labels[mark["label"]] for mark in marks]
    if dropped := labels.count(""):
        marks, owners = list(compress(marks, labels)), owners[np.array(labels, dtype=object) != ""]
        labels = list(filter(None, labels))
    places, amiss = kind.placed(marks, np.array(texts, dtype=object)[owners].tolist())
    parts = [(*place, label) if place else None for place, label in zip(places, labels, strict=True)]
    bounds = owners.searchsorted(np.arange(len(answers) + 1)).tolist()
    distinct = [set(filter(None, parts[start:end])) for start, end in pairwise(bounds)]
    repeated = len(parts) - parts.count(None) - sum(map(len, distinct))
    amiss = Counter({"have a dropped label": dropped, **amiss, "repeat another and count once": repeated})
    return list(map(kind.written, distinct)), amiss


def _relabeller(counted: Counted, uses: Counter[str], remarks: Remarks) -> Callable[[str], str]:
    """It gives a label as the user's edits and the commonest spelling have it, or "" for one that is dropped."""
    if counted.kind is Segments and uses and are_free_text(pd.Series(list(uses.elements()), dtype=str)):
        remarks.warnings.append("The segments hold typed text and not labels, so they are compared by time alone.")
        return lambda label: _TYPED
    editor, edited = label_editor(counted), Counter[str]()
    for label, number in uses.items():
        edited[editor(label.strip() or UNLABELLED)] += number
    del edited[""]
    if not edited:
        raise InputError(f"Nobody marked anything for the question {quote(counted.question)}.")
    spelled = speller(counted, edited, remarks)
    return lambda label: spelled(editor(label.strip() or UNLABELLED))


def _gold(
    counted: Counted,
    texts: "pd.Series[str] | None",
    relabelled: Callable[[str], str],
    remarks: Remarks,
    *,
    in_utf16: bool,
) -> "pd.Series[str] | None":
    """A cell holds a reader's marks, or a final label as we write it."""
    if counted.gold is None:
        return None
    kind, cells = cast(type[Marks], counted.kind), counted.gold
    if (is_damaged := cells.str.contains(_IS_DAMAGED, regex=False)).any():
        remarks.warnings.append(f"The gold on {quoted(cells.index[is_damaged])} is damaged, and was left out.")
    given = cells[cells.str[:2].isin(["[]", "[{"]) & ~is_damaged]
    marks, own_texts = marks_in(given.tolist(), given.index.tolist(), kind), _texts_of(given.index, texts)
    marks = list(map(offsets.from_utf16, marks, own_texts)) if in_utf16 else marks
    gold = dict(zip(given.index, _written(kind, marks, own_texts, relabelled)[0], strict=True))
    final = cells[cells.str.startswith("[[") | cells.eq(NOTHING)]
    if len(final):
        checked = maker_of(counted)([])
        for item, cell in final.items():
            if not checked.is_an_answer(cell):
                raise InputError(f"The gold on {quote(str(item))}, {quote(cell)}, is not a list of {kind.scale}.")
            gold[item] = kind.written(
                (*one[:-1], label) for one in checked.parts_of(cell) if (label := relabelled(one[-1]))
            )
    return pd.Series(gold, dtype=str)


def _texts_of(items: "pd.Series[str] | pd.Index[str]", texts: "pd.Series[str] | None") -> list[str]:
    return [""] * len(items) if texts is None else texts.reindex(items).fillna("").tolist()


def _texts_that_spans_fit(counted: Counted, marks: list[list[Record]]) -> "pd.Series[str] | None":
    """Of several columns of content, the one that the offsets count into."""
    columns, items = counted.merged.texts, counted.answers["item"].head(_SAMPLED)
    if columns.columns.empty:
        return None
    fits = [sum(map(offsets.fit, marks, _texts_of(items, cells))) for _, cells in columns.items()]
    return columns.iloc[:, fits.index(max(fits))]


def _sources_in_utf16(
    counted: Counted, marks: list[list[Record]], texts: list[str], remarks: Remarks
) -> dict[tuple[int, str], bool]:
    """By file and annotator, since a model's answers may be counted otherwise than the people's beside them."""
    rows, documents = counted.answers, counted.merged.export.documents

    def evidence(groups: dict[Any, Any]) -> dict[Any, bool | None]:
        return {
            group: offsets.counts_in_utf16([marks[at] for at in places], [texts[at] for at in places])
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
