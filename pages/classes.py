"""Which labels are unreliable?"""

from dataclasses import asdict

import streamlit as st

from agreement.core.phrases import count, figure, level
from agreement.measures.catalogue import lookup
from agreement.measures.classes import class_table
from agreement.report import figures, sentences
from agreement.review.subsets import within_classes
from agreement.ui import display
from agreement.ui.guard import current_view, needs, sample_of
from agreement.ui.text import plain

MOST_PLOTTED = 30
CHOSEN = "Only chosen classes"

st.title("Classes")
view = current_view(of_a_table="every row")
if not view.study.kind.has_classes:
    needs("This page needs classes, and these labels are continuous scores. Confusion shows them in ranges.")
answer, families = st.empty(), view.class_families
family = families[0]
if families[1:]:
    family = st.selectbox(
        "Measure",
        families,
        format_func=lambda name: lookup(name).title,
        key="family",
        persist_state="session",
        width=360,
    )
classes, overall, kind = view.classes_by(family), view.estimate(family), view.study.kind
measured = sorted((one for one in classes if not one.estimate.undefined), key=lambda one: one.estimate.value)
if not measured:
    needs(plain(overall.undefined or "No label varies on the shared items."))

answer.markdown(plain(sentences.weakest_class(measured, exclusive=not kind.has_parts)))
plotted = measured[:MOST_PLOTTED]
if view.study.kind.is_ordered:
    plotted = [one for one in classes if one in plotted]
rows = {one.label: one.estimate for one in plotted}
colours = display.colours_of(view)
chart = figures.interval_plot(
    rows,
    [colours[label] for label in rows],
    overall if family == view.choice.beside_classes or not kind.answers_recur else None,
)
display.chart(chart, "Each class's agreement with its interval")
st.caption(
    f"{overall.title} for {kind.wording.each_class}, with its {level(view.options.confidence)} "
    f"interval, on {count(view.headline.items, 'item')}."
    + (" Only exact matches count here." if view.study.kind.is_ordered else "")
    + (f" The {len(plotted)} weakest are plotted; the table has all." if len(plotted) < len(measured) else "")
)
table = class_table(classes).sort_values("value", kind="stable").reset_index()
display.table(
    table,
    "classes",
    {
        **display.interval_columns(
            next((word for word in ("kappa", "alpha", "F1") if word in overall.title), "Value"),
            are_plotted=len(plotted) == len(measured),
        ),
        "prevalence": display.share("Share of ratings"),
        "items": display.whole("Items", "Compared items on which anyone gave the label."),
        "specific_agreement": display.share("Seconded", "When one person gives it, how often another does."),
        "confused_with": "Most confused with",
        "coefficient": None,
        "undefined": "Undefined because" if len(measured) < len(table) else None,
    },
)

if not kind.answers_recur:
    st.stop()
st.header("Agreement on a subset")
view = sample_of(view)
rule = st.radio(
    "Keep",
    ["All but the easy majority", CHOSEN],
    horizontal=True,
    label_visibility="collapsed",
    key="subset rule",
    persist_state="session",
)
if rule == CHOSEN:
    labels = [one.label for one in view.classes]
    chosen = st.multiselect(
        "Classes", labels, placeholder="Choose two or more", key="subset classes", persist_state="session"
    )
    if len(chosen) < 2:
        st.stop()
    subset = within_classes(view.study, chosen, **asdict(view.options))
else:
    subset = view.without_dominant

st.markdown(plain(f"{subset.rule} That is {subset.estimate.items:,} of {count(subset.out_of, 'item')}."))
for column, title, estimate in zip(
    st.columns(2, border=True), ("subset", "overall"), (subset.estimate, view.headline), strict=True
):
    column.metric(f"{estimate.title}, {title}", figure(estimate.value))
    column.caption(plain(estimate.undefined or f"{estimate.interval}, {count(estimate.items, 'item')}"))
st.caption(
    "A subset picked by its labels shows where the difficulty lies. It does not grade the batch: "
    "leaving out agreed items lowers the figure by design."
    + (
        " With two labels, only one is left to agree on, so expect 0 or less."
        if len(classes) == 2 and rule != CHOSEN
        else ""
    )
)
