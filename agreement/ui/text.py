"""Users' text inside Streamlit's Markdown, where it could otherwise fetch an image or turn into a link."""

import re

# Streamlit rewrites these even when escaped: addresses, emoji and icon codes, arrows and dashes.
_REWRITTEN = r"://|www\.|\w@\w|:[\w+/-]+:|:\w+\[|<-|->|--|[<>~]="
_RISKY_WORD = re.compile(rf"([^\s“”]*(?:{_REWRITTEN})[^\s“”]*)", re.IGNORECASE)
_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")


def plain(text: str) -> str:
    """Markdown that shows `text` as typed, on one line."""
    # An icon code is respelled even inside a code span, unless an invisible joiner breaks it up.
    parts = _RISKY_WORD.split(" ".join(text.split()).replace(":material/", ":material\N{WORD JOINER}/"))
    return "".join(_code(part) if index % 2 else _PUNCTUATION.sub(r"\\\1", part) for index, part in enumerate(parts))


def _code(word: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"
