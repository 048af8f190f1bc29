"""Can I trust this batch, and what should I do first?"""

import streamlit as st

from agreement.core.machine import meanwhile
from agreement.core.phrases import quote
from agreement.measures.catalogue import lookup
from agreement.report import figures, sentences, tables
from agreement.report.colours import BLUE, GREY, MOST_COLOURS
from agreement.review.advice import SAMPLING_STATEMENTS, renaming
from agreement.ui import data_summary, deliveries, display, headline, navigation
from agreement.ui.guard import current_view
from agreement.ui.session import session
from agreement.ui.text import plain

MOST_ANNOTATORS = 20

st.title("Overview")
view = current_view(needs_overlap=False, of_a_table="every row")
study, bands = view.study, session().bands

state = session()
if state.batch and state.selection and len(state.batch.questions) > 1:
    with st.expander(f"All {len(state.batch.questions)} questions", expanded=True):
        columns = display.interval_columns("Agreement")
        table = state.batch.all_questions(state.selection, bands)
        display.table(table, "questions", columns | {"raw agreement": display.share("Raw agreement")})
    st.header(plain(f"Question {quote(study.name)}"), anchor=False)
    st.caption("Pick another in the sidebar.")

with meanwhile(lambda: view.coefficients):
    headline.advice(view)
if state.project:
    headline.latest_week(view)
deliveries.standing_line()
data_summary.warnings(study)
if study.warnings:
    navigation.link("data", "Check how the files were read")
if study.provenance.renames:
    st.caption(plain(renaming(study)))
if study.n_shared_items:
    headline.figures_row(view, bands)
sampling = SAMPLING_STATEMENTS[study.sampling]
if study.sampling == "enriched":
    st.warning(sampling)

st.header("Findings")
headline.findings(view)

if not study.ratings.is_anonymous:
    st.header(f"Each annotator's {study.kind.wording.classes}")
    classes = study.ratings.in_classes
    mix = tables.label_count_table(
        classes, MOST_ANNOTATORS, len(classes.labels) if study.kind.is_ordered else MOST_COLOURS
    )
    display.chart(
        figures.label_mix(mix, display.colours_of(view)), "The share of each label in each annotator's ratings"
    )
    if len(mix) < len(study.annotators):
        st.caption(f"The {len(mix)} busiest of {len(study.annotators):,} annotators. The Export menu has everyone.")
    header = ("annotator", "label", "ratings")
    display.download(
        lambda: tables.cell_table(classes.label_counts, study.annotators, classes.labels, header),
        "labels",
        "Each annotator's labels",
    )

if study.n_shared_items:
    st.header("Every coefficient")
    estimates = view.coefficients.values()
    plotted = {one.title: one for one in estimates if not (one.undefined or lookup(one.name).is_a_distance)}
    if plotted:
        st.caption(
            f"They differ mostly in {study.kind.wording.coefficients_differ_in}. "
            f"Judge by the blue one, and do not pick the highest. "
            f"All rest on the same {view.headline.items:,} items."
        )
        colours = [BLUE if one is view.headline else GREY for one in plotted.values()]
        display.chart(figures.interval_plot(plotted, colours), "Every coefficient with its interval")
    with st.expander("Figures and method"):
        columns = display.interval_columns("Value", are_plotted=True) | {
            "observed": display.decimals("Observed"),
            "chance": display.decimals("By chance"),
            "standard_error": display.decimals("Standard error"),
        }
        display.table(tables.coefficient_table(study, estimates, bands), "coefficients", columns)
        st.markdown(f"{sentences.method_of(view.options)} {sentences.convention(study, bands)}")
        if view.headline.standard_error >= 0:
            st.markdown(
                f"For comparison with papers, the large-sample standard error is {view.headline.standard_error:.3f}."
            )
if study.n_shared_items and view.not_applicable:
    with st.expander("Coefficients that do not apply"):
        for reason, titles in tables.by_reason(view.not_applicable).items():
            st.markdown(f"**{plain(reason)}**  \n{'; '.join(titles)}")

st.caption(f"{sampling} {sentences.left_out(study)}")

if state.batch and st.session_state.get("looked past the Overview") != state.batch.upload_id:
    st.session_state["looked past the Overview"] = state.batch.upload_id
    view.look_ahead(view.slowest_pages)
