"""Pascal VOC's XML, as its development kit, labelImg and CVAT write it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from agreement.core.items import IMAGE_SIZE
from agreement.core.phrases import count, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.image_files import image_name, image_owners
from agreement.ingest.values.answers import Answer, Regions, is_true, label_set
from agreement.ingest.values.regions import box_between, polygon, shape, with_values

TITLE = "Pascal VOC files"
# CVAT writes these among the attributes, and nobody chose them.
_NO_ATTRIBUTES = ("rotation", "track_id", "keyframe")
_COORDINATE = re.compile("[xy][0-9]*")


def recognises(document: Document) -> bool:
    root = document.xml
    return root is not None and root.tag == "annotation" and any(one.tag in ("filename", "object") for one in root)


def read(documents: Sequence[Document], export: Export) -> None:
    roots = {export.part_of[one]: one.xml for one in documents if one.xml is not None}
    images: dict[str, str] = {}
    sizes = defaultdict(set)
    for part, (annotator, name) in image_owners(roots, export).items():
        export.part, export.row, root = part, 1, roots[part]
        image = images.setdefault(name, image_name(name, root.findtext("filename", "")))
        size = (_side(root, "width"), _side(root, "height"))
        export.describe(image, {"image": image, IMAGE_SIZE: "x".join(size) if all(size) else ""})
        export.add(image, annotator, _answers(root))
        if all(size):
            sizes[image].add(size)
    if resized := [image for image, own in sizes.items() if len(own) > 1]:
        export.remarks.warnings.append(
            f"The annotators' files give different sizes for {count(len(resized), 'image')}, {quoted(resized, 3)}, so "
            "their boxes may not match. Give everyone the same images."
        )


def _side(root: Element, side: str) -> str:
    return root.findtext(f"size/{side}", "").strip().partition(".")[0].lstrip("0")


def _answers(root: Element) -> dict[str, Answer]:
    # The LabelMe web tool keeps what was deleted.
    objects = [one for one in root.findall("object") if not is_true(one.findtext("deleted"))]
    answers: dict[str, Regions] = {"boxes": Regions(), "segmentation": Regions(), "parts": Regions()}
    for one in objects:
        label, corners, outline = one.findtext("name", "").strip(), one.find("bndbox"), one.find("polygon")
        marks = {}
        if corners is not None:
            sides = (corners.findtext(name) for name in ("xmin", "ymin", "xmax", "ymax"))
            marks["boxes"] = box_between(label, *[*sides, _named_attributes(one).get("rotation")])
        if outline is not None:
            marks["segmentation"] = polygon(
                label, [(side.text or "").strip() for side in outline.iter() if _COORDINATE.fullmatch(side.tag)]
            )
        for place, (question, mark) in enumerate((marks or {"boxes": shape(label)}).items()):
            answers[question].append(mark if place else with_values(mark, _attributes(one)))
        # A person's head and hands lie within the person, and are no objects.
        answers["parts"] += (shape(part.findtext("name")) for part in one.findall("part"))
    return {question: marks for question, marks in answers.items() if marks or question == "boxes"}


def _named_attributes(element: Element) -> dict[str, str]:
    return {one.findtext("name", ""): one.findtext("value", "") for one in element.findall("attributes/attribute")}


def _attributes(element: Element) -> Iterator[tuple[str, object]]:
    yield from ((flag, True) for flag in ("difficult", "truncated", "occluded") if is_true(element.findtext(flag)))
    if (pose := element.findtext("pose", "").strip()).lower() != "unspecified":
        yield "pose", pose
    yield "actions", label_set(action.tag for action in element.findall("actions/*") if is_true(action.text))
    yield from (pair for pair in _named_attributes(element).items() if pair[0] not in _NO_ATTRIBUTES)
