import json

import pytest

import agreement
from agreement.ingest.options import LabelOptions, ReadOptions
from agreement.ingest.settings import load_settings, settings_text
from agreement.ingest.sources.source import Source

WEEK = "id,ana,bo,cy\n1,lo,lo,hi\n2,hi,hgih,lo\n3,hi,lo,lo\n"
# Stored files must open in every later release, so this text is never edited.
VERSION_1 = """
format_version = 1
layout = "wide"
item = "id"
raters = ["ana", "bo"]
sampling = "random"

[questions.label]
scale = "ordinal"
order = ["lo", "mid", "hi"]

[questions.label.rename_labels]
hgih = "hi"
"""


def test_version_1_opens(save):
    study = agreement.read(save(WEEK), settings=save(VERSION_1, "saved.toml"))
    assert (study.annotators, study.labels, study.sampling) == (("ana", "bo"), ("lo", "mid", "hi"), "random")
    assert "“cy”" in " ".join(study.warnings)


def test_what_is_given_outright_wins(save):
    study = agreement.read(save(WEEK), settings=save(VERSION_1, "saved.toml"), order=["hi", "lo"], raters="ana,cy")
    assert (study.annotators, study.labels) == (("ana", "cy"), ("hi", "lo"))


def test_a_question_inherits_what_it_does_not_set(save):
    saved = save('format_version = 1\norder = ["lo", "hi"]\n[questions.label]\ndrop_labels = ["hgih"]', "saved.toml")
    study = agreement.read(save(WEEK), settings=saved)
    assert (study.scale, study.labels) == ("ordinal", ("lo", "hi"))


def test_options_survive_saving():
    questions = {'odd "name".1': LabelOptions(scale="ratio", drop_labels=["a,b"]), "reset": LabelOptions()}
    options = ReadOptions(join=["a", "b"], merge_spellings=False, rename_annotators={"é\n": "e"}, questions=questions)
    assert load_settings(Source("saved.toml", settings_text(options).encode())) == options


def test_the_command_saves_and_reuses_a_mapping(command, save, tmp_path):
    path, saved, ledger = save(WEEK), tmp_path / "saved.toml", tmp_path / "ledger.csv"
    mapping = ["--raters", "ana,bo", "--rename-labels", "hgih=hi", "--order", "lo,hi"]
    _, first, _ = command("report", path, *mapping, "--save-settings", saved, "--ledger", ledger, "--format", "json")
    _, second, _ = command("report", path, "--settings", saved, "--format", "json")
    assert first == second
    assert json.loads(second)["questions"][0]["labels"] == ["lo", "hi"]
    assert ledger.read_text(encoding="utf-8-sig").count(",used,") == 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format_version = 2", "newer Agreement"),
        ("layout = 'wide'", "must start with format_version"),
        ("format_version = 1\nlayuot = 'wide'", "“layuot”: There is no such setting"),
        ("format_version = 1\nrepeats = 'last'", "“repeats”"),
        ("format_version = 1\n[questions.q]\nitem = 'a'", "“questions.q.item”"),
        ("format_version = 1\nraters = ['a']\nlabel = 'b'", "Name either"),
        ("not toml", "not a settings file"),
    ],
)
def test_bad_settings(text, cause, save):
    with pytest.raises(agreement.InputError, match=f"saved.toml: .*{cause}"):
        agreement.read(save(WEEK), settings=save(text, "saved.toml"))
