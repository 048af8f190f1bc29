"""Settings, JSON output and projects as releases wrote them. The other formats are tested where they are used."""

import json
import shutil
from datetime import date

import pandas as pd
import pytest
from helpers import ROOT
from weekly import held, triples

import agreement
from agreement.core.markers import Marker
from agreement.ingest.parsers.files import Files
from agreement.ingest.sources.label_studio.mirror import Mirror
from agreement.project.connections import read_snapshot
from agreement.project.projects import Project
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.project.vendors import Vendors
from agreement.review.returned_sheets import read_returned

STORED = ROOT / "tests" / "stored"
RATINGS, SETTINGS = STORED / "synthetic-ratings.csv", STORED / "settings-1.toml"


def test_settings_1_still_apply():
    study = agreement.read(RATINGS, settings=SETTINGS)
    assert (study.labels, study.scale, study.sampling) == (("low", "medium", "high"), "ordinal", "random")
    assert (study.annotators, study.models) == (("ana", "bo", "cy"), ("model",))


def types_by_path(value, path=()):
    if isinstance(value, dict):
        return {found for key, member in value.items() for found in types_by_path(member, (*path, key))}
    if isinstance(value, list):
        return {(path, list)} | {found for member in value for found in types_by_path(member, (*path, "[]"))}
    return {(path, float if type(value) is int else type(value))}


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("report", [RATINGS, "--settings", SETTINGS]),
        ("judge", [RATINGS, "--settings", SETTINGS]),
        ("accept", [RATINGS, "--settings", SETTINGS, "--terms", STORED / "terms-1.toml"]),
    ],
)
def test_json_output_1_keeps_every_key_and_its_type(command, name, arguments):
    released = json.loads((STORED / f"json-output-1-{name}.json").read_text(encoding="utf-8"))
    today = json.loads(command(name, *arguments, "--format", "json")[1])
    assert types_by_path(released) - types_by_path(today) == set()


@pytest.fixture
def workspace_2(tmp_path):
    return shutil.copy(STORED / "workspace-2.sqlite", tmp_path / "work.sqlite")


def assert_support_is_whole(workspace):
    """It got synthetic-weeks.csv in three exports, the last without times. t1 was decided before its third vote."""
    ratings = pd.read_csv(STORED / "synthetic-weeks.csv").replace("bug", "defect")
    project = agreement.open_project("Support", workspace)
    assert [one.name for one in project.exports] == ["week-1.csv", "week-2.csv", "week-3.csv"]
    assert (project.target, project.markers) == (0.7, (Marker(date(2025, 1, 13), "guideline v3"),))
    study = project.study()
    assert held(study) == triples(ratings)
    assert held(project.study(start="2025-01-13", end="2025-01-19")) == triples(ratings[ratings["week"] == 1])
    assert held(project.study(start="2025-01-24", end="2025-01-24")) == triples(ratings[ratings["week"] == 2])
    gold = {item: study.labels[code] for item, code in zip(study.items, study.gold_codes, strict=True) if code >= 0}
    assert gold == {"t0": "billing", "t2": "praise"}

    session = Session(Store(workspace))
    session.open_project(project)
    queue = session.decision_queue("label")
    decided = {item: (one.label, one.reason, one.decided_by) for item, one in queue.decisions.items()}
    assert decided == {"t1": ("defect", "It crashes.", "lead"), "t3": ("praise", "", "lead")}
    assert {item: change.new_votes for item, change in queue.changes.items()} == {"t1": 1}


def test_a_project_in_workspace_2_opens_whole(workspace_2):
    assert_support_is_whole(workspace_2)


def test_a_project_exported_from_workspace_2_opens_whole(command, tmp_path):
    workspace = tmp_path / "elsewhere.sqlite"
    assert command("project", "import", STORED / "project-2.agreement", "--workspace", workspace)[0] == 0
    assert_support_is_whole(workspace)


def test_a_delivery_in_workspace_2_keeps_its_terms_audit_and_verdict(workspace_2):
    vendors = Vendors(agreement.open_project("Bought", workspace_2))
    (delivery,) = vendors.deliveries()
    assert (delivery.vendor, delivery.export.date, delivery.status) == ("Acme", date(2025, 1, 27), "rejected")
    assert delivery.grounds.terms.audit.rejectable_error == 0.3
    assert vendors.judge(delivery).verdict.verdict == "reject"


@pytest.fixture(params=["workspace-3.sqlite", "project-3.agreement"])
def workspace_3(request, command, tmp_path):
    workspace = tmp_path / "work.sqlite"
    if request.param.endswith(".sqlite"):
        return shutil.copy(STORED / request.param, workspace)
    assert command("project", "import", STORED / request.param, "--workspace", workspace)[0] == 0
    return workspace


def test_workspace_3_keeps_its_rules_quiz_chosen_ratings_and_audit(workspace_3):
    """Its project holds synthetic-weeks.csv, and t0 to t5 are decided as bugs. The first two follow a rule."""
    session = Session(Store(workspace_3))
    session.open_project(Project(session.store.database, "Support"))
    queue = session.decision_queue("label")
    (publication,), calibration = session.guideline(queue).publications, session.calibration(queue)
    assert (publication.marker, queue.rules) == (Marker(date(2025, 1, 13), "Addendum 1"), ["A crash is a bug."])
    assert sorted(calibration.gold) == ["t2", "t3", "t4", "t5"]
    (result,) = calibration.results(calibration.quizzes[0], 0.95)
    assert (result.person, result.right, result.given) == ("ana", 3, {"t2": "praise"})
    assert calibration.seen.by("ana") == {"t0", "t1", "t2", "t3", "t4", "t5"}
    assert len(queue.batch.reading.merged.chosen) == 3
    assert session.store.label_audit(queue.batch, "label").sheet().name == "audit.csv"

    returned = read_returned(
        Files.of_paths([STORED / "quiz-workbook-1.xlsx"], None), queue.batch.reading, "label", "", is_a_quiz=True
    )
    assert {one.item: one.label for one in returned.opinions} == {"t2": "praise", "t3": "bug", "t4": "bug", "t5": "bug"}


def test_chosen_ratings_1_are_still_kept_apart():
    listed, ratings = pd.read_csv(STORED / "chosen-ratings-1.csv"), pd.read_csv(STORED / "synthetic-weeks.csv")
    voted = pd.concat([ratings, listed[["item", "annotator"]].assign(label="bug")])[["item", "annotator", "label"]]
    assert agreement.read(voted, chosen=STORED / "chosen-ratings-1.csv").excluded == {"chosen_vote": 3}


@pytest.mark.parametrize("name", ["workspace-4.sqlite", "project-4.agreement"])
def test_workspace_4_keeps_a_pulled_project_with_its_connection(name, command, tmp_path):
    """Six synthetic tasks were pulled from project 1 of a server, and task 2 was decided."""
    workspace = tmp_path / "work.sqlite"
    if name.endswith(".sqlite"):
        shutil.copy(STORED / name, workspace)
    else:
        assert command("project", "import", STORED / name, "--workspace", workspace)[0] == 0
    project = agreement.open_project("Reviews", workspace)
    assert (project.connection.tool.name, project.connection.remote.id) == ("label-studio", "1")
    assert (project.study().n_ratings, project.study().labels) == (18, ("positive", "neutral", "negative"))
    with project.database.transaction(writes=False) as sql:
        assert sorted(Mirror.of(read_snapshot(sql, project.id)).tasks) == [1, 2, 3, 4, 5, 6]
    session = Session(Store(workspace))
    session.open_project(project)
    assert {item: one.label for item, one in session.decision_queue("tone").decisions.items()} == {"2": "neutral"}
