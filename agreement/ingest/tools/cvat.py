"""CVAT's annotations.xml. Each annotator's work is a file, which names them only if it is an assigned job's."""

import re
from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from agreement.core.items import IMAGE_SIZE
from agreement.core.phrases import quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.authors import names_can_stand
from agreement.ingest.tools.cvat_frames import Mark, dump_of, named_frames, named_images, names_taken_for_one
from agreement.ingest.values.answers import Answer, Record, Regions, label_set
from agreement.ingest.values.regions import box_between, ellipse, mask, polygon, shape, with_values

TITLE = "a CVAT export"


def recognises(document: Document) -> bool:
    return document.xml is not None and document.xml.tag == "annotations"


def read(documents: Sequence[Document], export: Export) -> None:
    dumps, assignees = [], {}
    for document in documents:
        export.part, root = export.part_of[document], document.xml
        assert root is not None
        dumps.append(dump_of(root))
        # A task's or project's assignee may only manage its jobs.
        assignees[export.part] = root.findtext("meta/job/assignee/username", "").strip()
    named = zip(assignees, named_images(dumps), named_frames(dumps), strict=True)
    items = {part: [*images, *frames] for part, images, frames in named}
    if not names_can_stand({(part, assignees[part]): {name for name, _ in items[part]} for part in items}, export):
        assignees = dict.fromkeys(assignees, "")
    _name_the_only_unassigned(assignees, export)
    shapes, sizes = 0, {name: size for dump in dumps for name, size in dump.sizes.items()}
    for export.part, own in items.items():
        if not own:
            export.pass_over([export.document], "no_ratings_found")
        for export.row, (name, marks) in enumerate(own, 1):
            answers = _answers(marks)
            export.describe(name, {IMAGE_SIZE: sizes.get(name, "")})
            shapes += sum(mark.tag not in ("tag", "box") for mark, _ in marks)
            export.add(name, assignees[export.part], answers)
    if shapes:
        export.warnings_on["boxes"].append(f"Not in this figure: other shapes ({shapes:,}). They are under “shapes”.")
    if sources := names_taken_for_one(dumps):
        export.remarks.warnings.append(
            f"The files name different videos, {quoted(sources)}, and their frames were matched by number. "
            "If they are not copies of one video, load each video's files alone."
        )


def _name_the_only_unassigned(assignees: dict[int, str], export: Export) -> None:
    """With no other path to be told from, it would be called `annotations`, as every export's file is."""
    unassigned = [part for part, name in assignees.items() if not name]
    if len(unassigned) == 1 < len(assignees):
        *folders, file = export.documents[unassigned[0]].path
        if folders and file == "annotations":
            assignees[unassigned[0]] = folders[-1]


def _answers(marks: list[Mark]) -> dict[str, Answer]:
    chosen: dict[str, list[str | None]] = defaultdict(list)
    regions: dict[str, Regions] = defaultdict(Regions)
    for mark, label in marks:
        own = [(attribute.attrib["name"], attribute.text) for attribute in mark.iter("attribute")]
        if mark.tag == "tag":
            for question, value in [("tag", label), *own]:
                chosen[question].append(value)
            continue
        attributes = [*own, ("occluded", mark.get("occluded") == "1" or None)]
        regions["boxes" if mark.tag == "box" else "shapes"].append(with_values(_region(mark, label), attributes))
    return {**{question: label_set(labels) for question, labels in chosen.items()}, **regions}


def _region(mark: Element, label: str | None) -> Record:
    if mark.tag == "box":
        return box_between(label, *map(mark.get, ("xtl", "ytl", "xbr", "ybr", "rotation")))
    if mark.tag == "polygon":
        return polygon(label, re.split("[;,]", mark.get("points", "").strip("; ")))
    if mark.tag == "ellipse":
        return ellipse(label, (mark.get("cx"), mark.get("cy")), (mark.get("rx"), mark.get("ry")), mark.get("rotation"))
    if mark.tag != "mask":
        return shape(label)
    corner, frame = (mark.get("left"), mark.get("top")), (mark.get("width"), mark.get("height"))
    return mask(label, mark.get("rle", "").split(","), frame, corner)
