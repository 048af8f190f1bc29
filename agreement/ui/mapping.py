"""Controls that show how files and columns were read, and correct it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import shorten
from agreement.ingest.clean.joining import BY_FILE_NAME, BY_ID, BY_TEXT, NOT_JOINED
from agreement.ingest.layouts.choosing import roles_of
from agreement.ingest.layouts.columns import id_columns
from agreement.ingest.options import COLUMN_ROLES, ROW_NUMBER, ReadOptions
from agreement.project.batch import Batch
from agreement.ui.controls import bound, choice
from agreement.ui.session import session
from agreement.ui.text import plain

_LAYOUTS = {
    "long": "A row per rating",
    "wide": "A column per annotator",
    "table": "A table of counts",
    "raters-in-rows": "A row per annotator",
    "pairs": "Names beside their labels",
    "checklist": "A yes or no for each category",
    "votes": "Votes per class",
    "lists": "A list of labels per item",
    "anonymous": "A row per rating, without names",
}
# For each layout, what stands in for an annotator column, and what its several columns of answers are.
_WITHOUT_ANNOTATOR = {"long": "The file or sheet", "raters-in-rows": "The row number", "lists": "Not named"}
_ANSWER_COLUMNS = {"votes": "Classes' columns", "raters-in-rows": "Items' columns"}
_HEADER_ROWS_OFFERED = 20
_JOINS = {
    BY_ID: "Their id",
    BY_FILE_NAME: "Their file name",
    BY_TEXT: "Their text",
    NOT_JOINED: "Nothing: separate batches",
}
_ANNOTATORS_FROM = {"column": "The export itself", "file": "The file or sheet", "folder": "The folder"}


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
    ratings = None if batch.problem else batch.reading.merged
    if sheets := list(dict.fromkeys(one.sheet for one in documents if one.sheet)):
        read = [documents[part].sheet for part in sorted(ratings.export.formats)] if ratings else options.sheets or ()
        # Other sheets have other columns.
        fresh = dict.fromkeys(("layout", "header_row", "question", "content", "join", *COLUMN_ROLES))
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
    guessed = () if batch.problem else batch.reading.merged.content_columns
    value = batch.options.content or (guessed[0] if len(guessed) == 1 else None)
    arguments = bound("content", value if value in names else None)
    st.selectbox("Item content", names, index=None, placeholder=", ".join(guessed) or "None", **arguments)


def readings(batch: Batch) -> None:
    """Where the reading is in doubt, one click settles it."""
    if not (offered := {} if batch.problem else batch.reading.merged.export.readings):
        return
    with st.container(border=True):
        if len(offered) > 1:
            st.markdown("**This table can be read in two ways, which give different figures.** Which is right?")
        else:
            st.markdown("**Little shows that this table holds ratings.** Confirm it, or change how it is read below.")
        with st.container(horizontal=True):
            for place, (words, settings) in enumerate(offered.items()):
                title = words[0].upper() + words[1:] + (" (shown now)" if place == 0 else "")
                st.button(plain(title), key=f"reading {place}", on_click=_settle, args=(settings,))


def _settle(settings: dict[str, Any]) -> None:
    session().amend(**settings, question=None)
    session().confirm()


def header(batch: Batch) -> None:
    """Offered also where the table cannot be read, since a wrong header is a common cause."""
    is_plain = batch.problem or batch.reading.merged.export.mappings
    grids = [one for one in batch.tables or batch.reading.files.documents if one.raw is not None]
    if not (is_plain and grids):
        return
    rows = grids[0].filled.iloc[:_HEADER_ROWS_OFFERED, :8]
    captions = {
        int(number): f"{number}: {shorten(', '.join(filter(None, row)), 50)}" for number, *row in rows.itertuples()
    }
    chosen = batch.options.header_rows if batch.options.header_row is not None else grids[0].header
    if chosen is None:
        chosen = ()
        with suppress(InputError):
            chosen = (int(grids[0].cells.index[0]),)
    captions = {0: "No header", **captions} | {number: str(number) for number in chosen if number not in captions}

    def assign(numbers: list[int]) -> None:
        # "No header" replaces any rows, and a row replaces "No header". Another header has other names.
        own = () if numbers[-1:] == [0] else tuple(filter(None, numbers)) or None
        session().amend(header_row=own, **dict.fromkeys(("layout", "question", "content", *COLUMN_ROLES)))

    st.multiselect(
        "Header row",
        list(captions),
        format_func=captions.__getitem__,
        select_all=False,
        help="The row that names the columns. Choose several if the names take two or three rows.",
        **bound("header_row", list(chosen) or [0], assign),
    )


def columns(batch: Batch) -> None:
    """A tool's export needs no mapping, and is offered one only if it cannot be read as it is."""
    if not batch.tables or not (batch.problem or batch.reading.merged.export.mappings):
        return
    shown = batch.options if batch.problem else batch.reading.mapping
    layout = shown.layout or ("wide" if shown.raters else "long" if batch.problem else None)
    names = list(dict.fromkeys(name for document in batch.tables for name in document.table.columns))
    roles = roles_of(layout)

    def assign(role: str, chosen: Any) -> None:
        """The guesses on show are kept, except where the column has just been given another role."""
        taken = chosen if isinstance(chosen, list) else id_columns(chosen, names)
        kept = {other: getattr(shown, other) for other in COLUMN_ROLES if getattr(shown, other) not in taken}
        for several in ("raters", "label_columns"):
            kept[several] = [name for name in getattr(shown, several) or () if name not in taken] or None
        if role in ("label", "raters"):
            kept["label_columns"] = None
        changes = dict.fromkeys(COLUMN_ROLES) | kept | {role: chosen or None}
        session().amend(**changes, layout=layout, question=None)

    def pick(role: str, title: str, otherwise: str = "Choose a column") -> None:
        value = getattr(shown, role)
        arguments = bound(role, value if value in names else None, lambda chosen: assign(role, chosen))
        placeholder = "Choose a column" if batch.problem else otherwise
        st.selectbox(title, names, index=None, placeholder=placeholder, **arguments)

    def pick_several(role: str, title: str, chosen: Sequence[str] | None) -> None:
        arguments = bound(role, [name for name in chosen or () if name in names], lambda new: assign(role, new))
        st.multiselect(title, names, placeholder="Guessed", **arguments)

    with st.container(horizontal=True):
        fresh = dict.fromkeys((*COLUMN_ROLES, "question"))
        choice("Layout", _LAYOUTS, bound("layout", layout, lambda new: session().amend(layout=new, **fresh)))
        if "item" in roles:
            keys = [name for name in id_columns(shown.item, names) if name in (*names, ROW_NUMBER)]
            st.multiselect(
                "Item",
                [*names, ROW_NUMBER],
                placeholder="No id column",
                select_all=False,
                help="Choose two columns if it takes both to identify an item.",
                **bound("item", keys, lambda chosen: assign("item", ",".join(chosen))),
            )
        if "annotator" in roles:
            pick("annotator", "Annotator", _WITHOUT_ANNOTATOR.get(str(layout), "Choose a column"))
        if "category" in roles:
            pick("category", "Category")
        if "label" in roles:
            pick("label", "Label", "Several questions")
        if "item" in roles:
            _content(names, batch)
    if "raters" in roles:
        pick_several("raters", "Annotators' columns", shown.raters)
    elif layout in _ANSWER_COLUMNS:
        guessed = shown if batch.problem else batch.reading.merged.export.mappings[0]
        pick_several("label_columns", _ANSWER_COLUMNS[layout], guessed.label_columns)
