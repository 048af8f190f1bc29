"""A rule written while deciding comes out in the addendum, and on the sheet of someone who missed it in a quiz."""

import zipfile

import pandas as pd
import pytest
from helpers import synthetic_ratings

RULE = "Count ![it](http://127.0.0.1:9/beacon.png) as the first label."


@pytest.mark.slow
def test_from_a_rule_to_a_sheet_of_misses(visitor, serve, save):
    ratings = synthetic_ratings(0, items=40, raters=2, labels=2, skill=0.4).replace({"1": "no", "2": "yes"})
    with serve(save(ratings.assign(text="The message " + ratings["item"]).to_csv(index=False))) as address:
        page = visitor.open(f"{address}/decide").page
        for number in range(1, 4):
            page.get_by_role("combobox", name="Rule").click()
            if number == 1:
                page.keyboard.type(RULE)
            page.get_by_role("option").first.click()
            visitor.settle()
            page.locator("[class*=st-key-label-] button").first.click()
            visitor.sees(f"{number} of ")
        visitor.visit("Guideline")
        visitor.sees(RULE)
        page.get_by_role("tab", name="Calibration").click()
        page.get_by_role("button", name="Promote 3 decisions").click()
        visitor.sees("It draws on 3 items")
        with zipfile.ZipFile(visitor.download("Download the quiz")) as books:
            book = pd.read_excel(books.open(books.namelist()[0]), dtype=str, engine="calamine")
        visitor.settle()
        visitor.upload(save(book.assign(label="yes").to_csv(index=False), "filled.csv"), then="0% of 3 answers")
        with zipfile.ZipFile(visitor.download("misses")) as sheets:
            assert sheets.read(sheets.namelist()[0]).decode().count(RULE) == 3
        page.get_by_role("tab", name="Rules").click()
        assert "The message" in visitor.download("Addendum as HTML").read_text(encoding="utf-8")
