"""The name, the mark, and the few styles that Streamlit's theme cannot set."""

from pathlib import Path

import streamlit as st

_ASSETS = Path(__file__).parent / "assets"


def apply() -> None:
    mark = (_ASSETS / "mark.svg").read_text(encoding="utf-8")
    st.set_page_config(layout="wide", page_icon=mark)
    st.logo((_ASSETS / "logo.svg").read_text(encoding="utf-8"), size="large", icon_image=mark)
    st.html(_ASSETS / "styles.css")
