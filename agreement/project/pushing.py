"""What goes back to the live project: its disputed items and, on request, the decisions and a quiz."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import count
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.live import Change, NothingSentError, Progress, QuizProject, Sender, unseen
from agreement.ingest.sources.source import Source
from agreement.project.batch import Batch
from agreement.project.calibration import Calibration, Quiz
from agreement.project.connections import read_snapshot
from agreement.project.deciding import DecisionQueue
from agreement.project.projects import Project
from agreement.project.pulling import named_remote
from agreement.project.rulings import rulings_of
from agreement.project.saved_calibration import SavedCalibration
from agreement.project.saved_decisions import SavedDecisions
from agreement.review import quiz_tasks
from agreement.review.calibration import EVERYONE
from agreement.review.disagreements import Disagreements


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """`question` narrows the review queue and the quiz. A task has one ground truth, for all its questions."""

    question: str | None = None
    ground_truth: bool = False
    quiz: bool = False


class Push:
    """It rests on the last pull, and changes nothing in the project but the record of who has seen which answer."""

    def __init__(self, project: Project, token: str, wanted: Wanted) -> None:
        self._project, self._token, self._wanted = project, token, wanted
        self._remote = named_remote(project)

    def plan(self, progress: Progress = unseen) -> list[Change]:
        """It writes nothing, and only `send` can carry it out."""
        with self._changes(progress) as changes:
            return changes

    def send(self, agreed: list[Change], progress: Progress = unseen) -> list[str]:
        """Carries out a plan, if it still holds. Gives the addresses at which to see the results."""
        with self._changes(progress) as changes:
            if changes != agreed:
                raise InputError("Something has changed since this was worked out, so nothing was sent. Look again.")
            try:
                return list(filter(None, (self._sent(one, progress) for one in changes)))
            except InputError as error:
                raise InputError(f"{error} Push again to finish: nothing is written twice.") from error

    def _sent(self, change: Change, progress: Progress) -> str | None:
        revealed = change.reveals
        try:
            return change.send(progress) if change.send else None
        except NothingSentError:
            revealed = frozenset()
            raise
        finally:
            self._mark_shown(revealed)

    @contextmanager
    def _changes(self, progress: Progress) -> Iterator[list[Change]]:
        project, remote, wanted = self._project, self._remote, self._wanted
        with project.database.transaction(writes=False) as sql:
            snapshot, connection = read_snapshot(sql, project.id), project.connection
            batch = Batch(project.reading({"question": wanted.question}))
        assert snapshot
        assert connection
        readable = [project.calibration(batch, name) for name in batch.questions if batch.can_read(name)]
        chosen = [project.calibration(batch, batch.reading.named)] if batch.reading.named else readable
        if not chosen:
            raise InputError(batch.problem or "No question of the project can be read. See its Data page.")
        quiz = _quiz_project(chosen) if wanted.quiz else None
        with closing(remote.tool.connect(remote.address, self._token)) as tool:
            sender = tool.sender(remote.id, snapshot, progress)
            changes = [sender.review_queue(_waiting([one.queue for one in chosen]))]
            if wanted.ground_truth:
                changes.append(self._ground_truth(sender, readable, connection.writer))
            if quiz:
                changes.append(sender.calibration_project(quiz))
            yield changes

    def _ground_truth(self, sender: Sender, questions: list[Calibration], writer: int) -> Change:
        unsettled = {item for one in questions for item in one.queue.unsettled}
        # Everyone who opens the project could look up the answers to a quiz.
        secret = {item for one in questions for item in one.gold}
        in_force = {one.queue.whole.name: one.queue.decisions for one in questions}
        astray = {item for name, item in self._stored() if item not in in_force.get(name, ())}
        rulings = [ruling for one in questions for ruling in rulings_of(one.queue)]
        change = sender.ground_truth(rulings, unsettled | secret | astray, writer)
        sentences = [change.summary]
        if unsettled:
            sentences.append(f"Kept back: {count(len(unsettled), 'item')} in conflict or waiting for another look.")
        if secret:
            sentences.append(f"Kept back: {count(len(secret), 'item')} promoted to gold, which the team must not see.")
        if change.reveals and change.send:
            sentences.append("The team can see what is written, so it can no longer be asked in a quiz.")
        return replace(change, summary=" ".join(sentences))

    def _stored(self) -> Iterator[tuple[str, str]]:
        """Question and item, for every decision."""
        project = self._project
        for question in project.decided_questions:
            yield from ((question, item) for item in SavedDecisions(project.database, project.id, question).latest())

    def _mark_shown(self, items: Collection[str]) -> None:
        project = self._project
        with project.database.transaction(writes=bool(items)):
            for question in project.decided_questions:
                decided = SavedDecisions(project.database, project.id, question).latest()
                shown = [item for item in items if item in decided]
                SavedCalibration(project.database, project.id, question).mark_shown(shown, EVERYONE)


def _waiting(queues: list[DecisionQueue]) -> list[str]:
    """The items that Decide would show, on any of these questions. The most split come first."""
    splits = []
    for queue in queues:
        study, items = queue.whole, Disagreements(queue.whole)
        is_waiting = (items.disputed & ~study.items.isin(list(queue.decisions))) | study.items.isin(queue.unsettled)
        splits.append(pd.Series(items.split, study.items)[is_waiting])
    return list(pd.concat(splits).sort_values(ascending=False, kind="stable").index.unique())


def _quiz_project(questions: list[Calibration]) -> QuizProject:
    """The latest quiz that was made for a tool."""
    made = [(quiz, one) for one in questions for quiz in one.quizzes if EVERYONE in quiz.piles]
    if not made:
        raise InputError("There is no quiz for Label Studio. Make one on the Guideline page, under Calibration.")
    quiz, calibration = max(made, key=lambda pair: pair[0].made)
    study = calibration.queue.whole
    tasks = calibration.examples(item for item in quiz.piles[EVERYONE] if item in calibration.queue.decisions)
    if not tasks:
        raise InputError("None of the quiz's items is decided any longer. Make another quiz.")
    return QuizProject(
        made=quiz.made,
        question=study.name,
        items=tuple(one.item for one in tasks),
        config=quiz_tasks.labelling_config(study, tasks),
        tasks=quiz_tasks.tasks_json(study, tasks),
        people=len(study.annotators),
    )


def quiz_answers(project: Project, token: str, quiz: Quiz, progress: Progress = unseen) -> Files:
    """The export of the quiz's calibration project."""
    remote = named_remote(project)
    with closing(remote.tool.connect(remote.address, token)) as tool:
        return Files.of_sources([Source("The calibration project", tool.quiz_export(quiz.made, progress))], "utf-8")
