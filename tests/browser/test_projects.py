"""A project from its first export to a printed summary, with a reload on the way."""

import re
from dataclasses import replace
from datetime import date

import pytest
from playwright.sync_api import expect
from weekly import export_of, weekly_ratings

import agreement
from agreement.core.markers import Marker
from agreement.project.progress import Progress
from agreement.report.one_page import one_page
from agreement.report.reviews import Report

RATINGS = weekly_ratings()


@pytest.mark.slow
def test_a_second_export_takes_a_drop_and_one_click(visitor, serve, save, tmp_path):
    page, workspace = visitor.page, tmp_path / "work.sqlite"
    with serve("--workspace", workspace) as address:
        visitor.open(address).upload(save(export_of(RATINGS, [0, 1]), "Support.csv"), then="as a long table")
        for button in ("Keep in a project", "Continue", "Start the project"):
            page.get_by_role("button", name=button).click()
        visitor.sees("has 1 export")

        visitor.open(address)
        expect(page.locator("h1")).to_have_text("Projects")
        visitor.upload(save(export_of(RATINGS, range(4))), then="180 new ratings, 0 changed and 180 already known")
        page.get_by_role("button", name="Add it to").click()
        visitor.sees("Week of 2025-01-27")

        visitor.visit("Overview")
        visitor.choose("Period", "Latest week")
        visitor.open(page.url).sees("30 of 120 items that were last rated from 2025-01-27")
        expected = agreement.summarize(agreement.open_project("Support", workspace).study(start="2025-01-27"))
        expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{expected.headline.value:.2f}")
        assert f"{expected.headline.value:.2f}" in visitor.export("One-page summary").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_summary_full_of_long_texts_prints_on_one_a4_page(browser):
    ratings = weekly_ratings(weeks=30).drop(columns="week")
    swapped = ratings["label"].replace({"bug": "praise", "praise": "bug"})
    ratings["label"] = ratings["label"].mask(ratings["annotator"] == "annotator 0", swapped)
    ratings["label"] = ratings["label"].mask(ratings["annotator"] == "annotator 1", "billing")
    ratings[["label", "annotator"]] += " with a very long name" * 8
    study = agreement.read(ratings)
    study = study.noting(filters=("A filter. " * 60,) * 2, warnings=("A warning. " * 60,) * 3, target=0.7)
    summary = agreement.summarize(study)
    summary = replace(summary, findings=summary.findings * 4)
    markers = tuple(Marker(date(2025, month, 3), "A long marker " * 7) for month in range(2, 7))
    progress = Progress(disputed=500, decided=20, for_another_look=3, markers=markers)
    page = browser.new_page()
    page.set_content(one_page(Report("A long title " * 10, [summary], ()), progress))
    printed = page.pdf(prefer_css_page_size=True)
    page.close()
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1


@pytest.mark.slow
def test_a_vendor_that_is_typed_just_before_the_click_is_kept(visitor, serve, save, tmp_path):
    page, workspace = visitor.page, tmp_path / "work.sqlite"
    project = agreement.open_project("Support", workspace)
    project.add(save(export_of(RATINGS, [0]), "first.csv"))
    with serve(save(export_of(RATINGS, [1]), "second.csv"), "--workspace", workspace) as address:
        visitor.open(address).visit("Data")
        page.get_by_role("button", name="Keep in a project").click()
        page.get_by_role("button", name="Support", exact=True).click()
        visitor.sees("90 new ratings")
        page.get_by_role("textbox", name="Vendor").fill("Acme")
        page.get_by_role("button", name="Add it to").click()
        visitor.sees("as a delivery from “Acme”")
    assert [one.vendor for one in project.exports] == ["", "Acme"]
