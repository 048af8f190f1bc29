"""The manual's examples run, and it names everything public."""

import re
import shlex

import pytest
from helpers import ROOT, synthetic_ratings
from writers import workbook, zipped

import agreement
from agreement.acceptance.terms import load_terms
from agreement.ingest.settings import load_settings
from agreement.ingest.sources.source import Source

MANUAL = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))))


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_python_examples_print_a_result(code, capsys):
    exec(code, {})
    assert "0." in capsys.readouterr().out


def test_the_commands_run_in_turn(command, save, tmp_path, monkeypatch):
    ratings = synthetic_ratings(0, items=400, raters=4, labels=3)
    ratings["annotator"] = ratings["annotator"].map({"r0": "ana", "r1": "bo", "r2": "cy", "r3": "gpt-4o"})
    ratings["label"] = ratings["label"].map({"1": "allow", "2": "review", "3": "remove"})
    pair = ratings[ratings["annotator"].isin(["ana", "bo"])]
    files = {
        "export.csv": ratings.to_csv(index=False),
        "export.zip": zipped({"export.csv": ratings.to_csv(index=False)}),
        "delivery.csv": pair.to_csv(index=False),
        "items.csv": "item\n" + "\n".join(map(str, range(500))),
        "terms.toml": blocks("toml")[0],
        **{f"{name}.xlsx": workbook({"labels": own[["item", "label"]]}) for name, own in pair.groupby("annotator")},
    }
    for name, content in files.items():
        save(content, name)
    monkeypatch.chdir(tmp_path)
    lines = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    # A file where the command would stand opens the dashboard, which the browser tests do.
    lines = [line[1:] for line in lines if line[:1] == ["agreement"] and line[1] not in files]
    assert len(lines) > 5
    for line in lines:
        status, output, _ = command(*line)
        assert status == (line[0] == "accept"), line  # the terms ask for more items than there are
        assert (tmp_path / line[line.index("--output") + 1]).stat().st_size if "--output" in line else output


def test_the_toml_examples_open():
    terms, settings = (Source("example.toml", text.encode()) for text in blocks("toml"))
    assert load_terms(terms).classes.only == ("remove",)
    assert load_settings(settings).for_question("label").order == ("low", "medium", "high")


def test_every_public_name_is_in_the_manual():
    assert [name for name in agreement.__all__ if f"`{name}`" not in MANUAL] == []
