"""What only a browser can measure on the Decide page."""

import pytest
from helpers import synthetic_ratings, synthetic_spans

pytestmark = pytest.mark.slow
WIDTH, HEIGHT = 1366, 768


def opened(visitor, address):
    visitor.page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    visitor.open(f"{address}/decide").sees("Show the votes")
    return visitor


def test_a_long_item_with_many_labels_fits_one_screen_and_its_link_outlasts_a_reload(visitor, serve, save, tmp_path):
    frame = synthetic_ratings(0, items=200, labels=20).assign(text="A long text. " * 2000 + "The end.")
    frame["label"] = "a long label, number " + frame["label"]
    with serve(save(frame.to_csv(index=False)), "--workspace", tmp_path / "workspace.sqlite") as address:
        page = opened(visitor, address).page
        for key, then in (("s", "1 skipped"), ("v", "Hide the votes")):
            page.keyboard.press(key)
            visitor.sees(then)
        assert visitor.main.evaluate("main => main.scrollHeight") <= HEIGHT
        item, votes = (page.locator(name).bounding_box() for name in (".item.alone", ".item.ballot"))
        assert item["y"] < HEIGHT / 4 < item["height"]
        assert votes["y"] + votes["height"] <= HEIGHT
        assert page.locator(".item.alone .content").inner_text().endswith("The end.")
        title = page.locator(".item .about").first.inner_text()
        assert visitor.open(page.url).page.locator(".item .about").first.inner_text() == title


def test_a_span_label_is_whole_under_a_short_word(visitor, serve, save):
    frame = synthetic_spans(0).replace({"label": {"x": "A_LABEL_FAR_WIDER_THAN_ITS_WORD"}})
    with serve(save(frame.to_csv(index=False))) as address:
        labels = opened(visitor, address).page.locator(".word b")
        spare = labels.evaluate_all(
            "all => all.map(b => b.closest('.word').getBoundingClientRect().right - b.getBoundingClientRect().right)"
        )
        assert any("FAR_WIDER_THAN_ITS_WORD" in text for text in labels.all_inner_texts())
        assert min(spare) > -1
