"""Matches the texts of brat, CoNLL and WebAnno files between annotators, and adds their spans."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from agreement.core.phrases import count, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.values.answers import Answer, Record, Regions, kind_of


class Work(NamedTuple):
    """One person's answers on one text."""

    part: int
    row: int
    annotator: str
    name: str
    text: str
    answers: dict[str, Answer]


def add_works(works: Sequence[Work], export: Export) -> None:
    """Spans can be compared only on the same text, so the text says which item it is, whatever its name or number.

    Copies may differ in white space, as line ends and tokenisers make them. All spans then count into the first copy.
    """
    items: dict[tuple[str, int], tuple[str, str]] = {}
    seen: Counter[tuple[str, str]] = Counter()
    named: dict[str, list[tuple[str, int]]] = {}
    keys = []
    for work in works:
        letters = "".join(work.text.split())
        seen[work.annotator, letters] += 1
        key = (letters, seen[work.annotator, letters])
        if key not in items:
            namesakes = named.setdefault(work.name, [])
            namesakes.append(key)
            items[key] = (f"{work.name} ({len(namesakes)})" if namesakes[1:] else work.name, work.text)
        keys.append(key)
    for work, key in zip(works, keys, strict=True):
        export.part, export.row = work.part, work.row
        item, text = items[key]
        export.describe(item, {"text": text})
        export.add(item, work.annotator, work.answers if text == work.text else _moved(work, text))
    export.keep_ids(work.part for work in works)
    readers = Counter(keys)
    clashing = (key for namesakes in named.values() if namesakes[1:] for key in namesakes)
    if alone := [items[key][0] for key in clashing if readers[key] == 1]:
        export.remarks.warnings.append(
            f"Not compared, because the text differs between the annotators' files: {count(len(alone), 'item')}, "
            f"{quoted(alone, 4)}. Give everyone the same texts, split in the same way."
        )


def _moved(work: Work, text: str) -> dict[str, Answer]:
    """The answers, with each span on the same letters of another copy of the text."""
    places = [match.start() for match in re.finditer(r"\S", text)]
    letters_before = [0]
    for character in work.text:
        letters_before.append(letters_before[-1] + (not character.isspace()))

    def moved(mark: Record) -> Record:
        if kind_of(mark) != "spans":
            return mark
        first, after = letters_before[mark["start"]], letters_before[mark["end"]]
        start, end = (places[first], places[after - 1] + 1) if first < after else (0, 0)
        return mark | {"start": start, "end": end}

    # An answer that is set aside is of a subclass, and stays as it is.
    return {
        question: Regions(map(moved, answer)) if type(answer) is Regions else answer
        for question, answer in work.answers.items()
    }
