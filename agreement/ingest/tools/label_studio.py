"""Label Studio's full JSON and the pages of its API: tasks, each with its annotations, drafts and predictions."""

from collections.abc import Iterator, Sequence
from typing import Any

from agreement.core.items import page_id
from agreement.core.phrases import count
from agreement.ingest.export.export import PREDICTION, Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.sources.label_studio.signature import is_ours
from agreement.ingest.tools.label_studio_results import answers_of, sizes_in
from agreement.ingest.values.answers import Answer, Record, as_text, embedded
from agreement.ingest.values.content import are_files
from agreement.ingest.values.reasons import Unused

TITLE = "a Label Studio export"
# What can happen to an annotation after it was rejected, so that it counts again.
_AFTER_REJECTION = ("updated", "accepted", "fixed_and_accepted", "deleted_review")


def recognises(document: Document) -> bool:
    return any(map(_is_last_page, document.sample)) or any(
        _is_task(task) for record in document.sample for task in _page(record) or [record]
    )


def _is_last_page(record: Record) -> bool:
    """A script that saves pages until one is empty saves that one too."""
    return _page(record) == [] and ("total" in record or "count" in record)


def _is_task(task: object) -> bool:
    if not (isinstance(task, dict) and isinstance(task.get("data"), dict)):
        return False
    return "annotations" in task or "completions" in task


def _page(record: Record) -> list[Any] | None:
    """The tasks, if this is a page of them."""
    if "data" in record:
        return None
    return next((record[key] for key in ("tasks", "results") if isinstance(record.get(key), list)), None)


def _tasks(documents: Sequence[Document], export: Export) -> Iterator[Record]:
    for document in documents:
        listed = 0
        for record in export.walk([document]):
            if "data" in record or (page := _page(record)) is None:
                yield record
                continue
            for task in page:
                export.row = listed = listed + 1
                yield task


def read(documents: Sequence[Document], export: Export) -> None:
    edited, export.gold_is_an_answer = 0, True
    for task in _tasks(documents, export):
        item = as_text(task.get("id", export.row))
        export.describe(item, {**task["data"], **(task.get("meta") or {})})
        annotations = task.get("annotations") or task.get("completions") or ()
        if not annotations:
            export.skip("not_annotated")
        for annotation in annotations:
            if is_ours(annotation):
                export.skip("decision_sent_back")
                continue
            user, editor = annotation.get("completed_by"), annotation.get("updated_by")
            author_id, author = _person(user)
            left_out = _left_out(annotation)
            if editor != user and not left_out:
                edited += _person(editor)[0] not in ("", author_id)
            results = annotation.get("result") or ()
            answers = answers_of(results)
            _note_controls(results, item, answers, export)
            export.add(
                item,
                author,
                answers,
                left_out=left_out,
                time=annotation.get("updated_at") or annotation.get("created_at"),
                seconds=annotation.get("lead_time"),
                gold=answers if annotation.get("ground_truth") and not left_out else None,
            )
        for draft in _records(task.get("drafts"), "draft", export):
            export.add(item, _person(draft.get("user"))[1], _answers(draft), left_out="draft")
        for prediction in _records(task.get("predictions"), "model_prediction", export):
            version = as_text(prediction.get("model_version"))
            export.add(
                item,
                f"model {version}" if version[:1].isdigit() else version or "model",
                _answers(prediction),
                left_out=PREDICTION,
            )
    if export.has_pages:
        _describe_images(documents, export)
    _warn_of_missing_pages(documents, export)
    if edited:
        export.remarks.warnings.append(
            f"{count(edited, 'annotation')} last saved by someone other than the author. "
            "Answers corrected in review overstate agreement."
        )


def _note_controls(results: Sequence[Record], item: str, answers: dict[str, Answer], export: Export) -> None:
    """What an import of final labels needs: each question's tags, and the size of what was marked."""
    if not export.controls.keys() >= answers.keys():
        for result in results:
            tags = as_text(result.get("type")), as_text(result.get("to_name"))
            export.controls.setdefault(as_text(result.get("from_name")), tags)
        export.controls |= {name: ("", "") for name in answers if name not in export.controls}
    if not results:
        return
    if sizes := sizes_in(results[0]):
        export.describe(item, sizes)
    for result in results if "item_index" in results[0] else ():
        export.describe(page_id(item, as_text(result.get("item_index"))), sizes_in(result))


def _answers(annotation: Record) -> dict[str, Answer]:
    return answers_of(annotation.get("result") or ())


def _left_out(annotation: Record) -> str:
    if annotation.get("was_cancelled") or annotation.get("skipped"):
        return "skipped"
    return "rejected" if is_rejected(annotation) else ""


def is_rejected(annotation: Record) -> bool:
    """Whether the last word on an annotation is a reviewer's rejection."""
    action = annotation.get("last_action")
    if action == "rejected" or annotation.get("accepted_state") == "rejected":
        return True
    if "reviews" not in annotation or action in _AFTER_REJECTION:
        return False
    listed = embedded(annotation["reviews"])
    reviews = [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []
    reviews.sort(key=lambda review: as_text(review.get("created_at")))
    return bool(reviews) and reviews[-1].get("accepted") is False


def _records(members: list[object] | None, reason: Unused, export: Export) -> list[Record]:
    """Some versions list drafts and predictions by id alone. Those, and empty predictions, get only a ledger line."""
    records = []
    for member in members or ():
        if isinstance(member, dict) and (member.get("result") or reason == "draft"):
            records.append(member)
        else:
            export.skip(reason)
    return records


def _describe_images(documents: Sequence[Document], export: Export) -> None:
    """An `item_index` counts into a list in the task's data."""
    for task in _tasks(documents, export):
        lists = {name: value for name, value in task["data"].items() if isinstance(value, list)}
        files = {name: value for name, value in lists.items() if are_files(value)} or lists
        if len(lengths := set(map(len, files.values()))) == 1:
            images = {str(at): {name: value[at] for name, value in files.items()} for at in range(lengths.pop())}
            export.describe_pages(task.get("id", export.row), images)


def _warn_of_missing_pages(documents: Sequence[Document], export: Export) -> None:
    pages = [record for document in documents for record in document.sample if _page(record) is not None]
    totals = [total for page in pages if type(total := page.get("total", page.get("count"))) is int]
    if totals and (loaded := sum(1 for one in documents for _ in _listed_tasks(one))) < max(totals):
        export.remarks.warnings.append(
            f"These pages hold {loaded:,} of the project's {max(totals):,} tasks. Load the other pages with them."
        )


def _listed_tasks(document: Document) -> Iterator[Record]:
    return (task for _, record in document.rows() for task in _page(record) or ())


def _person(user: object) -> tuple[str, str]:
    """A user's id and name. An export gives either the id alone or the whole record."""
    if isinstance(user, dict):
        return as_text(user.get("id")), as_text(user.get("email") or user.get("id"))
    return (name := as_text(user)), name
