"""Label Studio behind the interface in `sources.live`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from agreement.core.errors import InputError
from agreement.ingest.sources.label_studio import calibration_project, ground_truth, review_queue
from agreement.ingest.sources.label_studio.api import Api
from agreement.ingest.sources.label_studio.config import config_of
from agreement.ingest.sources.label_studio.mirror import Mirror, updated
from agreement.ingest.sources.live import (
    Change,
    LiveTool,
    Progress,
    Pulled,
    QuizProject,
    RemoteProject,
    Ruling,
    Sender,
    Snapshot,
)


def connect(address: str, token: str) -> LiveTool:
    return _LabelStudio(Api(address, token))


@dataclass(frozen=True)
class _LabelStudio:
    api: Api

    def projects(self) -> list[RemoteProject]:
        with self.api.understood():
            return [
                RemoteProject(str(int(one["id"])), str(one["title"] or ""), int(one.get("task_number") or 0))
                for one in self.api.projects()
            ]

    def pull(self, project: str, earlier: Snapshot | None, progress: Progress, *, everything: bool = False) -> Pulled:
        before = Mirror.of(earlier) if earlier else Mirror()
        now = self._updated(project, before, progress, everything=everything)
        config, gone = config_of(now.config), now.gone_since(before)
        return Pulled(
            title=now.title,
            snapshot=Snapshot(
                earlier.export if earlier and now.tasks == before.tasks else now.export(), now.bookmark()
            ),
            has_answers=now.has_answers,
            questions=tuple(control.question for control in config.controls.values()),
            shown=config.shown,
            link=f"{self.api.address}/projects/{project}/data?task=",
            gone=frozenset(map(str, gone)),
            reused=frozenset(map(str, gone & now.tasks.keys())),
            warnings=now.warnings,
        )

    def sender(self, project: str, pulled: Snapshot, progress: Progress) -> Sender:
        before = Mirror.of(pulled)
        return _Sender(self.api, project, before, self._updated(project, before, progress))

    def quiz_export(self, made: str, progress: Progress) -> bytes:
        with self.api.understood():
            project = calibration_project.find(self.api, made)
        if project is None:
            raise InputError(f"{self.api.address} has no calibration project for this quiz. Send it there first.")
        quiz = self._updated(project, Mirror(), progress)
        if not quiz.has_answers:
            raise InputError("Nobody has answered the quiz yet.")
        return quiz.export()

    def close(self) -> None:
        self.api.close()

    def _updated(self, project: str, before: Mirror, progress: Progress, *, everything: bool = False) -> Mirror:
        if not (project.isascii() and project.isdigit()):
            raise InputError("A Label Studio project's id is a number, such as the 3 in /projects/3/data.")
        with self.api.understood():
            return updated(self.api, project, before, progress, everything=everything)


@dataclass(frozen=True)
class _Sender:
    api: Api
    project: str
    pulled: Mirror
    now: Mirror

    def review_queue(self, disputed: Sequence[str]) -> Change:
        with self.api.understood():
            return review_queue.change_for(self.api, self.project, self.pulled, self.now, disputed)

    def ground_truth(self, rulings: Sequence[Ruling], untouched: Collection[str], writer: int) -> Change:
        with self.api.understood():
            return ground_truth.change_for(self.api, self.project, self.pulled, self.now, rulings, untouched, writer)

    def calibration_project(self, quiz: QuizProject) -> Change:
        with self.api.understood():
            return calibration_project.change_for(self.api, self.pulled, quiz)
