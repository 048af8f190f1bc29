"""The pages, and moving between them."""

from pathlib import Path

import streamlit as st

_ICONS = {
    "data": "upload_file",
    "overview": "speed",
    "classes": "label",
    "confusion": "grid_on",
    "disagreements": "forum",
    "decide": "rule",
    "annotators": "group",
    "gold": "verified",
    "batches": "timeline",
    "acceptance": "gavel",
    "judges": "smart_toy",
    "planner": "calculate",
}


def menu(folder: Path) -> st.Page:
    """Each name is a page's file and its address."""
    pages = {
        name: st.Page(
            folder / f"{name}.py",
            title=name.title(),
            icon=f":material/{icon}:",
            url_path="start" if name == "data" else name,
            default=name == "data",
        )
        for name, icon in _ICONS.items()
    }
    st.session_state["pages"] = pages
    # The default page answers only at the root, so /data needs a page of its own that leads there.
    alias = st.Page(lambda: go_to("data"), title="Data", url_path="data", visibility="hidden")
    return st.navigation([*pages.values(), alias], expanded=True)


def link(name: str, label: str) -> None:
    st.page_link(st.session_state["pages"][name], label=label)


def go_to(name: str) -> None:
    st.switch_page(st.session_state["pages"][name])
