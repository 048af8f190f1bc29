"""How a project stands: its latest figure, its weeks, and what needs attention."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import count, displayed, figure, quote
from agreement.project.batch import Batch
from agreement.project.deciding import DecisionQueue
from agreement.project.projects import Project
from agreement.project.saved_decisions import SavedDecisions
from agreement.project.scorecard import needing_attention
from agreement.project.view import Selection, View
from agreement.review.advice import shortfall_doubt
from agreement.review.basis import needing_another_look
from agreement.review.findings.people import drift_findings

Topic = Literal["reading", "target", "trend", "findings", "decisions", "deliveries"]
_MOST_DELIVERIES_NAMED = 3


@dataclass(frozen=True)
class Matter:
    """Something that needs attention."""

    topic: Topic
    words: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Status:
    """`weeks` holds those that have a figure, with start, items, value, low and high."""

    matters: tuple[Matter, ...]
    weeks: pd.DataFrame = field(default_factory=pd.DataFrame)
    coefficient: str = ""
    # Set if the project has several questions: the one that the figures are for.
    question: str = ""


def status_of(project: Project, batch: Batch | None = None) -> Status:
    """For the question that was looked at last. `batch` is the project, if it is at hand."""
    try:
        batch, saved = batch or Batch(project.reading()), project.saved
        if not batch.questions:
            raise InputError(batch.problem or str(batch.reading.nothing_to_measure()))
        question = saved.question if saved and saved.question in batch.questions else batch.questions[0]
        view = batch.view(Selection(question))
    except InputError as error:
        return Status(matters=(Matter("reading", str(error)),))
    timeline = view.timeline()
    weeks = timeline.periods.dropna(subset="value")
    matters = [*_deliveries(project), *_below_target(weeks, view.target), *_findings(view), *_decisions(project, batch)]
    shown = question if batch.questions[1:] else ""
    return Status(matters=tuple(matters), weeks=weeks, coefficient=timeline.title, question=shown)


def _deliveries(project: Project) -> list[Matter]:
    waiting = needing_attention(project)
    if len(waiting) > _MOST_DELIVERIES_NAMED:
        return [Matter("deliveries", f"{len(waiting):,} deliveries are not accepted.")]
    return [
        Matter("deliveries", f"The delivery of {one.export.date} from {quote(one.vendor)} is {one.status}.")
        for one in waiting
    ]


def _below_target(weeks: pd.DataFrame, target: float | None) -> list[Matter]:
    if target is None or weeks.empty or displayed(weeks["value"].iloc[-1]) >= target:
        return []
    doubt = shortfall_doubt(weeks["high"].iloc[-1], target)
    return [Matter("target", f"The latest week is below the target of {figure(target)}{doubt}.")]


def _findings(view: View) -> list[Matter]:
    """Every change, and the most pressing of the rest."""
    if not view.study.n_shared_items:
        return [Matter("findings", f"{view.findings[0].title}.")]
    changes = drift_findings(view)
    matters = [Matter("trend", f"{one.title}.") for one in changes]
    if others := [one for one in view.findings if one not in changes]:
        more = f", and {count(len(others) - 1, 'more finding')}" if others[1:] else ""
        matters.append(Matter("findings", f"{others[0].title}{more}."))
    return matters


def _decisions(project: Project, batch: Batch) -> list[Matter]:
    changed = conflicts = 0
    for question in project.decided_questions:
        if question in batch.questions and batch.can_read(question):
            queue = DecisionQueue(batch, question, SavedDecisions(project.database, project.id, question), None, [])
            changed += len(needing_another_look(batch.reading, question, queue.decisions))
            conflicts += len(queue.conflicts)
    matters = []
    if changed:
        matters.append(Matter("decisions", f"For another look: {count(changed, 'decision')}."))
    if conflicts:
        matters.append(Matter("decisions", f"Reviewers are in conflict on {count(conflicts, 'item')}."))
    return matters
