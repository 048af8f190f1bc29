import json

import pandas as pd
import pytest
from helpers import SHARED, needs_shared, synthetic_ratings
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

import agreement

PAGES = ["Overview", "Classes", "Confusion", "Disagreements"]
MENU = [
    "Projects",
    "Data",
    *PAGES,
    "Causes",
    "Annotators",
    "Gold",
    "Judges",
    "Trends",
    "Decide",
    "Guideline",
    "Planner",
    "Acceptance",
    "Scorecard",
]


def test_from_upload_to_the_items_behind_a_cell(visitor, address, save):
    frame = synthetic_ratings(0, items=120, raters=2, labels=3, skill=0.8)
    frame["label"] = frame["label"].map({"1": "cat", "2": "dog", "3": "fox"})
    frame["text"] = "photo <" + frame["item"] + ">"
    wide = frame.pivot(index="text", columns="annotator", values="label")
    visitor.open(address).upload(save(frame.to_csv(index=False)), then="” as a long table")

    visitor.visit("Overview")
    expect(visitor.page.get_by_test_id("stMetricValue").first).to_have_text(f"{cohen_kappa_score(*wide.T.values):.2f}")
    visitor.visit("Classes")
    visitor.sees("The weakest class is")
    visitor.visit("Confusion")
    for row, column, cell in ((0, 2, ("cat", "fox")), (1, 0, ("dog", "cat"))):
        expected = wide.index[(wide["r0"] == cell[0]) & (wide["r1"] == cell[1])]
        visitor.click_cell(row, column, size=3)
        visitor.sees(f"{len(expected)} items where “r0” gave “{cell[0]}” and “r1” gave “{cell[1]}”")
        shown = visitor.page.locator(".item .content").all_inner_texts()
        assert len(shown) == min(len(expected), 5)
        assert set(shown) <= set(expected)
        assert set(pd.read_csv(visitor.export(f"The list of {len(expected)} items"))["content"]) == set(expected)
    visitor.visit("Disagreements")
    visitor.sees(f"differ on {(wide['r0'] != wide['r1']).sum()} of 120")


@needs_shared
@pytest.mark.slow
def test_a_real_export(visitor, address):
    export = SHARED / "exports" / "label_studio_json" / "enterprise_spans_taxonomy_team2.json"
    visitor.open(address).upload(export, then="Label Studio export")
    for page in PAGES:
        visitor.visit(page)
    visitor.visit("Overview")
    in_the_library = agreement.krippendorff_alpha(agreement.read(export, question="Category")).value
    expect(visitor.page.get_by_test_id("stMetricValue").first).to_have_text(f"{in_the_library:.2f}")


def test_a_page_address_on_a_cold_server(visitor, serve, save):
    with serve(save(",a,b\na,20,5\nb,10,15\n")) as address:
        visitor.open(f"{address}/classes").sees("both score 0.40")
        assert visitor.page.get_by_test_id("stSidebarNavLink").locator("p").all_inner_texts() == MENU
        visitor.open(f"{address}/data").sees("” as a table of counts")
        expect(visitor.page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.slow
def test_one_changed_label_in_100_000_rows_changes_the_result(visitor, address, save):
    frame = synthetic_ratings(0, items=50_000, raters=2, skill=1)
    visitor.open(address)
    for disputed in (0, 1):
        frame.loc[71_234, "label"] += "x" * disputed
        visitor.upload(save(frame.to_csv(index=False)), then=f"Labels{4 + disputed}")
        visitor.visit("Disagreements")
        visitor.sees(f"differ on {disputed} of 50,000")
        visitor.visit("Overview")
        report = json.loads(visitor.export("JSON").read_text())
        assert (report["questions"][0]["coefficients"]["cohen_kappa"]["value"] == 1) == (not disputed)
        visitor.visit("Data")


def test_markdown_and_html_show_as_typed(visitor, address, save):
    labels = ["![x](/beacon.png)", "<img src=/beacon>", "**b** -> `c` :smile:", "$x$ www.a.test <b>"]
    frame = synthetic_ratings(0, items=200, raters=2, skill=0.9)
    frame["label"] = [labels[int(code) - 1] for code in frame["label"]]
    swapped = frame["label"].replace({labels[2]: labels[3], labels[3]: labels[2]})
    frame["label"] = frame["label"].mask(frame["annotator"] == "r1", swapped)
    frame["annotator"] = frame["annotator"].replace({"r1": "![r](/beacon.png)"})
    frame["text"], frame["![m](/beacon.png)"] = "<img src=/beacon> *text*", frame["item"].str[-1]
    visitor.open(address).upload(save(frame.to_csv(index=False), "__name__.csv"), then="“__name__.csv” as")
    for page in PAGES:
        visitor.visit(page)
        for label in labels if page != "Disagreements" else [*labels[2:], "<img src=/beacon> *text*"]:
            visitor.sees(label)
        if page != "Disagreements":
            expect(visitor.main.get_by_test_id("stMarkdownContainer").filter(has_text=labels[2]).first).to_be_visible()
        expect(visitor.main.locator("img, .katex, a[href*='a.test']")).to_have_count(0)


@pytest.mark.slow
def test_filters_survive_page_changes(visitor, address):
    visitor.open(address).page.get_by_role("button", name="Support tickets").click()
    visitor.sees("Fleiss' kappa")
    visitor.choose("Annotators", "annotator_1", "annotator_2")
    visitor.choose("channel", "chat")
    for page in [*PAGES[1:], "Data", "Overview"]:
        visitor.visit(page)
        visitor.sees("“channel” is “chat” and the annotator is “annotator_1” or “annotator_2”")
    expect(visitor.page.get_by_test_id("stMetricLabel").first).to_contain_text("Cohen's kappa")


@pytest.mark.parametrize(
    ("cells", "outcome"), [(["20", "5", "10", "15"], "Ratings100"), ([".4", ".1", ".2", ".3"], "Proportions")]
)
@pytest.mark.slow
def test_typed_counts(visitor, address, cells, outcome):
    page = visitor.open(address).page
    page.get_by_role("tab", name="Type a table of counts").click()
    visitor.settle()
    grid = page.get_by_test_id("stDataFrame").first
    box = grid.bounding_box()
    for position, text in enumerate(cells):
        row, column = divmod(position, 2)
        page.mouse.dblclick(box["x"] + box["width"] * (0.6 + 0.3 * column), box["y"] + box["height"] * (row + 1.5) / 3)
        editor = page.locator("#portal textarea")
        editor.fill(text)
        if position < 3:  # the last cell is left open, as someone in a hurry would leave it
            editor.press("Enter")
            visitor.settle()
    page.get_by_role("button", name="Use these counts").click()
    visitor.sees(outcome)


@pytest.mark.slow
def test_files_are_joined_tidied_and_their_settings_reused(visitor, address, save):
    labels = {"ana": ["positive", "negative"] * 3, "bo": ["postive", "negative"] + ["positive", "negative"] * 2}
    paths = [
        save(pd.DataFrame({"id": list("uvwxyz"), "label": own}).to_csv(index=False), f"{name}.csv")
        for name, own in labels.items()
    ]
    page = visitor.open(address).page
    visitor.upload(*paths, then="“postive” (1) for “positive”")
    page.get_by_text("Rename, merge or drop").click()
    visitor.choose("Rename the label", "postive")
    visitor.choose("New label", "positive")
    page.get_by_role("button", name="Rename", exact=True).first.click()
    visitor.sees("Renamed “postive” to “positive”, in 1 rating")
    assert (pd.read_csv(visitor.export("The ledger"))["status"] == "used").sum() == 12
    settings = save(visitor.export("These settings").read_bytes(), "saved.toml")

    visitor.open(address).upload(*paths, settings, then="Renamed “postive” to “positive”")
    visitor.visit("Overview")
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("1.00")


@pytest.mark.slow
def test_addresses_are_fetched_only_with_previews_on(visitor, address, save):
    picture = f"{address}/favicon.png?from=export"
    visitor.open(address).upload(save(f"id,image,rater1,rater2\n1,{picture},x,y\n"), then="wide table")
    visitor.visit("Disagreements")
    visitor.sees(picture)
    assert picture not in visitor.requests
    visitor.page.get_by_test_id("stSidebar").get_by_text("Settings").click()
    with visitor.page.expect_request(picture):
        visitor.page.get_by_text("Image and audio previews").click()
    expect(visitor.page.locator(".item img")).to_be_visible()


@pytest.mark.slow
def test_five_visitors_at_once_each_get_their_own(browser, visitor, address, save):
    visitors = [visitor, *(type(visitor)(browser.new_page()) for _ in range(4))]
    for one in visitors:
        one.open(address)
    for number, one in enumerate(visitors, 5):
        table = f",a,b\na,{10 * number},{100 - 10 * number}\nb,{100 - 10 * number},{10 * number}\n"
        one.page.locator("input[type=file]").first.set_input_files(save(table, f"{number}/export.csv"))
    for one in visitors:
        one.page.get_by_role("button", name="See the results").click()
    for number, one in enumerate(visitors, 5):
        expect(one.page.get_by_test_id("stMetricValue").first).to_have_text(f"{number / 5 - 1:.2f}")
    for one in visitors[1:]:
        one.page.close()
