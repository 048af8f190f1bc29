"""SageMaker Ground Truth: worker responses, a file per item, and consolidation requests."""

from collections.abc import Sequence

from agreement.core.errors import InputError
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.crowd_forms import form_answers
from agreement.ingest.values.answers import Record, embedded

TITLE = "SageMaker Ground Truth responses"


def recognises(document: Document) -> bool:
    return _is_response(document) or _is_manifest(document) or document.has("datasetObjectId")


def _is_response(document: Document) -> bool:
    lists = (record["answers"] for record in document.sample if isinstance(record.get("answers"), list))
    return any(isinstance(answer, dict) and "workerId" in answer for answers in lists for answer in answers)


def _is_manifest(document: Document) -> bool:
    merged = document.has("source") and any(name.endswith("-metadata") for name in document.fields)
    return document.records is not None and (document.has("source-ref") or merged)


def read(documents: Sequence[Document], export: Export) -> None:
    manifests = list(filter(_is_manifest, documents))
    responses = list(filter(_is_response, documents))
    # A job's folder also holds requests and results that repeat or merge the workers' responses.
    wanted = responses or [one for one in documents if one.has("annotations") and one not in manifests]
    if not wanted:
        export.part = export.part_of[documents[0]]
        raise InputError(
            "It holds only the merged label of each item, not who said what. "
            "Zip the job's annotations/worker-response folder and load that."
        )
    if len(jobs := {one.file.rpartition("worker-response/")[0] for one in responses}) > 1:
        raise InputError(f"These are {len(jobs)} jobs, which all number their items from 0. Load one at a time.")
    export.pass_over(set(documents) - set(wanted), "merged_answers")
    lines = list(export.walk(manifests[:1] if len({len(one.records or ()) for one in manifests}) == 1 else ()))
    for record in export.walk(wanted):
        if responses:
            _add_response(record, lines, export)
            continue
        item = record["datasetObjectId"]
        export.describe(item, record.get("dataObject") or {})
        for annotation in record["annotations"]:
            form = embedded(annotation["annotationData"]["content"])
            export.add(item, annotation["workerId"], form_answers(form))


def _add_response(record: Record, lines: list[Record], export: Export) -> None:
    """The folder's number is the manifest's line, and the only link to the item."""
    *folders, item = export.document.path
    if folders and folders[-1].isdecimal():
        item = folders[-1]
        if int(item) < len(lines):
            export.describe(item, {"content": lines[int(item)].get("source") or lines[int(item)].get("source-ref")})
    for answer in record["answers"]:
        form = form_answers(embedded(answer["answerContent"]))
        export.add(
            item, answer["workerId"], form, time=answer.get("submissionTime"), seconds=answer.get("timeSpentInSeconds")
        )
