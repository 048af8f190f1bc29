"""Label Studio's CSV and JSON-MIN: a record per annotation, in which questions look like the task's data."""

from collections.abc import Sequence

import pandas as pd

from agreement.phrases import quoted
from agreement.readers.answers import Answer, FreeText, Record, as_text, embedded
from agreement.readers.content import content_columns, identity_of
from agreement.readers.document import Document
from agreement.readers.export import Export
from agreement.readers.formats.label_studio import answer_of
from agreement.readers.labels import spelling_key
from agreement.readers.tables.values import Values, varies_within

TITLE = "a Label Studio export"
_OWN = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement", "state")
_ANSWER_KEYS = frozenset({"choices", "taxonomy", "rating", "number", "selected"})


def recognises(document: Document) -> bool:
    return document.has("annotation_id", "annotator", "id") and (
        document.has("lead_time") or document.has("updated_at")
    )


def read(documents: Sequence[Document], export: Export) -> None:
    questions = _questions(documents, export)
    for record in export.walk(documents, *_OWN):
        export.describe(record["id"], {name: record[name] for name in record if name not in (*_OWN, *questions)})
        if not (as_text(record.get("annotator")) or as_text(record.get("annotation_id"))):
            export.skip("not_annotated")
            continue
        answers = {name: _answer(record[name]) for name in questions if name in record}
        time, seconds = record.get("updated_at") or record.get("created_at"), record.get("lead_time")
        export.add(record["id"], record.get("annotator"), answers, time=time, seconds=seconds)


def _questions(documents: Sequence[Document], export: Export) -> list[str]:
    """Fields shaped like results, and fields that differ between annotations of one item."""
    records = list(export.walk(documents, *_OWN))
    fields = pd.DataFrame([{name: as_text(value) for name, value in one.items()} for one in records], dtype=str)
    ids, fields = fields["id"], fields.drop(columns=list(_OWN), errors="ignore").fillna("")
    shaped = [name for name in fields.columns if any(_results(one.get(name)) for one in records[:2000])]
    plain = fields.drop(columns=shaped)
    content = content_columns(plain)
    parts = [export.part for _ in export.walk(documents)]
    ids.index = plain.index = pd.MultiIndex.from_arrays([parts, plain.index])
    # Between projects the ids mean nothing, so an item is known by what it shows.
    identity = identity_of(plain)[1] if len(documents) > 1 and content else ids
    spare = [name for name in plain.columns if name not in content and not plain[name].eq("").all()]
    varying = [name for name in spare if varies_within(identity, plain[name])]
    if not identity.duplicated().any() or not (shaped or varying):
        few = [name for name in spare if plain[name].nunique() <= max(0.5 * len(plain), 2)]
        varying = [name for name in few or spare if Values(plain[name]).could_be_labels]
    asked = [name for name in plain.columns if spelling_key(name) == spelling_key(export.options.question or "")]
    questions = [name for name in fields.columns if name in (*shaped, *varying, *asked)]
    if data := [name for name in spare if name not in questions]:
        export.remarks.notes.append(
            f"Taken to be the task's own data, as no two annotators differ on them: {quoted(data)}."
        )
    return questions


def _results(cell: object) -> list[Record]:
    value = embedded(cell)
    values = value if isinstance(value, list) else [value]
    is_result = (
        isinstance(one, dict) and (not _ANSWER_KEYS.isdisjoint(one) or any(key.endswith("labels") for key in one))
        for one in values
    )
    return values if all(is_result) else []


def _answer(cell: object) -> Answer:
    if results := _results(cell):
        return answer_of(results)
    value = embedded(cell)
    if isinstance(value, list):  # several choices results, each a bare string or a set
        return answer_of([one if isinstance(one, dict) else {"choices": one} for one in value])
    return FreeText(as_text(value)) if isinstance(value, dict) else as_text(value)
