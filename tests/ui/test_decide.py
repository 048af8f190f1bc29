"""The Decide page without a browser."""

import html
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from helpers import synthetic_ratings
from pages_driver import labelled, start, upload, visit, words
from streamlit.testing.v1 import AppTest

import agreement
from agreement.project import startup

VOTES = {"first": "xyz", "second": "xxy", "third": "yyy", "twelfth": "zzy"}


def ratings(votes=VOTES, names=("ana", "bob", "cyd", "dee")):
    rows = [
        (item, name, label, f"The text of the {item}")
        for item, labels in votes.items()
        for name, label in zip(names, labels, strict=False)
    ]
    return pd.DataFrame(rows, columns=["item", "annotator", "label", "text"])


def deciding(frame):
    return visit(upload(start(), frame.to_csv(index=False)), "decide")


def click(app, label):
    assert not labelled(app.button, label).click().run().exception
    return app


def markup(app):
    return "".join(one.proto.body for one in app.get("html") if 'class="item' in one.proto.body)


def shown(app):
    return re.search(r">Item (\w+)<", markup(app))[1]


def screen(app):
    return markup(app), words(app.main), [(one.label, one.proto.shortcut, one.proto.type) for one in app.main.button]


def final_labels(app):
    app.session_state["decide tab"] = "Final labels"
    return app.run().dataframe[0].value.set_index("item")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    path = tmp_path / "workspace.sqlite"
    monkeypatch.setattr(startup, "workspace", lambda: path)
    return path


def reloaded(address):
    app = AppTest.from_file(Path(__file__).parents[1] / "run_app.py", default_timeout=60)
    app.query_params.update({name: value for name, value in address.items() if name != "item"})
    app.run().switch_page("../pages/decide.py").query_params.update(address)
    return app.run()


SPANS = pd.DataFrame(
    [("first", name, "PERSON", 0, end, "Anna Li met Bo") for name, end in (("ana", 4), ("bob", 4), ("cyd", 7))],
    columns=["item", "annotator", "label", "start", "end", "text"],
)


def with_votes(votes, others):
    """One disputed item, and an agreed one for each other label."""
    frame = ratings({"first": votes, **{f"agreed{place}": [label] * 2 for place, label in enumerate(others)}})
    return frame.assign(gold=frame["label"].iloc[0], majority=frame["label"].iloc[0])


MANY = [f"topic {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]


@pytest.mark.parametrize(
    "frames",
    [
        [with_votes(votes, "xyz") for votes in ("xxy", "zyzz")],
        [with_votes(votes, MANY) for votes in (MANY[:2], MANY[5:8])],
        [with_votes(votes, ["x|y", "z"]) for votes in (["x", "x|y"], ["z", "y|z", "z"])],
        [SPANS, SPANS.assign(end=[7, 7, 4])],
    ],
    ids=["choices", "many labels", "sets", "spans"],
)
def test_the_screen_is_the_same_whoever_voted_how(frames):
    one, other = map(deciding, frames)
    assert shown(one) == "first"
    assert screen(one) == screen(other)
    assert markup(click(one, "Show the votes")) != markup(click(other, "Show the votes"))
    assert "bob" in markup(one)


def test_deciding_skipping_and_undoing():
    app = deciding(ratings())
    labelled(app.text_input, "Your name").set_value(" Lea  Li ").run()
    labelled(click(app, "Show the votes").text_input, "Reason").set_value("rule 2")
    assert shown(click(app, "z")) == "second"
    assert "bob" not in markup(app)
    assert [one.label for one in app.text_input if one.label == "Your name"] == []
    assert shown(click(app, "Skip")) == "twelfth"
    assert "2 of 3 items decided, 1 skipped" in words(click(app, "x"))
    assert shown(click(app, "Undo")) == "twelfth"
    decided = final_labels(app).query("source == 'decided'")
    assert decided[["label", "reason", "decided_by"]].T.to_dict("list") == {"first": ["z", "rule 2", "Lea Li"]}


def test_a_set_is_ticked_and_then_taken():
    app = deciding(with_votes(["x", "x|y"], ["x|y", "z"]))
    for label in ("z", "x", "y", "x", "Take these"):
        click(app, label)
    assert final_labels(app).loc["first", "label"] == "y|z"


def test_disagreements_leads_here_with_its_filters():
    app = visit(upload(start(), ratings().to_csv(index=False)), "disagreements")
    labelled(app.text_input, "Search").set_value("twelfth").run()
    assert shown(click(app, "Decide these items")) == "twelfth"
    assert "0 of 1 item decided" in words(app)


def test_a_project_keeps_the_name_the_link_and_asks_for_another_look(workspace, save):
    project = agreement.open_project("tickets", workspace)
    project.add(save(ratings().to_csv(index=False)), date="2026-03-02")
    app = visit(start(), "decide")
    labelled(app.text_input, "Your name").set_value("Lea").run()
    address = dict(click(click(app, "x"), "Skip").query_params)
    assert shown(app) == "twelfth"
    assert "twelfth" not in str(address)
    upload(visit(start(), "data"), synthetic_ratings(0).to_csv(index=False))  # now the one used last

    project.add(save(ratings(VOTES | {"first": "xyzz"}).to_csv(index=False), "later.csv"), date="2026-03-09")
    app = reloaded(address)
    assert shown(app) == "twelfth"
    assert shown(click(app, "y")) == "first"
    assert "For another look. It stands decided as “x” by Lea. Since then, it has gained 1 vote." in words(app)
    assert "another look" not in words(click(app, "Keep the decision"))
    assert final_labels(app).loc[["first", "twelfth"], ["label", "decided_by"]].to_numpy().tolist() == [
        ["x", "Lea"],
        ["y", "Lea"],
    ]
    assert "is not in this data" in words(reloaded(address | {"item": "0" * 16}))


def test_a_conflict_is_shown_and_comes_first():
    app = deciding(ratings())
    app.session_state["decide tab"] = "Reviewers"
    labelled(app.run().text_input, "Reviewers").set_value("Lea, Max")
    app.session_state["decide tab"] = "Reviewers"
    assert "Lea gets 2 and Max gets 1" in words(app.run())
    app.file_uploader[0].upload("back.csv", b"item,label,reviewer\nthird,x,Lea\nthird,y,Max\nfirst,z,Max\n")
    app.session_state["decide tab"] = "Reviewers"
    assert app.run().dataframe[0].value["reviewer"].tolist() == ["Lea", "Max"]
    assert shown(click(app, "Settle them")) == "third"
    assert "Conflict. Lea chose “x” and Max chose “y”." in words(app)


def browsing(frame):
    return markup(visit(upload(start(), frame.to_csv(index=False)), "disagreements"))


def test_a_conversation_has_turns_and_its_answers_stand_side_by_side():
    messages = json.dumps([{"role": "user", "content": "<img src=x>"}, {"role": "assistant", "content": "What?"}])
    page = browsing(ratings({"first": "xy", "second": "yy"}).assign(chat=messages, response_a="A", response_b="B"))
    assert (page.count('class="turn'), page.count('class="rival"')) == (2, 2)
    assert "<img" not in page


def test_a_long_text_is_whole_and_each_difference_says_whose_it_is():
    text = "Anna Li met Bo. " * 700 + "The end"
    page = html.unescape(re.sub("<i .*?</i>|<.*?>", "", browsing(SPANS.assign(text=text))))
    assert text in page
    assert "“Anna” as PERSON by ana and bob or “Anna Li” as PERSON by cyd" in page
