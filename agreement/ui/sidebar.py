"""The filters and settings. They are drawn by the entry point, so they keep their values on every page."""

from contextlib import suppress

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import shorten
from agreement.core.study import Study
from agreement.measures.bands import BANDS
from agreement.measures.intervals import METHOD_TITLES, IntervalOptions
from agreement.project.batch import Batch
from agreement.project.view import Selection
from agreement.ui import address, periods
from agreement.ui.session import session
from agreement.ui.text import plain

_MOST_FILTERS_IN_SIGHT = 3
# Set once this visit has taken what filters it can from the address.
_RECALLED, _PERIOD_RECALLED = "filters recalled", "period recalled"


def draw() -> None:
    state = session()
    state.selection = None
    if state.batch and state.batch.questions:
        with st.sidebar:
            state.selection = _selection(state.batch)
    elif state.table and state.table.questions:
        with st.sidebar:
            state.selection = _on_the_table()
    with st.container():
        if not st.session_state.get(_RECALLED) and address.has_filters():
            st.info("The filters in this page's address were for other data, so none are set.")
    st.session_state[_RECALLED] = st.session_state[_PERIOD_RECALLED] = True
    address.keep(state.selection, state.batch)


def _selection(batch: Batch) -> Selection:
    st.markdown(f"**{plain(shorten(batch.name, 60))}**" + (" :orange-badge[synthetic]" if batch.synthetic else ""))
    question = batch.questions[0]
    if len(batch.questions) > 1:
        question = _question(batch)
    try:
        study = batch.study(question)
    except InputError:  # the page says why
        return Selection(question, interval=_settings())
    if not st.session_state.get(_RECALLED) and address.has_filters():
        _recall_filters(batch, study)
    if not st.session_state.get(_PERIOD_RECALLED):
        session().period = session().period or address.recalled_period(batch)
    period = periods.picker(study)
    annotators = []
    if not study.ratings.is_anonymous:
        key = f"annotators {batch.upload_id}"
        annotators = st.multiselect("Annotators", study.annotators, placeholder="Everyone", key=key)
    return Selection(question, tuple(annotators), _metadata(study, batch.upload_id), _settings(), period)


def _on_the_table() -> Selection:
    table = session().table
    assert table
    st.markdown(f"**{plain(shorten(table.name, 60))}**")
    question = st.selectbox("Question", table.questions) if table.questions[1:] else table.questions[0]
    try:
        with st.spinner("The database is adding up the ratings", show_time=True):
            study = table.study(question)
    except InputError:  # the page says why
        return Selection(question, interval=_settings())
    period = periods.picker(study)
    annotators = st.multiselect(
        "Annotators", study.annotators, placeholder="Everyone", key=f"annotators {table.upload_id}"
    )
    return Selection(question, tuple(annotators), (), _settings(), period)


def _recall_filters(batch: Batch, study: Study) -> None:
    if (filters := address.recalled(study, batch.id)) is None:
        return
    st.session_state[_RECALLED] = True
    st.session_state[f"annotators {batch.upload_id}"] = list(filters.annotators)
    st.session_state[f"columns {batch.upload_id}"] = [name for name, _ in filters.metadata]
    for name, values in filters.metadata:
        st.session_state[f"metadata {batch.upload_id} {name}"] = list(values)


def _question(batch: Batch) -> str:
    store, key = session().store, f"question {batch.upload_id}"
    if key not in st.session_state and not batch.reading.named:
        last = [one.question for one in store.everything() if one.id == batch.id and one.question in batch.questions]
        st.session_state[key] = [*last, *batch.questions][0]
    if not st.session_state.get(_RECALLED) and (linked := address.recalled_question(batch)):
        st.session_state[key] = linked

    def remember() -> None:
        with suppress(InputError):  # saving what matters will say why
            store.batches.mark_used(batch.id, st.session_state[key])

    return st.selectbox("Question", batch.questions, key=key, on_change=remember)


def _metadata(study: Study, upload_id: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    columns = list(study.item_details.metadata_values)
    if len(columns) > _MOST_FILTERS_IN_SIGHT:
        columns = st.multiselect("Filter by", columns, placeholder="Choose columns", key=f"columns {upload_id}")
    chosen = {
        name: st.multiselect(
            plain(shorten(name, 40)),
            study.item_details.metadata_values[name],
            format_func=lambda value: value or "(blank)",
            placeholder="Any",
            key=f"metadata {upload_id} {name}",
        )
        for name in columns
    }
    return tuple((name, tuple(values)) for name, values in chosen.items() if values)


def _settings() -> IntervalOptions:
    with st.expander("Settings", icon=":material/tune:"):
        project = session().project
        session().bands = st.selectbox(
            "Bands",
            list(BANDS),
            format_func=lambda name: BANDS[name].title,
            key="bands",
            bind="query-params",
            persist_state="session",
            disabled=bool(project and project.target),
            help="The words for ranges of agreement. All three are conventions. A project's target takes their place.",
        )
        level = st.number_input(
            "Interval level (%)", 50.0, 99.9, 95.0, 1.0, "%g", key="level", bind="query-params", persist_state="session"
        )
        method = st.selectbox(
            "Interval method",
            list(METHOD_TITLES),
            format_func=METHOD_TITLES.__getitem__,
            key="method",
            bind="query-params",
            persist_state="session",
            help="Strict is the wider kind that verdicts use. Percentile and BCa are for comparison with papers, "
            "and are too narrow when a class is rare.",
        )
        session().previews = st.toggle(
            "Image and audio previews",
            key="previews",
            persist_state="session",
            help="Your browser will fetch the addresses in the export, so their servers will see the requests.",
        )
    return IntervalOptions(round(level / 100, 6), method)
