"""Files that go beside a batch: terms, a filled sheet, gold labels, texts."""

from collections.abc import Callable

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.layouts.selection import Role
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.batch import Batch
from agreement.project.view import View
from agreement.ui.controls import bound
from agreement.ui.session import session
from agreement.ui.text import plain
from agreement.ui.uploads import taken

_COMPANIONS: dict[Role, str] = {
    "gold": "Gold labels: a table of item and label, or an export with the right marks",
    "text": "Texts: a table of item and text",
    "chosen": "Chosen ratings: a list of extra votes, or the key to mixed-in gold",
}


def uploader(label: str, receive: Callable[[Source], None]) -> None:
    """A file that `receive` refuses changes nothing, and the reason is shown."""
    state = session()
    key, refusal = f"{label} {state.uploads}", f"refusal {label}"

    def take() -> None:
        for source in taken(key):
            state.uploads += 1
            try:
                receive(source)
            except InputError as error:
                st.session_state[refusal] = str(error)

    st.file_uploader(label, key=key, on_change=take)
    if message := st.session_state.pop(refusal, None):
        st.error(plain(message))


def several(label: str, receive: Callable[[Files], list[str]]) -> None:
    """`receive` says what it took and then what it did not, or else refuses all the files."""
    state = session()
    key, outcome_key = f"{label} {state.uploads}", f"outcome {label}"

    def take() -> None:
        state.uploads += 1
        try:
            st.session_state[outcome_key] = receive(Files.of_uploads(taken(key)))
        except InputError as error:
            st.session_state[outcome_key] = error

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take)
    outcome = st.session_state.pop(outcome_key, None)
    if isinstance(outcome, InputError):
        st.error(plain(f"Nothing was taken. {outcome}"))
    elif outcome:
        st.success(plain(outcome[0]))
        if notes := outcome[1:]:
            st.warning("\n".join(f"- {plain(note)}" for note in notes))


def in_use(name: str, remove: Callable[[], None], role: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/attach_file: {role.capitalize()}: {plain(quote(name))}")
        st.button("Remove", key=f"remove {role}", on_click=remove, type="tertiary")


def companion(batch: Batch, role: Role) -> None:
    if files := batch.reading.companions.get(role):
        in_use(files.name, lambda: session().attach(role, None), role)
    else:
        uploader(_COMPANIONS[role], lambda source: session().attach(role, source))


def gold(view: View) -> None:
    state = session()
    if state.batch is None:
        return
    companion(state.batch, "gold")
    chosen, whole = state.batch.options.gold_from, state.batch.study(view.study.name)
    sources = {
        **({chosen: chosen} if chosen else {}),
        **{name: f"Column {name}" for name in whole.metadata.columns},
        **{name: f"Annotator {name}" for name in whole.annotators if not whole.ratings.is_anonymous},
    }

    def take(name: str | None) -> None:
        state.dismiss()
        before = state.batch
        state.amend(gold_from=name)
        if state.batch and not state.batch.can_read(whole.name):
            state.batch = before
            state.notices.append(f"With {quote(str(name))} as the gold, no ratings would be left to measure.")

    st.selectbox(
        "Or take it from a column or an annotator",
        list(sources),
        None,
        sources.__getitem__,
        placeholder="Neither",
        help="An annotator who gives the gold is left out of the agreement figures.",
        **bound("gold_from", chosen, take),
    )
    st.caption("A column called gold and the export's control tasks are used without asking.")
