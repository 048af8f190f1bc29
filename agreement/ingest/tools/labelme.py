"""LabelMe's JSON: a file for each image, in a folder for each annotator."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from agreement.core.items import IMAGE_SIZE
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.image_files import image_name, image_owners
from agreement.ingest.values import run_lengths
from agreement.ingest.values.answers import Answer, Record, Regions, kind_of, ticked
from agreement.ingest.values.regions import box_between, damaged, ellipse, mask, polygon, shape, united, with_values

TITLE = "LabelMe files"
_OUTLINES = (None, "polygon", "circle", "mask")


def recognises(document: Document) -> bool:
    return document.records is not None and document.has("shapes", "imagePath")


def read(documents: Sequence[Document], export: Export) -> None:
    files = {}
    for record in export.walk(documents):
        files[export.part] = record
    # Among polygons, a rectangle is only a quicker way to draw one.
    are_outlines = any(one.get("shape_type") in _OUTLINES for record in files.values() for one in record["shapes"])
    images: dict[str, str] = {}
    for part, (annotator, name) in image_owners(files, export).items():
        export.part, export.row, record = part, 1, files[part]
        image = images.setdefault(name, image_name(name, record["imagePath"] or ""))
        size = [record.get("imageWidth"), record.get("imageHeight")]
        export.describe(image, {"image": image, IMAGE_SIZE: "{}x{}".format(*size) if all(size) else ""})
        answers: dict[str, Answer] = {"shapes" if are_outlines else "boxes": _marks(record["shapes"], are_outlines)}
        if record.get("flags"):
            answers["flags"] = ticked(record["flags"]) or "(none)"
        export.add(image, annotator, answers)


def _marks(shapes: list[Record], are_outlines: bool) -> Regions:
    """Shapes with one label and one group are the pieces of one object."""
    objects = defaultdict(list)
    for number, one in enumerate(shapes):
        mark = with_values(
            _mark(one, are_outlines), [*(one.get("flags") or {}).items(), *(one.get("attributes") or {}).items()]
        )
        is_a_piece = one.get("group_id") is not None and kind_of(mark) == "masks"
        objects[(one["label"], one["group_id"]) if is_a_piece else number].append(mark)
    return Regions(united(pieces) if len(pieces) > 1 else pieces[0] for pieces in objects.values())


def _mark(one: Record, as_an_outline: bool) -> Record:
    label, points, sort = one["label"], one["points"], one.get("shape_type") or "polygon"
    if sort == "polygon" or (
        as_an_outline and sort in ("rectangle", "rotation", "oriented_rectangle") and len(points) == 4
    ):
        return polygon(label, points)
    if sort not in ("rectangle", "circle", "mask"):
        return shape(label)
    try:
        return _of_two_points(label, sort, points, one.get("mask"), as_an_outline)
    except (TypeError, ValueError, AttributeError):
        return damaged(label, "masks" if as_an_outline else "boxes", f"a {sort} cannot be made out")


def _of_two_points(label: str, sort: str, points: list[Any], picture: Any, as_an_outline: bool) -> Record:
    # Some versions save all four corners of a rectangle.
    (left, top), (right, bottom) = points[::2] if len(points) == 4 else points
    if sort == "circle":
        return ellipse(label, (left, top), [math.dist((left, top), (right, bottom))] * 2)
    if sort == "mask":
        return mask(label, *run_lengths.of_picture(picture), (int(min(left, right)), int(min(top, bottom))))
    if as_an_outline:
        return polygon(label, [left, top, right, top, right, bottom, left, bottom])
    return box_between(label, left, top, right, bottom)
