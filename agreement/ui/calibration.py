"""Calibration on the Guideline page: promoting decisions to gold, handing out a quiz, and scoring it."""

from collections import Counter

import streamlit as st

from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, percent, quote, quoted
from agreement.project.calibration import Calibration, Quiz
from agreement.project.view import View
from agreement.report import figures
from agreement.report.addendum import misses_sheet
from agreement.report.colours import BLUE
from agreement.report.reviewer_workbooks import workbooks_zip, zip_by_person, zipped
from agreement.review import quiz_tasks
from agreement.review.assignments import MOST_REVIEWERS, Assignment, reviewers_in
from agreement.review.calibration import EVERYONE, Result, result_table, why_no_quiz
from agreement.review.guideline import pairs_of, title_of
from agreement.ui import attachments, display, navigation, sending
from agreement.ui.controls import saving
from agreement.ui.guard import needs
from agreement.ui.text import plain

_WORKBOOKS, _TASKS = "A workbook for each person", "Tasks for Label Studio"
_USUAL_SIZE, _LARGEST_SIZE, _MOST_PLOTTED = 20, 500, 30


def draw(view: View, calibration: Calibration) -> None:
    if obstacle := why_no_quiz(view.whole.kind):
        needs(obstacle)
    if not calibration.queue.decisions:
        st.info("A quiz is made from items that you have decided, and there are none yet.")
        navigation.link("decide", "Decide the disputed items")
        return
    results = st.container()
    _gold(calibration)
    out, back = st.columns(2, gap="large")
    with out:
        _hand_out(view, calibration)
    with back:
        st.header("Take back")
        st.markdown("A person's first answer stands. Nobody is scored on an item whose answer they have been shown.")
        sending.fetch_answers(calibration)
        attachments.several("Filled workbooks, or the export of the Label Studio project", calibration.take_answers)
    # It comes last, so that it has the quiz that was just handed out.
    with results:
        _results(view, calibration)


def _gold(calibration: Calibration) -> None:
    promoted, promotable, usable = calibration.promoted, calibration.promotable, len(calibration.gold)
    decisions = calibration.queue.decisions
    lost = f" A quiz can use {usable:,}. The rest have been shown to the team, or wait for another look."
    st.header("Gold")
    st.markdown(
        f"Promoted to gold: {len(promoted):,} of {count(len(decisions), 'decision')}."
        + (lost if usable < len(promoted) else "")
    )

    def promote(items: list[str]) -> None:
        with saving():
            calibration.promote(items)

    def choose() -> None:
        with saving():
            calibration.demote(set(promoted) - set(st.session_state[key]))
            calibration.promote(st.session_state[key])

    with st.container(horizontal=True, vertical_alignment="center"):
        if promotable:
            kind: display.Emphasis = "secondary" if promoted else "primary"
            st.button(f"Promote {count(len(promotable), 'decision')}", on_click=promote, args=(promotable,), type=kind)
        with st.popover("Choose one by one", type="tertiary", key="choose gold"):
            key = f"promoted {hash(tuple(promoted))}"
            st.multiselect(
                "Gold items",
                [*promoted, *promotable],
                promoted,
                lambda item: f"{item}: {decisions[item].label}",
                key=key,
                on_change=choose,
                width=520,
            )
    st.caption("Being hard items, they score only quizzes and work that they are mixed into, and not earlier ratings.")


def _hand_out(view: View, calibration: Calibration) -> None:
    st.header("Hand out a quiz")
    if not calibration.gold:
        st.markdown("Promote some decisions first.")
        return
    study, queue = view.whole, calibration.queue
    form = st.radio("Form", [_WORKBOOKS, _TASKS], horizontal=True, label_visibility="collapsed", key="quiz form")
    team = [] if study.ratings.is_anonymous or len(study.annotators) > MOST_REVIEWERS else list(study.annotators)
    typed = (
        [] if form == _TASKS else st.multiselect("People", team, team, accept_new_options=True, key=f"quizzed {team}")
    )
    size = st.number_input("Items each", 1, _LARGEST_SIZE, _USUAL_SIZE, 5, key="quiz size", width=160)
    if form == _WORKBOOKS and not typed:
        st.markdown("Choose or type at least one name.")
        return
    try:
        piles = calibration.draft(reviewers_in("\n".join(typed)), size, view.confusion)
    except InputError as error:
        st.error(plain(str(error)))
        return
    st.markdown(plain(_described(calibration, piles, size)))
    is_sendable = form == _TASKS and sending.connection() is not None
    if is_sendable and st.button("Make the quiz, and go on to send it", type="primary", disabled=not piles[EVERYONE]):
        with saving():
            calibration.hand_out(piles)
            sending.go_there(with_the_quiz=True)
    kind: display.Emphasis = "secondary" if is_sendable else "primary"
    if st.button("Download the quiz", type=kind, icon=":material/download:", disabled=not any(piles.values())):
        with saving():
            if form == _TASKS:
                tasks = calibration.examples(piles[EVERYONE])
                config = quiz_tasks.labelling_config(study, tasks)
                content = zipped({"tasks.json": quiz_tasks.tasks_json(study, tasks), "labelling-config.xml": config})
            else:
                assignment = Assignment(queue.batch.reading, study.name, queue.batch.id, is_a_quiz=True)
                content = workbooks_zip(assignment, piles)
            calibration.hand_out(piles)
            display.start_download("quiz.zip", content)
    if form == _TASKS and not is_sendable:
        st.caption(
            "Make a project with the zip's labelling configuration, import its tasks, and have everyone do them all."
        )


def _described(calibration: Calibration, piles: dict[str, list[str]], size: int) -> str:
    items = {item for pile in piles.values() for item in pile}
    if not items:
        return "Every gold item has been met by these people before. Decide and promote some more."
    pairs = pairs_of(calibration.queue.whole, {item: calibration.queue.decisions[item] for item in sorted(items)})
    boundaries = listing(
        (f"{number:,} on {title_of(pair)}" for pair, number in Counter(pairs.values()).most_common()), 4
    )
    most = max(map(len, piles.values()))
    short = listing(f"{quote(name)} gets {len(pile) or 'none'}" for name, pile in piles.items() if len(pile) < most)
    return (
        f"It draws on {count(len(items), 'item')}, weighted to the labels that are mixed up most: {boundaries}."
        + (f" Nobody gets more than {most:,}, as there is no more gold that is new to them." if most < size else "")
        + (f" Having met some before, {short}." if short else "")
    )


def _results(view: View, calibration: Calibration) -> None:
    quizzes = calibration.quizzes
    if not quizzes:
        st.markdown("**No quiz has been handed out.** A quiz shows who has learned the rules, and who needs which.")
        return
    quiz = quizzes[0]
    if quizzes[1:]:
        by_title = {str(one): one for one in quizzes}
        quiz = by_title[st.selectbox("Quiz", list(by_title), width=520)]
    results = calibration.results(quiz, view.options.confidence)
    if results:
        _scores(calibration, quiz, results)
    else:
        st.markdown(plain(f"The quiz of {quiz} is out, and no answers are back yet."))
    with st.container(horizontal=True, vertical_alignment="center"):
        if results:
            question = view.whole.name

            def sheets() -> bytes:
                pages = {one.person: misses_sheet(question, one, calibration.show_misses(one, quiz)) for one in results}
                return zip_by_person("misses", "html", {name: page.encode() for name, page in pages.items()})

            display.file_button("Each person's misses, with the rules", "misses.zip", sheets, "primary")
        with st.popover("Delete this quiz", type="tertiary"):
            st.markdown("Its answers and scores go with it.")
            if st.button("Delete", key=f"delete {quiz.made}"):
                with saving():
                    calibration.delete(quiz)
                st.rerun()


def _scores(calibration: Calibration, quiz: Quiz, results: list[Result]) -> None:
    right, answers = sum(one.right for one in results), sum(one.score.items for one in results)
    missed = Counter(calibration.queue.decisions[item].rule for one in results for item in one.given)
    del missed[""]
    rule = f"The rule that was missed most: {missed.most_common(1)[0][0]}" if missed else ""
    st.markdown(f"**{percent(right / answers)} of {count(answers, 'answer')} match the decisions.** {plain(rule)}")
    rows = {f"{one.person} ({one.right:,} of {one.score.items:,})": one.score for one in results[:_MOST_PLOTTED]}
    display.chart(figures.interval_plot(rows, [BLUE] * len(rows)), "Each person's score, with its interval")
    back = {one.person.casefold() for one in results}
    waiting = [name for name in quiz.piles if name and name.casefold() not in back]
    st.caption(
        "These items are hard on purpose, so a score is not anyone's everyday accuracy. Where two intervals overlap "
        "widely, the gap may be luck."
        + (f" The {len(rows)} lowest are shown." if len(rows) < len(results) else "")
        + (f" Still out: {plain(quoted(waiting))}." if waiting else "")
    )
    display.download(lambda: result_table(results), "quiz-scores")
