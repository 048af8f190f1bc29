"""Causes, Guideline, the Planner's work and the Judges' lists, without a browser."""

import numpy as np
import pandas as pd
from helpers import synthetic_ratings
from pages_driver import labelled, start, upload, visit, words


def tab(app, key, title):
    app.session_state[key] = title
    assert not app.run().exception
    return app


def hard_word_batch():
    rng = np.random.default_rng(0)
    ratings = synthetic_ratings(0, items=500, raters=2, labels=3, skill=0.95)
    is_hard = ratings["item"].str.endswith("7")
    ratings["label"] = "grade " + ratings["label"].mask(is_hard, rng.choice(["1", "2", "3"], len(ratings)))
    ratings["text"] = "The message " + ratings["item"] + np.where(is_hard, " refund", " normal")
    return ratings, int((ratings[is_hard].groupby("item")["label"].nunique() > 1).sum())


def test_from_a_finding_to_its_cause_and_its_items():
    ratings, disputed = hard_word_batch()
    app = visit(upload(start(), ratings.to_csv(index=False)), "overview")
    labelled(app.button, "See the cause").click().run()
    assert "Items with “refund”" in words(visit(app, "causes"))
    labelled(app.button, "See the items").click().run()
    assert f"{disputed} items found" in words(app)
    visit(app, "disagreements").button("drop the set").click().run()
    assert "items found" not in words(app)
    visit(app, "causes")
    assert "needs 4 people" in words(tab(app, "causes tab", "Camps"))
    assert "Nothing here has been applied" in words(tab(app, "causes tab", "Label scheme"))
    assert "Steady leans make" in words(tab(app, "causes tab", "Strictness"))


def test_decisions_with_rules_become_a_guideline_and_a_quiz():
    app = upload(start(), hard_word_batch()[0].to_csv(index=False))
    assert "There are no rules yet" in words(visit(app, "guideline"))
    tab(visit(app, "decide"), "decide tab", "Final labels")
    decisions = pd.DataFrame(
        {"item": [f"i{one}7" for one in range(1, 9)], "label": "grade 1", "rule": "Refunds are 1."}
    )
    app.file_uploader[0].upload("decisions.csv", decisions.to_csv(index=False).encode())
    assert "error rate is unknown" in words(tab(app, "decide tab", "Final labels"))
    assert labelled(tab(app, "decide tab", "Queue").selectbox, "Rule").options == ["Refunds are 1."]
    assert "You have 1 rule**, behind 8" in words(visit(app, "guideline"))
    labelled(tab(app, "guideline tab", "Calibration").button, "Promote 8 decisions").click()
    labelled(tab(app, "guideline tab", "Calibration").button, "Download the quiz").click()
    assert "no answers are back yet" in words(tab(app, "guideline tab", "Calibration"))


def test_the_planner_deals_work_and_keeps_the_list_of_extra_votes():
    app = visit(upload(start(), synthetic_ratings(0, items=200, raters=4, gaps=0.4).to_csv(index=False)), "planner")
    upload(app, "item\n" + "\n".join(f"n{one}" for one in range(2000)), "new.csv")
    labelled(app.number_input, "Overlap (%)").set_value(10).run()
    assert "2,000 new items, of which 200 go to two people. That is 550 for each of 4" in words(app)
    labelled(app.number_input, "At most").set_value(7).run()
    labelled(app.button, "Download the list").click().run()
    assert "Chosen so far: 7 ratings" in [one.label for one in app.expander]


def test_judges_lists_differences_and_compares_two_models():
    app = visit(upload(start(), synthetic_ratings(0, items=120, raters=5).to_csv(index=False)), "judges")
    app.multiselect[0].set_value(["r3", "r4"]).run()
    assert not app.exception
    assert "On the 120 items that both answered" in words(app)
    assert "with a firm majority" in words(app)
