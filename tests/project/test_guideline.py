"""Rules, their addendum and its effect; and quizzes, from promoting gold to each person's misses."""

import io
import json
import zipfile
from collections import Counter
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from helpers import reading_of, study_of
from scipy.stats import binomtest

import agreement
from agreement import InputError
from agreement.core.markers import Marker
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.source import Source
from agreement.measures.confusion import Confusion
from agreement.project.archive import archive_of, import_archive
from agreement.project.arrival import Arrival
from agreement.project.batch import Batch
from agreement.project.contract import Contract
from agreement.project.guideline import changes_after
from agreement.project.next_week import gold_to_mix_in, key_for, overlap_needed
from agreement.project.projects import Project
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.project.view import Selection
from agreement.report.addendum import addendum_html, addendum_markdown, misses_sheet
from agreement.report.as_csv import csv_bytes
from agreement.report.reviewer_workbooks import workbooks_zip
from agreement.review import quiz_tasks
from agreement.review.assignments import Assignment
from agreement.review.calibration import quiz_order
from agreement.review.decisions import Decision, decision_table
from agreement.review.guideline import NO_PAIR, Example, pairs_of
from agreement.review.trends.pair_change import pair_change, pair_confusion

RULE = "A crash is a <b>bug</b>, ![even](http://127.0.0.1/x) when paying."
# Items 0 to 9 are split between billing and bug, and 10 and 11 between bug and praise.
FRAME = pd.DataFrame(
    [
        (str(item), name, label, f"The message numbered {item}.")
        for item in range(20)
        for name, label in zip(
            ("ana", "bo"),
            ("billing", "bug") if item < 10 else ("praise", "bug") if item < 12 else ("praise", "praise"),
            strict=True,
        )
    ],
    columns=["item", "annotator", "label", "text"],
)


class Lead:
    """Each property is as a new run of the page would have it."""

    def __init__(self, session=None, decided=range(12)):
        self.session = session or Session(Store(None), Batch(reading_of(FRAME)))
        if session is None:
            self.session.store.add(self.session.batch, Contract(), None)
        for item in decided:
            self.queue.decide(str(item), "bug", "", "lead", RULE if item < 5 else "")

    queue = property(lambda self: self.session.decision_queue("label"))
    guideline = property(lambda self: self.session.guideline(self.queue))
    calibration = property(lambda self: self.session.calibration(self.queue))

    def quiz(self, *people, size=50):
        """Each one's workbook, as a table."""
        self.calibration.promote(self.calibration.promotable)
        piles = self.calibration.draft(people, size, Confusion(self.queue.whole.ratings))
        self.calibration.hand_out(piles)
        batch = self.session.batch
        book = zipfile.ZipFile(
            io.BytesIO(workbooks_zip(Assignment(batch.reading, "label", batch.id, is_a_quiz=True), piles))
        )
        tables = [pd.read_excel(book.open(name), dtype=str, engine="calamine") for name in book.namelist()]
        return {table["taken_by"][0]: table for table in tables}

    def take(self, *tables):
        return " ".join(self.calibration.take_answers(uploads(*tables)))

    @property
    def results(self):
        return {one.person: one for one in self.calibration.results(self.calibration.quizzes[0], 0.95)}


def uploads(*tables):
    return Files.of_uploads(
        [Source(f"{place}.csv", one.to_csv(index=False).encode()) for place, one in enumerate(tables)]
    )


def test_a_decision_belongs_to_its_label_and_the_strongest_rival():
    study = study_of({"a": "xxxx", "b": "yxzx", "c": "yxzy", "d": "zxxy"})
    decided = {str(item): Decision(item=str(item), label=label) for item, label in enumerate("xxzq")}
    assert pairs_of(study, decided) == {"0": ("x", "y"), "1": NO_PAIR, "2": ("x", "z"), "3": ("x", "q")}
    sets = study_of({"a": ["x|y", "x|y"], "b": ["x|z", "x"]}, scale="multilabel")
    assert pairs_of(sets, {item: Decision(item=item, label="x|y") for item in "01"}) == {
        "0": ("y", "z"),
        "1": ("y", "(none)"),
    }


def test_rules_gather_by_pair_and_can_be_attached_reworded_and_removed():
    lead = Lead()
    lead.queue.attach_rule(RULE, ["10"])
    lead.queue.reword_rule(RULE, "A crash  is a bug.")
    lead.queue.confirm("0", "again")
    gathered = {one.pair: [(rule.text, set(rule.items)) for rule in one.rules] for one in lead.guideline.boundaries}
    assert gathered == {
        ("billing", "bug"): [("A crash is a bug.", set("01234"))],
        ("bug", "praise"): [("A crash is a bug.", {"10"})],
    }
    lead.queue.reword_rule("A crash is a bug.", "")
    assert (lead.guideline.boundaries, len(lead.queue.decisions)) == ([], 12)


def test_rules_travel_in_the_decisions_file():
    queue, other = Lead().queue, Lead(decided=())
    other.queue.take_decisions(
        Files.of_uploads([Source("d.csv", csv_bytes(decision_table(queue.decisions, queue.whole)))])
    )
    assert other.queue.decisions["3"].rule == RULE


def test_the_addendum_keeps_text_as_text_and_names_nobody():
    boundaries = Lead().guideline.handed_out()
    html, markdown = addendum_html("label", boundaries), addendum_markdown("label", boundaries)
    assert "&lt;b&gt;bug&lt;/b&gt;" in html
    assert r"\<b\>bug\</b\>, !\[even\]" in markdown
    for text in (html, markdown):
        assert text.count("The message numbered") == 3
        assert "“billing” or “bug”" in text
        assert not {"ana", "bo", "lead"} & set(text.split())


def test_gold_is_an_example_only_where_a_rule_has_no_other():
    lead = Lead()
    lead.calibration.promote(["0", "1", "2", "3"])
    assert [one.item for one in lead.guideline.boundaries[0].rules[0].examples] == ["4"]
    lead.calibration.promote(["4"])
    (example,) = lead.guideline.handed_out()[0].rules[0].examples
    assert set(lead.calibration.gold) == set("01234") - {example.item}


def test_a_quiz_leans_to_the_pairs_that_are_mixed_up_most():
    pairs = {str(item): ("a", "b") if item < 100 else ("a", "c") for item in range(400)}
    confused = pd.DataFrame({"first": ["b", "a"], "second": ["a", "c"], "share": [0.8, 0.2]})
    asked = Counter(pairs[item] for seed in range(100) for item in quiz_order(pairs, confused, seed)[:10])
    assert asked["a", "b"] / 1000 == pytest.approx(0.8, abs=0.05)


def test_a_quiz_is_blind_and_is_scored_with_exact_intervals():
    lead = Lead()
    books = lead.quiz("ana", "new hire", "Lead")
    assert books.keys() == {"ana", "new hire"}
    assert not any(word in books["ana"].to_csv() for word in ("bug", "billing", "crash"))
    ana = books["ana"].assign(label=lambda rows: np.where(rows["item"].isin(["0", "7", "11"]), "Billing", "BUG"))
    assert "Scored 24 answers" in lead.take(ana, books["new hire"].assign(label="bug"))
    score = lead.results["ana"].score
    assert (score.value, score.low, score.high) == pytest.approx((0.75, *binomtest(9, 12).proportion_ci()))
    assert lead.results["new hire"].right == 12

    result = lead.results["ana"]
    sheet = misses_sheet("label", result, lead.calibration.show_misses(result, lead.calibration.quizzes[0]))
    assert [f"numbered {item}." in sheet for item in (0, 7, 11, 1)] == [True, True, True, False]
    assert sheet.count("A crash is a") == 1
    assert "new hire" not in sheet


def test_nobody_is_scored_on_an_answer_that_they_were_shown():
    lead = Lead()
    books = lead.quiz("ana", "bo", size=12)
    lead.take(books["ana"].assign(label="billing"))
    quiz = lead.calibration.quizzes[0]
    lead.calibration.show_misses(lead.results["ana"], quiz)
    assert "which stands" in lead.take(books["ana"].assign(label="bug"))
    assert lead.results["ana"].right == 0

    lead.guideline.handed_out()
    assert "Not scored: 1 answer on items whose answer" in lead.take(books["bo"].assign(label="bug"))
    assert "Scored 0" in lead.take(books["bo"].assign(label="bug", taken_by="lead"))
    lead.calibration.delete(quiz)
    again = lead.quiz("Ana@example.com", "bo")
    assert {name: len(book) for name, book in again.items()} == {"bo": 11}
    assert "Scored 0" in lead.take(again["bo"].assign(label="bug", taken_by="ANA"))


def test_a_quiz_and_a_review_cannot_be_taken_for_each_other():
    lead = Lead()
    book = lead.quiz("ana")["ana"].assign(label="billing")
    with pytest.raises(InputError, match="It is a quiz"):
        lead.queue.take_workbooks(uploads(book))
    with pytest.raises(InputError, match="reviewer's workbook"):
        lead.take(book.rename(columns={"taken_by": "reviewer"}))


@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_quiz_goes_through_label_studio(form):
    lead = Lead()
    lead.calibration.promote(["0", "1", "10"])
    calibration, study = lead.calibration, lead.queue.whole
    piles = calibration.draft([], 20, Confusion(study.ratings))
    calibration.hand_out(piles)
    examples = calibration.examples(piles[""])
    text, config = quiz_tasks.tasks_json(study, examples), quiz_tasks.labelling_config(study, examples)
    assert "bug" not in text
    assert [one.get("value") for one in ElementTree.fromstring(config).iter("Choice")] == list(study.labels)

    tasks, rows = json.loads(text), []
    for number, task in enumerate(tasks, 900):
        given = {"ana@example.com": "bug", "bo@example.com": "praise" if "10" in task["data"]["content"] else "bug"}
        task["id"], task["annotations"] = number, []
        for email, label in given.items():
            result = {"from_name": "label", "to_name": "content", "type": "choices", "value": {"choices": [label]}}
            task["annotations"].append({"completed_by": {"email": email}, "result": [result]})
            rows.append(
                {
                    **task["data"],
                    "id": number,
                    "annotator": email,
                    "annotation_id": len(rows),
                    "label": label,
                    "lead_time": 1,
                }
            )
    data = json.dumps(tasks) if form == "json" else pd.DataFrame(rows).to_csv(index=False)
    lead.calibration.take_answers(Files.of_uploads([Source(f"export.{form}", data.encode())]))
    assert {name: one.given for name, one in lead.results.items()} == {
        "ana@example.com": {},
        "bo@example.com": {"10": "praise"},
    }


def test_gold_is_mixed_in_only_for_those_to_whom_it_is_new():
    lead = Lead()
    lead.calibration.promote(["0", "1"])
    lead.quiz("cy", size=1)
    gold, met = gold_to_mix_in(lead.calibration, ["ana", "cy", "di"], {})
    assert set(gold.values()) == {"bug"}
    assert [len(met[name] & set(gold)) for name in ("ana", "cy", "di")] == [12, 1, 0]


def test_a_user_who_is_only_a_number_may_be_anyone_who_was_shown_an_answer():
    lead = Lead(decided=())
    lead.queue.decide("0", "bug", "", "bo")
    lead.queue.decide("0", "bug", "", "lead")
    for item in "123":
        lead.queue.decide(item, "bug", "", "lead")
    assert lead.calibration.seen.by("bo") == {"0"}
    everything, two = lead.quiz("cy")["cy"], lead.quiz("ana")["ana"].query("item in ['1', '2']")
    lead.take(two.assign(label="billing"))
    lead.calibration.show_misses(lead.results["ana"], lead.calibration.quizzes[0])
    assert "Scored 1 answer " in lead.take(everything.assign(label="bug", taken_by="3"))


def test_gold_that_is_out_stays_secret_and_follows_its_decision():
    lead = Lead(decided=range(3))
    lead.calibration.promote(["0", "1", "2"])
    plan = agreement.assign(map("n{}".format, range(100)), ["cy"], overlap=0, gold=lead.calibration.gold)
    lead.session.selection = Selection("label")
    lead.session.add_chosen(key_for(plan, lead.queue.whole))
    assert lead.guideline.handed_out()[0].rules[0].examples == ()
    assert "A crash" in addendum_markdown("label", lead.guideline.boundaries)
    lead.queue.undo(lead.queue.decisions["2"])
    lead.queue.decide("1", "billing", "")
    lead.session.keep_in_step()
    assert lead.queue.mixed_in.set_index("item")["gold"].to_dict() == {"0": "bug", "1": "billing", "2": ""}


def test_an_extra_vote_on_a_decided_item_calls_for_another_look(project):
    project.add(FRAME, date="2025-01-06")
    session = Session(Store(project.database.path))
    session.open_project(project)
    lead, vote = Lead(session, [0, 1]), FRAME[:1].assign(annotator="cy")
    project.add_chosen(vote[["item", "annotator"]])
    project.add(vote, date="2025-01-13")
    session.open_project(project)
    assert list(lead.queue.changes) == ["0"]


def weeks(seed, slips):
    """Two people, 300 items a week. Each week's `slips` is how often one of them swaps a and b."""
    rng = np.random.default_rng(seed)
    truth, week = rng.integers(3, size=300 * len(slips)), np.repeat(np.arange(len(slips)), 300)
    other = np.where((truth < 2) & (rng.random(len(truth)) < np.take(slips, week)), 1 - truth, truth)
    days = (pd.Timestamp("2025-01-06") + pd.to_timedelta(7 * week, "D")).astype(str)
    sides = [
        pd.DataFrame(
            {"item": range(len(truth)), "annotator": name, "label": np.take(list("abc"), given), "created_at": days}
        )
        for name, given in (("ana", truth), ("bo", other))
    ]
    return pd.concat(sides), week, truth, other


def test_publishing_sets_a_marker_and_shows_whether_the_pair_fell(project):
    frame, week, truth, other = weeks(0, [0.3, 0.3, 0.1, 0.1])
    project.add(frame)
    session = Session(Store(project.database.path))
    session.open_project(Project(session.store.database, project.name))
    lead = Lead(session, ())
    lead.queue.decide(str(np.flatnonzero(truth != other)[0]), "a", "", rule=RULE)
    lead.guideline.publish(date(2025, 1, 20), "v2")
    assert project.markers == (Marker(date(2025, 1, 20), "v2"),)
    assert not lead.guideline.unpublished
    view = session.batch.view(Selection("label"))
    change = changes_after(view, lead.guideline.publications[0], project.markers)["a", "b"]
    shares = [(truth != other)[(truth < 2) & side].mean() for side in (week < 2, week >= 2)]
    assert [change.before.value, change.after.value] == pytest.approx(shares)
    assert change.outcome == "fell"

    copy = import_archive(project.database, Source("p.agreement", archive_of(project)), "Copy")
    project.remove_marker(project.markers[0])
    assert lead.guideline.unpublished
    session.open_project(Project(session.store.database, copy.name))
    assert lead.guideline.publications[0].rules == {("a", "b"): [RULE]}


def test_a_pair_that_did_not_change_seldom_seems_to():
    rng = np.random.default_rng(0)

    def side():
        truth, hardness = rng.integers(3, size=60), rng.random(60) ** 2
        votes = np.where(rng.random((3, 60)) < hardness, rng.integers(3, size=(3, 60)), truth)
        return study_of({name: list(map(str, own)) for name, own in zip("pqr", votes, strict=True)})

    sides = [side() for _ in range(60)]
    outcomes = Counter(
        pair_change(one, other, ("0", "1"), 0.95).outcome for one in sides[:30] for other in sides[30:40]
    )
    assert outcomes["no clear change"] >= 0.92 * 300
    assert pair_confusion(sides[0], ("8", "9"), 0.95).undefined


def test_a_batch_that_becomes_a_project_keeps_its_rules_and_quizzes():
    lead = Lead()
    lead.take(lead.quiz("ana")["ana"].assign(label="bug"))
    lead.guideline.handed_out()
    project = Project(lead.session.store.database, "Support")
    Arrival.of_batch(project, lead.session.batch).commit()
    lead.session.open_project(project)
    assert (lead.queue.rules, len(lead.calibration.gold), lead.results["ana"].right) == ([RULE], 11, 12)


def test_the_overlap_follows_the_target(project):
    project.add(weeks(0, [0.3])[0])

    def needed():
        return overlap_needed(Batch(project.reading()).view(Selection("label")), 10_000, 4)

    usual = needed()[0]
    project.set_target(0.5)
    share, reason = needed()
    assert 40 <= share * 10_000 < usual * 10_000
    assert "target of 0.50" in reason


def test_a_quiz_on_sets_comes_back_in_label_studios_csv():
    """The columns and cells are as Label Studio 1.23 writes them."""
    study = study_of({"a": ["x|y", "x", "y"], "b": ["x", "x", "x|y"]}, scale="multilabel")
    examples = [Example(item, f"The message {item}.", "x", "", "") for item in "012"]
    rows = pd.DataFrame(one["data"] for one in json.loads(quiz_tasks.tasks_json(study, examples)))
    labels = ["x", '{"choices":["y","x"]}', "(none)"]
    rows = rows.assign(id=[13, 14, 15], annotation_id=[13, 14, 15], annotator=1, lead_time="", label=labels)
    returned = quiz_tasks.read_export(uploads(rows), study).opinions
    assert [(one.item, one.label) for one in returned] == [("0", "x"), ("1", "x|y"), ("2", "(none)")]


def test_a_projects_plan_can_be_made_again_and_its_gold_follows_the_decisions(project, command, save):
    project.add(FRAME, date="2025-01-06")
    session = Session(Store(project.database.path))
    session.open_project(project)
    Lead(session).calibration.promote(["0", "1", "2"])
    items = save("item\n" + "\n".join(["5", *(f"n{one}" for one in range(40))]), "items.csv")
    where = ["--project", project.name, "--workspace", project.database.path]
    (_, plan, notes), (_, again, _) = (
        command("assign", "--items", items, "--annotators", "ana,cy", *where) for _ in "12"
    )
    rows = pd.read_csv(io.StringIO(plan), dtype=str)
    gold = rows[rows["item"].str.isdigit()]
    assert (plan, set(gold["annotator"])) == (again, {"cy"})
    assert "labelled already: 1 item" in notes

    Lead(session, ()).queue.undo(Lead(session, ()).queue.decisions[gold["item"].iloc[0]])
    decided = save(gold[:1].assign(label="billing")[["item", "label"]].to_csv(index=False), "decisions.csv")
    project.add(rows.assign(label="bug"), date="2025-01-13", decisions=decided)
    assert agreement.against_gold(project.study()).accuracy.value == pytest.approx(1 - 1 / len(gold))


def test_an_audit_sheet_is_not_taken_for_decisions():
    sheet = pd.DataFrame({"row": [1], "item": ["0"], "label": ["bug"], "sample": ["v1-s0-0123456789ab"]})
    with pytest.raises(InputError, match="audit sheet"):
        Lead(decided=()).queue.take_decisions(uploads(sheet))
