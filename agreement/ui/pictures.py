"""The images that a visitor supplies to see boxes and outlines on."""

import base64
import io
import re
from dataclasses import dataclass

import streamlit as st
from PIL import Image, ImageOps

from agreement.core.phrases import count
from agreement.ui.session import session
from agreement.ui.uploads import taken

_LONGEST_SIDE = 1100


@dataclass(frozen=True)
class Picture:
    """The size is the original's, in which boxes are given."""

    address: str
    width: int
    height: int


def uploader() -> None:
    state = session()
    key = f"images {state.uploads}"

    def take() -> None:
        state.images |= {_key(file.name): file.data for file in taken(key)}
        state.uploads += 1

    st.file_uploader(
        "Images to draw the marks on",
        ["jpg", "jpeg", "png", "webp", "bmp", "gif", "tif", "tiff"],
        accept_multiple_files=True,
        key=key,
        on_change=take,
    )
    st.caption(f"{count(len(state.images), 'image')} so far. They are matched by file name, and kept until a reload.")


def picture_for(*names: str) -> Picture | None:
    images = session().images
    lines = (line.partition(": ")[2] or line for name in names for line in name.splitlines())
    if not images or (data := next(filter(None, (images.get(_key(line)) for line in lines)), None)) is None:
        return None
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    (width, height), small = image.size, io.BytesIO()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(small, "JPEG")
    return Picture(f"data:image/jpeg;base64,{base64.b64encode(small.getvalue()).decode()}", width, height)


def _key(path: str) -> str:
    """Without folders, query or upload prefix."""
    return re.sub(
        r"^.*[/\\]([0-9a-f]{8}-)?|^[0-9a-f]{8}-", "", re.sub(r"(?<=\w)\.(\w+)\?.*", r".\1", path.strip())
    ).casefold()
