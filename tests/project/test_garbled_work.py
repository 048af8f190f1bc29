"""What was stored while version 0.1.0 read `✓` as `âœ“` still finds its question, item and label."""

import sqlite3
import zlib

import pandas as pd
import pytest
from pages_driver import start, visit

import agreement
from agreement.project import startup


def garbled(text):
    return text.encode().decode("windows-1252")


ROWS = [
    (f"→{item}", name, "✓✗"[(item + place * (item < 2)) % 2], f"≥ {item}")
    for item in range(40)
    for place, name in enumerate("xy")
]
FRAME = pd.DataFrame(ROWS, columns=["item", "annotator", "label", "text"])


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("question", ["label", "✓ label"])
def test_decisions_in_a_workspace(save, tmp_path, monkeypatch, mark, question):
    path = tmp_path / "workspace.sqlite"
    monkeypatch.setattr(startup, "workspace", lambda: path)
    export = mark + FRAME.rename(columns={"label": question}).to_csv(index=False)
    start().file_uploader[0].upload("export.csv", export.encode()).run()
    with sqlite3.connect(path) as sql:
        (batch,) = sql.execute("SELECT max(id) FROM batches").fetchone()
        stored = [batch, *map(garbled, (question, "→0", "✗", "", "", f"{mark}item"))]
        sql.execute("INSERT INTO decisions VALUES (1, ?, ?, ?, ?, ?, ?, ?, '', '', '')", stored)
    app = visit(start(), "decide")
    app.session_state["decide tab"] = "Final labels"
    labels = app.run().dataframe[0].value
    assert labels.query("source == 'decided'")[["item", "label"]].to_numpy().tolist() == [["→0", "✗"]]


def test_decisions_in_a_file(command, save):
    check = f"c{zlib.crc32(garbled('≥0').encode()):08x}"
    decisions = save(f"item,label,content_check,format_version\n{garbled('→0,✗')},{check},1\n", "decisions.csv")
    _, output, _ = command("consensus", save(FRAME.to_csv(index=False)), "--decisions", decisions)
    assert "→0,✗,decided" in output


def test_settings(save):
    settings = save(garbled('format_version = 1\n[questions.label]\nrename_labels = { "✓" = "yes" }\n'), "a.toml")
    assert set(agreement.read(FRAME, settings=settings).labels) == {"yes", "✗"}


def test_an_audit_sheet():
    terms = agreement.read_terms({"audit": {"acceptable_error": 0.05, "rejectable_error": 0.3}})
    delivery = FRAME[FRAME["annotator"] == "x"]
    sheet = agreement.audit_sheet(agreement.read(delivery.map(garbled)), terms)
    sheet["label"] = sheet["item"].map(delivery.map(garbled).set_index("item")["label"])
    assert agreement.accept(agreement.read(delivery), terms, audit=sheet).verdict == "accept"


def test_a_decision_on_a_span_with_a_space_at_its_edge(command, save):
    export = save("item,annotator,start,end,label,text\n1,x,0,5,P,Anna met Bo\n1,y,9,11,P,Anna met Bo\n")
    decisions = save('item,label\n1,"[[0,5,""P""]]"\n', "decisions.csv")
    assert '"[[0,4,""P""]]",decided' in command("consensus", export, "--decisions", decisions)[1]
