"""The Planner's calculators. A loaded batch and its terms prefill them."""

import math

import pandas as pd
import streamlit as st

from agreement.acceptance.overlap import MOST_CLASSES, kappa_at, plan_overlap
from agreement.acceptance.plans import MOST_IN_A_LOT, plan_audit
from agreement.core.errors import InputError
from agreement.core.phrases import count, figure, level
from agreement.project.next_week import Expectation
from agreement.project.view import View
from agreement.report import figures, plans
from agreement.ui import display, verdict
from agreement.ui.session import session
from agreement.ui.text import plain

_MARGIN, _FLOOR = "Know kappa within a margin", "Clear a floor"


def double_labelling(view: View | None) -> None:
    expectation, key = Expectation.of(view), _prefill_key(view)
    mix, expected = expectation.mix, expectation.kappa
    if view and expectation.is_measured:
        exact = " The plan is for exact matches." if view.study.kind.is_ordered else ""
        st.caption(f"Prefilled from the loaded batch.{exact}")
    inputs, answer = st.columns([2, 3], gap="large")
    with inputs:
        kappa = st.number_input(
            "The kappa that you expect", 0.0, 0.99, expected, 0.05, key=f"kappa {key}", persist_state="session"
        )
        within = floor = None
        if st.radio("Goal", [_MARGIN, _FLOOR], key="goal", persist_state="session") == _MARGIN:
            within = st.number_input(
                "Margin, either side", 0.005, 0.5, 0.05, 0.01, "%g", key="margin", persist_state="session"
            )
        else:
            agreed = session().contract.terms.agreement
            usual = min(max(agreed.at_least, 0.0), 0.99) if agreed else 0.6
            floor = st.number_input("Floor", 0.0, 0.99, usual, 0.05, key=f"floor {usual}", persist_state="session")
        fresh = pd.DataFrame({"label": list(mix), "share": list(mix.values())})
        share = st.column_config.NumberColumn("Share (%)", min_value=0, format="%g")
        edited = display.kept_editor(fresh, f"mix {key}", {"share": share}).dropna(subset="share")
    shares = edited.groupby(edited["label"].fillna("unnamed"), sort=False)["share"].sum()
    confidence = session().contract.terms.confidence if floor is not None else 0.95
    with answer:
        try:
            plan = plan_overlap(
                dict(zip(shares.index, shares, strict=True)), kappa, within=within, floor=floor, confidence=confidence
            )
        except InputError as error:
            st.error(plain(str(error)))
            return
        goal = (
            f"know kappa to within ±{within:g}, 95 times in 100"
            if floor is None
            else f"clear {figure(floor)} at {level(confidence)} confidence, about 4 times in 5"
        )
        st.success(f"**Double-label {count(plan.items, 'item')}**, drawn at random, to {goal}.")
        if abs(shares.sum() - 100) > 1:
            st.caption(f"The shares add up to {shares.sum():g}, and were scaled to 100%.")
        st.markdown(plain(plans.rare_class_yield(plan)))
        columns = {
            "share": display.share("Share"),
            "expected_items": display.whole("Expected items"),
            "items_needed": display.whole("Items for its own kappa"),
        }
        display.table(plan.per_class.reset_index(), "plan", columns, 220)
        st.markdown(f"**If you stratify.** {plans.if_stratified(plan)}")


def audit(view: View | None) -> None:
    terms = session().contract.terms.audit
    defaults = terms.model_dump().values() if terms else (0.02, 0.05, 0.05, 0.10)
    titles = ("Acceptable error", "Rejectable error", "Vendor's risk", "Buyer's risk")
    explanations = (
        "A delivery this good should pass.",
        "A delivery this bad should fail.",
        "The chance that an acceptable one fails.",
        "The chance that a rejectable one passes.",
    )
    with st.container(horizontal=True):
        delivered = max(view.study.n_items, 1) if view else 50_000
        lot = st.number_input(
            "Items delivered", 1, MOST_IN_A_LOT, delivered, 1000, key=f"lot {delivered}", persist_state="session"
        )
        good, bad, vendor, buyer = map(_percentage, titles, defaults, explanations)
    if good >= bad:
        st.error("The acceptable error must be below the rejectable error.")
        return
    if wrong := [title for title, risk in zip(titles[2:], (vendor, buyer), strict=True) if not 0 < risk < 0.5]:
        st.error(f"The {wrong[0].lower()} must be above 0% and below 50%, such as 5%.")
        return
    try:
        verdict.audit_plan(plan_audit(lot, acceptable=good, rejectable=bad, vendor_risk=vendor, buyer_risk=buyer))
    except InputError as error:
        st.error(plain(str(error)))


def _percentage(title: str, default: float, explanation: str) -> float:
    typed = st.number_input(
        f"{title} (%)",
        0.0,
        100.0,
        100.0 * default,
        1.0,
        "%g",
        key=f"plan {title} {default}",
        help=explanation,
        persist_state="session",
    )
    return round(typed / 100, 12)


def _prefill_key(view: View | None) -> str:
    """What is typed stays until another batch or question prefills the fields."""
    batch = session().batch
    return f"{batch.upload_id} {view.study.name} {view.study.labels[:MOST_CLASSES]}" if batch and view else ""


def prevalence() -> None:
    answer, (left, right) = st.empty(), st.columns(2, gap="large")
    raw = left.slider("Raw agreement", 50, 99, 80, format="%d%%", key="raw", persist_state="session") / 100
    share = (
        right.slider("Share of the common label", 50, 99, 90, format="%d%%", key="common", persist_state="session")
        / 100
    )
    kappa = kappa_at(raw, share)
    answer.markdown(
        f"With {level(share)} of the labels alike, two people cannot agree as little as {level(raw)} of the time."
        if math.isnan(kappa)
        else f"**{level(raw)} agreement is a kappa of {figure(kappa)}** when one label is {level(share)} of the "
        f"ratings. With an even split it would be {figure(kappa_at(raw, 0.5))}."
    )
    display.chart(figures.prevalence_curve(raw, share), "Kappa against prevalence, at a fixed raw agreement")
    st.caption("The more one label dominates, the more people agree by chance. So a floor holds only for its own mix.")
