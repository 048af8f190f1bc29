"""The dashboard's entry point: `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from agreement.ui import navigation, saved_work, sidebar

PAGES = Path(__file__).resolve().parent / "pages"


def main() -> None:
    st.set_page_config(layout="wide", page_icon="🤝")
    page = navigation.menu(PAGES)
    with saved_work.kept():
        sidebar.draw()
        page.run()


# With a plain script, a cold server would run the file in pages/ alone and skip this one.
app = st.App(main)
