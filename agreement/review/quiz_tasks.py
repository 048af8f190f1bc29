"""A quiz as tasks for Label Studio, and the answers in that project's export."""

import json
import re
from collections.abc import Sequence
from xml.etree import ElementTree

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import count, quoted
from agreement.core.study import Study
from agreement.ingest.options import ReadOptions
from agreement.ingest.parsers.files import Files
from agreement.ingest.reading import Reading
from agreement.ingest.sources.live import QUIZ_FIELD
from agreement.ingest.values.answers import SET_SEPARATOR, label_set
from agreement.ingest.values.labels import respelled
from agreement.review.decisions import Decision
from agreement.review.guideline import Example
from agreement.review.item_codes import item_codes, items_coded
from agreement.review.returned_sheets import Returned

_QUESTION = "label"
_CODE = re.compile("k([0-9a-f]{16})")
_MEDIA = {"Image": r"jpe?g|png|gif|webp|bmp", "Audio": r"wav|mp3|ogg|flac|m4a"}


def tasks_json(study: Study, items: Sequence[Example]) -> str:
    """They hold the content and a code, and no label."""
    codes = item_codes([one.item for one in items], study.name)
    data = [
        {"content": one.content or one.item, QUIZ_FIELD: f"k{code}"} for one, code in zip(items, codes, strict=True)
    ]
    return json.dumps([{"data": one} for one in data], indent=1, ensure_ascii=False) + "\n"


def labelling_config(study: Study, items: Sequence[Example]) -> str:
    view, kind = ElementTree.Element("View"), study.kind
    ElementTree.SubElement(view, _shown_as(items), name="content", value="$content")
    choice = "multiple" if kind.has_parts else "single"
    choices = ElementTree.SubElement(view, "Choices", name=_QUESTION, toName="content", choice=choice, required="true")
    for label in filter(None, [*kind.class_labels, kind.absent]):
        ElementTree.SubElement(choices, "Choice", value=label)
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


def _shown_as(items: Sequence[Example]) -> str:
    for tag, endings in _MEDIA.items():
        if all(re.fullmatch(rf"(?i)\S+\.(?:{endings})(?:\?\S*)?", one.content or one.item) for one in items):
            return tag
    return "Text"


def is_a_tools_export(files: Files) -> bool:
    return any(document.has(QUIZ_FIELD) or document.has("data", "annotations") for document in files.documents)


def read_export(files: Files, study: Study) -> Returned:
    reading = Reading(files, ReadOptions(question=_QUESTION))
    questions, fields = reading.merged.by_question, pd.concat([reading.merged.texts, reading.merged.fields], axis=1)
    if QUIZ_FIELD in questions:  # a CSV does not tell a task's data from its answers
        fields = questions[QUIZ_FIELD].set_index("item")["answer"].to_frame(QUIZ_FIELD)
    if QUIZ_FIELD not in fields or _QUESTION not in questions:
        raise InputError(f"{files.name}: It is no export of a quiz, whose tasks have the field {QUIZ_FIELD}.")
    counted = reading.counted(_QUESTION)
    codes = {task: match[1] for task, cell in fields[QUIZ_FIELD].items() if (match := _CODE.fullmatch(cell))}
    items = items_coded(list(codes.values()), study.items, study.name)
    answers, strangers = [], []
    for task, person, answer in counted.answers[["item", "annotator", "answer"]].to_numpy().tolist():
        label = _known(answer, study)
        if (item := items.get(codes.get(task, ""))) and label:
            answers.append(Decision(item=item, label=label, decided_by=person))
        else:
            strangers.append(answer)
    notes = [
        f"Left out: {count(len(rows), 'answer')} ({why.replace('_', ' ')})." for why, rows in counted.left_out.items()
    ]
    if strangers:
        notes.append(
            f"Passed over: {count(len(strangers), 'answer')} with an item or a label that this question lacks, "
            f"such as {quoted(strangers[:1])}."
        )
    return Returned(answers, notes)


def _known(answer: str, study: Study) -> str | None:
    kind, renames = study.kind, study.provenance.renames
    labels = list(filter(None, [*kind.class_labels, kind.absent]))
    members = answer.split(SET_SEPARATOR) if kind.has_parts else [answer]
    members = respelled((one if one in labels else renames.get(one, one) for one in members), labels)
    if not set(members) <= set(labels):
        return None
    return (label_set(one for one in members if one != kind.absent) or kind.absent) if kind.has_parts else members[0]
