"""The dashboard on a table in a database."""

import pytest
from engines import PASSWORD, synthetic
from pages_driver import labelled, start, upload, visit, words

import agreement
from agreement.ui import hosting

FRAME = synthetic(0, dated=True)
FRAME["text"] = "About " + FRAME["item"]


@pytest.fixture(autouse=True)
def own_dashboard(monkeypatch):
    monkeypatch.setattr(hosting, "is_own", lambda: True)


def connected(url, name=""):
    app = start()
    labelled(app.text_input, "Database").set_value(url)
    labelled(app.text_input, "Table or view").set_value(name)
    labelled(app.button, "Measure it").click().run()
    assert not app.exception
    return app


def test_every_page(engine):
    app = connected(*engine.store(FRAME))
    assert [one.value for one in app.metric][:1] == ["250"]
    assert PASSWORD not in words(app) + "".join(one.value for one in app.text_input)
    expected = agreement.summarize(agreement.read(FRAME)).headline
    assert visit(app, "overview").metric[0].value == f"{expected.value:.2f}"
    for page in ("confusion", "disagreements", "planner", "scorecard"):
        assert not visit(app, page).error
    for page in ("classes", "annotators", "batches", "causes", "gold", "judges"):
        assert "rests on a random" in words(visit(app, page)), page
        assert not app.error
    for page in ("decide", "guideline", "acceptance"):
        assert "stay in the database" in words(visit(app, page)), page


def test_the_filters_and_the_scale(engine):
    app = visit(connected(*engine.store(FRAME)), "data")
    labelled(app.selectbox, "Scale").set_value("ordinal").run()
    pair = ["person 1", "person 2"]
    labelled(visit(app, "overview").multiselect, "Annotators").set_value(pair).run()
    expected = agreement.summarize(agreement.read(FRAME, scale="ordinal").select(annotators=pair)).headline
    assert (app.metric[0].label, app.metric[0].value) == (expected.title, f"{expected.value:.2f}")
    labelled(app.selectbox, "Period").set_value("Latest week").run()
    assert "that were last rated from" in words(visit(app, "confusion"))


def test_a_column_is_asked_for_and_an_upload_replaces_the_table(engine):
    app = connected(
        *engine.store(FRAME.rename(columns={"label": "rating"}).assign(answer=FRAME["label"][::-1].to_numpy()))
    )
    assert "several questions" in words(app)
    labelled(app.selectbox, "Label column").set_value("rating").run()
    assert not app.error
    assert visit(upload(app, ",a,b\na,20,5\nb,10,15\n"), "overview").metric[0].value == "0.40"


def test_a_hosted_dashboard(monkeypatch, tmp_path):
    monkeypatch.setattr(hosting, "is_own", lambda: False)
    monkeypatch.delenv(hosting.SWITCH, raising=False)
    assert "Database" not in [one.label for one in start().text_input]
    monkeypatch.setenv(hosting.SWITCH, "on")
    FRAME.to_parquet(tmp_path / "own.parquet")
    for url in (str(tmp_path), "pyspark://", f"postgresql://me:x@/db?host={tmp_path}"):
        assert "connects only to PostgreSQL" in words(connected(url))
