"""How is each vendor doing?"""

import streamlit as st

from agreement.project.scorecard import scorecard as cards_of
from agreement.project.scorecard import unsettled
from agreement.report.scorecards import delivery_table
from agreement.ui import deliveries, display, navigation, scorecard

st.title("Scorecard")
vendors = deliveries.vendors()
cards = cards_of(vendors) if vendors else {}
if vendors is None or not cards:
    st.info("The Scorecard follows vendors through a project. Add each delivery to one, under its vendor's name.")
    navigation.link("data", "Add a delivery")
    st.stop()

table = delivery_table([attempt for attempts in cards.values() for attempt in attempts])
scorecard.answer(cards, unsettled(vendors))
for vendor, attempts in cards.items():
    scorecard.vendor(vendor, attempts, table["high"].max())
display.download(lambda: table, "scorecard", "Every delivery")

with st.expander("How this is worked out"):
    st.markdown(
        "Each delivery is judged alone, whatever the period and the filters say. One that has been accepted or "
        "rejected keeps the terms, gold and reading settings of that verdict.\n\n"
        "The error rate comes from the delivery's audit or, until that is finished, from its gold items. An audit that "
        "stopped early has an estimate and an interval that allow for the stopping.\n\n"
        "A delivery with over half of its items in an earlier one that was not accepted is a further attempt at that "
        "lot. It gets a fresh audit sample, and every attempt is another chance for a bad lot to pass."
    )
