"""A queue dealt among reviewers, as a blind table for each. `returned_sheets` reads them back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, cycle

import numpy as np
import pandas as pd

from agreement.core.errors import InputError
from agreement.core.kind import NOTHING
from agreement.core.phrases import quote
from agreement.ingest.reading import Reading
from agreement.ingest.values.answers import SET_SEPARATOR
from agreement.ingest.values.labels import spelling_key
from agreement.review.basis import content_digests, digest
from agreement.review.disagreements import Disagreements, ItemVotes
from agreement.review.item_codes import item_codes
from agreement.review.next_work.people import names_typed
from agreement.review.sections import other_fields, sections_of, without_hints

WORKBOOK_VERSION = 1
MOST_REVIEWERS = 100
# A quiz has this column in place of `reviewer`, so that neither can be taken for the other.
TAKEN_BY = "taken_by"
# Half of what a cell holds, since a spreadsheet counts an emoji twice.
_LONGEST_CELL = 16_000
_SHORT = 8


@dataclass(frozen=True)
class RowCheck:
    """Says which item a row is, whatever a spreadsheet has done to its id, and what was shown for it."""

    item: str
    batch: str
    content: str
    # For spans and boxes: a digest of each numbered answer.
    answers: tuple[str, ...]

    def __str__(self) -> str:
        # It ends in a letter, so that dragging the cell down cannot count it up.
        return f"k{self.item}-{self.batch}-{self.content}-{''.join(self.answers)}k"

    @classmethod
    def parse(cls, cell: str) -> "RowCheck | None":
        match = re.fullmatch(r"k([0-9a-f]{16})-([0-9a-f]{8})-([0-9a-f]*)-([0-9a-f]*)k", cell.lower())
        return cls(match[1], match[2], match[3], tuple(re.findall(f".{{{_SHORT}}}", match[4]))) if match else None


def short_digest(text: str) -> str:
    return digest(text)[:_SHORT]


def reviewers_in(typed: str) -> list[str]:
    names = names_typed(typed)
    keys = list(map(spelling_key, names))
    if twice := [name for place, name in enumerate(names) if keys[place] in keys[:place]]:
        raise InputError(f"{quote(twice[0])} is named twice. Give each reviewer a name of their own.")
    if len(names) > MOST_REVIEWERS:
        raise InputError(f"There are over {MOST_REVIEWERS} reviewers, the limit.")
    return names


def deal(items: Sequence[str], reviewers: Sequence[str], overlap: float, seed: int = 0) -> dict[str, list[str]]:
    """Each reviewer's items, in a random order. A share `overlap` of the items goes to two reviewers.

    No two reviewers' loads differ by more than one item, and the pairs who share an item take turns.
    """
    if not reviewers:
        raise InputError("Name at least one reviewer.")
    if overlap and len(reviewers) < 2:
        raise InputError("An overlap takes two reviewers or more.")
    rng = np.random.default_rng(seed)
    shuffled = [items[place] for place in rng.permutation(len(items))]
    shared = round(overlap * len(items))
    piles: dict[str, list[str]] = {name: [] for name in reviewers}
    met = dict.fromkeys(combinations(reviewers, 2), 0)
    for item in shuffled[:shared]:
        pair = min(met, key=lambda two: (len(piles[two[0]]) + len(piles[two[1]]), met[two]))
        met[pair] += 1
        for name in pair:
            piles[name].append(item)
    lightest_first = sorted(piles.values(), key=len)
    for item, pile in zip(shuffled[shared:], cycle(lightest_first)):
        pile.append(item)
    # Shuffled again, so that nobody can tell which items are checked.
    return {name: [pile[place] for place in rng.permutation(len(pile))] for name, pile in piles.items()}


class Assignment:
    """The tables for one question of one batch. They hold no vote, no annotator and no gold label."""

    def __init__(self, reading: Reading, question: str, batch_id: str, *, is_a_quiz: bool = False) -> None:
        self.is_a_quiz = is_a_quiz
        self._study, self._columns = reading.study(question), reading.merged.content_columns
        self._batch = short_digest(batch_id)
        self._source = Disagreements(self._study)

    def table(self, reviewer: str, items: list[str]) -> pd.DataFrame:
        study = self._study
        details = [self._source.details(int(place)) for place in study.items.get_indexer(pd.Index(items, dtype=str))]
        contents = content_digests(items, study, self._columns)
        checks = [
            str(RowCheck(code, self._batch, contents[one.item], tuple(map(short_digest, one.blind_order))))
            for one, code in zip(details, item_codes(items, study.name), strict=True)
        ]
        shown = pd.DataFrame([_in_cells(self._shown(one)) for one in details], dtype=str).fillna("")
        own = pd.DataFrame(
            {
                "label": "",
                "reason": "",
                "reviewer": reviewer,
                "question": study.name,
                "check": checks,
                "workbook_version": str(WORKBOOK_VERSION),
            }
        )
        taken = {"item", TAKEN_BY, *own.columns}
        if self.is_a_quiz:
            own = own.drop(columns="reason").rename(columns={"reviewer": TAKEN_BY})
        shown = shown.rename(columns=lambda name: f"the item's {name}" if column_key(name) in taken else name)
        return pd.concat([pd.Series(items, name="item", dtype=str), shown, own], axis=1)

    def choices(self, table: pd.DataFrame) -> list[str]:
        """For the drop-down. No list fits a set or a continuous score."""
        kind = self._study.kind
        if not kind.answers_recur:
            most = max(len(check.answers) for check in map(RowCheck.parse, table["check"]) if check)
            return [str(number) for number in range(1, most + 1)]
        return list(self._study.labels) if kind.has_classes and not kind.has_parts else []

    def instructions(self, reviewer: str) -> list[str]:
        kind = self._study.kind
        if not kind.answers_recur:
            how = "type the number of the best answer"
        elif kind.has_parts:
            how = f"type every label that applies, with {SET_SEPARATOR} between them, or {NOTHING}"
        else:
            how = "choose the right label" if kind.has_classes else "type the right score"
        task, reason = ("label, without help", "") if self.is_a_quiz else ("decide", " A reason is optional.")
        return [
            f"These items are for {reviewer} to {task}. The question is {quote(self._study.name)}.",
            f"In the column label of the first sheet, {how}.{reason}",
            "Leave the label empty if you cannot decide. You may sort the rows, but leave the other columns alone.",
            "Send the file back as xlsx or CSV.",
            *([f"The labels are: {', '.join(kind.class_labels)}"] if kind.has_parts and kind.answers_recur else []),
        ]

    def _shown(self, item: ItemVotes) -> dict[str, str]:
        kind = self._study.kind
        sections = sections_of(item.content, self._columns, item.metadata)
        cells = {one.name or "content": one.readable for one in sections}
        if about := without_hints(other_fields(item.metadata, sections), kind.class_labels):
            cells["about the item"] = "\n".join(f"{name}: {value}" for name, value in about.items())
        for number, answer in enumerate(item.blind_order, 1):
            cells[f"answer {number}"] = kind.spelled_out(answer, item.content)
        return cells


def column_key(name: str) -> str:
    return re.sub(r"[ _]+", "_", name.strip().lower())


def _in_cells(texts: Mapping[str, str]) -> dict[str, str]:
    """A text that is too long for one cell runs on in further columns."""
    return {
        f"{name}, part {start // _LONGEST_CELL + 1}" if start else name: text[start : start + _LONGEST_CELL]
        for name, text in texts.items()
        for start in range(0, len(text), _LONGEST_CELL)
    }
