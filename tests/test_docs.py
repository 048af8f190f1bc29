"""The manual's examples run, and it names everything public."""

import re

import pytest
from helpers import ROOT

import agreement
from agreement.acceptance.terms import load_terms
from agreement.readers.settings import load_settings
from agreement.readers.source import Source

MANUAL = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))))


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_python_examples_print_a_result(code, capsys):
    exec(code, {})
    assert "0." in capsys.readouterr().out


def test_the_toml_examples_open():
    terms, settings = (Source("example.toml", text.encode()) for text in blocks("toml"))
    assert load_terms(terms).classes.only == ("remove",)
    assert load_settings(settings).for_question("label").order == ("low", "medium", "high")


def test_every_public_name_is_in_the_manual():
    assert [name for name in agreement.__all__ if f"`{name}`" not in MANUAL] == []
