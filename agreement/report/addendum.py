"""The guideline's addendum, and the sheet of one person's misses in a quiz. Neither names anyone else."""

import re
from collections.abc import Iterator, Sequence

from agreement.core.phrases import quote, shorten
from agreement.report.as_html import rendered
from agreement.review.calibration import Result
from agreement.review.guideline import Boundary, Example

LONGEST_EXAMPLE = 1500
# No line starts with users' text, so the marks that only count there need no escape.
_MARKUP = re.compile(r"([\\`*_\[\]<>&~|#$])")


def addendum_html(question: str, boundaries: Sequence[Boundary]) -> str:
    return rendered("addendum", question=question, boundaries=boundaries)


def addendum_markdown(question: str, boundaries: Sequence[Boundary]) -> str:
    blocks = ["# Guideline addendum", f"Rules for the question {_text(quote(question))}, with decided examples."]
    for boundary in boundaries:
        blocks.append(f"## {_text(boundary.title)}")
        for rule in boundary.rules:
            blocks += [f"**Rule.** {_text(rule.text)}", "\n".join(_lines(rule.examples))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _lines(examples: Sequence[Example]) -> Iterator[str]:
    for one in examples:
        item = f"“{_text(shorten(one.content, LONGEST_EXAMPLE))}”" if one.content else f"Item {_text(one.item)}"
        yield f"- {item} is **“{_text(one.label)}”**" + (f" ({_text(one.reason)})" if one.reason else "")


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\1", " ".join(text.split()))


def misses_sheet(question: str, result: Result, misses: Sequence[Example]) -> str:
    return rendered("misses", question=question, result=result, misses=misses)
