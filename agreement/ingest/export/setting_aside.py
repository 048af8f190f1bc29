"""Gives each question one kind of answer, and moves what is of another kind to a question that is not measured."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from agreement.core.phrases import quote
from agreement.ingest.export.answer_rows import Row
from agreement.ingest.values.answers import (
    MARK_TYPES,
    Answer,
    AnswerType,
    Aside,
    Listed,
    Ranked,
    Record,
    Regions,
    as_text,
    kind_of,
    unrecognised,
)
from agreement.ingest.values.rankings import in_this_order

MEASURED: tuple[AnswerType, ...] = ("labels", *MARK_TYPES, "rankings", "region attributes")
# No set has a member twice, but a tool may slip now and then.
_MOST_WITH_REPEATS = 0.1
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def kind_of_question(rows: Sequence[Row]) -> AnswerType | None:
    """Told from the answers that count, if there are any. None if all are empty."""
    given = [row for row in rows if row.answer]
    given = [row for row in given if not row.left_out] or given
    if ordered := _kind_of_lists(given):
        return ordered
    if 2 * sum(isinstance(row.answer, Ranked) for row in given) > len(given):
        return "rankings"
    plain = sum(isinstance(row.answer, str) for row in given)
    marks = Counter(kind_of(mark) for row in given if isinstance(row.answer, Regions) for mark in row.answer)
    # An attribute of marks may share its name with a question on the whole item.
    if plain and (2 * plain > len(given) or marks.keys() == {"attributes"}):
        return "labels"
    if "boxes" in marks:
        return "boxes"
    if "masks" in marks or "segments" in marks:
        return "masks" if "masks" in marks else "segments"
    if "spans" in marks:
        return "regions" if "regions" in marks else "spans"
    return max(marks, key=marks.__getitem__, default=None)


def _kind_of_lists(rows: Sequence[Row]) -> AnswerType | None:
    """Lists are no sets if they repeat members, or if people differ only ever in their order."""
    lists = [(row.item, row.answer.members) for row in rows if isinstance(row.answer, Listed)]
    if sum(len(set(members)) < len(members) for _, members in lists) > _MOST_WITH_REPEATS * len(rows):
        return "ordered lists"
    if len(lists) < len(rows) or any(len(members) < 2 for _, members in lists):
        return None
    orders = defaultdict(set)
    for item, members in lists:
        orders[item].add(members)
    same_members = all(len(set(map(frozenset, own))) == 1 for own in orders.values())
    return "rankings" if same_members and any(len(own) > 1 for own in orders.values()) else None


def is_of_kind(mark: Record, kind: AnswerType) -> bool:
    """Among stretches of audio, those that happen to be whole seconds look like spans."""
    own = kind_of(mark)
    return own == kind or (own, kind) == ("spans", "segments")


def with_masks_apart(rows: Sequence[Row], name: str) -> list[Row] | None:
    """Where several people drew outlines among boxes, each row twice: without those, and with only those."""

    def only(answer: Answer, *, masks: bool) -> Answer:
        if type(answer) is not Regions:
            return answer
        return Regions(mark for mark in answer if (kind_of(mark) == "masks") == masks)

    drawers = {
        (row.part, row.annotator)
        for row in rows
        if type(row.answer) is Regions and not row.left_out and "masks" in map(kind_of, row.answer)
    }
    if len(drawers) < 2:
        return None
    return [
        row._replace(question=question, answer=only(row.answer, masks=masks), gold=only(row.gold, masks=masks))
        for row in rows
        for question, masks in ((row.question, False), (name, True))
    ]


def parted(row: Row, kind: AnswerType) -> Iterator[tuple[Row, AnswerType, int]]:
    """The row as text, and a row for each other kind that it holds. Each comes with its kind and its count."""
    kept, others = _apart(row.answer, kind)
    if kept is not None:
        gold, _ = _apart(row.gold, kind)
        yield Row(*row[:-2], _cell(kept, kind), _cell(gold, kind)), kind, 0
    for other, marks in others.items():
        yield (
            row._replace(question=aside_name(row.question, other), answer=_cell(marks, other), gold=""),
            other,
            len(marks),
        )


def _apart(answer: Answer, kind: AnswerType) -> tuple[Answer | None, dict[AnswerType, Regions]]:
    """What stays in a question of this kind, or None if it is left with no answer; and the rest, by kind."""
    if isinstance(answer, Listed) and answer and kind == "ordered lists":
        return Aside(kind, [answer.members]), {}
    if isinstance(answer, Listed) and kind == "rankings":
        return in_this_order(answer.members), {}
    if not answer or kind not in MEASURED or (kind in ("labels", "rankings") and isinstance(answer, str)):
        return answer, {}
    marks = answer if isinstance(answer, Regions) else unrecognised(answer)
    if set(map(kind_of, marks)) == {kind}:
        return marks, {}
    kept, others = Regions(), defaultdict[AnswerType, Regions](Regions)
    for mark in marks:
        own = kind_of(mark)
        if is_of_kind(mark, kind):
            kept.append(mark)
        else:
            others["regions" if own in MEASURED else own].append(mark)
    # Someone who drew only a polygon drew no box. Of an answer that was not understood, nothing is known.
    is_answered = kind in MARK_TYPES and not isinstance(marks, Aside)
    return (kept if is_answered else None), others


def aside_name(question: str, kind: AnswerType) -> str:
    return f"{question} ({kind})"


def aside_warning(name: str, kind: AnswerType, number: int) -> str:
    return f"Set aside, and not in this figure: {kind} ({number:,}). They are counted under {quote(name)}."


def marks_cell(marks: list[Record]) -> str:
    return msgspec.json.encode(marks).decode()


def _cell(answer: Answer | None, kind: AnswerType) -> str:
    """What is set aside may hold anything that JSON can, which the quicker writer would refuse."""
    if not isinstance(answer, Regions):
        return as_text(answer)
    return marks_cell(answer) if kind in MARK_TYPES else as_text(_ENCODER.encode(answer))
