"""Counts the delivery's defects on an audited sample, and judges them by the plan."""

import math
from dataclasses import asdict, dataclass, field, replace

import numpy as np
import pandas as pd

from agreement.acceptance.clause import Clause
from agreement.acceptance.filled_sheet import read_filled_sheet
from agreement.acceptance.plans import AuditPlan, error_rate_limits
from agreement.acceptance.sample import Sample, audit_plan
from agreement.acceptance.stopping import ErrorRate, is_certain, stopped_error_rate
from agreement.acceptance.terms import Terms
from agreement.core.errors import InputError
from agreement.core.phrases import count, level
from agreement.core.study import Study
from agreement.ingest.parsers.files import Files

_DEFECT_COLUMNS = ["row", "item", "delivered", "audited", "content"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Audit:
    """`defects` has a row for each: the sheet's row, item, delivered, audited and content.

    An item whose annotators tie has no label, so it is a defect. `ties` counts those where the
    auditor chose one of the tied labels. Until a sheet is given, `stamp` is None.

    An audit that `stops_early` ends as soon as its outcome is certain. Until then it `is_under_way`, and its
    defects and ties are withheld, so that the auditor stays blind.
    """

    plan: AuditPlan
    stamp: str | None = None
    checked: int = 0
    ties: int = 0
    defects: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_DEFECT_COLUMNS))
    # The delivered labels are no longer those from which the sheet was drawn.
    relabelled: bool = False
    stops_early: bool = False
    is_under_way: bool = False
    notes: tuple[str, ...] = ()

    @property
    def blank(self) -> int:
        return self.plan.sample_size - self.checked

    @property
    def is_finished(self) -> bool:
        return not self.is_under_way if self.stops_early else not self.blank


def audited(study: Study, terms: Terms, sheet: Files | None, seed: int) -> tuple[Clause, Audit | None]:
    try:
        audit = Audit(plan=audit_plan(study, terms))
    except InputError as error:
        if sheet:
            raise
        return Clause(name="audit", title="Audit", requirement="no plan").left_open(str(error)), None
    rate = ErrorRate()
    if sheet:
        audit, rate = _counted(audit.plan, study, terms, sheet, seed)
    return _judged(_measured(audit, rate), audit), audit


def _counted(plan: AuditPlan, study: Study, terms: Terms, sheet: Files, seed: int) -> tuple[Audit, ErrorRate]:
    filled, tail = read_filled_sheet(sheet, study, terms, seed), (1 - terms.confidence) / 2
    sample = Sample(study, filled.draw, filled.items)
    is_defect, is_tie = sample.compared_with(filled.labels)
    is_blank = np.array(filled.labels, dtype=object) == ""
    defects, ties, checked = int(is_defect.sum()), int(is_tie.sum()), int((~is_blank).sum())
    audit = Audit(
        plan=plan,
        stamp=filled.draw.stamp,
        checked=checked,
        relabelled=filled.relabelled,
        stops_early=filled.stops_early,
        notes=filled.notes,
    )
    if filled.stops_early and not is_certain(plan, defects, ties, audit.blank):
        return replace(audit, is_under_way=True), ErrorRate()
    audit = replace(audit, ties=ties, defects=_rows(sample, filled.labels)[is_defect].reset_index(drop=True))
    if filled.stops_early:
        return audit, stopped_error_rate(plan, is_defect, is_blank, tail)
    if not checked:
        return audit, ErrorRate()
    return audit, ErrorRate(defects / checked, *error_rate_limits(defects, checked, plan.lot, tail))


def _rows(sample: Sample, labels: list[str]) -> pd.DataFrame:
    ties = ("tie: " + " / ".join(sample.study.kind.contenders(given)) for given in sample.answers)
    delivered = [label or tie for label, tie in zip(sample.delivered, ties, strict=True)]
    return sample.sheet().assign(delivered=delivered, audited=labels).reindex(columns=_DEFECT_COLUMNS, fill_value="")


def _measured(audit: Audit, rate: ErrorRate) -> Clause:
    plan, defects = audit.plan, count(len(audit.defects), "defect")
    clause = Clause(
        name="audit",
        title="Audit",
        requirement=f"at most {count(plan.accept_up_to, 'defect')} in {plan.sample_size:,}",
        limit=plan.accept_up_to / plan.sample_size,
        items=audit.checked,
    )
    if math.isnan(rate.low):
        return clause
    estimated = "about " if audit.stops_early else ""
    figure = defects if math.isnan(rate.value) else f"{defects} ({estimated}{rate.value:.1%})"
    return replace(clause, **asdict(rate), figure=figure, bounds=f"{rate.low:.1%} to {rate.high:.1%}")


def _judged(clause: Clause, audit: Audit) -> Clause:
    plan, defects = audit.plan, len(audit.defects)
    if audit.stamp is None:
        reason = f"No filled sheet was given. Draw the sample of {count(plan.sample_size, 'item')} and check it."
        return replace(clause, reason=reason, more_items=plan.sample_size)
    if audit.is_under_way:
        reason = (
            f"The audit is under way, with {audit.checked:,} of at most {count(plan.sample_size, 'item')} checked. "
            "Its defects stay hidden until it ends."
        )
        if audit.relabelled:
            reason += " The delivered labels have changed since it began, so it cannot pass. Start it afresh."
        return replace(clause, reason=reason, more_items=audit.blank)
    too_many = defects - audit.ties > plan.accept_up_to
    if not audit.is_finished:
        doomed = " The defects so far are already too many, so it can only fail." if too_many else ""
        reason = f"The sheet has {count(audit.blank, 'blank row')}. Fill in every row.{doomed}"
        return replace(clause, reason=reason, more_items=audit.blank)
    stopped = f" It stopped after {count(audit.checked, 'item')}, as the rest could not change that."
    stopped = stopped if audit.blank else ""
    if audit.stops_early:
        stopped += " The error rate allows for the stopping rule, and so is not the plain share."
    if too_many:
        chance = f"A delivery with {level(plan.acceptable_error)} wrong would fail {plan.vendor_risk:.1%} of the time."
        return replace(clause, outcome="fail", reason=f"There are too many defects.{stopped} {chance}")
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
    return replace(clause, outcome="pass", reason=f"The defects are within the limit.{stopped} {chance}")
