"""COCO's JSON. It records no authors, so each annotator's work is a file."""

from collections import defaultdict
from collections.abc import Sequence

from agreement.readers.answers import Regions, box, shape
from agreement.readers.document import Document
from agreement.readers.export import Export

TITLE = "a COCO file"


def recognises(document: Document) -> bool:
    return document.records is not None and document.has("images", "annotations", "categories")


def read(documents: Sequence[Document], export: Export) -> None:
    for record in export.walk(documents):
        # Ids differ from file to file, so only names identify images and labels.
        labels = {category["id"]: category["name"] for category in record["categories"]}
        names = {image["id"]: image["file_name"] for image in record["images"]}
        marks: dict[str, Regions] = defaultdict(Regions)
        for one in record["annotations"]:
            label, turn = labels[one["category_id"]], (one.get("attributes") or {}).get("rotation")
            x, y, width, height = one.get("bbox") or [None] * 4
            marks[names[one["image_id"]]].append(shape(label) if x is None else box(label, x, y, width, height, turn))
        for export.row, name in enumerate(names.values(), 1):
            export.describe(name, {"image": name})
            export.add(name, "", {"boxes": marks[name]})
