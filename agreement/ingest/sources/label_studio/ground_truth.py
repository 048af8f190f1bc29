"""Decisions as ground-truth annotations, one for each task. Only what we wrote, and nobody has touched, is changed."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from agreement.core.errors import InputError
from agreement.core.items import task_of
from agreement.core.phrases import count, listing, quote
from agreement.ingest.sources.label_studio.api import Api
from agreement.ingest.sources.label_studio.config import Config, config_of
from agreement.ingest.sources.label_studio.mirror import Mirror
from agreement.ingest.sources.label_studio.results import UnwritableError, results_for
from agreement.ingest.sources.label_studio.signature import is_as_written, is_ours, signed
from agreement.ingest.sources.live import Change, NothingSentError, Progress, Ruling
from agreement.ingest.values.answers import Record

_VERBS = {"POST": "add", "PATCH": "update", "DELETE": "remove"}


@dataclass(frozen=True)
class _Write:
    task: int
    method: str
    path: str
    body: Record | None = None


def change_for(
    api: Api,
    project: str,
    pulled: Mirror,
    now: Mirror,
    rulings: Sequence[Ruling],
    untouched: Collection[str],
    writer: int,
) -> Change:
    by_task: dict[int, list[Ruling]] = defaultdict(list)
    for ruling in sorted(rulings, key=lambda one: (one.question, one.item)):
        by_task[int(task_of(ruling.item))].append(ruling)
    written = {id for id, task in now.tasks.items() if any(is_as_written(one, writer) for one in task["annotations"])}
    config, gone = config_of(now.config), now.gone_since(pulled)
    writes, left, same = [], {}, 0
    spared = set(map(task_of, untouched))
    for id in sorted({*written, *(id for id in by_task if str(id) not in spared)}):
        try:
            if str(id) in spared:
                raise UnwritableError("it is kept back, and the ground truth that was sent before still stands there")
            if id in by_task:
                _refuse_changed(pulled.tasks[id], None if id in gone else now.tasks[id])
            write = _write_for(now.tasks[id], by_task.get(id, []), config, writer)
        except UnwritableError as error:
            left[id] = str(error)
            continue
        if write:
            writes.append(write)
        else:
            same += 1

    def send(progress: Progress) -> str:
        for done, write in enumerate(writes):
            progress("Writing ground truth", done, len(writes))
            try:
                api.write(write.method, write.path, "write annotations", write.body)
            except InputError as error:
                raise (InputError if done else NothingSentError)(
                    f"{error} Of {count(len(writes), 'annotation')}, {done:,} had been written."
                ) from error
        return f"{api.address}/projects/{project}/data"

    details = [f"Task {one.task}: {_in_words(one, by_task.get(one.task, []))}." for one in writes]
    details += [f"Task {id} is left as it is: {why}." for id, why in left.items()]
    return Change(
        summary=_summary(writes, same, left),
        details=tuple(details),
        reveals=frozenset(
            ruling.item for id in {*written, *(one.task for one in writes)} for ruling in by_task.get(id, [])
        ),
        send=send if writes else None,
    )


def _refuse_changed(pulled: Record, now: Record | None) -> None:
    def work(task: Record) -> object:
        return task["data"], [(one["id"], one.get("result")) for one in task["annotations"] if not is_ours(one)]

    if now is None:
        raise UnwritableError("it has been deleted since the last pull")
    if work(now) != work(pulled):
        raise UnwritableError("it has changed since the last pull")


def _write_for(task: Record, rulings: list[Ruling], config: Config, writer: int) -> _Write | None:
    own = next((one for one in task["annotations"] if is_as_written(one, writer)), None)
    if own and not rulings:
        return _Write(task["id"], "DELETE", f"/api/annotations/{own['id']}/")
    results = [result for ruling in rulings for result in results_for(ruling, task, config)]
    # The shape of a region and its label may be two questions, and then each brings the other along.
    results = [result for place, result in enumerate(results) if result not in results[:place]]
    body = {"result": results, **signed(results, writer)}
    if own:
        is_same = (own.get("result") or []) == results
        return None if is_same else _Write(task["id"], "PATCH", f"/api/annotations/{own['id']}/", body)
    if any(map(is_ours, task["annotations"])):
        raise UnwritableError("its ground truth was edited in Label Studio, or sent from another project")
    # A task has one ground truth, so the server would take the star from the other annotation.
    if any(one.get("ground_truth") for one in task["annotations"]):
        raise UnwritableError("someone's annotation is its ground truth already")
    # The server refuses a second annotation with this id, so two pushes at once cannot both add one.
    unique = uuid.uuid5(uuid.NAMESPACE_OID, f"agreement {task['id']} {task.get('created_at')}")
    return _Write(task["id"], "POST", f"/api/tasks/{task['id']}/annotations/", body | {"unique_id": str(unique)})


def _in_words(write: _Write, rulings: list[Ruling]) -> str:
    if not rulings:
        return "remove the ground truth that was sent before, whose decision is undone"
    answers = (
        f"{quote(one.label) if one.author is None else f'the marks of {one.author}'} for {quote(one.question)}"
        for one in rulings
    )
    return f"{_VERBS[write.method]} {listing(answers, 20)}"


def _summary(writes: list[_Write], same: int, left: dict[int, str]) -> str:
    tally = Counter(_VERBS[one.method] for one in writes)
    steps = listing(f"{verb} {tally[verb]:,}" for verb in _VERBS.values() if tally[verb])
    sentences = [f"Ground-truth annotations: {steps or 'nothing to change'}."]
    if tally["add"]:
        sentences.append("Each holds only what was decided, and may close a task that is short of annotations.")
    if same:
        sentences.append(f"Already there: {same:,}.")
    sentences += [f"Left out: {count(number, 'task')}, as {why}." for why, number in Counter(left.values()).items()]
    return " ".join(sentences)
