"""A copy of one project's tasks, and how it is brought up to date.

The server can list the tasks that changed since some time, but not those that were deleted. Its counts show whether
anything else has happened, and only then is the list of all tasks compared.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from agreement.core.errors import InputError
from agreement.core.machine import without_collection
from agreement.core.phrases import quote
from agreement.ingest.sources.label_studio.api import Api, NotFoundError, where
from agreement.ingest.sources.live import Progress, Snapshot
from agreement.ingest.values.answers import Record

TASKS_A_PAGE, _STAMPS_A_PAGE, _IDS_A_REQUEST = 1000, 10_000, 200
MOST_TASKS = 1_000_000
# A change gets its time a moment before others can see it.
_IN_FLIGHT = timedelta(seconds=15)
# Some changes in bulk leave no trace in any time or count.
_TRUSTED_FOR = timedelta(days=7)
# A bookmark of another format has everything fetched again, so raise it when the fields below change.
_FORMAT = 1
_BOOKMARKED = ("format", "title", "created", "config", "since", "last_whole", "names")
_STAMP = ("id", "created_at", "updated_at", "total_annotations", "cancelled_annotations", "total_predictions")
_OF_A_TASK = (*_STAMP, "data", "meta", "annotations", "predictions")
_OF_AN_ANNOTATION = (
    *("id", "result", "completed_by", "updated_by", "was_cancelled", "ground_truth", "created_at", "updated_at"),
    *("lead_time", "import_id", "last_action", "accepted_state", "reviews"),
)
_OF_A_PREDICTION = ("id", "result", "model_version")
_FIELDS = ",".join(dict.fromkeys([*_OF_A_TASK, *_OF_AN_ANNOTATION, *_OF_A_PREDICTION]))
_COUNTS = {
    "task_number": "tasks",
    "total_annotations_number": "annotations",
    "skipped_annotations_number": "skips",
    "ground_truth_number": "ground-truth annotations",
    "total_predictions_number": "predictions",
}


@dataclass(frozen=True, kw_only=True)
class Mirror:
    """`created` tells the project from a later one with its id. All that changed before `since` is in `tasks`."""

    format: int = _FORMAT
    title: str = ""
    created: str = ""
    config: str = ""
    since: str = ""
    # When all the tasks were last fetched, by the server's clock.
    last_whole: str = ""
    # By user id. Someone who has left keeps their name.
    names: Mapping[str, str] = field(default_factory=dict)
    tasks: Mapping[int, Record] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @classmethod
    @without_collection()
    def of(cls, snapshot: Snapshot) -> "Mirror":
        bookmark = {name: value for name, value in json.loads(snapshot.bookmark).items() if name in _BOOKMARKED}
        return cls(tasks={task["id"]: task for task in json.loads(snapshot.export)}, **bookmark)

    def is_trusted_at(self, time: datetime) -> bool:
        if self.format != _FORMAT or not (self.since and self.last_whole):
            return False
        return time - datetime.fromisoformat(self.last_whole) < _TRUSTED_FOR

    @property
    def has_answers(self) -> bool:
        return any(task["annotations"] for task in self.tasks.values())

    def export(self) -> bytes:
        return json.dumps([self.tasks[id] for id in sorted(self.tasks)], separators=(",", ":")).encode()

    def bookmark(self) -> str:
        return json.dumps({name: getattr(self, name) for name in _BOOKMARKED})

    def gone_since(self, earlier: "Mirror") -> set[int]:
        """On SQLite a new task can get the id of a deleted one, so a task is known by when it was made too."""
        return {
            id
            for id, task in earlier.tasks.items()
            if id not in self.tasks or self.tasks[id].get("created_at") != task.get("created_at")
        }


def updated(api: Api, project: str, earlier: Mirror, progress: Progress, *, everything: bool = False) -> Mirror:
    about = _about(api, project)
    assert api.last_reply
    began = api.last_reply.time - _IN_FLIGHT
    created, config = about.get("created_at") or "", about["label_config"] or ""
    if earlier.created and created != earlier.created:
        raise InputError(
            f"Project {project} at {api.address} is {quote(about['title'])}, and not the one that was pulled before. "
            "Pull it into a new project."
        )
    if (about.get("task_number") or 0) > MOST_TASKS:
        raise InputError(f"The project has {about['task_number']:,} tasks, and the limit is {MOST_TASKS:,}.")
    names = {**earlier.names, **{str(user["id"]): _name_of(user) for user in api.users()}}
    fetcher = _Fetcher(api, project, progress, began)
    # A label that is renamed in the configuration is often renamed in bulk too, which changes no task's time.
    is_whole = everything or not earlier.is_trusted_at(began) or config != earlier.config
    tasks = fetcher.brought_up_to_date(earlier.tasks, None if is_whole else earlier.since, about)
    misfits = _misfits(tasks, about)
    if misfits and _counts_in(_about(api, project)) != _counts_in(about):
        misfits = []  # people are at work, and the next pull will see what they did
    if not is_whole and (misfits or _changed_undated(earlier.tasks, tasks)):
        return updated(api, project, replace(earlier, last_whole=""), progress)
    is_short = bool(misfits) and (about.get("task_number") or 0) > len(tasks)
    if is_short and not everything and not earlier.tasks.keys() <= tasks.keys():
        raise InputError(
            f"{misfits[0]} Tasks that were pulled before would be taken as deleted, and lose their decisions. Use an "
            "account that sees them all or, if they are deleted, fetch everything again."
        )
    named = earlier.tasks if names == earlier.names else {}
    return Mirror(
        title=about["title"] or f"Project {project}",
        created=created,
        config=config,
        since=_since(tasks.values(), began),
        last_whole=began.isoformat() if is_whole else earlier.last_whole,
        names=names,
        tasks={id: task if task is named.get(id) else _named(task, names) for id, task in tasks.items()},
        warnings=tuple(misfits),
    )


def _changed_undated(known: Mapping[int, Record], tasks: Mapping[int, Record]) -> bool:
    """Whether a task that was fetched again has other results at the same time. The rest may then have too."""

    def results(task: Record) -> list[object]:
        return [one.get("result") for one in task["annotations"]]

    again = ((known[id], task) for id, task in tasks.items() if id in known and task is not known[id])
    return any(_stamp(old) == _stamp(new) and results(old) != results(new) for old, new in again)


def _about(api: Api, project: str) -> Record:
    try:
        about: Record = api.read(f"/api/projects/{project}/", f"open project {project}")
    except NotFoundError:
        raise InputError(
            f"There is no project {project} at {api.address}, or the token's account cannot see it."
        ) from None
    return about


class _Fetcher:
    def __init__(self, api: Api, project: str, progress: Progress, began: datetime) -> None:
        self._api, self._project, self._progress, self._began = api, project, progress, began

    def brought_up_to_date(self, known: Mapping[int, Record], since: str | None, about: Record) -> dict[int, Record]:
        changed = where("updated_at", "greater_or_equal", "Datetime", since) if since else None
        fetched, is_steady = self._tasks(changed)
        tasks = {**known, **fetched} if since else fetched
        # Whatever is lacking from a whole listing is taken as deleted, which must be certain.
        if is_steady and not _misfits(tasks, about) and known.keys() <= tasks.keys():
            return tasks
        stamps = self._stamps()
        # The list has pages too, so a task is taken as deleted only once it has been asked for by its id.
        doubtful = {id for id in {*known, *tasks, *stamps} if id not in tasks or stamps.get(id) != _stamp(tasks[id])}
        return {id: task for id, task in tasks.items() if id not in doubtful} | self._by_id(sorted(doubtful))

    def _tasks(self, condition: Record | None) -> tuple[dict[int, Record], bool]:
        """With whether the list stood still. A deletion between two pages moves a task onto the one just read."""
        tasks: dict[int, Record] = {}
        totals = []
        for page, total in self._listed("Fetching tasks", _FIELDS, TASKS_A_PAGE, condition):
            tasks |= {task["id"]: _trimmed(task) for task in page}
            totals.append(total)
        is_quiet = len(totals) < 2 or all(time < self._began for time in _times(tasks.values()))
        return tasks, is_quiet and set(totals) <= {len(tasks)}

    def _stamps(self) -> dict[int, tuple[Any, ...]]:
        pages = self._listed("Looking for deleted tasks", ",".join(_STAMP), _STAMPS_A_PAGE, None)
        return {task["id"]: _stamp(task) for page, _ in pages for task in page}

    def _by_id(self, ids: list[int]) -> dict[int, Record]:
        tasks: dict[int, Record] = {}
        for start in range(0, len(ids), _IDS_A_REQUEST):
            self._progress("Checking tasks", start, len(ids))
            condition = where("id", "in_list", "Number", ids[start : start + _IDS_A_REQUEST])
            for page, _ in self._api.task_pages(self._project, _FIELDS, TASKS_A_PAGE, condition):
                tasks |= {task["id"]: _trimmed(task) for task in page}
        return tasks

    def _listed(
        self, doing: str, fields: str, size: int, condition: Record | None
    ) -> Iterator[tuple[list[Record], int]]:
        done = 0
        for page, total in self._api.task_pages(self._project, fields, size, condition):
            done += len(page)
            self._progress(doing, min(done, total), total)
            yield page, total


def _stamp(task: Record) -> tuple[Any, ...]:
    return tuple(map(task.get, _STAMP))


def _trimmed(task: Record) -> Record:
    """Without what changes by itself, such as how long ago it was made, and in the order of an export."""

    def listed(name: str, fields: tuple[str, ...]) -> list[Record]:
        members = (_only(one, fields) for one in task.get(name) or () if isinstance(one, dict))
        return sorted(members, key=lambda one: one.get("id") or 0)

    if not isinstance(task["data"], dict) or not all(isinstance(one, dict) for one in task["annotations"]):
        raise TypeError
    within = {"annotations": _OF_AN_ANNOTATION, "predictions": _OF_A_PREDICTION}
    return _only(task, _OF_A_TASK) | {name: listed(name, fields) for name, fields in within.items()}


def _only(record: Record, fields: Iterable[str]) -> Record:
    return {name: record[name] for name in fields if record.get(name) is not None}


def _name_of(user: Record) -> str:
    """Two people may have one name, but never one email address."""
    return str(user.get("email") or user.get("username") or f"user {user['id']}")


def _named(task: Record, names: Mapping[str, str]) -> Record:
    def with_author(annotation: Record) -> Record:
        author = annotation.get("completed_by")
        user = author if isinstance(author, dict) else {"id": author}
        if user["id"] is None:
            return annotation
        return annotation | {"completed_by": {"id": user["id"], "email": names.get(str(user["id"])) or _name_of(user)}}

    return task | {"annotations": list(map(with_author, task["annotations"]))}


def _counts_in(about: Record) -> list[int | None]:
    return [about.get(name) for name in _COUNTS]


def _misfits(tasks: Mapping[int, Record], about: Record) -> list[str]:
    """A sentence for each of the server's counts that these tasks do not add up to."""
    annotations = [one for task in tasks.values() for one in task["annotations"]]
    skips = sum(bool(one.get("was_cancelled")) for one in annotations)
    ground_truth = sum(bool(one.get("ground_truth")) for one in annotations)
    predictions = sum(len(task["predictions"]) for task in tasks.values())
    held = (len(tasks), len(annotations) - skips, skips, ground_truth, predictions)
    return [
        f"Label Studio counts {stated:,} {noun} and gave {given:,}. The token's account may not see them all."
        for noun, stated, given in zip(_COUNTS.values(), _counts_in(about), held, strict=True)
        if stated not in (None, given)
    ]


def _times(tasks: Iterable[Record]) -> list[datetime]:
    return [datetime.fromisoformat(task["updated_at"]).astimezone(UTC) for task in tasks if "updated_at" in task]


def _since(tasks: Iterable[Record], began: datetime) -> str:
    """No later than the latest change that was seen, in case the clock in the replies is not the database's."""
    if not (times := _times(tasks)):
        return ""
    # The filter takes no other spelling.
    return min(max(times), began).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
