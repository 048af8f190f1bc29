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
from agreement.project.session import Session
from agreement.project.store import Store
from agreement.project.vendors import Vendors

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
