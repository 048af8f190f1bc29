"""CVAT's annotations.xml. It records no authors, so each annotator's work is a file."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from agreement.readers.answers import Answer, Record, Regions, box, label_set, shape
from agreement.readers.document import Document
from agreement.readers.export import Export

TITLE = "a CVAT export"


def recognises(document: Document) -> bool:
    return document.xml is not None and document.xml.tag == "annotations"


def read(documents: Sequence[Document], export: Export) -> None:
    for document in documents:
        export.part, root = export.part_of[document], document.xml
        assert root is not None
        # The frame number depends on the task, so only the name identifies an image.
        frames = {image.attrib["name"]: [(mark, mark.get("label")) for mark in image] for image in root.iter("image")}
        for track in root.iter("track"):
            for mark in track:
                if mark.get("outside") != "1" and "frame" in mark.attrib:
                    frames.setdefault(f"frame {mark.attrib['frame']}", []).append((mark, track.get("label")))
        for export.row, (name, marks) in enumerate(frames.items(), 1):
            export.add(name, "", _answers(marks))


def _answers(marks: list[tuple[Element, str | None]]) -> dict[str, Answer]:
    chosen: dict[str, list[str | None]] = defaultdict(list)
    regions: dict[str, Regions] = defaultdict(Regions)
    for mark, label in marks:
        if mark.tag != "tag":
            regions["boxes" if mark.tag == "box" else "shapes"].append(_region(mark, label))
            continue
        chosen["tag"].append(label)
        for attribute in mark.iter("attribute"):
            chosen[attribute.attrib["name"]].append(attribute.text)
    return {question: label_set(labels) for question, labels in chosen.items()} | regions


def _region(mark: Element, label: str | None) -> Record:
    if mark.tag != "box":
        return shape(label)
    left, top, right, bottom = (float(mark.attrib[corner]) for corner in ("xtl", "ytl", "xbr", "ybr"))
    return box(label, left, top, right - left, bottom - top, mark.get("rotation"))
