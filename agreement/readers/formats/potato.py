"""Potato: a folder per annotator, its merged table, or version 2's user state."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agreement.phrases import quoted
from agreement.readers.answers import Answer, FreeText, Record, Regions, as_text, label_set, span
from agreement.readers.document import Document
from agreement.readers.export import Export

TITLE = "a Potato export"
_STATE = "instance_id_to_label_to_value"
_TIME_SPENT = re.compile(r"(\d+)d (\d+)h (\d+)m (\d+)s")


@dataclass
class _Entry:
    item: str
    user: str
    # Question, then option or row of a grid, then value.
    labels: dict[str, Record]
    text: str = ""
    seconds: str = ""
    spans: Regions = field(default_factory=Regions)


def recognises(document: Document) -> bool:
    merged = document.has("user", "instance_id") and any(":::" in name for name in document.fields)
    return merged or document.has("label_annotations") or document.has(_STATE)


def read(documents: Sequence[Document], export: Export) -> None:
    # The merged table repeats the folders beside it.
    per_user = [document for document in documents if document.records is not None]
    export.pass_over((one for one in documents if per_user and one not in per_user), "merged_answers")
    documents = per_user or documents
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entry in _entries(documents, export):
        for question, cells in entry.labels.items():
            for key, value in cells.items():
                values[question][key].add(as_text(value).lower())
    # An option always has the same value, so the key is the label. Where values vary, they are the answers.
    by_value = {question for question in values if any(len(seen) > 1 for seen in values[question].values())}
    grids = sorted(question for question in by_value if len(values[question]) > 1)
    if grids and export.options.pool_grids:
        export.remarks.notes.append(f"Each row of the rating grids {quoted(grids)} is an item of its own.")

    for entry in _entries(documents, export):
        if entry.item.endswith(".html"):
            export.skip("survey_page")
            continue
        export.describe(
            entry.item, {"text": html.unescape(re.sub("<[^>]*>", "", re.sub("<br */?>", "\n", entry.text)))}
        )
        answers: dict[str | tuple[str, str], Answer] = {"spans": entry.spans} if entry.spans else {}
        for question, cells in entry.labels.items():
            if question in grids:
                answers |= {(question, key): as_text(value) for key, value in cells.items()}
            elif "text_box" in cells:
                answers[question] = FreeText(cells["text_box"])
            else:
                answers[question] = label_set(cells.values() if question in by_value else cells)
        export.add(entry.item, entry.user, answers, seconds=entry.seconds)


def _entries(documents: Sequence[Document], export: Export) -> Iterator[_Entry]:
    for record in export.walk(documents, "user", "instance_id", "displayed_text"):
        text = as_text(record.get("displayed_text"))
        if _STATE in record:
            for item, pairs in record[_STATE].items():
                triples = (
                    _triples({schema: held.get("labels", held) for schema, held in pairs.items()})
                    if isinstance(pairs, dict)
                    else [(label["schema"], label["name"], value) for label, value in pairs]
                )
                yield _Entry(item, as_text(record.get("user_id")), _nested(triples))
        elif "label_annotations" in record:
            labels = record["label_annotations"] or {}
            spent = _TIME_SPENT.search(as_text((record.get("behavioral_data") or {}).get("time_string")))
            seconds = (
                sum(int(part) * unit for part, unit in zip(spent.groups(), (86400, 3600, 60, 1), strict=True))
                if spent
                else ""
            )
            marks = record.get("span_annotations") or ()
            yield _Entry(
                as_text(record.get("id", record.get("instance_id"))),
                as_text(record.get("user_id")),
                _nested(_triples(labels)),
                text,
                as_text(seconds),
                Regions(span(mark.get("annotation"), mark["start"], mark["end"]) for mark in marks),
            )
        else:
            cells = [(*name.split(":::", 1), value) for name, value in record.items() if ":::" in name]
            yield _Entry(as_text(record["instance_id"]), record["user"], _nested(cells), text)


def _triples(labels: dict[str, Record]) -> list[tuple[str, str, str]]:
    return [(question, key, value) for question in labels for key, value in labels[question].items()]


def _nested(triples: Sequence[tuple[str, ...]]) -> dict[str, Record]:
    labels: dict[str, Record] = defaultdict(dict)
    for question, key, value in triples:
        if as_text(value).lower() not in ("", "false"):
            labels[question][key] = value
    return labels
