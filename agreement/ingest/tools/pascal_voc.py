"""Pascal VOC's XML, as its development kit, labelImg and CVAT write it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from agreement.core.errors import InputError
from agreement.core.phrases import count, quoted
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.image_files import image_owners
from agreement.ingest.values.answers import Answer, Record, Regions, box, is_true, shape, with_attributes

TITLE = "Pascal VOC files"
# CVAT writes these among the attributes, and nobody chose them.
_NO_ATTRIBUTES = ("rotation", "track_id", "keyframe")


def recognises(document: Document) -> bool:
    root = document.xml
    return root is not None and root.tag == "annotation" and any(one.tag in ("filename", "object") for one in root)


def read(documents: Sequence[Document], export: Export) -> None:
    roots = {export.part_of[one]: one.xml for one in documents if one.xml is not None}
    images: dict[str, str] = {}
    sizes = defaultdict(set)
    for part, (annotator, name) in image_owners(roots, export).items():
        export.part, export.row, root = part, 1, roots[part]
        image = images.setdefault(name, _image_name(name, root))
        export.describe(image, {"image": image})
        export.add(image, annotator, _answers(root))
        size = (_side(root, "width"), _side(root, "height"))
        if all(size):
            sizes[image].add(size)
    if resized := [image for image, own in sizes.items() if len(own) > 1]:
        export.remarks.warnings.append(
            f"The annotators' files give different sizes for {count(len(resized), 'image')}, {quoted(resized, 3)}, so "
            "their boxes may not match. Give everyone the same images."
        )


def _image_name(name: str, root: Element) -> str:
    """The XML file's own name decides, since the name inside it goes stale when images are renamed."""
    _, point, ending = root.findtext("filename", "").strip().rpartition(".")
    return f"{name}.{ending}" if point and ending.isalpha() else name


def _side(root: Element, side: str) -> str:
    return root.findtext(f"size/{side}", "").strip().partition(".")[0].lstrip("0")


def _answers(root: Element) -> dict[str, Answer]:
    objects = root.findall("object")
    answers = {"boxes": Regions(_region(one, number) for number, one in enumerate(objects, 1))}
    # A person's head and hands lie within the person, and are no objects.
    if parts := [shape(part.findtext("name")) for one in objects for part in one.findall("part")]:
        answers["parts"] = Regions(parts)
    if outlines := [one for one in objects if one.find("bndbox") is not None and one.find("polygon") is not None]:
        answers["segmentation"] = Regions(shape(one.findtext("name")) for one in outlines)
    return with_attributes(answers, (pair for one in objects for pair in _attributes(one)))


def _region(element: Element, number: int) -> Record:
    label, corners = element.findtext("name", "").strip(), element.find("bndbox")
    if corners is None:
        return shape(label)
    try:
        left, top, right, bottom = (float(corners.findtext(name, "")) for name in ("xmin", "ymin", "xmax", "ymax"))
    except ValueError as error:
        raise InputError(f"Object {number} needs a number in each of xmin, ymin, xmax and ymax. Correct it.") from error
    return box(label, left, top, right - left, bottom - top, _named_attributes(element).get("rotation"))


def _named_attributes(element: Element) -> dict[str, str]:
    return {one.findtext("name", ""): one.findtext("value", "") for one in element.findall("attributes/attribute")}


def _attributes(element: Element) -> Iterator[tuple[str, str]]:
    yield from ((flag, "true") for flag in ("difficult", "truncated", "occluded") if is_true(element.findtext(flag)))
    if (pose := element.findtext("pose", "").strip()).lower() != "unspecified":
        yield "pose", pose
    yield from (("actions", action.tag) for action in element.findall("actions/*") if is_true(action.text))
    yield from (pair for pair in _named_attributes(element).items() if pair[0] not in _NO_ATTRIBUTES)
