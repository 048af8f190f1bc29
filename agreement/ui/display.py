"""Charts and tables as every page shows them."""

import base64
import json
import mimetypes
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal
from uuid import uuid4

import pandas as pd
import streamlit as st

from agreement.project.view import View
from agreement.report.as_csv import csv_bytes
from agreement.report.colours import label_colours
from agreement.report.figures import Figure, heatmap

_Emphasis = Literal["primary", "secondary", "tertiary"]
_ROOM, _NARROWEST, _PIXELS_A_LETTER = 480, 150, 7
_CHART_CONFIG = {"displayModeBar": False, "doubleClick": False, "showAxisDragHandles": False, "showTips": False}


def chart(figure: Figure, description: str) -> None:
    st.plotly_chart(_themed(figure), config=_CHART_CONFIG, alt=description)


@contextmanager
def working() -> Iterator[None]:
    """A spinner after half a second. It floats, since a page that moves under the pointer loses clicks."""
    st.html("<style>div:has(> .st-key-working) { position: fixed; top: 1rem; z-index: 999991 }</style>")
    with st.container(key="working").spinner("Working", show_time=True):
        yield


def load_charting() -> None:
    """An unseen chart, so that the browser fetches Plotly while the visitor is still choosing a file."""
    st.html("<style>div:has(> .st-key-unseen) { position: fixed; visibility: hidden }</style>")
    with st.container(key="unseen", width=200):
        chart(heatmap(pd.DataFrame({"": [0]}, [""]), ("", "")), "Nothing yet")


def clickable_chart(figure: Figure, description: str, key: str) -> None:
    st.plotly_chart(
        _themed(figure), config=_CHART_CONFIG, alt=description, key=key, on_select="rerun", selection_mode="points"
    )


def _themed(figure: Figure) -> Figure:
    """Plotly would pick a heatmap's text colour as if its tints were solid."""
    colour = "#F2F3F5" if st.context.theme.type == "dark" else "#262730"
    return figure.update_traces(textfont_color=colour, selector={"type": "heatmap"})


def clicked_cell(key: str) -> tuple[int, int] | None:
    """The row and column last clicked on the heatmap with this key."""
    points = st.session_state[key]["selection"]["points"] if key in st.session_state else []
    return (round(points[0]["y"]), round(points[0]["x"])) if points else None


def table(frame: pd.DataFrame, name: str, columns: Mapping[str, Any] | None = None, room: int = _ROOM) -> None:
    grid(frame, columns, room)
    download(lambda: frame, name)


def grid(frame: pd.DataFrame, columns: Mapping[str, Any] | None = None, room: int = _ROOM) -> None:
    st.dataframe(frame.round(3), hide_index=True, column_config=narrowed(frame, columns, room), placeholder="")


def narrowed(frame: pd.DataFrame, columns: Mapping[str, Any] | None, room: int) -> dict[str, Any]:
    """The columns' settings. Long labels and names share `room` pixels, so that the figures stay in sight."""
    settings = dict(columns or {})
    texts = [name for name in frame.columns if frame[name].dtype == "str" and isinstance(settings.get(name, ""), str)]
    pixels = {name: frame[name].str.len().max() * _PIXELS_A_LETTER for name in texts if name != "reason"}
    long = [name for name, width in pixels.items() if width > _NARROWEST]
    width = max(room // max(len(long), 1), _NARROWEST)
    return settings | {
        name: st.column_config.TextColumn(settings.get(name), width=width) for name in long if pixels[name] > width
    }


def download(frame: Callable[[], pd.DataFrame], name: str, label: str = "Download CSV", key: str = "") -> None:
    file_button(label, f"{name}.csv", lambda: csv_bytes(frame()), "tertiary", key)


def file_button(
    label: str, name: str, content: Callable[[], str | bytes], kind: _Emphasis = "secondary", key: str = ""
) -> None:
    """The content is built only on a click, and then cannot see the session."""
    media = mimetypes.guess_type(name)[0] or "application/octet-stream"
    st.download_button(
        label,
        content,
        name,
        media,
        key=f"download {name} {key}",
        on_click="ignore",
        type=kind,
        icon=":material/download:",
    )


def start_download(name: str, content: bytes) -> None:
    """For a file that a form has just made. A download button cannot send a form's fields along."""
    address = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    # The id makes each download's markup new, so that the browser runs it again.
    link = {"id": uuid4().hex, "href": address, "download": name}
    described = json.dumps(link).replace("<", "\\u003c")
    script = f'<script>Object.assign(document.createElement("a"), {described}).click()</script>'
    st.html(script, unsafe_allow_javascript=True)


def decimals(title: str, explanation: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, format="%.3f", help=explanation)


def share(title: str, explanation: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, format="percent", step=0.001, help=explanation)


def whole(title: str, explanation: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, format="%,.0f", help=explanation)


def interval_columns(title: str) -> dict[str, Any]:
    return {
        "value": decimals(title),
        "low": decimals("low"),
        "high": decimals("high"),
        "raw_agreement": share("raw agreement"),
    }


def open_tab(titles: Sequence[str], key: str) -> str:
    """Draws a row of tabs and gives the chosen one, so that the page computes only that."""
    tabs = st.tabs(list(titles), key=key, on_change="rerun")
    return next((title for title, tab in zip(titles, tabs, strict=True) if tab.open), titles[0])


def colours_of(view: View) -> dict[str, str]:
    """They come from the whole study, so that a filter never repaints a label."""
    return label_colours(view.whole.ratings.in_classes)
