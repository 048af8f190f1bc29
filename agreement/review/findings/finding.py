"""One thing that a reader of the batch should know."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from agreement.core.phrases import quoted
from agreement.core.study import Study

# The chance that luck alone raises a check somewhere in a batch. The six checks on people share 5%.
PER_CHECK_RISK = 0.05 / 6


@dataclass(frozen=True, kw_only=True)
class Finding:
    """`annotators` and `labels` name who and what it is about, the strongest case first.

    `since` dates a change, and `groups` lists the members of each camp.
    """

    code: str
    title: str
    evidence: str
    action: str
    annotators: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    since: date | None = None
    groups: tuple[tuple[str, ...], ...] = ()

    @property
    def message(self) -> str:
        return f"{self.title}. {self.evidence} {self.action}"


def same_for(others: Sequence[str]) -> str:
    return f" Flagged for the same reason: {quoted(others)}." if others else ""


def as_sampled(findings: Iterable[Finding], study: Study) -> Iterator[Finding]:
    """Each says so, if the study is a sample."""
    note = study.provenance.sampled
    return (replace(one, evidence=f"{one.evidence} {note}") if note else one for one in findings)
