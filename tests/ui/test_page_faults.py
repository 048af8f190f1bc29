"""Uploads, comparisons and links that once misled, driven without a browser."""

import numpy as np
import pandas as pd
import pytest
from helpers import study_of, synthetic_ratings, synthetic_spans
from pages_driver import labelled, start, upload, visit, words

import agreement

GOOD = synthetic_ratings(0, raters=2).replace({"label": {"1": "yes", "2": "no", "3": "unsure", "4": "skip"}})
WIDE = GOOD.pivot(index="item", columns="annotator", values="label").assign(r1=lambda rows: rows["r1"].shift(3))
NOT_RATINGS = {
    "cut.csv": GOOD.to_csv(index=False)[:300].rpartition(",")[0],
    "cut wide.csv": WIDE.to_csv()[:500].rpartition(",")[0],
    "cut early.csv": "item,annotator,label,site,date\ni0,ana,dog,north,2025-10-06\ni0,bo,dog,n",
    "cut in a date.csv": GOOD.assign(date="2025-10-06").to_csv(index=False)[:-8],
    "package.json": '{"name": "x", "dependencies": {"a": "^1.0.0", "b": "^2.0.0"}, "devDependencies": {"c": "^1.0.0"}}',
    "expenses.csv": "id,item,category,amount\n1,Taxi,travel,12.5\n2,Lunch,food,8\n3,Hotel,travel,120\n",
    "invoices.csv": "date,item,net,gross\n2025-01-02,Taxi,10,12.5\n2025-01-03,Lunch,7,8\n2025-01-04,Inn,90,120\n",
}


def loaded(app):
    return app.session_state["session"].batch


@pytest.mark.parametrize("name", NOT_RATINGS)
def test_a_doubtful_upload_waits_for_a_word(name):
    app = upload(upload(start(), GOOD.to_csv(index=False)), NOT_RATINGS[name], name)
    assert loaded(app).name == "export.csv"
    assert "It has not been loaded" in words(app)
    assert loaded(labelled(app.button, "Load the new one anyway").click().run()).name == name


def test_a_delivery_with_one_label_each_is_no_doubtful_upload():
    assert (
        loaded(upload(upload(start(), GOOD.to_csv(index=False)), "id,label\na,x\nb,y\n", "new.csv")).name == "new.csv"
    )


def add(app, content, name):
    labelled(app.checkbox, "Add to the files below").check().run()
    return upload(app, content, name)


def annotators(app):
    return loaded(app).study("label").annotators


def test_a_corrected_file_replaces_the_old_and_a_file_can_be_removed():
    app = add(upload(start(), "id,label\na,x\nb,y\n", "ana.csv"), "id,label\na,y\nb,y\n", "bo.csv")
    add(app, "id,label\na,x\nb,y\n", "bo.csv")
    assert annotators(app) == ("ana", "bo")
    assert agreement.percent_agreement(loaded(app).study("label")).value == 1
    labelled(app.button, "Keep both instead").click().run()
    assert annotators(app) == ("ana", "bo", "bo (2)")
    labelled(app.button, "Remove ana\\.csv").click().run()
    assert annotators(app) == ("bo", "bo (2)")


def test_a_corrected_file_keeps_the_terms_and_the_decisions():
    app = add(upload(start(), "id,label\na,x\nb,y\n", "ana.csv"), "id,label\na,y\nb,x\n", "bo.csv")
    upload(app, "[agreement]\nat_least = 0.5\n", "terms.toml")
    labelled(visit(app, "decide").button, "x").click().run()
    state = add(visit(app, "data"), "id,label\na,y\nb,y\n", "bo.csv").session_state["session"]
    assert state.contract.terms.agreement.at_least == 0.5
    assert list(state.store.decisions(state.batch, "label").latest()) == ["a"]


@pytest.mark.parametrize("how", ["setting the scale", "the button"])
def test_a_warning_about_unused_settings_ends(how):
    app = upload(start(), GOOD.to_csv(index=False))
    upload(app, 'format_version = 1\n[questions.tone]\nscale = "nominal"\n', "settings.toml")
    assert "were not used" in words(app)
    if how == "the button":
        labelled(app.button, "Forget the settings that were not used").click().run()
    else:
        labelled(app.selectbox, "Scale").set_value("multilabel").run()
    assert "were not used" not in words(app)


@pytest.mark.parametrize(
    ("names", "dates"), [(("b.csv", "a.csv"), ("2025-03-10", "2025-03-03")), (("week 10.csv", "week 9.csv"), None)]
)
def test_batches_are_compared_in_the_order_of_the_work(names, dates):
    app = start()
    for place, (name, skill) in enumerate(zip(names, (0.95, 0.5), strict=True)):
        frame = synthetic_ratings(place, items=200, skill=skill)
        upload(app, (frame.assign(date=dates[place]) if dates else frame).to_csv(index=False), name)
    assert " rose from " in words(visit(app, "batches"))
    assert " fell from " in words(labelled(app.toggle, "The other way round").set_value(True).run())


def test_the_first_sentence_on_slices_agrees_with_the_comparison():
    """The two intervals overlap, and yet their difference is beyond luck."""
    rows = [
        (site, first, second)
        for site, misses in (("north", 15), ("south", 25))
        for first, second, number in (
            ("a", "a", 100 - misses),
            ("b", "b", 100 - misses),
            ("a", "b", misses),
            ("b", "a", misses),
        )
        for _ in range(number)
    ]
    frame = pd.DataFrame(rows, columns=["site", "rater1", "rater2"]).rename_axis("id")
    slices = agreement.per_slice(agreement.read(frame), "site")
    assert slices["high"]["south"] > slices["low"]["north"]
    said = words(visit(upload(start(), frame.to_csv()), "batches"))
    assert said.count("is more than luck") == 2
    assert "may be luck" not in said


def random_sets():
    rng = np.random.default_rng(0)
    return {name: ["|".join(rng.choice(list("abcd"), 2, replace=False)) for _ in range(60)] for name in ("x", "y")}


def test_a_pair_of_classes_finds_the_items_of_its_cell_in_sets():
    columns = random_sets()
    sets = [[set(answer.split("|")) for answer in pair] for pair in zip(*columns.values(), strict=True)]
    swapped = [
        str(item) for item, (x, y) in enumerate(sets) if len({"a", "b"} & (x - y)) == len({"a", "b"} & (y - x)) == 1
    ]
    assert sorted(agreement.disagreements(study_of(columns), labels=["a", "b"])["item"]) == sorted(swapped)


def test_a_pair_of_classes_finds_the_items_of_its_cell_in_spans():
    frame = synthetic_spans(0, raters=2, items=80).dropna()
    labels = frame.groupby(["item", "start"])["label"].nunique()
    relabelled = {str(item) for item, _ in labels.index[labels == 2]}
    assert set(agreement.disagreements(agreement.read(frame), labels=["x", "y"])["item"]) == relabelled


def test_a_finding_about_two_pairs_opens_both():
    first, second = "abcd" * 30 + "a" * 20 + "c" * 20 + "a", "abcd" * 30 + "b" * 20 + "d" * 20 + "c"
    app = visit(upload(start(), pd.DataFrame({"rater1": list(first), "rater2": list(second)}).to_csv()), "overview")
    assert "on 40 items" in words(app)
    assert "40 items found" in words(labelled(app.button, "See the items").click().run())


def test_gold_ids_that_match_no_item_are_named():
    app = visit(upload(start(), GOOD.to_csv(index=False)), "gold")
    upload(app, "item,label\ni1,yes\ni2,no\nI-3,no\n", "gold.csv")
    assert "1 gold label is for an item that this batch lacks: “I-3”" in words(app)


def test_judges_suggests_the_other_models_and_names_the_humans():
    frame = synthetic_ratings(0, raters=5).replace({"annotator": {"r2": "gpt-4o", "r3": "llama-3", "r4": "claude"}})
    app = visit(upload(start(), frame.to_csv(index=False)), "judges")
    labelled(app.multiselect, "Annotators that are models").set_value(["gpt-4o"]).run()
    assert "named like models: “claude” and “llama-3”" in words(app)
    assert "Counted as humans: “r0” and “r1”." in words(labelled(app.button, "Mark them as models").click().run())
