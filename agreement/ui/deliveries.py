"""Choosing among a project's deliveries, and saying which terms one is held to."""

import datetime

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import listing, quote, shorten
from agreement.project.cases import ID_LETTERS, Case, DeliveryCase, WholeCase
from agreement.project.delivery import STATUS_OF, Delivery
from agreement.project.vendors import Vendors
from agreement.report.handover import terms_in_words
from agreement.ui import navigation
from agreement.ui.guard import loaded_view
from agreement.ui.session import session
from agreement.ui.text import plain

_VENDORS, _CHOSEN, _PARAMETER = "vendors", "chosen delivery", "delivery"


def vendors() -> Vendors | None:
    """Those of the open project, if one is open."""
    if (project := session().project) is None:
        return None
    if _VENDORS not in st.session_state or st.session_state[_VENDORS].project is not project:
        st.session_state[_VENDORS] = Vendors(project)
    kept: Vendors = st.session_state[_VENDORS]
    return kept


def chosen_case() -> Case | None:
    """The delivery that was picked, or by default the latest. Without vendors it is all that is loaded."""
    state, own = session(), vendors()
    if own and (deliveries := own.deliveries()):
        ids = [one.id for one in deliveries]
        wanted, latest_then = st.session_state.get(_CHOSEN) or (st.query_params.get(_PARAMETER), ids[-1])
        # A delivery that has arrived since the choice was made comes first again.
        found = [one for one in deliveries if wanted and one.id.startswith(wanted) and latest_then == ids[-1]]
        chosen = (found or deliveries)[-1]
        choose(chosen, deliveries[-1])
        if st.query_params.get(_PARAMETER) != chosen.id[:ID_LETTERS]:
            st.query_params[_PARAMETER] = chosen.id[:ID_LETTERS]
        return DeliveryCase(own, chosen)
    view = loaded_view()
    return WholeCase(state, state.batch, view.whole.name) if state.batch and view else None


def choose(delivery: Delivery, latest: Delivery) -> None:
    st.session_state[_CHOSEN] = delivery.id, latest.id


def open_on_acceptance(delivery: Delivery) -> None:
    if own := vendors():
        choose(delivery, own.deliveries()[-1])
    navigation.go_to("acceptance")


def picker(case: DeliveryCase) -> None:
    deliveries = case.vendors.deliveries()
    by_id, key = {one.id: one for one in reversed(deliveries)}, "delivery picker"
    titles = {
        one.id: f"{one.export.date} · {shorten(one.vendor, 40)} · {shorten(one.export.name, 60)}" for one in deliveries
    }
    alike = {title for title in titles.values() if list(titles.values()).count(title) > 1}
    st.session_state[key] = case.key
    st.selectbox(
        "Delivery",
        list(by_id),
        format_func=lambda id: f"{titles[id]} · {id[:8]}" if titles[id] in alike else titles[id],
        key=key,
        on_change=lambda: choose(by_id[st.session_state[key]], deliveries[-1]),
        width=640,
    )


def terms_in_force(case: Case) -> None:
    """With what has changed since a delivery's verdict, and the verdicts that it had before."""
    asked = plain(terms_in_words(case.contract.terms))
    if not isinstance(case, DeliveryCase):
        st.markdown(f"**The terms** ask for {asked}.")
        return
    delivery = case.delivery
    question = f" on {quote(delivery.grounds.question)}" if delivery.grounds and delivery.grounds.question else ""
    st.markdown(f"**{plain(f'The terms of {delivery.vendor}{question}')}** ask for {asked}.")
    if changed := delivery.changed_since:
        with st.container(border=True):
            st.markdown(
                f"This verdict stands as it was given. Since then there has been a change to {listing(changed)}."
            )
            if delivery.today and "the vendor's terms" in changed:
                st.caption(plain(f"New deliveries are held to {terms_in_words(delivery.today.terms)}."))
            st.button("Judge it again as things are now", on_click=case.vendors.reopen, args=(delivery,))
    if earlier := overturned(delivery):
        st.caption(f":material/history: {earlier}")
    again = {id for id, repeat in case.vendors.repeats(delivery.vendor).items() if repeat.earlier == delivery.id}
    if again and delivery.status != "accepted":
        latest = [one for one in case.vendors.deliveries() if one.id in again][-1]
        st.caption(f":material/replay: The vendor delivered these items again on {latest.export.date}.")


def overturned(delivery: Delivery) -> str:
    before = dict.fromkeys(
        f"{STATUS_OF[one.record.verdict]} on {datetime.datetime.fromisoformat(one.time).astimezone().date()}"
        for one in delivery.overturned
    )
    return f"Before it was judged again, it was {listing(before)}." if before else ""


def standing_line() -> None:
    """For the Overview: which terms apply, and the latest verdict. Without terms or vendors it draws nothing."""
    if words := standing():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/gavel: {plain(words)}", width="stretch")
            navigation.link("acceptance", "See the verdict")


def standing() -> str:
    state, own = session(), vendors()
    if own and (deliveries := own.deliveries()):
        latest = own.judged(deliveries[-1])
        opening = f"The latest delivery, from {latest.vendor} on {latest.export.date}, is {latest.status}."
        return f"{opening} Its terms ask for {terms_in_words(latest.grounds.terms)}." if latest.grounds else opening
    view = loaded_view()
    if state.batch is None or view is None or state.contract.terms_file is None:
        return ""
    asked = f"The terms ask for {terms_in_words(state.contract.terms)}."
    try:
        verdict = state.batch.evidence(view.whole.name, state.contract).verdict
    except InputError:  # the Acceptance page says why
        return asked
    return f"{asked} By them, the whole delivery is {STATUS_OF[verdict.verdict]}."
