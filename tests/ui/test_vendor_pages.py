"""Acceptance and the Scorecard, as a buyer goes through them."""

import re
import shutil

import pandas as pd
import pytest
from pages_driver import labelled, start, upload, visit, words
from streamlit.testing.v1 import AppTest

import agreement
from agreement.project import startup
from agreement.project.example_vendors import fill_with_vendors

DELIVERY = pd.DataFrame(
    {
        "item": range(40),
        "annotator": "ana",
        "label": ["keep", "drop"] * 20,
        "text": [f"Ticket number {number}." for number in range(40)],
        "source": ["hint-even", "hint-odd"] * 20,
    }
)


def click(app, label):
    assert not labelled(app.button, label).click().run().exception
    return app


def markup(app):
    return re.sub(r"(?s)<style>.*?</style>", "", " ".join(element.proto.body for element in app.get("html")))


def on_screen(app):
    return int(re.search(r"Ticket number (\d+)", markup(app))[1])


def test_from_a_preset_through_a_blind_audit_to_a_rework_list(command, save):
    app = visit(upload(start(), DELIVERY.to_csv(index=False)), "acceptance")
    plan = agreement.plan_audit(40, acceptable=0.05, rejectable=0.15)
    assert f"up to {plan.sample_size} of these 40 items" in words(app)
    click(click(app, "Spot check"), "Start the audit")
    first = on_screen(app)
    assert not re.search("keep|drop|hint-|ana", markup(app))
    assert on_screen(click(click(app, "None of these"), "Undo")) == first
    assert on_screen(click(app, "Skip")) != first
    click(click(app, "None of these"), "Pause")
    assert ("with 1 of at most" in markup(app), len(app.dataframe), "1 defect" in markup(app)) == (True, 1, False)
    click(app, "Go on with the audit")
    for _ in range(plan.accept_up_to):
        click(app, ["drop", "keep"][on_screen(app) % 2])
    assert "**Reject.**" in words(app)
    assert "All 40 items must be checked again" in words(app)
    contract = app.session_state["session"].contract
    given = save(DELIVERY.to_csv(index=False)), "--terms", save(contract.terms_file.data, "terms.toml")
    assert command("accept", *given, "--audit", save(contract.sheet.data, "sheet.csv"))[0] == 1


def test_without_vendors_the_scorecard_says_what_it_needs():
    assert "under its vendor's name" in words(visit(start(), "scorecard"))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "workspace.sqlite"
    fill_with_vendors(agreement.open_project("Vendors", workspace=path))
    return path


@pytest.fixture
def app(example, tmp_path, monkeypatch):
    workspace = shutil.copy(example, tmp_path / "workspace.sqlite")
    monkeypatch.setattr(startup, "workspace", lambda: workspace)
    return start()


def test_the_scorecard_shows_the_rejected_lot_and_its_second_attempt(app):
    said = words(visit(app, "scorecard"))
    assert "from Vendor A is awaiting an audit" in said
    assert "1 of 2 lots from Vendor B" in said
    table = app.dataframe[1].value
    assert table[["verdict", "lot", "attempt"]].to_numpy().tolist() == [
        *(["Accepted", 2, 2], ["Rejected", 2, 1], ["Accepted", 1, 1])
    ]
    assert "Over 2 attempts" in said


def test_changing_a_vendors_terms_is_said_and_rewrites_nothing_unasked(app):
    visit(app, "acceptance")
    assert "The terms of Vendor A" in words(app)
    picker = labelled(app.selectbox, "Delivery")
    picker.select_index(next(place for place, title in enumerate(picker.options) if "03-18" in title)).run()
    assert "shows every gold item and its answer" in words(app)
    said = words(click(app, "Strict"))
    assert ("**Reject.**" in said, "85% right on gold" in said, "a change to the vendor's terms" in said) == (True,) * 3
    said = words(click(app, "Judge it again as things are now"))
    assert ("85% right on gold" in said, "a change to" in said) == (False, False)


def test_one_line_gives_the_latest_verdict_and_its_terms(app):
    line = AppTest.from_string(
        "import streamlit\nfrom agreement.ui.deliveries import standing\nstreamlit.text(standing())"
    )
    said = line.run().text[0].value
    assert "from Vendor A on 2026-03-26, is awaiting an audit" in said
    assert "2% wrong should pass, 6% should fail" in said
