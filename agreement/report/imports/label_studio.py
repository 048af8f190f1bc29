"""Final labels as Label Studio's tasks, each with one annotation."""

from collections.abc import Callable, Iterator

import numpy as np

from agreement.core.kind import Scale
from agreement.ingest.values import run_lengths
from agreement.ingest.values.answers import PATH_SEPARATOR, Record, embedded
from agreement.ingest.values.scores import is_score, rough_score
from agreement.kinds.boxes import corners_of, with_turn
from agreement.kinds.masks import geometry
from agreement.report.imports.final import Final, FinalItem, json_bytes
from agreement.report.imports.images import PERCENT, outer_rings
from agreement.report.imports.texts import count_ties

# Each result's type and value.
Values = Iterator[tuple[str, Record]]
# These draw a shape and leave its label to another tag.
_BARE = ("rectangle", "polygon", "brush")


def tasks(final: Final) -> bytes:
    count_ties(final)
    return json_bytes([_task(item, final) for item in final.items])


def _task(item: FinalItem, final: Final) -> Record:
    about: Record = {"from_name": final.question, "to_name": final.control[1] or final.content_column}
    if item.size:
        about |= {"original_width": item.size[0], "original_height": item.size[1], "image_rotation": 0}
    elif item.length:
        about["original_length"] = item.length
    values = enumerate(VALUES[final.scale](item, final), 1)
    results = [{"id": f"final{number}", **about, "type": sort, "value": value} for number, (sort, value) in values]
    data = {name: embedded(cell) for name, cell in item.fields.items()} or {final.content_column: item.id}
    return {"data": data, "meta": {"item": item.id}, "annotations": [{"result": results}]}


def _one_label(item: FinalItem, final: Final) -> Values:
    sort = final.control[0]
    if sort in ("rating", "number") and is_score(item.label):
        score = rough_score(item.label)
        yield sort, {sort: int(score) if score.is_integer() else score}
    elif sort == "pairwise":
        yield sort, {"selected": item.label}
    else:
        yield _chosen([item.label], final)


def _chosen(labels: list[str], final: Final) -> tuple[str, Record]:
    if final.control[0] == "taxonomy":
        return "taxonomy", {"taxonomy": [label.split(PATH_SEPARATOR) for label in labels]}
    return "choices", {"choices": labels}


def _labelled(final: Final, usual: tuple[str, ...], label: str, place: Record) -> tuple[str, Record]:
    """`usual` are the types that can hold this place, the likeliest first."""
    sort = final.control[0] if final.control[0] in usual else usual[0]
    return sort, place if sort in _BARE else place | {sort: [label]}


def _spans(item: FinalItem, final: Final) -> Values:
    for start, end, label in item.parts:
        text = {"text": item.content[start:end]} if item.content else {}
        yield _labelled(final, ("labels",), label, {"start": start, "end": end, **text})


def _segments(item: FinalItem, final: Final) -> Values:
    for start, end, label in item.parts:
        if final.control[0] == "timelinelabels":
            yield _labelled(final, ("timelinelabels",), label, {"ranges": [{"start": int(start), "end": int(end) - 1}]})
        elif final.control[0] == "timeserieslabels":
            yield _labelled(final, ("timeserieslabels",), label, {"start": start, "end": end, "instant": False})
        else:
            yield _labelled(final, ("labels",), label, {"start": start, "end": end, "channel": 0})


def _boxes(item: FinalItem, final: Final) -> Values:
    scale = 100 / np.array(item.size or PERCENT)
    for mark in item.parts:
        *_, width, height, turn = sides = with_turn(mark)
        # It turns about its top left corner there.
        x, y, width, height = np.concatenate(
            [corners_of(np.array([sides]))[0, 0] * scale, (width, height) * scale]
        ).tolist()
        place = {"x": x, "y": y, "width": width, "height": height, "rotation": turn}
        yield _labelled(final, ("rectanglelabels", "rectangle", "labels"), mark[-1], place)


def _masks(item: FinalItem, final: Final) -> Values:
    scale = 100 / np.array(item.size or PERCENT)
    for mark in item.parts:
        if final.control[0] in ("brushlabels", "brush"):
            runs = run_lengths.of_pixels(geometry().pixels_of(mark[0], *item.required_size()))
            place = {"format": "rle", "rle": run_lengths.for_label_studio(runs)}
            yield _labelled(final, ("brushlabels", "brush"), mark[-1], place)
            continue
        usual, rings = ("polygonlabels", "polygon", "labels"), outer_rings(mark, final)
        final.lost["Shapes in several pieces, which became a polygon each"] += len(rings) > 1
        final.lost["Shapes that became polygons, and need a PolygonLabels tag"] += final.control[0] not in ("", *usual)
        for ring in rings:
            yield _labelled(final, usual, mark[-1], {"points": (ring * scale).tolist(), "closed": True})


def _ranking(item: FinalItem, final: Final) -> Values:
    yield "ranker", {"ranker": {final.question: [option for _, option in item.parts]}}


def _set(item: FinalItem, final: Final) -> Values:
    if item.labels:
        yield _chosen(item.labels, final)


VALUES: dict[Scale, Callable[[FinalItem, Final], Values]] = {
    "nominal": _one_label,
    "ordinal": _one_label,
    "interval": _one_label,
    "ratio": _one_label,
    "multilabel": _set,
    "spans": _spans,
    "segments": _segments,
    "boxes": _boxes,
    "masks": _masks,
    "rankings": _ranking,
}
