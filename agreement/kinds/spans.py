"""Spans of text: start, end (exclusive, in code points) and label."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from agreement.core.arrays import Floats, Ints
from agreement.core.phrases import quote, shorten
from agreement.kinds.kind import NOTHING, Part
from agreement.kinds.regions import Regions

# Chinese and Japanese put no spaces between words, so there each character is a token.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Accents and Indic vowel signs are no word characters to Python, and would break their words.
_SIGNS = "".join(chr(code) for code in range(0x300, 0x1E00) if unicodedata.category(chr(code)).startswith("M"))
TOKEN = re.compile(rf"(?:[^\W{_UNSPACED}]|[{_SIGNS}])+|\S")


def without_edge_spaces(start: int, end: int, marked: str) -> tuple[int, int]:
    """A mouse selection often takes the space beside a word. A span of nothing but spaces stays as it is."""
    if not marked.strip():
        return start, end
    start += len(marked) - len(marked.lstrip())
    return start, start + len(marked.strip())


class Spans(Regions):
    noun, plural, strict = "span", "spans", "exact"
    unit = (
        "The unit of agreement is a span. Two match when their start, end and label are the same, and one without "
        "a match counts against the figure."
    )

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
        if not (written := super().merged(answers)):
            return ""
        kept = () if written == NOTHING else self.parse(written)
        for mark in {mark for answer in answers for mark in self.parts[answer]}:
            if not _touches(mark, kept) and 2 * sum(_touches(mark, self.parts[one]) for one in answers) >= len(answers):
                return ""
        return written

    def token_classes(self, answer: int, starts: Ints) -> Ints:
        """A token has the class of the shortest span over its first character, or else the absent one."""
        classes = np.full(len(starts), len(self.classes) - 1)
        for start, end, label in sorted(self.parts[answer], key=lambda mark: mark[0] - mark[1]):
            classes[starts.searchsorted(start) : starts.searchsorted(end)] = self.code[label]
        return classes


def _touches(mark: Part, others: Sequence[Part]) -> bool:
    return any(mark[0] < other[1] and other[0] < mark[1] for other in others)
