"""An audit that is being filled in one item at a time. It tells nothing of the answers but when to stop."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd

from agreement.acceptance.filled_sheet import read_filled_sheet
from agreement.acceptance.plans import AuditPlan
from agreement.acceptance.sample import STOP_COLUMN, STOP_RULE, Draw, Sample, audit_plan
from agreement.acceptance.stopping import is_certain
from agreement.acceptance.terms import Terms
from agreement.core.caching import cached_property
from agreement.core.study import Study
from agreement.ingest.parsers.files import Files


@dataclass(frozen=True, eq=False)
class Filling:
    """`labels` has the auditor's answer for each place in the sample, or "" where there is none yet."""

    plan: AuditPlan
    sample: Sample
    labels: tuple[str, ...]

    @classmethod
    def of(cls, study: Study, terms: Terms, sheet: Files | None, seed: int) -> "Filling":
        """Goes on from the sheet, or else starts on the sample that the seed draws."""
        plan = audit_plan(study, terms)
        if sheet:
            filled = read_filled_sheet(sheet, study, terms, seed)
            return cls(plan, Sample(study, filled.draw, filled.items), tuple(filled.labels))
        return cls(plan, Draw.of(study, seed).sample(study, plan.sample_size), ("",) * plan.sample_size)

    @property
    def checked(self) -> int:
        return len(self.labels) - self.labels.count("")

    @cached_property
    def is_over(self) -> bool:
        is_defect, is_tie = self.sample.compared_with(self.labels)
        return is_certain(self.plan, int(is_defect.sum()), int(is_tie.sum()), self.labels.count(""))

    def next_place(self, skipped: Collection[int] = ()) -> int | None:
        """None once the audit is over, and while only skipped items are left."""
        waiting = (place for place, label in enumerate(self.labels) if not label and place not in skipped)
        return None if self.is_over else next(waiting, None)

    def answering(self, place: int, label: str) -> "Filling":
        """An empty label takes an answer back. Nothing changes once it is over, when the defects can be seen."""
        if self.is_over:
            return self
        return replace(self, labels=(*self.labels[:place], label, *self.labels[place + 1 :]))

    def sheet(self) -> pd.DataFrame:
        about = {STOP_COLUMN: STOP_RULE, "question": self.sample.study.name}
        return self.sample.sheet().assign(label=self.labels, **about)
