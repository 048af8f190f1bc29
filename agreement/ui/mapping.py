"""Controls that show how files and columns were read, and correct it."""

from typing import Any

import streamlit as st

from agreement.ingest.clean.joining import BY_FILE_NAME, BY_ID, BY_TEXT, NOT_JOINED
from agreement.ingest.layouts.columns import id_columns
from agreement.ingest.options import ROW_NUMBER, ReadOptions
from agreement.project.batch import Batch
from agreement.ui.controls import bound, choice
from agreement.ui.session import session

_LAYOUTS = {"long": "A row per rating", "wide": "A column per annotator", "table": "A table of counts"}
_JOINS = {
    BY_ID: "Their id",
    BY_FILE_NAME: "Their file name",
    BY_TEXT: "Their text",
    NOT_JOINED: "Nothing: separate batches",
}
_ANNOTATORS_FROM = {"column": "The export itself", "file": "The file or sheet", "folder": "The folder"}
_COLUMN_ROLES = ("item", "annotator", "label", "raters")


def earlier_settings(batch: Batch) -> None:
    earlier, fresh = session().earlier_options, ReadOptions(encoding=batch.options.encoding)
    if earlier not in (None, fresh) and batch.options == fresh:
        st.button(
            "Use the settings of the previous upload",
            on_click=session().amend,
            kwargs=vars(earlier),
            icon=":material/history:",
        )
    elif batch.options != fresh:
        st.button(
            "Guess everything afresh",
            on_click=session().amend,
            kwargs=vars(fresh),
            icon=":material/refresh:",
            type="tertiary",
        )


def files(batch: Batch) -> None:
    options, documents = batch.options, batch.reading.files.documents
    ratings = None if batch.problem else batch.reading.ratings
    if sheets := list(dict.fromkeys(one.sheet for one in documents if one.sheet)):
        read = [documents[part].sheet for part in sorted(ratings.export.formats)] if ratings else options.sheets or ()
        # Other sheets have other columns.
        fresh = dict.fromkeys(("layout", "question", "content", "join", *_COLUMN_ROLES))
        chosen = [name for name in sheets if name in read]
        st.multiselect("Sheets", sheets, **bound("sheets", chosen, lambda new: session().amend(sheets=new, **fresh)))

    fields = [*ratings.content_columns, *ratings.fields.columns] if ratings else []
    # A lone plain table has its item and annotator among its columns, below.
    if len(documents) == 1 and ratings and ratings.export.mappings and not (options.join or options.annotator_from):
        return
    joined = ratings.joined_by if ratings else options.join or (BY_ID,)
    joins = {**_JOINS, **{name: f"Column {name}" for name in fields if name not in _JOINS}}
    joins.setdefault(shown := ", ".join(joined), f"Columns {shown}")
    source = options.annotator_from or ("file" if ratings and ratings.named_by_path else "column")
    with st.container(horizontal=True):
        choice("Items are matched by", joins, bound("join", shown, lambda new: session().amend(join=[new])))
        choice("Annotators are named by", _ANNOTATORS_FROM, bound("annotator_from", source))
        if ratings and not ratings.export.mappings:
            _content(fields, batch)


def _content(names: list[str], batch: Batch) -> None:
    guessed = () if batch.problem else batch.reading.ratings.content_columns
    value = batch.options.content or (guessed[0] if len(guessed) == 1 else None)
    arguments = bound("content", value if value in names else None)
    st.selectbox("Item content", names, index=None, placeholder=", ".join(guessed) or "None", **arguments)


def columns(batch: Batch) -> None:
    """A tool's export needs no mapping, and is offered one only if it cannot be read as it is."""
    if not batch.tables or not (batch.problem or batch.reading.ratings.export.mappings):
        return
    shown = batch.options if batch.problem else batch.reading.mapping
    layout = shown.layout or ("wide" if shown.raters else "long" if batch.problem else None)
    names = list(dict.fromkeys(name for document in batch.tables for name in document.table.columns))

    def assign(role: str, chosen: Any) -> None:
        """The guesses on show are kept, except where the column has just been given another role."""
        taken = chosen if role == "raters" else id_columns(chosen, names)
        kept = {other: getattr(shown, other) for other in _COLUMN_ROLES if getattr(shown, other) not in taken}
        kept["raters"] = [name for name in shown.raters or () if name not in taken] or None
        session().amend(
            **dict.fromkeys(_COLUMN_ROLES) | kept | {role: chosen or None, "layout": layout, "question": None}
        )

    def pick(role: str, title: str, choices: list[str], otherwise: str = "Choose a column") -> None:
        value = getattr(shown, role)
        arguments = bound(role, value if value in choices else None, lambda chosen: assign(role, chosen))
        st.selectbox(
            title, choices, index=None, placeholder="Choose a column" if batch.problem else otherwise, **arguments
        )

    with st.container(horizontal=True):
        fresh = dict.fromkeys((*_COLUMN_ROLES, "question"))
        choice("Layout", _LAYOUTS, bound("layout", layout, lambda new: session().amend(layout=new, **fresh)))
        if layout in ("table", None):
            return
        keys = [name for name in id_columns(shown.item, names) if name in (*names, ROW_NUMBER)]
        st.multiselect(
            "Item",
            [*names, ROW_NUMBER],
            placeholder="No id column",
            select_all=False,
            help="Choose two columns if it takes both to identify an item.",
            **bound("item", keys, lambda chosen: assign("item", ",".join(chosen))),
        )
        if layout == "long":
            pick("annotator", "Annotator", names, "The file or sheet")
            pick("label", "Label", names, "Several questions")
        _content(names, batch)
    if layout == "wide":
        raters = [name for name in shown.raters or () if name in names]
        arguments = bound("raters", raters, lambda chosen: assign("raters", chosen))
        st.multiselect("Annotators' columns", names, placeholder="Guessed", **arguments)
