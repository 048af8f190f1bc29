"""Label Studio's full JSON export: tasks, each with its annotations."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from agreement.errors import InputError
from agreement.phrases import count, quote, quoted
from agreement.readers.labels import SET_SEPARATOR
from agreement.readers.options import ReadOptions
from agreement.readers.ratings import Ratings, Remarks
from agreement.readers.spreadsheet import content_column

Record = dict[str, Any]
_COLUMNS = ["item", "annotator", "time", "answer", "left_out"]
# A choice made about one region of an item carries that region's position.
_REGION_KEYS = frozenset({"start", "x", "points", "rle"})


def recognises(document: object) -> bool:
    return isinstance(document, list) and any(
        isinstance(task, dict) and "data" in task and ("annotations" in task or "completions" in task)
        for task in document[:100]
    )


def read_tasks(tasks: list[Record], options: ReadOptions, remarks: Remarks) -> Ratings:
    export = _Export()
    for position, task in enumerate(tasks, 1):
        try:
            export.add(task, position)
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(
                f"Task {position} is not shaped as Label Studio writes it. Export it again as JSON."
            ) from error
    unmeasured = sorted(export.other_questions - export.answers.keys())
    if not export.answers:
        found = f"only spans, regions or free text ({quoted(unmeasured)})" if unmeasured else "no submitted answers"
        raise InputError(f"This Label Studio export holds {found}. Choices, ratings and taxonomies can be measured.")
    if unmeasured:
        remarks.notes.append(f"Not measured, being spans, regions or free text: {quoted(unmeasured)}.")
    remarks.notes += [f"{count(number, kind)} left out." for kind, number in export.ignored.items() if number]
    if export.edited:
        remarks.warnings.append(
            f"{count(export.edited, 'annotation')} last saved by someone other than the author. "
            "Answers corrected in review overstate agreement."
        )
    item_data = pd.DataFrame.from_dict(export.item_data, orient="index", dtype=str)
    if options.text and options.text not in item_data:
        raise InputError(f"The tasks have no field {quote(options.text)}. They have {quoted(item_data.columns, 12)}.")
    text = options.text or content_column(item_data) or next(iter(item_data.columns), None)
    questions = {question: export.table(question) for question in export.answers}
    return Ratings("a Label Studio export", questions, item_data, replace(options, text=text), remarks=remarks)


class _Export:
    def __init__(self) -> None:
        self.submissions: list[tuple[str, str, str, bool]] = []
        self.answers: dict[str, dict[int, str]] = defaultdict(dict)
        self.other_questions: set[str] = set()
        self.item_data: dict[str, dict[str, str]] = {}
        self.ignored: Counter[str] = Counter()
        self.edited = 0

    def add(self, task: Record, position: int) -> None:
        item = str(task.get("id", position))
        fields = {**(task.get("meta") or {}), **task["data"]}
        self.item_data[item] = {name: _as_text(value) for name, value in fields.items()}
        self.ignored["draft"] += len(task.get("drafts") or ())
        self.ignored["model prediction"] += len(task.get("predictions") or ())
        annotations = task.get("annotations") or task.get("completions") or ()
        self.ignored["unannotated task"] += not annotations
        for annotation in annotations:
            author_id, author = _person(annotation.get("completed_by"))
            skipped = bool(annotation.get("was_cancelled") or annotation.get("skipped"))
            self.edited += not skipped and _person(annotation.get("updated_by"))[0] not in ("", author_id)
            for question, answer in self._answers(annotation.get("result") or []):
                self.answers[question][len(self.submissions)] = answer
            time = annotation.get("updated_at") or annotation.get("created_at")
            self.submissions.append((item, author, _as_text(time), skipped))

    def _answers(self, results: list[Record]) -> Iterator[tuple[str, str]]:
        chosen: dict[str, set[str]] = defaultdict(set)
        for result in results:
            if "from_name" not in result:  # a relation between two regions
                continue
            question, kind, value = str(result["from_name"]), result.get("type"), result.get("value") or {}
            if not _REGION_KEYS.isdisjoint(value):
                self.other_questions.add(question)
            elif kind == "choices":
                chosen[question].update(map(_path, value["choices"]))
            elif kind == "taxonomy":
                chosen[question].update(map(_path, value["taxonomy"]))
            elif kind in ("rating", "number"):
                chosen[question].add(_as_text(value[kind]))
            elif kind == "pairwise":
                chosen[question].add(_as_text(value["selected"]))
            else:
                self.other_questions.add(question)
        return ((question, SET_SEPARATOR.join(sorted(labels))) for question, labels in chosen.items())

    def table(self, question: str) -> pd.DataFrame:
        """A row for every submission, so that one which leaves this question unanswered is counted too."""
        answers = self.answers[question]
        rows = [
            (item, author, time, answers.get(index, ""), "skipped" if skipped else "")
            for index, (item, author, time, skipped) in enumerate(self.submissions)
        ]
        return pd.DataFrame(rows, columns=_COLUMNS, dtype=str)


def _person(user: object) -> tuple[str, str]:
    """A user's id and name. An export gives either the id alone or the whole record."""
    if isinstance(user, dict):
        return _as_text(user.get("id")), _as_text(user.get("email") or user.get("id"))
    return _as_text(user), _as_text(user)


def _path(choice: object) -> str:
    return " > ".join(map(_as_text, choice)) if isinstance(choice, list) else _as_text(choice)


def _as_text(value: object) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half of a surrogate pair, which no page or file can hold.
    return text.strip().encode(errors="replace").decode()
