"""Counts the delivery's defects on an audited sample, and judges them by the plan."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from agreement.acceptance.clause import Clause
from agreement.acceptance.filled_sheet import read_filled_sheet
from agreement.acceptance.plans import AuditPlan, error_rate_limits
from agreement.acceptance.sample import audit_plan
from agreement.acceptance.terms import Terms
from agreement.core.errors import InputError
from agreement.core.kind import NO_LABEL
from agreement.core.phrases import count, level
from agreement.core.study import Study
from agreement.ingest.parsers.files import Files

_DEFECT_COLUMNS = ["row", "item", "delivered", "audited", "content"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Audit:
    """`defects` has a row for each: the sheet's row, item, delivered, audited and content.

    An item whose annotators tie has no label, so it is a defect. `ties` counts those where the
    auditor chose one of the tied labels. Until a sheet is given, `stamp` is None.
    """

    plan: AuditPlan
    stamp: str | None = None
    checked: int = 0
    ties: int = 0
    defects: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_DEFECT_COLUMNS))
    # The delivered labels are no longer those from which the sheet was drawn.
    relabelled: bool = False
    notes: tuple[str, ...] = ()

    @property
    def blank(self) -> int:
        return self.plan.sample_size - self.checked


def audited(study: Study, terms: Terms, sheet: Files | None, seed: int) -> tuple[Clause, Audit | None]:
    try:
        audit = Audit(plan=audit_plan(study, terms))
    except InputError as error:
        if sheet:
            raise
        return Clause(name="audit", title="Audit", requirement="no plan").left_open(str(error)), None
    if sheet:
        audit = _counted(audit.plan, study, terms, sheet, seed)
    return _clause(audit, terms), audit


def _counted(plan: AuditPlan, study: Study, terms: Terms, sheet: Files, seed: int) -> Audit:
    filled, kind = read_filled_sheet(sheet, study, terms, seed), study.kind
    delivered = kind.final_labels(study.ratings).take(filled.items)
    answers = [study.ratings.answers_to(item) for item in filled.items]
    ties = ("tie: " + " / ".join(kind.contenders(given)) for given in answers)
    rows = pd.DataFrame(
        {
            "row": np.arange(1, plan.sample_size + 1),
            "item": study.items.take(filled.items),
            "delivered": [label or tie for label, tie in zip(delivered, ties, strict=True)],
            "audited": filled.labels,
            "content": "" if study.content is None else study.content.take(filled.items).to_numpy(),
        }
    )
    answered = rows["audited"] != ""
    tied = delivered == NO_LABEL
    leading = np.array(list(map(kind.could_merge_into, answers, filled.labels))) & answered
    return Audit(
        plan=plan,
        stamp=filled.draw.stamp,
        checked=int(answered.sum()),
        ties=int((tied & leading).sum()),
        defects=rows.loc[answered & (tied | ~leading), _DEFECT_COLUMNS].reset_index(drop=True),
        relabelled=filled.relabelled,
        notes=filled.notes,
    )


def _clause(audit: Audit, terms: Terms) -> Clause:
    plan, defects = audit.plan, len(audit.defects)
    clause = Clause(
        name="audit",
        title="Audit",
        requirement=f"at most {count(plan.accept_up_to, 'defect')} in {plan.sample_size:,}",
        limit=plan.accept_up_to / plan.sample_size,
        items=audit.checked,
    )
    if audit.stamp is None:
        reason = f"No filled sheet was given. Draw the sample of {count(plan.sample_size, 'item')} and check it."
        return replace(clause, reason=reason, more_items=plan.sample_size)
    if audit.checked:
        low, high = error_rate_limits(defects, audit.checked, plan.lot, (1 - terms.confidence) / 2)
        rate = defects / audit.checked
        figure = f"{count(defects, 'defect')} ({rate:.1%})"
        clause = replace(clause, value=rate, low=low, high=high, figure=figure, bounds=f"{low:.1%} to {high:.1%}")
    too_many = defects - audit.ties > plan.accept_up_to
    if audit.blank:
        doomed = " The defects so far are already too many, so it can only fail." if too_many else ""
        reason = f"The sheet has {count(audit.blank, 'blank row')}. Fill in every row.{doomed}"
        return replace(clause, reason=reason, more_items=audit.blank)
    if too_many:
        chance = f"A delivery with {level(plan.acceptable_error)} wrong would fail {plan.vendor_risk:.1%} of the time."
        return replace(clause, outcome="fail", reason=f"There are too many defects. {chance}")
    if defects > plan.accept_up_to:
        return clause.left_open(
            f"It would pass but for {count(audit.ties, 'item')} on which the annotators tie, with the auditor's "
            "label among them. Have the vendor settle its ties, then audit afresh."
        )
    if audit.relabelled:
        return clause.left_open(
            "The delivered labels have changed since the sheet was drawn, so its items may have been corrected. "
            "Use the files and reading options that it was drawn with, or draw a new sheet."
        )
    chance = f"A delivery with {level(plan.rejectable_error)} wrong would pass {plan.buyer_risk:.1%} of the time."
    return replace(clause, outcome="pass", reason=f"The defects are within the limit. {chance}")
