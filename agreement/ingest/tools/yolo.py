"""YOLO's labels: a line for each box, with its class, centre, width and height as shares of the image's size."""

from collections.abc import Sequence

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.parsers.marked_text import MarkedText
from agreement.ingest.tools.image_files import image_owners
from agreement.ingest.values.answers import Aside, Record, Regions
from agreement.ingest.values.regions import box, shape

TITLE = "YOLO files"
# A box may reach a little beyond the image. Pixels are far outside this range.
_LOWEST, _HIGHEST = -0.5, 1.5
_PERCENT = 100


def recognises(document: Document) -> bool:
    return document.marked is not None and document.marked.syntax == "YOLO"


def read(documents: Sequence[Document], export: Export) -> None:
    if any(one.xml is not None or one.has("images", "annotations") for one in export.documents):
        raise InputError(
            "YOLO's boxes are shares of an image, and cannot be compared with boxes in pixels. "
            "Export everyone's work in one format."
        )
    files = {export.part_of[one]: one.marked for one in documents if one.marked}
    unnamed = [part for part, file in files.items() if file.classes is None]
    if 0 < len(unnamed) < len(files):
        export.part = unnamed[0]
        raise InputError("Other files have a list of classes, and this has none. Put a classes.txt in its folder.")
    if unnamed:
        export.remarks.warnings.append(
            "No classes.txt, obj.names or data.yaml names the classes, so they go by number. "
            "Make sure that everyone numbered them alike."
        )
    for part, (annotator, image) in image_owners(files, export).items():
        export.part, export.row = part, 1
        export.add(image, annotator, {"boxes": _marks(files[part])})


def _marks(file: MarkedText) -> Regions:
    lines = [(number, line) for number, line in file.lines() if line.strip()]
    # A sixth number is a model's confidence or a track's id, and a person's labels have neither.
    if any(len(line.split()) == 6 for _, line in lines):
        return Aside("unrecognised values", [line for _, line in lines])
    return Regions(_mark(number, line, file.classes) for number, line in lines)


def _mark(number: int, line: str, classes: dict[int, str] | None) -> Record:
    try:
        index, *shares = map(float, line.split())
    except ValueError:
        index, shares = 0.0, []
    if len(shares) < 4 or index < 0 or not index.is_integer():
        raise InputError(f"Line {number}, {quote(line)}, is not a class number and four or more numbers. Correct it.")
    if classes is not None and not classes.get(int(index)):
        raise InputError(f"Line {number} has the class {index:.0f}, which the list of classes lacks. Add it there.")
    label = classes[int(index)] if classes else str(int(index))
    # Polygons, oriented boxes and poses all have more numbers, and nothing in a line says which it is.
    if len(shares) > 4:
        return shape(label)
    if not all(_LOWEST <= share <= _HIGHEST for share in shares):
        raise InputError(f"Line {number}, {quote(line)}, has numbers outside 0 to 1. Divide them by the image's size.")
    x, y, width, height = (_PERCENT * share for share in shares)
    return box(label, x - width / 2, y - height / 2, width, height)
