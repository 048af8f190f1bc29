"""One thing that a reader of the batch should know."""

from dataclasses import dataclass

# The chance, for each test of people or label pairs, that luck alone raises it somewhere in a batch.
FALSE_ALARM_RATE = 0.01


@dataclass(frozen=True, kw_only=True)
class Finding:
    """`annotators` and `labels` name who and what it is about, the strongest case first."""

    code: str
    title: str
    evidence: str
    action: str
    annotators: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        return f"{self.title}. {self.evidence} {self.action}"
