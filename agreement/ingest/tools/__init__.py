"""The tools whose exports are recognised. A new format is one module, and one entry here."""

from collections.abc import Sequence
from typing import Protocol

from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools import (
    appen,
    argilla,
    brat,
    coco,
    conll,
    cvat,
    doccano,
    elan,
    evaluation_sets,
    label_studio,
    label_studio_flat,
    labelbox,
    labelme,
    mturk,
    pascal_voc,
    potato,
    praat,
    prodigy,
    raven,
    rayyan,
    sagemaker,
    toloka,
    webanno,
    yolo,
    zooniverse,
)


class Format(Protocol):
    TITLE: str

    def recognises(self, document: Document) -> bool: ...

    def read(self, documents: Sequence[Document], export: Export) -> None: ...


FORMATS: tuple[Format, ...] = (
    label_studio,
    label_studio_flat,
    mturk,
    toloka,
    appen,
    zooniverse,
    rayyan,
    prodigy,
    potato,
    labelbox,
    sagemaker,
    argilla,
    coco,
    doccano,
    cvat,
    pascal_voc,
    yolo,
    labelme,
    elan,
    praat,
    raven,
    brat,
    conll,
    webanno,
    # It goes by shape alone, so every tool comes before it.
    evaluation_sets,
)
# These say which answers were typed. In the others, free text is told by its look.
MARK_FREE_TEXT: tuple[Format, ...] = (label_studio, labelbox, prodigy, rayyan)


def format_of(document: Document) -> Format | None:
    return next((one for one in FORMATS if one.recognises(document)), None)
