"""The pages, and moving between them."""

from functools import partial
from pathlib import Path

import streamlit as st

from agreement.ui.session import session

# By the user's job. Each name is a page's file and its address, and has an icon.
_GROUPS = {
    "Start": {"projects": "folder_open", "data": "upload_file"},
    "Understand": {
        "overview": "speed",
        "classes": "label",
        "confusion": "grid_on",
        "disagreements": "forum",
        "causes": "troubleshoot",
    },
    "Team": {"annotators": "group", "gold": "verified", "judges": "smart_toy", "batches": "timeline"},
    "Act": {"decide": "rule", "guideline": "menu_book", "planner": "calculate"},
    "Vendors": {"acceptance": "gavel", "scorecard": "leaderboard"},
}
_TITLES = {"batches": "Trends"}


def menu(folder: Path) -> st.Page:
    # It is fixed for the visit, since the page at the root must not change under the visitor.
    if "start page" not in st.session_state:
        st.session_state["start page"] = "projects" if session().starts_on_projects else "data"
    start = st.session_state["start page"]
    pages = {
        name: st.Page(
            folder / f"{name}.py",
            title=_TITLES.get(name, name.title()),
            icon=f":material/{icon}:",
            url_path="start" if name == start else name,
            default=name == start,
        )
        for group in _GROUPS.values()
        for name, icon in group.items()
    }
    st.session_state["pages"] = pages
    groups = {title: [pages[name] for name in group] for title, group in _GROUPS.items()}
    # The default page answers only at the root, so its own address needs a page that leads there.
    groups["Start"].append(st.Page(partial(go_to, start), title=start.title(), url_path=start, visibility="hidden"))
    return st.navigation(groups, expanded=True)


def link(name: str, label: str) -> None:
    st.page_link(st.session_state["pages"][name], label=label)


def go_to(name: str) -> None:
    st.switch_page(st.session_state["pages"][name])
