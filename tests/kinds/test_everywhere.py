"""Marks, rankings and attributes on every page, in every report and in every command."""

import json
from datetime import datetime, timedelta

import pytest
from helpers import ROOT
from pages_driver import labelled, start, upload, visit, words

from benchmarks import marked_exports

KINDS = ("spans", "segments", "boxes", "masks", "rankings", "attributes")
TERMS = """format_version = 1
[agreement]
at_least = 0.1
[classes]
at_least = 0.01
[gold]
accuracy_at_least = 0.3
[audit]
acceptable_error = 0.05
rejectable_error = 0.3
"""


@pytest.fixture(scope="module", params=KINDS)
def export(request, tmp_path_factory):
    """With dates over six weeks, some ground truth and a model. It gives the path and the question."""
    path, kind = tmp_path_factory.mktemp("kinds") / "export.json", request.param
    tasks = json.loads(marked_exports.label_studio(path, kind.replace("attributes", "boxes"), 42, 3).read_text())
    for number, task in enumerate(tasks):
        for seat, one in enumerate(task["annotations"]):
            one["updated_at"] = (datetime(2025, 1, 6) + timedelta(number)).isoformat()
            one["ground_truth"] = seat == 0 and number % 3 == 0
            for result in list(one["result"]) if kind == "attributes" else ():
                size = "large" if result["value"]["width"] + 2 * (seat == number % 7) > 11 else "small"
                one["result"].append(result | {"from_name": kind, "type": "choices", "value": {"choices": [size]}})
        task["predictions"] = [{"model_version": "v1", "result": task["annotations"][1]["result"]}]
    path.write_text(json.dumps(tasks))
    return path, kind


def test_every_page(export):
    path, question = export
    app = upload(start(), path.read_text(), "export.json")
    if question == "attributes":
        next(one for one in visit(app, "overview").selectbox if question in one.options).select(question).run()
    for page in sorted(one.stem for one in (ROOT / "pages").glob("*.py")):
        visit(app, page)
        assert not app.error or page == "overview", page
    for page, key, tab in (("annotators", "annotators tab", "One annotator"), ("gold", "gold tab", "By class")):
        app.session_state[key] = tab
        visit(app, page)
    visit(app, "decide")
    labelled(app.button, "small" if question == "attributes" else "Answer 1").click().run()
    assert "1 of" in words(app)
    app.session_state["decide tab"], app.session_state["for a tool"] = "Final labels", True
    assert "1 decided" in words(visit(app, "decide"))


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_an_audit_in_the_dashboard(kind, tmp_path):
    path = marked_exports.label_studio(tmp_path / "export.json", kind, 40, 3)
    app = visit(upload(start(), path.read_text(), "export.json"), "acceptance")
    for label in ("Spot check", "Start the audit"):
        labelled(app.button, label).click().run()
    assert "wholly right" in words(app)
    assert not any("ana" in one.proto.body.split("</style>")[-1].split("<img")[0] for one in app.get("html"))
    while "wholly right" in words(app):
        labelled(app.button, "wrong").click().run()
    assert "**Reject.**" in words(app)


def test_every_command(export, command, tmp_path):
    path, question = export
    given, terms, workspace = (
        [path, "--question", question],
        tmp_path / "terms.toml",
        ["--workspace", tmp_path / "w.sqlite"],
    )
    terms.write_text(TERMS)
    runs = [
        *(["report", *given, "--output", tmp_path / f"report.{ending}"] for ending in ("txt", "json", "html", "xlsx")),
        ["trend", *given],
        ["judge", *given],
        ["consensus", *given, "--output", tmp_path / "labels.xlsx"],
        ["sample", *given, "--terms", terms, "--output", tmp_path / "sheet.xlsx"],
        ["project", "add", "Marks", path, *workspace],
    ]
    for arguments in runs:
        status, _, notes = command(*arguments)
        assert status == 0, (arguments[0], notes)
    verdict = json.loads(
        command("accept", *given, "--terms", terms, "--audit", tmp_path / "sheet.xlsx", "--format", "json")[1]
    )
    assert {one["name"] for one in verdict["clauses"] if one["outcome"] == "pass"} >= {"agreement", "gold"}
    (alone,) = json.loads((tmp_path / "report.json").read_text())["questions"]
    (kept,) = json.loads(
        command("report", "--project", "Marks", "--question", question, *workspace, "--format", "json")[1]
    )["questions"]
    assert (kept["coefficients"], kept["gold"]) == (alone["coefficients"], alone["gold"])
    assert alone["gold"]
