"""A quiz as a project of its own."""

import json
from xml.etree import ElementTree

from agreement.core.items import page_of
from agreement.core.phrases import count, quote
from agreement.ingest.sources.label_studio.api import Api
from agreement.ingest.sources.label_studio.config import config_of
from agreement.ingest.sources.label_studio.mirror import TASKS_A_PAGE, Mirror
from agreement.ingest.sources.live import QUIZ_FIELD, Change, Progress, QuizProject
from agreement.ingest.values.answers import Record


def find(api: Api, made: str) -> str | None:
    """It is known by its description, so it may be renamed."""
    found = [one for one in api.projects() if _mark(made) in (one.get("description") or "")]
    return str(int(found[0]["id"])) if found else None


def change_for(api: Api, pulled: Mirror, quiz: QuizProject) -> Change:
    config, tasks = _as_in_the_project(quiz, pulled)
    title, project = f"Calibration {quiz.made[:10]} {quiz.made[11:19]}", find(api, quiz.made)
    # Importing a task again would double it, and an earlier push may have stopped halfway.
    there = (
        [task["data"] for page, _ in api.task_pages(project, "id,data", TASKS_A_PAGE) for task in page]
        if project
        else []
    )
    missing: list[Record] = [task for task in tasks if not _is_among(task["data"], there)]
    if not missing:
        return Change(summary=f"The project {quote(title)} already has the quiz.")

    def send(progress: Progress) -> str:
        settings = {
            "title": title,
            "description": f"Please label every task on your own. {_mark(quiz.made)}",
            "label_config": config,
            "maximum_annotations": quiz.people,
        }
        with api.understood():
            id = project or int(api.write("POST", "/api/projects/", "create a project", settings)["id"])
        api.write("POST", f"/api/projects/{id}/import", "import tasks", missing)
        return f"{api.address}/projects/{id}/data"

    number = count(len(missing), "task")
    if project:
        return Change(summary=f"Add the quiz's missing {number} to the project {quote(title)}.", send=send)
    return Change(summary=f"Create the project {quote(title)} with the quiz's {number}, and no answers.", send=send)


def _as_in_the_project(quiz: QuizProject, pulled: Mirror) -> tuple[str, list[Record]]:
    """The quiz's configuration and tasks, showing all that the project shows and naming the options as it does."""
    source, view, tasks = config_of(pulled.config), ElementTree.fromstring(quiz.config), json.loads(quiz.tasks)
    shown, choices = view
    for choice in choices:
        if name := source.option_names.get((quiz.question, choice.attrib["value"])):
            choice.attrib = {"value": name, "alias": choice.attrib["value"]}
    if len(source.shown) > 1 and not any(map(page_of, quiz.items)):
        view.remove(shown)
        view[:0] = source.showing
        choices.set("toName", next(one.attrib["name"] for one in source.showing if "name" in one.attrib))
        for task, item in zip(tasks, quiz.items, strict=True):
            data = pulled.tasks[int(item)]["data"]
            task["data"] |= {name: data[name] for name in source.shown if name in data}
    return ElementTree.tostring(view, encoding="unicode"), tasks


def _mark(made: str) -> str:
    return f"Agreement quiz {made}"


def _is_among(data: Record, others: list[Record]) -> bool:
    """By its code, since the content may have been corrected on either side."""
    return any(data[QUIZ_FIELD] == other.get(QUIZ_FIELD) for other in others)
