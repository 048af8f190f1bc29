"""A lead's week: people, decisions, a killed server, and last week to compare with."""

import pandas as pd
import pytest
from helpers import synthetic_ratings

pytestmark = pytest.mark.slow


def press(visitor, role, name):
    visitor.page.get_by_role(role, name=name).first.click()
    visitor.settle()


def test_the_week_outlasts_the_server(visitor, serve, save, tmp_path):
    workspace = ("--workspace", tmp_path / "workspace.sqlite")
    with serve(*workspace) as address:
        press(visitor.open(address), "button", "A team's week")
        visitor.sees("differs from the rest")
        assert "Top disagreements" in visitor.export("Full report").read_text(encoding="utf-8")
        press(visitor, "button", "See their work")
        assert "Coaching sheet" in visitor.export("coaching sheet").read_text(encoding="utf-8")
        visitor.visit("Disagreements")
        press(visitor, "button", "Decide these items")
        visitor.page.get_by_role("textbox", name="Reason").fill("rule 2 says so")
        press(visitor, "button", "billing")
        visitor.sees("1 of ")
        for key, then in (("1", "2 of "), ("u", "1 of "), ("s", "1 skipped"), ("5", "2 of ")):
            visitor.page.keyboard.press(key)
            visitor.sees(then)
    with serve(*workspace) as address:
        press(visitor.open(f"{address}/decide"), "tab", "Final labels")
        labels = pd.read_csv(visitor.download("Download the final labels"), keep_default_na=False).query(
            "source == 'decided'"
        )
        assert labels[["label", "reason"]].to_numpy().tolist() == [["billing", "rule 2 says so"], ["technical", ""]]
        visitor.visit("Data")
        visitor.upload(save(synthetic_ratings(0).to_csv(index=False)), then="Read “export.csv”")
        visitor.visit("Trends")
        visitor.sees("no label in common")
    visitor.requests[:] = [url for url in visitor.requests if not url.startswith("http://127.0.0.1:")]
