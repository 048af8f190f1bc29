"""Connecting to a database on the Data page, and how its table is read."""

from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import quote
from agreement.ingest.clean.scales import ORDERED_SCALES, usual_order
from agreement.ingest.options import ReadOptions
from agreement.ingest.sources.databases import ENGINES, Address, open_table
from agreement.ui import access, data_summary, hosting, labelling, navigation, tidying
from agreement.ui.controls import bound, choice
from agreement.ui.session import session
from agreement.ui.text import plain

if TYPE_CHECKING:
    from agreement.project.connected import ConnectedTable

_ADDRESS, _TABLE, _PASSWORD, _REFUSAL = (f"database {part}" for part in ("address", "table", "password", "refusal"))


def connect() -> None:
    if not access.is_allowed():
        return
    with st.form("database", border=False, width=520):
        explanation = "PostgreSQL's URL, pyspark:// for Spark, or the path of a DuckDB file or a folder of Parquet."
        st.text_input("Database", placeholder="postgresql://user@host/database", key=_ADDRESS, help=explanation)
        st.text_input("Table or view", placeholder="With a row for each rating", key=_TABLE)
        st.text_input("Password, if it needs one", type="password", autocomplete="off", key=_PASSWORD)
        st.form_submit_button("Measure it", type="primary", on_click=_open)
    st.caption(
        "It is only read. Sums and a sample of the items come back, and neither they nor the password are stored."
    )
    if refusal := st.session_state.pop(_REFUSAL, None):
        st.error(plain(refusal))


def _open() -> None:
    fields = st.session_state
    try:
        address = Address.of(fields[_ADDRESS], fields[_PASSWORD])
        if address.password:  # it must not stay in sight, if it was typed in the address
            fields[_ADDRESS], fields[_PASSWORD] = address.url, address.password
        _refuse_what_is_the_hosts(address)
        source = open_table(address, fields[_TABLE].strip() or None)
    except InputError as error:
        fields[_REFUSAL] = str(error)
        return
    # These need Ibis, whose lack `open_table` explains.
    from agreement.project.connected import ConnectedTable
    from agreement.warehouse.reading import TableReading

    fields[_ADDRESS], fields[_PASSWORD] = str(address), ""
    session().connect(ConnectedTable(TableReading(source, ReadOptions()), f"{ENGINES[address.engine]} at {address}"))


def _refuse_what_is_the_hosts(address: Address) -> None:
    """A visitor to a hosted dashboard gets none of its files, its Spark or its saved passwords."""
    if hosting.is_own():
        return
    parts = urlsplit(address.url.replace("[", "").replace("]", ""))
    is_own_server = parts.hostname and "%" not in parts.netloc and parse_qs(parts.query).keys() <= {"sslmode"}
    if not (hosting.may_connect() and address.engine == "postgres" and address.password and is_own_server):
        raise InputError("A hosted dashboard connects only to PostgreSQL, by its host and with a password.")


def page(table: "ConnectedTable") -> None:
    state = session()
    question = state.selection.question if state.selection else None
    study, problem = None, table.problem
    try:
        study = table.study(question) if question else None
    except InputError as error:
        problem = str(error)
    with st.container():
        with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
            st.markdown(f"**{plain(f'Connected to {quote(table.name)}, in {table.place}.')}**", width="stretch")
            st.button("Read it again", on_click=state.amend, icon=":material/refresh:")
            if study and st.button("See the results", type="primary", icon=":material/arrow_forward:"):
                navigation.go_to("overview")
        if study:
            data_summary.warnings(study)
            data_summary.counts(study)
        else:
            st.error(plain(str(problem)))
    st.header("How it is read")
    _columns(table)
    if question:
        _labels(table, question, study.scale if study else "nominal")


def _columns(table: "ConnectedTable") -> None:
    try:
        options = table.reading.first_rows.mapping if table.reading.is_small else table.reading.options
    except InputError:  # the page says which column to name
        options = table.options
    names = {name: name for name in table.reading.source.expression.columns}
    with st.container(horizontal=True):
        for role in ("item", "annotator", "label"):
            choice(f"{role.title()} column", names, bound(role, getattr(options, role)))


def _labels(table: "ConnectedTable", question: str, read_as: str) -> None:
    options = table.options.for_question(question)
    labels, annotators = table.names(question)
    scale = options.scale or read_as
    scales = {name: title for name, title in labelling.SCALES.items() if name in ("nominal", *ORDERED_SCALES, scale)}

    def rescale(new: str) -> None:
        session().amend_labels(
            question, scale=new, order=() if new == "nominal" else options.order or usual_order(labels)
        )

    if scale in scales:
        choice("Scale", scales, bound("scale", scale, rescale), "On an ordered scale a near miss earns partial credit.")
    if scale in ORDERED_SCALES:
        labelling.label_order(options, labels, question, scale)
    tidying.controls(options, question, lambda: (labels, annotators))
