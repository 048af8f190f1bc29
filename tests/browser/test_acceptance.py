import json
import shlex
import zipfile

import pandas as pd
import pytest
from helpers import synthetic_ratings
from playwright.sync_api import expect


@pytest.mark.slow
def test_from_terms_to_sample_to_filled_sheet_to_report(visitor, address, save, command, tmp_path, monkeypatch):
    frame = synthetic_ratings(0, items=300, raters=3, labels=2, skill=0.97)
    frame["label"] = frame["label"].map({"1": "allow", "2": "<img src=/beacon>"})
    delivery, page = save(frame.to_csv(index=False), "delivery.csv"), visitor.page
    visitor.open(address).upload(delivery, then="long table")
    visitor.choose("Annotators", "r0")
    visitor.visit("Acceptance")
    page.get_by_text("Or write your own terms").click()
    visitor.settle()
    typed = {
        "Overall, at least": "0.7",
        "Acceptable error (%)": "2",
        "Rejectable error (%)": "15",
        "Items, at least": "301",
    }
    for label, value in typed.items():
        page.get_by_role("spinbutton", name=label, exact=True).fill(value)
    page.get_by_role("button", name="Apply the terms").click()
    visitor.sees("Reject. The delivery fails 1 of 3 clauses: Items delivered")
    page.get_by_text("Change the terms").click()
    visitor.settle()
    page.get_by_role("spinbutton", name="Items, at least", exact=True).fill("")
    page.get_by_role("button", name="Apply the terms").click()
    visitor.sees("does not settle 1 of 2 clauses: Audit")
    visitor.sees("The verdict covers the whole delivery")

    page.get_by_text("Audit in a spreadsheet").click()
    sheet = pd.read_excel(visitor.download("Sample as xlsx"), dtype=str, engine="calamine")
    sheet["label"] = sheet["item"].map(frame.groupby("item")["label"].agg(lambda votes: votes.mode()[0]))
    sheet.loc[0, "label"] = min(set(frame["label"]) - {sheet["label"][0]})
    for rows, outcome in ((sheet[1:], "not the drawn sample"), (sheet, "Accept. The delivery meets every clause")):
        page.locator("input[type=file]").last.set_input_files(save(rows.to_csv(index=False), "filled.csv"))
        visitor.sees(outcome)
    page.get_by_role("button", name="Export").click()
    report = visitor.download("Acceptance report (HTML)").read_bytes()
    page.keyboard.press("Escape")

    zipfile.ZipFile(visitor.download("For the vendor to rerun")).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    stated = json.loads((tmp_path / "acceptance-report.json").read_text())["command"]
    assert command(*shlex.split(stated)[1:-1], "html")[:2] == (0, report.decode())
    reader = page.context.browser.new_page()
    reader.goto((tmp_path / "acceptance-report.html").as_uri())
    expect(reader.locator("body")).to_contain_text(f"1 defect in {len(sheet)} items")
    expect(reader.locator("img, script, link")).to_have_count(0)
    reader.close()


@pytest.mark.slow
def test_an_audit_by_keyboard_outlasts_a_reload_and_stops_when_certain(visitor, serve, command, save, tmp_path):
    frame = pd.DataFrame({"item": range(40), "annotator": "ana", "label": "keep", "text": "<img src=/beacon>"})
    frame.loc[0, "label"] = "drop"
    delivery, page = save(frame.to_csv(index=False)), visitor.page
    terms = save("[audit]\nacceptable_error = 0.075\nrejectable_error = 0.35", "terms.toml")
    where = "--workspace", tmp_path / "workspace.sqlite"
    command("project", "add", "Tickets", delivery, "--vendor", "![x](/beacon)", *where)
    command("accept", "--project", "Tickets", "--terms", terms, "--save", *where)
    with serve(*where) as address:
        visitor.open(f"{address}/acceptance")
        page.get_by_role("button", name="Start the audit").click()
        for checked in (0, 1):
            visitor.sees(f"{checked} of at most 13 items checked")
            page.keyboard.press("1")
        visitor.sees("2 of at most 13 items checked")
        page.reload()
        page.get_by_role("button", name="Go on with the audit").click()
        page.get_by_role("button", name="None of these").click()
        visitor.sees("It stopped after 3 items")
        assert len(pd.read_csv(visitor.download("Download the rework list"))) == 40
        visitor.visit("Scorecard")
        visitor.sees("from ![x](/beacon) is rejected")
    assert command("accept", "--project", "Tickets", *where)[0] == 1
