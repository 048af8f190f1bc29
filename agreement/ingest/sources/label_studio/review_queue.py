"""The disputed tasks as a tab of the data manager, which Label Studio calls a view. It changes no task.

The server would take an `in_list` filter on task ids. The browser would not: one such view keeps the project's whole
data manager from loading, for everyone. So only filters that its own menus offer are written.
"""

import re
from collections.abc import Sequence

from agreement.core.items import task_of
from agreement.core.phrases import count, quote
from agreement.ingest.sources.label_studio.api import Api, where
from agreement.ingest.sources.label_studio.mirror import Mirror
from agreement.ingest.sources.label_studio.signature import is_ours
from agreement.ingest.sources.live import Change, Progress
from agreement.ingest.values.answers import Record

TITLE = "Disputed (Agreement)"
# The browser draws a row of menus for each line of a filter, and freezes on a few hundred.
MOST_LINES = 50
# On SQLite, each annotation id in a filter adds 5 ms to every page of a project with 10,000 tasks.
MOST_TASKS = 1000
_NO_TASK = 0


def change_for(api: Api, project: str, pulled: Mirror, now: Mirror, disputed: Sequence[str]) -> Change:
    gone = now.gone_since(pulled)
    ranked = dict.fromkeys(int(task_of(item)) for item in disputed)
    tasks = [id for id in ranked if id not in gone and _first_annotation(now.tasks[id])]
    wanted = sorted(tasks[:MOST_TASKS])
    view = next((one for one in api.views(project) if (one.get("data") or {}).get("title") == TITLE), None)
    size = count(len(wanted), "disputed task")
    if len(wanted) < len(tasks):
        size = f"the {len(wanted):,} most disputed of {len(tasks):,} tasks"
    if view is None and not wanted:
        return Change(summary="No task waits for review, so no tab is made.")
    filters = _filters(wanted, now)
    if view and _lines(view["data"].get("filters") or {}) == _lines(filters):
        return Change(summary=f"The tab {quote(TITLE)} already shows {size}.")

    def send(progress: Progress) -> str:
        # Columns and the order that someone chose in the tab stay as they are.
        data = (view["data"] if view else {"title": TITLE, "type": "list", "target": "tasks"}) | {"filters": filters}
        method, path = ("PATCH", f"/api/dm/views/{view['id']}/") if view else ("POST", "/api/dm/views/")
        with api.understood():
            saved = api.write(method, path, "save a tab", {"project": int(project), "data": data})
            return f"{api.address}/projects/{project}/data?tab={int(saved['id'])}"

    shown = _shown_by(view["data"].get("filters") or {}, now) if view else set()
    added, removed = sorted(set(wanted) - shown), sorted(shown - set(wanted))
    details = (*(f"Task {id} joins the tab." for id in added), *(f"Task {id} leaves the tab." for id in removed))
    summary = f"Create the tab {quote(TITLE)} with {size}."
    if view:
        summary = f"Update the tab {quote(TITLE)} to show {size}: {len(added):,} in and {len(removed):,} out."
    return Change(summary=summary, details=details, send=send)


def _first_annotation(task: Record) -> int | None:
    return next((one["id"] for one in task["annotations"] if not is_ours(one)), None)


def _filters(tasks: list[int], now: Mirror) -> Record:
    """A long list fits in one line only as annotation ids, one for each task."""
    if len(tasks) <= MOST_LINES:
        # With no line at all, every task would show.
        return {"conjunction": "or", "items": [where("id", "equal", "Number", id) for id in tasks or [_NO_TASK]]}
    annotations = ",".join(str(_first_annotation(now.tasks[id])) for id in tasks)
    return {"conjunction": "and", "items": [where("annotations_ids", "contains", "String", annotations)]}


def _lines(filters: Record) -> list[object]:
    items = filters.get("items") or ()
    return [filters.get("conjunction"), *((one.get("filter"), one.get("operator"), one.get("value")) for one in items)]


def _shown_by(filters: Record, now: Mirror) -> set[int]:
    """By the lines that we wrote."""

    def numbers(column: str) -> set[int]:
        values = [
            one.get("value") for one in filters.get("items") or () if one.get("filter") == f"filter:tasks:{column}"
        ]
        return set(map(int, re.findall("[0-9]+", str(values))))

    tasks, annotations = numbers("id"), numbers("annotations_ids")
    return {
        id
        for id, task in now.tasks.items()
        if id in tasks or any(one["id"] in annotations for one in task["annotations"])
    }
