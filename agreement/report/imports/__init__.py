"""Final labels in the formats that annotation tools import. A new one is a writer and an entry in `FORMATS`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from agreement.core.errors import InputError
from agreement.core.phrases import listing
from agreement.core.study import Study
from agreement.ingest.clean.merging import Merged
from agreement.report.imports import images, label_studio, recordings, texts
from agreement.report.imports.final import Final, final_of

FormatName = Literal[
    "label-studio", "coco", "labelme", "voc", "yolo", "textgrid", "doccano", "prodigy", "brat", "argilla"
]


@dataclass(frozen=True)
class Format:
    title: str
    ending: str
    scales: Collection[str]
    write: Callable[[Final], bytes]
    # Words in the titles of the exports whose tools import it.
    sources: tuple[str, ...]


FORMATS: dict[FormatName, Format] = {
    "label-studio": Format("Label Studio", "json", label_studio.VALUES, label_studio.tasks, ("Label Studio",)),
    "coco": Format("COCO, also for CVAT", "json", images.COCO, images.coco, ("COCO", "CVAT", "Labelbox")),
    "labelme": Format("LabelMe", "zip", images.LABELME, images.labelme, ("LabelMe",)),
    "voc": Format("Pascal VOC", "zip", ("boxes",), images.voc, ("Pascal VOC",)),
    "yolo": Format("YOLO", "zip", ("boxes",), images.yolo, ("YOLO",)),
    "textgrid": Format("TextGrid, for Praat and ELAN", "zip", ("segments",), recordings.textgrids, ("Praat", "ELAN")),
    "doccano": Format("doccano", "jsonl", texts.DOCCANO, texts.doccano, ("doccano",)),
    "prodigy": Format("Prodigy", "jsonl", texts.PRODIGY, texts.prodigy, ("Prodigy",)),
    "brat": Format("brat, also for INCEpTION", "zip", ("spans",), texts.brat, ("brat", "WebAnno")),
    "argilla": Format("Argilla", "json", texts.ARGILLA, texts.argilla, ("Argilla",)),
}


def formats_for(study: Study, merged: Merged) -> list[FormatName]:
    """Those that can hold its answers, first the one for the tool that they came from."""
    if study.item_details.clusters is not None:
        return []
    read_as = " ".join(merged.export.formats.values())
    fitting = [name for name, one in FORMATS.items() if study.scale in one.scales]
    return sorted(fitting, key=lambda name: not any(source in read_as for source in FORMATS[name].sources))


def importable(name: FormatName, labels: pd.DataFrame, study: Study, merged: Merged) -> tuple[bytes, list[str]]:
    """The file, and a sentence for whatever the format could not hold."""
    if not (fitting := formats_for(study, merged)):
        raise InputError("The final labels of regions cannot be imported by themselves. Write them as a table.")
    if name not in fitting:
        raise InputError(
            f"{FORMATS[name].title} cannot hold {study.kind.described()}. Use {listing(fitting, 9, 'or')}."
        )
    final = final_of(labels, study, merged)
    return FORMATS[name].write(final), final.cautions
