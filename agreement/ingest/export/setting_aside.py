"""Gives each question one kind of answer, and moves what is of another kind to a question that is not measured."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from agreement.core.phrases import quote
from agreement.ingest.export.answer_rows import Row
from agreement.ingest.values.answers import Answer, AnswerType, Aside, Listed, Regions, as_text, kind_of, unrecognised

MEASURED: tuple[AnswerType, ...] = ("labels", "spans", "boxes")
# No set has a member twice, but a tool may slip now and then.
_MOST_WITH_REPEATS = 0.1
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def kind_of_question(rows: Sequence[Row]) -> AnswerType | None:
    """Told from the answers that count, if there are any. None if all are empty."""
    given = [row for row in rows if row.answer]
    given = [row for row in given if not row.left_out] or given
    if _are_ordered(given):
        return "ordered lists"
    plain = sum(isinstance(row.answer, str) for row in given)
    marks = Counter(kind_of(mark) for row in given if isinstance(row.answer, Regions) for mark in row.answer)
    # An attribute of marks may share its name with a question on the whole item.
    if plain and (2 * plain > len(given) or marks.keys() == {"attributes"}):
        return "labels"
    if "boxes" in marks:
        return "boxes"
    # Among stretches of audio, those that happen to be whole seconds look like spans.
    if "spans" in marks:
        return "regions" if "regions" in marks else "spans"
    return max(marks, key=marks.__getitem__, default=None)


def _are_ordered(rows: Sequence[Row]) -> bool:
    """Lists are no sets if they repeat members, or if people differ only ever in their order."""
    lists = [(row.item, row.answer.members) for row in rows if isinstance(row.answer, Listed)]
    if sum(len(set(members)) < len(members) for _, members in lists) > _MOST_WITH_REPEATS * len(rows):
        return True
    if len(lists) < len(rows) or any(len(members) < 2 for _, members in lists):
        return False
    orders = defaultdict(set)
    for item, members in lists:
        orders[item].add(members)
    same_members = all(len(set(map(frozenset, own))) == 1 for own in orders.values())
    return same_members and any(len(own) > 1 for own in orders.values())


def parted(row: Row, kind: AnswerType) -> Iterator[tuple[Row, AnswerType, int]]:
    """The row as text, and a row for each other kind that it holds. Each comes with its kind and its count."""
    kept, others = _apart(row.answer, kind)
    if kept is not None:
        gold, _ = _apart(row.gold, kind)
        yield row._replace(answer=_cell(kept), gold=_cell(gold)), kind, 0
    for other, marks in others.items():
        yield row._replace(question=aside_name(row.question, other), answer=_cell(marks), gold=""), other, len(marks)


def _apart(answer: Answer, kind: AnswerType) -> tuple[Answer | None, dict[AnswerType, Regions]]:
    """What stays in a question of this kind, or None if it is left with no answer; and the rest, by kind."""
    if isinstance(answer, Listed) and answer and kind == "ordered lists":
        return Aside(kind, [answer.members]), {}
    if not answer or kind not in MEASURED or (kind == "labels" and isinstance(answer, str)):
        return answer, {}
    marks = answer if isinstance(answer, Regions) else unrecognised(answer)
    if set(map(kind_of, marks)) == {kind}:
        return marks, {}
    kept, others = Regions(), defaultdict[AnswerType, Regions](Regions)
    for mark in marks:
        own = kind_of(mark)
        if own == kind:
            kept.append(mark)
        else:
            others["regions" if own in MEASURED else own].append(mark)
    # Someone who drew only a polygon drew no box. Of an answer that was not understood, nothing is known.
    is_answered = kind != "labels" and not isinstance(marks, Aside)
    return (kept if is_answered else None), others


def aside_name(question: str, kind: AnswerType) -> str:
    return f"{question} ({kind})"


def aside_warning(name: str, kind: AnswerType, number: int) -> str:
    return f"Set aside, and not in this figure: {kind} ({number:,}). They are counted under {quote(name)}."


def _cell(answer: Answer | None) -> str:
    return as_text(_ENCODER.encode(answer) if isinstance(answer, Regions) else answer)
