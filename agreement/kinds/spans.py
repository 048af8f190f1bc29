"""Spans of text: start, end (exclusive, in code points) and label."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from agreement.core.arrays import Floats, Ints
from agreement.core.kind import NO_LABEL, Part, Units
from agreement.core.phrases import quote, shorten
from agreement.core.ratings import Ratings
from agreement.kinds.choices import Choices
from agreement.kinds.marks import MARK_WORDING, Marks

# Chinese and Japanese put no spaces between words, so there each character is a token.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Accents and Indic vowel signs are no word characters to Python, and would break their words.
_SIGNS = "".join(chr(code) for code in range(0x300, 0x1E00) if unicodedata.category(chr(code)).startswith("M"))
TOKEN = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_SIGNS}])+|\S")
TRIMMED = "had spaces trimmed from their edges"


def without_edge_spaces(start: int, end: int, marked: str) -> tuple[int, int]:
    """A mouse selection often takes the space beside a word. A span of nothing but spaces stays as it is."""
    if not marked.strip():
        return start, end
    start += len(marked) - len(marked.lstrip())
    return start, start + len(marked.strip())


class Spans(Marks):
    scale, noun, f1, strict = "spans", "span", "span_f1_exact", "exact"
    sides, faults = ("start", "end"), ("missed", "boundary", "label")
    beside_headline = ("span_f1_overlap", "span_f1_boundaries")
    wording = replace(
        MARK_WORDING,
        given="spans",
        unit="The unit of agreement is a span. Two match when their start, end and label are the same, and one "
        "without a match counts against the figure.",
        cells="Cells count pairs of spans that overlap, and under “(missed)” those without a counterpart.",
        merged="the spans that most gave",
    )

    @staticmethod
    def placed(mark: Mapping[str, Any], text: str) -> tuple[tuple[int, int] | None, str | None]:
        start, end, quoted = mark["start"], mark["end"], mark.get("text")
        if not 0 <= start < end:
            return None, "have no length and are left out"
        # Texts are kept without their trailing blanks.
        if text and (end > len(text) + 2 or (quoted is not None and _bare(quoted) != _bare(text[start:end]))):
            return (start, end), "do not fit the text, so figures on tokens may be off"
        marked = text[start:end] if text else quoted if len(quoted or "") == end - start else ""
        trimmed = without_edge_spaces(start, end, marked or "")
        return trimmed, None if trimmed == (start, end) else TRIMMED

    def worth(self, one: Floats, other: Floats, same_label: np.ndarray, rule: str) -> Floats:
        starts, ends = (one[:, :1], other[:, 0]), (one[:, 1:], other[:, 1])
        shared = (np.minimum(*ends) - np.maximum(*starts)).clip(0) / (np.maximum(*ends) - np.minimum(*starts)).clip(1)
        allowed = {"exact": (shared == 1) & same_label, "boundaries": shared == 1, "overlap": (shared > 0) & same_label}
        if rule in allowed:
            return np.asarray(allowed[rule] * 1.0)
        # A perfect match is never broken up to make two poor ones.
        return np.asarray((shared > 0) * (1 + shared + same_label + 4.0 * (shared == 1) + 20.0 * allowed["exact"]))

    def fault(self, one: Part, other: Part) -> str | None:
        return "label" if one[-1] != other[-1] else "boundary" if one != other else None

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
        except (ValueError, TypeError, RecursionError):  # whoever asks will find that it is nobody's answer
            return answer

    def merged(self, answers: Sequence[int]) -> str:
        """Where most marked a place and no one span has a majority, it takes a decision."""
        if (written := super().merged(answers)) == NO_LABEL:
            return NO_LABEL
        kept = self.parts_of(written)
        for mark in {mark for answer in answers for mark in self.parts[answer]}:
            if not _touches(mark, kept) and 2 * sum(_touches(mark, self.parts[one]) for one in answers) >= len(answers):
                return NO_LABEL
        return written

    def units(self, name: str, ratings: Ratings, texts: "pd.Series[str] | None") -> Units:
        if texts is not None and name.endswith("tokens"):
            return self._tokens(ratings, texts, only_marked=name == "marked tokens")
        return self._pairs_of_marks(ratings, self.pairing(name, blind=name == "boundaries"))

    def _tokens(self, ratings: Ratings, texts: "pd.Series[str]", *, only_marked: bool) -> Units:
        ends, marked = np.cumsum(ratings.per_item), 0
        items, sizes, people, labels = [], [], [], []
        for item in np.flatnonzero(ratings.per_item > 1):
            own = slice(ends[item] - ratings.per_item[item], ends[item])
            starts = np.array([token.start() for token in TOKEN.finditer(texts.iloc[item])], dtype=np.int64)
            classes = np.column_stack([self._token_classes(answer, starts) for answer in ratings.label_codes[own]])
            is_marked = (classes != self.code[self.absent]).any(axis=1)
            marked += int(is_marked.sum())
            classes = classes[is_marked] if only_marked else classes
            items.append(np.full(len(classes), item))
            sizes.append(np.full(len(classes), classes.shape[1]))
            people.append(np.tile(ratings.annotator_codes[own], len(classes)))
            labels.append(classes.ravel())
        holders = np.concatenate(items)
        tokens = Ratings(
            kind=Choices(self.classes),
            n_items=len(holders),
            annotators=ratings.annotators,
            item_codes=np.repeat(np.arange(len(holders)), np.concatenate(sizes)),
            annotator_codes=np.concatenate(people),
            label_codes=np.concatenate(labels),
            is_anonymous=ratings.is_anonymous,
        )
        return Units(tokens, holders, marked)

    def _token_classes(self, answer: int, starts: Ints) -> Ints:
        """A token has the class of the shortest span over its first character, or else the absent one."""
        classes = np.full(len(starts), len(self.classes) - 1)
        for start, end, label in sorted(self.parts[answer], key=lambda mark: mark[0] - mark[1]):
            classes[starts.searchsorted(start) : starts.searchsorted(end)] = self.code[label]
        return classes


def _touches(mark: Part, others: Sequence[Part]) -> bool:
    return any(mark[0] < other[1] and other[0] < mark[1] for other in others)


def _bare(text: str) -> str:
    return "".join(text.replace("\\n", "").split())
