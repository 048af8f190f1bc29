"""Charts and tables as every page shows them."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from agreement.report.as_csv import csv_bytes
from agreement.report.figures import Figure

_CHART_CONFIG = {"displayModeBar": False, "doubleClick": False, "showAxisDragHandles": False, "showTips": False}


def chart(figure: Figure, description: str) -> None:
    st.plotly_chart(figure, config=_CHART_CONFIG, alt=description)


def clickable_chart(figure: Figure, description: str, key: str) -> None:
    st.plotly_chart(figure, config=_CHART_CONFIG, alt=description, key=key, on_select="rerun", selection_mode="points")


def clicked_cell(key: str) -> tuple[int, int] | None:
    """The row and column last clicked on the heatmap with this key."""
    points = st.session_state[key]["selection"]["points"] if key in st.session_state else []
    return (round(points[0]["y"]), round(points[0]["x"])) if points else None


def table(frame: pd.DataFrame, name: str, columns: Mapping[str, Any] | None = None) -> None:
    st.dataframe(frame.round(3), hide_index=True, column_config=columns, placeholder="")
    download(lambda: frame, name)


def download(frame: Callable[[], pd.DataFrame], name: str, label: str = "Download CSV") -> None:
    """The table is built only on a click."""
    st.download_button(
        label,
        lambda: csv_bytes(frame()),
        f"{name}.csv",
        "text/csv",
        key=f"download {name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def decimals(title: str, explanation: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, format="%.3f", help=explanation)


def share(title: str, explanation: str | None = None) -> Any:
    return st.column_config.NumberColumn(title, format="percent", step=0.001, help=explanation)
