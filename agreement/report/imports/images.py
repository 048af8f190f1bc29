"""Boxes and outlines as COCO, LabelMe, Pascal VOC and YOLO files."""

import re
from collections.abc import Callable
from xml.etree import ElementTree

import numpy as np

from agreement.core.arrays import Floats
from agreement.core.kind import Part, Scale
from agreement.ingest.values import run_lengths
from agreement.ingest.values.answers import Record
from agreement.ingest.values.content import file_name_of
from agreement.kinds.boxes import corners_of, with_turn
from agreement.kinds.masks import geometry
from agreement.report.imports.final import Final, FinalItem, file_stems, json_bytes, zipped

# Without an image's size, as in YOLO's files, places are percentages.
PERCENT = (100, 100)


def outer_rings(mark: Part, final: Final) -> list[Floats]:
    """For a format that knows only simple polygons."""
    pieces = geometry().pieces_of(mark[0])
    final.lost["Shapes whose holes were filled, since a polygon has none"] += any(rings[1:] for rings in pieces)
    return [rings[0] for rings in pieces]


def _image_name(item: FinalItem) -> str:
    return file_name_of(item.fields.values()) or item.id


def _coco_box(mark: Part, item: FinalItem) -> Record:
    left, top, width, height, turn = with_turn(mark)
    turned = {"attributes": {"rotation": turn}} if turn else {}
    return {"bbox": [left, top, width, height], "area": width * height, "segmentation": [], **turned}


def _coco_outline(mark: Part, item: FinalItem) -> Record:
    """Only run lengths can hold a hole."""
    (left, top, right, bottom), area = geometry().frame_and_area(mark[0])
    pieces = geometry().pieces_of(mark[0])
    segmentation: object = [rings[0].ravel().tolist() for rings in pieces]
    if any(rings[1:] for rings in pieces):
        width, height = item.required_size()
        segmentation = {
            "size": [height, width],
            "counts": run_lengths.of_pixels(geometry().pixels_of(mark[0], width, height).T),
        }
    return {"bbox": [left, top, right - left, bottom - top], "area": area, "segmentation": segmentation}


COCO: dict[Scale, Callable[[Part, FinalItem], Record]] = {"boxes": _coco_box, "masks": _coco_outline}


def coco(final: Final) -> bytes:
    categories = {label: number for number, label in enumerate(final.classes, 1)}
    images, annotations = [], list[Record]()
    for number, item in enumerate(final.items, 1):
        size = dict(zip(("width", "height"), item.size or (), strict=False))
        images.append({"id": number, "file_name": _image_name(item), **size})
        for mark in item.parts:
            about = {"id": len(annotations) + 1, "image_id": number, "category_id": categories[mark[-1]], "iscrowd": 0}
            annotations.append(about | COCO[final.scale](mark, item))
    listed = [{"id": number, "name": label} for label, number in categories.items()]
    return json_bytes({"info": {}, "licenses": [], "images": images, "categories": listed, "annotations": annotations})


def _labelme_box(mark: Part, final: Final) -> tuple[str, list[Floats]]:
    corners = corners_of(np.array([with_turn(mark)]))[0]
    return ("polygon", [corners]) if with_turn(mark)[4] else ("rectangle", [corners[::2]])


LABELME: dict[Scale, Callable[[Part, Final], tuple[str, list[Floats]]]] = {
    "boxes": _labelme_box,
    "masks": lambda mark, final: ("polygon", outer_rings(mark, final)),
}


def labelme(final: Final) -> bytes:
    def file(item: FinalItem) -> bytes:
        shapes = []
        for number, mark in enumerate(item.parts):
            sort, pieces = LABELME[final.scale](mark, final)
            about = {"label": mark[-1], "group_id": number if pieces[1:] else None, "shape_type": sort, "flags": {}}
            shapes += [about | {"points": points.tolist()} for points in pieces]
        width, height = item.size or (None, None)
        image = {"imagePath": _image_name(item), "imageData": None, "imageHeight": height, "imageWidth": width}
        return json_bytes({"version": "5.0.1", "flags": {}, "shapes": shapes, **image})

    return _for_each_image(final, "json", file)


def voc(final: Final) -> bytes:
    def add(parent: ElementTree.Element, **children: object) -> None:
        for name, value in children.items():
            ElementTree.SubElement(parent, name).text = re.sub(r"[\x00-\x1f]", " ", str(value))

    def file(item: FinalItem) -> bytes:
        root, (width, height) = ElementTree.Element("annotation"), item.required_size()
        add(root, filename=_image_name(item))
        add(ElementTree.SubElement(root, "size"), width=width, height=height, depth=3)
        for mark in item.parts:
            element = ElementTree.SubElement(root, "object")
            add(element, name=mark[-1], difficult=0)
            left, top, right, bottom = (f"{side:.10g}" for side in _upright(mark, final))
            add(ElementTree.SubElement(element, "bndbox"), xmin=left, ymin=top, xmax=right, ymax=bottom)
        return bytes(ElementTree.tostring(root, encoding="utf-8"))

    return _for_each_image(final, "xml", file)


def yolo(final: Final) -> bytes:
    def file(item: FinalItem) -> bytes:
        lines = []
        for mark in item.parts:
            left, top, right, bottom = _upright(mark, final) / np.tile(item.size or PERCENT, 2)
            shares = ((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)
            lines.append(f"{final.classes.index(mark[-1])} {' '.join(f'{share:.6f}' for share in shares)}\n")
        return "".join(lines).encode()

    classes = "".join(f"{' '.join(label.split())}\n" for label in final.classes)
    return _for_each_image(final, "txt", file, ("classes.txt", classes.encode()))


def _upright(mark: Part, final: Final) -> Floats:
    """Left, top, right and bottom."""
    final.lost["Rotated boxes that became the upright box around them"] += bool(with_turn(mark)[4])
    corners = corners_of(np.array([with_turn(mark)]))[0]
    return np.concatenate([corners.min(axis=0), corners.max(axis=0)])


def _for_each_image(final: Final, ending: str, file: Callable[[FinalItem], bytes], *others: tuple[str, bytes]) -> bytes:
    stems = file_stems(map(_image_name, final.items))
    return zipped([*((f"{stem}.{ending}", file(item)) for stem, item in zip(stems, final.items, strict=True)), *others])
