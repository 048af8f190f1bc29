"""A quiz as a project of its own."""

import json

from agreement.core.phrases import count, quote
from agreement.ingest.sources.label_studio.api import Api
from agreement.ingest.sources.label_studio.mirror import TASKS_A_PAGE
from agreement.ingest.sources.live import Change, Progress, QuizProject
from agreement.ingest.values.answers import Record


def find(api: Api, made: str) -> str | None:
    """It is known by its description, so it may be renamed."""
    found = [one for one in api.projects() if _mark(made) in (one.get("description") or "")]
    return str(int(found[0]["id"])) if found else None


def change_for(api: Api, quiz: QuizProject) -> Change:
    title, project = f"Calibration {quiz.made[:10]} {quiz.made[11:19]}", find(api, quiz.made)
    # Importing a task again would double it, and an earlier push may have stopped halfway.
    there = (
        [task["data"] for page, _ in api.task_pages(project, "id,data", TASKS_A_PAGE) for task in page]
        if project
        else []
    )
    missing: list[Record] = [task for task in json.loads(quiz.tasks) if not _is_among(task["data"], there)]
    if not missing:
        return Change(summary=f"The project {quote(title)} already has the quiz.")

    def send(progress: Progress) -> str:
        settings = {
            "title": title,
            "description": f"Please label every task on your own. {_mark(quiz.made)}",
            "label_config": quiz.config,
            "maximum_annotations": quiz.people,
        }
        with api.understood():
            id = project or int(api.write("POST", "/api/projects/", "create a project", settings)["id"])
        api.write("POST", f"/api/projects/{id}/import", "import tasks", missing)
        return f"{api.address}/projects/{id}/data"

    tasks = count(len(missing), "task")
    if project:
        return Change(summary=f"Add the quiz's missing {tasks} to the project {quote(title)}.", send=send)
    return Change(summary=f"Create the project {quote(title)} with the quiz's {tasks}, and no answers.", send=send)


def _mark(made: str) -> str:
    return f"Agreement quiz {made}"


def _is_among(data: Record, others: list[Record]) -> bool:
    """By its code, since the content may have been corrected on either side."""
    codes = {name: value for name, value in data.items() if name != "content"}
    return any(codes.items() <= other.items() for other in others)
