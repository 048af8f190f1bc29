"""Text files in a tool's own syntax, which are neither tables nor JSON."""

import re
from dataclasses import dataclass
from typing import Literal

from agreement.ingest.sources.data_files import CONLL_FILE

Syntax = Literal["brat", "CoNLL", "WebAnno TSV", "YOLO", "TextGrid"]
# A position, as in BIO, BIOES, BILOU or BMES, and a label. Several tags in one cell are not a label.
TAG = re.compile(r"[OBI]|[BIESLUM][-_](?!.*[,|;]([BIESLUM]-|O(?:$|[,|;]))).+")
_NO_TOKEN = re.compile(r"\s*$|#[^\t]*$|-DOCSTART-")
_TEXTGRID = re.compile(r'\s*(File type *= *)?"(ooTextFile[^"]*"\s*(Object class *= *)?"TextGrid|Praat chronological)')
_CHARACTERS_SAMPLED = 200_000


@dataclass(frozen=True)
class MarkedText:
    syntax: Syntax
    content: str
    # The text that brat's offsets count into.
    text: str = ""
    # The names of YOLO's classes by number, if a file gives them.
    classes: dict[int, str] | None = None

    def lines(self) -> list[tuple[int, str]]:
        """With their numbers. `str.splitlines` would also split at characters that a token may hold."""
        return list(enumerate(re.split(r"\r\n?|\n", self.content), 1))


def marked_text(name: str, content: str) -> MarkedText | None:
    """The formats that a single file shows. brat and YOLO are known by the files beside them."""
    if content.startswith("#FORMAT=WebAnno"):
        return MarkedText("WebAnno TSV", content)
    if _TEXTGRID.match(content):
        return MarkedText("TextGrid", content)
    if CONLL_FILE.search(name) or _looks_like_conll(content[:_CHARACTERS_SAMPLED]):
        return MarkedText("CoNLL", content)
    return None


def _looks_like_conll(start: str) -> bool:
    """Lines that end in a tag, in sentences. A table of tokens has a header, which ends in no tag."""
    if not re.search(r"[\t ][BISU][-_]\S+[\t ]*(\r|\n|$)", start):
        return False
    rows = [line.split() for line in start.splitlines() if not _NO_TOKEN.match(line)]
    # A header may call its annotators A and B, or A_label and B_label.
    if not rows or not (rows[0][-1] == "O" or rows[0][-1][1:2] == "-"):
        return False
    tagged = [len(row) > 1 and bool(TAG.fullmatch(row[-1])) for row in rows]
    return tagged[0] and sum(tagged) >= 0.9 * len(tagged)
