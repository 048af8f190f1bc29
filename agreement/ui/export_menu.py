"""The one menu that holds whatever can be downloaded from the page."""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

THIS_PAGE, REPORT = "From this page", "The report"
_KEY = "export menu"


@dataclass
class _Menu:
    """It is drawn when it gets its first entry, since nothing can be drawn once a page has stopped early."""

    place: DeltaGenerator
    sections: dict[str, DeltaGenerator] = field(default_factory=dict)
    titled: set[str] = field(default_factory=set)


def reserve() -> None:
    st.session_state[_KEY] = _Menu(st.container(key="export", width="content"))


def section(title: str = THIS_PAGE) -> DeltaGenerator:
    menu: _Menu = st.session_state[_KEY]
    if not menu.sections:
        popover = menu.place.popover("Export", icon=":material/download:")
        menu.sections = {name: popover.container(gap="xxsmall") for name in (THIS_PAGE, REPORT)}
    if title not in menu.titled:
        menu.titled.add(title)
        menu.sections[title].markdown(f"**{title}**")
    return menu.sections[title]
