"""The visitor's session: the loaded batch, and a new upload that is still being mapped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from agreement import startup
from agreement.acceptance.terms import holds_terms, load_terms
from agreement.errors import InputError
from agreement.measures.bands import BandsName
from agreement.readers.api import open_reading
from agreement.readers.files import Files
from agreement.readers.options import LabelOptions, ReadOptions
from agreement.readers.reading import Reading
from agreement.readers.settings import load_settings
from agreement.readers.source import Source
from agreement.readers.tables.selection import Role
from agreement.review.disagreements import ItemQuery
from agreement.ui.batch import Batch, Selection
from agreement.ui.contract import Contract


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
    previews: bool = False
    # How the batch before was read. A new upload starts afresh, and is offered these.
    earlier_options: ReadOptions | None = None
    contract: Contract = field(default_factory=Contract)

    @property
    def on_data_page(self) -> Batch | None:
        return self.draft or self.batch

    def load(self, read: Callable[[], Reading], *, synthetic: bool = False) -> None:
        self.dismiss()
        self.uploads += 1
        if self.batch and not self.batch.synthetic:
            self.earlier_options = self.batch.options
        try:
            self._offer(Batch(read(), synthetic))
        except InputError as error:
            self.refusal = str(error)

    def upload(
        self, sources: Sequence[Source], options: ReadOptions, *, synthetic: bool = False, add: bool = False
    ) -> None:
        """A settings file among the uploads applies to the others or, on its own, to what is loaded."""
        stored = [source for source in sources if source.name.lower().endswith(".toml") and "/" not in source.name]
        data, current = [source for source in sources if source not in stored], self.on_data_page
        terms = list(filter(holds_terms, stored))
        saved = [source for source in stored if source not in terms]

        def read() -> Reading:
            if terms:
                self.use_terms(terms[0])
            chosen = load_settings(saved[0]) if saved else options
            if data and add and current:
                files = current.reading.files.followed_by(Files.of_uploads(data, chosen.encoding))
                return replace(current.reading, files=files, options=chosen if saved else current.options)
            if data:
                return Reading(Files.of_uploads(data, chosen.encoding), chosen)
            if current is None:
                raise InputError(f"{stored[0].name} holds no ratings. Upload it together with an export.")
            return replace(current.reading, options=chosen if saved else current.options)

        self.load(read, synthetic=synthetic or bool(not data and current and current.synthetic))

    def use_terms(self, source: Source) -> None:
        load_terms(source)
        self.contract = replace(self.contract, terms_file=source)

    def attach(self, role: Role, source: Source | None) -> None:
        """Gives the loaded batch a table of gold labels or of texts, or takes it away."""
        if self.batch:
            companions = {name: files for name, files in self.batch.reading.companions.items() if name != role}
            companions |= {role: Files.of_uploads([source], self.batch.options.encoding)} if source else {}
            changed = replace(self.batch, reading=replace(self.batch.reading, companions=companions))
            if changed.problem:
                raise InputError(changed.problem)
            self.batch = changed

    def dismiss(self) -> None:
        self.draft = self.refusal = None

    def amend(self, **changes: Any) -> None:
        """Change how the batch on the Data page is read."""
        self.refusal = None
        if self.draft:
            self._offer(self.draft.with_options(replace(self.draft.options, **changes)))
        elif self.batch:
            self.batch = self.batch.with_options(replace(self.batch.options, **changes))

    def amend_labels(self, question: str, **changes: Any) -> None:
        if batch := self.on_data_page:
            current = batch.options.for_question(question)
            own = {name: getattr(current, name) for name in vars(LabelOptions())} | changes
            self.amend(questions={**batch.options.questions, question: LabelOptions(**own)})

    def _offer(self, batch: Batch) -> None:
        if batch.is_readable():
            if self.batch and self.batch.reading.files is not batch.reading.files:
                self.contract = Contract(self.contract.terms_file)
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
    if start := startup.requested():
        fresh.load(lambda: open_reading(*start))
    return fresh
