"""The inputs in ../shared/cases that were once read wrongly, each against its right answer."""

import json

import pytest
from helpers import SHARED, needs_shared, shared_entries

CASES = dict(shared_entries("cases"))


def fits(question, right):
    value = question["coefficients"].get(right.get("coefficient"), {}).get("value")
    if "coefficient" in right and (value is None or value != pytest.approx(right["value"], abs=1e-9)):
        return False
    return all(question[key] == right[key] for key in ("scale", "labels", "items", "annotators") if key in right)


def gives_no_figure(question):
    return not question["shared_items"] or "doubtful_reading" in [one["code"] for one in question["findings"]]


@needs_shared
@pytest.mark.parametrize("name", CASES)
def test_case(command, name):
    folder, right = SHARED / "cases" / name, CASES[name]["right"]
    first, *others = folder.iterdir()
    status, output, _ = command("report", folder if others else first, *CASES[name]["options"], "--format", "json")
    if right.get("no_figure"):
        assert status == 2 or all(map(gives_no_figure, json.loads(output)["questions"]))
        return
    assert status == 0
    report = json.loads(output)
    questions = report["questions"]
    assert any(fits(question, right) for question in questions)
    assert len(questions) == right.get("questions", len(questions))
    found = {finding["code"] for question in questions for finding in question["findings"]}
    assert found >= set(right.get("found", ()))
    assert found.isdisjoint(right.get("not_found", ()))
    assert right.get("mentions", "") in " ".join(one["message"] for each in questions for one in each["findings"])
    if wanted := right.get("not_perfect"):
        values = [one["coefficients"][one["headline"]]["value"] for one in questions if wanted in one["name"]]
        assert values or any(wanted in one["name"] for one in report["unmeasured"])
        assert 1 not in values
