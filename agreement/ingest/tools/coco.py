"""COCO's JSON. Each annotator's work is a file, unless its images or annotations name their annotators."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from agreement.core.items import IMAGE_SIZE
from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.authors import names_can_stand
from agreement.ingest.values import headers, run_lengths
from agreement.ingest.values.answers import Answer, Record, Regions, as_text, is_true
from agreement.ingest.values.regions import box, damaged, mask, polygon, shape, with_values

TITLE = "a COCO file"
# CVAT writes these among the attributes, and nobody chose them.
_NO_ATTRIBUTES = ("rotation", "track_id", "keyframe")


class _Work(NamedTuple):
    """One person's annotations of one image, each after its category's name."""

    part: int
    row: int
    image: str
    size: tuple[object, object]
    annotator: str
    annotations: list[tuple[str, Record]]


def recognises(document: Document) -> bool:
    return document.records is not None and document.has("images", "annotations", "categories")


def read(documents: Sequence[Document], export: Export) -> None:
    works = [work for record in export.walk(documents) for work in _works(record, export.part)]
    images = defaultdict(set)
    for work in works:
        images[work.part, work.annotator].add(work.image)
    if not names_can_stand(images, export):
        works = _named_by_file(works)
    # Where each image is listed only once, its annotations may say who drew them.
    if max(Counter(work.image for work in works).values(), default=0) == 1:
        works = _by_author(works, export)
    # CVAT flags every mask as a crowd, since COCO has run lengths for nothing else.
    objects = [one for work in works for _, one in work.annotations]
    are_objects = all(map(_is_crowd, objects)) or all("occluded" in (one.get("attributes") or ()) for one in objects)
    if are_objects and any(_is_crowd(one) and one.get("segmentation") for one in objects):
        export.warnings_on["segmentation"].append("Masks that are flagged iscrowd are taken for single objects here.")
    for export.part, export.row, image, size, annotator, annotations in works:
        export.describe(image, {"image": image, IMAGE_SIZE: "x".join(map(as_text, size)) if all(size) else ""})
        export.add(image, annotator, _answers(annotations, size, crowds_are_objects=are_objects))


def _works(record: Record, part: int) -> Iterator[_Work]:
    # Ids differ from file to file, so only names identify images and labels.
    labels = {category["id"]: category["name"] for category in record["categories"]}
    annotations: dict[object, list[tuple[str, Record]]] = {image["id"]: [] for image in record["images"]}
    for one in record["annotations"]:
        annotations[one["image_id"]].append((labels[one["category_id"]], one))
    key = _annotator_key(record["images"])
    for row, image in enumerate(record["images"], 1):
        size = image.get("width"), image.get("height")
        yield _Work(part, row, image["file_name"], size, as_text(image.get(key)), annotations[image["id"]])


def _annotator_key(records: list[Record]) -> str:
    keys = list(dict.fromkeys(key for record in records for key in record if key != "id"))
    return next(iter(headers.named_as("annotator", keys)), "")


def _named_by_file(works: list[_Work]) -> list[_Work]:
    """A file that lists an image more than once holds several people's work, and keeps their names."""
    listings = Counter((work.part, work.image) for work in works)
    shared = {part for (part, _), number in listings.items() if number > 1}
    return [work if work.part in shared else work._replace(annotator="") for work in works]


def _by_author(works: list[_Work], export: Export) -> list[_Work]:
    key = _annotator_key([one for work in works for _, one in work.annotations])
    if len({as_text(one.get(key)) for work in works for _, one in work.annotations}) < 2:
        return works
    export.remarks.warnings.append(
        "The annotations name their annotators, and someone with none on an image is taken not to have seen it. "
        "If they saw it and marked nothing, agreement is overstated: export a file for each annotator."
    )
    split = []
    for work in works:
        by_author = defaultdict(list)
        for label, one in work.annotations:
            by_author[as_text(one.get(key))].append((label, one))
        split += [work._replace(annotator=name, annotations=own) for name, own in by_author.items()]
        if not by_author:
            export.unused.append((work.part, work.row, "not_annotated"))
    return split


def _answers(
    annotations: list[tuple[str, Record]], size: tuple[object, object], *, crowds_are_objects: bool
) -> dict[str, Answer]:
    """A box is measured even where it is only the frame of an outline or a pose."""
    boxes, outlines, poses = Regions(), Regions(), Regions()
    for label, one in annotations:
        has_box = bool(one.get("bbox")) and one["bbox"][0] is not None
        has_outline = bool(one.get("segmentation")) and one["segmentation"] != [[]]
        if is_crowd := _is_crowd(one):
            boxes.append(shape(label) | {"kind": "crowd regions"})
        elif has_box or not has_outline:
            boxes.append(_with_attributes(_box(label, one) if has_box else shape(label), one))
        if has_outline and is_crowd and not crowds_are_objects:
            outlines.append(shape(label) | {"kind": "crowd regions"})
        elif has_outline:
            outline = _outline(label, one["segmentation"], size)
            outlines.append(outline if has_box and not is_crowd else _with_attributes(outline, one))
        if one.get("keypoints") and has_box and not is_crowd:
            poses.append(shape(label))
    others = {"segmentation": outlines, "keypoints": poses}
    return {"boxes": boxes, **{question: marks for question, marks in others.items() if marks}}


def _is_crowd(annotation: Record) -> bool:
    return bool(flag := annotation.get("iscrowd")) and is_true(flag)


def _with_attributes(mark: Record, annotation: Record) -> Record:
    if not (given := annotation.get("attributes")):
        return mark
    own = {name: value for name, value in given.items() if name not in _NO_ATTRIBUTES}
    return with_values(mark, (own | {"occluded": is_true(own.get("occluded")) or None}).items())


def _box(label: str, annotation: Record) -> Record:
    if len(sides := annotation["bbox"]) != 4:
        return damaged(label, "boxes", "a box does not have four numbers")
    x, y, width, height = sides
    return box(label, x, y, width, height, (annotation.get("attributes") or {}).get("rotation"))


def _outline(label: str, segmentation: Any, size: tuple[object, object]) -> Record:
    if isinstance(segmentation, list):
        return polygon(label, *(segmentation if isinstance(segmentation[0], list) else [segmentation]))
    try:
        (height, width), counts = segmentation["size"], segmentation["counts"]
        runs = run_lengths.of_coco(counts) if isinstance(counts, str) else counts
    except (KeyError, TypeError, ValueError):
        return damaged(label, "masks", "a mask cannot be decoded")
    if all(size) and list(map(as_text, size)) != [as_text(width), as_text(height)]:
        return damaged(label, "masks", f"a mask is {width} by {height}, and its image {size[0]} by {size[1]}")
    return mask(label, runs, (width, height), by_columns=True)
