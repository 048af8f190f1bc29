"""Which items are disputed, with their content and every vote?"""

import streamlit as st

from agreement.core.phrases import count, listing, percent
from agreement.review.disagreements import ItemQuery
from agreement.ui import item_filters, navigation, sending
from agreement.ui.guard import current_view
from agreement.ui.items import item_list
from agreement.ui.session import session

st.title("Disagreements")
view = current_view(of_a_table="every row")
study, state = view.study, session()

disputed = view.disagreements.n_disputed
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
    item_filters.preset(state.wanted_items)
    state.wanted_items = None
query = item_filters.draw(view, in_a_row=True)
found = view.found(query)
items = found.items


def decide(item: str | None) -> None:
    st.session_state[item_filters.PART_KEY] = item_filters.EVERYTHING
    item_filters.open_item(state.decision_queue(study.name), item)
    navigation.go_to("decide")


with st.container(horizontal=True, vertical_alignment="center"):
    if query != ItemQuery():
        st.markdown(f"**{count(len(items), 'item')} found**")
    if found.remark:
        st.caption(found.remark)
    if state.batch and st.button("Decide these items", type="primary", disabled=not len(items)):
        decide(None)
    if state.batch and st.button("Final labels"):
        st.session_state[item_filters.TAB_KEY] = item_filters.FINAL
        navigation.go_to("decide")
    if (connection := sending.connection()) and st.button(f"Send to {connection.tool.title}"):
        sending.go_there()
item_list(found.view, items, repr(query), decide=decide if state.batch else None)
