"""Projects as a lead uses them in the dashboard."""

from datetime import date

import pytest
from pages_driver import labelled, start, upload, visit, words
from weekly import export_of, held, triples, weekly_ratings

import agreement
from agreement.core.period import Period
from agreement.project import startup
from agreement.project.archive import archive_of

RATINGS = weekly_ratings()


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(startup, "workspace", lambda: tmp_path / "work.sqlite")
    return tmp_path / "work.sqlite"


@pytest.fixture
def project(workspace, save):
    made = agreement.open_project("Support", workspace)
    made.add(save(export_of(RATINGS, [0, 1, 2]), "three weeks.csv"))
    return made


def press(app, opening):
    next(one for one in app.button if one.label.startswith(opening)).click().run()
    assert not app.exception
    return app


def test_a_file_becomes_a_project_with_its_settings_and_decisions(workspace):
    app = upload(start(), export_of(RATINGS, [0]), "support.csv")
    state = app.session_state["session"]
    state.amend(rename_labels={"bug": "defect"})
    state.decision_queue("label").decide("t1", "defect", "It crashes.")
    press(press(app.run(), "Continue"), "Start the project")
    press(upload(app, export_of(RATINGS, [0, 1])), "Add it to")
    assert "90 new ratings, 0 changed and 90 already known" in words(app)
    project = agreement.open_project("support", workspace)
    assert held(project.study()) == triples(RATINGS[RATINGS["week"] < 2].replace("bug", "defect"))
    assert {item: one.label for item, one in project.decisions(project.reading(), "label").items()} == {"t1": "defect"}


def test_the_start_page_lists_the_projects_and_takes_the_next_export(project):
    project.set_target(0.95)
    app = start()
    assert app.title[0].value == "Projects"
    last_week = agreement.summarize(project.study(start="2025-01-20")).headline
    assert (app.metric[0].label, app.metric[0].value) == ("Week of 2025-01-20", f"{last_week.value:.2f}")
    assert "below the target of 0.95" in words(app)
    upload(app, export_of(RATINGS, range(4)).replace("annotator 3", "annotator 7"))
    assert "New annotator: “annotator 7”" in words(app)
    assert len(project.exports) == 1
    press(app, "Add it to")
    assert app.metric[0].label == "Week of 2025-01-27"


def test_a_decision_whose_item_gains_a_vote_needs_attention(project, save):
    app = start()
    app.session_state["session"].decision_queue("label").decide("t1", "bug", "")
    assert "another look" not in words(app.run())
    project.add(save("item,annotator,label\nt1,annotator 8,praise\n"), date="2025-02-01")
    assert "For another look: 1 decision." in words(app.run())


def test_a_file_that_does_not_fit_can_be_opened_on_its_own(project):
    app = upload(visit(start(), "data"), "id,ann,bob\n1,x,x\n2,y,x\n3,y,y\n", "other.csv")
    assert "The project is as it was" in words(app)
    press(app, "Open it on its own")
    assert app.session_state["session"].project is None
    assert "Read “other.csv”" in words(app)
    assert len(project.exports) == 1


def test_a_file_with_other_headers_joins_by_its_own_columns(project):
    renamed = export_of(RATINGS, [3]).replace("item,annotator,label", "task_id,worker,answer")
    app = press(upload(visit(start(), "data"), renamed), "Open it on its own")
    labelled(visit(app, "data").button, "Support").click().run()
    assert "“answer” are taken as answers to the project's “label”" in words(app)
    press(app, "Add it to")
    assert held(project.study()) == triples(RATINGS)


def test_the_period_holds_on_every_page_and_in_the_address(project):
    app = visit(start(), "overview")
    labelled(app.selectbox, "Period").select("Latest week").run()
    expected = agreement.summarize(project.study(start="2025-01-20", end="2025-01-26")).headline
    assert app.metric[0].value == f"{expected.value:.2f}"
    for page in ("data", "classes", "confusion", "disagreements", "annotators", "batches", "decide"):
        assert "30 of 90 items that were last rated from 2025-01-20 to 2025-01-26" in words(visit(app, page)), page

    linked = start(**app.query_params)
    assert linked.session_state["session"].selection.period == Period(date(2025, 1, 20), date(2025, 1, 26))


def test_an_address_opens_its_own_project(project, workspace, save):
    agreement.open_project("Sales", workspace).add(save(export_of(RATINGS, [3])))
    assert start().session_state["session"].project.name == "Sales"
    assert start(data=project.id).session_state["session"].project.name == "Support"
    stray = start(data="project-gone", to="2025-01-08")
    assert "not in this workspace" in words(stray)
    assert not stray.session_state["session"].period


def test_a_target_takes_the_place_of_the_bands(project):
    app = visit(start(), "data")
    labelled(app.number_input, "Target").set_value(0.9).run()
    said = words(visit(app, "overview"))
    assert "below its target" in said
    assert "The latest week alone" in said
    assert "Landis" not in said
    assert agreement.summarize(project.study()).advice.title == "The team is below its target"


def test_an_export_is_removed_and_a_project_deleted(project, save):
    project.add(save(export_of(RATINGS, [3]), "fourth.csv"))
    app = press(visit(start(), "data"), "Remove this export")
    assert [one.name for one in project.exports] == ["three weeks.csv"]
    other_tab = start()
    press(app, "Delete for good")
    assert project.saved is None
    assert "deleted in another tab" in words(other_tab.run())


def test_an_exported_project_is_opened_beside_its_original(project, workspace):
    upload(visit(start(), "data"), archive_of(project), "Support.agreement")
    assert held(agreement.open_project("Support (2)", workspace).study()) == held(project.study())


def test_the_example_project_shows_its_planted_decline():
    state = press(start(), "A team over eight weeks").session_state["session"]
    (found,) = agreement.trend(state.project.study()).findings
    assert (found.code, found.annotators, found.since) == ("annotator_drift", ("annotator_4",), date(2026, 4, 13))


def test_of_the_example_judges_only_the_careful_one_passes():
    study = press(start(), "A model judge").session_state["session"].batch.study("label")
    assert [agreement.judge(study, name).verdict for name in study.models] == ["pass", "fail"]


def test_the_vendors_example_waits_for_its_last_audit_on_every_page_that_says_so():
    app = press(start(), "Two vendors")
    last = app.session_state["session"].project.exports[-1]
    assert f"The delivery of {last.date} from “{last.vendor}” is" in words(visit(app, "projects"))
    assert last.vendor in words(visit(app, "overview"))
