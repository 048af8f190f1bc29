"""Boxes and outlines on their image, with a colour and a line for each answer, and so none for the labels."""

import base64
from collections.abc import Callable, Mapping
from html import escape

import numpy as np

from agreement.core.arrays import Floats
from agreement.core.items import IMAGE_SIZE, size_in
from agreement.core.kind import Part
from agreement.kinds.boxes import corners_of, with_turn
from agreement.kinds.masks import geometry
from agreement.review.disagreements import ItemVotes
from agreement.ui.pictures import picture_for
from agreement.ui.views.keys import colour_of

_MOST_WITH_LABELS = 25
_DASHES = ("none", "7 4", "2 3", "10 3 2 3")
STYLE = """
.item .scene {position: relative; margin: .3rem 0 .5rem; background: #8881; outline: 1px solid #8884; overflow: hidden}
.item .scene img {position: absolute; width: 100%; height: 100%; max-height: none; margin: 0}
.item .scene div {position: absolute; font-size: .65rem; line-height: 1}
.item .scene span {position: absolute; color: #fff; padding: 1px 2px; white-space: nowrap}
"""


def boxes(item: ItemVotes, keys: Mapping[str, str], colours: Mapping[str, str]) -> str:
    return _scene(item, keys, lambda mark: list(corners_of(np.array([with_turn(mark)]))), fill=0)


def outlines(item: ItemVotes, keys: Mapping[str, str], colours: Mapping[str, str]) -> str:
    return _scene(
        item, keys, lambda mark: [ring for piece in geometry().pieces_of(mark[0]) for ring in piece], fill=0.12
    )


def _scene(item: ItemVotes, keys: Mapping[str, str], rings_of: Callable[[Part], list[Floats]], fill: float) -> str:
    shapes = [(key, mark[-1], rings_of(mark)) for answer, key in keys.items() for mark in item.marks[answer]]
    picture = picture_for(item.item, item.content, *item.metadata.values())
    if not (shapes or picture):
        return ""
    # The export's size comes first, since its places hold for it whatever copy of the image was given.
    size = size_in(item.metadata.get(IMAGE_SIZE, "")) or (picture and (picture.width, picture.height))
    points = np.array([(0, 0), size]) if picture else np.concatenate([ring for *_, rings in shapes for ring in rings])
    corner, extent = points.min(axis=0), np.ptp(points, axis=0)
    if not picture:
        corner, extent = corner - 0.03 * extent.max(), extent + 0.06 * extent.max()
    paths, names = [], []
    for key, label, rings in shapes:
        shares, colour, place = [100 * (ring - corner) / extent for ring in rings], colour_of(key), int(key) - 1
        steps = "".join(f"M{' '.join(f'{number:.2f}' for number in ring.ravel())}Z" for ring in shares)
        paths.append(
            f'<path d="{steps}" stroke="{colour}" fill="{colour}" stroke-dasharray="{_DASHES[place % len(_DASHES)]}" '
            'vector-effect="non-scaling-stroke"/>'
        )
        names.append(_name(key, label, np.concatenate(shares), is_written=len(shapes) <= _MOST_WITH_LABELS))
    # A page's markup may hold no SVG, but an image may be one.
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" preserveAspectRatio="none" stroke-width="2" '
        f'fill-rule="evenodd" fill-opacity="{fill}">{"".join(paths)}</svg>'
    )
    layers = [f'<img src="{picture.address}" alt="The item">'] if picture else []
    layers.append(
        f'<img src="data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}" alt="The marks">'
    )
    width, height = extent
    style = (
        f"aspect-ratio: {width:.6f} / {height:.6f}; width: min(100%, {(26 if picture else 16) * width / height:.2f}rem)"
    )
    return f'<div class="scene" style="{style}">{"".join([*layers, *names])}</div>'


def _name(key: str, label: str, points: Floats, *, is_written: bool) -> str:
    """A frame that names the mark when pointed at. Each answer writes in another corner of it."""
    (left, top), (width, height), place = points.min(axis=0), np.ptp(points, axis=0), int(key) - 1
    corner = f"{('top', 'bottom')[place % 2]}: 0; {('left', 'right')[place // 2 % 2]}: 0"
    name = f'<span style="background: {colour_of(key)}; {corner}">{key} {escape(label)}</span>' if is_written else ""
    frame = f"left: {left:.2f}%; top: {top:.2f}%; width: {width:.2f}%; height: {height:.2f}%"
    return f'<div title="{key}: {escape(label)}" style="{frame}">{name}</div>'
