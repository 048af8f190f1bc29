"""The pages without a browser: awkward data, mapping and state."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, synthetic_ratings, synthetic_spans
from pages_driver import labelled, start, upload, visit, words

PAGES = ["overview", "classes", "confusion", "disagreements", "decide", "annotators", "gold", "batches", "judges"]
PAGES += ["causes", "guideline"]
WIDE = "id,first,second,third\n1,low,low,high\n2,mid,high,low\n3,high,high,mid\n4,low,mid,mid\n5,mid,mid,low\n"


@pytest.mark.parametrize("page", PAGES)
def test_an_empty_page_says_what_it_needs(page):
    assert "Nothing is loaded yet" in words(visit(start(), page))


@pytest.mark.parametrize(
    "frame",
    [
        synthetic_ratings(0, raters=1),
        synthetic_ratings(0, labels=1),
        synthetic_ratings(0, items=1, raters=2),
        synthetic_ratings(0, skill=1),
        synthetic_ratings(0, items=300, raters=60, gaps=0.95, labels=120),
    ],
    ids=["one annotator", "one label", "one item", "no disagreement", "a crowd with many labels"],
)
def test_every_page_copes(frame):
    app = upload(start(), frame.to_csv(index=False))
    pages = [*PAGES, "acceptance", "planner", "projects", "scorecard"]
    upload(app, (ROOT / "tests" / "stored" / "terms-1.toml").read_bytes(), "terms.toml")
    assert [visit(app, page).title[0].value for page in pages] == [
        page.title().replace("Batches", "Trends") for page in pages
    ]


def test_continuous_scores():
    scores = np.random.default_rng(0).normal(size=(80, 1)) + np.random.default_rng(1).normal(size=(80, 3)) / 2
    app = upload(start(), pd.DataFrame(scores.round(3), columns=["rater1", "rater2", "rater3"]).to_csv(index=False))
    labelled(app.selectbox, "Scale").set_value("interval").run()
    assert visit(app, "overview").metric[0].label == "ICC(2,1)"
    assert "continuous scores" in words(visit(app, "classes"))
    assert "mixed up most" in words(visit(app, "confusion"))
    assert "furthest apart" in words(visit(app, "disagreements"))


def test_columns_scale_and_sampling_can_be_set():
    app = upload(start(), WIDE)
    labelled(app.multiselect, "Annotators' columns").set_value(["first", "second"]).run()
    labelled(app.selectbox, "Scale").set_value("ordinal").run()
    labelled(app.multiselect, "The whole scale, from low to high").set_value(["low", "mid", "high"]).run()
    labelled(app.selectbox, "How were the items chosen?").set_value("enriched").run()
    headline = visit(app, "overview").metric[0]
    # Two of five items are a step apart; by chance the squared steps average 1.28.
    assert (headline.label, headline.value) == ("Cohen's kappa, quadratic weights", f"{1 - 0.4 / 1.28:.2f}")
    assert "describe only this sample" in words(app)


@pytest.mark.parametrize("content", [b"", b"\x00\x01\x02", b"name,age\nx,1\ny,2\n", b",a,b\na,0.4,0.1\nb,0.1,0.4\n"])
def test_a_bad_upload_keeps_what_was_loaded(content):
    app = upload(upload(start(), ",a,b\na,20,5\nb,10,15\n"), content, "bad.csv")
    assert "bad.csv" in app.error[0].value.replace("\\", "")
    assert visit(app, "overview").metric[0].value == "0.40"


def test_a_finding_leads_to_its_items():
    app = start()
    labelled(app.button, "Support tickets").click().run()
    labelled(visit(app, "overview").button, "See the items").click().run()
    assert app.title[0].value == "Disagreements"
    assert labelled(app.multiselect, "Class, or pair of classes").value == ["billing", "refund"]


def test_filters_that_leave_one_annotator():
    app = upload(start(), WIDE)
    labelled(app.multiselect, "Annotators").set_value(["first"]).run()
    assert "No item was labelled by two people" in words(visit(app, "overview"))
    assert "Widen the filters" in words(visit(app, "confusion"))


def test_several_files_and_a_saved_mapping():
    app = start()
    files = [
        (f"{name}.csv", f"id,text,label\n1,{name} one,x\n2,{name} two,y\n".encode(), "text/csv")
        for name in ("ana", "bo")
    ]
    app.file_uploader[0].set_value(files).run()
    assert labelled(app.selectbox, "Items are matched by").value == "text"
    assert labelled(app.metric, "With two or more ratings").value == "0"
    labelled(app.selectbox, "Items are matched by").set_value("id").run()
    assert labelled(app.metric, "With two or more ratings").value == "2"
    upload(app, 'format_version = 1\njoin = ["id"]\ndrop_labels = ["y"]\n', "saved.toml")
    assert labelled(app.metric, "Ratings").value == "2"


def test_files_can_be_added_one_at_a_time():
    app = upload(start(), "id,label\na,x\nb,y\n", "ana.csv")
    labelled(app.checkbox, "Add to the files below").check().run()
    assert labelled(upload(app, "id,label\na,x\nb,x\n", "bo.csv").metric, "Annotators").value == "2"


def test_a_new_upload_is_offered_the_earlier_settings():
    app = upload(start(), WIDE)
    labelled(app.selectbox, "Scale").set_value("ordinal").run()
    assert labelled(upload(app, WIDE + "6,low,low,low\n").selectbox, "Scale").value == "nominal"
    labelled(app.button, "Use the settings of the previous upload").click().run()
    assert labelled(app.multiselect, "The whole scale, from low to high").value == ["low", "mid", "high"]


def test_an_export_of_lines_says_so_and_keeps_what_was_loaded():
    lines = '<annotations><image name="a.jpg"><polyline label="x" points="0,0;1,1;0,1"/></image></annotations>'
    app = upload(upload(start(), ",a,b\na,20,5\nb,10,15\n"), lines, "marks.xml")
    assert "Read and kept: 1 on 1 item" in words(app)
    assert visit(app, "overview").metric[0].value == "0.40"


def test_several_questions_have_a_picker_and_a_summary():
    app = upload(
        start(),
        "item,rater,question,answer\n1,a,tone,x\n1,b,tone,x\n2,a,tone,y\n2,b,tone,y\n1,a,topic,p\n1,b,topic,q\n",
    )
    assert visit(app, "overview").dataframe[0].value[["question", "value"]].to_numpy().tolist() == [
        ["tone", 1],
        ["topic", 0],
    ]
    labelled(app.selectbox, "Question").set_value("topic").run()
    assert visit(app, "overview").metric[0].value == "0.00"


def test_the_planner_needs_no_upload():
    said = words(visit(start(), "planner"))
    assert "Check 306 of the 50,000 items" in said
    assert "80% agreement is a kappa of -0.11" in said


def test_half_a_clause_is_refused_and_terms_outlast_an_upload():
    app = visit(start(), "acceptance")
    labelled(app.number_input, "Acceptable error (%)").set_value(2.0)
    assert "“Rejectable error (%)”: It is needed" in words(labelled(app.button, "Apply the terms").click().run())
    labelled(app.number_input, "Rejectable error (%)").set_value(20.0)
    labelled(app.button, "Apply the terms").click().run()
    assert "No filled sheet" in visit(upload(visit(app, "data"), WIDE), "acceptance").get("html")[0].proto.body


def tab(app, key, title):
    app.session_state[key] = title
    assert not app.run().exception
    return app


@pytest.mark.parametrize("scores", [False, True], ids=["classes", "scores"])
def test_every_tab_copes(scores):
    frame = synthetic_ratings(0, items=200, raters=40, gaps=0.93, labels=30)
    frame = frame.assign(
        source=frame["item"].str[:2], gold="1", label=np.linspace(0, 1, len(frame)) if scores else frame["label"]
    )
    app = upload(upload(start(), WIDE), frame.to_csv(index=False))
    tabs = {
        "annotators": ("annotators tab", {"One annotator": "with them", "Pairs": "for each pair"}),
        "decide": (
            "decide tab",
            {
                "Queue": "never an agreement figure",
                "Reviewers": "show no votes",
                "Final labels": "from a single rating",
            },
        ),
        "batches": (
            "batches tab True",
            {
                "Lowest slices": "Agreement is lowest",
                "Against another batch": "There is no figure for" if scores else "a change of",
            },
        ),
        "gold": ("gold tab", {"By class": "continuous" if scores else "Cells count ratings"}),
    }
    for page, (key, expected) in tabs.items():
        for title, said in expected.items():
            assert said in words(tab(visit(app, page), key, title))


def test_uploaded_decisions_change_the_labels_and_no_figure():
    app = upload(start(), WIDE)
    before = [one.value for one in visit(app, "overview").metric]
    tab(visit(app, "decide"), "decide tab", "Final labels")
    app.file_uploader[0].upload("decisions.csv", b"item,label\n2,MID\n9,low\n")
    assert "Took 1 decision" in words(tab(app, "decide tab", "Final labels"))
    assert app.dataframe[0].value.set_index("item").loc["2", ["label", "source"]].tolist() == ["mid", "decided"]
    assert [one.value for one in visit(app, "overview").metric] == before


@pytest.mark.parametrize("kind", ["sets", "spans"])
def test_every_page_takes_sets_and_spans(kind):
    frame = (
        synthetic_spans(0, raters=5)
        if kind == "spans"
        else synthetic_ratings(0, raters=5).replace({"label": {"4": "1|2"}})
    )
    frame = frame.assign(source=frame["item"].astype(str).str[-1]).replace({"annotator": {"r4": "gold"}})
    app = upload(
        upload(start(), frame.to_csv(index=False)),
        (ROOT / "tests" / "stored" / "terms-1.toml").read_bytes(),
        "terms.toml",
    )
    labelled(visit(app, "judges").multiselect, "Annotators that are models").set_value(["r3"]).run()
    assert "“r3”" in words(visit(app, "judges"))
    assert "The unit of agreement is" in words(visit(app, "overview"))
    for page in [*PAGES, "acceptance", "planner"]:
        assert visit(app, page).title[0].value == page.title().replace("Batches", "Trends")
    for page, key, titles in (
        ("annotators", "annotators tab", ["One annotator", "Pairs"]),
        ("gold", "gold tab", ["By class"]),
        ("decide", "decide tab", ["Final labels", "Reviewers", "Queue"]),
    ):
        for title in titles:
            tab(visit(app, page), key, title)
    labelled(app.button, "Answer 1" if kind == "spans" else "No label applies").click()
    assert "1 decided" in words(tab(app, "decide tab", "Final labels"))
