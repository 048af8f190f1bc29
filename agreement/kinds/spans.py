"""Spans of text: start, end (exclusive, in code points) and label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from agreement.core.arrays import Floats, Ints, Mask
from agreement.core.caching import once
from agreement.core.items import Items
from agreement.core.kind import NO_LABEL, Part, Units
from agreement.core.phrases import quote, shorten
from agreement.core.ratings import Ratings
from agreement.kinds.marks import LOOSE, MARK_WORDING, Marks, Place
from agreement.kinds.matching import Rule
from agreement.kinds.stretches import in_pieces, shared_length

# Chinese and Japanese put no spaces between words, so there each character is a token.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Accents and Indic vowel signs are no word characters to Python, and would break their words.
_SIGNS = "".join(chr(code) for code in range(0x300, 0x1E00) if unicodedata.category(chr(code)).startswith("M"))
_WORD = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_SIGNS}])+")
TOKEN = re.compile(rf"{_WORD.pattern}|\S")
TRIMMED = "had spaces trimmed from their edges"


def without_edge_spaces(start: int, end: int, marked: str) -> tuple[int, int]:
    """A mouse selection often takes the space beside a word. A span of nothing but spaces stays as it is."""
    if not marked.strip():
        return start, end
    start += len(marked) - len(marked.lstrip())
    return start, start + len(marked.strip())


def token_starts(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """For every match of `TOKEN` in these texts: its text, and its offset there."""
    codes = np.frombuffer(" ".join(["", *texts]).encode("utf-32-le", "surrogatepass"), np.uint32)
    in_word, is_seen = np.zeros((2, codes.max(initial=0) + 1), dtype=bool)
    for code in np.flatnonzero(np.bincount(codes)):
        in_word[code], is_seen[code] = bool(_WORD.match(chr(code))), bool(TOKEN.match(chr(code)))
    starts = np.flatnonzero(is_seen[codes[1:]] & ~(in_word[codes[1:]] & in_word[codes[:-1]]))
    sizes = np.array(list(map(len, texts)), dtype=np.int64) + 1
    owners = np.cumsum(sizes).searchsorted(starts, "right")
    return owners, starts - (np.cumsum(sizes) - sizes)[owners]


class Spans(Marks):
    scale, noun, f1, strict = "spans", "span", "span_f1_exact", "exact"
    faults = ("missed", "boundary", "label")
    keys, widths = ("start",), (3,)
    beside_headline = ("span_f1_overlap", "span_f1_boundaries")
    wording = replace(
        MARK_WORDING,
        given="spans",
        unit="The unit of agreement is a span. Two match when their start, end and label are the same, and one "
        "without a match counts against the figure.",
        cells="Cells count pairs of spans that overlap, and under “(missed)” those without a counterpart.",
        merged="the spans that most gave",
    )

    def __init__(self, answers: Sequence[str]) -> None:
        super().__init__(answers)
        self._tokens: WeakKeyDictionary[Ratings, tuple[Ratings, Ints, Mask]] = WeakKeyDictionary()

    @staticmethod
    def placed(marks: Sequence[Mapping[str, Any]], texts: Sequence[str]) -> tuple[list[Place | None], Counter[str]]:
        found = list(map(_placed, marks, texts))
        return [place for place, _ in found], Counter(amiss for _, amiss in found if amiss)

    def extents(self) -> tuple[Floats, Floats]:
        return self.column(0), self.column(1)

    def overlap(self, left: Ints, right: Ints) -> Floats:
        return shared_length(self.table, left, right)

    @property
    def rules(self) -> Mapping[str, Rule]:
        """Where there is a choice, the closer match is taken, which leaves fewer ties to work through."""
        match = float(self.most_marks)
        return {
            "exact": lambda shared, same_label: ((shared == 1) & same_label) * 1.0,
            "boundaries": lambda shared, same_label: (shared == 1) * (match + same_label),
            "overlap": lambda shared, same_label: same_label * (match + shared),
            # A perfect match is never broken up to make two poor ones.
            LOOSE: lambda shared, same_label: 1 + shared + same_label + (shared == 1) * (4 + 20.0 * same_label),
        }

    def shown(self, mark: Part, content: str) -> str:
        start, end, label = mark
        return f"{quote(shorten(content[start:end], 50)) if content else f'{start} to {end}'} as {label}"

    def in_full(self, mark: Part, content: str) -> str:
        start, end, label = mark
        return f"{f'“{content[start:end]}” at ' if content else ''}{start} to {end} as {label}"

    def tidied(self, answer: str, content: str) -> str:
        try:
            marks = [
                (*without_edge_spaces(start, end, content[start:end]), label)
                for start, end, label in self.parse(answer)
            ]
            return self.written(marks)
        except (ValueError, TypeError):  # whoever asks will find that it is nobody's answer
            return answer

    def merged(self, answers: Sequence[int]) -> str:
        """Where most marked a place and no one span has a majority, it takes a decision."""
        if (written := super().merged(answers)) == NO_LABEL:
            return NO_LABEL
        kept = self.parts_of(written)
        for mark in {mark for answer in answers for mark in self.parts[answer]}.difference(kept):
            if not _touches(mark, kept) and 2 * sum(_touches(mark, self.parts[one]) for one in answers) >= len(answers):
                return NO_LABEL
        return written

    def units(self, name: str, ratings: Ratings, items: Items) -> Units:
        if not name.endswith("tokens"):
            return self._pairs_of_marks(ratings, name, blind=name == "boundaries")
        tokens, holders, is_marked = once(self._tokens, ratings, lambda: self._in_tokens(ratings, items))
        marked = holders[is_marked]
        if name == "marked tokens":
            return Units(tokens.kept(is_marked[tokens.item_codes]), marked, marked)
        return Units(tokens, holders, marked)

    def _in_tokens(self, ratings: Ratings, items: Items) -> tuple[Ratings, Ints, Mask]:
        assert items.content is not None
        shared = np.flatnonzero(ratings.per_item > 1)
        texts, places = token_starts(items.content.take(shared).tolist())
        starts, ends = self.table.low.astype(np.int64), self.table.high.astype(np.int64)
        tokens, is_marked = in_pieces(self, ratings, shared[texts], places, starts, ends)
        return tokens, shared[texts], is_marked


def _placed(mark: Mapping[str, Any], text: str) -> tuple[Place | None, str | None]:
    start, end = mark["start"], mark["end"]
    quoted: str = mark.get("text", text[start:end])
    if not 0 <= start < end:
        return None, "have no length and are left out"
    marked = text[start:end] if text else quoted if len(quoted) == end - start else ""
    # Texts are kept without their trailing blanks.
    if text and (end > len(text) + 2 or (quoted != marked and _bare(quoted) != _bare(marked))):
        return (start, end), "do not fit the text, so figures on tokens may be off"
    if marked == marked.strip():
        return (start, end), None
    trimmed = without_edge_spaces(start, end, marked)
    return trimmed, None if trimmed == (start, end) else TRIMMED


def _touches(mark: Part, others: Sequence[Part]) -> bool:
    return any(mark[0] < other[1] and other[0] < mark[1] for other in others)


def _bare(text: str) -> str:
    return "".join(text.replace("\\n", "").split())
