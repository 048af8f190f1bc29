"""The project commands, and every command that takes a project in place of files."""

import json

import pandas as pd
import pytest
from weekly import export_of, weekly_ratings

RATINGS = weekly_ratings()


@pytest.fixture
def run(command, tmp_path):
    return lambda *arguments, workspace="work.sqlite": command(*arguments, "--workspace", tmp_path / workspace)


@pytest.fixture
def filled(run, save):
    decisions = save("item,label\nt1,praise\n", "decided.csv")
    assert run("project", "add", "Support", save(export_of(RATINGS, [0, 1]), "a.csv"), "--decisions", decisions)[0] == 0
    status, said, _ = run("project", "add", "support", save(export_of(RATINGS, range(4)), "b.csv"), "--vendor", "Acme")
    assert status == 0
    assert "180 new ratings, 0 changed and 180 already known" in said


def figures(result):
    status, output, notes = result
    assert status == 0, notes
    (question,) = json.loads(output)["questions"]
    return question["ratings"], {name: round(one["value"], 12) for name, one in question["coefficients"].items()}


@pytest.mark.usefixtures("filled")
def test_a_periods_report_is_that_of_a_file_of_the_period(run, command, save):
    period = run("report", "--project", "Support", "--from", "2025-01-13", "--to", "2025-01-26", "--format", "json")
    assert figures(period) == figures(command("report", save(export_of(RATINGS, [1, 2])), "--format", "json"))


@pytest.mark.usefixtures("filled")
def test_the_other_commands_take_a_project(run, save, tmp_path):
    assert run("consensus", "--project", "Support", "--output", tmp_path / "labels.csv")[0] == 0
    labels = pd.read_csv(tmp_path / "labels.csv").set_index("item")
    assert (len(labels), labels.loc["t1", "label"], labels.loc["t1", "source"]) == (120, "praise", "decided")
    assert run("report", "--project", "Support", "--ledger", tmp_path / "ledger.csv", "--pseudonymise")[0] == 0
    assert (pd.read_csv(tmp_path / "ledger.csv")["status"] == "used").sum() == 360
    assert run("judge", "--project", "Support", "--judge", "annotator 0")[0] == 0


@pytest.mark.usefixtures("filled")
def test_an_exported_project_opens_elsewhere_with_all_it_owns(run, tmp_path):
    assert run("project", "export", "Support", "--output", tmp_path / "support.agreement")[0] == 0
    assert run("project", "import", tmp_path / "support.agreement", workspace="other.sqlite")[0] == 0
    for arguments in (("project", "list", "--format", "json"), ("consensus", "--project", "Support")):
        assert run(*arguments, workspace="other.sqlite")[:2] == run(*arguments)[:2]
    status, _, notes = run("project", "import", tmp_path / "support.agreement")
    assert (status, "called “Support” already" in notes) == (2, True)
    assert run("project", "import", tmp_path / "support.agreement", "--name", "Copy")[0] == 0


@pytest.mark.usefixtures("filled")
@pytest.mark.parametrize("kept", [0, 10, 100, 5000, -5000])
def test_an_archive_that_was_cut_short_is_refused(run, save, tmp_path, kept):
    run("project", "export", "Support", "--output", tmp_path / "support.agreement")
    cut = save((tmp_path / "support.agreement").read_bytes()[:kept], "cut.agreement")
    status, _, notes = run("project", "import", cut, workspace="other.sqlite")
    assert (status, "cut.agreement" in notes) == (2, True)
    assert json.loads(run("project", "list", "--format", "json", workspace="other.sqlite")[1])["projects"] == []


@pytest.mark.usefixtures("filled")
def test_the_list_names_the_exports_and_one_can_be_removed(run):
    (listed,) = json.loads(run("project", "list", "--format", "json")[1])["projects"]
    assert [(one["name"], one["vendor"], one["ratings"]) for one in listed["exports"]] == [
        ("a.csv", None, 180),
        ("b.csv", "Acme", 360),
    ]
    assert run("project", "remove", "Support", listed["exports"][1]["id"][:8])[0] == 0
    assert "Support: 1 export\n" in run("project", "list")[1]


@pytest.mark.usefixtures("filled")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["report", "--project", "Sales"], "There is no project “Sales”"),
        (["report", "--project", "Support", "--from", "13/01/2025"], "year, month and day"),
        (["report", "--project", "Support", "--from", "2025-02-01", "--to", "2025-01-01"], "before it starts"),
        (["report", "--project", "Support", "--item", "id"], "--item says how to read a file"),
        (["report", "a.csv", "--project", "Support"], "either files or --project"),
        (["report", "a.csv", "--from", "2025-01-01"], "period of a project"),
        (["report"], "Name the files"),
        (["project", "remove", "Support", "c.csv"], "No export goes by"),
    ],
)
def test_bad_usage_names_its_cause(run, arguments, cause):
    status, _, notes = run(*arguments)
    assert (status, cause in notes) == (2, True), notes


@pytest.mark.usefixtures("filled")
def test_no_output_is_written_over_the_workspace(run, tmp_path):
    assert run("report", "--project", "Support", "--output", tmp_path / "work.sqlite")[0] == 2
    assert run("project", "export", "Support", "--output", tmp_path / "work.sqlite")[0] == 2
