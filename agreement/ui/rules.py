"""The rules on the Guideline page: reading and editing them, handing them out, and what came of it."""

from datetime import UTC, datetime
from html import escape

import streamlit as st

from agreement.core.phrases import count, listing, quote, shorten
from agreement.project.deciding import DecisionQueue
from agreement.project.guideline import Guideline, changes_after
from agreement.project.projects import Project
from agreement.project.view import View
from agreement.report.addendum import addendum_html, addendum_markdown
from agreement.review.guideline import Boundary, Rule, title_of
from agreement.ui import display, items, navigation
from agreement.ui.controls import saving
from agreement.ui.item_content import div
from agreement.ui.session import session
from agreement.ui.text import plain

_MOST_RULES_SHOWN, _LONGEST_EXAMPLE = 60, 600
_ICONS = {"fell": ":green[:material/trending_down:]", "rose": ":red[:material/trending_up:]"}


def draw(view: View, queue: DecisionQueue) -> None:
    guideline, project = session().guideline(queue), session().project
    if guideline.boundaries:
        _answer(guideline, queue, project)
    else:
        st.info(
            "There are no rules yet. While you decide an item, write the rule behind it once, and pick it again for "
            "further items. The rules then gather here, with those items as examples."
        )
        navigation.link("decide", "Decide the disputed items")
    if project and guideline.publications:
        _effects(view, guideline, project)
    items.add_style()
    room = _MOST_RULES_SHOWN
    for boundary in guideline.boundaries:
        if room > 0:
            _boundary(boundary, queue, room)
        room -= len(boundary.rules)
    if room < 0:
        st.caption(f"The first {_MOST_RULES_SHOWN} rules are shown. The addendum has them all.")
    _attach(queue)


def _answer(guideline: Guideline, queue: DecisionQueue, project: Project | None) -> None:
    question, new = queue.whole.name, len({rule for _, rule in guideline.unpublished})
    ruled = sum(bool(one.rule) for one in queue.decisions.values())
    waiting = (f" Not yet published: {new:,}." if new else " All are published.") if project else ""
    st.markdown(f"**You have {count(len(queue.rules), 'rule')}**, behind {ruled:,} of the decisions.{waiting}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if project and new:
            _publish(guideline)
        display.file_button(
            "Addendum as HTML", "addendum.html", lambda: addendum_html(question, guideline.handed_out())
        )
        display.file_button(
            "Addendum as Markdown", "addendum.md", lambda: addendum_markdown(question, guideline.handed_out())
        )
    in_a_project = " In a project you can also publish it, and see whether confusion falls afterwards."
    st.caption(f"Once the addendum is handed out, nobody is scored on its examples.{'' if project else in_a_project}")


def _publish(guideline: Guideline) -> None:
    with st.popover("Publish", type="primary", icon=":material/flag:"), st.form("publish", border=False):
        st.markdown(
            "This sets a marker on the day from which the team has these rules. Send them the addendum yourself."
        )
        name = st.text_input("Name", f"Addendum {len(guideline.publications) + 1}")
        day = st.date_input("First day", datetime.now(UTC).date(), format="YYYY-MM-DD")
        if st.form_submit_button("Set the marker", type="primary") and day:
            with saving():
                guideline.publish(day, name)
            st.rerun()


def _effects(view: View, guideline: Guideline, project: Project) -> None:
    st.header("Did confusion fall?")
    for publication in guideline.publications:
        lines = [f"**{plain(publication.marker.name)}**, from {publication.marker.date}"]
        for pair, change in changes_after(view, publication, project.markers).items():
            icon = _ICONS.get(change.outcome, ":material/trending_flat:")
            lines.append(f"{icon} **{plain(title_of(pair))}.** {plain(str(change))}")
        with st.container(border=True):
            st.markdown("  \n".join(lines if lines[1:] else [*lines, "Its rules are about no pair of labels."]))
    st.caption(
        "Confusion is how often two people chose one label each, among the times that either chose one of the two. "
        "Up to four weeks on each side are compared. Something else may have changed at the same time."
    )


def _boundary(boundary: Boundary, queue: DecisionQueue, most: int) -> None:
    st.header(plain(boundary.title), anchor=False)
    for rule in boundary.rules[:most]:
        with st.container(border=True):
            words, edit = st.columns([6, 1], vertical_alignment="center")
            words.markdown(f"**{plain(rule.text)}**")
            with edit:
                _edit(rule, queue, f"{boundary.pair} {rule.text}")
            for example in rule.examples:
                about = listing(
                    filter(None, [f"Item {example.item} is {quote(example.label)}", example.reason]), 2, "·"
                )
                content = div("content", escape(shorten(example.content, _LONGEST_EXAMPLE)))
                st.html(div("item", content + div("about", escape(about))))
            if more := len(rule.items) - len(rule.examples):
                st.caption(f"It also stands behind {count(more, 'further decision')} on these labels.")


def _edit(rule: Rule, queue: DecisionQueue, key: str) -> None:
    with st.popover("Edit", type="tertiary", icon=":material/edit:"), st.form(f"edit {key}", border=False):
        words = st.text_area("Rule", rule.text, help="With no words the rule is removed, and its decisions stand.")
        if st.form_submit_button("Save", type="primary"):
            with saving():
                queue.reword_rule(rule.text, words)
            st.rerun()


def _attach(queue: DecisionQueue) -> None:
    if not (bare := [item for item, one in queue.decisions.items() if not one.rule]):
        return
    study = queue.whole

    def described(item: str) -> str:
        content = "" if study.content is None else study.content.iloc[study.items.get_loc(item)]
        return f"{shorten(item, 20)}: {shorten(queue.decisions[item].label, 20)}. {shorten(str(content), 90)}"

    with st.expander(f"Give a rule to the {count(len(bare), 'decision')} without one"):
        with st.form("attach", clear_on_submit=True, border=False):
            rule = st.selectbox("Rule", queue.rules, None, placeholder="Choose or write one", accept_new_options=True)
            chosen = st.multiselect("Decisions", bare[::-1][:1000], format_func=described)
            is_sent = st.form_submit_button("Attach the rule")
        if is_sent and rule and chosen:
            with saving():
                queue.attach_rule(rule, chosen)
            st.rerun()
        elif is_sent:
            st.error("Give a rule, and choose at least one decision.")
