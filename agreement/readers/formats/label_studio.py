"""Label Studio's full JSON: tasks, each with its annotations, drafts and predictions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from agreement.phrases import count
from agreement.readers.answers import Answer, FreeText, Record, Regions, as_text, box, label_set, shape, span
from agreement.readers.document import Document
from agreement.readers.export import PREDICTION, Export

TITLE = "a Label Studio export"
_REGION_KEYS = frozenset({"start", "x", "points", "rle", "sequence", "ranges"})


def recognises(document: Document) -> bool:
    return any(
        isinstance(task.get("data"), dict) and ("annotations" in task or "completions" in task)
        for task in document.sample
    )


def read(documents: Sequence[Document], export: Export) -> None:
    edited, export.gold_is_an_answer = 0, True
    for task in export.walk(documents):
        item = task.get("id", export.row)
        export.describe(item, {**task["data"], **(task.get("meta") or {})})
        annotations = task.get("annotations") or task.get("completions") or ()
        if not annotations:
            export.skip("not_annotated")
        for annotation in annotations:
            author_id, author = _person(annotation.get("completed_by"))
            skipped = bool(annotation.get("was_cancelled") or annotation.get("skipped"))
            edited += not skipped and _person(annotation.get("updated_by"))[0] not in ("", author_id)
            answers = _answers(annotation)
            export.add(
                item,
                author,
                answers,
                left_out="skipped" if skipped else "",
                time=annotation.get("updated_at") or annotation.get("created_at"),
                seconds=annotation.get("lead_time"),
                gold=answers if annotation.get("ground_truth") and not skipped else None,
            )
        # Some versions list drafts and predictions by id alone.
        for draft in _records(task.get("drafts")):
            export.add(item, _person(draft.get("user"))[1], _answers(draft), left_out="draft")
        for prediction in _records(task.get("predictions")):
            version = as_text(prediction.get("model_version"))
            export.add(
                item,
                f"model {version}" if version[:1].isdigit() else version or "model",
                _answers(prediction),
                left_out=PREDICTION,
            )
    if edited:
        export.remarks.warnings.append(
            f"{count(edited, 'annotation')} last saved by someone other than the author. "
            "Answers corrected in review overstate agreement."
        )


def _records(members: list[object] | None) -> Iterator[Record]:
    return (member for member in members or () if isinstance(member, dict))


def _answers(annotation: Record) -> dict[str, Answer]:
    values = defaultdict(list)
    for result in annotation.get("result") or ():
        if "from_name" in result:  # a relation between two regions has none
            value = result.get("value") or {}
            if "original_width" in result:
                value = value | {name: result[name] for name in ("original_width", "original_height") if name in result}
            values[result["from_name"]].append(value)
    return {question: answer_of(own) for question, own in values.items()}


def answer_of(values: Sequence[Record]) -> Answer:
    """One question's answer, from the `value` of each of its results."""
    if len(values) == 1 and len(values[0]) == 1 and type(choices := values[0].get("choices")) is list:
        return label_set(choices)
    # A choice made about one region of an item carries that region's position.
    if any(not _REGION_KEYS.isdisjoint(value) for value in values):
        return Regions(map(_region, values))
    chosen: list[object] = []
    for value in values:
        if known := next(
            (key for key in ("choices", "taxonomy", "rating", "number", "selected") if key in value), None
        ):
            chosen += value[known] if isinstance(value[known], list) else [value[known]]
        elif value:
            return FreeText(as_text(value.get("text", value)))
    return label_set(chosen)


def _region(value: Record) -> Record:
    named: Iterable[object] = next((value[key] for key in value if key.endswith(("labels", "choices", "taxonomy"))), ())
    label = label_set(named)
    if "start" in value:
        return span(label, value["start"], value.get("end"), value.get("text"))
    if "height" not in value:
        return shape(label)
    across, down = (value.get(side, 100) / 100 for side in ("original_width", "original_height"))
    return box(
        label,
        value["x"] * across,
        value["y"] * down,
        value["width"] * across,
        value["height"] * down,
        value.get("rotation"),
    )


def _person(user: object) -> tuple[str, str]:
    """A user's id and name. An export gives either the id alone or the whole record."""
    if isinstance(user, dict):
        return as_text(user.get("id")), as_text(user.get("email") or user.get("id"))
    return (name := as_text(user)), name
