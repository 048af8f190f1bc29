"""The visitor's session: the loaded batch, and a new upload that is still being mapped."""

import json
import os
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from agreement.errors import InputError
from agreement.measures.bands import BandsName
from agreement.readers.api import OPEN_AT_START, only_file
from agreement.readers.options import ReadOptions
from agreement.readers.source import Source
from agreement.review.disagreements import ItemQuery
from agreement.ui.batch import Batch, Selection


@dataclass
class Session:
    batch: Batch | None = None
    # An upload that cannot be read yet. It replaces `batch` only once it can, so a bad file loses nothing.
    draft: Batch | None = None
    refusal: str | None = None
    selection: Selection | None = None
    bands: BandsName = "landis-koch"
    # Set by a finding's link, for the Disagreements page to pick up.
    wanted_items: ItemQuery | None = None
    uploads: int = 0

    def load(self, source: Source, options: ReadOptions, *, synthetic: bool = False) -> None:
        self.dismiss()
        self.uploads += 1
        try:
            self._offer(Batch.open(source, options, synthetic=synthetic))
        except InputError as error:
            self.refusal = str(error)

    def dismiss(self) -> None:
        self.draft = self.refusal = None

    def amend(self, **changes: Any) -> None:
        """Change how the batch on the Data page is read."""
        self.refusal = None
        if self.draft:
            self._offer(replace(self.draft, **changes))
        elif self.batch:
            self.batch = replace(self.batch, **changes)

    def _offer(self, batch: Batch) -> None:
        if batch.is_readable():
            self.batch, self.draft = batch, None
        else:
            self.draft = batch


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = _new_session()
    current: Session = st.session_state["session"]
    return current


def _new_session() -> Session:
    fresh = Session()
    if start := json.loads(os.environ.get(OPEN_AT_START, "null")):
        try:
            fresh.load(only_file(start["files"]), ReadOptions(**start["options"]))
        except InputError as error:
            fresh.refusal = str(error)
    return fresh
