"""Slips that only a real browser shows: second tabs, late clicks, unsent forms and reloads."""

import re
import tomllib

import pandas as pd
import pytest
from helpers import synthetic_ratings
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def export(save, seed=0, name="export.csv", **options):
    return save(synthetic_ratings(seed, **options).to_csv(index=False), name)


def press(visitor, role, name):
    visitor.page.get_by_role(role, name=name).first.click()
    visitor.settle()


def item_on_screen(visitor):
    return re.match(r"Item (\S+)", visitor.main.locator(".item .about").first.inner_text())[1]


def decided(visitor):
    labels = pd.read_csv(visitor.download("Download the final labels"), dtype=str, keep_default_na=False)
    return labels.query("source == 'decided'")[["item", "label", "reason"]].to_numpy().tolist()


@pytest.fixture
def two_tabs(visitor, serve, save, tmp_path, browser):
    with serve(export(save), "--workspace", tmp_path / "workspace.sqlite") as address:
        other = type(visitor)(browser.new_page(viewport={"width": 1366, "height": 1100}))
        for tab in (visitor, other):
            tab.open(f"{address}/decide")
        yield visitor, other
        other.page.close()


def test_a_decision_binds_to_the_item_on_screen(two_tabs):
    first, second = two_tabs
    item = item_on_screen(second)
    press(first, "button", re.compile("^1"))
    reason = second.page.get_by_role("textbox", name="Reason")
    reason.fill("rule 7")
    reason.press("Tab")
    second.sees("Another tab has decided this item as “1”")
    assert item_on_screen(second) == item
    press(second, "button", re.compile("^2"))
    assert item_on_screen(second) != item
    press(second, "tab", "Final labels")
    assert decided(second) == [[item, "2", "rule 7"]]


def test_the_final_labels_hold_every_decision_so_far(two_tabs):
    deciding, downloading = two_tabs
    press(downloading, "tab", "Final labels")
    assert decided(downloading) == []
    for number in (1, 2):
        press(deciding, "button", re.compile("^1"))
        assert len(decided(downloading)) == number
        press(deciding, "tab", "Final labels")
        assert len(decided(deciding)) == number
        press(deciding, "tab", "Queue")


def field(visitor, name):
    return visitor.page.get_by_role("spinbutton", name=name, exact=True)


def saved_terms(visitor):
    terms = tomllib.loads(visitor.download("Save the terms").read_text())
    visitor.settle()
    return terms


def test_saved_terms_are_those_on_screen(visitor, address, save):
    visitor.open(address).upload(export(save), then="long table")
    visitor.visit("Acceptance")
    visitor.page.get_by_text("Or write your own terms").click()
    visitor.settle()
    field(visitor, "Overall, at least").fill("0.7")
    field(visitor, "Items, at least").fill("50")
    press(visitor, "button", "Apply the terms")
    visitor.sees("of 2 clauses")
    press(visitor, "button", "Export")
    assert tomllib.loads(visitor.download("The terms").read_text())["agreement"] == {"at_least": 0.7}
    visitor.page.keyboard.press("Escape")
    visitor.page.get_by_text("Change the terms").click()
    visitor.settle()
    assert saved_terms(visitor)["agreement"] == {"at_least": 0.7}
    field(visitor, "Overall, at least").fill("0.2")
    terms = saved_terms(visitor)
    assert (terms["agreement"], terms["delivery"]) == ({"at_least": 0.2}, {"items": 50})
    visitor.sees("meets every clause")


def test_another_batch_takes_the_terms_only_when_asked(visitor, address, save):
    terms = (
        "[agreement]\nat_least = 0.2\n[gold]\naccuracy_at_least = 0.9\n[distribution]\nshares = { 1 = 0.5, 2 = 0.5 }"
    )
    visitor.open(address).upload(export(save), save(terms, "terms.toml"), then="long table")
    visitor.visit("Acceptance")
    visitor.sees("of 3 clauses")
    visitor.visit("Data")
    visitor.upload(export(save, 1, "other.csv"), then="Read “other.csv”")
    visitor.visit("Acceptance")
    visitor.sees("Set the terms")
    press(visitor, "button", "Use the terms of “export.csv”")
    visitor.page.get_by_text("Change the terms").click()
    visitor.settle()
    field(visitor, "Items, at least").fill("50")
    press(visitor, "button", "Apply the terms")
    visitor.sees("of 4 clauses")


def test_filters_outlast_a_reload_and_the_address_names_nobody(visitor, serve, save, tmp_path):
    frame = synthetic_ratings(0, raters=4).replace({"annotator": {"r0": "ana", "r1": "bo"}})
    frame["site"] = frame["item"].str.len().map({2: "north", 3: "south"})
    with serve(save(frame.to_csv(index=False)), "--workspace", tmp_path / "workspace.sqlite") as address:
        visitor.open(f"{address}/overview").choose("Annotators", "ana", "bo")
        visitor.choose("site", "south")
        visitor.visit("Classes")
        assert not re.search("ana|south", visitor.page.url)
        visitor.page.reload()
        visitor.sees("Filtered to the 100 of 240 ratings")
        visitor.open(f"{address}/overview?filters=0123456789ab").sees("were for other data")


def test_the_planner_keeps_its_inputs_and_ignores_the_filters(visitor, address, save):
    frame = synthetic_ratings(0)
    frame["site"] = frame["item"].str.len().map({2: "north", 3: "south"})
    visitor.open(address).upload(save(frame.to_csv(index=False)), then="long table")
    visitor.choose("site", "north")
    visitor.visit("Planner")
    visitor.sees("whatever the filters say")
    for tab, name, value in (
        ("to double-label", "The kappa that you expect", "0.33"),
        ("to audit", "Acceptable error (%)", "9"),
    ):
        press(visitor, "tab", tab)
        field(visitor, name).fill(value)
        field(visitor, name).press("Enter")
        visitor.settle()
    visitor.sees("The acceptable error must be below the rejectable error")
    visitor.visit("Overview")
    visitor.visit("Planner")
    press(visitor, "tab", "to double-label")
    expect(field(visitor, "The kappa that you expect")).to_have_value("0.33")
    press(visitor, "tab", "to audit")
    expect(field(visitor, "Acceptable error (%)")).to_have_value("9")
    expect(field(visitor, "Items delivered")).to_have_value("60")
