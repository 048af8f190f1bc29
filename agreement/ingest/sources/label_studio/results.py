"""A decision as the results of a Label Studio annotation."""

from datetime import datetime

from agreement.core.items import page_of
from agreement.core.kind import NOTHING
from agreement.core.phrases import quote
from agreement.ingest.sources.label_studio.config import Config, Control
from agreement.ingest.sources.label_studio.signature import is_ours
from agreement.ingest.sources.live import Ruling
from agreement.ingest.values.answers import PATH_SEPARATOR, SET_SEPARATOR, Record
from agreement.ingest.values.labels import respelled
from agreement.ingest.values.scores import is_score, rough_score


class UnwritableError(Exception):
    """Its message completes the sentence “The task is left as it is: …”."""


def results_for(ruling: Ruling, task: Record, config: Config) -> list[Record]:
    if (control := config.controls.get(ruling.question)) is None:
        raise UnwritableError(f"the labelling configuration has no question {quote(ruling.question)}")
    if control.is_per_region:
        raise UnwritableError(f"a decision on {quote(control.name)} is about a region, and cannot be written alone")
    if ruling.author is not None:
        return _copied(ruling, task, config)
    if ruling.label == NOTHING:
        return []
    page = page_of(ruling.item)
    result = {
        "id": f"agreement-{control.name}{page and f'-{page}'}",
        "from_name": control.name,
        "to_name": control.target,
        "type": control.tag,
        "value": _value(ruling.label, control),
    }
    return [result | {"item_index": int(page or 0)} if control.is_per_image else result]


def _value(label: str, control: Control) -> Record:
    is_one_label = control.scale == "nominal" or label in control.options
    labels = [label] if is_one_label else label.split(SET_SEPARATOR)
    if control.options:
        labels = respelled(labels, control.options)
        if strangers := [one for one in labels if one not in control.options]:
            raise UnwritableError(f"{quote(strangers[0])} is not among the options of {quote(control.name)}")
    if control.tag in ("choices", "taxonomy"):
        return {control.tag: [one.split(PATH_SEPARATOR) for one in labels] if control.is_nested else labels}
    if control.tag == "pairwise":
        return {"selected": labels[0]}
    if control.tag in ("rating", "number") and is_score(label):
        score = rough_score(label)
        return {control.tag: int(score) if score.is_integer() else score}
    raise UnwritableError(f"an answer to {quote(control.name)} cannot be written")


def _copied(ruling: Ruling, task: Record, config: Config) -> list[Record]:
    """Marks are taken from the chosen answer as they were drawn, so that no offset or corner is converted twice."""
    own = [one for one in task["annotations"] if one.get("completed_by", {}).get("email") == ruling.author]
    if not (own := [one for one in own if not is_ours(one)]):
        raise UnwritableError("the answer that was chosen is no longer there")
    # Someone may have answered twice.
    chosen = min(own, key=lambda one: abs(_seconds(one) - ruling.time))
    page = page_of(ruling.item)
    results = [one for one in chosen.get("result") or () if not page or str(one.get("item_index")) == page]
    regions = {one.get("id") for one in results if one.get("from_name") == ruling.question} - {None}
    # A shape and its label may be two results. What was said about the region has not been decided.
    parts = {name for name, control in config.controls.items() if not control.is_per_region}
    return [
        one
        for one in results
        if one.get("from_name") == ruling.question or (one.get("id") in regions and one.get("from_name") in parts)
    ]


def _seconds(annotation: Record) -> float:
    saved = annotation.get("updated_at") or annotation.get("created_at")
    return datetime.fromisoformat(saved).timestamp() if saved else 0.0
