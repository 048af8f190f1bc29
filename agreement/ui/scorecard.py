"""The parts of the Scorecard: the answer in a sentence, and each vendor's deliveries."""

from collections.abc import Mapping, Sequence

import streamlit as st

from agreement.core.phrases import level
from agreement.project.delivery import Delivery
from agreement.project.scorecard import Attempt
from agreement.report import figures, scorecards
from agreement.report.handover import terms_in_words
from agreement.ui import deliveries, display
from agreement.ui.text import plain

_MOST_BUTTONS, _MOST_NOTES, _ROOM = 4, 5, 520


def answer(cards: Mapping[str, Sequence[Attempt]], waiting: Sequence[Delivery]) -> None:
    is_bad = any(one.status == "rejected" for one in waiting)
    box = st.error if is_bad else st.warning if waiting else st.success
    box(f"**{plain(scorecards.what_waits(waiting))}** {plain(scorecards.first_time_record(cards))}")
    with st.container(horizontal=True):
        for delivery in waiting[-_MOST_BUTTONS:]:
            caption = plain(f"Open {scorecards.called(delivery)}")
            if st.button(caption, key=f"open {delivery.id}", icon=":material/gavel:"):
                deliveries.open_on_acceptance(delivery)


def vendor(name: str, attempts: Sequence[Attempt], highest_rate: float) -> None:
    st.header(plain(name), anchor=False)
    today = attempts[-1].delivery.today
    terms = f"Its terms ask for {terms_in_words(today.terms)}." if today else "It has no terms yet."
    st.markdown(plain(f"{scorecards.latest_error(attempts)} {terms}"))
    table = scorecards.delivery_table(attempts)
    if table["high"].notna().any():
        chart = figures.error_rates(table, today.terms.audit if today else None, highest_rate)
        display.chart(chart, "The share of wrong labels in each delivery, with its interval", key=f"errors {name}")
        levels = sorted({one.delivery.grounds.terms.confidence for one in attempts if one.delivery.grounds})
        st.caption(f"Bars are exact {' or '.join(map(level, levels))} intervals.")
    display.grid(table.iloc[::-1], _columns(), _ROOM)
    notes = [f"{one.delivery.export.date}: {note}" for one in reversed(attempts) for note in _notes(one)]
    for note in notes[:_MOST_NOTES]:
        st.markdown(f":material/info: {plain(note)}")
    if older := notes[_MOST_NOTES:]:
        st.expander("Earlier notes").markdown("  \n".join(map(plain, older)))


def _notes(attempt: Attempt) -> list[str]:
    delivery = attempt.delivery
    notes = [*attempt.cautions(), deliveries.overturned(delivery)]
    if delivery.grounds and delivery.today and delivery.grounds.terms != delivery.today.terms:
        notes.append(f"It was judged by earlier terms, which asked for {terms_in_words(delivery.grounds.terms)}.")
    return list(filter(None, notes))


def _columns() -> dict[str, object]:
    """The chart has the error rates."""
    return dict.fromkeys(("vendor", "error_rate", "low", "high")) | {
        "date": st.column_config.DateColumn("Date", format="YYYY-MM-DD"),
        "delivery": "Delivery",
        "items": display.whole("Items"),
        "lot": display.whole("Lot", "A redelivery belongs to the lot whose items it mostly holds."),
        "attempt": display.whole("Attempt"),
        "verdict": "Verdict",
        "measured_by": "Measured by",
        "checked": display.whole("Items checked"),
        "clauses_not_met": "Clauses not met",
    }
