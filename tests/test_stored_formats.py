"""Settings and JSON output as release 0.1.0 wrote them. The other stored formats are tested where they are used."""

import json

import pytest
from helpers import ROOT

import agreement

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
