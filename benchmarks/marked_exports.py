"""Seeded synthetic exports of marks and rankings, as Label Studio and COCO's tools write them."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from agreement.core.kind import Part
from benchmarks.marked_teams import SLOT, SLOTS, TEXT, box_in, marks_on_an_item, outline_in, segment_in, span_in

PEOPLE = ("ana", "bo", "cy")
_MIX = (0.4, 0.25, 0.15, 0.1, 0.1)
# The teams' places are on a small grid, and an image is so many times that.
_ZOOM, _WIDTH, _HEIGHT = 8, 640, 480


def _outline(slot: int, shift: float, rng: np.random.Generator) -> Part:
    return (outline_in(slot, shift, rng, corners=16),)


_PLACES: dict[str, Callable[[int, float, np.random.Generator], Part]] = {
    "spans": span_in,
    "segments": segment_in,
    "boxes": box_in,
    "masks": _outline,
}


def _items(kind: str, items: int, marks: int) -> Iterator[list[list[Part]]]:
    rng = np.random.default_rng(0)
    return (marks_on_an_item(_PLACES[kind], marks, _MIX, 0.15, len(PEOPLE), rng) for _ in range(items))


def _result(kind: str, mark: Part) -> dict[str, Any]:
    *place, label = mark
    image = {"original_width": _WIDTH, "original_height": _HEIGHT, "image_rotation": 0}
    percent = [100 * _ZOOM / _WIDTH, 100 * _ZOOM / _HEIGHT]
    if kind == "spans":
        value = {"start": place[0], "end": place[1], "text": TEXT[place[0] : place[1]], "labels": [label]}
        return {"type": "labels", "value": value}
    if kind == "segments":
        value = {"start": place[0], "end": place[1], "channel": 0, "labels": [label]}
        return {"type": "labels", "original_length": SLOT * SLOTS, "value": value}
    if kind == "boxes":
        sides = {
            name: side * percent[at % 2]
            for at, (name, side) in enumerate(zip(("x", "y", "width", "height"), place, strict=True))
        }
        return {"type": "rectanglelabels", **image, "value": sides | {"rotation": 0, "rectanglelabels": [label]}}
    points = (np.reshape(place[0], (-1, 2)) * percent).tolist()
    return {"type": "polygonlabels", **image, "value": {"points": points, "closed": True, "polygonlabels": [label]}}


def _rankings(items: int) -> Iterator[list[list[dict[str, Any]]]]:
    rng, options = np.random.default_rng(0), np.array(["ash", "birch", "cedar", "elm"])
    for quality in rng.normal(size=(items, len(options))):
        orders = (options[np.argsort(quality + rng.normal(0, 0.6, len(options)))].tolist() for _ in PEOPLE)
        yield [[{"type": "ranker", "value": {"ranker": {"rankings": order}}}] for order in orders]


def label_studio(path: Path, kind: str, items: int, marks: int = 8) -> Path:
    """The question is named after the kind."""
    result = partial(_result, kind)
    answers = (
        _rankings(items)
        if kind == "rankings"
        else ([list(map(result, own)) for own in item] for item in _items(kind, items, marks))
    )
    field, ending = {"spans": ("text", ""), "rankings": ("prompt", ""), "segments": ("audio", "wav")}.get(
        kind, ("image", "png")
    )
    tags = {"from_name": kind, "to_name": field, "origin": "manual"}
    with path.open("w", encoding="utf-8") as file:
        for number, item in enumerate(answers, 1):
            annotations = [
                {
                    "id": 3 * number + seat,
                    "completed_by": {"id": seat + 1, "email": PEOPLE[seat]},
                    "result": [{"id": f"{number:06x}{seat}{at:03}", **tags, **one} for at, one in enumerate(own)],
                    "was_cancelled": False,
                    "ground_truth": False,
                }
                for seat, own in enumerate(item)
            ]
            shown = f"/data/upload/1/{number}.{ending}" if ending else f"{TEXT}{number}"
            task = {"id": number, "annotations": annotations, "drafts": [], "predictions": [], "data": {field: shown}}
            file.write(("[" if number == 1 else ",") + json.dumps(task, separators=(",", ":")))
        file.write("]")
    return path


def coco(folder: Path, kind: str, items: int, marks: int = 8) -> Path:
    """A file for each person."""
    annotations: list[list[dict[str, Any]]] = [[] for _ in PEOPLE]
    for image, item in enumerate(_items(kind, items, marks), 1):
        for own, listed in zip(item, annotations, strict=True):
            for *place, label in own:
                about = {"id": len(listed) + 1, "image_id": image, "category_id": int(label[-1]) + 1, "iscrowd": 0}
                listed.append(about | _geometry(kind, place))
    images = [{"id": one, "file_name": f"{one}.png", "width": _WIDTH, "height": _HEIGHT} for one in range(1, items + 1)]
    categories = [{"id": code + 1, "name": f"label {code}"} for code in range(len(_MIX))]
    folder.mkdir(exist_ok=True)
    for name, listed in zip(PEOPLE, annotations, strict=True):
        whole = {"info": {}, "images": images, "categories": categories, "annotations": listed}
        (folder / f"{name}.json").write_text(json.dumps(whole), encoding="utf-8")
    return folder


def _geometry(kind: str, place: list[Any]) -> dict[str, Any]:
    if kind == "boxes":
        sides = [round(side * _ZOOM, 2) for side in place]
        return {"bbox": sides, "area": sides[2] * sides[3], "segmentation": []}
    ring = [round(number * _ZOOM, 2) for number in place[0]]
    left, top = min(ring[::2]), min(ring[1::2])
    sides = [left, top, round(max(ring[::2]) - left, 2), round(max(ring[1::2]) - top, 2)]
    return {"bbox": sides, "area": sides[2] * sides[3] * 0.77, "segmentation": [ring]}
