"""COCO's JSON. Each annotator's work is a file, unless its images or annotations name their annotators."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agreement.ingest.export.export import Export
from agreement.ingest.parsers.document import Document
from agreement.ingest.tools.authors import names_can_stand
from agreement.ingest.values import headers
from agreement.ingest.values.answers import Answer, Record, Regions, as_text, box, is_true, shape, with_attributes

TITLE = "a COCO file"
# CVAT writes these among the attributes, and nobody chose them.
_NO_ATTRIBUTES = ("rotation", "track_id", "keyframe")


class _Work(NamedTuple):
    """One person's annotations of one image, each with its category's name as its `label`."""

    part: int
    row: int
    image: str
    annotator: str
    annotations: list[Record]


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
    for export.part, export.row, image, annotator, annotations in works:
        export.describe(image, {"image": image})
        export.add(image, annotator, _answers(annotations))


def _works(record: Record, part: int) -> Iterator[_Work]:
    # Ids differ from file to file, so only names identify images and labels.
    labels = {category["id"]: category["name"] for category in record["categories"]}
    annotations: dict[object, list[Record]] = {image["id"]: [] for image in record["images"]}
    for one in record["annotations"]:
        annotations[one["image_id"]].append(one | {"label": labels[one["category_id"]]})
    key = _annotator_key(record["images"])
    for row, image in enumerate(record["images"], 1):
        yield _Work(part, row, image["file_name"], as_text(image.get(key)), annotations[image["id"]])


def _annotator_key(records: list[Record]) -> str:
    keys = list(dict.fromkeys(key for record in records for key in record if key != "id"))
    return next(iter(headers.named_as("annotator", keys)), "")


def _named_by_file(works: list[_Work]) -> list[_Work]:
    """A file that lists an image more than once holds several people's work, and keeps their names."""
    listings = Counter((work.part, work.image) for work in works)
    shared = {part for (part, _), number in listings.items() if number > 1}
    return [work if work.part in shared else work._replace(annotator="") for work in works]


def _by_author(works: list[_Work], export: Export) -> list[_Work]:
    key = _annotator_key([one for work in works for one in work.annotations])
    if len({as_text(one.get(key)) for work in works for one in work.annotations}) < 2:
        return works
    export.remarks.warnings.append(
        "The annotations name their annotators, and someone with none on an image is taken not to have seen it. "
        "If they saw it and marked nothing, agreement is overstated: export a file for each annotator."
    )
    split = []
    for work in works:
        by_author = defaultdict(list)
        for one in work.annotations:
            by_author[as_text(one.get(key))].append(one)
        split += [work._replace(annotator=name, annotations=own) for name, own in by_author.items()]
        if not by_author:
            export.unused.append((work.part, work.row, "not_annotated"))
    return split


def _answers(annotations: list[Record]) -> dict[str, Answer]:
    answers = {"boxes": Regions(map(_region, annotations))}
    # A box is measured even where it is only the frame of an outline or a pose.
    boxed = [one for one in annotations if one.get("bbox") and not is_true(one.get("iscrowd"))]
    for key in ("segmentation", "keypoints"):
        if marks := [shape(one["label"]) for one in boxed if one.get(key)]:
            answers[key] = Regions(marks)
    return with_attributes(answers, (pair for one in annotations for pair in _attributes(one).items()))


def _attributes(annotation: Record) -> Record:
    given = annotation.get("attributes") or {}
    own = {name: value for name, value in given.items() if name not in _NO_ATTRIBUTES}
    return {name: value for name, value in own.items() if name != "occluded" or is_true(value)}


def _region(annotation: Record) -> Record:
    if is_true(annotation.get("iscrowd")):
        return shape(annotation["label"]) | {"kind": "crowd regions"}
    if not annotation.get("bbox") or annotation["bbox"][0] is None:
        return shape(annotation["label"])
    x, y, width, height = annotation["bbox"]
    return box(annotation["label"], x, y, width, height, (annotation.get("attributes") or {}).get("rotation"))
