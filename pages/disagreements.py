"""Which items are disputed, with their content and every vote?"""

import streamlit as st

from agreement.core.phrases import count, listing, percent
from agreement.review.disagreements import ItemQuery
from agreement.ui import deciding, display, final_labels
from agreement.ui.guard import current_view
from agreement.ui.items import FILTER_KEYS, item_list, preset
from agreement.ui.session import session

BROWSE, DECIDE, FINAL = "Browse", "Decide", "Final labels"

st.title("Disagreements")
view = current_view()
study, state = view.study, session()

disputed = int(view.disagreements.disputed.sum())
if not study.kind.has_classes:
    st.markdown(f"Of {count(study.n_shared_items, 'shared item')}, those whose scores lie furthest apart come first.")
else:
    share = percent(disputed / study.n_shared_items)
    st.markdown(f"Annotators differ on {disputed:,} of {count(study.n_shared_items, 'shared item')} ({share}).")
if faults := view.disagreements.fault_counts:
    st.markdown(
        f"Between pairs of annotators, the marks that differ are, by kind: "
        f"{listing(f'{number:,} {name}' for name, number in faults.items())}."
    )
st.caption(
    f"Items are ranked by their split: {study.kind.wording.split}."
    + (" Metadata filters are in the sidebar." if study.item_details.metadata_values else "")
)

if state.wanted_items:
    preset(state.wanted_items, BROWSE)
    state.wanted_items = None
tab = display.open_tab([BROWSE, DECIDE, FINAL], "items tab")
if tab == FINAL:
    final_labels.draw(view)
    st.stop()
consensus = final_labels.chosen(view)
if consensus.weighs_votes:
    view.look_ahead(lambda: consensus.is_unresolved)

by_label, by_annotator, by_text, *by_fault = st.columns(4 if faults else 3)


def classes(title: str, field: str) -> tuple[str, ...]:
    offered = study.ratings.class_labels
    key = FILTER_KEYS[field]
    return tuple(
        by_label.multiselect(title, offered, max_selections=2, placeholder="Any", key=key, persist_state="session")
    )


query = ItemQuery(
    labels=classes("Class, or pair of classes", "labels"),
    # Only a finding about two pairs sets it.
    or_labels=classes("Or this pair", "or_labels") if st.session_state.get(FILTER_KEYS["or_labels"]) else (),
    annotator=by_annotator.selectbox(
        "Annotator who differs",
        study.annotators,
        index=None,
        disabled=study.ratings.is_anonymous,
        placeholder="Anyone",
        help="Items where this person was outvoted, or in a tie.",
        key=FILTER_KEYS["annotator"],
        persist_state="session",
    ),
    search=by_text.text_input(
        "Search", placeholder="Content or id", key=FILTER_KEYS["search"], persist_state="session"
    ),
    fault=by_fault[0].selectbox(
        "Difference", list(faults), None, placeholder="Any", key=FILTER_KEYS["fault"], persist_state="session"
    )
    if faults
    else None,
    include_agreed=st.checkbox(
        "Include items that nobody disputes", key=FILTER_KEYS["include_agreed"], persist_state="session"
    ),
)

items = view.disagreements.find(query)
if query != ItemQuery():
    st.markdown(f"**{count(len(items), 'item')} found**")
if tab == DECIDE:
    if st.checkbox("Only ties, which have no final label", key=final_labels.ties_key(view), persist_state="session"):
        items = items[consensus.is_unresolved[items]]
    deciding.draw(view, items)
else:
    item_list(view, items, repr(query))
