"""The Planner's tabs that say who labels what next."""

import math

import pandas as pd
import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, quote
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.project.next_week import gold_to_mix_in, key_for, overlap_needed, still_to_label
from agreement.project.view import View
from agreement.report.as_csv import csv_bytes
from agreement.report.plans import about_guarded_ids
from agreement.review.next_work import dealing, extra_votes
from agreement.review.next_work.item_lists import items_in
from agreement.review.next_work.people import MOST_PEOPLE, Annotators, People
from agreement.ui import attachments, display
from agreement.ui.session import session
from agreement.ui.text import plain

_ITEMS = "items to deal"
_MOST_PREFILLED = 200


def deal(view: View | None) -> None:
    st.markdown("Split new items among the team, so that the work can be measured when it comes back.")
    inputs, answer = st.columns([2, 3], gap="large")
    with inputs:
        items, notes = _new_items()
        table = _people(view)
    with answer:
        if not items:
            st.info("Give a table of the new items. It needs only a column called item, with their ids.")
            return
        try:
            _plan(view, items, _with_capacity(table), notes)
        except InputError as error:
            st.error(plain(str(error)))


def _new_items() -> tuple[list[str], list[str]]:
    def receive(source: Source) -> None:
        st.session_state[_ITEMS] = source.name, *items_in(Files.of_uploads([source]))

    if _ITEMS not in st.session_state:
        attachments.uploader("New items", receive)
        return [], []
    name, items, notes = st.session_state[_ITEMS]
    attachments.in_use(name, lambda: st.session_state.pop(_ITEMS), "new items")
    return items, notes


def _people(view: View | None) -> pd.DataFrame:
    team = []
    if view and not view.study.ratings.is_anonymous:
        team = [view.study.annotators[code] for code in sorted(view.team.busiest(_MOST_PREFILLED))]
    fresh = pd.DataFrame(
        {"name": pd.Series(team, dtype=str), "capacity": pd.Series(index=range(len(team)), dtype="Int64")}
    )
    capacity = st.column_config.NumberColumn(
        "Capacity", min_value=1, step=1, help="The most items that each can take. Leave all empty for equal shares."
    )
    return display.kept_editor(fresh, f"people {team}", {"name": "Annotator", "capacity": capacity})


def _with_capacity(table: pd.DataFrame) -> Annotators:
    table = table[table["name"].fillna("").str.strip() != ""]
    names = People.of(list(table["name"])).names
    if table["capacity"].isna().all():
        return names
    if len(lacking := table.loc[table["capacity"].isna(), "name"]):
        raise InputError(f"{quote(lacking.iloc[0])} has no capacity. Give everyone one, or nobody.")
    return dict(zip(names, map(int, table["capacity"]), strict=True))


def _plan(view: View | None, items: list[str], people: Annotators, notes: list[str]) -> None:
    state, gold, seen = session(), dict[str, str](), None
    if view:
        items, known = still_to_label(items, view.whole)
        notes = [*notes, *known]
        if not items:
            raise InputError(f"There are no new items to deal. {known[0]}")
        gold, seen = gold_to_mix_in(state.calibration(state.decision_queue(view.study.name)), list(people), {})
    usual, reason = overlap_needed(view, len(set(items)), len(people))
    with st.container(horizontal=True):
        overlap = _percentage("Overlap (%)", usual, 1.0, "The share of the items that two people label.")
        share = gold and _percentage(
            "Gold on top (%)", dealing.USUAL_GOLD_SHARE, dealing.MOST_GOLD_SHARE, "It is not marked."
        )
    st.caption(reason + ("" if gold else " To mix in gold, promote some decisions on the Guideline page."))
    plan = dealing.assign(items, people, overlap=overlap, gold=gold if share else {}, gold_share=share or 0, seen=seen)
    st.success(str(plan))
    for warning in (*notes, *plan.warnings, *about_guarded_ids(plan.rows)):
        st.warning(plain(warning))
    if st.button("Download the plan", type="primary", icon=":material/download:"):
        if view and len(plan.key):
            key = key_for(plan, view.whole)
            _keep(key, "key to the gold")
            if not state.project:
                display.file_button("Download the key", "gold-key.csv", lambda: csv_bytes(key))
        display.start_download("plan.csv", csv_bytes(plan.rows))
    display.grid(plan.loads.reset_index())


def _percentage(title: str, usual: float, most: float, explanation: str) -> float:
    start = min(math.ceil(1000 * usual) / 10, 100 * most)
    return st.number_input(title, 0.0, 100 * most, start, 5.0, "%g", f"{title} {start}", explanation, width=170) / 100


def ask_for_votes(view: View | None) -> None:
    if view is None:
        st.info("This needs a batch with disputed items. Load one on the Data page.")
        return
    study, state = view.study, session()
    answer = st.container()
    with st.container(horizontal=True):
        team = list(study.annotators[:MOST_PEOPLE])
        names = st.multiselect("Who can vote", team, placeholder="The whole team", accept_new_options=True)
        most = st.number_input("At most", 1, extra_votes.MOST_VOTES, extra_votes.USUAL_NUMBER, 50, width=170)
    try:
        votes = extra_votes.extra_votes(
            study, names or None, most=most, settled=state.decision_queue(study.name).decisions
        )
    except InputError as error:
        answer.info(plain(str(error)))
        return
    answer.markdown(f"**{votes}** Ties come first. Nobody is asked about an item that they have voted on.")
    if len(votes.rows):
        if st.button("Download the list", type="primary", icon=":material/download:"):
            _keep(votes.rows, "list")
            display.start_download("extra-votes.csv", csv_bytes(votes.rows))
        display.grid(votes.rows[["item", "annotator", "ratings"]], {"ratings": "Votes so far"})
    st.caption("These votes are chosen and not random. They count in the final labels, and in no agreement figure.")
    _chosen_so_far()


def _keep(listed: pd.DataFrame, name: str) -> None:
    state = session()
    state.add_chosen(listed)
    if state.project:
        st.info("The project will keep these chosen ratings out of its agreement figures.")
    else:
        st.warning(
            f"Chosen ratings would bias the figures, so keep the {name}. When you load the export that has them, give "
            "it under Extra votes, as Chosen ratings. A project does that by itself."
        )


def _chosen_so_far() -> None:
    if (batch := session().batch) is None:
        return
    listed = batch.reading.merged.chosen
    with st.expander("Chosen ratings" if listed is None else f"Chosen so far: {count(len(listed), 'rating')}"):
        st.markdown("Extra votes and mixed-in gold are known by this list, and so kept out of the agreement figures.")
        attachments.companion(batch, "chosen")
        if listed is not None:
            display.file_button("Download this list", "chosen-ratings.csv", lambda: csv_bytes(listed), key="so far")
